//! Given the results so far, which job does each format give next? No match is played here.

use std::sync::Arc;

use games::Seed;
use tempfile::TempDir;
use tokio::net::TcpStream;

use super::on_request::OnRequest;
use super::practice::Practice;
use crate::competition::plan::Plan;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::{Batch, Schedule};
use crate::competition::run::job::{Job, Played};
use crate::competition::run::order::Order;
use crate::competition::run::runner::{Format, Next};
use crate::competition::run::tables::Tables;
use crate::competition::stats::account::Outcomes;
use crate::competition::stats::score::BatchScore;
use crate::competition::stats::sequential_test::Decision;
use crate::competition::stats::sprt::Hypothesis;
use crate::competition::stats::target::Target;
use crate::competition::tournament::availability::Supervision;
use crate::competition::tournament::prepare::Prepared;
use crate::competition::tournament::scheduler::Tournament;
use crate::net::IfTaken;
use crate::referee::control::Stop;
use crate::referee::failure::RefereeFailure;
use crate::referee::session::{Report, Session, SessionOptions};
use crate::settings::{MatchFlags, TableFlags};

fn free_ports() -> TableFlags {
    TableFlags { port: Some(0), ..TableFlags::default() }
}

/// The tournament of `plan`, and its folder.
fn tournament(plan: Plan, supervision: Supervision) -> (Tournament, TempDir) {
    let (schedule, folder) = (Schedule::new(plan).unwrap(), TempDir::new().unwrap());
    let prepared = Prepared::without_programs(schedule, folder.path().into(), free_ports(), &());
    let tournament = Tournament::new(prepared.unwrap(), supervision, IfTaken::Fail, Arc::new(()));
    (tournament.unwrap(), folder)
}

fn next(format: &mut impl Format) -> Next {
    format.next_job(&Tables::default()).unwrap()
}

/// The batch of the next job, if there is one.
fn next_batch(format: &mut impl Format) -> Option<Batch> {
    if let Next::Play(job) = next(format) { Some(job.batch().clone()) } else { None }
}

/// The result of `batch` if player 0 wins every game, or if it is stopped before the first.
fn result(batch: &Batch, stop: Option<Stop>) -> Played {
    let mut score = BatchScore::empty(batch.clone(), false);
    if stop.is_none() {
        let seat = batch.seat_of(0).map_or(0, |seat| seat.index());
        score.games = batch.setup.games;
        score.accounts.iter_mut().for_each(|account| account.all.losses = batch.setup.games);
        score.accounts[seat].all = Outcomes { wins: score.games, ..Outcomes::default() };
        let rounds = score.games / batch.players.len() as u64;
        for (other, counts) in score.rounds.iter_mut().enumerate() {
            counts[if other == seat { 2 * batch.players.len() } else { 0 }] = rounds;
        }
    }
    let (summary, digest, failed, given_up) = Default::default();
    let (no_shows, never_joined, failure_output) = Default::default();
    Played {
        score: Some(score.clone().close(stop.is_none(), &[])),
        new_games: score,
        report: Report { summary, digest, began: true, stop, failed, given_up },
        no_shows,
        never_joined,
        failure_output,
        has_lost_a_place: false,
    }
}

/// Finishes each job as it comes, until the format is done. Returns their batches.
fn play_all(format: &mut impl Format) -> Vec<Batch> {
    let mut batches = Vec::new();
    while let Some(batch) = next_batch(format) {
        format.record(result(&batch, None)).unwrap();
        batches.push(batch);
    }
    assert!(matches!(next(format), Next::Done));
    batches
}

fn pairings(batches: &[Batch]) -> Vec<Vec<usize>> {
    let mut pairings: Vec<_> = batches.iter().map(|batch| batch.players.clone()).collect();
    pairings.iter_mut().for_each(|players| players.sort_unstable());
    pairings
}

#[tokio::test]
async fn the_pairings_of_a_round_robin_take_turns() {
    let (mut format, _folder) = tournament(Plan::example(3, 2, 20), Supervision::Unattended);
    assert_eq!(pairings(&play_all(&mut format)), [[0, 1], [1, 2], [0, 2]].repeat(2));
    assert_eq!(format.results.totals().games, 60);
}

#[tokio::test]
async fn a_gauntlet_plays_only_the_first_players_pairings() {
    let plan = Plan { gauntlet: true, ..Plan::example(4, 2, 2) };
    let (mut format, _folder) = tournament(plan, Supervision::Unattended);
    assert_eq!(pairings(&play_all(&mut format)), [[0, 1], [0, 2], [0, 3]]);
}

#[tokio::test]
async fn in_grading_each_student_meets_only_the_opponents_and_gets_the_same_seed() {
    let plan = Plan { gauntlet: true, graded: true, ..Plan::example(4, 3, 3) };
    let (mut format, _folder) = tournament(plan, Supervision::Unattended);
    let batches = play_all(&mut format);
    assert_eq!(pairings(&batches), [[0, 1, 2], [0, 1, 3]]);
    assert_eq!(batches[0].setup, batches[1].setup);
    assert_eq!(batches[0].seat_of(2), batches[1].seat_of(3));
}

#[tokio::test]
async fn a_stopped_batch_is_played_again_and_a_failure_of_the_referee_ends_the_run() {
    let (mut format, _folder) = tournament(Plan::example(2, 2, 20), Supervision::Unattended);
    let first = next_batch(&mut format).unwrap();
    format.record(result(&first, Some(Stop::Asked("stop".into())))).unwrap();
    assert_eq!(next_batch(&mut format).unwrap().number, first.number);
    assert!(format.record(result(&first, Some(Stop::RefereeFailed(RefereeFailure::Bug)))).is_err());
    assert_eq!(Vec::from_iter(format.results.unfinished()), [0, 1]);
}

