//! The configuration file, described in `docs/configuration.md`.

use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Deserialize;
use toml::Spanned;

use super::paths_and_errors::Source;
use super::scenarios;
use super::servers::{self, MailSettings, Server};
use super::templates::use_templates;
use crate::daemon::error::Error;
use crate::daemon::sending::rate_limit::Quota;
use crate::judge::{ClubScenarios, DAYS_OF_WARNING, Opener, Policy};
use crate::notation::{Address, text};
use crate::record::PublicKey;

const VERSION: u32 = 1;

pub struct Config {
    pub address: Address,
    pub data: PathBuf,
    source: Source,
    file: File,
    /// Read once, so that a file which is being edited cannot stop a running judge.
    scenarios: OnceLock<ClubScenarios>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<Spanned<u32>>,
    address: Address,
    templates: Option<PathBuf>,
    scenarios: Option<PathBuf>,
    data: Option<Spanned<String>>,
    imap: Option<Spanned<Server>>,
    smtp: Option<Spanned<Server>>,
    maildir: Option<Spanned<Maildirs>>,
    days_for_a_link: Option<Spanned<u32>>,
    openers: Option<Vec<Opener>>,
    #[serde(default)]
    operator: Vec<Address>,
    authentication_server: Option<String>,
    #[serde(default)]
    limits: Limits,
    second: Option<Spanned<SecondSection>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Limits {
    mails_an_hour: Option<NonZeroU32>,
    open_challenges: Option<NonZeroU32>,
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
pub struct SecondSection {
    pub judge: Address,
    pub key: Option<PublicKey>,
    /// An IMAP folder, or with [maildir] a path.
    pub sent: Spanned<String>,
}

impl Config {
    /// Passwords are not read yet: `export` needs none.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let mut source = Source { path: path.to_owned(), text: String::new() };
        let cure = "name it with --config; `galloper init` writes one for a judge";
        let bytes = fs::read(path)
            .map_err(|error| source.error(0..0, format!("the configuration cannot be read ({error}); {cure}")))?;
        source.text = text::clean_toml(&text::decode(&bytes));
        // The line itself is not shown, for somebody will have put a password on it.
        let file: File = toml::from_str(&source.text)
            .map_err(|error| source.error(error.span().unwrap_or(0..0), reword_type_error(error.message())))?;
        if let Some(version) = file.version.as_ref().filter(|version| *version.get_ref() != VERSION) {
            return Err(
                source.error(version.span(), format!("this galloper reads version {VERSION} of the configuration"))
            );
        }
        let data = source.data_folder(file.data.as_ref())?;
        Ok(Self { address: file.address.clone(), data, source, file, scenarios: OnceLock::new() })
    }

    /// Where a second keeps its chains.
    pub fn chains(&self) -> PathBuf {
        self.data.join("chains")
    }

    pub fn beside(&self, path: &str) -> PathBuf {
        self.source.beside(None, path)
    }

    /// Where the judge files each finished game that its players have published.
    pub fn archive(&self) -> PathBuf {
        self.data.join("archive")
    }

    /// Takes up the operator's own wording, for whatever writes letters or pages.
    pub fn use_templates(&self) -> Result<(), Error> {
        let Some(folder) = &self.file.templates else { return Ok(()) };
        use_templates(&self.source.beside(Some(folder), ""))
    }

    /// The folder of the club's own scenarios, if it keeps any.
    pub fn scenarios_folder(&self) -> Option<PathBuf> {
        self.file.scenarios.as_ref().map(|folder| self.source.beside(Some(folder), ""))
    }

    /// Takes up those scenarios, for the [`Config::policy`] of whatever answers mail.
    pub fn use_scenarios(&self) -> Result<(), Error> {
        if let Some(folder) = self.scenarios_folder().filter(|_| self.scenarios.get().is_none()) {
            let loaded = scenarios::load(&folder)?;
            self.scenarios.get_or_init(|| loaded);
        }
        Ok(())
    }

    pub fn authentication_server(&self) -> Option<String> {
        self.file.authentication_server.clone()
    }

    pub fn quota(&self) -> Quota {
        self.file.smtp.as_ref().map(|smtp| smtp.get_ref().quota()).unwrap_or_default()
    }

    pub fn policy(&self) -> Result<Policy, Error> {
        let usual = Policy::default();
        let limits = &self.file.limits;
        Ok(Policy {
            is_refereed: false,
            days_for_a_link: self.days_for_a_link()?.unwrap_or(usual.days_for_a_link),
            mails_an_hour: limits.mails_an_hour.map_or(usual.mails_an_hour, NonZeroU32::get),
            open_challenges: limits.open_challenges.map_or(usual.open_challenges, NonZeroU32::get),
            openers: self.file.openers.clone(),
            operator: self.file.operator.clone(),
            scenarios: self.scenarios.get().cloned().unwrap_or_default(),
        })
    }

    fn days_for_a_link(&self) -> Result<Option<u32>, Error> {
        match (&self.file.second, &self.file.days_for_a_link) {
            // A judge would answer every mail in the player's own mailbox.
            (Some(second_section), _) => Err(self
                .source
                .error(second_section.span(), "this configuration is for `galloper second`, not for a judge")),
            (_, Some(days)) if *days.get_ref() <= DAYS_OF_WARNING => Err(self
                .source
                .error(days.span(), format!("this must be more than the {DAYS_OF_WARNING} days of warning"))),
            (_, days) => Ok(days.as_ref().map(|days| *days.get_ref())),
        }
    }

    pub fn second_section(&self) -> Result<&SecondSection, Error> {
        let second_section = self
            .file
            .second
            .as_ref()
            .ok_or_else(|| self.source.error(0..0, "a second needs a [second] section, with `judge` and `sent`"))?;
        let sent = &second_section.get_ref().sent;
        let is_inbox = match self.mail_settings()? {
            MailSettings::Servers { folder, .. } => sent.get_ref().eq_ignore_ascii_case(&folder),
            MailSettings::Maildir { inbox, .. } => inbox.starts_with(self.beside(sent.get_ref())),
        };
        if is_inbox {
            return Err(self.source.error(
                sent.span(),
                "`sent` must not be, or hold, the inbox: anybody can put mail there in your name",
            ));
        }
        Ok(second_section.get_ref())
    }

    pub fn mail_settings(&self) -> Result<MailSettings, Error> {
        let source = &self.source;
        match (&self.file.imap, &self.file.smtp, &self.file.maildir) {
            (Some(imap), Some(smtp), None) => servers::read(source, &self.address, imap, smtp),
            (None, None, maildirs) => {
                let (span, chosen) =
                    maildirs.as_ref().map_or((0..0, None), |chosen| (chosen.span(), Some(chosen.get_ref())));
                let inbox = source.beside(chosen.and_then(|chosen| chosen.inbox.as_deref()), "in");
                let outbox = source.beside(chosen.and_then(|chosen| chosen.outbox.as_deref()), "out");
                if inbox == outbox {
                    return Err(source.error(span, "`inbox` and `outbox` must be different folders"));
                }
                Ok(MailSettings::Maildir { inbox, outbox })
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
}

/// serde names a whole number by its type in Rust.
fn reword_type_error(message: &str) -> String {
    match message.rsplit_once("expected u").filter(|(_, bits)| bits.parse::<u8>().is_ok()) {
        Some((cause, _)) => format!("{cause}expected a whole number in range, with no quotation marks"),
        None => message.to_owned(),
    }
}
