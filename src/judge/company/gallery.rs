//! Spectators. Their letters are made from a [`Sight`], which has nothing of the dossier in it: so no
//! sealed order, stored order, token or address can reach them.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::SocialNotice;
use crate::dice::Digest;
use crate::engine::GameState;
use crate::judge::porter::{Heard, Porter};
use crate::judge::{Effects, Game, Notice, Storage, Topic};
use crate::notation::{Address, Door, GameId};
use crate::reason::reason;
use crate::record::Step;

/// Each of them costs a mail for every move.
const MOST_WATCHERS: usize = 20;
const MOST_WATCHED: usize = 10;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gallery {
    pub(super) watchers: Vec<Address>,
    /// It stays shut until each of these players has opened it.
    pub(in crate::judge) shut_by: Vec<usize>,
    /// Of the position that they were last sent.
    seen: Digest,
}

/// A game as the public may see it.
pub struct PublicView {
    pub id: GameId,
    pub state: GameState,
    pub commanders: Vec<(String, Vec<String>)>,
    /// What has just happened.
    pub steps: Rc<[Step]>,
    pub is_first: bool,
    /// Once the game is over.
    pub record: Option<String>,
}

impl Gallery {
    pub fn size(&self) -> usize {
        self.watchers.len()
    }

    fn has(&self, address: &Address) -> bool {
        self.watchers.iter().any(|watcher| watcher.same_mailbox(address))
    }
}

impl Game {
    pub(in crate::judge) fn tend_the_gallery(&mut self, player: usize, door: Option<Door>) -> SocialNotice {
        let shut_by = &mut self.private.gallery.shut_by;
        if let Some(door) = door {
            shut_by.retain(|other| *other != player);
            shut_by.extend((door == Door::Shut).then_some(player));
        }
        let (is_shut_by_me, is_shut) = (shut_by.contains(&player), !self.admits_watchers());
        SocialNotice::Gallery { watchers: self.private.gallery.watchers.clone(), is_shut, is_shut_by_me }
    }

    fn admits_watchers(&self) -> bool {
        // A free game is its players' own letters.
        let is_withheld = self.ledger.state().rules().is_free() && !self.is_agreed_public();
        !self.private.is_private && !is_withheld && self.private.gallery.shut_by.is_empty()
    }

    /// A sealed order, an offer or a link leaves it as it was.
    fn public_position(&self) -> Digest {
        let table = self.ledger.state();
        let to_move = table.open_seat().map(|seat| table.name(seat));
        match table.rules().is_free() {
            true => Digest::of(table.view(None).facts["passages"].to_string()),
            false => Digest::of(json!([table.fields(), table.view(None).facts, to_move]).to_string()),
        }
    }

    fn sight(&self) -> PublicView {
        let (table, commanders) = (self.ledger.state().clone(), self.ledger.commanders());
        PublicView {
            id: self.id().clone(),
            state: table,
            commanders,
            steps: Rc::default(),
            is_first: false,
            record: None,
        }
    }
}

