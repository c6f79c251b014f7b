//! `whisper`: words for one's own side alone.

use crate::judge::outputs::{PlayerNotices, SocialNotice, Topic};
use crate::judge::state::Game;
use crate::reason::{Reason, reason};
use crate::record::PlayerId;

/// `notices` are those that this mail has caused so far. All its whispers go in one letter to each reader.
pub fn add(game: &Game, by: PlayerId, text: &str, notices: &mut PlayerNotices) -> Result<(), Reason> {
    let side: Vec<_> = game.players().filter(|player| !game.ledger.are_opposed(*player, by)).collect();
    if side.len() < 2 {
        return Err(reason!("company.no_partner"));
    }
    if side.iter().any(|player| *player != by && !game.ledger.has_accepted(*player)) {
        return Err(reason!("judge.nobody_listening"));
    }
    for player in side {
        let earlier = notices.iter_mut().find_map(|notice| match notice {
            (reader, Topic::Social(SocialNotice::Whisper { words, .. })) if *reader == player => Some(words),
            _ => None,
        });
        match earlier {
            Some(words) => words.push(text.to_owned()),
            None => notices.push((player, SocialNotice::Whisper { by, words: vec![text.to_owned()] }.into())),
        }
    }
    Ok(())
}
