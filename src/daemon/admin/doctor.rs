//! Tries all that a judge will need, and says what to mend. It judges no mail, and marks none.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use super::doctor_finding::Finding;
use super::doctor_mail::TestMail;
use super::health;
use crate::daemon::clock_and_random::now;
use crate::daemon::config::file::Config;
use crate::daemon::config::scenarios;
use crate::daemon::config::servers::MailSettings;
use crate::daemon::data::folder;
use crate::daemon::data::keys::keyring;
use crate::daemon::error::Error;
use crate::daemon::open_inbox::open_inbox;
use crate::daemon::startup::checks::require_no_earlier_judge;
use crate::mail::{Access, Account, Carrier, Delivery, Inspector, MailError, Maildir, Security, SmtpCarrier, Waker};
use crate::report;
use crate::store::{self, StoreError};
use crate::time::Timestamp;

struct Doctor<'a> {
    config: &'a Config,
    on_finding: &'a mut dyn FnMut(Finding),
}

/// `patience` is how long the judge's mail to itself may take.
pub fn examine(config: &Config, patience: Duration, on_finding: &mut dyn FnMut(Finding)) -> Result<(), Error> {
    let mail_settings = config.mail_settings()?;
    config.policy()?;
    config.use_templates()?;
    let mut doctor = Doctor { config, on_finding };
    doctor.passed(format!("the configuration is that of a judge at {}", config.address));
    doctor.attempt(Doctor::scenarios);
    doctor.attempt(Doctor::data);
    doctor.attempt(Doctor::database);
    match mail_settings {
        MailSettings::Maildir { inbox, outbox } => {
            doctor.attempt(|doctor| doctor.maildir(&inbox));
            doctor.attempt(|doctor| doctor.maildir(&outbox));
        }
        MailSettings::Servers { imap, folder, junk, smtp, helo } => {
            let mut inspector = doctor.attempt(|doctor| doctor.mailbox(&imap, &folder));
            let junk =
                inspector.as_mut().and_then(|it| doctor.attempt(|doctor| doctor.junk(it, junk.as_deref(), &folder)));
            let carrier = doctor.attempt(|doctor| doctor.carrier(&smtp, helo));
            if let Some((inspector, carrier)) = inspector.zip(carrier) {
                doctor.attempt(|doctor| {
                    doctor.round_trip(inspector, carrier, &folder, &junk.unwrap_or_default(), patience)
                });
            }
        }
    }
    Ok(())
}