#[tokio::test]
async fn a_test_stops_at_the_same_batch_in_whatever_order_its_batches_end() {
    let plan = Plan { sprt: "0,20".parse().ok(), ..Plan::example(2, 2, 1000) };
    let (mut in_order, _folder) = tournament(plan.clone(), Supervision::Unattended);
    let needed = play_all(&mut in_order).len() as u64;
    assert!((2..20).contains(&needed), "{needed}");

    let (mut reversed, _folder) = tournament(plan, Supervision::Unattended);
    let batches: Vec<_> = (0..20).map(|_| next_batch(&mut reversed).unwrap()).collect();
    for batch in batches.iter().rev() {
        assert_eq!(reversed.results.batches, 0);
        reversed.record(result(batch, None)).unwrap();
    }
    assert!(matches!(next(&mut reversed), Next::Done));
    for results in [in_order.results, reversed.results] {
        assert_eq!(results.batches, needed);
        assert_eq!(results.decision(), Some(Decision::Accepted(Hypothesis::H1)));
    }
}

#[tokio::test]
async fn a_student_plays_the_least_games_at_once_and_then_one_batch_at_a_time() {
    let targets = [0.9, 0.2].map(|need| Target { games: 20, most_games: 300, need: Some(need) });
    let plan =
        Plan { graded: true, batch: 10, targets: targets.into(), ..Plan::example(2, 2, 300) };
    let (mut format, _folder) = tournament(plan, Supervision::Unattended);
    let least = [(); 2].map(|()| next_batch(&mut format).unwrap());
    assert!(next_batch(&mut format).is_none());
    least.iter().rev().for_each(|batch| format.record(result(batch, None)).unwrap());
    let third = next_batch(&mut format).unwrap();
    assert!(third.offset == 20 && next_batch(&mut format).is_none());
    format.record(result(&third, None)).unwrap();
    play_all(&mut format);
    // It loses every game, which rules out a high share sooner than a low one.
    let test = format.results.test(0).unwrap();
    assert_eq!([0, 1].map(|at| test.answer(at).unwrap().account.all.games()), [20, 50]);
}

#[tokio::test]
async fn a_class_waits_for_its_teacher_and_a_remote_players_batch_waits_for_that_player() {
    let mut plan = Plan::example(2, 2, 2);
    plan.players.push(Entrant::remote("Ann").unwrap());
    let (mut format, _folder) = tournament(plan, Supervision::StartedByTeacher);
    assert!(matches!(next(&mut format), Next::Wait));
    format.obey(Order::Start, &mut Tables::default()).await.unwrap();
    let first = next_batch(&mut format).unwrap();
    format.record(result(&first, None)).unwrap();
    assert!(matches!(next(&mut format), Next::Wait));

    let (_, ann) = format.players.lobby.each().next().unwrap();
    let _connection = TcpStream::connect(ann.port.address()).await.unwrap();
    let second = job_on_wake_up(&mut format).await;
    assert_eq!(pairings(&[first, second]), [[0, 1], [1, 2]]);
    // She is at a table, so her other batch waits.
    assert!(matches!(next(&mut format), Next::Wait));
}

/// Waits as the runner would, but only for the format to wake it.
async fn job_on_wake_up(format: &mut impl Format) -> Batch {
    loop {
        let (wake_up, hang) = (format.wake_up(), std::time::Duration::from_secs(120));
        tokio::time::timeout(hang, wake_up.notified()).await.unwrap();
        if let Some(batch) = next_batch(format) {
            return batch;
        }
    }
}

#[tokio::test]
async fn a_practice_table_gives_one_job_when_its_player_connects_and_keeps_the_score() {
    let mut flags = MatchFlags { table: free_ports(), ..MatchFlags::default() };
    (flags.game.seed, flags.game.games) = (Some("s".into()), Some(4));
    let mut format = Practice::new(&flags, IfTaken::Fail).unwrap();
    format.open_tables(vec![None, Some("Bo".into())]).unwrap();
    assert!(matches!(next(&mut format), Next::Wait));

    let _connection = TcpStream::connect(format.tables[1].port.address()).await.unwrap();
    let batch = job_on_wake_up(&mut format).await;
    assert_eq!(format.table_of(batch.number).unwrap().name, "Bo");
    assert_eq!(batch.setup.seed, Seed::new("s").derive("table/2/1"));
    assert!(matches!(next(&mut format), Next::Wait));

    format.record(result(&batch, None)).unwrap();
    let scores = format.tables.iter().map(|table| format.scores.of(&table.name));
    let scores: Vec<_> = scores.map(|score| (score.games, score.wins)).collect();
    assert_eq!(scores, [(0, 0), (4, 4)]);
}

#[tokio::test]
async fn a_sites_matches_start_in_the_order_of_their_requests() {
    let (mut format, flags) =
        (OnRequest::default(), MatchFlags { no_log: true, ..Default::default() });
    for number in [7, 3] {
        let session = Session::open(flags.settings(None).unwrap(), SessionOptions::default());
        let job = Job::unscheduled(session.unwrap(), number);
        format.obey(Box::new(job), &mut Tables::default()).await.unwrap();
    }
    let started = std::iter::from_fn(|| next_batch(&mut format)).map(|batch| batch.number);
    assert_eq!(Vec::from_iter(started), [7, 3]);
    assert!(matches!(next(&mut format), Next::Wait));
}
