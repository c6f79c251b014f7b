//! The end of a session: stored orders, the signature, the tokens, the clocks, and who is told what.

use std::mem;

use super::sealed_orders;
use super::state::{Change, PublicStatus, Session};
use crate::engine::GameKind;
use crate::judge::features::bot::acceptance;
use crate::judge::features::clocks::deadlines;
use crate::judge::features::free_games::reports;
use crate::judge::features::notify;
use crate::judge::features::requests::pause;
use crate::judge::features::stored_orders::play;
use crate::judge::inputs::Context;
use crate::judge::outputs::{ChangedGame, FreeGameReport, GameNotice, PlayerNotices, ReportScope, Topic, TurnReport};
use crate::judge::state::Game;
use crate::notation::Query;
use crate::record::{Phase, PlayerId, SigningKey, Step};
use crate::time::Timestamp;

/// `key` is the one that the game was begun with.
pub fn finish(mut session: Session, context: &Context, key: &SigningKey) -> (ChangedGame, PlayerNotices) {
    sealed_orders::seal_early_deployments(&mut session);
    if play::play_due_orders(&mut session.game, &mut session.pending) {
        session.note_change(Change::Position);
    }
    if session.wants_pause
        && let Some(notice) = pause::renew_request(&mut session.game, session.player)
    {
        session.announce(notice, session.player);
    }
    note_writer_is_present(&mut session, context.now);
    sign(&mut session, key);
    advance_prompts(&mut session);

    let game = &mut session.game;
    let before = &session.before;
    let status = PublicStatus::of(game);
    let is_status_changed = status != before.status;
    if is_status_changed || game.ledger.is_finished() || game.is_paused() != before.is_paused {
        deadlines::restart(context, game);
    }
    deadlines::update_clocks(game, context.now);

    session.report.has_just_begun = status.has_begun && !before.status.has_begun;
    session.report.has_genesis = status.genesis.is_some() && status.genesis != before.status.genesis;
    session.report.steps = mem::take(&mut session.pending.steps).into();
    let mut notices = turn_reports(&session, session.change == Change::Position || is_status_changed);
    add_answers(&mut session, &mut notices);
    // An order later in the same mail has withdrawn the request.
    if session.game.corrections_asked().is_empty() {
        session.other_notices.retain(|(_, topic)| !matches!(topic, Topic::Game(GameNotice::CorrectionAsked, _)));
    }
    notices.append(&mut session.other_notices);

    let is_changed = session.has_private_change || session.has_written_entries();
    (ChangedGame { is_changed, ..ChangedGame::new(session.game, session.pending) }, notices)
}

fn note_writer_is_present(session: &mut Session, now: Timestamp) {
    let player = session.player;
    let has_written = session.has_written_entries();
    let has_played = session.game.ledger.turns(player) > session.before.turns;
    let private = &mut session.game.private;
    // He has not gone after all. His own offer of his seat stands until he plays an order.
    private
        .requests
        .offer
        .take_if(|offer| offer.player == player && (has_played || (has_written && offer.opens.is_some())));
    if has_written {
        private.players[player].last_heard_at = now;
        private.players[player].was_late = false;
        private.last_heard = Some(player);
    }
}

/// A chain that is spent is renewed first.
fn sign(session: &mut Session, key: &SigningKey) {
    let Session { game, pending, .. } = session;
    if game.ledger.phase() == Phase::Spent {
        game.private.renew_chain(game.ledger.round().number + 1);
        // It cannot be refused in this phase.
        let _ = game.ledger.renew(game.private.chain.commitment(), pending);
    }
    if !pending.entries.is_empty() {
        game.sign(key, pending);
    }
    acceptance::accept_for_bot(&mut game.ledger, key, pending);
}

/// Gives a new token to each player who has something new to answer.
fn advance_prompts(session: &mut Session) {
    let Game { private, ledger } = &mut session.game;
    let entries = ledger.head().0;
    let has_just_begun = ledger.has_begun() && !session.before.status.has_begun;
    let needs_new_tokens = match ledger.state().kind() {
        // No earlier mail has shown what an opening throw makes.
        GameKind::Judged(_) => session.pending.steps.iter().any(|step| step.throw.is_some()),
        // No earlier mail may serve for an umpire's rulings.
        GameKind::Free(_) => true,
    };
    if has_just_begun && needs_new_tokens {
        session.change = Change::Position;
        private.begun_at = entries;
    }
    match session.change {
        Change::Nothing => {}
        Change::Private => private.players[session.player].prompt = entries,
        Change::Position => {
            for player in &mut private.players {
                player.prompt = entries;
                player.guess = None;
                player.sealed_at = None;
            }
        }
    }
}

/// `is_public` says that the mail did something of which everybody must be told.
fn turn_reports(session: &Session, is_public: bool) -> PlayerNotices {
    let mut shares = free_game_reports(session).into_iter();
    let mut notices = Vec::new();
    for player in session.game.players() {
        if let Some(topic) = topic_for(session, player, is_public, shares.next()) {
            notices.push((player, topic));
        }
    }
    notices
}

