//! What comes of a mail, a deadline or an operator's act: things to save, and notices to send.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{CompetitionChanges, Correspondent, Game, Invitation, Memo, Notice, Pass, Storage, Topic};
use crate::notation::{Address, GameId};
use crate::reason::Reason;
use crate::record::Pending;
use crate::rules::Detail;

/// To be settled, and then stored whole or not at all, before any of it is sent.
#[derive(Default)]
pub struct Effects {
    pub games: Vec<ChangedGame>,
    /// By mailbox.
    pub people: BTreeMap<String, Correspondent>,
    pub contests: CompetitionChanges,
    /// Seats that an address has given up.
    pub vacated: Vec<(Address, GameId)>,
    /// All the open challenges, if they have been looked at.
    pub seeks: Option<Vec<super::OpenChallenge>>,
    /// Mailboxes of which nothing is to be kept.
    pub forgotten: Vec<Address>,
    pub notices: Vec<Notice>,
    /// What no restore may undo.
    pub memos: Vec<Memo>,
    /// The address that the mail spoke for, which an alias's own is not.
    pub writer: Option<Address>,
    pub postscript: Postscript,
    /// With no mail in hand: whose earlier mail this answers, and its Message-ID.
    pub late_answer: Option<(Address, String)>,
    /// Why the mail gets no answer, for the log.
    pub passed_over: Option<&'static str>,
    /// Its letters were sent the first time, unless it now has something to apologise for.
    pub(super) is_replay: bool,
    pub(super) is_apology: bool,
    /// It comes of a memo that a restore had lost.
    pub(super) is_recalled: bool,
    /// It comes of a mail with no game's token, which anybody could have sent.
    pub(super) is_casual: bool,
}

/// For the foot of the first letter to the writer.
#[derive(Default)]
pub struct Postscript {
    pub understood: Vec<String>,
    pub warning: Option<Reason>,
}

/// A game that was opened, changed or asked about.
pub struct ChangedGame {
    pub game: Game,
    pub minutes: Pending,
    pub is_changed: bool,
    /// For each player, how many entries up to the head no earlier mail has carried to him. So his
    /// mail alone comes to hold the whole record.
    pub untold: Vec<usize>,
}

impl ChangedGame {
    pub(super) fn new(game: Game, minutes: Pending, is_changed: bool) -> Self {
        Self { game, minutes, is_changed, untold: Vec::new() }
    }

    /// With the entries that are not yet stored.
    pub fn record<C: Storage>(&self, cabinet: &C) -> Result<String, C::Error> {
        Ok(cabinet.record(self.game.id())?.unwrap_or_default() + &self.minutes.page())
    }
}

impl Effects {
    pub(super) fn passing_over(why: &'static str) -> Self {
        Self { passed_over: Some(why), ..Self::default() }
    }

    pub fn writes_entries(&self) -> bool {
        self.games.iter().any(|touched| !touched.minutes.entries.is_empty())
    }

    /// For the replay of a mail that first wrote no entry. What refused it then, such as a hold, may be
    /// forgotten, and its writer may have seen the die that it would now get.
    pub fn kept_idle(self) -> Self {
        if self.writes_entries() { Self::default() } else { Self { is_apology: false, ..self } }
    }

    /// Whether no game in play needs this notice, so that a flood of its like must not keep back those that one does.
    pub fn can_wait(&self, notice: &Notice) -> bool {
        // An entrant forfeits if he does not answer it.
        if let Notice::ToPlayer { game, matter: Topic::Invitation(_), .. } = notice
            && self.games[*game].game.is_in_a_tournament()
        {
            return false;
        }
        self.is_casual
            || matches!(notice.matter(), Topic::Sight(_))
            || matches!(notice.matter(), Topic::Invitation(Invitation::Whole | Invitation::Bare))
    }

    /// Gives the game's index.
    pub(super) fn add(&mut self, touched: ChangedGame, tidings: Vec<(usize, Topic)>) -> usize {
        let game = self.games.len();
        self.games.push(touched);
        self.tell(game, tidings);
        game
    }

