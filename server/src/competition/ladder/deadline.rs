//! The moment at which a ladder's uploads close.

use std::fmt;
use std::str::FromStr;

use jiff::civil::Time;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};

use crate::settings::BadSetting;

const FIX: &str = "write a date and a time, such as \"2027-03-01 17:00\", and for another time \
                   zone than this machine's, \"2027-03-01 17:00[Europe/Paris]\" or \
                   \"2027-03-01 17:00+01:00\"";

/// It keeps the time zone that it was given in, which is the one that pages show.
#[derive(Debug, Clone, PartialEq)]
pub struct Deadline(Zoned);

impl Deadline {
    /// Reads `text`, which is in the time zone `usual` unless it names another. A date with no time
    /// means the end of that day.
    pub fn read(text: &str, usual: TimeZone) -> Result<Deadline, BadSetting> {
        let text = text.trim().replace(" [", "[");
        let wrong = |error: jiff::Error| BadSetting(format!("{error}; {FIX}"));
        let pieces = Pieces::parse(&text).map_err(|_| BadSetting::new(FIX))?;
        let local =
            pieces.date().to_datetime(pieces.time().unwrap_or(Time::constant(23, 59, 59, 0)));
        let zoned = match (pieces.to_time_zone().map_err(wrong)?, pieces.to_numeric_offset()) {
            (Some(_), Some(_)) => text.parse(),
            (None, Some(offset)) => local.to_zoned(TimeZone::fixed(offset)),
            (zone, None) => local.to_zoned(zone.unwrap_or(usual)),
        };
        zoned.map(Deadline).map_err(wrong)
    }

    pub fn time(&self) -> Timestamp {
        self.0.timestamp()
    }

    pub fn zone(&self) -> TimeZone {
        self.0.time_zone().clone()
    }

    pub fn has_passed(&self) -> bool {
        Timestamp::now() >= self.time()
    }

    /// The form that [`Deadline::read`] takes back.
    pub fn to_stored(&self) -> String {
        self.0.to_string()
    }

    /// The date and the time on the clocks of its own zone, as a page's field holds them.
    pub fn local(&self) -> String {
        self.0.strftime("%Y-%m-%dT%H:%M").to_string()
    }
}

/// `Europe/Paris`, or `UTC+01:00` for a zone that has no name.
pub fn zone_name(zone: &TimeZone) -> String {
    let offset = || Timestamp::now().to_zoned(zone.clone()).strftime("UTC%:z").to_string();
    zone.iana_name().map_or_else(offset, String::from)
}

impl FromStr for Deadline {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<Deadline, BadSetting> {
        Deadline::read(text, TimeZone::system())
    }
}

impl fmt::Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = if self.0.second() == 0 { "%H:%M" } else { "%H:%M:%S" };
        let (day, time) = (self.0.strftime("%A %-d %B %Y"), self.0.strftime(time));
        write!(f, "{day}, {time} ({})", zone_name(self.0.time_zone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Deadline, BadSetting> {
        Deadline::read(text, TimeZone::get("America/New_York").unwrap())
    }

    #[test]
    fn a_deadline_is_in_the_zone_that_it_names_or_else_the_usual_one() {
        for (text, utc, shown) in [
            ("2027-03-01 17:00", "2027-03-01T22:00:00Z", "17:00 (America/New_York)"),
            ("2027-03-01", "2027-03-02T04:59:59Z", "23:59:59 (America/New_York)"),
            ("2027-03-01 17:00 [Europe/Paris]", "2027-03-01T16:00:00Z", "17:00 (Europe/Paris)"),
            (" 2027-03-01T17:00+05:30", "2027-03-01T11:30:00Z", "17:00 (UTC+05:30)"),
            ("2027-03-01T17:00:00Z", "2027-03-01T17:00:00Z", "17:00 (UTC)"),
        ] {
            let deadline = read(text).unwrap();
            assert_eq!(deadline.time().to_string(), utc);
            assert_eq!(deadline.to_string(), format!("Monday 1 March 2027, {shown}"));
            assert_eq!(read(&deadline.to_stored()).unwrap().to_string(), deadline.to_string());
        }
    }

    #[test]
    fn anything_else_is_refused_with_an_example() {
        for text in ["", "friday", "1/3/2027", "2027-02-30", "2027-03-01 17:00[Mars/Base]"] {
            assert!(read(text).unwrap_err().0.contains("such as"), "{text}");
        }
    }
}
