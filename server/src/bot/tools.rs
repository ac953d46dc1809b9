//! The compilers and interpreters that a bot needs on this machine.

use super::BotError;
use super::files::Files;
use super::recipe::Recipe;

/// Programs that bots are commonly built or run with. Such a name is no typo.
const WELL_KNOWN: [&str; 26] = [
    "python3", "python", "pypy3", "java", "javac", "mvn", "gradle", "node", "npm", "deno", "bun",
    "swipl", "cc", "c++", "gcc", "g++", "clang", "clang++", "make", "cmake", "cargo", "go",
    "dotnet", "ruby", "bash", "sh",
];

pub fn is_well_known(tool: &str) -> bool {
    WELL_KNOWN.contains(&tool)
}

/// Checks that each program which `recipe` starts is installed, or is among the bot's `files`.
pub fn check(recipe: &Recipe, files: &Files) -> Result<(), BotError> {
    let run = recipe.run_command(None);
    let commands = recipe.builds.iter().take(1).flatten().chain([&run]);
    // Any other first argument is an option, or is in the bot's own folder.
    let mut tools = commands
        .filter_map(|argv| argv.first())
        .filter(|tool| !tool.contains(['/', '\\', '=']) && !tool.is_empty());
    match tools.find(|tool| which::which(tool).is_err() && files.get(tool).is_none()) {
        None => Ok(()),
        Some(name) if recipe.is_given() && !is_well_known(name) => {
            Err(BotError::UnknownProgram { name: name.clone(), near: near_name(name) })
        }
        Some(name) => Err(BotError::MissingTool(name.clone())),
    }
}

/// The well-known program that `name` is likely a typo for.
fn near_name(name: &str) -> Option<&'static str> {
    let typos = |tool: &&str| strsim::damerau_levenshtein(&name.to_lowercase(), tool);
    WELL_KNOWN.into_iter().min_by_key(typos).filter(|tool| typos(tool) <= (tool.len() - 1) / 3)
}
