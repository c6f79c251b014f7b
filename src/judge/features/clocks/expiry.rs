//! What happens when nobody writes: reminders, forfeits on time, and challenges that lapse.
//!
//! With sealed dice, a link that is kept back forfeits too. Otherwise a player who had learnt that a
//! throw was bad could simply stop.

use std::collections::HashSet;

use super::deadlines::{DAYS_FOR_AN_ANSWER, DAYS_OF_WARNING};
use super::{deadlines, unreachable};
use crate::judge::features::free_games::{record_acts, reports};
use crate::judge::features::notify;
use crate::judge::inputs::Context;
use crate::judge::outputs::{ChangedGame, Effects, GameNotice, PlayerNotices, Topic};
use crate::judge::state::{AnswerDeadline, ClockEvent, Game, Token};
use crate::notation::Address;
use crate::record::{Pending, Phase, PlayerId, SigningKey};
use crate::rules::Detail;
use crate::time::{DAY, HOUR, Seconds, Timestamp};

/// The judge's own troubles, for which no player must lose.
#[derive(Default)]
pub struct Outages {
    /// Those for whom it has mail that it has failed to send.
    pub unsent: HashSet<Address>,
    /// The reply codes of mail that it has, and has failed to judge.
    pub unjudged: Vec<Token>,
    /// When it last met a mail of which it could not even read the headers.
    pub lost_mail: Option<Timestamp>,
}

impl Outages {
    fn cut_off(&self, game: &Game, player: PlayerId) -> bool {
        self.unsent.contains(game.address(player)) || self.unjudged.contains(&game.current_token(player))
    }
}

/// What a check of a game's time has found.
#[derive(Default)]
struct Findings {
    out_of_time: Vec<PlayerId>,
    notices: PlayerNotices,
}

/// For a game whose time has come, once all waiting mail is judged.
pub fn expire(context: &Context, mut game: Game, outages: &Outages) -> Effects {
    let now = context.now;
    let Some(key) = context.key_of(&game) else { return Effects::default() };
    if game.next_check().is_none_or(|time| now < time) {
        return Effects::default();
    }
    let resends = unreachable::due_resends(&mut game, now);
    if !resends.is_empty() {
        return Effects::of_game(ChangedGame::without_entries(game), resends);
    }
    let Findings { out_of_time, notices } = match game.private.answer_deadline {
        Some(deadline) => check_answer_deadline(&mut game, deadline, outages, now),
        None => check_clocks(&mut game, outages, now),
    };
    let Some(&first) = out_of_time.first() else {
        return Effects::of_game(ChangedGame::without_entries(game), notices);
    };

    let mut pending = Pending::new(Detail::Story);
    let notices = if game.private.answer_deadline.is_none() && game.is_under_umpire(first) {
        let earlier_acts = game.ledger.actions_logged();
        record_acts::go_on_without(&mut game, &out_of_time, &mut pending);
        let notices = reports::tell_all(&game, earlier_acts, &mut pending);
        game.sign(key, &mut pending);
        notices
    } else {
        forfeit(&mut game, out_of_time, key, &mut pending)
    };
    deadlines::restart(context, &mut game);
    Effects::of_game(ChangedGame::new(game, pending), notices)
}

fn check_answer_deadline(game: &mut Game, deadline: AnswerDeadline, outages: &Outages, now: Timestamp) -> Findings {
    let awaited: Vec<_> = game.players().filter(|player| game.ledger.waits_for(*player)).collect();
    // A challenge that lapses costs nobody anything, unless it is a tournament's.
    let is_costly = game.ledger.phase() != Phase::Inviting || game.is_in_a_tournament();
    let has_been_warned = deadline.is_warned && deadline.days == DAYS_OF_WARNING;
    let warned_at = deadline.at - Seconds::days(DAYS_OF_WARNING);
    let is_answer_maybe_lost = outages.lost_mail.is_some_and(|came| came >= warned_at);

    let mut findings = Findings::default();
    if let Some(at) = excused_until(game, &awaited, outages, now) {
        game.private.answer_deadline = Some(AnswerDeadline { at, is_warned: !is_costly, ..deadline });
    } else if is_costly && (!has_been_warned || is_answer_maybe_lost) {
        game.private.answer_deadline = Some(deadlines::answer_deadline(now, DAYS_OF_WARNING, true));
        findings.notices = awaited.iter().map(|player| (*player, notify::current_state(game))).collect();
    } else if now > deadline.at + HOUR && !deadline.is_reprieved {
        game.private.answer_deadline = Some(AnswerDeadline { at: now + DAY, is_reprieved: true, ..deadline });
    } else {
        findings.out_of_time = awaited;
    }
    findings
}

/// When to check again, if one of the awaited players is on leave or is cut off from the judge.
fn excused_until(game: &Game, awaited: &[PlayerId], outages: &Outages, now: Timestamp) -> Option<Timestamp> {
    let mut until = awaited.iter().map(|player| game.clock(*player).leave_until).max().unwrap_or_default();
    if game.ledger.phase() == Phase::Inviting {
        until += Seconds::days(DAYS_FOR_AN_ANSWER);
    }
    if until > now {
        return Some(until);
    }
    awaited.iter().any(|player| outages.cut_off(game, *player)).then_some(now + HOUR)
}

fn check_clocks(game: &mut Game, outages: &Outages, now: Timestamp) -> Findings {
    let mut findings = Findings::default();
    for player in game.players() {
        let has_no_grace = game.is_under_umpire(player);
        let is_cut_off = outages.cut_off(game, player);
        match game.private.players[player].clock.check(is_cut_off, outages.lost_mail, now) {
            Some(ClockEvent::Reminder) => findings.notices.push((player, Topic::Game(GameNotice::Reminder, player))),
            Some(ClockEvent::FlagFall) if has_no_grace => findings.out_of_time.push(player),
            Some(ClockEvent::FlagFall) => findings.notices.extend(notify::announce(game, GameNotice::FlagFall, player)),
            Some(ClockEvent::Forfeit) => findings.out_of_time.push(player),
            None => {}
        }
    }
    findings
}

fn forfeit(game: &mut Game, players: Vec<PlayerId>, key: &SigningKey, pending: &mut Pending) -> PlayerNotices {
    // They are awaited, and it is a phase that has a deadline, so it cannot be refused.
    let _ = game.ledger.forfeit(players, pending);
    game.sign(key, pending);
    // A challenger who never accepted may have known nothing of it.
    let mut notices = notify::game_over(game, pending);
    notices.retain(|(player, _)| game.ledger.has_accepted(*player));
    notices
}