impl<C: Storage> Porter<'_, C> {
    pub(super) fn watch(&self, decision: &mut Effects, owner: &Address, id: &GameId) -> Heard<C::Error> {
        let mut watched = Vec::new();
        for other in std::mem::take(&mut decision.person(owner, self.cabinet)?.watching) {
            if self.cabinet.game(&other)?.is_some_and(|game| game.private.gallery.has(owner)) {
                watched.push(other);
            }
        }
        let is_busy = watched.len() >= MOST_WATCHED;
        decision.person(owner, self.cabinet)?.watching = watched;

        // One answer for all of these, so that a private game cannot be told from none.
        let is_on_show = |game: &Game| game.admits_watchers() && game.ledger.has_begun() && !game.ledger.is_finished();
        let is_known = self.cabinet.game(id)?.is_some_and(|game| is_on_show(&game));
        let index = if is_known { decision.take_up(id, self.cabinet)? } else { None };
        let Some(game) = index.map(|index| &mut decision.games[index].game).filter(|game| is_on_show(game)) else {
            return Ok(Some(reason!("gallery.no_such_game", id)));
        };
        if game.players().any(|player| game.address(player).same_mailbox(owner)) {
            return Ok(Some(reason!("gallery.your_own", id)));
        }
        let (position, sight) = (game.public_position(), PublicView { is_first: true, ..game.sight() });
        let gallery = &mut game.private.gallery;
        match gallery.size() {
            _ if gallery.has(owner) => {}
            _ if is_busy => return Ok(Some(reason!("gallery.too_many", most = MOST_WATCHED))),
            MOST_WATCHERS.. => return Ok(Some(reason!("gallery.full", most = MOST_WATCHERS))),
            _ => {
                gallery.watchers.push(owner.clone());
                gallery.seen = position;
                decision.person(owner, self.cabinet)?.watching.push(id.clone());
            }
        }
        self.write(decision, owner, Topic::Sight(sight.into())).map(|()| None)
    }

    pub(super) fn unwatch(&self, decision: &mut Effects, owner: &Address, id: Option<&GameId>) -> Heard<C::Error> {
        let watching = &mut decision.person(owner, self.cabinet)?.watching;
        let meant: Vec<_> = watching.extract_if(.., |watched| id.is_none_or(|id| id == watched)).collect();
        let mut ids = Vec::new();
        for id in meant {
            let Some(index) = decision.take_up(&id, self.cabinet)? else { continue };
            let watchers = &mut decision.games[index].game.private.gallery.watchers;
            if watchers.extract_if(.., |watcher| watcher.same_mailbox(owner)).count() > 0 {
                ids.push(id);
            }
        }
        if ids.is_empty() {
            return Ok(Some(reason!("gallery.not_watching", id)));
        }
        self.write(decision, owner, SocialNotice::Unwatched { ids }).map(|()| None)
    }
}

impl Effects {
    /// Whatever has changed a game, its spectators are told here.
    pub(in crate::judge) fn tell_the_galleries<C: Storage>(&mut self, cabinet: &C, now: u64) -> Result<(), C::Error> {
        for index in 0..self.games.len() {
            let touched = &self.games[index];
            let game = &touched.game;
            if !touched.is_changed || game.private.gallery.watchers.is_empty() {
                continue;
            }
            let (id, position, is_over) = (game.id().clone(), game.public_position(), game.ledger.is_finished());
            let sight = match game.admits_watchers() {
                true if position == game.private.gallery.seen && !is_over => continue,
                // Like the players, they hear of a move together with the judge's reply.
                true if game.needs_thought() && self.steps_told(index).is_empty() => continue,
                true => {
                    let stored = if is_over { cabinet.record(&id)? } else { None };
                    let record = stored.map(|stored| stored + &touched.minutes.page());
                    Some(Rc::new(PublicView { steps: self.steps_told(index), record, ..game.sight() }))
                }
                false => None,
            };
            let mut staying = Vec::new();
            for watcher in std::mem::take(&mut self.games[index].game.private.gallery.watchers) {
                if !self.person(&watcher, cabinet)?.has_stopped {
                    let turned_out = || SocialNotice::TurnedOut { id: id.clone() }.into();
                    self.write(&watcher, sight.clone().map_or_else(turned_out, Topic::Sight), cabinet, now)?;
                    staying.extend((sight.is_some() && !is_over).then_some(watcher));
                }
            }
            let gallery = &mut self.games[index].game.private.gallery;
            (gallery.watchers, gallery.seen) = (staying, position);
        }
        Ok(())
    }

    /// What the players of a game are being told has just happened.
    fn steps_told(&self, index: usize) -> Rc<[Step]> {
        let told = self.notices.iter().filter_map(|notice| match notice {
            Notice::ToPlayer { game, matter: Topic::Report(news), .. } if *game == index => Some(&news.steps),
            _ => None,
        });
        told.filter(|steps| !steps.is_empty()).min_by_key(|steps| steps.len()).cloned().unwrap_or_default()
    }
}
