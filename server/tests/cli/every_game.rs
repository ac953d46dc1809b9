//! What every registered game must do. A new game is tested here without a line being added.

use std::fs;

use games::core::{GAMES, Game, GameRecord, GameType, Phase, Preset, Setup};
use games::{Action, BlockPolicy, Move};
use protocol::message::{End, ToPlayer, Turn};
use serde_json::json;

use crate::support::{Folder, root};
use crate::web::Site;

const GAMES_IN_A_MATCH: usize = 6;

/// The flags of each match to play: every preset, and the first with each option that it takes.
fn settings(game: &'static GameType) -> Vec<String> {
    let match_of = |preset: &Preset, seats: u8, flags: &str| {
        format!("{} {flags} {}", preset.name, "--player random ".repeat(seats.into()))
    };
    let (first, most_seats) = (&game.presets[0], *game.seats.end().min(&4));
    let mut all: Vec<_> = game.presets.iter().map(|one| match_of(one, one.seats, "")).collect();
    all.push(match_of(first, most_seats, "--openings 2"));
    if game.has_position() {
        all.push(format!("{} --player alphabeta:nodes=300 --player random", first.name));
    }
    if game.takes_blocking {
        all.extend(["--block best", "--block winning"].map(|flags| match_of(first, 2, flags)));
    }
    if game.takes_betting {
        all.push(match_of(first, most_seats, "--tokens 25"));
    }
    all
}

#[test]
fn random_games_agree_in_the_rules_the_wire_the_log_verify_and_the_picture() {
    let folder = Folder::new();
    fs::create_dir(folder.path("logs")).unwrap();
    let site = Site::gui(&folder);
    for game in GAMES.iter() {
        for (index, flags) in settings(game).iter().enumerate() {
            let name = format!("{}-{index}.jsonl", game.name);
            let output = format!("--log logs/{name} --trace trace.txt");
            folder.json(&format!("run {flags} --games {GAMES_IN_A_MATCH} --seed {index} {output}"));
            folder.run(&format!("verify logs/{name}")).exits(0).prints("verified");
            let shown = folder.run(&format!("replay logs/{name}")).exits(0).stdout;
            let setup: Setup =
                serde_json::from_value(folder.log(&format!("logs/{name}")).remove(0)).unwrap();
            assert_eq!(setup.rules.game(), game.name);

            let records = folder.games(&format!("logs/{name}"));
            assert!(!records.is_empty(), "{flags} played no game");
            let mut wire = sent_to_players(&folder.read("trace.txt"));
            let mut ledger = setup.ledger();
            for record in records {
                let record: GameRecord = serde_json::from_value(record).unwrap();
                let played = Game::start(&setup, record.game, ledger).unwrap();
                let moments = play_again(played, &record, &mut wire, &shown);
                let page = site.get(&format!("/api/logs/{name}/games/{}", record.game)).json();
                let frames = page["frames"].as_array().unwrap().iter();
                let drawn: Vec<_> = frames.map(|frame| frame["picture"].clone()).collect();
                let due: Vec<_> = moments.iter().map(|moment| json!(moment.picture())).collect();
                assert_eq!(drawn, due, "{flags}");
                ledger = moments.last().unwrap().ledger().cloned();
            }
        }
    }
}

/// Every `turn` and `end` in a trace.
fn sent_to_players(trace: &str) -> Vec<ToPlayer<Action>> {
    let lines = trace.lines().skip(1).filter_map(|line| Some(line.split_once(" < ")?.1));
    let messages = lines.map(|line| ToPlayer::decode_as(line.as_bytes()).expect(line));
    messages.filter(|message| matches!(message, ToPlayer::Turn(_) | ToPlayer::End(_))).collect()
}

/// Plays a logged game by the rules, comparing each step with the wire and the terminal's text.
/// Gives the game at each turn, and at its end.
fn play_again(
    mut game: Game,
    record: &GameRecord,
    wire: &mut Vec<ToPlayer<Action>>,
    shown: &str,
) -> Vec<Game> {
    let (rules, mut moments) = (game.setup().rules.clone(), Vec::new());
    for turn in &record.turns {
        game.block(turn.blocked.clone());
        check_turn(&game);
        if game.phase() == Phase::Move {
            let ToPlayer::Turn(sent) = wire.remove(0) else { panic!("a turn was not sent") };
            assert_eq!(sent, Turn::of(&game, sent.id, sent.time_ms));
            let read = sent.position(&rules).map(|position| position.fingerprint());
            assert_eq!(read, game.situation().map(|turn| turn.position.fingerprint()), "{sent:?}");
        }
        moments.push(game.clone());
        match &turn.mv {
            Some(mv) => {
                game.play(mv.clone()).unwrap();
                assert!(shown.contains(&game.move_text(mv).description));
            }
            None => game.leave(turn.out.unwrap(), None).unwrap(),
        }
    }
    assert_eq!(game.record().as_ref(), Some(record));
    assert!(record.moves() <= rules.variant().unwrap().longest_game as usize);
    let went_out = record.turns.last().unwrap().out.is_some();
    assert_eq!(rules.ending_words(&record.reason).is_none(), went_out, "{record:?}");
    for end in wire.drain(..usize::from(rules.seats)) {
        assert_eq!(end, ToPlayer::End(End::of(&game).unwrap()));
    }
    let picture = anstream::adapter::strip_str(&game.picture().to_text(rules.seats)).to_string();
    assert!(went_out || shown.contains(&picture), "replay does not show\n{picture}");
    moments.push(game);
    moments
}

