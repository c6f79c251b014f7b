//! A player's orders in a session: playing or sealing one, storing one for later, and taking one back.

use super::sealed_orders;
use super::state::{Change, Session};
use crate::dice::Digest;
use crate::engine::CheckedOrder;
use crate::judge::features::bot::acceptance;
use crate::judge::features::requests::{correction, takeback};
use crate::judge::features::stored_orders::play::MOST_DICE_IN_A_MAIL;
use crate::judge::features::stored_orders::{play, preview_odds};
use crate::judge::features::{secret_orders, stored_orders};
use crate::judge::outputs::GameNotice;
use crate::judge::state::{Game, chain_links};
use crate::notation::{Command, Correction, InputError, Instruction, ResignOrDraw, StoredCommand};
use crate::reason::{Reason, reason};
use crate::record::{Cloak, Phase};
use crate::rules::Seat;
use crate::time::Timestamp;

/// In one mail, for each is played out thousands of times.
const MOST_PREVIEWS: usize = 10;

/// `text` is the order that the instruction gives. An error's span is in the instruction's source.
pub fn play_order(session: &mut Session, instruction: &Instruction, text: &str) -> Result<(), InputError> {
    if let Some(kept) = sealed_orders::keep_early_deployment(session, text) {
        return kept;
    }
    let resign_or_draw = ResignOrDraw::read(text);
    let seat =
        seat_for(session, instruction, resign_or_draw).map_err(|reason| InputError::of(instruction.source, reason))?;
    let checked = session.game.ledger.check_order(seat, text)?;
    let spelt = checked.to_string();
    let change = match checked {
        CheckedOrder::Open(order) => {
            let Game { private, ledger } = &mut session.game;
            ledger.play_cloaked(
                order,
                Cloak::Nonce(private.nonce(ledger)),
                &mut chain_links(&private.chain),
                &mut session.pending,
            );
            private.keep_hidden_orders(ledger);
            if resign_or_draw == Some(ResignOrDraw::Draw) {
                acceptance::take_fair_draw(ledger, &mut session.pending);
            }
            let is_offer = resign_or_draw == Some(ResignOrDraw::Draw) && !ledger.is_finished();
            if is_offer { Change::Nothing } else { Change::Position }
        }
        CheckedOrder::Sealed(_) => {
            sealed_orders::seal_for_writer(session, seat, &spelt).map_err(|reason| InputError::of(text, reason))?
        }
        CheckedOrder::Secret(_) => {
            enter_secret(session, seat, spelt.clone()).map_err(|reason| InputError::of(text, reason))?;
            Change::Position
        }
    };
    session.report.understood.push(spelt);
    session.note_change(change);
    Ok(())
}

/// For an order that the judge gives on a player's behalf.
pub fn play_text(session: &mut Session, text: &str) -> Result<(), InputError> {
    let instruction = Instruction::new(Command::Order(text.to_owned()), text);
    play_order(session, &instruction, text)
}

/// The writer's seat, if he may give an order now.
fn seat_for(
    session: &Session,
    instruction: &Instruction,
    resign_or_draw: Option<ResignOrDraw>,
) -> Result<Seat, Reason> {
    let ledger = &session.game.ledger;
    let state = ledger.state();
    ledger.require_begun()?;
    let seat = ledger.seat_of(session.player).ok_or_else(|| reason!("judge.not_begun"))?;
    let side = state.side(seat);
    if let Some(name) = instruction.seat
        && state.seat_named(name).is_none_or(|named| state.side(named) != side)
    {
        return Err(reason!("judge.not_your_side", side));
    }
    if play::dice_thrown(&session.pending) >= MOST_DICE_IN_A_MAIL {
        return Err(reason!("judge.too_many_dice", most = MOST_DICE_IN_A_MAIL));
    }
    // In any other phase there is something better to be told.
    if !session.is_current && resign_or_draw != Some(ResignOrDraw::Resign) && ledger.phase() == Phase::Playing {
        return Err(reason!("judge.old_position"));
    }
    Ok(seat)
}

fn enter_secret(session: &mut Session, seat: Seat, order: String) -> Result<(), Reason> {
    let mut truth = secret_orders::require_true_game(&session.game)?;
    secret_orders::enter(&mut session.game, &mut truth, seat, order, None, &mut session.pending)
}

/// With sealed dice: his link `n`, which may complete a throw.
pub fn give_link(session: &mut Session, n: u32, link: Digest) -> Result<(), Reason> {
    let Game { private, ledger } = &mut session.game;
    ledger.give_link(session.player, n, link, &mut chain_links(&private.chain), &mut session.pending)?;
    if ledger.round().throws == n {
        session.note_unseen_position();
    }
    Ok(())
}

pub fn store_or_preview(
    session: &mut Session,
    instruction: &Instruction,
    command: &StoredCommand,
) -> Result<(), Reason> {
    session.game.ledger.require_begun()?;
    match command {
        StoredCommand::Preview(order) => return preview(session, order),
        StoredCommand::List | StoredCommand::Cancel(_) => {}
        StoredCommand::If(_) | StoredCommand::Always(_) | StoredCommand::Plan(_) | StoredCommand::Continue { .. } => {
            if !session.is_current && !session.game.ledger.is_finished() {
                return Err(reason!("judge.old_position"));
            }
            seat_for(session, instruction, None)?;
        }
    }
    stored_orders::commands::store(&mut session.game, session.player, command, &mut session.pending)?;
    session.has_private_change |= *command != StoredCommand::List;
    session.wants_stored_orders = true;
    Ok(())
}

fn preview(session: &mut Session, order: &str) -> Result<(), Reason> {
    if session.previews.len() == MOST_PREVIEWS {
        return Err(reason!("stored.too_many", most = MOST_PREVIEWS, what = "previews"));
    }
    let ledger = &session.game.ledger;
    if let Some(seat) = ledger.seat_of(session.player) {
        session.previews.push(preview_odds::preview(ledger.state(), seat, order, ledger.check_order(seat, order)));
    }
    Ok(())
}

/// `record` is the game's, as it is stored.
pub fn take_back(session: &mut Session, record: &str, now: Timestamp) -> Result<(), Reason> {
    session.game.require_not_held()?;
    if !session.is_current {
        return Err(reason!("judge.old_position"));
    }
    if takeback::request_or_grant(&mut session.game, session.player, record, &mut session.pending, now)? {
        session.note_unseen_position();
    } else {
        session.announce(GameNotice::TakebackAsked, session.player);
    }
    Ok(())
}

pub fn correct(session: &mut Session, wanted: &Correction) -> Result<(), Reason> {
    if !session.is_current {
        return Err(reason!("judge.old_position"));
    }
    if correction::request_or_agree(&mut session.game, session.player, wanted, &mut session.pending)? {
        session.note_change(Change::Position);
    } else if !session.has_asked_for_correction {
        session.has_asked_for_correction = true;
        session.announce(GameNotice::CorrectionAsked, session.player);
    }
    Ok(())
}

/// The legal orders most like a line of his that could not be read. An army's are past counting, and a few at random
/// would only mislead.
pub fn spelt_like(session: &Session, text: &str) -> Vec<String> {
    let ledger = &session.game.ledger;
    match (ledger.state().judged(), ledger.seat_of(session.player)) {
        (Some(game), Some(seat)) if ledger.phase() == Phase::Playing && game.roster(seat).is_empty() => {
            game.spelt_like(seat, text)
        }
        _ => Vec::new(),
    }
}
