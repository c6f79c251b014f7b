//! The configuration file, described in `docs/running.md`.

use std::fs;
use std::net::IpAddr;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde::Deserialize;
use toml::Spanned;

use super::Error;
use crate::judge::DAYS_OF_WARNING;
use crate::mail::{Account, Login, Security};
use crate::notation::{Address, text};
use crate::record::PublicKey;

const VERSION: u32 = 1;

pub struct Config {
    pub address: Address,
    pub data: PathBuf,
    source: Source,
    file: File,
}

/// How mail comes and goes, with passwords and certificates read.
pub enum Post {
    Maildir { inbox: PathBuf, outbox: PathBuf },
    Servers { imap: Account, folder: String, smtp: Account },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<Spanned<u32>>,
    address: Address,
    data: Option<Spanned<String>>,
    imap: Option<Spanned<Server>>,
    smtp: Option<Spanned<Server>>,
    maildir: Option<Spanned<Maildirs>>,
    days_for_a_link: Option<Spanned<u32>>,
    second: Option<Spanned<Duty>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Server {
    host: String,
    port: Option<u16>,
    security: Option<Spanned<Security>>,
    user: Option<String>,
    password_env: Option<Spanned<String>>,
    password_file: Option<Spanned<PathBuf>>,
    ca_file: Option<Spanned<PathBuf>>,
    folder: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Maildirs {
    inbox: Option<PathBuf>,
    outbox: Option<PathBuf>,
}

/// What a second is to watch for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Duty {
    pub judge: Address,
    pub key: Option<PublicKey>,
    /// An IMAP folder, or with [maildir] a path.
    pub sent: Spanned<String>,
}

struct Source {
    path: PathBuf,
    text: String,
}

impl Config {
    /// Passwords are not read yet: `export` needs none.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let mut source = Source { path: path.to_owned(), text: String::new() };
        let bytes = fs::read(path)
            .map_err(|error| source.error(0..0, format!("the configuration cannot be read ({error})")))?;
        source.text = text::clean_toml(&text::decode(&bytes));
        // The line itself is not shown, for somebody will have put a password on it.
        let file: File = toml::from_str(&source.text)
            .map_err(|error| source.error(error.span().unwrap_or(0..0), with_cure(error.message())))?;
        if let Some(version) = file.version.as_ref().filter(|version| *version.get_ref() != VERSION) {
            return Err(
                source.error(version.span(), format!("this galloper reads version {VERSION} of the configuration"))
            );
        }
        let data = source.data_folder(file.data.as_ref())?;
        Ok(Self { address: file.address.clone(), data, source, file })
    }

    /// Where a second keeps its chains.
    pub fn chains(&self) -> PathBuf {
        self.data.join("chains")
    }

    pub(super) fn beside(&self, path: &str) -> PathBuf {
        self.source.beside(None, path)
    }

    pub(super) fn days_for_a_link(&self) -> Result<u32, Error> {
        match (&self.file.second, &self.file.days_for_a_link) {
            // A judge would answer every mail in the player's own mailbox.
            (Some(duty), _) => {
                Err(self.source.error(duty.span(), "this configuration is for `galloper second`, not for a judge"))
            }
            (_, Some(days)) if *days.get_ref() <= DAYS_OF_WARNING => Err(self
                .source
                .error(days.span(), format!("this must be more than the {DAYS_OF_WARNING} days of warning"))),
            (_, days) => Ok(days.as_ref().map_or(7, |days| *days.get_ref())),
        }
    }

    pub(super) fn duty(&self) -> Result<&Duty, Error> {
        let duty = self
            .file
            .second
            .as_ref()
            .ok_or_else(|| self.source.error(0..0, "a second needs a [second] section, with `judge` and `sent`"))?;
        let sent = &duty.get_ref().sent;
        let is_inbox = match self.post()? {
            Post::Servers { folder, .. } => sent.get_ref().eq_ignore_ascii_case(&folder),
            Post::Maildir { inbox, .. } => inbox.starts_with(self.beside(sent.get_ref())),
        };
        if is_inbox {
            return Err(self.source.error(
                sent.span(),
                "`sent` must not be, or hold, the inbox: anybody can put mail there in your name",
            ));
        }
        Ok(duty.get_ref())
    }

