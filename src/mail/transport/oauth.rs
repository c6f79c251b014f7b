//! Access tokens for a Microsoft mailbox: a sign-in on another device (RFC 8628), and its renewals.

use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::TIMEOUT;
use super::tls;
use crate::notation::text;
use crate::time::{Seconds, Timestamp};

pub const MICROSOFT: &str = "https://login.microsoftonline.com/common/oauth2/v2.0";
const SCOPE: &str =
    "offline_access https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send";
/// A token with fewer seconds left than this is renewed.
const MARGIN: Seconds = Seconds::minutes(5);

/// An application that its operator has registered.
#[derive(Serialize, Deserialize)]
pub struct Client {
    pub authority: String,
    pub client_id: String,
}

/// What the token file holds. Secret, and so not `Debug`.
#[derive(Serialize, Deserialize)]
pub struct Grant {
    #[serde(flatten)]
    client: Client,
    #[serde(flatten)]
    tokens: Tokens,
    issued: Timestamp,
}

#[derive(Serialize, Deserialize)]
struct Tokens {
    access_token: String,
    expires_in: Seconds,
    refresh_token: Option<String>,
}

/// Where the operator must go, and what he must type there.
#[derive(Deserialize)]
pub struct Prompt {
    pub verification_uri: String,
    pub user_code: String,
    device_code: String,
    interval: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum OauthError {
    #[error("it said {code}: {why}")]
    Refused { code: String, why: String },
    #[error("{0}")]
    Unreachable(#[from] ureq::Error),
}

impl Client {
    pub fn begin_sign_in(&self) -> Result<Prompt, OauthError> {
        self.post("devicecode", &[("scope", SCOPE)])
    }

    /// Waits until the operator has signed in, or the server tires of waiting.
    pub fn finish_sign_in(self, prompt: &Prompt, now: impl Fn() -> Timestamp) -> Result<Grant, OauthError> {
        let form =
            [("grant_type", "urn:ietf:params:oauth:grant-type:device_code"), ("device_code", &prompt.device_code)];
        let mut pause = prompt.interval.unwrap_or(5);
        loop {
            thread::sleep(Duration::from_secs(pause));
            match self.post("token", &form) {
                Err(OauthError::Refused { code, .. }) if code == "authorization_pending" => {}
                Err(OauthError::Refused { code, .. }) if code == "slow_down" => pause += 5,
                answer => return Ok(Grant { tokens: answer?, client: self, issued: now() }),
            }
        }
    }

    fn post<T: DeserializeOwned>(&self, endpoint: &str, form: &[(&str, &str)]) -> Result<T, OauthError> {
        #[derive(Deserialize)]
        struct Refusal {
            error: String,
            #[serde(default)]
            error_description: String,
        }
        let secure = ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(tls::provider()).build();
        let config = ureq::Agent::config_builder().tls_config(secure).http_status_as_error(false).max_redirects(0);
        let agent = config.timeout_global(Some(TIMEOUT / 2)).build().new_agent();
        let form = form.iter().copied().chain([("client_id", self.client_id.as_str())]);
        let mut answer = agent.post(format!("{}/{endpoint}", self.authority)).send_form(form)?;
        let body = answer.body_mut().read_to_vec()?;
        match (serde_json::from_slice::<Refusal>(&body), serde_json::from_slice(&body)) {
            (Ok(refusal), _) => {
                let why = text::one_line(&text::clean(refusal.error_description.lines().next().unwrap_or_default()));
                Err(OauthError::Refused { code: text::one_line(&text::clean(&refusal.error)), why })
            }
            (_, Ok(wanted)) => Ok(wanted),
            _ => Err(ureq::Error::StatusCode(answer.status().as_u16()).into()),
        }
    }
}

impl Grant {
    pub fn access_token(&self) -> &str {
        &self.tokens.access_token
    }

    pub fn is_fresh(&self, now: Timestamp) -> bool {
        (self.issued..self.issued + self.tokens.expires_in - MARGIN).contains(&now)
    }

    pub fn renew(&mut self, now: Timestamp) -> Result<(), OauthError> {
        let old = self.tokens.refresh_token.clone().unwrap_or_default();
        let form = [("grant_type", "refresh_token"), ("refresh_token", &old), ("scope", SCOPE)];
        self.tokens = self.client.post("token", &form)?;
        self.issued = now;
        self.tokens.refresh_token.get_or_insert(old);
        Ok(())
    }
}
