//! The value of `--url`.

use std::fmt;
use std::str::FromStr;

use axum::http::Uri;

use crate::settings::BadSetting;

/// The address at which a proxy shows the site to the world, such as `https://ladder.example.edu`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicUrl {
    /// As a browser writes it in `Origin`: in lower case, and with no port if that is the usual one.
    origin: String,
    host: String,
}

const FIX: &str =
    "give the site's address and nothing after it, such as https://ladder.example.edu";

impl PublicUrl {
    pub fn host(&self) -> &str {
        &self.host
    }
}

impl FromStr for PublicUrl {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<PublicUrl, BadSetting> {
        let text = text.trim().to_ascii_lowercase();
        let uri: Uri = text.parse().map_err(|_| BadSetting::new(FIX))?;
        let is_whole =
            uri.path_and_query().is_none_or(|rest| rest == "/") && !text.contains(['@', '#']);
        let (scheme, host, usual_port) = match (uri.scheme_str(), uri.host()) {
            (Some("https"), Some(host)) if is_whole => ("https", host, 443),
            (Some("http"), Some(host)) if is_whole => ("http", host, 80),
            _ => return Err(BadSetting::new(FIX)),
        };
        let port = uri.port_u16().filter(|&port| port != usual_port).map(|port| format!(":{port}"));
        let origin = format!("{scheme}://{host}{}", port.unwrap_or_default());
        Ok(PublicUrl { origin, host: host.into() })
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_written_as_a_browser_writes_an_origin() {
        let read = |text: &str| text.parse::<PublicUrl>().ok().map(|url| url.to_string());
        assert_eq!(read(" HTTPS://Bots.Example:443/").unwrap(), "https://bots.example");
        assert_eq!(read("http://[::1]:8080").unwrap(), "http://[::1]:8080");
        for text in
            ["bots.example", "ftp://a", "https://a/ladder", "https://a?b", "https://me@a", ""]
        {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
