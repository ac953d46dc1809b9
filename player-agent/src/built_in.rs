//! Our own strategies, on a blocking socket: one read and one write a move.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use games::core::{Rules, Search, Situation};
use games::search::Options;
use games::search::level::Level;
use games::{Move, Seed};
use protocol::ToReferee;
use protocol::message::{ToPlayer, Turn, Welcome};

use crate::link::{Link, Lost, heard};
use crate::spec::Yield;
use crate::{AlphaBeta, Kind};

/// The share of a turn's clock that a search may use before it is cut off.
const SAFE_SHARE: f64 = 0.8;

/// Plays one match.
pub(crate) fn play(kind: &Kind, link: &Link, delay: Duration) -> Result<()> {
    let mut client = link.join(kind.label())?;
    let mut strategy = None;
    loop {
        match heard(client.next_message_if(matters))? {
            ToPlayer::Welcome(welcome) => {
                strategy = Some(Strategy::new(kind, &link.seed, welcome)?);
            }
            ToPlayer::Turn(mut turn) => {
                if let Some(left) = &mut turn.time_ms {
                    // The wait is for show, so it must never cost the game.
                    let wait = delay.min(Duration::from_millis(*left / 2));
                    *left -= wait.as_millis() as u64;
                    std::thread::sleep(wait);
                } else {
                    std::thread::sleep(delay);
                }
                let strategy = strategy.as_mut().context("a turn came before the welcome")?;
                let answer = match strategy.choose(&turn)? {
                    Some(mv) => ToReferee::Move { id: turn.id, mv },
                    None => ToReferee::Yield { id: turn.id },
                };
                client.send(&answer).map_err(Lost::from)?;
            }
            ToPlayer::Bye(bye) => {
                link.report(&bye);
                return Ok(());
            }
            _ => {}
        }
    }
}

/// Each turn is complete, so the start and the end of a game need not even be decoded.
fn matters(line: &[u8]) -> bool {
    !line.starts_with(br#"{"type":"start""#) && !line.starts_with(br#"{"type":"end""#)
}

/// A built-in player, set up for one match.
struct Strategy<'a> {
    kind: &'a Kind,
    seed: &'a Seed,
    rules: Rules,
    alpha_beta: Option<AlphaBetaPlayer<'a>>,
}

impl<'a> Strategy<'a> {
    fn new(kind: &'a Kind, seed: &'a Seed, welcome: Welcome) -> Result<Strategy<'a>> {
        let Welcome { rules, move_time_ms, .. } = welcome;
        rules.validate().context("the referee's rules cannot be played")?;
        kind.check_rules(&rules)?;
        let alpha_beta = match kind {
            Kind::AlphaBeta(options) => Some(AlphaBetaPlayer::new(options, &rules, move_time_ms)?),
            _ => None,
        };
        Ok(Strategy { kind, seed, rules, alpha_beta })
    }

    /// The move for `turn`, or `None` to yield.
    fn choose(&mut self, turn: &Turn) -> Result<Option<Move>> {
        // No state goes into the draw, so a restart or a second table changes no choice.
        let pick =
            |moves: &[Move]| self.seed.pick(format_args!("{}/{}", turn.game, turn.ply), moves);
        if *self.kind == Kind::Random {
            return Ok(pick(&turn.legal));
        }
        let position = (turn.position(&self.rules))
            .with_context(|| format!("turn {} does not fit the rules in the welcome", turn.id))?;
        let Some(alpha_beta) = &mut self.alpha_beta else {
            return Ok(self.kind.scheme().and_then(|(_, scheme)| (scheme.choose)(&*position)));
        };
        let roll = || self.seed.draw(format_args!("level/{}/{}", turn.game, turn.ply), 100);
        if alpha_beta.level.is_some_and(|level| roll() < level.random_moves) {
            return Ok(pick(&turn.legal));
        }
        let active = turn.active.iter().copied().collect();
        let situation = Situation::new(&self.rules, &*position, turn.seat, active, turn.blocked);
        Ok(pick(&alpha_beta.best(&situation, turn)))
    }
}

/// `alphabeta`: the game's search, its clock, and when to give up.
struct AlphaBetaPlayer<'a> {
    options: &'a AlphaBeta,
    level: Option<Level>,
    search: Box<dyn Search>,
    warned: bool,
}

impl<'a> AlphaBetaPlayer<'a> {
    fn new(options: &'a AlphaBeta, rules: &Rules, move_time_ms: Option<u64>) -> Result<Self> {
        let AlphaBeta { nodes, depth, plain, time, .. } = *options;
        let nodes = nodes.or(time.map(|_| u64::MAX));
        let empty = rules.empty_position()?;
        let level = options.level.map(|number| Level::on(empty.ladder(), number));
        let depth = depth.or(level.and_then(|level| level.depth));
        let search = empty.search(rules, Options { nodes, depth, plain, move_time_ms });
        Ok(AlphaBetaPlayer { options, level, search, warned: false })
    }

    /// The equally best moves; none, to yield.
    fn best(&mut self, situation: &Situation<'_>, turn: &Turn) -> Vec<Move> {
        let has_betting = situation.rules.betting.is_some();
        let saves_a_token = has_betting && self.options.yields != Yield::Never;
        if saves_a_token && self.search.is_hopeless(situation) {
            return Vec::new();
        }
        let safety = turn.time_ms.map(|left| Duration::from_millis(left).mul_f64(SAFE_SHARE));
        let limit = safety.into_iter().chain(self.options.time).min();
        let started = Instant::now();
        let stop = || limit.is_some_and(|limit| started.elapsed() >= limit);
        let analysis = self.search.analyse(situation, &stop);
        if analysis.interrupted && self.options.time.is_none() && !self.warned {
            self.warned = true;
            say!(
                "warning: the clock cut a search short in game {}, so the same seed may give \
                 other games: raise --move-time, or lower alphabeta:nodes=",
                turn.game
            );
        }
        let gives_up = analysis.proven_loss && self.options.yields == Yield::Proven;
        if gives_up { Vec::new() } else { analysis.best }
    }
}
