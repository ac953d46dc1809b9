//! What the pages of practice tables are sent, as `docs/reference/http.md` describes it.

use std::sync::Arc;

use player_agent::Kind;
use serde_json::json;

use super::classroom::Classroom;
use super::forfeit_keeper::ForfeitKeeper;
use super::live_class::{ClassKind, LiveClass, Stage};
use super::recorder::Recorder;
use super::stored::ClassSettings;
use super::student::Student;
use crate::common::words::{count, list};
use crate::competition::formats::practice::{Practice, PracticeTable};
use crate::competition::run::job::Job;
use crate::competition::run::runner::{Observer, Runner};
use crate::web::frame::GameInfo;

/// The pages of practice tables.
pub struct LivePractice {
    /// It has a student for each table, in the same order.
    class: Arc<LiveClass>,
    recorder: Option<Recorder>,
}

impl LivePractice {
    /// With the `settings` that a page has opened them with, they can be opened again from there.
    pub fn new(
        classroom: &Classroom,
        runner: &Runner<Practice>,
        settings: Option<ClassSettings>,
    ) -> LivePractice {
        let practice = &runner.format;
        let (folder, bind) = (practice.scores.folder.clone(), practice.settings.bind);
        let class = classroom.open(ClassKind::Practice, folder, bind, runner.handle());
        let recorder = settings.and_then(|one| Recorder::new(&class, stored_title(practice), one));
        let mut live = LivePractice { class, recorder };
        live.update_students(practice);
        live
    }

    /// Plays at the tables until they are closed, and sends the pages their last state.
    pub async fn play(mut self, mut runner: Runner<Practice>) -> anyhow::Result<()> {
        let class = Arc::clone(&self.class);
        let played = class.boards.publish_during(runner.run(&mut self)).await;
        let last_of = |student: &Student| self.state_of(student, &runner, Stage::Over);
        class.send_last(self.state(&runner, Stage::Over), last_of).await;
        class.mark_ended();
        played
    }

    fn update_students(&mut self, practice: &Practice) {
        self.class.enrol(practice.tables.iter().map(|table| (&*table.name, &table.port)));
        if let Some(recorder) = &mut self.recorder {
            recorder.save(&self.class);
        }
    }

    /// The projector's state.
    fn state(&self, runner: &Runner<Practice>, stage: Stage) -> String {
        let tile = |(table, student): (&PracticeTable, Arc<Student>)| {
            let mut tile = json!(student.entry(&table.port, false));
            tile["results"] = json!(runner.format.scores.of(&table.name));
            tile
        };
        let (practice, students) = (&runner.format, self.class.students());
        let rules = &practice.settings.setup.rules;
        let more = json!({
            "title": title(practice),
            "rules": rules,
            "problem": practice.problem().or(self.recorder.as_ref().and_then(|one| one.problem.clone())),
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
            "results": table.map(|table| runner.format.scores.of(&table.name)),
        });
        self.class.message(stage, more)
    }
}

impl Observer<Practice> for LivePractice {
    fn job_starts(&mut self, practice: &Practice, job: &mut Job) {
        self.update_students(practice);
        if let Some(table) = practice.table_of(job.batch().number) {
            job.views.push(Box::new(ForfeitKeeper::new(&self.class, table, job)));
        }
        self.class.show(job);
    }

    fn update(&mut self, runner: &Runner<Practice>) {
        self.update_students(&runner.format);
        for (table, student) in runner.format.tables.iter().zip(self.class.students()) {
            student.note_presence(&table.port);
        }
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

/// What tells these tables from others in a list.
fn stored_title(practice: &Practice) -> String {
    let others = practice.settings.players.iter().filter(|player| player.kind != Kind::Remote);
    let opponents: Vec<_> = others.map(|player| player.kind.label()).collect();
    format!("{}, against {}", practice.settings.setup.rules, list(&opponents))
}
