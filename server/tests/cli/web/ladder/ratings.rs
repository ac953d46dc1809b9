//! The games of a ladder, and the ratings that they give.

use serde_json::json;

use super::{FIRST_MOVE, Ladder, QUICK, bot, class, each, row_of};
use crate::support::{eventually, root};

const PERFECT_NIM: &str = "
def choose_action(game, state):
    def wins(state):
        after = [game.result(state, move) for move in game.actions(state)]
        return any(game.terminal_test(one) or not wins(one) for one in after)

    def is_good(move):
        after = game.result(state, move)
        return game.terminal_test(after) or not wins(after)

    return max(game.actions(state), key=is_good)
";

#[test]
fn the_stronger_bot_is_first_and_the_machine_then_rests() {
    let folder = class("Ann, Bo, Cy");
    let ladder = Ladder::start(
        &folder,
        "nim --piles 1,2,3 --player random --player alphabeta --concurrency 1",
    );
    ladder.until(|board| board["resting"] == true && board["house"][0]["games"] != 0);
    ladder.enter("Ann", FIRST_MOVE);
    ladder.enter("Bo", PERFECT_NIM);
    ladder.until_played(2, 20);
    let board = ladder.until(|board| board["resting"] == true);
    assert_eq!(each(&board["standings"], "name"), json!(["Bo", "Ann"]));
    assert_eq!(each(&board["standings"], "provisional"), json!([false, false]));
    assert_eq!(each(&board["house"], "name"), json!(["alphabeta", "random"]));
    let house_elo = |at: usize| board["house"][at]["elo"].as_f64().unwrap();
    assert!((house_elo(0) + house_elo(1) - 3000.0).abs() < 0.2, "{board}");
    // Both play perfectly.
    let (elo, error) = (
        board["standings"][0]["elo"].as_f64().unwrap(),
        board["standings"][0]["elo_error"].as_f64().unwrap(),
    );
    assert!((elo - house_elo(0)).abs() < 3.0 * error, "{board}");
    assert_eq!((&board["playing"], &board["students"]), (&json!(0), &json!(3)));
    assert!(ladder.site.referee.descendants().is_empty());

    // The scale is the house's own, so a newcomer does not move it.
    ladder.enter("Cy", &bot("c"));
    assert_eq!(each(&ladder.until_played(3, 6)["house"], "elo"), each(&board["house"], "elo"));
    let history = ladder.get("Ann", "/history").json();
    assert!(
        history["graph"].as_array().unwrap().len() >= 10 && history["lost"][0]["version"] == 1,
        "{history}"
    );
    ladder.stop().exits(0);
    folder.run("verify ladder").exits(0).prints("the index has just their results");
}

#[test]
fn a_bot_that_holds_the_only_table_makes_way_for_a_trial() {
    let folder = class("Ann, Bo");
    let ladder = Ladder::start(&folder, &format!("{QUICK} --move-time 900"));
    // Its trial has four games, and a rated match has two.
    let sleeper = "import json, os, socket, sys, time
wire = socket.create_connection((os.environ['REFEREE_HOST'], int(os.environ['REFEREE_PORT']))).makefile('rw')
def send(**message):
    print(json.dumps(message), file=wire, flush=True)
send(type='hello', protocol=1, key=os.environ.get('REFEREE_KEY'))
for message in map(json.loads, wire):
    if message['type'] == 'welcome':
        games = message['games']
    if message['type'] == 'turn':
        time.sleep(999 if games == 2 else 0)
        send(type='move', id=message['id'], move=message['legal'][0])
";
    ladder.enter("Ann", sleeper);
    eventually("its match", || folder.path("ladder/logs/000/000001.jsonl").exists().then_some(()));
    ladder.enter("Bo", &bot("b"));
    // It was stopped, and that is no loss.
    assert_eq!(row_of(&ladder.board(), "Ann")["games"], 0);
}

#[test]
fn a_teachers_own_game_has_a_house_a_review_and_a_final() {
    let folder = class("Ann");
    folder.write("hex.py", std::fs::read(root().join("examples/games/hex.py")).unwrap());
    let ladder = Ladder::start(&folder, "hex.py --param size=3 --concurrency 1 --games 2");
    ladder.enter("Ann", FIRST_MOVE);
    assert_eq!(ladder.board()["house"].as_array().unwrap().len(), 4);
    let lost = eventually("a loss", || {
        Some(ladder.get("Ann", "/history").json()["lost"][0].clone()).filter(|one| !one.is_null())
    });
    let review =
        ladder.get("Ann", &format!("/games/{}/{}/review", lost["match"], lost["game"])).json();
    assert!(review["ahead"].as_array().unwrap().len() > 3, "{review}");
    ladder.move_deadline("2020-01-01");
    ladder.until(|board| board["final"]["standings"][0]["name"] == "Ann");
    ladder.stop().exits(0);
    folder
        .run("verify ladder --rules hex.py")
        .exits(0)
        .prints("every move, roll and result follows");
}

#[test]
fn a_table_of_three_with_blocking_and_betting_is_filled_from_the_house() {
    let folder = class("Ann");
    let ladder = Ladder::start(
        &folder,
        "ttt2 --seats 3 --size 4 --line 3 --block best --betting --player random",
    );
    ladder.enter("Ann", &std::fs::read_to_string(root().join("examples/player.py")).unwrap());
    let board = ladder.until_played(1, 6);
    let seats = &board["recent"][0]["seats"];
    assert_eq!(
        each(seats, "name").as_array().unwrap().iter().filter(|name| *name == "random").count(),
        2
    );
    assert_eq!(seats[0]["results"].as_str().unwrap().len(), 3);
    folder.run("verify ladder").exits(0);
}
