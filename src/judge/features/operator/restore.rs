//! A game after a restore from a backup: holding it, catching up with a player's record, and resuming.
//!
//! A store that has gone back in time does not know which links it has shown. So a restored game
//! takes no order until its players, or the operator, say that nothing is missing.

use crate::judge::features::clocks::deadlines;
use crate::judge::features::notify;
use crate::judge::inputs::Context;
use crate::judge::outputs::{ChangedGame, Effects, Topic};
use crate::judge::state::{Game, Hold};
use crate::reason::{Reason, reason};
use crate::record::{Audit, OwnGame, Pending, PlayerId, Transcript};
use crate::rules::Detail;

pub fn hold(mut game: Game) -> Effects {
    game.private.hold.get_or_insert_default().agreed.clear();
    for player in &mut game.private.players {
        player.clock.halt();
    }
    // A mail that cancelled them may be among what is lost.
    game.clear_stored_orders();
    game.private.requests.offer.take_if(|offer| offer.opens.is_some());
    let notices = notify::participants(&game, || Topic::Held);
    Effects::of_game(ChangedGame::without_entries(game), notices)
}

/// A genuine token for an entry that the record does not have proves that the store has gone back.
/// Says whether that is news.
pub fn hold_if_behind(game: &mut Game, prompt: u64) -> bool {
    let known = game.private.hold.as_ref().and_then(|hold| hold.behind).unwrap_or(game.ledger.head().0);
    if prompt <= known {
        return false;
    }
    game.private.hold = Some(Hold { behind: Some(prompt), agreed: Vec::new() });
    game.clear_stored_orders();
    true
}

/// The operator's word that nothing is missing.
pub fn resume(context: &Context, mut game: Game) -> Result<Effects, Reason> {
    let hold = game.private.hold.take().ok_or_else(|| reason!("judge.not_held"))?;
    if let Some(entries) = hold.behind {
        return Err(reason!("operator.still_behind", entries, has = game.ledger.head().0));
    }
    deadlines::restart(context, &mut game);
    let notices = notify::participants(&game, || notify::current_state(&game));
    Ok(Effects::of_game(ChangedGame::without_entries(game), notices))
}

/// A player's word that nothing is missing. Says whether that lifts the hold.
pub fn agree_to_resume(game: &mut Game, player: PlayerId) -> Result<bool, Reason> {
    let needed: Vec<_> = game.humans().filter(|player| game.ledger.has_accepted(*player)).collect();
    let hold = game.private.hold.as_mut().ok_or_else(|| reason!("judge.not_held"))?;
    if hold.behind.is_some() {
        return Err(hold.reason());
    }
    if !hold.agreed.contains(&player) {
        hold.agreed.push(player);
    }
    let all_agree = needed.iter().all(|player| hold.agreed.contains(player));
    if all_agree {
        game.private.hold = None;
    }
    Ok(all_agree)
}

/// Catches up with a player's copy of the record. The hold stays: he may have given only part.
pub fn recover(mut game: Game, later: &str) -> Result<Effects, Reason> {
    let mut pending = Pending::new(Detail::Story);
    pending.entries = catch_up(&mut game, later)?;
    let behind = game.private.hold.take().and_then(|hold| hold.behind);
    game.private.answer_deadline = None;
    let notices = if game.ledger.is_finished() {
        notify::participants(&game, || notify::current_state(&game))
    } else {
        let behind = behind.filter(|entries| *entries > game.ledger.head().0);
        game.private.hold = Some(Hold { behind, agreed: Vec::new() });
        notify::participants(&game, || Topic::Held)
    };
    Ok(Effects::of_game(ChangedGame::new(game, pending), notices))
}

/// Gives the entries that were missing.
fn catch_up(game: &mut Game, record: &str) -> Result<Vec<String>, Reason> {
    let transcript = Transcript::of(record);
    let mut witness = OwnGame { hidden_orders: &game.private.hidden_orders, needs_history: false };
    let audit = Audit::with_witness(&mut witness, &transcript, Some(game.ledger.opening().key), Detail::Story);
    if let Some(diagnostic) = audit.error {
        return Err(reason!("operator.false_record", line = diagnostic.line).because(diagnostic.reason));
    }
    let (entries, head) = game.ledger.head();
    let carries_on = transcript.head(entries) == Some(head) && transcript.len() as u64 > entries + 1;
    let ledger = match audit.ledger {
        Some(ledger) if carries_on => ledger,
        _ => return Err(reason!("operator.not_later")),
    };

    let seals = ledger.seals();
    game.private.sealed.retain(|secret| seals.contains(&(secret.seat, ledger.seal_of(secret))));
    let has_every_sealed_order = game.private.sealed.len() >= seals.len();
    let known_secrets = game.ledger.unopened();
    let has_every_secret =
        ledger.unopened().iter().all(|secret| known_secrets.contains(secret)) && ledger.hidden_orders().unknown == 0;
    if !(ledger.is_finished() || (has_every_sealed_order && has_every_secret)) {
        return Err(reason!("operator.secret_lost"));
    }

    if ledger.round().number > game.ledger.round().number {
        game.private.renew_chain(ledger.round().number);
    }
    for player in &mut game.private.players {
        player.prompt = ledger.head().0;
    }
    game.ledger = ledger;
    game.clear_stored_orders();
    Ok((entries as usize..).map_while(|index| transcript.entry(index)).map(str::to_owned).collect())
}
