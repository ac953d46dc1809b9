//! Every released name, through glob imports that are used together. Never edit this file.
//!
//! If one crate gains a name that another already has, such a program stops compiling.

use games::line::*;
use games::nim::*;
use games::search::*;
use games::*;
use player_agent::draw::*;
use player_agent::*;
use protocol::text::*;
use protocol::*;

#[test]
fn no_name_is_ambiguous() {
    implements!(Betting, Ledger, OnDraw, WhenBroke, Seed, Game, Phase, IllegalMove, Move, Ending,
        Position, Cause, GameRecord, Outcome, Reason, TurnRecord, BlockPolicy, LineRules, Rules,
        RulesError, Seat, SeatSet, First, Setup, UnknownWord, Board, Piles, Analysis, Blocker,
        Options, Searcher, Situation, Solution, Value: Sized);
    implements!(Client, ClientError, LineBuffer, LineTooLong, PlayerSummary, Summary, Bye, End,
        ErrorCode, Mistake, Notice, Start, ToPlayer, Turn, Welcome, BadMessage, Hello, ToReferee:
        Sized);
    implements!(AgentArgs, AlphaBeta, CommandLine, Kind, PlayerSpec, SpecError, Marks: Sized);
    implements!(line::Board, nim::Piles, search::Value, draw::Marks: Sized);
    let _ = (MAX_TOKENS, MAX_LINE, MAX_NAME, text::MAX_NAME, VERSION);
    let _ = (blocking::candidates, schemes::s1, solve, is_hopeless, run, position, schema);
    let _ = (trim_line, is_control, clean_name, printable, excerpt);

    let mut line = Vec::new();
    encode(&ToReferee::Move { id: 1, mv: Move(0, 2) }, &mut line);
    assert_eq!(line, b"{\"type\":\"move\",\"id\":1,\"move\":[0,2]}\n");
}

/// Both `protocol` and `referee::log` have a `VERSION`, so that name is left out here.
mod with_the_referee {
    use games::*;
    use protocol::*;
    use referee::event::*;
    use referee::log::*;
    use referee::tally::*;
    use referee::*;

    #[test]
    fn no_name_is_ambiguous() {
        implements!(Event, Place, Box<dyn View>, Audit, Closing, Conduct, Entry, Flaw, Header,
            LogError, LoggedPlayer, Reader<()>, Tally, Game, GameRecord, Setup, Summary: Sized);
        implements!(event::Place, log::Header, tally::Tally: Sized);
        let _ = (cli::main, audit_file, percent);
        let _ = |setup: &Setup, record: &GameRecord| reenact(setup, None, record, |_| {}).is_ok();
        assert!(audit(&b""[..], &mut ()).is_err());
    }
}
