//! Where a mail server is, and how to log in to it.

use rustls::pki_types::CertificateDer;
use serde::Deserialize;

use super::error::MailError;
use super::secret::Secret;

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
    pub secret: Secret,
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
        let server = self.describe(section);
        let cause = error.to_string();
        if cause.contains("certificate expired") || cause.contains("certificate not valid yet") {
            MailError::Misconfigured(format!(
                "{server} has a certificate that cannot be trusted ({cause}); check that this machine's clock is right"
            ))
        } else if cause.contains("certificate") {
            MailError::Misconfigured(format!(
                "{server} has a certificate that cannot be trusted ({cause}); check `host` under [{section}], and if the \
                 server has its own authority or signs its own certificate, name that in `ca_file`"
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

    pub(super) fn wants_login(&self, section: &str) -> MailError {
        MailError::Misconfigured(format!(
            "{} wants a login; add `password_env`, `password_file` or `token_command` under [{section}]",
            self.describe(section)
        ))
    }

    /// `shown` is the password or token that was sent.
    pub(super) fn login_refused(&self, section: &str, shown: &str, answer: &dyn std::fmt::Display) -> MailError {
        let Some(Login { user, secret }) = &self.login else { return self.wants_login(section) };
        let cure = match secret {
            Secret::Password(_) => "the password",
            Secret::Token { .. } => "`token_command`",
        };
        MailError::LoginRefused(format!(
            "{} refused the login of {user} ({}); check `user` and {cure} under [{section}], and start the judge again",
            self.describe(section),
            without_secret(answer, shown)
        ))
    }

    pub(super) fn login_put_off(&self, section: &str, shown: &str, answer: &dyn std::fmt::Display) -> MailError {
        MailError::Busy(format!(
            "{} takes no login just now ({})",
            self.describe(section),
            without_secret(answer, shown)
        ))
    }

    pub fn describe(&self, section: &str) -> String {
        format!("the {} server {}:{}", section.to_uppercase(), self.host, self.port)
    }
}

/// A server may echo what it was sent.
fn without_secret(answer: &dyn std::fmt::Display, shown: &str) -> String {
    // Over IMAP, each byte of it that is not ASCII comes back as a question mark.
    let in_ascii: String = shown.bytes().map(|byte| if byte.is_ascii() { char::from(byte) } else { '?' }).collect();
    answer.to_string().replace(shown, "...").replace(&in_ascii, "...")
}
