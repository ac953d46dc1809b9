//! `--link [SEAT:]delay=0.05,jitter=0.01,split=3,rate=2000`.

use std::str::FromStr;

use games::Seat;

use super::BadSetting;
use crate::common::words::suggestion;
use crate::record::link::{BadLink, Link, SeatLink};

const PARTS: [&str; 4] = ["delay", "jitter", "split", "rate"];

/// One `--link`. The parts that it leaves out stay as another `--link` has set them.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LinkFlag {
    /// `None` is every seat.
    seat: Option<Seat>,
    delay: Option<f64>,
    jitter: Option<f64>,
    split: Option<u64>,
    rate: Option<u64>,
}

impl LinkFlag {
    /// The flag that sets every part of `link`.
    fn whole(seat: Option<Seat>, link: Link) -> LinkFlag {
        let Link { delay, jitter, split, rate } = link;
        let (delay, jitter, split, rate) = (Some(delay), Some(jitter), Some(split), Some(rate));
        LinkFlag { seat, delay, jitter, split, rate }
    }

    fn laid_over(&self, link: Link) -> Link {
        Link {
            delay: self.delay.unwrap_or(link.delay),
            jitter: self.jitter.unwrap_or(link.jitter),
            split: self.split.unwrap_or(link.split),
            rate: self.rate.unwrap_or(link.rate),
        }
    }

    /// Reads one `name=value`.
    fn read_part(&mut self, part: &str) -> Result<(), BadSetting> {
        fn set<T: FromStr>(
            field: &mut Option<T>,
            value: &str,
            bad: BadLink,
        ) -> Result<bool, BadSetting> {
            Ok(field.replace(value.trim().parse().map_err(|_| BadSetting::new(bad))?).is_some())
        }
        let Some((name, value)) = part.split_once('=') else {
            let fix = "write it as in delay=0.05,split=3 or 2:rate=2000";
            return Err(BadSetting(format!("{:?} is not NAME=VALUE; {fix}", part.trim())));
        };
        let name = name.trim().to_lowercase();
        let was_set = match name.as_str() {
            "delay" => set(&mut self.delay, value, BadLink::Delay)?,
            "jitter" => set(&mut self.jitter, value, BadLink::Jitter)?,
            "split" => set(&mut self.split, value, BadLink::Split)?,
            "rate" => set(&mut self.rate, value, BadLink::Rate)?,
            _ => {
                let (parts, close) = (PARTS.join(", "), suggestion(&name, PARTS));
                return Err(BadSetting(format!("{name:?} is not one of {parts}{close}")));
            }
        };
        if was_set { Err(BadSetting(format!("{name} is given twice; keep one"))) } else { Ok(()) }
    }
}

impl FromStr for LinkFlag {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<LinkFlag, BadSetting> {
        let (seat, parts) = match text.split_once(':') {
            Some((seat, parts)) => {
                let problem = "a seat from 1 to 9 goes before the colon, as in 2:delay=0.05";
                let seat = seat.trim().parse().ok().and_then(Seat::new);
                (Some(seat.ok_or_else(|| BadSetting::new(problem))?), parts)
            }
            None => (None, text),
        };
        if parts.trim().eq_ignore_ascii_case("off") {
            return Ok(LinkFlag::whole(seat, Link::default()));
        }
        let mut flag = LinkFlag { seat, ..LinkFlag::default() };
        parts.split(',').try_for_each(|part| flag.read_part(part))?;
        flag.laid_over(Link::default()).checked().map_err(BadSetting::new)?;
        Ok(flag)
    }
}

impl TryFrom<SeatLink> for LinkFlag {
    type Error = BadLink;

    fn try_from(SeatLink { seat, link }: SeatLink) -> Result<LinkFlag, BadLink> {
        Ok(LinkFlag::whole(Some(seat), link.checked()?))
    }
}

/// The link of each seat. A flag that names a seat wins over one that does not.
pub(super) fn resolve(flags: &[LinkFlag], seats: u8) -> Result<Vec<Link>, BadSetting> {
    if let Some(seat) = flags.iter().filter_map(|flag| flag.seat).find(|s| s.number() > seats) {
        let problem = format!("--link names seat {seat}, but the match has {seats} seats");
        return Err(BadSetting(format!("{problem}: use 1 to {seats}")));
    }
    let naming = |seat| flags.iter().filter(move |flag| flag.seat == seat);
    let link_of = |seat| {
        naming(None)
            .chain(naming(Some(seat)))
            .fold(Link::default(), |so_far, flag| flag.laid_over(so_far))
    };
    Ok(Seat::all(seats).map(link_of).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seats_own_flag_is_laid_over_the_one_for_all() {
        let flags = ["2:delay=0.2", " Delay = 0.05, split=3", "3:off"].map(|f| f.parse().unwrap());
        let link = |delay| Link { delay, split: 3, ..Link::default() };
        assert_eq!(resolve(&flags, 3).unwrap(), [link(0.05), link(0.2), Link::default()]);
    }
}
