//! A second left to watch its player's mailbox.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use mail_parser::MessageParser;

use super::{Backoff, Clerk, Error, entropy};
use crate::dice::Digest;
use crate::evidence::{Dispatch, Papers};
use crate::mail::{self, Account, Arrival, Outgoing};
use crate::notation::{Address, Command, GameId};
use crate::record::PublicKey;
use crate::report;
use crate::second::{Balk, Second, Word};
use crate::store::{Parcel, Store, StoreError, Transaction};

pub struct Deputy {
    pub address: Address,
    pub judge: Address,
    pub key: Option<PublicKey>,
    pub sent: SentMail,
    pub second: Second,
    pub store: Store,
    /// For each mail that still waits for an answer, when to look at it again.
    pub retries: BTreeMap<String, (u64, Backoff)>,
}

/// Where the player's mail program keeps what he has sent.
pub enum SentMail {
    Folder(Account, String),
    Path(PathBuf),
}

impl Clerk for Deputy {
    /// Only files the judge's mail, so that nothing is lost if it cannot be answered yet.
    fn handle(&mut self, arrival: &Arrival, now: u64) -> Result<(), StoreError> {
        let identity = Digest::of(&arrival.raw);
        let mut transaction = Transaction::default();
        let is_for_me = self.read(&arrival.raw).is_some_and(|dispatch| dispatch.whole_record().is_some());
        if is_for_me && !self.store.has_handled(identity)? {
            transaction.handled(identity, now);
            transaction.set_aside(identity, &arrival.raw);
        } else if arrival.bookmark.is_none() {
            return Ok(());
        }
        arrival.bookmark.iter().for_each(|bookmark| transaction.bookmark(bookmark));
        self.store.commit(transaction)
    }

    fn tend(&mut self, now: u64) -> Result<Duration, Error> {
        let mut waiting = Vec::new();
        for filed in self.store.aside() {
            let (name, raw) = filed?;
            waiting.extend(self.read(&raw).map(|dispatch| (name, dispatch)));
        }
        waiting.sort_by_key(|(_, dispatch)| dispatch.voucher.receipt.entries);
        for (name, dispatch) in waiting {
            if self.retries.get(&name).is_none_or(|(at, _)| *at <= now) {
                self.consider(name, &dispatch, now)?;
            }
        }
        let next = self.retries.values().map(|(at, _)| at.saturating_sub(now)).min();
        Ok(next.map_or(Duration::MAX, Duration::from_secs))
    }
}

impl Deputy {
    fn read(&self, raw: &[u8]) -> Option<Dispatch> {
        let dispatch = Dispatch::read(&MessageParser::default().parse(raw)?)?;
        let is_the_judges =
            dispatch.from.as_ref() == Some(&self.judge) && self.key.is_none_or(|key| key == dispatch.voucher.key);
        (is_the_judges && dispatch.to == self.address).then_some(dispatch)
    }

    fn consider(&mut self, name: String, dispatch: &Dispatch, now: u64) -> Result<(), Error> {
        let (game, fresh) = (&dispatch.voucher.game, entropy().map_err(StoreError::from)?);
        let answer = |papers: &Papers| self.second.answer(dispatch, &Word { papers, confirmed: &[] }, fresh);
        let outcome = match answer(&Papers::default()) {
            Err(Balk::Unconfirmed(_)) => answer(&self.sent_about(game)?),
            outcome => outcome,
        };
        let earlier = self.retries.remove(&name);
        let mut transaction = Transaction::default();
        match outcome {
            Ok(command) => {
                tracing::info!(%game, "answered the judge");
                transaction.post(&self.reply(dispatch, &command, now)?);
            }
            // His mail program may not have filed its copy yet.
            Err(balk @ Balk::Unconfirmed(_)) => {
                let mut backoff = earlier.map(|(_, backoff)| backoff).unwrap_or_default();
                let pause = backoff.next().as_secs();
                tracing::warn!(%game, "{}; looking again in {pause} s", report::reason(&balk.reason()));
                self.retries.insert(name, (now + pause, backoff));
                return Ok(());
            }
            Err(Balk::NothingAsked) => {}
            Err(Balk::Disk(error)) => return Err(StoreError::from(error).into()),
            Err(balk) => tracing::error!(%game, "gave no answer: {}", report::reason(&balk.reason())),
        }
        transaction.discard(&name);
        Ok(self.store.commit(transaction)?)
    }

    fn sent_about(&self, game: &GameId) -> Result<Papers, Error> {
        let mut papers = Papers::default();
        match &self.sent {
            SentMail::Folder(account, folder) => {
                mail::search(account, folder, game.as_str())?.iter().for_each(|raw| papers.add(raw))
            }
            SentMail::Path(path) => papers.gather(path).map_err(|error| {
                Error::Operator(format!("the sent mail in {} cannot be read ({error}); check `sent`", path.display()))
            })?,
        }
        Ok(papers)
    }

    fn reply(&self, dispatch: &Dispatch, command: &Command, now: u64) -> Result<Parcel, StoreError> {
        let mail = Outgoing {
            from: &self.address,
            to: &self.judge,
            subject: format!("Re: {}", dispatch.subject),
            date: now,
            message_id: format!("{:.24}@{}", entropy()?.to_string(), self.address.domain()),
            thread: None,
            answers: dispatch.message_id.as_deref().filter(|id| mail::is_header_safe(id)),
            headers: Vec::new(),
            text: &format!("{command}\n"),
            html: None,
            enclosures: Vec::new(),
        };
        Ok(Parcel { serial: self.store.next_serial()?, to: self.judge.clone(), written: now, raw: mail.as_a_players() })
    }
}
