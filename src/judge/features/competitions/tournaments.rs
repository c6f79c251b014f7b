//! Beginning a tournament by opening its games, or cancelling it.

use std::mem;

use crate::engine::registry;
use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::{CommandResult, refusal_of};
use crate::judge::features::challenges::create_game;
use crate::judge::features::challenges::create_game::GameSeed;
use crate::judge::features::challenges::proposal::Proposal;
use crate::judge::features::challenges::terms::Terms;
use crate::judge::features::notify;
use crate::judge::inputs::{Context, Storage};
use crate::judge::outputs::{CompetitionChanges, Effects, TournamentEvent};
use crate::judge::state::{Game, Pairing, Tournament, TournamentStage};
use crate::notation::{Address, Diagnostic, GameId, MailTexts, TournamentFormat};
use crate::reason::{Reason, reason};

pub const FEWEST_ENTRANTS: usize = 3;

/// When its time for entries is up, a tournament begins with those who have come, if it can.
pub fn close_entries<S: Storage>(
    context: &Context,
    mut tournament: Tournament,
    storage: &S,
) -> Result<Effects, S::Error> {
    let mut effects = Effects::default();
    drop_stopped_entrants(&effects, &mut tournament, storage)?;
    if refusal_of(begin(context, &mut effects, tournament.clone(), storage))?.is_some() {
        cancel(&mut effects, tournament, TournamentEvent::Lapsed);
    }
    Ok(effects)
}

/// Opens all its games, or none.
pub fn begin<S: Storage>(
    context: &Context,
    effects: &mut Effects,
    mut tournament: Tournament,
    storage: &S,
) -> CommandResult<S> {
    let pairs = tournament.draw(storage.entropy()?);
    let field: Vec<_> = tournament.entrants.iter().filter_map(|entrant| entrant.address.as_ref()).collect();
    if field.len() < FEWEST_ENTRANTS.max(tournament.entrants.len()) {
        return Err(Refused(reason!("tournament.too_few", fewest = FEWEST_ENTRANTS, has = field.len())));
    }
    let mut games = Vec::new();
    let mut pairings = Vec::new();
    for [first, second] in pairs {
        let id = fresh_id(effects, &pairings, storage)?;
        pairings.push(Pairing { game: id.clone(), players: [first, second], scores: None });
        let seed = GameSeed::for_id(id, storage)?;
        let proposal = propose_game(context, &tournament.format, field[first], field[second])
            .map_err(|reason| Refused(reason!("house.lost_terms").because(reason)))?;
        games.push(create_game::open_game(context, proposal, seed).map_err(Refused)?);
    }
    for mut opened in games {
        opened.game.private.rating.tournament = Some(tournament.id.clone());
        let invitations = notify::invite_all(&opened.game);
        effects.add_game(opened, invitations);
    }
    tournament.stage = TournamentStage::Begun(pairings);
    effects.competitions.announce(&tournament, TournamentEvent::Begun);
    effects.competitions.save(tournament);
    Ok(())
}

/// `first` has the game's first side.
pub fn propose_game(
    context: &Context,
    format: &TournamentFormat,
    first: &Address,
    second: &Address,
) -> Result<Proposal, Reason> {
    let (club, no_texts) = (&context.policy.scenarios, MailTexts::default());
    let mut challenge = format.challenge(second)?;
    let terms = Terms::read(registry::named(&format.rules)?, &challenge.options, &no_texts, club, Diagnostic::general);
    challenge.side = terms.map_err(|diagnostic| diagnostic.reason)?.first_side;
    Proposal::of_challenge(first, &challenge, &no_texts, club, Diagnostic::general)
        .map_err(|diagnostic| diagnostic.reason)
}

pub fn cancel(effects: &mut Effects, mut tournament: Tournament, event: TournamentEvent) {
    tournament.stage = TournamentStage::Cancelled;
    effects.competitions.announce(&tournament, event);
    effects.competitions.save(tournament);
}

/// If `old` is a tournament's game, `new` is played in its place.
pub fn replace_game<S: Storage>(
    competitions: &mut CompetitionChanges,
    old: &mut Game,
    new: &mut Game,
    storage: &S,
) -> Result<(), S::Error> {
    new.private.rating.tournament = old.private.rating.tournament.take();
    let Some(id) = &new.private.rating.tournament else { return Ok(()) };
    let Some(mut tournament) = competitions.tournament(id, storage)? else { return Ok(()) };
    if let Some(pairing) = tournament.pairing_of(old.id()) {
        pairing.game = new.id().clone();
    }
    competitions.save(tournament);
    Ok(())
}

/// An entrant who has since stopped his mail gives up his place.
pub fn drop_stopped_entrants<S: Storage>(
    effects: &Effects,
    tournament: &mut Tournament,
    storage: &S,
) -> Result<(), S::Error> {
    for entrant in mem::take(&mut tournament.entrants) {
        if let Some(address) = &entrant.address
            && !effects.has_stopped(address, storage)?
        {
            tournament.entrants.push(entrant);
        }
    }
    Ok(())
}

/// An ID that no game or tournament has.
pub fn fresh_id<S: Storage>(effects: &Effects, pairings: &[Pairing], storage: &S) -> Result<GameId, S::Error> {
    loop {
        let id = GameId::from_entropy(&storage.entropy()?.0);
        let games = effects.games.iter().map(|changed| changed.game.id());
        let is_taken = games.chain(pairings.iter().map(|pairing| &pairing.game)).any(|taken| *taken == id);
        if !is_taken && storage.game(&id)?.is_none() && effects.competitions.tournament(&id, storage)?.is_none() {
            return Ok(id);
        }
    }
}
