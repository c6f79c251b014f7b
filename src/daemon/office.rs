//! One mail, from its bytes to one transaction.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::entropy;
use crate::dice::Digest;
use crate::judge::{Cabinet, Decision, Desk, Game, Notice, Post, Token, Touched};
use crate::mail::{Arrival, Incoming, LARGEST_MAIL, Outgoing};
use crate::notation::{Address, GameId};
use crate::reason::reason;
use crate::record::SigningKey;
use crate::report::Letter;
use crate::store::{Parcel, Store, StoreError, Transaction};

/// A long thread names many mails; the newest and the first are enough.
const MOST_TOKENS: usize = 8;

pub struct Office {
    pub address: Address,
    pub store: Store,
    pub key: SigningKey,
}

impl Office {
    /// An error is the disk's, and nothing has been done. Any other trouble sets the mail aside.
    pub fn handle(&self, arrival: &Arrival, now: u64) -> Result<(), StoreError> {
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
        let texts = if arrival.is_oversized { Err(too_large) } else { Ok(mail.texts) };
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
        let decision = Desk { address: &self.address, key: &self.key }.decide(post, &self.store)?;
        let mut transaction = Transaction::default();
        for Touched { game, minutes, .. } in decision.games.iter().filter(|touched| touched.is_changed) {
            transaction.game(game, minutes)?;
        }
        let mut kinds = Vec::new();
        for notice in &decision.notices {
            let (kind, parcel) = self.parcel(notice, &decision, post, now)?;
            kinds.push(kind);
            transaction.post(&parcel);
        }
        let games: Vec<_> = decision.games.iter().map(|touched| touched.game.id().as_str()).collect();
        tracing::info!(from = %post.from, game = %games.join(","), answers = %kinds.join(","), "judged a mail");
        Ok(transaction)
    }

    fn parcel(
        &self,
        notice: &Notice,
        decision: &Decision,
        post: &Post,
        now: u64,
    ) -> Result<(&'static str, Parcel), StoreError> {
        let (matter, seat, minutes) = match notice {
            Notice::ToPlayer { game, player, matter } => {
                let Touched { game, minutes, .. } = &decision.games[*game];
                (matter, Some((game, *player)), Some(minutes))
            }
            Notice::ToSender(matter) => (matter, None, None),
        };
        let letter = Letter::new(matter, seat);
        let to = seat.map_or(&post.from, |(game, player)| game.address(player));
        let (unique, domain) = (format!("{:.16}", entropy()?.to_string()), self.address.domain());
        let mut mail = Outgoing {
            from: &self.address,
            to,
            subject: letter.subject.clone(),
            date: now,
            message_id: format!("{unique}@{domain}"),
            thread: None,
            answers: post.message_id.as_deref().filter(|_| *to == post.from),
            headers: vec![("X-Galloper-Kind", letter.kind.to_owned())],
            text: &letter.text,
            html: &letter.html,
            enclosures: Vec::new(),
        };
        if let (Some((game, player)), Some(minutes)) = (seat, minutes) {
            let token = game.current_token(player);
            let invitation = format!("{}.invitation@{domain}", game.first_token(player));
            mail.subject = format!("{} [{token}]", letter.subject);
            (mail.message_id, mail.thread) = match letter.kind {
                "invitation" => (invitation, None),
                _ => (format!("{token}.{unique}@{domain}"), Some(invitation)),
            };
            let waiting = if game.ledger.waits_for(player) { "yes" } else { "no" };
            mail.headers
                .extend([("X-Galloper-Game", game.id().to_string()), ("X-Galloper-Waiting", waiting.to_owned())]);
            if letter.encloses_record {
                let record = self.store.record(game.id())?.unwrap_or_default() + &minutes.page();
                mail.enclosures.push(("text/plain", format!("{}.txt", game.id()), record));
            }
            mail.enclosures
                .extend(letter.losses.clone().map(|json| ("application/json", format!("{}.json", game.id()), json)));
        }
        Ok((
            letter.kind,
            Parcel { serial: self.store.next_serial()?, to: to.clone(), written: now, raw: mail.to_bytes() },
        ))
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

    fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>, StoreError> {
        self.games_of(address)
    }

    fn entropy(&self) -> Result<Digest, StoreError> {
        Ok(entropy()?)
    }
}