/// Each player's share of what this mail has done in a free game; empty for any other.
fn free_game_reports(session: &Session) -> Vec<FreeGameReport> {
    let scope_of = |player| {
        let asks = |query| player == session.player && session.asks(query);
        if asks(Query::Moves) || asks(Query::History) {
            ReportScope::History
        } else if asks(Query::Board) {
            ReportScope::Situation
        } else {
            ReportScope::News
        }
    };
    let mut shares = reports::for_each_player(&session.game, session.before.acts, &session.report.steps, scope_of);
    for (player, share) in PlayerId::enumerate(&mut shares) {
        if player == session.player {
            share.remarks = session.remarks.clone();
        } else {
            share.files = reports::files_for(share, &session.files);
        }
    }
    shares
}

fn topic_for(session: &Session, player: PlayerId, is_public: bool, share: Option<FreeGameReport>) -> Option<Topic> {
    let ledger = &session.game.ledger;
    let is_writer = player == session.player;
    let has_written = session.has_written_entries();
    let wants_board = is_writer && session.asks(Query::Board);
    let has_share = share.as_ref().is_some_and(|share| !share.passages.is_empty() || share.scope != ReportScope::News);
    let mut report = TurnReport { free_game: share, ..session.report.clone() };
    if is_writer {
        report.is_receipt = !wants_board && needs_only_a_receipt(session);
    } else {
        report.understood.clear();
        report.salt = None;
        report.replaced_order = None;
    }
    // Somebody who never answered the invitation hears no more of it.
    let has_answered = is_writer || ledger.has_accepted(player);
    match ledger.phase() {
        Phase::Declined if has_written => (has_answered || player == PlayerId::CHALLENGER).then_some(Topic::Declined),
        Phase::Inviting if wants_board => Some(notify::current_state(&session.game)),
        Phase::Inviting if is_public && !has_written => has_answered.then(|| notify::current_state(&session.game)),
        _ if is_public || has_share || wants_board => Some(Topic::Report(report)),
        Phase::Inviting | Phase::Renewing if is_writer && has_written => Some(Topic::Accepted(report)),
        _ if is_writer && session.has_sealed && !ledger.has_begun() => Some(Topic::Accepted(report)),
        Phase::Playing if is_writer && has_written => Some(Topic::Report(report)),
        // A good link gets no mail of its own: the report will soon follow.
        _ => (!report.said.is_empty()).then_some(Topic::Talk(report)),
    }
}

/// Whether the writer has seen all that a full report would show him, but for what he has just done himself.
fn needs_only_a_receipt(session: &Session) -> bool {
    let ledger = &session.game.ledger;
    let mut orders = session.report.steps.iter().flat_map(|step| &step.given);
    ledger.state().judged().is_some()
        && session.has_written_entries()
        && session.before.status.has_begun
        && ledger.phase() == Phase::Playing
        && !ledger.waits_for(session.player)
        && (session.change != Change::Position || orders.clone().next().is_some())
        && orders.all(|order| ledger.player_at(order.seat) == Some(session.player))
}

/// Every step that stands, those of this mail among them.
fn history(session: &Session) -> Vec<Step> {
    let latest = &session.report.steps;
    // This mail may have taken some back.
    let first_new = latest.iter().flat_map(|step| &step.given).next().map(|order| order.number);
    let end = first_new.unwrap_or(session.game.ledger.orders_played() + 1);
    let earlier = session.earlier_steps.iter().filter(|step| step.given.iter().all(|order| order.number < end));
    earlier.chain(latest.iter()).cloned().collect()
}

/// For the writer's queries, stored orders, previews and disputes.
fn add_answers(session: &mut Session, notices: &mut PlayerNotices) {
    let writer = session.player;
    for query in &session.queries {
        match query {
            // The report has it.
            Query::Board => {}
            // The report goes back to the start instead.
            Query::Moves | Query::History if session.game.ledger.state().free().is_some() => {}
            Query::Moves => notices.push((writer, Topic::Moves)),
            Query::History => notices.push((writer, Topic::History(history(session)))),
            Query::Record => notices.push((writer, Topic::Record)),
            Query::Luck => notices.push((writer, Topic::Luck)),
        }
    }
    let has_report = notices.iter().any(|(player, topic)| *player == writer && matches!(topic, Topic::Report(_)));
    if session.wants_stored_orders && !has_report {
        notices.push((writer, Topic::StoredOrders));
    }
    if !session.previews.is_empty() {
        notices.push((writer, Topic::Preview(mem::take(&mut session.previews))));
    }
    for trace in &session.disputes {
        for player in session.game.players() {
            notices.push((player, Topic::Dispute { by: writer, trace: trace.clone() }));
        }
    }
}
