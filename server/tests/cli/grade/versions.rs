//! A grading that was begun against an earlier version of `alphabeta`.

use super::edits::Open;
use super::{GRADE, columns, copy_of_sample, grade, logs};

const SAMPLE: &str = "grading-v1-alphabeta";
const NEWS: &str =
    "another version of alphabeta, so the games of alphabeta:level=2 are played again";

#[test]
fn only_the_games_against_it_are_played_again_and_typed_marks_stay() {
    let folder = copy_of_sample(SAMPLE);
    let before = logs(&folder);
    let against_random = folder.read(&before[1]);
    Open::of(&folder).typed("first-move", "override", "14").save(&folder);
    grade(&folder).says(NEWS).says("level=2: 2 games to play").says("random: 0 games to play");

    let after = logs(&folder);
    assert!(after.len() == 2 && after[0] != before[0], "{after:?}");
    assert_eq!(folder.log(&after[0])[0]["players"][0]["version"], games::search::VERSION);
    assert!(folder.path(&before[0].replace("/logs/", "/retired/")).exists());
    assert_eq!(folder.read(&after[1]), against_random);
    assert_eq!(columns(&folder, &["override", "marks"]), ["14|14"]);
    assert!(!grade(&folder).says("level=2: 0 games to play").stderr.contains(NEWS));
}

#[test]
fn shards_play_them_again_and_an_old_log_that_is_copied_in_does_not_count() {
    let folder = copy_of_sample(SAMPLE);
    let old = logs(&folder).remove(0);
    let text = folder.read(&old);
    folder.run(&format!("{GRADE} --shard 2/2")).exits(0).says(NEWS);
    folder.write(&old, &text);
    grade(&folder).says("level=2: 2 games to play");
}
