//! What happens when nobody writes: reminders, forfeits on time, and challenges that lapse.
//!
//! With sealed dice, a link that is kept back forfeits too. Otherwise a player who had learnt that a
//! throw was bad could simply stop.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::clock::Chime;
use super::correspondent::{DAY, HOUR};
use super::{Context, Effects, Game, GameNotice, Token, Topic};
use crate::notation::{Address, Timing};
use crate::record::{Pending, Phase, SigningKey};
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
    /// The judge was down as it ran out, and has given a day more for mail that was held up.
    #[serde(default)]
    pub is_reprieved: bool,
}

/// The judge's own troubles, for which no player must lose.
#[derive(Default)]
pub struct Outages {
    /// Those for whom it has mail that it has failed to send.
    pub unsent: HashSet<Address>,
    /// The reply codes of mail that it has, and has failed to judge.
    pub unjudged: Vec<Token>,
    /// When it last met a mail of which it could not even read the headers.
    pub lost_mail: Option<u64>,
}

impl Outages {
    fn cut_off(&self, game: &Game, player: usize) -> bool {
        self.unsent.contains(game.address(player)) || self.unjudged.contains(&game.current_token(player))
    }
}

type Tidings = Vec<(usize, Topic)>;

impl Game {
    /// When the judge must next look at this game even if nobody writes.
    pub fn next_look(&self) -> Option<u64> {
        let is_timed = self.ledger.opening().timing != Timing::None;
        let clocks = self.players().filter(|_| is_timed).filter_map(|player| self.clock(player).next_look());
        let resends = self.private.players.iter().filter_map(|seat| seat.resend_at);
        clocks.chain(self.private.due.map(|due| due.at)).chain(resends).min().filter(|_| !self.is_at_rest())
    }

    /// How many days were last allowed for an answer or a link.
    pub fn days_allowed(&self) -> Option<u32> {
        self.private.due.map(|due| due.days)
    }

    /// When a player's time runs out, as a letter to `reader` words it.
    pub fn deadline_shown(&self, player: usize, reader: usize) -> Option<String> {
        let is_timed = self.ledger.opening().timing != Timing::None;
        self.clock(player).deadline().filter(|_| is_timed).map(|time| self.zone(reader).show(time))
    }

    fn is_at_rest(&self) -> bool {
        self.ledger.is_finished() || self.private.hold.is_some() || self.is_paused()
    }

    /// Safe to call at any time.
    pub(super) fn wind_the_clocks(&mut self, now: u64) {
        let is_running = !self.is_at_rest();
        let Self { private: dossier, ledger } = self;
        let is_play = ledger.has_begun() && !ledger.is_owed_for_dice();
        for (player, seat) in dossier.players.iter_mut().enumerate() {
            let is_his_turn = is_play && ledger.waits_for(player) && !ledger.opening().is_automaton(player);
            seat.clock.wind(ledger.opening().timing, ledger.turns(player), is_his_turn, is_running, now);
        }
    }
}

