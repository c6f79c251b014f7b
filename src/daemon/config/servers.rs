//! How mail comes and goes: the `[imap]` and `[smtp]` sections.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde::Deserialize;
use toml::Spanned;

use super::paths_and_errors::Source;
use crate::daemon::error::Error;
use crate::daemon::sending::rate_limit::Quota;
use crate::mail::{Account, Login, Secret, Security};
use crate::notation::{Address, text};

/// How mail comes and goes, with passwords and certificates read.
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum MailSettings {
    Maildir { inbox: PathBuf, outbox: PathBuf },
    Servers { imap: Account, folder: String, junk: Option<String>, smtp: Account, helo: Option<String> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Server {
    host: String,
    port: Option<u16>,
    security: Option<Spanned<Security>>,
    user: Option<String>,
    password_env: Option<Spanned<String>>,
    password_file: Option<Spanned<PathBuf>>,
    token_command: Option<String>,
    ca_file: Option<Spanned<PathBuf>>,
    folder: Option<Spanned<String>>,
    junk: Option<Spanned<String>>,
    helo: Option<Spanned<String>>,
    mails_a_minute: Option<Spanned<NonZeroU32>>,
    mails_a_day: Option<Spanned<NonZeroU32>>,
}

impl Server {
    pub fn quota(&self) -> Quota {
        let most = |key: &Option<Spanned<NonZeroU32>>| key.as_ref().map(|most| *most.get_ref());
        Quota { a_minute: most(&self.mails_a_minute), a_day: most(&self.mails_a_day) }
    }
}

/// `address` is the login's name, unless a section gives another.
pub fn read(
    source: &Source,
    address: &Address,
    imap: &Spanned<Server>,
    smtp: &Spanned<Server>,
) -> Result<MailSettings, Error> {
    let reader = imap.get_ref();
    let sender = smtp.get_ref();
    for (key, value, section) in
        [("folder", &sender.folder, "imap"), ("junk", &sender.junk, "imap"), ("helo", &reader.helo, "smtp")]
    {
        if let Some(value) = value {
            return Err(source.error(value.span(), format!("`{key}` belongs under [{section}]")));
        }
    }
    let is_a_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || ".-:[]".contains(c));
    if let Some(helo) = sender.helo.as_ref().filter(|helo| !is_a_name(helo.get_ref())) {
        return Err(source.error(helo.span(), r#"`helo` must be a machine's name, such as "pi.example.org""#));
    }
    if let Some(rate) = reader.mails_a_minute.as_ref().or(reader.mails_a_day.as_ref()) {
        return Err(source.error(rate.span(), "a rate of sending belongs under [smtp]"));
    }
    let folder = reader.folder.as_ref().map_or("INBOX", |folder| folder.get_ref()).to_owned();
    let junk = reader.junk.clone().map(Spanned::into_inner);
    let helo = sender.helo.clone().map(Spanned::into_inner);
    Ok(MailSettings::Servers {
        imap: account(source, address, imap, (993, 143))?,
        folder,
        junk,
        smtp: account(source, address, smtp, (465, 587))?,
        helo,
    })
}

/// `ports` are the usual ones with TLS and without.
fn account(source: &Source, address: &Address, section: &Spanned<Server>, ports: (u16, u16)) -> Result<Account, Error> {
    let server = section.get_ref();
    let security = server.security.as_ref().map(|security| *security.get_ref()).unwrap_or_default();
    let is_loopback =
        server.host == "localhost" || server.host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    if let Some(none) = server.security.as_ref().filter(|_| security == Security::None && !is_loopback) {
        return Err(source
            .error(none.span(), r#"security = "none" is only for a server on this machine; use "tls" or "starttls""#));
    }
    let secret = secret(source, section)?;
    let mut authorities = Vec::new();
    if let Some(file) = &server.ca_file {
        authorities.extend(CertificateDer::pem_slice_iter(&source.read(file)?).flatten());
        if authorities.is_empty() {
            return Err(source.error(file.span(), "this file holds no certificate; it must be in PEM form"));
        }
    }
    let user = server.user.clone().unwrap_or_else(|| address.to_string());
    Ok(Account {
        host: server.host.clone(),
        port: server.port.unwrap_or(if security == Security::Tls { ports.0 } else { ports.1 }),
        security,
        login: secret.map(|secret| Login { user, secret }),
        authorities,
    })
}

fn secret(source: &Source, section: &Spanned<Server>) -> Result<Option<Secret>, Error> {
    const KEYS: &str = "`password_env`, `password_file` or `token_command`";

    let server = section.get_ref();
    let secret = match (&server.password_env, &server.password_file, &server.token_command) {
        (None, None, None) if server.user.is_none() => return Ok(None),
        (None, None, None) => Err((section.span(), format!("`user` needs a password; add {KEYS}"))),
        (Some(name), None, None) => from_environment(name.get_ref()).map_err(|why| (name.span(), why)),
        (None, Some(file), None) => {
            let first_line = text::decode(&source.read(file)?).lines().next().map(str::to_owned);
            let password = first_line.filter(|line| !line.is_empty()).map(Secret::Password);
            password.ok_or_else(|| (file.span(), "the password file is empty".to_owned()))
        }
        (None, None, Some(command)) => Ok(Secret::Token { command: command.clone(), folder: source.beside(None, "") }),
        _ => Err((section.span(), format!("give only one of {KEYS}"))),
    };
    secret.map(Some).map_err(|(span, why)| source.error(span, why))
}

fn from_environment(name: &str) -> Result<Secret, String> {
    std::env::var(name).ok().filter(|password| !password.is_empty()).map(Secret::Password).ok_or_else(|| {
        // The password itself may have been put here.
        let is_a_name = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        format!(
            "the environment variable {} is not set; put the password in it",
            if is_a_name { name } else { "named here" }
        )
    })
}