/// What must hold whenever a seat is to move.
fn check_turn(game: &Game) {
    let (legal, picture) = (&game.legal().to_vec(), game.picture());
    assert_eq!(picture.cells.len(), usize::from(picture.rows) * usize::from(picture.columns));
    for action in legal {
        let is_clicked = picture.cells.iter().any(|cell| cell.click.as_ref() == Some(action));
        let is_listed = picture.moves.iter().any(|sequence| sequence.action == *action);
        assert!(is_clicked || is_listed, "no click makes {action}");
        game.state().apply(action, game.mover(), game.active()).unwrap();
    }
    assert_eq!(picture.cells.iter().any(|cell| cell.blocked), game.blocked().is_some());
    assert!(game.blocked().is_none() || game.setup().rules.block != BlockPolicy::Off);

    // A player that tries moves on a position must be refused just what the referee refuses.
    let Some(situation) = game.situation() else { return };
    assert!(situation.legal().is_sorted_by(|a, b| a < b), "{legal:?}");
    let clicks = picture.cells.iter().filter_map(|cell| cell.click.as_ref()?.as_pair());
    for mv in clicks.chain(picture.squares().map(Move::to)).chain([Move(255, 255)]) {
        if !legal.contains(&mv.into()) && situation.blocked != Some(mv) {
            let mut position = situation.position.boxed();
            assert!(position.play(mv, game.mover()).is_err(), "{mv} is not legal, but is played");
            assert_eq!(position.fingerprint(), situation.position.fingerprint());
        }
    }
}

#[test]
fn help_check_solve_and_tournaments_know_every_game() {
    let folder = Folder::new();
    let help = folder.run("help run").exits(0).stdout;
    for (index, game) in GAMES.iter().enumerate() {
        let presets = game.presets.iter().map(|preset| preset.name.to_owned());
        for word in presets.chain(game.flags().map(|flag| format!("--{flag} "))) {
            assert!(help.contains(&word), "the help lacks {word}");
        }
        let switch = if index == 0 { String::new() } else { format!("--{}", game.name) };
        folder.run(&format!("check random {switch}")).exits(0).prints(" 0 failed");

        let layout = game.layout.as_ref().map(|flag| format!("--{} {}", flag.name, flag.example));
        let solve = format!("solve {} --nodes 2000 {}", game.name, layout.unwrap_or_default());
        assert!(!game.has_position() || folder.json(&solve)["best"].is_array());

        let (preset, players) = (game.presets[0].name, "--player random --player random");
        let standings = folder.json(&format!("tournament {preset} {players} --games 4"));
        assert_eq!(standings["games"], 4);
    }
}

/// The sources that may name a game, beside its own folder.
const MAY_NAME_GAMES: [&str; 7] = [
    "games/src/registry.rs",
    "games/src/lib.rs",
    // Gomocup and the Prolog clients have protocols for one game.
    "player-agent/src/bridge/",
    "player-agent/src/fit.rs",
    "server/src/web/nim.rs",
    "server/web/nim/",
    // The menu links to Nim's pages.
    "server/web/lib/layout.html",
];

#[test]
fn no_other_source_asks_which_game_is_played() {
    let crates = ["games", "protocol", "player-agent", "server"].map(|name| format!("{name}/src"));
    let mut paths: Vec<_> = crates.iter().map(|name| root().join(name)).collect();
    paths.push(root().join("server/web"));
    let (mut read, mut found) = (0, Vec::new());
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(root()).unwrap().to_string_lossy().replace('\\', "/");
        if name.ends_with(".bin") || MAY_NAME_GAMES.iter().any(|allowed| name.contains(allowed)) {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        read += 1;
        for game in
            GAMES.iter().filter(|game| !name.starts_with(&format!("games/src/{}/", game.name)))
        {
            // A name can be an everyday word, so only its uses as a name count.
            let patterns = ["::NAME::", "= \"NAME\"", "\"NAME\" =>", "named(\"NAME\")"];
            let uses = patterns.map(|pattern| pattern.replace("NAME", game.name));
            let uses = uses.iter().map(String::as_str).chain([game.title]);
            found.extend(
                uses.filter(|one| has_whole(text, one)).map(|one| format!("{name}: {one}")),
            );
        }
    }
    assert!(read > 100 && found.is_empty(), "{found:#?}");
}

/// Whether `text` holds `words`, other than as the start of a longer word.
fn has_whole(text: &str, words: &str) -> bool {
    let goes_on =
        |rest: &str| words.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic);
    text.split(words).skip(1).any(|rest| !goes_on(rest))
}