impl Context<'_> {
    /// For when a game has come to wait for something new.
    pub(super) fn start_the_clock(&self, game: &mut Game) {
        game.private.due = match game.ledger.phase() {
            Phase::Inviting => Some(self.allow(DAYS_FOR_AN_ANSWER, true)),
            _ => game.ledger.is_owed_for_dice().then(|| self.allow(self.policy.days_for_a_link, false)),
        };
        game.wind_the_clocks(self.now);
    }

    fn allow(&self, days: u32, is_warned: bool) -> Due {
        let until = days.saturating_sub(if is_warned { 0 } else { DAYS_OF_WARNING });
        Due { at: self.now + u64::from(until) * DAY, is_warned, days, is_reprieved: false }
    }

    /// A letter to this player was `written` well before it left the judge, or is about to.
    pub(super) fn excuse(&self, game: &mut Game, player: usize, written: u64) {
        game.private.players[player].clock.excuse(written, self.now);
        self.put_off_the_due(game, player, 0);
    }

    /// If he owes an answer or a link, his time for it begins again after `delay`.
    pub(super) fn put_off_the_due(&self, game: &mut Game, player: usize, delay: u64) {
        if let Some(due) = game.private.due.filter(|_| game.ledger.waits_for(player)) {
            let afresh = self.allow(due.days, due.is_warned);
            game.private.due = Some(Due { at: due.at.max(afresh.at + delay), ..afresh });
        }
    }

    /// For a game whose time has come, once all waiting mail is judged.
    pub fn expire(&self, mut game: Game, hindrances: &Outages) -> Effects {
        let is_time = game.next_look().is_some_and(|time| time <= self.now);
        let Some(key) = self.key_of(&game).filter(|_| is_time) else {
            return Effects::default();
        };
        let resent = game.resend(self.now);
        let (late, mut tidings) = match game.private.due {
            _ if !resent.is_empty() => (Vec::new(), resent),
            Some(due) => self.look_at_the_due(&mut game, due, hindrances),
            None => self.look_at_the_clocks(&mut game, hindrances),
        };
        let mut minutes = Pending::new(Detail::Story);
        if late.first().is_some_and(|player| game.private.due.is_none() && game.can_do_without(*player)) {
            tidings = game.go_on_without(&late, &mut minutes);
            game.sign(key, &mut minutes);
            self.start_the_clock(&mut game);
        } else if !late.is_empty() {
            tidings = self.forfeit(&mut game, late, key, &mut minutes);
        }
        Effects::about(game, minutes, tidings)
    }

    /// Gives those who forfeit.
    fn look_at_the_due(&self, game: &mut Game, due: Due, hindrances: &Outages) -> (Vec<usize>, Tidings) {
        let late: Vec<_> = game.players().filter(|player| game.ledger.waits_for(*player)).collect();
        let is_inviting = game.ledger.phase() == Phase::Inviting;
        // A challenge that lapses costs nobody anything, unless it is a tournament's.
        let is_costly = !is_inviting || game.private.stakes.is_in_a_tournament();
        let leave_until = late.iter().map(|player| game.clock(*player).leave_until).max().unwrap_or_default();
        let back = leave_until + if is_inviting { u64::from(DAYS_FOR_AN_ANSWER) * DAY } else { 0 };
        let is_cut_off = late.iter().any(|player| hindrances.cut_off(game, *player));
        let put_off = Some(back).filter(|back| *back > self.now).or(is_cut_off.then_some(self.now + HOUR));

        let has_been_warned = due.is_warned && due.days == DAYS_OF_WARNING;
        let warned_at = due.at.saturating_sub(u64::from(DAYS_OF_WARNING) * DAY);
        let must_warn = is_costly && (!has_been_warned || hindrances.lost_mail.is_some_and(|came| came >= warned_at));
        let (due, tidings) = match put_off {
            Some(at) => (Due { at, is_warned: !is_costly, ..due }, Vec::new()),
            None if must_warn => {
                let warnings = late.iter().map(|player| (*player, game.as_it_stands()));
                (self.allow(DAYS_OF_WARNING, true), warnings.collect())
            }
            None if self.now > due.at + HOUR && !due.is_reprieved => {
                (Due { at: self.now + DAY, is_reprieved: true, ..due }, Vec::new())
            }
            None => return (late, Vec::new()),
        };
        game.private.due = Some(due);
        (Vec::new(), tidings)
    }

    fn look_at_the_clocks(&self, game: &mut Game, hindrances: &Outages) -> (Vec<usize>, Tidings) {
        let (mut late, mut tidings) = (Vec::new(), Vec::new());
        for player in game.players() {
            let has_no_grace = game.can_do_without(player);
            let is_cut_off = hindrances.cut_off(game, player);
            match game.private.players[player].clock.look(is_cut_off, hindrances.lost_mail, self.now) {
                Some(Chime::Reminder) => tidings.push((player, Topic::Bulletin(GameNotice::Reminder, player))),
                Some(Chime::FlagFall) if has_no_grace => late.push(player),
                Some(Chime::FlagFall) => tidings.extend(game.announce(GameNotice::FlagFall, player)),
                Some(Chime::Forfeit) => late.push(player),
                None => {}
            }
        }
        (late, tidings)
    }

    fn forfeit(&self, game: &mut Game, late: Vec<usize>, key: &SigningKey, minutes: &mut Pending) -> Tidings {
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