    pub(super) fn post(&self) -> Result<Post, Error> {
        let source = &self.source;
        match (&self.file.imap, &self.file.smtp, &self.file.maildir) {
            (Some(imap), Some(smtp), None) => {
                if let Some(folder) = &smtp.get_ref().folder {
                    return Err(source.error(folder.span(), "`folder` belongs under [imap]"));
                }
                let folder = imap.get_ref().folder.as_ref().map_or("INBOX", |folder| folder.get_ref()).to_owned();
                Ok(Post::Servers {
                    imap: self.account(imap, (993, 143))?,
                    folder,
                    smtp: self.account(smtp, (465, 587))?,
                })
            }
            (None, None, maildirs) => {
                let (span, chosen) =
                    maildirs.as_ref().map_or((0..0, None), |chosen| (chosen.span(), Some(chosen.get_ref())));
                let inbox = source.beside(chosen.and_then(|chosen| chosen.inbox.as_deref()), "in");
                let outbox = source.beside(chosen.and_then(|chosen| chosen.outbox.as_deref()), "out");
                if inbox == outbox {
                    return Err(source.error(span, "`inbox` and `outbox` must be different folders"));
                }
                Ok(Post::Maildir { inbox, outbox })
            }
            (.., Some(maildirs)) => {
                Err(source
                    .error(maildirs.span(), "[maildir] stands in place of [imap] and [smtp]; keep one or the other"))
            }
            (Some(only), ..) | (_, Some(only), _) => {
                Err(source.error(only.span(), "[imap] and [smtp] are both needed; add the other"))
            }
        }
    }

    /// `ports` are the usual ones with TLS and without.
    fn account(&self, section: &Spanned<Server>, ports: (u16, u16)) -> Result<Account, Error> {
        let (source, server) = (&self.source, section.get_ref());
        let security = server.security.as_ref().map(|security| *security.get_ref()).unwrap_or_default();
        let is_loopback =
            server.host == "localhost" || server.host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        if let Some(none) = server.security.as_ref().filter(|_| security == Security::None && !is_loopback) {
            return Err(source.error(
                none.span(),
                r#"security = "none" is only for a server on this machine; use "tls" or "starttls""#,
            ));
        }
        let password = match (&server.password_env, &server.password_file) {
            (Some(_), Some(file)) => {
                return Err(source.error(file.span(), "give `password_env` or `password_file`, not both"));
            }
            // Its value is not repeated, in case the password itself was put there.
            (Some(name), None) => {
                Some(std::env::var(name.get_ref()).ok().filter(|password| !password.is_empty()).ok_or_else(|| {
                    let shown = Some(name.get_ref().as_str()).filter(|name| {
                        name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
                    });
                    source.error(
                        name.span(),
                        format!(
                            "the environment variable {} is not set; put the password in it",
                            shown.unwrap_or("named here")
                        ),
                    )
                })?)
            }
            (None, Some(file)) => {
                let first_line = text::decode(&source.read(file)?).lines().next().map(str::to_owned);
                Some(
                    first_line
                        .filter(|line| !line.is_empty())
                        .ok_or_else(|| source.error(file.span(), "the password file is empty"))?,
                )
            }
            (None, None) if server.user.is_some() => {
                return Err(
                    source.error(section.span(), "`user` needs a password; add `password_env` or `password_file`")
                );
            }
            (None, None) => None,
        };
        let mut authorities = Vec::new();
        if let Some(file) = &server.ca_file {
            authorities.extend(CertificateDer::pem_slice_iter(&source.read(file)?).flatten());
            if authorities.is_empty() {
                return Err(source.error(file.span(), "this file holds no certificate; it must be in PEM form"));
            }
        }
        let user = server.user.clone().unwrap_or_else(|| self.address.to_string());
        Ok(Account {
            host: server.host.clone(),
            port: server.port.unwrap_or(if security == Security::Tls { ports.0 } else { ports.1 }),
            security,
            login: password.map(|password| Login { user, password }),
            authorities,
        })
    }
}

/// serde names a whole number by its type in Rust.
fn with_cure(message: &str) -> String {
    match message.rsplit_once("expected u").filter(|(_, bits)| bits.parse::<u8>().is_ok()) {
        Some((cause, _)) => format!("{cause}expected a whole number in range, with no quotation marks"),
        None => message.to_owned(),
    }
}

impl Source {
    /// Paths are relative to the file.
    fn beside(&self, path: Option<&Path>, default: &str) -> PathBuf {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        folder.unwrap_or(Path::new(".")).join(path.unwrap_or(Path::new(default)))
    }

    /// A slip here would start a new judge, with no games and another key.
    fn data_folder(&self, named: Option<&Spanned<String>>) -> Result<PathBuf, Error> {
        let folder = self.beside(None, named.map_or("data", |name| name.get_ref()));
        let is_full_width = |c| matches!(c, '\u{ff01}'..='\u{ff5e}');
        match named {
            Some(name) if name.get_ref().trim().is_empty() => {
                Err(self.error(name.span(), "`data` is empty; name a folder, or leave the line out"))
            }
            Some(name) if name.get_ref().contains(is_full_width) && !folder.exists() => Err(self.error(
                name.span(),
                "this name has full-width letters; type it in plain ones, or make the folder first",
            )),
            _ => Ok(folder),
        }
    }

    fn read(&self, named: &Spanned<PathBuf>) -> Result<Vec<u8>, Error> {
        let path = self.beside(Some(named.get_ref()), "");
        fs::read(&path)
            .map_err(|error| self.error(named.span(), format!("{} cannot be read ({error})", path.display())))
    }

    fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        let before = self.text.get(..span.start).unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Error::Config(format!("{}:{}:{column}: {message}", self.path.display(), before.matches('\n').count() + 1))
    }
}
