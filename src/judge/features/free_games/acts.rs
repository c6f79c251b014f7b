//! Entering a free game's acts in the record, openly or as a secret.

use crate::free::{Act, FreeGame};
use crate::judge::state::{Game, chain_links};
use crate::reason::Reason;
use crate::record::{Backstage, Pending, SecretEntry};
use crate::rules::Seat;

/// The game as it really is, secrets and all. `None` unless it has an umpire.
pub fn backstage(game: &Game) -> Option<Backstage> {
    game.ledger.backstage(&game.private.umpire_secrets.as_ref()?.entries)
}

/// The game as it really is, and how many secret throws it has had.
pub fn true_state(game: &Game) -> Option<(FreeGame, usize)> {
    match game.private.umpire_secrets {
        Some(_) => backstage(game).map(|stage| (stage.affair, stage.throws.len())),
        None => game.ledger.state().affair().map(|state| (state.clone(), 0)),
    }
}

/// An act that has passed its checks.
pub struct CheckedAct {
    /// As the record has it.
    pub recorded: Act,
    /// As its readers get it, with any mail address that it had.
    pub verbatim: Act,
}

/// `secret_throws` is kept up to date. Says whether the act was open.
pub fn enter(
    game: &mut Game,
    seat: Seat,
    act: &CheckedAct,
    secret_throws: &mut usize,
    pending: &mut Pending,
) -> Result<bool, Reason> {
    let Game { private, ledger } = game;
    let text = act.recorded.to_string();
    let nonce = private.keyed_hash(format_args!("nonce {} {text}", ledger.head().0));
    let (Some(cover), Some(secrets)) = (act.recorded.cover(), &mut private.umpire_secrets) else {
        ledger.play(seat, &text, &mut chain_links(&private.chain), pending).map_err(|error| error.reason)?;
        return Ok(true);
    };
    let mut link = None;
    if matches!(act.recorded, Act::Rolls { .. }) {
        *secret_throws += 1;
        link = secrets.chain.link(*secret_throws as u32);
    }
    let verbatim = (act.recorded != act.verbatim).then(|| act.verbatim.to_string());
    let entry = SecretEntry { nonce, act: text, link, verbatim };
    ledger.conceal(seat, cover, ledger.hash_of(seat, &entry), pending)?;
    secrets.entries.push(entry);
    Ok(false)
}

/// These players are out of time, and the umpire gets his digest without their orders.
pub fn go_on_without(game: &mut Game, late: &[usize], pending: &mut Pending) {
    let act = CheckedAct { recorded: Act::Late, verbatim: Act::Late };
    for &player in late {
        game.private.players[player].was_late = true;
        // He is awaited, so it cannot be refused.
        let _ = enter(game, Seat(player as u8), &act, &mut 0, pending);
    }
}
