//! What the pages of practice tables are sent, as `docs/reference/http.md` describes it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::classroom::Classroom;
use super::forfeit_keeper::ForfeitKeeper;
use super::live_class::{ClassKind, LiveClass, Stage};
use super::student::Student;
use crate::common::words::count;
use crate::competition::formats::practice::{Practice, PracticeTable};
use crate::competition::run::job::Job;
use crate::competition::run::runner::{Observer, Runner};
use crate::competition::stats::account::Outcomes;
use crate::web::frame::GameInfo;

/// The pages of practice tables.
pub struct LivePractice {
    /// It has a student for each table, in the same order.
    class: Arc<LiveClass>,
}

impl LivePractice {
    pub fn new(classroom: &Classroom, runner: &Runner<Practice>) -> LivePractice {
        let bind = runner.format.settings.bind;
        let class = classroom.open(ClassKind::Practice, bind, runner.handle());
        let live = LivePractice { class };
        live.enrol_new_students(&runner.format);
        live
    }

    /// Plays at the tables until they are closed, and sends the pages their last state.
    pub async fn play(mut self, mut runner: Runner<Practice>) -> anyhow::Result<()> {
        let class = Arc::clone(&self.class);
        let played = class.boards.publish_during(runner.run(&mut self)).await;
        let last_of = |student: &Student| self.state_of(student, &runner, Stage::Over);
        class.send_last(self.state(&runner, Stage::Over), last_of).await;
        // The ports must be free by the time that another class can be opened.
        drop(runner);
        tokio::task::yield_now().await;
        class.mark_ended();
        played
    }

    fn enrol_new_students(&self, practice: &Practice) {
        for table in practice.tables.iter().skip(self.class.students().len()) {
            self.class.enrol(&table.name, &table.port);
        }
    }

    /// The projector's state.
    fn state(&self, runner: &Runner<Practice>, stage: Stage) -> String {
        let tile = |(table, student): (&PracticeTable, Arc<Student>)| {
            let mut tile = json!(student.entry(&table.port, false));
            tile["results"] = results(table, runner);
            tile
        };
        let (practice, students) = (&runner.format, self.class.students());
        let rules = &practice.settings.setup.rules;
        let more = json!({
            "title": title(practice),
            "rules": rules,
            "problem": practice.rules_failure.as_ref().map(ToString::to_string),
            "look": GameInfo::of(rules),
            "lobby": practice.tables.iter().zip(students).map(tile).collect::<Vec<_>>(),
        });
        self.class.message(stage, more)
    }

    fn state_of(&self, student: &Student, runner: &Runner<Practice>, stage: Stage) -> String {
        let table = runner.format.tables.iter().find(|table| table.name == student.name);
        let more = json!({
            "title": title(&runner.format),
            "rules": runner.format.settings.setup.rules,
            "student": table.map(|table| student.entry(&table.port, false)),
            "results": table.map(|table| results(table, runner)),
        });
        self.class.message(stage, more)
    }
}

impl Observer<Practice> for LivePractice {
    fn job_starts(&mut self, practice: &Practice, job: &mut Job) {
        self.enrol_new_students(practice);
        if let Some(table) = practice.table_of(job.batch().number) {
            job.views.push(Box::new(ForfeitKeeper::new(&self.class, table, job)));
        }
        self.class.show(job);
    }

    fn update(&mut self, runner: &Runner<Practice>) {
        self.enrol_new_students(&runner.format);
        self.class.state_publisher.offer(|| self.state(runner, Stage::Playing));
        for student in self.class.students() {
            student.publisher.offer(|| self.state_of(&student, runner, Stage::Playing));
        }
    }
}

fn title(practice: &Practice) -> String {
    let setup = &practice.settings.setup;
    format!("Practice, {} a match: {}", count(setup.games, "game"), setup.rules)
}

/// A student's `results`.
fn results(table: &PracticeTable, runner: &Runner<Practice>) -> Value {
    let (games, account) = table.score(&runner.tables);
    let (Outcomes { wins, draws, losses }, forfeits) = (account.all, account.forfeits.total());
    json!({ "games": games, "wins": wins, "draws": draws, "losses": losses, "forfeits": forfeits })
}
