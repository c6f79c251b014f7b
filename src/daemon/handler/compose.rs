//! Makes a whole mail of each of the judge's notices, with its headers, its proof and its files.

use std::collections::HashMap;
use std::sync::Arc;

use super::state::MailHandler;
use crate::daemon::clock_and_random::random_hex;
use crate::evidence::MailProof;
use crate::judge::{ChangedGame, Effects, Invitation, Mail, Notice, Postscript, Topic, TurnReport};
use crate::letters::{ArticleCache, Letter, RecordAttachment, ReturnAddress};
use crate::mail::{Enclosure, Outgoing};
use crate::notation::{Attachment, GameId};
use crate::record::PlayerId;
use crate::store::{Deadline, QueuedMail, StoreError, games, outbox};
use crate::time::Timestamp;

/// With these limits no letter is larger than a mail that the judge would take itself.
const LONGEST_RECORD: usize = 18 << 20;
/// Past this, a letter has the record attached in their place.
const MOST_UNSENT_BYTES: usize = 1 << 20;

/// What the letters that are written together have in common, and need be made only once.
#[derive(Default)]
struct Shared {
    records: HashMap<GameId, Arc<str>>,
    articles: ArticleCache,
}

/// A letter that is ready for the outbox.
pub struct WrittenLetter {
    pub kind: &'static str,
    pub queued: QueuedMail,
    pub enclosures: Vec<Enclosure>,
}

pub fn compose_letters(
    handler: &MailHandler,
    effects: &Effects,
    mail: Option<&Mail>,
    now: Timestamp,
) -> Result<Vec<WrittenLetter>, StoreError> {
    let serials = effects.notices.iter().map(|_| outbox::next_serial(&handler.store)).collect::<Result<Vec<_>, _>>()?;
    let mut letters = Vec::new();
    let mut postscript = Some(&effects.postscript);
    let mut shared = Shared::default();
    for (notice, serial) in effects.notices.iter().zip(&serials) {
        let (to, seat) = match (notice, mail) {
            (Notice::ToPlayer { game, player, .. }, _) => {
                let changed = &effects.games[*game];
                (changed.game.address(*player), Some((changed, *player)))
            }
            (Notice::ToPerson { to, .. } | Notice::ToReader { to, .. }, _) => (to, None),
            (Notice::ToSender(_), Some(mail)) => (&mail.from, None),
            (Notice::ToSender(_), None) => continue,
        };
        if to.is_nobody() {
            continue;
        }
        let answered = mail.filter(|mail| mail.from == *to || effects.writer.as_ref() == Some(to));
        let late_answer = effects.late_answer.as_ref().filter(|(writer, _)| writer == to);
        let none = Postscript::default();
        let postscript = postscript.take_if(|_| answered.is_some()).unwrap_or(&none);
        let return_address = ReturnAddress { judge: &handler.address, codes: codes(notice, seat) };
        let (letter, proof, enclosures) =
            write_letter(handler, notice.topic(), seat, postscript, &return_address, &mut shared)?;
        let html = letter.html.clone() + &proof.as_ref().map(|proof| proof.comment(to)).unwrap_or_default();
        let mut mail = Outgoing {
            from: &handler.address,
            to,
            subject: letter.subject.clone(),
            date: now,
            message_id: format!("{}@{}", random_hex(16)?, handler.address.domain()),
            thread: None,
            answers: answered.and_then(|mail| mail.message_id.as_deref()).or(late_answer.map(|(_, id)| id.as_str())),
            headers: vec![("X-Galloper-Kind", letter.kind.to_owned())],
            text: &letter.text,
            html: Some((&html, &letter.images)),
        };
        if let Some((changed, player)) = seat {
            address_to_seat(handler, &mut mail, notice.topic(), changed, player);
        }
        mail.headers.extend(proof.iter().flat_map(MailProof::headers));
        if let Topic::Spectator(view) = notice.topic() {
            mail.headers.extend([("X-Galloper-Game", view.id.to_string()), ("X-Galloper-Waiting", "no".to_owned())]);
        }
        if let Topic::Invitation(_) = notice.topic() {
            mail.headers.push(("List-Unsubscribe", format!("<{}>", return_address.unsubscribe_link())));
        }
        if let Notice::ToPerson { pass, .. } = notice {
            mail.message_id = format!("{pass}.{}", mail.message_id);
        }
        let mut queued = QueuedMail::new(*serial, to.clone(), now, mail.as_the_judges());
        queued.can_wait = effects.can_wait(notice);
        queued.deadlines = deadlines(effects, notice, &serials);
        if let Topic::Report(TurnReport { free_game: Some(free_game_report), speaker, .. }) = notice.topic() {
            queued.files_from = Some(*speaker).filter(|_| !free_game_report.files.is_empty());
        }
        letters.push(WrittenLetter { kind: letter.kind, queued, enclosures });
    }
    Ok(letters)
}

