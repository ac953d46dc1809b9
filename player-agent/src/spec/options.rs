//! The options that may come before a command, in any order: `dir=`, `margin=` and `port=`.

use std::time::Duration;

use super::{SpecError, seconds};

/// What a player's spec says before its command.
#[derive(Debug, Default)]
pub(super) struct Options {
    pub dir: Option<String>,
    pub margin: Option<Duration>,
    pub port: Option<u16>,
}

impl Options {
    /// Takes the options off the front of `args`, which follow `{kind}:`. If one is repeated, the
    /// last counts.
    pub fn take(kind: &str, args: &mut Vec<String>) -> Result<Options, SpecError> {
        let mut options = Options::default();
        while let Some((name, value)) = args.first().and_then(|arg| arg.split_once('=')) {
            match (name, kind) {
                ("dir", _) => options.dir = Some(folder(kind, value)?),
                ("margin", "gomocup" | "gtp") => options.margin = Some(margin(kind, value)?),
                ("port", "prolog") => options.port = Some(port(value)?),
                ("margin" | "port", _) => {
                    return Err(SpecError(format!("{kind}: has no option {name}=: take it out")));
                }
                _ => break,
            }
            args.remove(0);
        }
        Ok(options)
    }
}

/// The folder need not exist: a log that names it may be read on another machine.
fn folder(kind: &str, text: &str) -> Result<String, SpecError> {
    if text.is_empty() || text.contains('\0') {
        return Err(SpecError(format!(
            "{text:?} is not a folder: put one right after dir=, as in \"{kind}:dir=bots/a ./bot\""
        )));
    }
    Ok(text.into())
}

fn margin(kind: &str, text: &str) -> Result<Duration, SpecError> {
    seconds(text).map_err(|_| {
        SpecError(format!(
            "{text:?} is not a margin: give seconds and then a space, \
             as in \"{kind}:margin=0.5 ./engine\""
        ))
    })
}

fn port(text: &str) -> Result<u16, SpecError> {
    text.parse().map_err(|_| {
        SpecError(format!(
            "{text:?} is not a port: use 0 to 65535 and then a space, \
             as in \"prolog:port=5000 swipl ttt.pl\""
        ))
    })
}
