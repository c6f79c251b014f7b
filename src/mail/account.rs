//! Where a mail server is, and how to log in to it.

use std::time::Duration;

use rustls::pki_types::CertificateDer;
use serde::Deserialize;

use super::MailError;

/// No socket waits longer than this for a server.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Account {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub login: Option<Login>,
    /// Trusted besides the public authorities.
    pub authorities: Vec<CertificateDer<'static>>,
}

/// Secret, and so not `Debug`.
#[derive(Clone)]
pub struct Login {
    pub user: String,
    pub password: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    #[default]
    Tls,
    Starttls,
    None,
}

impl Account {
    /// Sorts a failure to connect by whether waiting could cure it. `section` is `imap` or `smtp`.
    pub(super) fn connection_error(&self, section: &str, error: &dyn std::error::Error) -> MailError {
        let (server, cause) = (self.describe(section), error.to_string());
        if cause.contains("certificate") {
            MailError::Misconfigured(format!(
                "{server} has a certificate that cannot be trusted ({cause}); check `host` under [{section}], and if the \
                 server has its own authority, name that in `ca_file`"
            ))
        } else if cause.contains("corrupt message") || cause.contains("STARTTLS") {
            MailError::Misconfigured(format!(
                "{server} does not speak TLS as configured ({cause}); check `port` and `security` under [{section}]"
            ))
        } else {
            MailError::Unreachable(format!(
                "{server} cannot be reached ({cause}); if this lasts, check `host`, `port` and `security` under [{section}]"
            ))
        }
    }

    pub(super) fn login_refused(&self, section: &str, answer: &dyn std::fmt::Display) -> MailError {
        let Some(Login { user, password }) = &self.login else {
            return MailError::Misconfigured(format!(
                "{} wants a login; add `password_env` or `password_file` under [{section}]",
                self.describe(section)
            ));
        };
        // A server may echo what it was sent.
        let answer = answer.to_string().replace(password, "...");
        MailError::Misconfigured(format!(
            "{} refused the login of {user} ({answer}); check `user` and the password under [{section}]",
            self.describe(section)
        ))
    }

    pub(super) fn describe(&self, section: &str) -> String {
        format!("the {} server {}:{}", section.to_uppercase(), self.host, self.port)
    }
}
