//! The names in a folder from a release that cut them at 40 characters.
//!
//! A batch is known by its players' names. So such a folder keeps its cut names, or the same roster
//! would play every game again.

use super::Plan;
use super::roster::Entrant;

const CUT_AT: usize = 40;

/// What such a release called a player that was given this `name`.
fn cut(name: &str) -> String {
    cut_before(name, "").trim_end().into()
}

/// `name` and then its `ending`, for which room is made.
pub fn cut_before(name: &str, ending: &str) -> String {
    let room = CUT_AT.saturating_sub(ending.chars().count());
    name.chars().take(room).collect::<String>() + ending
}

/// What such a release called a submission. It kept the ending that tells namesakes apart.
pub fn of_submission(name: &str) -> String {
    let (numbered, _) = split_number(name);
    let id = numbered.rfind(" (").filter(|_| numbered.ends_with(')'));
    let (stem, ending) = name.split_at(id.unwrap_or(numbered.len()));
    cut_before(&cut(stem), ending)
}

/// The two parts of `random #2`. The second is empty if `name` has no number.
fn split_number(name: &str) -> (&str, &str) {
    let at = name.rfind(" #").filter(|&at| name[at + 2..].parse::<u32>().is_ok());
    name.split_at(at.unwrap_or(name.len()))
}

impl Entrant {
    /// Each name that such a release may have given it, the likeliest first.
    fn cut_names(&self) -> [String; 3] {
        let (label, number) = split_number(&self.name);
        let numbered = match number {
            "" => cut(label),
            _ => label.chars().take(CUT_AT - 5).collect::<String>() + number,
        };
        match self.player.starts_with("bot:") {
            true => [of_submission(&self.name), cut(&self.name), numbered],
            false => [numbered, cut(&self.name), of_submission(&self.name)],
        }
    }
}

impl Plan {
    /// The plan as such a release would have made it, which a folder may be named after.
    pub fn with_cut_names(mut self) -> Plan {
        for player in &mut self.players {
            [player.name, ..] = player.cut_names();
        }
        self
    }

    /// Gives each player the cut name that it has in the `stored` plan, if it has one. Returns
    /// the whole name and the cut one of each.
    pub fn keep_cut_names(&mut self, stored: &Plan) -> Vec<(String, String)> {
        let has = |plan: &Plan, name: &str| plan.players.iter().any(|one| one.name == name);
        let mut kept = Vec::new();
        for at in 0..self.players.len() {
            let is_stored = |cut: &String| has(stored, cut) && !has(self, cut);
            let cut = self.players[at].cut_names().into_iter().find(is_stored);
            if let Some(cut) = cut.filter(|_| !has(stored, &self.players[at].name)) {
                kept.push((std::mem::replace(&mut self.players[at].name, cut.clone()), cut));
            }
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_keeps_the_name_that_was_cut_for_it_and_nobody_else_takes_it() {
        let plan = |names: &[String]| Plan {
            players: names.iter().map(|name| Entrant::new(name.clone(), "random".into())).collect(),
            ..Plan::example(2, 2, 2)
        };
        let x = |count| "x".repeat(count);
        let stored = [x(40), x(35) + " #2", x(34) + " (123)", "y".repeat(50)];
        let mut now = plan(&[x(50), x(50) + " #2", x(50) + " (123)", "y".repeat(50), x(60)]);
        assert_eq!(now.keep_cut_names(&plan(&stored)).len(), 3);
        assert_eq!(now, plan(&[&stored[..], &[x(60)]].concat()));
    }
}
