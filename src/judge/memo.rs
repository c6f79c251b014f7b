//! What must outlive the database. A copy of each memo is kept with the mailbox, and after a restore
//! those that the backup lacks are carried out again. The mail that caused one may be gone by then.

use serde::{Deserialize, Serialize};

use super::{ChangedGame, Context, Effects, Invitation, Notice, Storage, Topic};
use crate::dice::Digest;
use crate::notation::{Address, Door, GameId};

/// Stored as it stands, so a field that is added needs a default.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Memo {
    /// If the game is lost, these must be told.
    Invited {
        game: GameId,
        to: Vec<Address>,
    },
    /// By the operator or the clock, of which there is no mail to replay.
    Ended {
        game: GameId,
        record: String,
    },
    Private {
        game: GameId,
        player: usize,
    },
    GalleryShut {
        game: GameId,
        player: usize,
    },
    /// His `publish` no longer stands for later games.
    Unpublished {
        mark: Digest,
    },
    Forgotten {
        mark: Digest,
    },
}

impl Memo {
    pub(super) fn forgotten(address: &Address) -> Self {
        Self::Forgotten { mark: Self::mark(address) }
    }

    pub(super) fn unpublished(address: &Address) -> Self {
        Self::Unpublished { mark: Self::mark(address) }
    }

    /// Whether the database must let go of it once the mailbox has it.
    pub fn is_personal(&self) -> bool {
        matches!(self, Self::Invited { .. } | Self::Unpublished { .. } | Self::Forgotten { .. })
    }

    pub fn forgets(&self, address: &Address) -> bool {
        matches!(self, Self::Forgotten { mark } if *mark == Self::mark(address))
    }

    fn mark(address: &Address) -> Digest {
        Digest::of_text(format_args!("memo {}", address.mailbox()))
    }
}

impl Effects {
    /// Adds the memos for the invitations that it sends, and for the games that it ends with no order.
    pub fn write_memos<C: Storage>(&mut self, cabinet: &C) -> Result<(), C::Error> {
        // They were written the first time. A second copy would look, to a later backup, like something new.
        if self.is_replay || self.is_recalled {
            self.memos.clear();
            return Ok(());
        }
        let mut memos = Vec::new();
        for (index, touched @ ChangedGame { game, minutes, .. }) in self.games.iter().enumerate() {
            let (id, ledger) = (game.id(), &game.ledger);
            let is_invited = |player: &usize| {
                self.notices.iter().any(|notice| match notice {
                    Notice::ToPlayer { game, player: to, matter: Topic::Invitation(form) } => {
                        (*game, to) == (index, player) && *form != Invitation::Again
                    }
                    _ => false,
                })
            };
            let has_accepted_now = |player: &usize| !minutes.entries.is_empty() && ledger.has_accepted(*player);
            if !game.private.awaits_proof && game.players().any(|player| is_invited(&player)) {
                let told =
                    game.players().filter(|it| !game.is_automaton(*it) && (is_invited(it) || has_accepted_now(it)));
                memos.push(Memo::Invited { game: id.clone(), to: told.map(|it| game.address(it).clone()).collect() });
            }
            let has_no_order =
                ledger.adjudged().is_some() || !ledger.forfeited_by().is_empty() || !self.forgotten.is_empty();
            if has_no_order && ledger.is_finished() && !minutes.entries.is_empty() && !game.private.awaits_proof {
                memos.push(Memo::Ended { game: id.clone(), record: touched.record(cabinet)? });
            }
        }
        // A game ends as it first did before anybody is forgotten.
        self.memos.splice(..0, memos);
        Ok(())
    }
}

impl Context<'_> {
    /// For a memo that the database had lost. `people` are all whom the database knows.
    pub fn recall<C: Storage>(&self, memo: &Memo, people: &[Address], cabinet: &C) -> Result<Effects, C::Error> {
        let mut decision = Effects::default();
        match memo {
            Memo::Invited { game, .. } if cabinet.game(game)?.is_some() => {}
            Memo::Invited { game, to } => {
                for to in to {
                    if !decision.has_stopped(to, cabinet)? {
                        decision.notices.push(Notice::ToReader { to: to.clone(), matter: Topic::Lost(game.clone()) });
                    }
                }
            }
            Memo::Ended { game, record } => {
                let unfinished = cabinet.game(game)?.filter(|game| !game.ledger.is_finished());
                // If the record does not carry on from the stored one, the game is held like any other.
                decision = unfinished.and_then(|game| self.recover(game, record).ok()).unwrap_or_default();
            }
            Memo::Private { game, player } => {
                if let Some(index) = decision.take_up(game, cabinet)? {
                    decision.games[index].game.make_private(*player);
                }
            }
            Memo::Unpublished { mark } => {
                for owner in people.iter().filter(|address| Memo::mark(address) == *mark) {
                    decision.set_standing_consent(owner, false, cabinet)?;
                }
            }
            Memo::GalleryShut { game, player } => {
                if let Some(index) = decision.take_up(game, cabinet)? {
                    decision.games[index].game.tend_the_gallery(*player, Some(Door::Shut));
                }
            }
            Memo::Forgotten { .. } => {
                if let Some(gone) = people.iter().find(|address| memo.forgets(address)) {
                    decision = self.forget(vec![gone.clone()], cabinet)?;
                }
            }
        }
        Ok(Effects { is_recalled: true, ..decision })
    }
}
