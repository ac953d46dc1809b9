//! A class as browsers see it: a tournament or practice tables, with a page for the projector and
//! one for each student.
//!
//! The competition's runner plays the matches, and only it can read the results. So a request for
//! them waits at a `Publisher`, and the class's observer builds the answer at the runner's next
//! update. What the teacher asks for goes to the runner as an `Order`.

mod boards;
mod classroom;
mod faults;
mod forfeit_keeper;
mod forfeits;
mod live_class;
mod opening;
mod practice;
mod recorder;
mod routes;
mod stored;
mod student;
mod tournament;

pub use classroom::Classroom;
pub(super) use forfeits::in_background;
pub use practice::LivePractice;
pub(super) use stored::folders_with;
pub use tournament::LiveTournament;
