//! The passes that a mailbox has been sent. An ordinary one shows who is writing. A confirmation does
//! that too, and also allows one command, once.

use serde::{Deserialize, Serialize};

use super::reply_codes::Pass;
use crate::time::{DAY, MONTH, Timestamp};

const MOST_CONFIRMATIONS: usize = 8;

/// Oldest first.
#[derive(Default, Serialize, Deserialize)]
pub struct IssuedPasses(Vec<Issued>);

#[derive(Serialize, Deserialize)]
struct Issued {
    pass: Pass,
    at: Timestamp,
    confirms: Option<String>,
}

impl IssuedPasses {
    pub fn has_any(&self, shown: &[Pass], now: Timestamp) -> bool {
        self.among(shown, now).next().is_some()
    }

    /// The commands that these allow.
    pub fn confirmed<'a>(&'a self, shown: &'a [Pass], now: Timestamp) -> impl Iterator<Item = &'a str> {
        self.among(shown, now).filter_map(|issued| issued.confirms.as_deref())
    }

    /// The pass for a letter. One serves for a day's letters, so that no flood can fill the list.
    pub fn issue(&mut self, confirms: Option<&str>, fresh: Pass, now: Timestamp) -> Pass {
        self.0.retain(|issued| now < issued.at + MONTH);
        if let Some(todays) =
            self.0.iter().find(|issued| issued.confirms.as_deref() == confirms && now < issued.at + DAY)
        {
            return todays.pass.clone();
        }
        self.0.push(Issued { pass: fresh.clone(), at: now, confirms: confirms.map(str::to_owned) });
        let mut confirmations = self.0.iter().enumerate().rev().filter(|(_, issued)| issued.confirms.is_some());
        if let Some((oldest, _)) = confirmations.nth(MOST_CONFIRMATIONS) {
            self.0.remove(oldest);
        }
        fresh
    }

    pub fn use_up(&mut self, command: &str) {
        self.0.retain(|issued| issued.confirms.as_deref() != Some(command));
    }

    pub fn spend(&mut self, shown: &[Pass]) {
        self.0.retain(|issued| !shown.contains(&issued.pass));
    }

    fn among<'a>(&'a self, shown: &'a [Pass], now: Timestamp) -> impl Iterator<Item = &'a Issued> {
        self.0.iter().filter(move |issued| shown.contains(&issued.pass) && now < issued.at + MONTH)
    }
}
