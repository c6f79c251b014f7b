//! What comes of a mail, a deadline or an operator's act: things to store, and notices to send.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::competition_changes::CompetitionChanges;
use super::notice::{Invitation, Notice, PlayerNotices, Topic};
use crate::judge::inputs::Storage;
use crate::judge::state::{Correspondent, Game, Memo, OpenChallenge, Pass};
use crate::notation::{Address, GameId};
use crate::reason::Reason;
use crate::record::{Pending, PlayerId};
use crate::rules::Detail;
use crate::time::Timestamp;

/// To be [finalized](crate::judge::finalize()), and then stored whole or not at all, before any of it is sent.
#[derive(Default)]
pub struct Effects {
    pub games: Vec<ChangedGame>,
    /// By mailbox.
    pub correspondents: BTreeMap<String, Correspondent>,
    pub competitions: CompetitionChanges,
    /// Seats that an address has given up.
    pub vacated: Vec<(Address, GameId)>,
    /// All the open challenges, if they have been looked at.
    pub seeks: Option<Vec<OpenChallenge>>,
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
    pub ignored_because: Option<&'static str>,
    /// Its letters were sent the first time, unless it now has something to apologise for.
    pub(in crate::judge) is_replay: bool,
    pub(in crate::judge) is_apology: bool,
    /// It comes of a memo that a restore had lost.
    pub(in crate::judge) is_from_memo: bool,
    /// It comes of a mail with no game's token, which anybody could have sent.
    pub(in crate::judge) is_without_token: bool,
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
    pub pending: Pending,
    pub is_changed: bool,
    /// For each player, how many entries up to the head no earlier mail has carried to him. So his
    /// mail alone comes to hold the whole record.
    pub unsent_entries: Vec<usize>,
}

impl ChangedGame {
    pub(in crate::judge) fn new(game: Game, pending: Pending) -> Self {
        Self { game, pending, is_changed: true, unsent_entries: Vec::new() }
    }

    /// For a change to its private state alone.
    pub(in crate::judge) fn without_entries(game: Game) -> Self {
        Self::new(game, Pending::new(Detail::Story))
    }

    /// With the entries that are not yet stored.
    pub fn record<S: Storage>(&self, storage: &S) -> Result<String, S::Error> {
        Ok(storage.record(self.game.id())?.unwrap_or_default() + &self.pending.text())
    }
}

impl Effects {
    pub(in crate::judge) fn ignoring(why: &'static str) -> Self {
        Self { ignored_because: Some(why), ..Self::default() }
    }

    pub(in crate::judge) fn of_game(changed: ChangedGame, notices: PlayerNotices) -> Self {
        let mut effects = Self::default();
        effects.add_game(changed, notices);
        effects
    }

    pub fn writes_entries(&self) -> bool {
        self.games.iter().any(|changed| !changed.pending.entries.is_empty())
    }

    /// For the replay of a mail that first wrote no entry. What refused it then, such as a hold, may be
    /// forgotten, and its writer may have seen the die that it would now get.
    pub fn without_new_entries(self) -> Self {
        if self.writes_entries() { Self::default() } else { Self { is_apology: false, ..self } }
    }

    /// Whether no game in play needs this notice, so that a flood of its like must not keep back those that one does.
    pub fn can_wait(&self, notice: &Notice) -> bool {
        // An entrant forfeits if he does not answer it.
        if let Notice::ToPlayer { game, topic: Topic::Invitation(_), .. } = notice
            && self.games[*game].game.is_in_a_tournament()
        {
            return false;
        }
        self.is_without_token
            || matches!(notice.topic(), Topic::Spectator(_))
            || matches!(notice.topic(), Topic::Invitation(Invitation::Whole | Invitation::Bare))
    }

    /// It was told the first time, before the store was put back from a backup.
    pub fn already_sent(self) -> Self {
        Self { is_replay: true, ..self }
    }

    /// For a game that is about to be put on hold. That letter shows the position, and a report just
    /// before it would hide from the player that he has seen a later one.
    pub fn without_reports(mut self) -> Self {
        if self.games.iter().all(|changed| !changed.game.ledger.is_finished()) {
            self.notices.clear();
        }
        self
    }

