//! One mail, from its bytes to one transaction.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::{Clerk, Error, entropy};
use crate::dice::Digest;
use crate::evidence::Dispatch;
use crate::judge::{Cabinet, Decision, Desk, Game, Notice, Post, Token, Touched};
use crate::mail::{Arrival, Incoming, LARGEST_MAIL, Outgoing};
use crate::notation::{Address, GameId};
use crate::reason::reason;
use crate::record::Keyring;
use crate::report::Letter;
use crate::store::{Parcel, Store, StoreError, Transaction};

/// A long thread names many mails; the newest and the first are enough.
const MOST_TOKENS: usize = 8;

pub struct Office {
    pub address: Address,
    pub store: Store,
    pub keys: Keyring,
    pub days_for_a_link: u32,
}

impl Clerk for Office {
    /// An error is the disk's, and nothing has been done. Any other trouble sets the mail aside.
    fn handle(&mut self, arrival: &Arrival, now: u64) -> Result<(), StoreError> {
        let mail = catch_unwind(|| Incoming::parse(&arrival.raw, arrival.name.as_deref())).ok();
        let identity = mail.as_ref().map_or_else(|| Digest::of(&arrival.raw), |mail| mail.identity);
        let mut transaction = if self.store.has_handled(identity)? {
            tracing::info!("passed over a mail that was handled before");
            Transaction::default()
        } else {
            let mut transaction = match mail {
                Some(mail) => self.judge(mail, arrival, now)?,
                None => set_aside(Transaction::default(), identity, arrival, "it could not be parsed"),
            };
            transaction.handled(identity, now);
            transaction
        };
        if let Some(bookmark) = &arrival.bookmark {
            transaction.bookmark(bookmark);
        }
        self.store.commit(transaction)
    }

    fn tend(&mut self, now: u64) -> Result<Duration, Error> {
        while let Some((time, id, note)) = self.store.first_due()? {
            if time > now {
                return Ok(Duration::from_secs(time - now));
            }
            let held = self.store.outbox().map(|parcel| Ok(parcel?.to)).collect::<Result<Vec<_>, StoreError>>()?;
            let game = self.store.game(&id).unwrap_or_else(|error| {
                tracing::error!("{error}");
                None
            });
            let decision = game.map(|game| self.desk(now).expire(game, |address| held.contains(address)));
            let (mut transaction, kinds) = self.enact(&decision.unwrap_or_default(), None, now)?;
            if !kinds.is_empty() {
                tracing::info!(game = %id, answers = %kinds.join(","), "a link is late");
            }
            transaction.discard(&note);
            self.store.commit(transaction)?;
        }
        Ok(Duration::MAX)
    }
}

