//! The commands that open a game: a challenge, a rematch, and accepting only with sealed dice.

use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::CommandResult;
use crate::judge::features::challenges::create_game::GameSeed;
use crate::judge::features::challenges::proposal::Proposal;
use crate::judge::features::challenges::{create_game, invitations, limits};
use crate::judge::features::competitions::tournaments;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{ChangedGame, Effects};
use crate::judge::session;
use crate::judge::session::Session;
use crate::judge::state::{Absence, Game};
use crate::notation::{AcceptOptions, DiceChoice, GameId};
use crate::reason::reason;
use crate::record::{DiceMode, Phase, PlayerId};

/// `earlier` is the game of which it is a rematch.
pub fn open_proposal<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    opened: &mut Vec<ChangedGame>,
    mut proposal: Proposal,
    earlier: Option<&Game>,
) -> CommandResult<S, GameId> {
    proposal.offer_hints(&cx.storage.correspondent(&cx.mail.from)?);
    let seed = GameSeed::draw(cx.storage, opened)?;
    let mut new = create_game::open_game(cx.context, proposal, seed).map_err(Refused)?;
    if let Some(earlier) = earlier {
        create_game::inherit_privacy(&mut new.game, earlier);
    }
    limits::check_and_count(cx, effects, &new.game)?;
    let id = new.game.id().clone();
    opened.push(new);
    Ok(id)
}

pub fn rematch<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    opened: &mut Vec<ChangedGame>,
    session: &mut Session,
) -> CommandResult<S> {
    let proposal = Proposal::of_rematch(&session.game, session.player).map_err(Refused)?;
    let id = open_proposal(cx, effects, opened, proposal, Some(&session.game))?;
    session.game.private.rematch = Some(id);
    session.has_private_change = true;
    Ok(())
}

/// Whether these words of an `accept` ask for sealed dice, in a game that has the judge's and has not begun.
pub fn asks_for_sealed_dice(game: &Game, words: Option<&str>) -> bool {
    AcceptOptions::read(words).choice == Some(DiceChoice::Sealed)
        && game.ledger.phase() == Phase::Inviting
        && game.ledger.opening().dice == DiceMode::Judge
}

/// Declines the session's game, and gives the same game with sealed dice.
pub fn reopen_with_sealed_dice<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    opened: &[ChangedGame],
    session: &mut Session,
) -> CommandResult<S, ChangedGame> {
    if cx.mail.is_replay {
        effects.is_apology = true;
        return Err(Refused(reason!("trust.lost")));
    }
    let seed = GameSeed::draw(cx.storage, opened)?;
    // An opponent who cannot manage a chain would forfeit.
    if session.game.is_in_a_tournament() && !session.game.is_operators(cx.context.policy) {
        return Err(Refused(reason!("trust.in_a_tournament")));
    }
    let mut new =
        create_game::open_game(cx.context, Proposal::with_sealed_dice(&session.game), seed).map_err(Refused)?;
    session::commands::decline(session).map_err(Refused)?;
    session.game.private.rematch = Some(new.game.id().clone());
    create_game::inherit_privacy(&mut new.game, &session.game);
    Ok(new)
}

/// The reopened game takes the place of the old one, at `old_index`: in a tournament, among the challenger's open
/// games, and in the mail of those who were invited.
pub fn replace_with_reopened<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    old_index: usize,
    mut new: ChangedGame,
) -> Result<(), S::Error> {
    let old = &mut effects.games[old_index].game;
    tournaments::replace_game(&mut effects.competitions, old, &mut new.game, cx.storage)?;
    let old_id = old.id().clone();
    let was_invited: Vec<_> =
        old.players().map(|player| old.concerns(player) && old.absence(player) != Some(Absence::Uninvited)).collect();
    for challenge in &mut effects.correspondent(new.game.address(PlayerId::CHALLENGER), cx.storage)?.challenges {
        if challenge.game == old_id {
            challenge.game = new.game.id().clone();
        }
    }
    let index = effects.add_game(new, Vec::new());
    for (player, is_expected) in PlayerId::enumerate(was_invited) {
        invitations::invite_player(cx, effects, index, player, is_expected)?;
    }
    Ok(())
}