    /// Gives the game's index.
    pub(in crate::judge) fn add_game(&mut self, changed: ChangedGame, notices: PlayerNotices) -> usize {
        let index = self.games.len();
        self.games.push(changed);
        self.tell(index, notices);
        index
    }

    /// The index of a game that is about to be changed. It is loaded if it is not here already.
    pub(in crate::judge) fn load_game<S: Storage>(
        &mut self,
        id: &GameId,
        storage: &S,
    ) -> Result<Option<usize>, S::Error> {
        if let Some(index) = self.games.iter().position(|changed| changed.game.id() == id) {
            self.games[index].is_changed = true;
            return Ok(Some(index));
        }
        let Some(game) = storage.game(id)? else { return Ok(None) };
        Ok(Some(self.add_game(ChangedGame::without_entries(game), Vec::new())))
    }

    /// A correspondent who is about to be changed.
    pub(in crate::judge) fn correspondent<S: Storage>(
        &mut self,
        address: &Address,
        storage: &S,
    ) -> Result<&mut Correspondent, S::Error> {
        Ok(match self.correspondents.entry(address.mailbox()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(storage.correspondent(address)?),
        })
    }

    /// Reads a correspondent as he now stands, without having him stored again.
    pub(in crate::judge) fn read_correspondent<S: Storage, T>(
        &self,
        address: &Address,
        storage: &S,
        read: impl FnOnce(&Correspondent) -> T,
    ) -> Result<T, S::Error> {
        Ok(match self.correspondents.get(&address.mailbox()) {
            Some(person) => read(person),
            None => read(&storage.correspondent(address)?),
        })
    }

    pub(in crate::judge) fn has_stopped<S: Storage>(&self, address: &Address, storage: &S) -> Result<bool, S::Error> {
        self.read_correspondent(address, storage, |person| person.has_stopped)
    }

    pub(in crate::judge) fn is_forgotten(&self, address: &Address) -> bool {
        self.forgotten.iter().any(|forgotten| forgotten.same_mailbox(address))
    }

    /// All the open challenges, which may be about to be changed.
    pub(in crate::judge) fn seeks_mut<S: Storage>(&mut self, storage: &S) -> Result<&mut Vec<OpenChallenge>, S::Error> {
        if self.seeks.is_none() {
            self.seeks = Some(storage.seeks()?);
        }
        Ok(self.seeks.get_or_insert_default())
    }

    /// `game` is an index of [`Self::games`].
    pub(in crate::judge) fn tell(&mut self, game: usize, notices: PlayerNotices) {
        for (player, topic) in notices {
            self.tell_player(game, player, topic);
        }
    }

    pub(in crate::judge) fn tell_player(&mut self, game: usize, player: PlayerId, topic: Topic) {
        self.notices.push(Notice::ToPlayer { game, player, topic });
    }

    /// What one player of a game is being told.
    pub(in crate::judge) fn topics_for(&self, index: usize, reader: PlayerId) -> impl Iterator<Item = &Topic> {
        self.notices.iter().filter_map(move |notice| match notice {
            Notice::ToPlayer { game, player, topic } if *game == index && *player == reader => Some(topic),
            _ => None,
        })
    }

    pub(in crate::judge) fn tells(&self, game: usize, player: PlayerId) -> bool {
        self.topics_for(game, player).next().is_some()
    }

    /// A letter with a pass, to somebody who has not just written.
    pub(in crate::judge) fn write_to<S: Storage>(
        &mut self,
        to: &Address,
        topic: Topic,
        storage: &S,
        now: Timestamp,
    ) -> Result<(), S::Error> {
        let pass = self.correspondent(to, storage)?.passes.issue(None, Pass::new(storage.entropy()?), now);
        self.notices.push(Notice::ToPerson { to: to.clone(), pass, topic });
        Ok(())
    }

    pub(in crate::judge) fn refuse(&mut self, reason: Reason) {
        self.notices.push(Notice::ToSender(Topic::refusal(reason)));
    }
}
