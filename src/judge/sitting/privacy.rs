//! A player's word on who may see the game. Whatever withdraws it leaves a memo, so that no restore undoes that.

use super::Sitting;
use crate::judge::{Memo, Topic};
use crate::notation::{Door, SocialCommand};
use crate::reason::{Reason, reason};

impl Sitting {
    pub(super) fn make_private(&mut self) {
        if !self.game.private.is_private || self.game.publishes(self.player) {
            self.memos.push(Memo::Private { game: self.game.id().clone(), player: self.player });
        }
        self.game.make_private(self.player);
        self.note_consent(false, Topic::Private);
    }

    pub(super) fn publish(&mut self) -> Result<(), Reason> {
        if !self.game.ledger.has_accepted(self.player) {
            return Err(reason!("publication.accept_first"));
        }
        self.game.publish(self.player);
        self.note_consent(true, Topic::Publish);
        Ok(())
    }

    fn note_consent(&mut self, publishes: bool, answer: Topic) {
        (self.publishes, self.is_amended) = (Some(publishes), true);
        self.asides.retain(|(_, earlier)| !matches!(earlier, Topic::Private | Topic::Publish));
        self.asides.push((self.player, answer));
    }

    pub(super) fn keep_company(&mut self, wish: &SocialCommand) -> Result<(), Reason> {
        if *wish == SocialCommand::Gallery(Some(Door::Shut))
            && !self.game.private.gallery.shut_by.contains(&self.player)
        {
            self.memos.push(Memo::GalleryShut { game: self.game.id().clone(), player: self.player });
        }
        self.is_amended = true;
        self.game.keep_company(self.player, wish, &mut self.asides)
    }
}
