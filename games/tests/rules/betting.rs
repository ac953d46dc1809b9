//! Antes, move costs, the three draw rules and running short.

use games::core::{CannotStart, Game, Phase, Setup};
use games::{Betting, Cause, Ledger, MAX_TOKENS, OnDraw, Outcome, WhenBroke};

use crate::{DRAW, OPENER_WINS, play, result, seat, setup};

const STAKES: Betting = Betting {
    tokens: 90,
    ante: 10,
    move_cost: 1,
    on_draw: OnDraw::Refund,
    when_broke: WhenBroke::Stop,
};

fn table(seats: u8, stakes: Betting) -> Setup {
    let mut setup = setup(3, 3, seats);
    setup.rules.betting = Some(stakes);
    setup.validate().unwrap();
    setup
}

/// The ledger after these games, each given by its moves.
fn after(setup: &Setup, games: &[&str]) -> Ledger {
    (1..).zip(games).fold(setup.ledger().unwrap(), |ledger, (number, moves)| {
        let mut game = Game::start(setup, number, Some(ledger)).unwrap();
        play(&mut game, moves);
        game.ledger().unwrap().clone()
    })
}

fn holdings(ledger: &Ledger) -> (&[i64], i64, i64) {
    (ledger.tokens(), ledger.pot(), ledger.house())
}

#[test]
fn the_winner_takes_the_antes_and_the_move_costs() {
    assert_eq!(setup(3, 3, 2).rules.standard_stakes(), Ok(STAKES));
    assert_eq!(holdings(&after(&table(2, STAKES), &[OPENER_WINS])), (&[102, 78][..], 0, 0));
}

#[test]
fn a_draw_is_refunded_carried_or_kept_by_the_house() {
    let drawn = |on_draw, games: &[&str]| after(&table(2, Betting { on_draw, ..STAKES }), games);
    assert_eq!(holdings(&drawn(OnDraw::Refund, &[DRAW])), (&[90, 90][..], 0, 0));
    assert_eq!(holdings(&drawn(OnDraw::House, &[DRAW])), (&[75, 76][..], 0, 29));
    assert_eq!(holdings(&drawn(OnDraw::Carry, &[DRAW])), (&[75, 76][..], 29, 0));
    assert_eq!(holdings(&drawn(OnDraw::Carry, &[DRAW, OPENER_WINS])), (&[63, 117][..], 0, 0));
}

#[test]
fn a_yield_costs_nothing_more_and_a_refund_reaches_one_who_went_out() {
    let setup = table(3, STAKES);
    let mut game = Game::start(&setup, 1, setup.ledger()).unwrap();
    game.leave(Cause::Yield, None).unwrap();
    assert_eq!(holdings(game.ledger().unwrap()), (&[80, 80, 80][..], 30, 0));
    play(&mut game, DRAW);
    assert_eq!(holdings(game.ledger().unwrap()), (&[90, 90, 90][..], 0, 0));
}

#[test]
fn a_player_who_cannot_pay_for_a_move_is_out_and_the_match_then_stops() {
    let setup = table(2, Betting { tokens: 11, ..STAKES });
    let mut game = Game::start(&setup, 1, setup.ledger()).unwrap();
    play(&mut game, "00 11");
    assert_eq!(game.phase(), Phase::Broke);
    assert!(game.play(games::Move(2, 2)).is_err());
    game.leave(Cause::Broke, None).unwrap();
    assert_eq!(result(&game), (2, "broke"));
    assert_eq!(Game::start(&setup, 2, game.ledger().cloned()).err(), Some(CannotStart::NoAnte));
}

#[test]
fn a_player_who_cannot_pay_the_ante_sits_out_and_the_next_one_opens() {
    let setup = table(3, Betting { tokens: 20, ..STAKES });
    let mut first = Game::start(&setup, 1, setup.ledger()).unwrap();
    play(&mut first, "00 11");
    first.leave(Cause::Yield, None).unwrap();
    play(&mut first, "01");
    first.leave(Cause::Yield, None).unwrap();
    assert_eq!(first.ledger().unwrap().tokens(), [41, 9, 10]);

    let mut second = Game::start(&setup, 2, first.ledger().cloned()).unwrap();
    assert_eq!((second.first(), second.phase()), (seat(3), Phase::Broke));
    second.leave(Cause::Broke, None).unwrap();
    let record = second.record().unwrap();
    assert_eq!((record.outcome(seat(2)), record.tokens), (Outcome::SatOut, Some(vec![51, 9, 0])));
}

#[test]
fn on_credit_balances_go_negative() {
    let setup = table(2, Betting { tokens: 10, when_broke: WhenBroke::Credit, ..STAKES });
    assert_eq!(after(&setup, &[OPENER_WINS]).tokens(), [22, -2]);
    assert_eq!(after(&setup, &[OPENER_WINS, OPENER_WINS]).tokens(), [10, 10]);
}

#[test]
fn stakes_that_cannot_work_or_could_overflow_are_refused() {
    let refusal = |stakes| {
        let mut setup = table(2, STAKES);
        setup.rules.betting = Some(stakes);
        setup.validate().unwrap_err().to_string()
    };
    assert!(refusal(Betting { ante: 91, ..STAKES }).contains("lower --ante"));
    assert!(refusal(Betting { move_cost: -1, ..STAKES }).contains("--move-cost -1"));
    assert!(refusal(Betting { tokens: i64::MAX, ..STAKES }).contains("--tokens"));
    let huge = Betting { move_cost: MAX_TOKENS / 100, when_broke: WhenBroke::Credit, ..STAKES };
    assert!(refusal(huge).contains("on credit"));
}
