//! The crate `referee-games`, but for its search. Never edit this file.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use games::line::{Board, blocking};
use games::nim::{Piles, schemes};
use games::search::Situation;
use games::{
    Betting, BlockPolicy, Cause, Ending, First, Game, GameRecord, IllegalMove, Ledger, LineRules,
    MAX_TOKENS, Move, OnDraw, Outcome, Phase, Position, Reason, Rules, RulesError, Seat, SeatSet,
    Seed, Setup, TurnRecord, UnknownWord, WhenBroke,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::{are_spelt, blocked_game, finish, is_json, line_setup, nim_setup, play, seat};

#[test]
fn shapes() {
    closed_struct! { Betting {
        tokens: i64, ante: i64, move_cost: i64, on_draw: OnDraw, when_broke: WhenBroke,
    } }
    closed_struct! { LineRules {
        seats: u8, size: u8, line: u8, block: BlockPolicy, betting: Option<Betting>,
    } }
    closed_struct! { Setup {
        rules: Rules, games: u64, seed: Seed, first: First, piles: Option<Piles>, openings: usize,
    } }
    closed_struct! { TurnRecord {
        seat: Seat, blocked: Option<Move>, mv: Option<Move>, out: Option<Cause>,
        detail: Option<String>,
    } }
    closed_struct! { GameRecord {
        game: u64, first: Seat, piles: Option<Piles>, opening: Option<usize>, sat_out: Vec<Seat>,
        turns: Vec<TurnRecord>, winner: Option<Seat>, reason: Reason, tokens: Option<Vec<i64>>,
        pot: Option<i64>, ms: Option<Vec<f64>>,
    } }
    let _: (fn(u8, u8) -> Move, fn(Move) -> (u8, u8)) = (Move, |Move(row, col)| (row, col));
    let _: (fn([u8; 3]) -> Piles, fn(Piles) -> [u8; 3]) = (Piles, |Piles(stones)| stones);

    variants! { OnDraw { Refund, Carry, House } }
    variants! { WhenBroke { Stop, Credit } }
    variants! { BlockPolicy { Off, Best, Winning } }
    variants! { Cause { Yield, Illegal, Timeout, Disconnect, Broke } }
    variants! { Reason { Line, Full, LastStone, Yield, Illegal, Timeout, Disconnect, Broke } }
    variants! { Outcome { Win, Draw, Loss, SatOut } }
    variants! { First { Rotate, Seat(seat: Seat) } }
    variants! { Rules { Line(rules: LineRules), Nim { seats: u8 } } }
    variants! { Position { Line(board: Board), Nim(piles: Piles) } }
    variants! { Ending { Win(reason: Reason), Draw(reason: Reason) } }
    variants! { Phase {
        Opening(mv: Move), Block, Broke, Move, Over { winner: Option<Seat>, reason: Reason },
    } }
    variants! { IllegalMove {
        OffBoard(mv: Move, highest: u8), Taken(mv: Move, owner: Seat), Blocked(mv: Move),
        NoSuchPile(mv: Move), TakesNothing(mv: Move), TakesTooMany(mv: Move, stones: u8),
        NotDue(mv: Move),
    } }
}

#[test]
fn traits() {
    auto_traits!(Betting, Ledger, OnDraw, WhenBroke, Seed, Game, Phase, IllegalMove, Move, Ending);
    auto_traits!(Position, Cause, GameRecord, Outcome, Reason, TurnRecord, BlockPolicy, LineRules);
    auto_traits!(Rules, RulesError, Seat, SeatSet, First, Setup, UnknownWord, Board, Piles);

    implements!(OnDraw, WhenBroke, BlockPolicy, Cause, Reason, Move, Piles, Seat:
        Debug + Copy + Ord + Hash + Display + Serialize + DeserializeOwned);
    implements!(OnDraw, WhenBroke, BlockPolicy, Cause, Reason: FromStr<Err = UnknownWord>);
    implements!(Betting, LineRules, Rules, First: Debug + Copy + Eq + Serialize + DeserializeOwned);
    implements!(Seed, TurnRecord: Debug + Clone + Eq + Serialize + DeserializeOwned);
    implements!(GameRecord, Setup: Debug + Clone + PartialEq + Serialize + DeserializeOwned);
    implements!(IllegalMove, RulesError, UnknownWord: Error + Clone + Eq + 'static);
    implements!(Phase, Ending, Outcome: Debug + Copy + Eq);
    implements!(Board, Position: Debug + Clone + Eq + Hash);
    implements!(SeatSet: Debug + Copy + Default + Eq + Hash + FromIterator<Seat>);
    implements!(Move, First: FromStr<Err = String>);
    implements!(Seat: TryFrom<u8, Error = String>);
    implements!(Reason: From<Cause>);
    implements!(First: Default + Display);
    implements!(Rules: Display);
    implements!(Ledger: Debug + Clone + Eq);
    implements!(Game: Debug + Clone);
}

#[test]
fn signatures() {
    let _: fn(u8) -> Betting = Betting::standard;
    let _: fn(Betting, u8) -> Ledger = Ledger::new;
    let _: fn(&Ledger) -> &[i64] = Ledger::tokens;
    let _: [fn(&Ledger) -> i64; 2] = [Ledger::pot, Ledger::house];
    let _: fn(&Ledger) -> SeatSet = Ledger::solvent;

    let _: fn(String) -> Seed = Seed::new;
    let _: fn([u8; 16]) -> Seed = Seed::from_bytes;
    let _: fn(&Seed) -> &str = Seed::reveal;
    let _: fn(&Seed) -> String = Seed::commitment;
    let _: fn(&Seed, char, u64) -> u64 = Seed::draw;
    let _: fn(&Seed, char, &[bool]) -> Option<bool> = Seed::pick::<bool>;
    let _: fn(&Seed, char) -> Seed = Seed::derive;

    let _: fn(u8) -> Option<Seat> = Seat::new;
    let _: fn(Seat) -> u8 = Seat::number;
    let _: fn(Seat) -> usize = Seat::index;
    let _: fn(Seat, u8) -> char = Seat::symbol;
    let _: fn(u8) -> SeatSet = SeatSet::all;
    let _: fn(SeatSet, Seat) -> bool = SeatSet::contains;
    let _: fn(SeatSet, Seat) -> SeatSet = SeatSet::without;
    let _: fn(SeatSet) -> usize = SeatSet::len;
    let _: fn(SeatSet) -> bool = SeatSet::is_empty;
    let _: fn(SeatSet, Seat) -> Seat = SeatSet::after;

    let _: fn(u8, u8) -> LineRules = LineRules::plain;
    let _: fn(&LineRules) -> Result<(), RulesError> = LineRules::validate;
    let _: fn(&Rules) -> u8 = Rules::seats;
    let _: fn(&Rules) -> Option<&LineRules> = Rules::line;
    let _: fn(&Rules) -> BlockPolicy = Rules::block;
    let _: fn(&Rules) -> Option<Betting> = Rules::betting;
    let _: fn(&Rules) -> Result<(), RulesError> = Rules::validate;
    let _: fn(Rules, u64, Seed) -> Setup = Setup::new;
    let _: fn(&Setup) -> Result<(), RulesError> = Setup::validate;
    let _: fn(&Setup) -> Option<Ledger> = Setup::ledger;
    let _: fn(&Setup, u64) -> u64 = Setup::round;

    let _: fn(&Position) -> Option<&Board> = Position::board;
    let _: fn(&Position) -> Option<Piles> = Position::piles;
    let _: fn(&Position, &mut Vec<Move>) = Position::moves_into;
    let _: fn(&mut Position, Move, Seat) -> Result<Option<Ending>, IllegalMove> = Position::play;

    let _: fn(Cause) -> bool = Cause::is_forfeit;
    let _: fn(&GameRecord, Seat) -> Option<Cause> = GameRecord::out;
    let _: fn(&GameRecord, Seat) -> Option<&TurnRecord> = GameRecord::exit_of;
    let _: fn(&GameRecord, Seat) -> Outcome = GameRecord::outcome;
    let _: fn(&GameRecord) -> usize = GameRecord::moves;

    let _: fn(u8, u8) -> Board = Board::new;
    let _: fn(&[String], u8) -> Option<Board> = Board::from_rows;
    let _: fn(&Board) -> Vec<String> = Board::rows;
    let _: fn(&Board, &mut Vec<String>) = Board::rows_into;
    let _: [fn(&Board) -> u8; 2] = [Board::size, Board::line];
    let _: fn(&Board) -> &[u8] = Board::marks;
    let _: fn(&Board, Move) -> Option<Seat> = Board::at;
    let _: fn(&Board) -> bool = Board::is_full;
    let _: fn(&mut Board, Move, Seat) -> Result<(), IllegalMove> = Board::place;
    let _: [fn(&Board, Move, Seat) -> bool; 2] = [Board::completes_line, Board::is_open_for];
    let _: fn(&Board, Move) -> Vec<Move> = Board::winning_cells;
    let _: fn(&Board, Seat, BlockPolicy) -> Vec<Move> = blocking::candidates;

    let _: fn(&Seed, u64) -> Piles = Piles::drawn;
    let _: fn(&[i64]) -> Result<Piles, RulesError> = Piles::given;
    let _: fn(Piles) -> bool = Piles::is_empty;
    let _: fn(Piles) -> u8 = Piles::nim_sum;
    let _: fn(Piles, Move) -> Result<Piles, IllegalMove> = Piles::after;
    let _: [fn(Piles) -> Option<Move>; 3] =
        [schemes::s1, schemes::clear_the_odd_pile, schemes::nim_sum];

    game_signatures(&nim_setup());
}

fn game_signatures<'a>(_: &'a Setup) {
    let _: fn(&'a Setup, u64, Option<Ledger>) -> Option<Game<'a>> = Game::start;
    let _: fn(&Game<'a>) -> &'a Setup = Game::setup;
    let _: fn(&Game<'a>) -> u64 = Game::number;
    let _: [fn(&Game<'a>) -> Seat; 2] = [Game::first, Game::mover];
    let _: fn(&Game<'a>) -> Phase = Game::phase;
    let _: for<'g> fn(&'g Game<'a>) -> &'g Position = Game::position;
    let _: for<'g> fn(&'g Game<'a>) -> Option<&'g Ledger> = Game::ledger;
    let _: for<'g> fn(&'g Game<'a>) -> &'g [TurnRecord] = Game::turns;
    let _: for<'g> fn(&'g Game<'a>) -> Option<Situation<'g>> = Game::situation;
    let _: fn(&Game<'a>) -> SeatSet = Game::active;
    let _: [fn(&Game<'a>) -> usize; 2] = [Game::ply, Game::opening];
    let _: fn(&Game<'a>) -> Option<bool> = Game::coin;
    let _: [fn(&Game<'a>) -> Option<Move>; 2] = [Game::blocked, Game::last];
    let _: fn(&Game<'a>) -> Vec<Seat> = Game::sat_out;
    let _: fn(&Game<'a>, &mut Vec<Move>) = Game::legal_into;
    let _: fn(&Game<'a>) -> Vec<Move> = Game::block_candidates;
    let _: fn(&Game<'a>, &[Move]) -> Option<Move> = Game::draw_block;
    let _: fn(&mut Game<'a>, Option<Move>) = Game::block;
    let _: fn(&mut Game<'a>, Move) -> Result<(), IllegalMove> = Game::play;
    let _: fn(&mut Game<'a>, Cause, Option<String>) = Game::leave;
    let _: fn(&Game<'a>) -> Option<GameRecord> = Game::record;
    // A game of a longer life can stand for one of a shorter.
    let _: fn(Game<'static>) -> Game<'a> = |game| game;
}

#[test]
fn a_game_may_be_dropped_after_its_setup() {
    let mut games = Vec::new();
    let setup = nim_setup();
    games.extend(Game::start(&setup, 1, None));
    assert_eq!(games.len(), 1);
}

/// Collects an iterator whose type has no name, and pins the traits that show through it.
fn all<T>(items: impl Iterator<Item = T> + Send + Sync + UnwindSafe + RefUnwindSafe) -> Vec<T> {
    items.collect()
}

#[test]
fn constants() {
    const LIMITS: (i64, u64, u8, u8, u8) =
        (MAX_TOKENS, Setup::MAX_GAMES, LineRules::MAX_SIZE, Seat::MAX, Piles::MAX);
    assert_eq!(LIMITS, (9_007_199_254_740_991, 1_000_000_000, 20, 9, 15));
    assert!(matches!((seat(1), Rules::Nim { seats: 2 }), (Seat::FIRST, Rules::NIM)));
    let sources: [(&str, &str); 2] = games::nim::SOURCES;
    assert!(sources.iter().all(|(name, text)| name.ends_with(".rs") && text.contains("fn ")));
}

#[test]
fn words() {
    are_spelt([OnDraw::Refund, OnDraw::Carry, OnDraw::House], ["refund", "carry", "house"]);
    are_spelt([WhenBroke::Stop, WhenBroke::Credit], ["stop", "credit"]);
    let policies = [BlockPolicy::Off, BlockPolicy::Best, BlockPolicy::Winning];
    are_spelt(policies, ["off", "best", "winning"]);
    let causes = [Cause::Yield, Cause::Illegal, Cause::Timeout, Cause::Disconnect, Cause::Broke];
    let words = ["yield", "illegal", "timeout", "disconnect", "broke"];
    are_spelt(causes, words);
    are_spelt(causes.map(Reason::from), words);
    let endings = [Reason::Line, Reason::Full, Reason::LastStone, Reason::Yield];
    are_spelt(endings, ["line", "full", "last_stone", "yield"]);

    assert_eq!(causes.map(Cause::is_forfeit), [false, true, true, true, false]);
    assert_eq!(causes.map(|cause| cause as u8), [0, 1, 2, 3, 4]);
    assert_eq!(endings.map(|reason| reason as u8), [0, 1, 2, 3]);
    let unknown = "Keep".parse::<OnDraw>().unwrap_err().to_string();
    assert_eq!(unknown, r#""Keep" is not a choice; use one of: refund, carry, house"#);
}

#[test]
fn moves_and_seats() {
    is_json(&Move(1, 2), "[1,2]");
    assert_eq!(format!("{0} {0:?}", Move(1, 2)), "[1,2] Move(1, 2)");
    assert_eq!(["1,2", "1 2", "[1, 2]"].map(|text| text.parse().ok()), [Some(Move(1, 2)); 3]);
    let refusal = r#""b2" is not a move; give two small whole numbers, such as 1,2"#;
    assert_eq!("b2".parse::<Move>().unwrap_err(), refusal);
    assert!(Move(0, 2) < Move(1, 0));

    is_json(&seat(3), "3");
    assert_eq!((Seat::new(0), Seat::new(10), Seat::try_from(9)), (None, None, Ok(seat(9))));
    assert_eq!(Seat::try_from(0).unwrap_err(), "there is no seat 0: seats are 1 to 9");
    assert!(serde_json::from_str::<Seat>("10").is_err());
    assert_eq!((seat(3).number(), seat(3).index(), seat(3).to_string()), (3, 2, "3".into()));
    assert_eq!([seat(1).symbol(2), seat(2).symbol(2), seat(2).symbol(3)], ['X', 'O', '2']);
    assert_eq!(all(Seat::all(2).cycle().take(3)), [1, 2, 1].map(seat));

    let odd = SeatSet::all(3).without(seat(2));
    assert_eq!(all(odd.iter().cycle().take(3)), [1, 3, 1].map(seat));
    assert_eq!(odd, [3, 1].map(seat).into_iter().collect());
    assert_eq!((odd.len(), odd.contains(seat(1)), odd.contains(seat(2))), (2, true, false));
    assert_eq!((odd.after(seat(1)), odd.after(seat(3))), (seat(3), seat(1)));
    assert_eq!((odd.is_empty(), SeatSet::default().is_empty()), (false, true));
}

#[test]
fn a_seed() {
    let seed = Seed::new("v1-line");
    is_json(&seed, r#""v1-line""#);
    assert_eq!((seed.reveal(), format!("{seed:?}").as_str()), ("v1-line", "Seed(..)"));
    let commitment = "e506a7470f96490fdf507fc7b8ba82c98e52c6218d30df0cca2279c759a3712c";
    assert_eq!(seed.commitment(), commitment);
    assert_eq!(seed.derive("commit").reveal(), &commitment[..32]);
    assert_eq!((seed.draw("label", 1000), seed.draw("label", 0)), (969, 0));
    assert_eq!(seed.pick("label", &['a', 'b', 'c', 'd', 'e']), Some('e'));
    assert_eq!(seed.pick::<char>("label", &[]), None);
    assert_eq!(Seed::from_bytes([0x0a; 16]).reveal(), "0a".repeat(16));
}

#[test]
fn rules_and_setups() {
    let setup = line_setup();
    let rules = setup.rules;
    let text = concat!(
        r#"{"rules":{"game":"line","seats":3,"size":5,"line":3,"block":"best","betting":"#,
        r#"{"tokens":70,"ante":10,"move_cost":1,"on_draw":"house","when_broke":"stop"}},"#,
        r#""games":9,"seed":"v1-line","first":"rotate","openings":2}"#,
    );
    is_json(&setup, text);
    let heading =
        "5×5, 3 in a line, 3 players, blocking (best), betting (70 tokens, ante 10, 1 a move)";
    assert_eq!(rules.to_string(), heading);
    assert_eq!((rules.seats(), rules.block()), (3, BlockPolicy::Best));
    assert_eq!((rules.line().unwrap().size, rules.betting().unwrap().tokens), (5, 70));
    assert_eq!((setup.validate(), rules.validate()), (Ok(()), Ok(())));
    assert_eq!([1, 3, 4].map(|game| setup.round(game)), [1, 1, 2]);
    assert_eq!(setup.ledger(), Some(Ledger::new(rules.betting().unwrap(), 3)));

    let plain = LineRules::plain(4, 3);
    is_json(&plain, r#"{"seats":2,"size":4,"line":3,"block":"off","betting":null}"#);
    let stakes = r#"{"tokens":160,"ante":10,"move_cost":1,"on_draw":"refund","when_broke":"stop"}"#;
    is_json(&Betting::standard(4), stakes);

    let nim = Setup { first: First::Seat(seat(2)), piles: Some(Piles([3, 4, 5])), ..nim_setup() };
    let text = concat!(
        r#"{"rules":{"game":"nim","seats":2},"games":2,"seed":"v1-nim","#,
        r#""first":2,"piles":[3,4,5],"openings":0}"#,
    );
    is_json(&nim, text);
    let short = r#"{"rules":{"game":"nim","seats":2},"games":2,"seed":"v1-nim"}"#;
    assert_eq!(serde_json::from_str::<Setup>(short).unwrap(), nim_setup());
    assert_eq!((nim.rules.to_string().as_str(), nim.rules.seats()), ("Nim", 2));
    assert_eq!((nim.rules.line(), nim.rules.betting(), nim.ledger()), (None, None, None));
    assert_eq!((nim.rules.block(), nim.validate()), (BlockPolicy::Off, Ok(())));

    assert_eq!(("Rotate".parse(), "2".parse()), (Ok(First::default()), Ok(nim.first)));
    assert_eq!(format!("{} {}", First::Rotate, nim.first), "rotate 2");
    assert_eq!("0".parse::<First>().unwrap_err(), r#""0" is not rotate or a seat from 1 to 9"#);
}

#[test]
fn settings_that_cannot_make_a_game() {
    let plain = LineRules::plain(3, 3);
    let staked = |betting| Rules::Line(LineRules { betting: Some(betting), ..plain }).validate();
    let refusals = [
        (LineRules::plain(21, 3).validate(), "--size 21 is out of range: use 3 to 20"),
        (
            LineRules::plain(3, 4).validate(),
            "--line 4 does not fit: use at least 3 and at most the size, 3",
        ),
        (
            LineRules { seats: 1, ..plain }.validate(),
            "--seats 1 is out of range: a table has 2 to 9 seats",
        ),
        (Rules::Nim { seats: 3 }.validate(), "Nim is for two players, not 3: use --seats 2"),
        (
            staked(Betting { ante: -1, ..Betting::standard(3) }),
            "--ante -1 is out of range: with 2 seats, use 0 to 4503599627370495",
        ),
        (
            Setup { games: 0, ..nim_setup() }.validate(),
            "--games 0 is out of range: use 1 to a billion",
        ),
        (
            Setup { first: First::Seat(seat(3)), ..nim_setup() }.validate(),
            "--first 3 names no seat: use 1 to 2, or rotate",
        ),
        (
            Setup { openings: 45, ..nim_setup() }.validate(),
            "--openings 45 leaves nothing to play: use under 45",
        ),
        (
            Setup { piles: Some(Piles([1, 2, 3])), ..line_setup() }.validate(),
            "--piles is for Nim alone: use the preset nim",
        ),
        (
            Setup { piles: Some(Piles([0, 0, 0])), ..nim_setup() }.validate(),
            "--piles [0, 0, 0] cannot start a game: \
             give three piles of 0 to 15 stones, not all 0, such as 3,4,5",
        ),
    ];
    for (result, text) in refusals {
        assert_eq!(result.unwrap_err().to_string(), text);
    }
}

#[test]
fn a_board() {
    let mut board = Board::from_rows(&["11.", "22.", "..1"], 3).unwrap();
    assert_eq!((board.size(), board.line(), board.is_full()), (3, 3, false));
    assert_eq!(board.marks(), [1, 1, 0, 2, 2, 0, 0, 0, 1]);
    assert_eq!((board.at(Move(1, 0)), board.at(Move(9, 9))), (Some(seat(2)), None));
    assert_eq!(all(board.empty_cells()), [Move(0, 2), Move(1, 2), Move(2, 0), Move(2, 1)]);
    assert_eq!([1, 2].map(|n| board.completes_line(Move(0, 2), seat(n))), [true, false]);
    assert_eq!([1, 2].map(|n| board.is_open_for(Move(2, 1), seat(n))), [true, false]);
    let blockable = |policy| blocking::candidates(&board, seat(2), policy);
    assert_eq!(blockable(BlockPolicy::Off), []);
    assert_eq!(blockable(BlockPolicy::Winning), [Move(1, 2)]);
    assert_eq!(blockable(BlockPolicy::Best), [Move(0, 2), Move(1, 2), Move(2, 0)]);

    board.place(Move(0, 2), seat(1)).unwrap();
    assert_eq!(board.winning_cells(Move(0, 1)), [Move(0, 0), Move(0, 1), Move(0, 2)]);
    assert_eq!(board.rows(), ["111", "22.", "..1"]);
    let mut rows = vec!["stale".to_owned(); 5];
    Board::new(3, 3).rows_into(&mut rows);
    assert_eq!(rows, ["..."; 3]);
    assert_eq!(Board::from_rows(&["..", "x."], 3), None);
}

#[test]
fn piles_and_schemes() {
    let piles = Piles::given(&[3, 4, 5]).unwrap();
    is_json(&piles, "[3,4,5]");
    assert_eq!((piles.to_string().as_str(), piles.nim_sum()), ("(3,4,5)", 2));
    assert_eq!((piles.is_empty(), Piles([0; 3]).is_empty()), (false, true));
    assert_eq!(piles.after(Move(2, 4)), Ok(Piles([3, 4, 1])));
    assert_eq!(all(Piles([2, 0, 1]).moves()), [Move(0, 1), Move(0, 2), Move(2, 1)]);
    assert_eq!(Piles::drawn(&Seed::new("v1-nim"), 1), Piles([13, 5, 7]));
    assert!(Piles::given(&[1, 2]).is_err());

    assert_eq!((schemes::s1(piles), schemes::nim_sum(piles)), (Some(Move(0, 2)), Some(Move(0, 2))));
    assert_eq!(schemes::s1(Piles([5, 3, 1])), Some(Move(0, 1)));
    assert_eq!(schemes::clear_the_odd_pile(Piles([2, 7, 2])), Some(Move(1, 7)));
    assert_eq!(all(schemes::moves_to_s1_aim(piles)), [Move(0, 2), Move(1, 2), Move(2, 4)]);
    assert_eq!(all(schemes::winning_moves(piles)), [Move(0, 2)]);
}

#[test]
fn a_position_says_how_a_move_ends_the_game() {
    let line = |rows: [&str; 3]| Position::Line(Board::from_rows(&rows, 3).unwrap());
    let after = |mut position: Position, mv| position.play(mv, seat(1)).unwrap();
    assert_eq!(after(line(["11.", "22.", "..."]), Move(2, 2)), None);
    assert_eq!(after(line(["11.", "22.", "..."]), Move(0, 2)), Some(Ending::Win(Reason::Line)));
    assert_eq!(after(line(["121", "122", "21."]), Move(2, 2)), Some(Ending::Draw(Reason::Full)));
    let nim = Position::Nim(Piles([0, 2, 0]));
    assert_eq!(after(nim.clone(), Move(1, 2)), Some(Ending::Win(Reason::LastStone)));

    let mut moves = vec![Move(9, 9)];
    nim.moves_into(&mut moves);
    assert_eq!(moves, [Move(1, 1), Move(1, 2)]);
    assert_eq!((nim.board(), nim.piles()), (None, Some(Piles([0, 2, 0]))));
    assert_eq!(line(["..."; 3]).piles(), None);
}

#[test]
fn a_line_game_with_an_opening_a_forfeit_blocks_and_bets() {
    let setup = line_setup();
    let mut game = Game::start(&setup, 1, setup.ledger()).unwrap();
    assert!(std::ptr::eq(game.setup(), &setup));
    assert_eq!((game.number(), game.first(), game.active()), (1, seat(1), SeatSet::all(3)));
    assert_eq!((game.phase(), game.coin(), game.last()), (Phase::Opening(Move(3, 2)), None, None));
    assert_eq!(game.position(), &Position::Line(Board::new(5, 3)));
    play(&mut game, &[Move(3, 2), Move(2, 2)]);
    assert_eq!((game.phase(), game.coin(), game.opening()), (Phase::Move, Some(false), 2));
    assert_eq!(game.ledger().unwrap().tokens(), [60, 60, 60]);

    game.leave(Cause::Illegal, Some("off the board".into()));
    assert_eq!((game.mover(), game.active(), game.ply()), (seat(1), SeatSet::all(2), 3));
    assert_eq!((game.last(), game.turns()[2].out), (Some(Move(2, 2)), Some(Cause::Illegal)));
    play(&mut game, &[Move(1, 2)]);
    assert_eq!((game.phase(), game.coin(), game.blocked()), (Phase::Block, Some(true), None));
    let candidates = game.block_candidates();
    assert_eq!(candidates.len(), 22);
    assert_eq!(game.draw_block(&candidates), Some(candidates[6]));
    assert_eq!(game.draw_block(&[]), None);

    game.block(Some(Move(2, 1)));
    assert_eq!(
        (game.phase(), game.blocked(), game.record()),
        (Phase::Move, Some(Move(2, 1)), None)
    );
    let Situation { board, mover, active, blocked } = game.situation().unwrap();
    assert_eq!(board.rows(), [".....", "..1..", "..2..", "..1..", "....."]);
    assert_eq!((mover, active, blocked), (seat(2), SeatSet::all(2), Some(Move(2, 1))));
    let mut legal = vec![Move(9, 9)];
    game.legal_into(&mut legal);
    assert_eq!((legal.len(), legal.contains(&Move(2, 1))), (21, false));

    let before = game.clone();
    finish(&mut game);
    assert_eq!((before.ply(), before.turns().len(), game.ply()), (4, 4, 7));
    assert_eq!(game.phase(), Phase::Over { winner: Some(seat(2)), reason: Reason::Line });
    let rows = game.position().board().unwrap().rows();
    assert_eq!(rows, ["2....", ".21..", "..2..", "..1..", "....1"]);
    let ledger = game.ledger().unwrap();
    assert_eq!((ledger.tokens(), ledger.pot(), ledger.house()), (&[58, 92, 60][..], 0, 0));

    let record = game.record().unwrap();
    let text = concat!(
        r#"{"game":1,"first":1,"opening":2,"turns":[{"seat":1,"move":[3,2]},"#,
        r#"{"seat":2,"move":[2,2]},{"seat":3,"out":"illegal","detail":"off the board"},"#,
        r#"{"seat":1,"move":[1,2]},{"seat":2,"blocked":[2,1],"move":[1,1]},"#,
        r#"{"seat":1,"blocked":[3,4],"move":[4,4]},{"seat":2,"move":[0,0]}],"#,
        r#""winner":2,"reason":"line","tokens":[58,92,60],"pot":0}"#,
    );
    is_json(&record, text);
    assert_eq!((record.turns.as_slice(), record.moves()), (game.turns(), 6));
    assert_eq!((record.out(seat(1)), record.out(seat(3))), (None, Some(Cause::Illegal)));
    assert_eq!(record.exit_of(seat(3)), Some(&record.turns[2]));
    let outcomes = [1, 2, 3].map(|number| record.outcome(seat(number)));
    assert_eq!(outcomes, [Outcome::Loss, Outcome::Win, Outcome::Loss]);
}

#[test]
fn players_go_broke_and_sit_out() {
    let betting = Some(Betting { tokens: 21, ..Betting::standard(3) });
    let rules = LineRules { seats: 3, betting, ..LineRules::plain(3, 3) };
    let setup = Setup::new(Rules::Line(rules), 3, Seed::new("s"));
    let mut game = Game::start(&setup, 1, setup.ledger()).unwrap();
    play(&mut game, &[Move(0, 0)]);
    game.leave(Cause::Yield, None);
    play(&mut game, &[Move(1, 0), Move(0, 1), Move(1, 1)]);
    game.leave(Cause::Timeout, None);
    assert_eq!(game.phase(), Phase::Over { winner: Some(seat(3)), reason: Reason::Timeout });
    assert_eq!(game.ledger().unwrap().solvent(), SeatSet::all(3).without(seat(1)));

    let mut game = Game::start(&setup, 2, game.ledger().cloned()).unwrap();
    assert_eq!((game.first(), game.sat_out()), (seat(2), vec![seat(1)]));
    play(&mut game, &[Move(0, 0), Move(1, 1)]);
    assert_eq!(game.phase(), Phase::Broke);
    game.leave(Cause::Broke, None);
    let record = game.record().unwrap();
    let text = concat!(
        r#"{"game":2,"first":2,"sat_out":[1],"turns":[{"seat":2,"move":[0,0]},"#,
        r#"{"seat":3,"move":[1,1]},{"seat":2,"out":"broke"}],"#,
        r#""winner":3,"reason":"broke","tokens":[9,0,54],"pot":0}"#,
    );
    is_json(&record, text);
    assert_eq!(record.outcome(seat(1)), Outcome::SatOut);
    assert!(Game::start(&setup, 3, game.ledger().cloned()).is_none());
}

#[test]
fn the_pot_after_a_draw() {
    for (on_draw, tokens, pot, house) in [
        (OnDraw::Refund, [90, 90], 0, 0),
        (OnDraw::Carry, [75, 76], 29, 0),
        (OnDraw::House, [75, 76], 0, 29),
    ] {
        let betting = Some(Betting { on_draw, ..Betting::standard(3) });
        let rules = Rules::Line(LineRules { betting, ..LineRules::plain(3, 3) });
        let setup = Setup::new(rules, 1, Seed::new("s"));
        let mut game = Game::start(&setup, 1, setup.ledger()).unwrap();
        play(&mut game, &[0, 4, 8, 1, 7, 6, 2, 5, 3].map(|cell| Move(cell / 3, cell % 3)));
        assert_eq!(game.phase(), Phase::Over { winner: None, reason: Reason::Full });
        assert_eq!(game.record().unwrap().outcome(seat(1)), Outcome::Draw);
        let ledger = game.ledger().unwrap();
        assert_eq!((ledger.tokens(), ledger.pot(), ledger.house()), (&tokens[..], pot, house));
    }
}

#[test]
fn a_game_of_nim() {
    let setup = nim_setup();
    let mut game = Game::start(&setup, 2, None).unwrap();
    assert_eq!((game.first(), game.position()), (seat(2), &Position::Nim(Piles([13, 5, 7]))));
    assert_eq!((game.phase(), game.coin(), game.ledger()), (Phase::Move, None, None));
    assert!(game.situation().is_none() && game.block_candidates().is_empty());
    play(&mut game, &[Move(0, 13), Move(2, 7)]);
    assert_eq!((game.position().piles(), game.last()), (Some(Piles([0, 5, 0])), Some(Move(2, 7))));
    play(&mut game, &[Move(1, 5)]);
    assert_eq!(game.phase(), Phase::Over { winner: Some(seat(2)), reason: Reason::LastStone });
    let text = concat!(
        r#"{"game":2,"first":2,"piles":[13,5,7],"turns":[{"seat":2,"move":[0,13]},"#,
        r#"{"seat":1,"move":[2,7]},{"seat":2,"move":[1,5]}],"winner":2,"reason":"last_stone"}"#,
    );
    is_json(&game.record().unwrap(), text);
}

#[test]
fn every_illegal_move_is_explained_and_changes_nothing() {
    let (line_setup, nim_setup) = (line_setup(), nim_setup());
    let (line, nim) = (blocked_game(&line_setup), Game::start(&nim_setup, 1, None).unwrap());
    let opening = Game::start(&line_setup, 1, line_setup.ledger()).unwrap();
    let refuses = |before: &Game<'_>, mv, error: IllegalMove, text: &str| {
        let mut game = before.clone();
        let refusal = game.play(mv).unwrap_err();
        assert_eq!((refusal.to_string().as_str(), refusal), (text, error));
        assert_eq!((game.position(), game.turns()), (before.position(), before.turns()));
        assert_eq!((game.phase(), game.ledger()), (before.phase(), before.ledger()));
    };
    let (mv, text) = (Move(5, 0), "[5,0] is off the board: rows and columns are 0 to 4");
    refuses(&line, mv, IllegalMove::OffBoard(mv, 4), text);
    let (mv, text) = (Move(3, 2), "[3,2] is already taken by seat 1");
    refuses(&line, mv, IllegalMove::Taken(mv, seat(1)), text);
    let (mv, text) = (Move(2, 1), "[2,1] is blocked for this turn");
    refuses(&line, mv, IllegalMove::Blocked(mv), text);
    let (mv, text) = (Move(0, 0), "[0,0] cannot be played: no move is due");
    refuses(&opening, mv, IllegalMove::NotDue(mv), text);
    let (mv, text) = (Move(3, 1), "[3,1] names no pile: piles are 0, 1 and 2");
    refuses(&nim, mv, IllegalMove::NoSuchPile(mv), text);
    let (mv, text) = (Move(1, 0), "[1,0] takes no stones: take at least 1");
    refuses(&nim, mv, IllegalMove::TakesNothing(mv), text);
    let (mv, text) = (Move(1, 6), "[1,6] takes more stones than the 5 in that pile");
    refuses(&nim, mv, IllegalMove::TakesTooMany(mv, 5), text);
}
