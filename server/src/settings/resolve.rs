//! From flags to settings: filling in the defaults, and refusing what cannot work together.

use std::net::Ipv4Addr;
use std::time::Duration;

use games::core::{Book, GameType, Preset, Rules, Setup};
use games::hosted::{self, HostedGame};
use games::{Betting, BlockPolicy, Seat, Seed};
use player_agent::{AlphaBeta, Kind, Mcts, PlayerSpec};

use super::{
    BadSetting, GameFlags, LogTarget, MOVE_TIME, MatchFlags, Pin, Settings, TableFlags, find_preset,
};
use crate::common::{keys, text_file};
use crate::record::DEFAULT_FOLDER;
use crate::rules::{self, Param};

/// Seat 1's port when a seat is remote.
pub const FIRST_PORT: u16 = 7401;

fn refuse_if(wrong: bool, problem: impl FnOnce() -> String) -> Result<(), BadSetting> {
    if wrong { Err(BadSetting(problem())) } else { Ok(()) }
}

impl MatchFlags {
    /// The match that the flags describe. `unnamed` sits wherever `--player` names nobody; if
    /// it is `None`, the preset's player does.
    pub fn settings(&self, unnamed: Option<Kind>) -> Result<Settings, BadSetting> {
        let (game, preset) = self.game.preset()?;
        let most = *game.seats.end();
        let named = self.game.player.len();
        let seats =
            self.game.seats.unwrap_or(u64::from(self.game.usual_seats()?).max(named as u64));
        refuse_if(named > usize::from(most), || {
            format!("{named} players are named, but a table has at most {most} seats: name fewer")
        })?;
        refuse_if(named as u64 > seats, || {
            format!("{named} players are named for --seats {seats}: raise it, or name fewer")
        })?;
        let setup = self.game.setup(seats as u8)?;
        let mut players = self.game.player.clone();
        for index in named..seats as usize {
            players.push(match unnamed.clone() {
                Some(kind) => PlayerSpec::new(None, kind),
                None => match preset.players.get(index) {
                    Some(player) => player.parse().map_err(BadSetting::new)?,
                    None => self.game.usual_player(),
                },
            });
        }
        let log = match &self.log {
            _ if self.no_log => LogTarget::Nowhere,
            Some(path) => LogTarget::File(path.clone()),
            None => {
                LogTarget::Folder { folder: DEFAULT_FOLDER.into(), label: label_of(preset, &setup) }
            }
        };
        self.table.settings(setup, players, log)
    }
}

/// What a log's name says of its game.
fn label_of(preset: &Preset, setup: &Setup) -> String {
    let Some(game) = setup.rules.hosted() else { return preset.name.into() };
    let name = game.title().to_lowercase();
    name.replace(|letter: char| !letter.is_alphanumeric(), "-")
}

impl GameFlags {
    /// The preset, the rules file or the OpenSpiel game that is named, if any is.
    pub fn name(&self) -> Option<&str> {
        self.preset.as_deref().or(self.base.as_deref())
    }

    /// The game, and the preset that gives the defaults.
    pub fn preset(&self) -> Result<(&'static GameType, &'static Preset), BadSetting> {
        match self.name() {
            Some(name) if rules::is_named_by(name) => Ok((&hosted::GAME, &hosted::GAME.presets[0])),
            name => find_preset(name),
        }
    }

    /// The built-in player for a seat that nothing else decides.
    pub fn usual_player(&self) -> PlayerSpec {
        let kind = match self.name().is_some_and(rules::is_named_by) {
            true => Kind::Mcts(Mcts::Usual),
            false => Kind::AlphaBeta(AlphaBeta::default()),
        };
        PlayerSpec::new(None, kind)
    }

    /// The number of players at one table.
    pub fn seat_count(&self) -> Result<u64, BadSetting> {
        Ok(self.seats.unwrap_or(self.usual_seats()?.into()))
    }

    /// The number of players, unless a flag says otherwise.
    pub fn usual_seats(&self) -> Result<u8, BadSetting> {
        Ok(self.hosted_rules()?.map_or(self.preset()?.1.seats, |rules| rules.seats))
    }

    /// The plain rules of the hosted game that is named, if one is. This runs its code.
    pub fn hosted_rules(&self) -> Result<Option<Rules>, BadSetting> {
        let Some(name) = self.name().filter(|name| rules::is_named_by(name)) else {
            let flag = if self.param.is_empty() { "--max-moves" } else { "--param" };
            refuse_if(!self.param.is_empty() || self.max_moves.is_some(), || {
                format!(
                    "{flag} is for a rules file or an OpenSpiel game: name one, or leave it out"
                )
            })?;
            return Ok(None);
        };
        if let Some(flag) = self.parameters.given().next() {
            return Err(BadSetting(format!(
                "--{flag} is for a built-in game: for {name}, write --param {flag}=VALUE"
            )));
        }
        let loaded = rules::load(name, &Param::by_name(&self.param))?;
        let max_moves = self.max_moves.map_or(HostedGame::USUAL_MAX_MOVES, |most| most as u32);
        Ok(Some(Rules::of_hosted(HostedGame { max_moves, ..loaded.game.clone() })))
    }

