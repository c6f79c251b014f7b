//! What happens when nobody writes: reminders, forfeits on time, and challenges that lapse.
//!
//! With sealed dice, a link that is kept back forfeits too. Otherwise a player who had learnt that a
//! throw was bad could simply stop.

use serde::{Deserialize, Serialize};

use super::clock::Chime;
use super::correspondent::{DAY, HOUR};
use super::{Bulletin, Cabinet, Decision, Desk, Game, Matter, News, Token};
use crate::notation::{Address, Timing};
use crate::record::{Minutes, Phase, SigningKey};
use crate::rules::Detail;

/// However long the judge was down, nobody forfeits without this many days' warning.
pub const DAYS_OF_WARNING: u32 = 2;
pub(super) const DAYS_FOR_AN_ANSWER: u32 = 14;
/// A shorter delay of the judge's is not worth a write to the store.
pub const PROMPTLY: u64 = 5 * 60;

/// The one deadline for all who owe an answer to the invitation, or a link.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Due {
    /// When to look again, in seconds since 1970.
    pub at: u64,
    pub is_warned: bool,
    /// As the players were last told it.
    pub days: u32,
}

type Tidings = Vec<(usize, Matter)>;

impl Game {
    /// When the judge must next look at this game even if nobody writes.
    pub fn next_look(&self) -> Option<u64> {
        let is_timed = self.ledger.opening().timing != Timing::None;
        let clocks = self.players().filter(|_| is_timed).filter_map(|player| self.clock(player).next_look());
        clocks.chain(self.dossier.due.map(|due| due.at)).min().filter(|_| !self.is_at_rest())
    }

    /// How many days were last allowed for an answer or a link.
    pub fn days_allowed(&self) -> Option<u32> {
        self.dossier.due.map(|due| due.days)
    }

    fn is_at_rest(&self) -> bool {
        self.ledger.is_finished() || self.dossier.hold.is_some() || self.is_paused()
    }

    /// Safe to call at any time.
    pub(super) fn wind_the_clocks(&mut self, now: u64) {
        let is_running = !self.is_at_rest();
        let Self { dossier, ledger } = self;
        let is_play = ledger.has_begun() && !ledger.is_owed_for_dice();
        for (player, seat) in dossier.players.iter_mut().enumerate() {
            let is_his_turn = is_play && ledger.waits_for(player) && !ledger.opening().is_automaton(player);
            seat.clock.wind(ledger.opening().timing, ledger.turns(player), is_his_turn, is_running, now);
        }
    }
}

impl Desk<'_> {
    /// For when a game has come to wait for something new.
    pub(super) fn start_the_clock(&self, game: &mut Game) {
        game.dossier.due = match game.ledger.phase() {
            Phase::Inviting => Some(self.allow(DAYS_FOR_AN_ANSWER, true)),
            _ => game.ledger.is_owed_for_dice().then(|| self.allow(self.policy.days_for_a_link, false)),
        };
        game.wind_the_clocks(self.now);
    }

    fn allow(&self, days: u32, is_warned: bool) -> Due {
        let until = days.saturating_sub(if is_warned { 0 } else { DAYS_OF_WARNING });
        Due { at: self.now + u64::from(until) * DAY, is_warned, days }
    }

    /// A mail with this token was `written` well before it left the judge.
    pub fn sent_late<C: Cabinet>(&self, token: &Token, written: u64, cabinet: &C) -> Result<Decision, C::Error> {
        let Some(mut game) = cabinet.game(&token.game)? else { return Ok(Decision::default()) };
        let Some(player) = game.owner_of(token) else { return Ok(Decision::default()) };
        game.dossier.players[player].clock.excuse(written, self.now);
        if let Some(due) = game.dossier.due.filter(|_| game.ledger.waits_for(player)) {
            let afresh = self.allow(due.days, due.is_warned);
            game.dossier.due = Some(Due { at: afresh.at.max(due.at), ..due });
        }
        Ok(Decision::about(game, Minutes::new(Detail::Story), Vec::new()))
    }

    /// For a game whose time has come, once all waiting mail is judged. `is_cut_off` says whether the
    /// judge has mail for an address that it cannot send, in which case its owner is not to blame.
    pub fn expire(&self, mut game: Game, is_cut_off: impl Fn(&Address) -> bool) -> Decision {
        let is_time = game.next_look().is_some_and(|time| time <= self.now);
        let Some(key) = self.key_of(&game).filter(|_| is_time) else {
            return Decision::default();
        };
        let (late, mut tidings) = match game.dossier.due {
            Some(due) => self.look_at_the_due(&mut game, due, is_cut_off),
            None => self.look_at_the_clocks(&mut game, is_cut_off),
        };
        let mut minutes = Minutes::new(Detail::Story);
        if late.first().is_some_and(|player| game.dossier.due.is_none() && game.can_do_without(*player)) {
            tidings = game.go_on_without(&late, &mut minutes);
            game.sign(key, &mut minutes);
            self.start_the_clock(&mut game);
        } else if !late.is_empty() {
            tidings = self.forfeit(&mut game, late, key, &mut minutes);
        }
        Decision::about(game, minutes, tidings)
    }

    /// Gives those who forfeit.
    fn look_at_the_due(
        &self,
        game: &mut Game,
        due: Due,
        is_cut_off: impl Fn(&Address) -> bool,
    ) -> (Vec<usize>, Tidings) {
        let late: Vec<_> = game.players().filter(|player| game.ledger.waits_for(*player)).collect();
        let back = late.iter().map(|player| game.clock(*player).leave_until).max().filter(|back| *back > self.now);
        let is_inviting = game.ledger.phase() == Phase::Inviting;
        let (due, tidings) =
            match back.or(late.iter().any(|player| is_cut_off(game.address(*player))).then_some(self.now + HOUR)) {
                Some(at) => (Due { at, is_warned: is_inviting, ..due }, Vec::new()),
                None if due.is_warned => return (late, Vec::new()),
                None => (
                    self.allow(DAYS_OF_WARNING, true),
                    late.iter().map(|player| (*player, Matter::Report(News::default()))).collect(),
                ),
            };
        game.dossier.due = Some(due);
        (Vec::new(), tidings)
    }

    fn look_at_the_clocks(&self, game: &mut Game, is_cut_off: impl Fn(&Address) -> bool) -> (Vec<usize>, Tidings) {
        let (mut late, mut tidings) = (Vec::new(), Vec::new());
        for player in game.players() {
            let has_no_grace = game.can_do_without(player);
            let seat = &mut game.dossier.players[player];
            match seat.clock.look(|| is_cut_off(&seat.address), self.now) {
                Some(Chime::Reminder) => tidings.push((player, Matter::Bulletin(Bulletin::Reminder, player))),
                Some(Chime::FlagFall) if has_no_grace => late.push(player),
                Some(Chime::FlagFall) => tidings.extend(game.announce(Bulletin::FlagFall, player)),
                Some(Chime::Forfeit) => late.push(player),
                None => {}
            }
        }
        (late, tidings)
    }

    fn forfeit(&self, game: &mut Game, late: Vec<usize>, key: &SigningKey, minutes: &mut Minutes) -> Tidings {
        // They are awaited, and it is a phase that has a deadline.
        let _ = game.ledger.forfeit(late, minutes);
        game.sign(key, minutes);
        self.start_the_clock(game);
        // A challenger who never accepted may have known nothing of it.
        let mut tidings = game.tell_the_end(minutes);
        tidings.retain(|(player, _)| game.ledger.has_accepted(*player));
        tidings
    }
}
