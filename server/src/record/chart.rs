//! Wins and tokens over the games, in the same small space however long the match is.

use serde::Serialize;

use crate::record::event::{Event, View};
use crate::record::tally::Tally;

/// When there are this many points, every other one is dropped.
const MAX_POINTS: usize = 128;

/// The score after evenly spaced games.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(transparent)]
pub struct ScoreChart {
    points: Vec<ChartPoint>,
    /// The points are 2 to this power games apart.
    #[serde(skip)]
    thinned: u32,
}

#[derive(Debug, Clone, Serialize)]
struct ChartPoint {
    games: u64,
    wins: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tokens: Vec<i64>,
}

impl ScoreChart {
    /// Takes the score at the start, and then after each game.
    pub fn add(&mut self, tally: &Tally) {
        let games = tally.games();
        if self.points.last().is_some_and(|last| games < last.games + (1 << self.thinned)) {
            return;
        }
        let players = tally.summary().players;
        let wins = players.iter().map(|player| player.wins).collect();
        let tokens = players.iter().filter_map(|player| player.tokens).collect();
        self.points.push(ChartPoint { games, wins, tokens });
        if self.points.len() > MAX_POINTS {
            self.points = self.points.drain(..).step_by(2).collect();
            self.thinned += 1;
        }
    }
}

impl View for ScoreChart {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::MatchStarted { tally, .. } | Event::GameOver { tally, .. } = event {
            self.add(tally);
        }
    }
}
