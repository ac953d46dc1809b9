//! Our own strategies, on a blocking socket: one read and one write a move.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use games::core::{Rules, Search, Situation};
use games::search::level::Level;
use games::search::{Analysis, Options, Outlook};
use games::{Action, Seed};
use protocol::message::{Info, ToPlayer, Turn, Welcome};
use protocol::text::printable;
use protocol::{ToReferee, Wants};

use crate::link::{Link, Lost, message_or_error};
use crate::spec::Yield;
use crate::time_share::TurnTime;
use crate::{AlphaBeta, Kind};

/// The share of a turn's clock that a search may use before it is cut off.
const SAFE_SHARE: f64 = 0.8;

/// Plays one match.
pub(crate) fn play(kind: &Kind, link: &Link, delay: Duration) -> Result<()> {
    let mut client = link.join(kind.label(), Wants::default())?;
    let mut strategy = None;
    loop {
        match message_or_error(client.next_message_as(needs_decoding))? {
            ToPlayer::Welcome(welcome) => {
                strategy = Some(Strategy::new(kind, &link.seed, welcome)?);
            }
            ToPlayer::Turn(turn) => {
                let strategy = strategy.as_mut().context("a turn came before the welcome")?;
                let mut time = TurnTime::of(&turn, strategy.longest_game);
                time.wait(delay);
                let sent = match strategy.choose(&turn, time)? {
                    (Some(mv), info) => client.send_action(turn.id, &mv, info.as_ref()),
                    (None, _) => client.send(&ToReferee::Yield { id: turn.id }),
                };
                sent.map_err(Lost::from)?;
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
fn needs_decoding(line: &[u8]) -> bool {
    !line.starts_with(br#"{"type":"start""#) && !line.starts_with(br#"{"type":"end""#)
}

/// A built-in player, set up for one match.
struct Strategy<'a> {
    kind: &'a Kind,
    seed: &'a Seed,
    rules: Rules,
    longest_game: u32,
    alpha_beta: Option<AlphaBetaPlayer<'a>>,
}

impl<'a> Strategy<'a> {
    fn new(kind: &'a Kind, seed: &'a Seed, welcome: Welcome) -> Result<Strategy<'a>> {
        let rules = welcome.rules.clone();
        rules.validate().context("the referee's rules cannot be played")?;
        kind.check_rules(&rules)?;
        if let (Kind::AlphaBeta(_), Some(game)) = (kind, rules.hosted()) {
            let name = printable(game.argument());
            bail!("this match is played by {name}, which alphabeta needs: add --rules {name}");
        }
        let alpha_beta = match kind {
            Kind::AlphaBeta(options) => Some(AlphaBetaPlayer::new(options, &welcome)?),
            _ => None,
        };
        let longest_game = rules.variant()?.longest_game;
        Ok(Strategy { kind, seed, rules, longest_game, alpha_beta })
    }

    /// The move for `turn`, or `None` to yield, and the move's `info`, if the player searches.
    fn choose(
        &mut self,
        turn: &Turn<Action>,
        time: TurnTime,
    ) -> Result<(Option<Action>, Option<Info>)> {
        // No state goes into a random choice, so a restart or a second table changes no choice.
        let pick =
            |moves: &[Action]| self.seed.pick(format_args!("{}/{}", turn.game, turn.ply), moves);
        if *self.kind == Kind::Random {
            return Ok((pick(&turn.legal), None));
        }
        let position = (turn.position(&self.rules)).with_context(|| {
            format!("turn {} does not fit the rules in the welcome", turn.ply.saturating_add(1))
        })?;
        let Some(alpha_beta) = &mut self.alpha_beta else {
            let mv = self.kind.scheme().and_then(|(_, scheme)| (scheme.choose)(&*position));
            return Ok((mv.map(Action::from), None));
        };
        let roll = || self.seed.random_below(format_args!("level/{}/{}", turn.game, turn.ply), 100);
        if alpha_beta.level.is_some_and(|level| roll() < level.random_moves) {
            let mut info = Info::default();
            info.comment = Some("a random move".into());
            return Ok((pick(&turn.legal), Some(info)));
        }
        let active = turn.active.iter().copied().collect();
        let blocked = turn.blocked.as_ref().and_then(Action::as_pair);
        let (rules, position) = (&self.rules, &*position);
        let situation = Situation { rules, position, mover: turn.seat, active, blocked };
        let Some(analysis) = alpha_beta.think(&situation, turn.game, time) else {
            return Ok((None, None));
        };
        let mut info = info_of(&analysis);
        info.comment = alpha_beta.search.explanation(&situation).or(info.comment);
        let best: Vec<Action> = analysis.best.into_iter().map(Action::from).collect();
        Ok((pick(&best), Some(info)))
    }
}

/// The score runs from -100 for a proven loss to 100 for a proven win, in any game.
fn info_of(Analysis { outlook, depth, nodes, .. }: &Analysis) -> Info {
    let mut info = Info::default();
    info.score = outlook.map(|outlook| ((outlook.share() * 200.0).round() as i64 - 100).into());
    (info.depth, info.nodes) = (Some(*depth as u64), Some(*nodes));
    if let Some(Outlook::Proven(value)) = outlook {
        info.comment = Some(format!("a proven {value}"));
    }
    info
}

/// `alphabeta`: the game's search, its clock, and when to give up.
struct AlphaBetaPlayer<'a> {
    options: &'a AlphaBeta,
    level: Option<Level>,
    search: Box<dyn Search>,
    warned: bool,
}

impl<'a> AlphaBetaPlayer<'a> {
    fn new(options: &'a AlphaBeta, welcome: &Welcome) -> Result<Self> {
        let AlphaBeta { nodes, depth, plain, time, .. } = *options;
        let Welcome { ref rules, move_time_ms, game_time_ms, .. } = *welcome;
        let goes_by_time = time.is_some() || game_time_ms.is_some();
        let nodes = nodes.or(goes_by_time.then_some(u64::MAX));
        let empty = rules.empty_position()?;
        let level = options.level.map(|number| Level::on(empty.levels(), number));
        let depth = depth.or(level.and_then(|level| level.depth));
        let unfitted = level.is_some_and(|level| level.depth.is_some());
        let search = empty.search(rules, Options { nodes, depth, plain, unfitted, move_time_ms });
        Ok(AlphaBetaPlayer { options, level, search, warned: false })
    }

    /// What the search finds in `game`; `None` means that the player yields.
    fn think(&mut self, situation: &Situation<'_>, game: u64, time: TurnTime) -> Option<Analysis> {
        let has_betting = situation.rules.betting.is_some();
        let saves_a_token = has_betting && self.options.yields != Yield::Never;
        if saves_a_token && self.search.is_hopeless(situation) {
            return None;
        }
        let safety = time.most.map(|left| left.mul_f64(SAFE_SHARE));
        let limit = safety.into_iter().chain(time.share).chain(self.options.time).min();
        let started = Instant::now();
        let stop = || limit.is_some_and(|limit| started.elapsed() >= limit);
        let analysis = self.search.analyse(situation, &stop);
        let counts_nodes =
            self.options.time.is_none() && (time.share.is_none() || self.options.nodes.is_some());
        if analysis.interrupted && counts_nodes && !self.warned {
            self.warned = true;
            let flag = if limit == time.share { "--time" } else { "--move-time" };
            say!(
                "warning: the clock cut a search short in game {game}, so the same seed may give \
                 other games: raise {flag}, or lower alphabeta:nodes="
            );
        }
        let gives_up = analysis.proven_loss && self.options.yields == Yield::Proven;
        (!gives_up).then_some(analysis)
    }
}
