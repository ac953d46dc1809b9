% A player for referee, with alpha-beta. Your strategy goes in estimate/3, or in choose_move/3.
%
%     referee run --player "cmd:swipl player.pl"       the referee starts it
%     swipl player.pl HOST PORT [KEY] [--again]        it joins a referee that is running
%
% With --again it joins again after each match. Print whatever you like: it talks over a socket.

:- use_module(library(assoc)).
:- use_module(library(http/json)).
:- use_module(library(socket)).
:- use_module(library(time)).
:- initialization(main, main).

%!  estimate(+State, +Seat, -Score)
%   How good an unfinished game is for Seat, who is to move: from -99 to 99.
%   State is nim(Piles), or line(K, Empty, Marks) where Marks maps [Row,Col] to a seat.
estimate(_State, _Seat, 0).

%!  choose_move(+Turn, +Rules, -Move)
%   Move is one of Turn.legal: [Row,Col] from 0, or [Pile,Take] in Nim.
%   In a teacher's own game it may be any JSON, and Turn.history has the moves so far.
%   With more than two seats, only the next player is taken into account.
choose_move(Turn, Rules, Move) :-
    \+ memberchk(Rules.game, ["line", "nim"]), !,    % It can search only these two games.
    random_member(Move, Turn.legal).
choose_move(Turn, Rules, Move) :-
    state(Turn, Rules, State),
    Me = Turn.seat,
    append(Before, [Me|After], Turn.active),
    append(After, Before, [Next|_]),
    length(Turn.legal, Choices),
    ( Choices =< 9 -> Depth = 9 ; Choices =< 16 -> Depth = 4 ; Depth = 2 ),
    random_permutation(Turn.legal, Moves),
    best(Moves, State, Me-Next, Depth, -1000, 1000, none, Move-_), !.

%   Alpha-beta in negamax form: the best of Moves for Me, and its score.
best(Moves, _, _, _, Alpha, Beta, Move, Move-Alpha) :- ( Moves == [] ; Alpha >= Beta ), !.
best([Move|Moves], State, Seats, Depth, Alpha, Beta, SoFar, Best) :-
    score(Move, State, Seats, Depth, Alpha, Beta, Score),
    (   Score > Alpha
    ->  best(Moves, State, Seats, Depth, Score, Beta, Move, Best)
    ;   best(Moves, State, Seats, Depth, Alpha, Beta, SoFar, Best)
    ).

score(Move, State, Me-Next, Depth, Alpha, Beta, Score) :-
    play(State, Me, Move, After),
    moves(After, Replies),
    (   wins(After, Me, Move) -> Score is 100 + Depth
    ;   Replies == [] -> Score = 0
    ;   Depth =< 1 -> estimate(After, Next, Theirs), Score is -Theirs
    ;   Left is Depth - 1, Low is -Beta, High is -Alpha,
        best(Replies, After, Next-Me, Left, Low, High, none, _-Theirs),
        Score is -Theirs
    ).

% The rules of both games.

state(Turn, _, nim(Piles)) :- get_dict(piles, Turn, Piles), Piles \== null, !.
state(Turn, Rules, line(Rules.line, Empty, Marks)) :-
    Board = Turn.board,
    findall(Cell, cell(Board, Cell, '.'), Empty),
    findall(Cell-Seat, (cell(Board, Cell, Mark), atom_number(Mark, Seat)), Pairs),
    list_to_assoc(Pairs, Marks).

cell(Board, [Row,Col], Mark) :- nth0(Row, Board, Text), sub_atom(Text, Col, 1, _, Mark).

moves(line(_, Empty, _), Empty).
moves(nim(Piles), Moves) :-
    findall([Pile,Take], (nth0(Pile, Piles, Stones), between(1, Stones, Take)), Moves).

play(line(K, Empty, Marks), Seat, Cell, line(K, Rest, More)) :-
    selectchk(Cell, Empty, Rest),
    put_assoc(Cell, Marks, Seat, More).
play(nim(Piles), _, [Pile,Take], nim(After)) :-
    nth0(Pile, Piles, Stones, Others),
    Left is Stones - Take,
    nth0(Pile, After, Left, Others).

