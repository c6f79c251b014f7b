//! Tries all that a judge will need, and says what to mend. It judges no mail, and marks none.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use super::config::Post;
use super::footing::require_new_ground;
use super::{Config, Error, entropy, home, keyring, now, open_inbox};
use crate::mail::{
    Account, Bell, Carrier, Delivery, MailError, Maildir, Outgoing, Security, SmtpCarrier, Survey, Tenure,
};
use crate::report;

pub enum Finding {
    Sound(String),
    Doubtful(String),
    Broken(String),
}

struct Doctor<'a> {
    config: &'a Config,
    tell: &'a mut dyn FnMut(Finding),
}

/// `patience` is how long the judge's mail to itself may take.
pub fn examine(config: &Config, patience: Duration, tell: &mut dyn FnMut(Finding)) -> Result<(), Error> {
    let (post, _) = (config.post()?, config.policy()?);
    config.use_templates()?;
    let mut doctor = Doctor { config, tell };
    doctor.sound(format!("the configuration is that of a judge at {}", config.address));
    doctor.attempt(Doctor::data);
    match post {
        Post::Maildir { inbox, outbox } => {
            doctor.attempt(|doctor| doctor.maildir(&inbox));
            doctor.attempt(|doctor| doctor.maildir(&outbox));
        }
        Post::Servers { imap, folder, smtp } => {
            let survey = doctor.attempt(|doctor| doctor.mailbox(&imap, &folder));
            let carrier = doctor.attempt(|doctor| doctor.carrier(&smtp));
            if let Some((survey, carrier)) = survey.zip(carrier) {
                doctor.attempt(|doctor| doctor.round_trip(survey, carrier, &folder, patience));
            }
        }
    }
    Ok(())
}

impl Doctor<'_> {
    fn attempt<T>(&mut self, test: impl FnOnce(&mut Self) -> Result<T, Error>) -> Option<T> {
        test(self).map_err(|error| (self.tell)(Finding::Broken(error.to_string()))).ok()
    }

    fn sound(&mut self, what: String) {
        (self.tell)(Finding::Sound(what));
    }

    fn data(&mut self) -> Result<(), Error> {
        let data = &self.config.data;
        if !home::has_database(data) {
            let mut inbox = open_inbox(&self.config.post()?, Tenure::Guest { first_run: 0 }, None, &Bell::default());
            // Trouble with the mailbox is told in its own place.
            if let Ok(Err(lost @ Error::Operator(_))) =
                inbox.as_mut().map(|it| require_new_ground(self.config, &mut **it))
            {
                return Err(lost);
            }
        }
        let key = keyring(data, false)?.current.public();
        is_writable(data)?;
        self.sound(format!("the data folder {} can be written, and the judge's key is {key}", data.display()));
        if self.config.policy().is_ok_and(|policy| policy.operator.is_empty()) {
            (self.tell)(Finding::Doubtful(report::say("operator.unnamed", ())));
        }
        for path in [data.join("judge.key"), data.join("keys"), home::database(data)] {
            if path.metadata().is_ok_and(|about| about.permissions().mode() & 0o077 != 0) {
                (self.tell)(Finding::Doubtful(format!(
                    "other users can read {}; run `chmod go=` on it",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    fn maildir(&mut self, root: &Path) -> Result<(), Error> {
        Maildir::open(root, Tenure::Guest { first_run: 0 })?;
        is_writable(&root.join("tmp"))?;
        self.sound(format!("the Maildir {} can be written", root.display()));
        Ok(())
    }

    fn mailbox<'i>(&mut self, imap: &'i Account, folder: &str) -> Result<Survey<'i>, Error> {
        let mut survey = Survey::begin(imap)?;
        self.logged_in(imap, "imap");
        let Some(unread) = survey.count(folder, "UNSEEN NOT HEADER X-Galloper-Kind doctor")? else {
            let folders = survey.folders()?;
            return Err(Error::Operator(format!(
                "there is no folder {folder:?}; set `folder` under [imap] to one of {folders:?}"
            )));
        };
        let how =
            if survey.can_idle()? { "will tell of new mail at once" } else { "has no IDLE, so it will be polled" };
        self.sound(format!("the folder {folder} opens, and the server {how}"));
        if unread > 0 && !home::database(&self.config.data).exists() {
            (self.tell)(Finding::Doubtful(format!(
                "the folder has unread mail ({unread}), and the judge will answer any that is less than a week old and holds a command; mark as read what is not for it"
            )));
        }
        Ok(survey)
    }

    fn carrier(&mut self, smtp: &Account) -> Result<SmtpCarrier, Error> {
        let mut carrier = SmtpCarrier::new(smtp.clone(), self.config.address.clone());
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
        self.sound(format!("{} {wire}, and {login}", account.describe(section)));
    }

    fn round_trip(
        &mut self,
        mut survey: Survey,
        mut carrier: SmtpCarrier,
        folder: &str,
        patience: Duration,
    ) -> Result<(), Error> {
        let (me, word) = (&self.config.address, format!("{:.12}", entropy().map_err(Error::Output)?.to_string()));
        let mail = Outgoing {
            from: me,
            to: me,
            subject: format!("galloper doctor {word}"),
            date: now(),
            message_id: format!("{word}@{}", me.domain()),
            thread: None,
            answers: None,
            headers: vec![("X-Galloper-Kind", "doctor".to_owned())],
            text: &report::say("operator.test_mail", serde_json::json!({})),
            html: None,
            enclosures: Vec::new(),
        };
        if let Delivery::Deferred(answer) | Delivery::Refused(answer) = carrier.send(0, me, &mail.as_the_judges())? {
            return Err(Error::Operator(format!(
                "a mail to {me} was not taken ({answer}); check `address`, and the login under [smtp]"
            )));
        }
        let (query, start) = (format!("SUBJECT {word}"), Instant::now());
        let mut holds = |folder: &str| Ok::<_, MailError>(survey.count(folder, &query)?.is_some_and(|found| found > 0));
        while !holds(folder)? {
            if start.elapsed() >= patience {
                return Err(self.astray(&mut survey, folder, &query)?);
            }
            std::thread::sleep(Duration::from_millis(500));
        }
        self.sound(format!("a mail from the judge to itself has arrived in {folder}"));
        Ok(())
    }

    fn astray(&self, survey: &mut Survey, folder: &str, query: &str) -> Result<Error, MailError> {
        let mut found = Vec::new();
        for other in survey.folders()? {
            found.extend(survey.count(&other, query)?.filter(|mails| *mails > 0).map(|_| other));
        }
        let cure = match found.is_empty() {
            true => format!("check that [imap] is the mailbox of {}, or allow longer with --wait", self.config.address),
            false => format!("it is in {found:?}; check the mailbox's filters and spam settings, or set `folder`"),
        };
        Ok(Error::Operator(format!("a mail from the judge to itself has not arrived in {folder}; {cure}")))
    }
}

fn is_writable(folder: &Path) -> Result<(), Error> {
    let written =
        tempfile::tempfile_in(folder).and_then(|mut file| std::io::Write::write_all(&mut file, &[0; 1 << 16]));
    written.map_err(|error| {
        Error::Operator(format!("{} cannot be written ({error}); check its owner and the disk", folder.display()))
    })
}
