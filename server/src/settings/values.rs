//! Reading the value of one flag.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use super::BadSetting;

/// The longest time that can be set: about 30 years.
const MAX_SECONDS: f64 = 1e9;

/// Reads a whole number from `MIN` to `MAX`.
pub fn whole<const MIN: u64, const MAX: u64>(text: &str) -> Result<u64, BadSetting> {
    let number = text.trim().parse().ok().filter(|number| (MIN..=MAX).contains(number));
    number.ok_or_else(|| BadSetting(format!("use a whole number from {MIN} to {MAX}")))
}

/// Reads a number of tokens.
pub(super) fn amount(text: &str) -> Result<u64, BadSetting> {
    whole::<0, { games::MAX_TOKENS as u64 }>(text)
}

/// Reads a time in seconds.
pub fn seconds(text: &str) -> Result<Duration, BadSetting> {
    let seconds = text.trim().parse().ok().filter(|s: &f64| (0.0..=MAX_SECONDS).contains(s));
    let problem =
        || BadSetting::new("use seconds such as 0.1: not negative, and at most a billion");
    seconds.map(|seconds| Duration::from_secs_f64(seconds.abs())).ok_or_else(problem)
}

/// Reads a seed. An empty one is most likely a variable that was never set, and is no secret.
pub fn seed(text: &str) -> Result<String, BadSetting> {
    match text.trim() {
        "" => Err(BadSetting::new("an empty seed is no secret: give some text, or leave it out")),
        _ => Ok(text.into()),
    }
}

/// Reads an address to listen on.
pub fn address(text: &str) -> Result<IpAddr, BadSetting> {
    if text.trim().eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    let problem = "use an IP address with no port, such as 127.0.0.1 or 0.0.0.0";
    text.trim().trim_matches(['[', ']']).parse().map_err(|_| BadSetting::new(problem))
}