wins(nim([0,0,0]), _, _).
wins(line(K, _, Marks), Seat, Cell) :-
    member(Down-Right, [0-1, 1-0, 1-1, 1-(-1)]),
    run(Marks, Seat, Cell, Down, Right, Ahead),
    run(Marks, Seat, Cell, -Down, -Right, Behind),
    Behind + 1 + Ahead >= K.

run(Marks, Seat, [Row,Col], Down, Right, Length) :-
    R is Row + Down, C is Col + Right,
    (   get_assoc([R,C], Marks, Seat)
    ->  run(Marks, Seat, [R,C], Down, Right, Rest), Length is Rest + 1
    ;   Length = 0
    ).

% The connection. It can stay as it is.

main(Words) :-
    exclude(==('--again'), Words, Given),
    setting(Given, 1, 'REFEREE_HOST', '127.0.0.1', Host),
    setting(Given, 2, 'REFEREE_PORT', '7401', PortText),
    setting(Given, 3, 'REFEREE_KEY', '', Key),
    (   atom_number(PortText, Port), \+ atomic_list_concat([_,_], :, Host) -> true
    ;   format(user_error, "usage: swipl player.pl HOST PORT [KEY] [--again]~n", []), halt(1)
    ),
    repeat,
    (   Error = error(_, _),
        catch(play_match(Host:Port, Key), Error, (print_message(error, Error), fail))
    ->  Given == Words
    ;   format(user_error, "no match at ~w:~w~n", [Host, Port]),
        ( Given == Words -> halt(1) ; sleep(1), fail )
    ).

setting(Given, Index, Variable, Default, Value) :-
    once(( nth1(Index, Given, Value) ; getenv(Variable, Value) ; Value = Default )).

play_match(Address, Key) :-
    ( Key == '' -> Secret = null ; atom_string(Key, Secret) ),
    Connect = tcp_connect(Address, Stream, [nodelay(true), bypass_proxy(true)]),
    catch(call_with_time_limit(5, Connect), time_limit_exceeded, fail),
    call_cleanup(
        (   set_stream(Stream, encoding(utf8)),
            send(Stream, _{type:hello, protocol:1, name:"prolog-starter", key:Secret}),
            listen(Stream, Key, none)
        ),
        close(Stream, [force(true)])).

%   SWI-Prolog has no TCP keep-alive. So send a blank line when the connection is idle. The referee
%   ignores it, but the write makes the connection fail if the referee has dropped it.
wait_for_line(Stream) :-
    stream_pair(Stream, In, Out),
    repeat,
    (   wait_for_input([In], [_], 5) -> !
    ;   nl(Out), flush_output(Out), fail
    ).

listen(Stream, Key, Rules) :-
    wait_for_line(Stream),
    read_line_to_string(Stream, Line),
    Line \== end_of_file,
    atom_json_dict(Line, Message, []),
    Type = Message.type,
    (   Type == "bye" -> true
    ;   Type == "welcome" -> listen(Stream, Key, Message.rules)
    ;   once(handle(Type, Message, Rules, Stream)),
        ( is_final(Message, Key) -> halt(1) ; listen(Stream, Key, Rules) )
    ).

%   With no key, our own dead connection may hold the seat, so a retry can work.
is_final(Message, Key) :-
    get_dict(code, Message, Code),
    ( Code == "bad_key" ; Code == "seat_taken", Key \== '' ).

handle("start", Start, _, _) :-    % The referee's --seed then repeats the game.
    get_dict(seed, Start, Hex), string(Hex), !,
    string_concat("0x", Hex, Text), number_string(Seed, Text),
    set_random(seed(Seed)).
handle("turn", Turn, Rules, Stream) :- !,
    % Exit on a bug here, since main/1 would mistake it for a network error.
    (   catch_with_backtrace(choose_move(Turn, Rules, Move), Bug, (print_message(error, Bug), fail))
    ->  send(Stream, _{type:move, id:Turn.id, move:Move})
    ;   format(user_error, "choose_move/3 failed~n", []), halt(1)
    ).
handle(Type, Message, _, _) :-
    memberchk(Type, ["error", "notice"]), !,
    format(user_error, "referee: ~w~n", [Message.message]).
handle(_, _, _, _).

send(Stream, Message) :-
    atom_json_dict(Line, Message, [as(string), width(0)]),
    format(Stream, "~w~n", [Line]),
    flush_output(Stream).