    /// The rules, the seed and the schedule for a table of `seats`.
    pub fn setup(&self, seats: u8) -> Result<Setup, BadSetting> {
        let (game, preset) = self.preset()?;
        let mut rules = match self.hosted_rules()? {
            Some(rules) => rules,
            None => self.parameters.rules(game, preset.parameters)?,
        };
        rules.seats = seats;
        let usual_block = if preset.blocking { BlockPolicy::Best } else { BlockPolicy::Off };
        rules.block = self.block.unwrap_or(usual_block);
        if !self.no_betting && (preset.betting || self.asks_for_betting()) {
            rules.betting = Some(self.stakes(rules.standard_stakes()?));
        }
        let seed = self.seed.clone().map_or_else(keys::new_seed, Seed::new);
        let mut setup = Setup::new(rules, self.games.unwrap_or(preset.games), seed);
        setup.first = self.first.unwrap_or_default();
        setup.layout = self.layout.value();
        setup.openings = self.openings.unwrap_or(0) as usize;
        setup.time = self.time;
        setup.validate()?;
        if let Some(path) = &self.book {
            refuse_if(setup.rules.hosted().is_some(), || {
                "a game in Python has no books: give --openings N for N random moves".into()
            })?;
            let text = text_file::read(path).map_err(BadSetting::new)?;
            let book = Book::read(&setup, &text).map_err(|bad| BadSetting::new(bad).in_file(path));
            setup.book = Some(book?.part(0, setup.round(setup.games)));
            setup.validate()?;
        }
        Ok(setup)
    }

    fn asks_for_betting(&self) -> bool {
        let amounts = [self.tokens, self.ante, self.move_cost];
        self.betting
            || amounts.iter().any(Option::is_some)
            || self.on_draw.is_some()
            || self.when_broke.is_some()
    }

    /// The stakes that were given, and the `standard` ones for the rest.
    fn stakes(&self, standard: Betting) -> Betting {
        let amount = |given: Option<u64>, default| given.map_or(default, |given| given as i64);
        Betting {
            tokens: amount(self.tokens, standard.tokens),
            ante: amount(self.ante, standard.ante),
            move_cost: amount(self.move_cost, standard.move_cost),
            on_draw: self.on_draw.unwrap_or(standard.on_draw),
            when_broke: self.when_broke.unwrap_or(standard.when_broke),
        }
    }
}

impl TableFlags {
    /// Whether remote seats have keys.
    pub fn has_keys(&self) -> bool {
        self.seat_keys || !(self.no_seat_keys || self.bind.is_none_or(|bind| bind.is_loopback()))
    }

    /// Settles the clocks of `setup`, and gives the time for a move. Zero is no limit.
    pub fn settle_clocks(&self, setup: &mut Setup) -> Duration {
        if self.debug {
            setup.time = None;
            return Duration::ZERO;
        }
        self.move_time.unwrap_or(if setup.time.is_some() { Duration::ZERO } else { MOVE_TIME })
    }

    /// The settings for these `players`, one for each seat, to play `setup`.
    pub fn settings(
        &self,
        mut setup: Setup,
        players: Vec<PlayerSpec>,
        log: LogTarget,
    ) -> Result<Settings, BadSetting> {
        for (player, seat) in players.iter().zip(Seat::all(Seat::MAX)) {
            player.kind.check_match(&setup, seat).map_err(BadSetting::new)?;
            crate::rules::check_moves(&player.kind, &setup.rules).map_err(BadSetting::new)?;
        }
        let bind = self.bind.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let has_remote = players.iter().any(|player| player.kind == Kind::Remote);
        let sandbox = self.sandbox.resolve().map_err(BadSetting::new)?;
        let links = super::link::resolve(&self.link, setup.rules.seats)?;
        let move_time = self.settle_clocks(&mut setup);
        let settings = Settings {
            setup,
            players,
            pause: self.pause.unwrap_or_default(),
            move_time,
            join_time: self.join_time,
            bye_time: self.bye_time,
            retries: self.retries.map_or(super::RETRIES, |retries| retries as u32),
            bind,
            port: self.port.map_or(if has_remote { FIRST_PORT } else { 0 }, |port| port as u16),
            seat_keys: self.has_keys(),
            links,
            debug: self.debug,
            log_info: self.log_info,
            submissions: None,
            concurrency: self.concurrency.unwrap_or(1) as usize,
            pin: match (self.pin, self.no_pin) {
                (_, true) => Pin::Nothing,
                (true, _) => Pin::All,
                _ => Pin::BuiltIn,
            },
            sandbox,
            log,
        };
        let Settings { concurrency, port, .. } = settings;
        refuse_if(concurrency > 1 && settings.setup.rules.betting.is_some(), || {
            "with betting each game depends on the last: use --concurrency 1 or --no-betting".into()
        })?;
        refuse_if(concurrency > 1 && settings.has(&Kind::Human), || {
            "a human plays at one table: use --concurrency 1".into()
        })?;
        let ports = concurrency * settings.players.len();
        refuse_if(usize::from(port) + ports > 1 << 16, || {
            format!("--port {port} leaves no room for {ports} ports below 65536: use a lower one")
        })?;
        Ok(settings)
    }
}
