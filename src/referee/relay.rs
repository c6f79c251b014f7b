//! Passes what one player wrote to the judge, and keeps what comes of it.

use std::io;

use mail_builder::MessageBuilder;

use super::Error;
use super::challenge::{Lineup, address_of, judges_address};
use super::messages::Message;
use super::saved_game::SavedGame;
use crate::dice::Digest;
use crate::judge::{self, Context, Effects, GuessCode, Mail, Notice, Policy, Postscript, Token, Topic};
use crate::mail::Incoming;
use crate::notation::{Diagnostic, Timing};
use crate::reason::reason;
use crate::record::{DiceMode, Keyring, PlayerId, SigningKey};
use crate::time::Timestamp;

/// A file that came with what a player wrote: its name and its bytes.
pub type Attached = (String, Vec<u8>);

#[derive(PartialEq)]
pub enum Relayed {
    Obeyed,
    /// In whole or in part. His message says why.
    Refused,
}

/// `file` is a scenario, or a game to go on from.
pub fn open(lineup: &Lineup, file: Option<Attached>) -> Result<SavedGame, Error> {
    let mut saved = SavedGame::new(lineup.names().map_err(Error::Unusable)?)?;
    let challenge = lineup.challenge().map_err(Error::Unusable)?;
    let mail = mail_from(&saved, PlayerId::CHALLENGER, &challenge, file.as_slice(), None)?;
    let effects = decide(&saved, &mail)?;
    let Some(changed) = effects.games.first() else {
        let refusal = effects.notices.iter().find_map(|notice| match notice.topic() {
            Topic::Refusal { diagnostic, .. } => Some(diagnostic.clone()),
            Topic::Doubt { account, .. } => account.doubts().next().cloned().map(Box::new),
            _ => None,
        });
        return Err(Error::Refused(refusal.unwrap_or_else(|| Diagnostic::general(reason!("referee.bad_options")))));
    };
    let opening = changed.game.ledger.opening();
    let is_as_asked = opening.challenger_side.as_deref() == changed.game.ledger.state().sides().first().copied();
    if opening.dice == DiceMode::Sealed || opening.timing != Timing::None || !is_as_asked {
        return Err(Error::Unusable(reason!("referee.bad_options")));
    }
    keep(&mut saved, &effects, PlayerId::CHALLENGER)?;
    Ok(saved)
}

pub fn relay(saved: &mut SavedGame, name: &str, text: &str, files: &[Attached]) -> Result<Relayed, Error> {
    let player = saved.player_called(name)?;
    let token = saved.load()?.current_token(player);
    let effects = decide(saved, &mail_from(saved, player, text, files, Some(token))?)?;
    keep(saved, &effects, player)?;
    let is_refusal = |notice: &Notice| {
        matches!(notice.topic(), Topic::Refusal { .. } | Topic::Unread(_) | Topic::Doubt { .. } | Topic::NoOrder { .. })
    };
    Ok(if effects.notices.iter().any(is_refusal) { Relayed::Refused } else { Relayed::Obeyed })
}

/// It is read as any mail is, so that a quotation or a signature is no order.
fn mail_from(
    saved: &SavedGame,
    player: PlayerId,
    text: &str,
    files: &[Attached],
    token: Option<Token>,
) -> io::Result<Mail> {
    let (name, address) = (saved.names[player].as_str(), address_of(player));
    let mut draft = MessageBuilder::new().from((name, address.as_str())).text_body(text);
    for (name, bytes) in files {
        let is_text = name.to_lowercase().ends_with(".txt");
        draft = draft.attachment(
            if is_text { "text/plain" } else { "application/octet-stream" },
            name.as_str(),
            &bytes[..],
        );
    }
    let raw = draft.write_to_vec()?;
    let incoming = Incoming::parse(&raw, None);
    Ok(Mail {
        from: address.parse().map_err(|_| io::ErrorKind::InvalidInput)?,
        name: Some(name.to_owned()),
        message_id: None,
        hash: Digest::of(&raw),
        tokens: token.into_iter().collect(),
        passes: Vec::new(),
        guess_code: saved.guesses[player].as_ref().and_then(|code| GuessCode::answered(std::slice::from_ref(code))),
        is_forged: false,
        is_vouched_for: true,
        is_from_a_list: false,
        is_copied: false,
        is_backlog: false,
        is_replay: false,
        arrived: None,
        offset: None,
        texts: incoming.texts,
        unread_file: incoming.unread_file,
    })
}

/// No time passes, so no code ever lapses.
fn decide(saved: &SavedGame, mail: &Mail) -> Result<Effects, Error> {
    let address = judges_address().ok_or(io::Error::from(io::ErrorKind::InvalidInput))?;
    let keys = Keyring { current: SigningKey::new(saved.key), retired: Vec::new() };
    let policy = Policy { is_refereed: true, ..Policy::default() };
    let context = Context { address: &address, keys: &keys, policy: &policy, now: Timestamp::EPOCH };
    let mut effects = judge::dispatch(&context, mail, saved)?;
    judge::finalize(&context, &mut effects, None, saved)?;
    Ok(effects)
}

fn keep(saved: &mut SavedGame, effects: &Effects, writer: PlayerId) -> Result<(), Error> {
    let changed = effects.games.first().ok_or_else(|| Error::Unusable(reason!("referee.damaged")))?;
    saved.record += &changed.pending.text();
    saved.private = serde_json::to_value(&changed.game.private).map_err(io::Error::from)?;
    saved.latest.clear();
    saved.guesses[writer] = None;
    let none = Postscript::default();
    for notice in &effects.notices {
        let Notice::ToPlayer { player, topic, .. } = notice else { continue };
        if let Topic::Doubt { code: Some(code), .. } = topic {
            saved.guesses[*player] = Some(format!("({code})"));
        }
        saved.messages += 1;
        let postscript = if *player == writer { &effects.postscript } else { &none };
        saved.latest.push(Message::new(saved, topic, &changed.game, *player, postscript));
    }
    Ok(())
}