/// As they end the letter's subject.
fn codes(notice: &Notice, seat: Option<(&ChangedGame, PlayerId)>) -> String {
    let token = seat.map(|(changed, player)| changed.game.current_token(player));
    match (notice, notice.topic(), token) {
        (_, Topic::Doubt { code: Some(guess), .. }, Some(token)) => format!(" ({guess}) [{token}]"),
        (.., Some(token)) => format!(" [{token}]"),
        (Notice::ToPerson { pass, .. }, ..) => format!(" [{pass}]"),
        _ => String::new(),
    }
}

/// With its proof, if it goes to a player, and its files.
fn write_letter(
    handler: &MailHandler,
    topic: &Topic,
    seat: Option<(&ChangedGame, PlayerId)>,
    postscript: &Postscript,
    return_address: &ReturnAddress,
    shared: &mut Shared,
) -> Result<(Letter, Option<MailProof>, Vec<Enclosure>), StoreError> {
    let Some((changed @ ChangedGame { game, .. }, player)) = seat else {
        let letter = Letter::new(topic, None, postscript, None, &handler.policy, return_address, &mut shared.articles);
        let mut enclosures = letters_own_files(&letter);
        if let Topic::Spectator(view) = topic
            && let Some(record) = view.record.as_deref().filter(|record| record.len() <= LONGEST_RECORD)
        {
            let record = shared.records.entry(view.id.clone()).or_insert_with(|| record.into());
            enclosures.push(record_file(&view.id, record));
        }
        return Ok((letter, None, enclosures));
    };
    let unsent = unsent_entries(handler, changed, player)?;
    let mut text = None;
    let mut record = None;
    if unsent.is_none() || Letter::may_need_record(topic, game, player) {
        // The opening of an umpire's secrets can add more than a mail holds. That is not put in memory a second time.
        let is_new_part_too_long = changed.pending.entries.iter().map(String::len).sum::<usize>() > LONGEST_RECORD;
        if !is_new_part_too_long && !shared.records.contains_key(game.id()) {
            shared.records.insert(game.id().clone(), changed.record(&handler.store)?.into());
        }
        match shared.records.get(game.id()) {
            Some(whole) if whole.len() <= LONGEST_RECORD => {
                text = Some(whole);
                record = Some(RecordAttachment::Enclosed(whole));
            }
            whole => record = Some(RecordAttachment::TooLong(whole.map(|whole| &**whole))),
        }
    }
    let letter = Letter::new(
        topic,
        Some((game, player)),
        postscript,
        record,
        &handler.policy,
        return_address,
        &mut shared.articles,
    );

    let mut enclosures = letters_own_files(&letter);
    if let Some(text) = text
        && (letter.encloses_record || unsent.is_none())
    {
        enclosures.push(record_file(game.id(), text));
    }
    if let Topic::Report(TurnReport { free_game: Some(free_game_report), .. }) = topic {
        let bytes = |file: &Attachment| file.bytes.clone().unwrap_or_default();
        enclosures
            .extend(free_game_report.files.iter().map(|it| file(media_type(&it.name), it.name.clone(), bytes(it))));
    }
    let losses = letter.losses.as_deref().map(str::as_bytes);
    enclosures.extend(losses.map(|json| file("application/json", format!("{}.json", game.id()), json.into())));
    let proof = MailProof::of(game, player, letter.kind, unsent.unwrap_or_default());
    Ok((letter, Some(proof), enclosures))
}

