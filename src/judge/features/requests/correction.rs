//! Correcting the position, once every player has sent the same line.
//!
//! There is no bare word for agreeing, which could be taken for a later request than the one that was read.

use crate::engine::StepLog;
use crate::judge::state::Game;
use crate::notation::{Correction, Reading, lex};
use crate::reason::{Reason, reason};
use crate::record::{Pending, PlayerId};
use crate::rules::Detail;

const MOST_WAITING: usize = 20;

/// Asks, or agrees to what another has asked; says whether it is now carried out.
pub fn request_or_agree(
    game: &mut Game,
    player: PlayerId,
    correction: &Correction,
    pending: &mut Pending,
) -> Result<bool, Reason> {
    game.ledger.allow_corrections()?;
    let text = correction.to_string();
    let mut waiting = game.live_requests().corrections.clone();
    let place = waiting.iter().position(|(asked, _)| *asked == text).unwrap_or(waiting.len());
    if place == waiting.len() {
        if place == MOST_WAITING {
            return Err(reason!("correction.too_many_waiting", most = MOST_WAITING));
        }
        try_out(game, &waiting, correction)?;
        waiting.push((text, Vec::new()));
    }
    let agreed = &mut waiting[place].1;
    if agreed.contains(&player) {
        return Err(reason!("correction.asked_already"));
    }
    agreed.push(player);
    let is_agreed = game.players().all(|other| agreed.contains(&other));
    if is_agreed {
        game.ledger.correct(correction, pending)?;
        game.clear_stored_orders();
        game.live_requests().takeback = None;
        waiting.remove(place);
    }
    game.live_requests().corrections = waiting;
    Ok(is_agreed)
}

/// It must be possible now, or once those that wait have been made.
fn try_out(game: &Game, waiting: &[(String, Vec<PlayerId>)], correction: &Correction) -> Result<(), Reason> {
    let log = &mut StepLog::new(Detail::Nothing);
    let mut state = game.ledger.state().clone();
    let Err(reason) = state.clone().correct(correction, log) else { return Ok(()) };
    for (text, _) in waiting {
        if let Reading::Order(earlier) = lex::read(text, Correction::parse_bare) {
            // One that cannot be made changes nothing.
            let _ = state.correct(&earlier, log);
        }
    }
    state.correct(correction, log).map_err(|_| reason)
}
