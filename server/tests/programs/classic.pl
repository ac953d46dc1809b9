% Behaves as a client of the classic Java/Prolog tic-tac-toe does: it connects by host name while
% it loads, and plays one game, second unless it `opens`. It takes the first free cell, row by row.
%
%     swipl classic.pl [PORT [slow|stubborn|opens]]

:- dynamic taken/2.

habit(Habit) :- current_prolog_flag(argv, Words), memberchk(Habit, Words).

port(Port) :- current_prolog_flag(argv, Words), member(Word, Words), atom_number(Word, Port), !.
port(54321).

reply(9, 9) :- habit(stubborn), !.
reply(X, Y) :- between(1, 3, Y), between(1, 3, X), \+ taken(X, Y), !.

play(Stream) :-
    read(Stream, (X, Y)),
    ( taken(X, Y) -> halt(4) ; assertz(taken(X, Y)) ),
    move(Stream).

move(Stream) :-
    reply(U, V),
    assertz(taken(U, V)),
    format(Stream, "~w~n", [(U, V)]),
    flush_output(Stream),
    play(Stream).

:- ( habit(slow) -> sleep(3) ; true ),
   gethostname(Host), port(Port),
   tcp_connect(Host:Port, Stream, [bypass_proxy(true)]),
   ( habit(opens) -> move(Stream) ; play(Stream) ).