/// The entries that no mail has carried to this player, unless they are too many.
fn unsent_entries(
    handler: &MailHandler,
    changed: &ChangedGame,
    player: PlayerId,
) -> Result<Option<Vec<String>>, StoreError> {
    let new = &changed.pending.entries;
    let count = changed.unsent_entries[player];
    let is_too_long = |entries: &[String]| entries.iter().map(String::len).sum::<usize>() > MOST_UNSENT_BYTES;
    let of_the_new = &new[new.len().saturating_sub(count)..];
    if is_too_long(of_the_new) {
        return Ok(None);
    }
    let mut entries = match count - of_the_new.len() {
        0 => Vec::new(),
        older => games::last_entries(
            &handler.store,
            changed.game.id(),
            older,
            changed.game.ledger.head().0 - new.len() as u64,
        )?,
    };
    entries.extend_from_slice(of_the_new);
    Ok(Some(entries).filter(|entries| !is_too_long(entries)))
}

/// Adds the player's thread, with his token in it.
fn address_to_seat(
    handler: &MailHandler,
    mail: &mut Outgoing,
    topic: &Topic,
    ChangedGame { game, .. }: &ChangedGame,
    player: PlayerId,
) {
    let token = game.current_token(player);
    let invitation = format!("{}.invitation@{}", game.first_token(player), handler.address.domain());
    if let Topic::Doubt { code: Some(code), .. } = topic {
        mail.message_id = format!("{code}.{}", mail.message_id);
    }
    (mail.message_id, mail.thread) = match topic {
        Topic::Invitation(Invitation::Whole | Invitation::Bare) => (invitation, None),
        _ => (format!("{token}.{}", mail.message_id), Some(invitation)),
    };
    let waiting = if game.ledger.waits_for(player) { "yes" } else { "no" };
    mail.headers.extend([("X-Galloper-Game", game.id().to_string()), ("X-Galloper-Waiting", waiting.to_owned())]);
}

/// `serials` are those of the effects' notices.
fn deadlines(effects: &Effects, notice: &Notice, serials: &[u64]) -> Vec<Deadline> {
    let Notice::ToPlayer { game: index, player: reader, .. } = notice else { return Vec::new() };
    let game = &effects.games[*index].game;
    let deadline = |player: PlayerId| {
        let is_his =
            |it: &Notice| matches!(it, Notice::ToPlayer { game, player: to, .. } if (game, *to) == (index, player));
        let letter = effects.notices.iter().position(is_his).map(|place| serials[place]);
        Some(Deadline { player, shown: game.deadline_shown(player, *reader)?, letter })
    };
    game.players().filter_map(deadline).collect()
}

fn file(media_type: &str, name: String, bytes: Arc<[u8]>) -> Enclosure {
    Enclosure { media_type: media_type.to_owned(), name, bytes }
}

fn record_file(id: &GameId, record: &Arc<str>) -> Enclosure {
    file("text/plain", format!("{id}.txt"), record.clone().into())
}

fn letters_own_files(letter: &Letter) -> Vec<Enclosure> {
    let overflow = letter.overflow.clone().map(|text| file("text/plain", Letter::OVERFLOW.to_owned(), text.into()));
    let scenario =
        letter.scenario.as_ref().map(|(name, text)| file("text/plain", name.clone(), text.as_bytes().into()));
    overflow.into_iter().chain(scenario).collect()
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