impl Office {
    fn desk(&self, now: u64) -> Desk<'_> {
        Desk { address: &self.address, keys: &self.keys, now, days_for_a_link: self.days_for_a_link }
    }

    fn judge(&self, mail: Incoming, arrival: &Arrival, now: u64) -> Result<Transaction, StoreError> {
        let Some(from) = mail.from.filter(|from| *from != self.address) else {
            tracing::info!("passed over an automatic mail");
            return Ok(Transaction::default());
        };
        let mut tokens: Vec<_> = mail.threading.iter().flat_map(|text| Token::find_in(text)).collect();
        tokens.dedup();
        if tokens.len() > MOST_TOKENS {
            tokens.drain(MOST_TOKENS / 2..tokens.len() - MOST_TOKENS / 2);
        }
        let too_large = reason!("mail.too_large", megabytes = LARGEST_MAIL >> 20);
        let texts = if arrival.is_oversized { Err(too_large) } else { mail.texts };
        let mut post =
            Post { from, name: mail.name, message_id: mail.message_id, hash: Digest::of(&arrival.raw), tokens, texts };

        let trouble = match catch_unwind(AssertUnwindSafe(|| self.answer(&post, now))) {
            Ok(Err(damage @ StoreError::Damaged(_))) => damage.to_string(),
            Ok(outcome) => return outcome,
            Err(_) => "the judge has a bug; please report it".to_owned(),
        };
        (post.tokens, post.texts) = (Vec::new(), Err(reason!("mail.set_aside")));
        Ok(set_aside(self.answer(&post, now)?, mail.identity, arrival, &trouble))
    }

    fn answer(&self, post: &Post, now: u64) -> Result<Transaction, StoreError> {
        let decision = self.desk(now).decide(post, &self.store)?;
        let (transaction, kinds) = self.enact(&decision, Some(post), now)?;
        let games: Vec<_> = decision.games.iter().map(|touched| touched.game.id().as_str()).collect();
        tracing::info!(from = %post.from, game = %games.join(","), answers = %kinds.join(","), "judged a mail");
        Ok(transaction)
    }

    /// Also gives the kinds of the letters, for the log.
    fn enact(
        &self,
        decision: &Decision,
        post: Option<&Post>,
        now: u64,
    ) -> Result<(Transaction, Vec<&'static str>), StoreError> {
        let (mut transaction, mut kinds) = (Transaction::default(), Vec::new());
        for Touched { game, minutes, .. } in decision.games.iter().filter(|touched| touched.is_changed) {
            transaction.game(game, minutes)?;
        }
        for notice in &decision.notices {
            let (matter, seat, to) = match (notice, post) {
                (Notice::ToPlayer { game, player, matter }, _) => {
                    let touched = &decision.games[*game];
                    (matter, Some((touched, *player)), touched.game.address(*player))
                }
                (Notice::ToSender(matter), Some(post)) => (matter, None, &post.from),
                (Notice::ToSender(_), None) => continue,
            };
            let letter = Letter::new(matter, seat.map(|(touched, player)| (&touched.game, player)));
            let mut mail = Outgoing {
                from: &self.address,
                to,
                subject: letter.subject.clone(),
                date: now,
                message_id: format!("{:.16}@{}", entropy()?.to_string(), self.address.domain()),
                thread: None,
                answers: post.filter(|post| post.from == *to).and_then(|post| post.message_id.as_deref()),
                headers: vec![("X-Galloper-Kind", letter.kind.to_owned())],
                text: &letter.text,
                html: Some(&letter.html),
                enclosures: Vec::new(),
            };
            if let Some((touched, player)) = seat {
                self.address_to_seat(&mut mail, &letter, touched, player)?;
            }
            transaction.post(&Parcel {
                serial: self.store.next_serial()?,
                to: to.clone(),
                written: now,
                raw: mail.as_the_judges(),
            });
            kinds.push(letter.kind);
        }
        Ok((transaction, kinds))
    }

    /// Adds the player's token, his thread, and his proof.
    fn address_to_seat(
        &self,
        mail: &mut Outgoing,
        letter: &Letter,
        touched: &Touched,
        player: usize,
    ) -> Result<(), StoreError> {
        let Touched { game, minutes, untold, .. } = touched;
        let token = game.current_token(player);
        let invitation = format!("{}.invitation@{}", game.first_token(player), self.address.domain());
        mail.subject = format!("{} [{token}]", mail.subject);
        (mail.message_id, mail.thread) = match letter.kind {
            "invitation" => (invitation, None),
            _ => (format!("{token}.{}", mail.message_id), Some(invitation)),
        };
        let waiting = if game.ledger.waits_for(player) { "yes" } else { "no" };
        let (proof, is_complete) = Dispatch::headers(game, player, &untold[player]);
        mail.headers.extend([("X-Galloper-Game", game.id().to_string()), ("X-Galloper-Waiting", waiting.to_owned())]);
        mail.headers.extend(proof);
        if letter.encloses_record || !is_complete {
            let record = self.store.record(game.id())?.unwrap_or_default() + &minutes.page();
            mail.enclosures.push(("text/plain", format!("{}.txt", game.id()), record));
        }
        mail.enclosures
            .extend(letter.losses.clone().map(|json| ("application/json", format!("{}.json", game.id()), json)));
        Ok(())
    }
}

fn set_aside(mut transaction: Transaction, identity: Digest, arrival: &Arrival, trouble: &str) -> Transaction {
    tracing::error!("set aside the mail {identity}: {trouble}");
    transaction.set_aside(identity, &arrival.raw);
    transaction
}

impl Cabinet for Store {
    type Error = StoreError;

    fn game(&self, id: &GameId) -> Result<Option<Game>, StoreError> {
        self.game(id)
    }

    fn record(&self, id: &GameId) -> Result<Option<String>, StoreError> {
        self.record(id)
    }

    fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>, StoreError> {
        self.games_of(address)
    }

    fn entropy(&self) -> Result<Digest, StoreError> {
        Ok(entropy()?)
    }
}
