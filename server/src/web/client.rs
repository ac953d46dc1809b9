//! The other end of a ladder's routes, for `referee submit`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, bail};
use protocol::text::{printable, shortened};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::public_url::PublicUrl;
use crate::competition::ladder::store::{Fault, VersionState};
use crate::settings::BadSetting;

/// How long it may take to connect, and how long any whole request may take.
const CONNECT_TIME: Duration = Duration::from_secs(20);
const REQUEST_TIME: Duration = Duration::from_secs(300);

/// The most of a refusal that is shown. A proxy's may be a whole page.
const MAX_REFUSAL_CHARS: usize = 400;

pub struct LadderClient {
    site: PublicUrl,
    authorization: String,
    agent: Agent,
}

/// The answer to an upload.
#[derive(Deserialize)]
pub struct Receipt {
    pub version: u64,
    pub state: VersionState,
    pub new: bool,
}

/// How far a version has come.
#[derive(Deserialize)]
pub struct Trial {
    pub state: VersionState,
    pub plays: bool,
    pub faults: Vec<Fault>,
}

impl LadderClient {
    /// For the student whose personal `link` this is. No error quotes it, since it holds their key.
    pub fn new(link: &str) -> Result<LadderClient, BadSetting> {
        let (site, key) = site_and_key(link).ok_or_else(|| {
            BadSetting::new(
                "--to is not a student's link: copy all of yours, which looks like \
                 https://HOST/ladder/me#key=KEY, and put it in quotes",
            )
        })?;
        // See Cargo.toml for why macOS differs.
        let roots =
            if cfg!(target_os = "macos") { RootCerts::WebPki } else { RootCerts::PlatformVerifier };
        #[allow(
            deprecated,
            reason = "the other provider is minutes of C for everyone who builds us"
        )]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(ring);
        // The key goes to the site in the link, and to no other that it may point to.
        let config = Agent::config_builder().tls_config(tls.build()).max_redirects(0);
        let config = config.timeout_connect(Some(CONNECT_TIME)).timeout_global(Some(REQUEST_TIME));
        let agent = config.http_status_as_error(false).build().new_agent();
        Ok(LadderClient { site, authorization: format!("Bearer {key}"), agent })
    }

    pub fn upload(&self, file: &str, bytes: &[u8]) -> anyhow::Result<Receipt> {
        let request =
            self.agent.post(format!("{}/api/ladder/versions", self.site)).query("file", file);
        // With this, a refusal comes before the file is sent.
        let request = request.header("expect", "100-continue");
        self.read(request.header("authorization", &self.authorization).send(bytes))
    }

    pub fn trial(&self, version: u64) -> anyhow::Result<Trial> {
        let request = self.agent.get(format!("{}/api/ladder/versions/{version}", self.site));
        self.read(request.header("authorization", &self.authorization).call())
    }

    fn read<T: DeserializeOwned>(
        &self,
        sent: Result<Response<Body>, ureq::Error>,
    ) -> anyhow::Result<T> {
        let site = &self.site;
        let lost = |error| {
            anyhow!(
                "{site} does not answer ({error}); check your network and the link, and try again"
            )
        };
        let (parts, mut body) = sent.map_err(lost)?.into_parts();
        let (status, text) = (parts.status, body.read_to_string().map_err(lost)?);
        if !parts.headers.contains_key("referee-run") {
            bail!(
                "{site} answers {status}, but not from a ladder; check the link, or try again later"
            );
        }
        if !status.is_success() {
            bail!("{}", printable(&shortened(&text, MAX_REFUSAL_CHARS)));
        }
        serde_json::from_str(&text)
            .map_err(|_| anyhow!("{site} is not a ladder that this referee knows; upgrade it"))
    }
}

fn site_and_key(link: &str) -> Option<(PublicUrl, &str)> {
    // Windows's cmd leaves single quotes on, and mail puts a link in angle brackets.
    let (page, key) = link.trim().trim_matches(['\'', '"', '<', '>']).split_once("#key=")?;
    let page: Uri = page.parse().ok()?;
    let site = format!("{}://{}", page.scheme()?, page.authority()?).parse().ok()?;
    let is_key = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_key.then_some((site, key))
}
