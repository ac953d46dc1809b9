//! The flags that belong to one game or another. They are made from the games' descriptions.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use games::core::{GAMES, GameType, Parameter, Rules};

use super::BadSetting;
use crate::common::words::list;

/// The values that were given for the games' parameters, such as `--size`.
#[derive(Debug, Clone, Default)]
pub struct ParameterFlags(Vec<(&'static str, u64)>);

impl ParameterFlags {
    /// The flag of every game's every parameter, once each.
    pub fn all() -> Vec<&'static str> {
        let mut names = Vec::new();
        for parameter in GAMES.iter().flat_map(|game| game.parameters) {
            if !names.contains(&parameter.name) {
                names.push(parameter.name);
            }
        }
        names
    }

    /// The flags that were given.
    pub fn given(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|&(name, _)| name)
    }

    /// The plain rules of `game` with these values, and `defaults` where none is given.
    pub fn rules(
        &self,
        game: &'static GameType,
        defaults: &[(&'static str, u64)],
    ) -> Result<Rules, BadSetting> {
        self.given().try_for_each(|flag| game.check_flag(flag))?;
        Ok(Rules::new(game, &[defaults, &self.0].concat()))
    }
}

/// The first game that takes all of `flags`, for a command that was not told which to play.
pub fn game_taking(flags: &[&str]) -> Result<&'static GameType, BadSetting> {
    let takes_all = |game: &&GameType| flags.iter().all(|flag| game.takes_flag(flag));
    GAMES.iter().copied().find(takes_all).ok_or_else(|| {
        let flags: Vec<String> = flags.iter().map(|flag| format!("--{flag}")).collect();
        let (first, others) = (&flags[0], list(&flags[1..]));
        BadSetting(format!("{first} cannot be used with {others}: no game takes them all"))
    })
}

/// Games can share a flag. It then takes what any of them allows, and the game checks the rest.
fn flag(name: &'static str) -> Arg {
    let of_game = |game: &&'static GameType| {
        Some((game.title, game.parameters.iter().find(|parameter| parameter.name == name)?))
    };
    let uses: Vec<(&str, &Parameter)> = GAMES.iter().filter_map(of_game).collect();
    let help = uses.iter().map(|(title, Parameter { help, default, .. })| {
        format!("In {title}: {help} [default: {default}]")
    });
    let ranges: Vec<_> = uses.iter().map(|(_, parameter)| parameter.range.clone()).collect();
    let are_alike = ranges.iter().all(|range| *range == ranges[0]);
    let limits = uses.iter().map(|(title, Parameter { range, .. })| {
        let game = if are_alike { String::new() } else { format!(" in {title}") };
        format!("from {} to {}{game}", range.start(), range.end())
    });
    let mut limits: Vec<String> = limits.collect();
    limits.dedup();
    let read = move |text: &str| {
        let number = text.trim().parse::<u8>().ok();
        let number = number.filter(|number| ranges.iter().any(|range| range.contains(number)));
        let refusal = || BadSetting(format!("use a whole number {}", limits.join(", or ")));
        number.map(u64::from).ok_or_else(refusal)
    };
    Arg::new(name)
        .long(name)
        .value_name(uses[0].1.value_name)
        .help(help.collect::<Vec<_>>().join(". "))
        .value_parser(read)
}

impl Args for ParameterFlags {
    fn augment_args(command: Command) -> Command {
        command.args(ParameterFlags::all().into_iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ParameterFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |name| Some((name, *matches.get_one(name)?));
        Ok(ParameterFlags(ParameterFlags::all().into_iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// The game that was named, for a command that takes no preset. Every game except the default one
/// has a flag.
#[derive(Debug, Clone, Copy)]
pub struct GameSwitch(pub Option<&'static GameType>);

impl Args for GameSwitch {
    fn augment_args(command: Command) -> Command {
        command.args(GAMES[1..].iter().map(|game| {
            let switch = Arg::new(game.name).long(game.name).action(ArgAction::SetTrue);
            switch.group("game").help(format!("Play {}", game.title))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for GameSwitch {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let chosen = GAMES[1..].iter().find(|game| matches.get_flag(game.name));
        Ok(GameSwitch(chosen.copied()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
