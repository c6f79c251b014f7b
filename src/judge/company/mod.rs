//! Finding an opponent, looking on, talking to a partner, and leaving for good.

mod farewell;
mod gallery;
mod seeks;

use serde::Serialize;

pub use self::farewell::Mentions;
pub use self::gallery::{Gallery, PublicView};
pub use self::seeks::OpenChallenge;
use super::porter::{Heard, Porter};
use super::{Effects, Game, Notice, Storage, Topic};
use crate::notation::{Address, Diagnostic, GameId, SocialCommand};
use crate::reason::{Reason, reason};

#[derive(Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum SocialNotice {
    /// The command came with too little proof of its writer.
    Confirm {
        command: String,
    },
    Seeks {
        seeks: Vec<seeks::Listed>,
        more: usize,
    },
    Sought {
        seek: seeks::Listed,
    },
    Unsought {
        ids: Vec<GameId>,
    },
    Lapsed {
        id: GameId,
        rules: String,
    },
    Unwatched {
        ids: Vec<GameId>,
    },
    /// To a spectator: the players want none.
    TurnedOut {
        id: GameId,
    },
    /// To a player.
    Gallery {
        watchers: Vec<Address>,
        is_shut: bool,
        is_shut_by_me: bool,
    },
    Whisper {
        by: usize,
        words: Vec<String>,
    },
    Farewell {
        resigned: Vec<GameId>,
        declined: Vec<GameId>,
        left: Vec<GameId>,
    },
}

impl From<SocialNotice> for Topic {
    fn from(circular: SocialNotice) -> Self {
        Self::Company(circular)
    }
}

impl<C: Storage> Porter<'_, C> {
    /// `owner` is the address that the mail speaks for.
    pub fn keep_company(&self, decision: &mut Effects, owner: &Address, wish: &SocialCommand) -> Result<(), C::Error> {
        let refusal = match wish {
            SocialCommand::List => self.list(decision, owner)?,
            SocialCommand::Seek(seek) => self.seek(decision, owner, seek)?,
            // Once confirmed, it is a decision of its own.
            SocialCommand::Forget => return self.ask(decision, owner, wish),
            _ if !self.is_proved => self.ask_to_confirm(decision, owner, wish)?,
            SocialCommand::Join(id) => self.join(decision, owner, id)?,
            SocialCommand::Unseek(id) => self.unseek(decision, owner, id.as_ref())?,
            SocialCommand::Watch(id) => self.watch(decision, owner, id)?,
            SocialCommand::Unwatch(id) => self.unwatch(decision, owner, id.as_ref())?,
            // The sitting has dealt with these.
            SocialCommand::Gallery(_) | SocialCommand::Whisper(_) => None,
        };
        decision.notices.extend(refusal.map(|reason| Notice::ToSender(Topic::refusal(Diagnostic::general(reason)))));
        Ok(())
    }

    fn ask_to_confirm(&self, decision: &mut Effects, owner: &Address, wish: &SocialCommand) -> Heard<C::Error> {
        self.write(decision, owner, SocialNotice::Confirm { command: wish.to_string() }).map(|()| None)
    }
}

impl Game {
    /// What one player is told of another's address. Strangers who met by a seek are told none.
    pub fn address_shown(&self, player: usize, reader: usize) -> Option<&Address> {
        let is_hidden = self.private.is_from_seek && player != reader;
        Some(self.address(player)).filter(|address| !is_hidden && !address.is_nobody())
    }

    /// `asides` are the letters that this mail has caused so far.
    pub(super) fn keep_company(
        &mut self,
        player: usize,
        wish: &SocialCommand,
        asides: &mut Vec<(usize, Topic)>,
    ) -> Result<(), Reason> {
        match wish {
            SocialCommand::Whisper(text) => return self.whisper(player, text, asides),
            SocialCommand::Gallery(door) => {
                asides.retain(|(_, matter)| !matches!(matter, Topic::Company(SocialNotice::Gallery { .. })));
                asides.push((player, self.tend_the_gallery(player, *door).into()));
            }
            _ => {}
        }
        Ok(())
    }

    fn whisper(&self, by: usize, text: &str, asides: &mut Vec<(usize, Topic)>) -> Result<(), Reason> {
        let side: Vec<_> = self.players().filter(|player| !self.ledger.are_opposed(*player, by)).collect();
        if side.len() < 2 {
            return Err(reason!("company.no_partner"));
        }
        if side.iter().any(|player| *player != by && !self.ledger.has_accepted(*player)) {
            return Err(reason!("judge.nobody_listening"));
        }
        for player in side {
            let earlier = asides.iter_mut().find_map(|aside| match aside {
                (reader, Topic::Company(SocialNotice::Whisper { words, .. })) if *reader == player => Some(words),
                _ => None,
            });
            match earlier {
                Some(words) => words.push(text.to_owned()),
                None => asides.push((player, SocialNotice::Whisper { by, words: vec![text.to_owned()] }.into())),
            }
        }
        Ok(())
    }
}
