//! A decision as one transaction: its changes, and its notices as mail in the outbox.

use super::entropy;
use super::office::Office;
use crate::evidence::Dispatch;
use crate::judge::{Decision, Invitation, Matter, News, Notice, Post, Postscript, Touched};
use crate::mail::Outgoing;
use crate::notation::Attachment;
use crate::report::Letter;
use crate::store::{Parcel, StoreError, Transaction};

impl Office {
    /// `post` is the mail that caused it, if one did. Gives the kinds of the letters, for the log.
    pub fn enact(
        &self,
        decision: &mut Decision,
        post: Option<&Post>,
        transaction: &mut Transaction,
        now: u64,
    ) -> Result<String, StoreError> {
        decision.await_the_automaton(post.and_then(|post| post.message_id.as_deref()));
        self.desk(now).reckon(decision, &self.store)?;
        decision.settle(&self.store, now)?;
        decision.write_memos(&self.store)?;
        decision.memos.iter().try_for_each(|memo| self.store.add_memo(memo, transaction, now))?;
        transaction.decision(decision)?;
        decision.forgotten.iter().try_for_each(|address| self.store.forget(address, transaction))?;
        let (mut kinds, mut postscript) = (Vec::new(), Some(&decision.postscript));
        for notice in &decision.notices {
            let (to, seat) = match (notice, post) {
                (Notice::ToPlayer { game, player, .. }, _) => {
                    let touched = &decision.games[*game];
                    (touched.game.address(*player), Some((touched, *player)))
                }
                (Notice::ToPerson { to, .. } | Notice::ToReader { to, .. }, _) => (to, None),
                (Notice::ToSender(_), Some(post)) => (&post.from, None),
                (Notice::ToSender(_), None) => continue,
            };
            if to.is_nobody() {
                continue;
            }
            let answered = post.filter(|post| post.from == *to || decision.writer.as_ref() == Some(to));
            let late_answer = decision.late_answer.as_ref().filter(|(writer, _)| writer == to);
            let none = Postscript::default();
            let postscript = postscript.take_if(|_| answered.is_some()).unwrap_or(&none);
            let is_report = matches!(notice.matter(), Matter::Report(_));
            let closed = seat.filter(|(touched, _)| is_report && touched.game.ledger.is_finished());
            let record = closed.map(|(touched, _)| touched.record(&self.store)).transpose()?;
            let game = seat.map(|(touched, player)| (&touched.game, player));
            let letter = Letter::new(notice.matter(), game, postscript, record.as_deref(), &self.policy);
            let mut mail = Outgoing {
                from: &self.address,
                to,
                subject: letter.subject.clone(),
                date: now,
                message_id: format!("{:.16}@{}", entropy()?.to_string(), self.address.domain()),
                thread: None,
                answers: answered
                    .and_then(|post| post.message_id.as_deref())
                    .or(late_answer.map(|(_, id)| id.as_str())),
                headers: vec![("X-Galloper-Kind", letter.kind.to_owned())],
                text: &letter.text,
                html: Some((&letter.html, &letter.plates)),
                enclosures: Vec::new(),
            };
            if let Some((touched, player)) = seat {
                self.address_to_seat(&mut mail, &letter, notice.matter(), touched, player)?;
            }
            if let Matter::Sight(sight) = notice.matter() {
                mail.headers
                    .extend([("X-Galloper-Game", sight.id.to_string()), ("X-Galloper-Waiting", "no".to_owned())]);
                let name = format!("{}.txt", sight.id);
                mail.enclosures.extend(sight.record.clone().map(|record| ("text/plain", name, record.into())));
            }
            if let Notice::ToPerson { pass, .. } = notice {
                mail.subject = format!("{} [{pass}]", mail.subject);
                mail.message_id = format!("{pass}.{}", mail.message_id);
            }
            let raw = mail.as_the_judges();
            let (serial, can_wait) = (self.store.next_serial()?, decision.can_wait(notice));
            transaction.post(&Parcel { serial, to: to.clone(), written: now, can_wait, raw });
            kinds.push(letter.kind);
        }
        Ok(kinds.join(","))
    }

    /// Adds the player's token, his thread, and his proof.
    fn address_to_seat(
        &self,
        mail: &mut Outgoing,
        letter: &Letter,
        matter: &Matter,
        touched: &Touched,
        player: usize,
    ) -> Result<(), StoreError> {
        let Touched { game, untold, .. } = touched;
        let token = game.current_token(player);
        let invitation = format!("{}.invitation@{}", game.first_token(player), self.address.domain());
        mail.subject = format!("{} [{token}]", mail.subject);
        (mail.message_id, mail.thread) = match matter {
            Matter::Invitation(Invitation::Whole | Invitation::Bare) => (invitation, None),
            _ => (format!("{token}.{}", mail.message_id), Some(invitation)),
        };
        let waiting = if game.ledger.waits_for(player) { "yes" } else { "no" };
        let (proof, is_complete) = Dispatch::headers(game, player, &untold[player]);
        mail.headers.extend([("X-Galloper-Game", game.id().to_string()), ("X-Galloper-Waiting", waiting.to_owned())]);
        mail.headers.extend(proof);
        if letter.encloses_record || !is_complete {
            mail.enclosures.push(("text/plain", format!("{}.txt", game.id()), touched.record(&self.store)?.into()));
        }
        if let Matter::Report(News { packet: Some(packet), .. }) = matter {
            let bytes = |file: &Attachment| file.bytes.as_deref().unwrap_or_default().to_vec();
            mail.enclosures.extend(packet.files.iter().map(|it| (media_type(&it.name), it.name.clone(), bytes(it))));
        }
        mail.enclosures
            .extend(letter.losses.clone().map(|json| ("application/json", format!("{}.json", game.id()), json.into())));
        Ok(())
    }
}

/// By the name alone, and only for what a phone can show safely. The sender's own word for it is not passed on.
fn media_type(name: &str) -> &'static str {
    match &*name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase() {
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "pdf" => "application/pdf",
        _ => "application/octet-stream",
    }
}