impl Doctor<'_> {
    fn attempt<T>(&mut self, test: impl FnOnce(&mut Self) -> Result<T, Error>) -> Option<T> {
        test(self).map_err(|error| (self.on_finding)(Finding::Broken(error.to_string()))).ok()
    }

    fn passed(&mut self, what: String) {
        (self.on_finding)(Finding::Ok(what));
    }

    fn scenarios(&mut self) -> Result<(), Error> {
        let Some(folder) = self.config.scenarios_folder() else { return Ok(()) };
        let names: Vec<_> = scenarios::load(&folder)?.all().iter().map(|scenario| scenario.name.clone()).collect();
        self.passed(report::render("house.offered", json!({"names": names})));
        for path in scenarios::passed_over(&folder) {
            (self.on_finding)(Finding::Warning(report::render("house.passed_over", json!({"path": path}))));
        }
        Ok(())
    }

    fn data(&mut self) -> Result<(), Error> {
        let data = &self.config.data;
        if !folder::has_database(data) {
            let mut inbox = open_inbox(
                &self.config.mail_settings()?,
                Access::Guest { first_run: Timestamp::EPOCH },
                None,
                &Waker::default(),
            );
            // Trouble with the mailbox is told in its own place.
            if let Ok(Err(lost @ Error::Operator(_))) =
                inbox.as_mut().map(|it| require_no_earlier_judge(self.config, &mut **it))
            {
                return Err(lost);
            }
        }
        let key = keyring(data, false)?.current.public();
        is_writable(data)?;
        store::require_room(data, 0).map_err(StoreError::from)?;
        self.passed(format!("the data folder {} can be written, and the judge's key is {key}", data.display()));
        if self.config.policy().is_ok_and(|policy| policy.operator.is_empty()) {
            (self.on_finding)(Finding::Warning(report::render("operator.unnamed", ())));
        }
        for path in [data.join("judge.key"), data.join("keys"), folder::database(data)] {
            if path.metadata().is_ok_and(|about| about.permissions().mode() & 0o077 != 0) {
                (self.on_finding)(Finding::Warning(format!(
                    "other users can read {}; run `chmod go=` on it",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    fn database(&mut self) -> Result<(), Error> {
        let data = &self.config.data;
        if !folder::has_database(data) {
            return Ok(());
        }
        let _no_compaction = folder::Lock::shared(data);
        let clock = match store::open(&folder::database(data)) {
            // A judge is running on it.
            Err(StoreError::Locked(_)) => return Ok(()),
            store => store::clock_state::load(&store?)?.unwrap_or_default(),
        };
        self.passed("the database opens".to_owned());
        let behind = clock.last.since(now().shifted(clock.correction));
        if behind > health::GRACE_PERIOD {
            let how = health::describe_offset(-behind.0.cast_signed());
            (self.on_finding)(Finding::Warning(format!(
                "this machine's clock is {how} by the judge's last run; check that it is right"
            )));
        }
        Ok(())
    }

    fn maildir(&mut self, root: &Path) -> Result<(), Error> {
        Maildir::open(root, Access::Guest { first_run: Timestamp::EPOCH })?;
        is_writable(&root.join("tmp"))?;
        self.passed(format!("the Maildir {} can be written", root.display()));
        Ok(())
    }

    fn mailbox<'i>(&mut self, imap: &'i Account, folder: &str) -> Result<Inspector<'i>, Error> {
        let mut inspector = Inspector::begin(imap)?;
        self.logged_in(imap, "imap");
        let Some(unread) = inspector.count(folder, "UNSEEN NOT HEADER X-Galloper-Kind doctor")? else {
            return Err(unopened(&mut inspector, folder, "folder")?);
        };
        for alert in inspector.alerts() {
            (self.on_finding)(Finding::Warning(format!("the server warns: {alert}")));
        }
        let how =
            if inspector.can_idle() { "will tell of new mail at once" } else { "has no IDLE, so it will be polled" };
        self.passed(format!("the folder {folder} opens, and the server {how}"));
        if unread > 0 && !folder::database(&self.config.data).exists() {
            (self.on_finding)(Finding::Warning(format!(
                "the folder has unread mail ({unread}), and the judge will answer any that is less than a week old and holds a command; mark as read what is not for it"
            )));
        }
        Ok(inspector)
    }

    /// Gives the junk folders.
    fn junk(&mut self, inspector: &mut Inspector, configured: Option<&str>, inbox: &str) -> Result<Vec<String>, Error> {
        let folders = inspector.junk_folders(configured, inbox)?;
        for junk in configured.into_iter().chain(folders.iter().map(String::as_str)) {
            if inspector.refusal(junk).is_some() {
                return Err(unopened(inspector, junk, "junk")?);
            }
        }
        (self.on_finding)(if folders.is_empty() {
            Finding::Warning("no junk folder was found; if there is one, name it in `junk` under [imap]".to_owned())
        } else {
            Finding::Ok(format!("players' replies will also be looked for in {}", folders.join(" and ")))
        });
        Ok(folders)
    }

    fn carrier(&mut self, smtp: &Account, helo: Option<String>) -> Result<SmtpCarrier, Error> {
        let mut carrier = SmtpCarrier::new(smtp.clone(), self.config.address.clone(), helo);
        carrier.connect()?;
        self.logged_in(smtp, "smtp");
        Ok(carrier)
    }

    fn logged_in(&mut self, account: &Account, section: &str) {
        let wire = if account.security == Security::None { "is on this machine" } else { "has a good certificate" };
        let login = account
            .login
            .as_ref()
            .map_or("was asked for no login".to_owned(), |it| format!("takes the login of {}", it.user));
        self.passed(format!("{} {wire}, and {login}", account.describe(section)));
    }

    fn round_trip(
        &mut self,
        mut inspector: Inspector,
        mut carrier: SmtpCarrier,
        inbox: &str,
        junk: &[String],
        patience: Duration,
    ) -> Result<(), Error> {
        let me = &self.config.address;
        let test = TestMail::new(&self.config.address)?;
        if let Delivery::Refused(refusal) = carrier.send(0, me, &test.to_bytes())? {
            let answer = refusal.answer;
            return Err(Error::Operator(format!(
                "a mail to {me} was not taken ({answer}); check `address`, and the login under [smtp]"
            )));
        }
        let start = Instant::now();
        loop {
            for folder in [inbox].into_iter().chain(junk.iter().map(String::as_str)) {
                let Some(arrival) = inspector.newest(folder, &test.query())? else { continue };
                (self.on_finding)(if folder == inbox {
                    Finding::Ok(format!("a mail from the judge to itself has arrived in {folder}"))
                } else {
                    Finding::Broken(format!(
                        "a mail from the judge to itself was filed as junk, in {folder}; the judge takes only replies from there, so add a filter that keeps all mail out of it"
                    ))
                });
                for finding in test.compare(&arrival) {
                    (self.on_finding)(finding);
                }
                return Ok(());
            }
            if start.elapsed() >= patience {
                return Err(self.not_arrived(&mut inspector, inbox, &test.query())?);
            }
            std::thread::sleep(Duration::from_millis(500));
        }
    }

    fn not_arrived(&self, inspector: &mut Inspector, folder: &str, query: &str) -> Result<Error, MailError> {
        let mut found = Vec::new();
        for other in inspector.folders()? {
            if inspector.count(&other, query)?.is_some_and(|mails| mails > 0) {
                found.push(other);
            }
        }
        let cure = if found.is_empty() {
            format!("check that [imap] is the mailbox of {}, or allow longer with --wait", self.config.address)
        } else {
            format!("it is in {found:?}; check the mailbox's filters and spam settings, or set `folder`")
        };
        Ok(Error::Operator(format!("a mail from the judge to itself has not arrived in {folder}; {cure}")))
    }
}

/// `key` is the one that names such a folder.
fn unopened(inspector: &mut Inspector, folder: &str, key: &str) -> Result<Error, MailError> {
    let answer = inspector.refusal(folder).unwrap_or_default();
    let folders = inspector.folders()?;
    Ok(Error::Operator(if folders.is_empty() || folders.iter().any(|it| it == folder) {
        format!(
            "the server will not open the folder {folder:?} ({answer}); check that IMAP is turned on for this mailbox, or try later"
        )
    } else {
        format!("there is no folder {folder:?}; set `{key}` under [imap] to one of {folders:?}")
    }))
}

fn is_writable(folder: &Path) -> Result<(), Error> {
    let written =
        tempfile::tempfile_in(folder).and_then(|mut file| std::io::Write::write_all(&mut file, &[0; 1 << 16]));
    written.map_err(|error| {
        Error::Operator(format!("{} cannot be written ({error}); check its owner and the disk", folder.display()))
    })
}