    pub(super) fn tell(&mut self, game: usize, tidings: Vec<(usize, Topic)>) {
        self.notices.extend(tidings.into_iter().map(|(player, matter)| Notice::ToPlayer { game, player, matter }));
    }

    /// A letter with a pass, to somebody who has not just written.
    pub(super) fn write<C: Storage>(
        &mut self,
        to: &Address,
        matter: Topic,
        cabinet: &C,
        now: u64,
    ) -> Result<(), C::Error> {
        let pass = self.person(to, cabinet)?.passes.issue(None, Pass::new(cabinet.entropy()?), now);
        self.notices.push(Notice::ToPerson { to: to.clone(), pass, matter });
        Ok(())
    }

    pub(super) fn tells(&self, game: usize, player: usize) -> bool {
        let is_his = |notice: &Notice| matches!(notice, Notice::ToPlayer { game: about, player: to, .. } if (*about, *to) == (game, player));
        self.notices.iter().any(is_his)
    }

    /// The index of a game that is about to be changed.
    pub(super) fn take_up<C: Storage>(&mut self, id: &GameId, cabinet: &C) -> Result<Option<usize>, C::Error> {
        let index = match self.games.iter().position(|touched| touched.game.id() == id) {
            Some(index) => Some(index),
            None => cabinet
                .game(id)?
                .map(|game| self.add(ChangedGame::new(game, Pending::new(Detail::Story), true), Vec::new())),
        };
        Ok(index.inspect(|index| self.games[*index].is_changed = true))
    }

    pub(super) fn person<C: Storage>(
        &mut self,
        address: &Address,
        cabinet: &C,
    ) -> Result<&mut Correspondent, C::Error> {
        Ok(match self.people.entry(address.mailbox()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(cabinet.correspondent(address)?),
        })
    }

    pub(super) fn has_stopped<C: Storage>(&self, address: &Address, cabinet: &C) -> Result<bool, C::Error> {
        Ok(match self.people.get(&address.mailbox()) {
            Some(person) => person.has_stopped,
            None => cabinet.correspondent(address)?.has_stopped,
        })
    }

    /// Drops the notices to players who have stopped their mail, and reckons what each has been told.
    pub fn settle<C: Storage>(&mut self, cabinet: &C, now: u64) -> Result<(), C::Error> {
        for ChangedGame { game, minutes, untold, .. } in &mut self.games {
            game.private.players.iter_mut().for_each(|player| player.untold += minutes.entries.len());
            *untold = game.private.players.iter().map(|player| player.untold).collect();
        }
        self.carry_leave_into_new_games(cabinet, now)?;
        self.tell_the_galleries(cabinet, now)?;
        self.erase(cabinet)?;
        for notice in std::mem::take(&mut self.notices) {
            if let Notice::ToPlayer { game, player, matter } = &notice {
                let touched = &mut self.games[*game];
                if touched.game.have_tokens_lapsed(*player, now) {
                    touched.game.renew_tokens(*player, now);
                    touched.is_changed = true;
                }
                let seat = &mut touched.game.private.players[*player];
                let (has_stopped, zone) = match self.people.get(&seat.address.mailbox()) {
                    Some(person) => (person.has_stopped, person.zone()),
                    None => cabinet.correspondent(&seat.address).map(|person| (person.has_stopped, person.zone()))?,
                };
                seat.zone = zone;
                match matter {
                    _ if has_stopped => continue,
                    // The entries hold the challenger's own terms, which a stranger must ask for.
                    Topic::Invitation(Invitation::Bare) => touched.untold[*player] = 0,
                    Topic::Refusal { .. } if !touched.game.ledger.has_accepted(*player) => touched.untold[*player] = 0,
                    _ => touched.is_changed |= std::mem::take(&mut seat.untold) > 0,
                }
            }
            if !self.is_replay || (self.is_apology && matches!(notice.matter(), Topic::Refusal { .. })) {
                self.notices.push(notice);
            }
        }
        Ok(())
    }
}
