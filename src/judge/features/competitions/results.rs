//! Counting a finished game towards its players' ratings and its tournament.

use serde::Serialize;

use crate::engine::GameKind;
use crate::judge::features::social::publication;
use crate::judge::inputs::Storage;
use crate::judge::outputs::{ChangedGame, CompetitionChanges, Effects, Topic, TournamentEvent};
use crate::judge::state::{Game, RatingChange, RatingResult, Score, Unrated};
use crate::notation::{Address, GameId};
use crate::record::{Ledger, PlayerId};
use crate::time::Timestamp;

/// What a game counts for, as one player is told it.
#[derive(Serialize)]
pub struct RatingSummary<'a> {
    tournament: Option<&'a GameId>,
    unrated: Option<Unrated>,
    change: Option<RatingChange>,
}

pub fn rating_summary(game: &Game, player: PlayerId) -> RatingSummary<'_> {
    let status = &game.private.rating;
    let (mut unrated, mut change) = match &status.result {
        Some(RatingResult::Rated { changes, .. }) => (None, changes.get(player.index()).copied()),
        Some(RatingResult::Unrated(why)) => (Some(*why), None),
        None => (why_unrated(game), None),
    };
    if game.ledger.replaced().contains(&player) {
        unrated.get_or_insert(Unrated::Substitute);
        change = None;
    }
    RatingSummary { tournament: status.tournament.as_ref(), unrated, change }
}

/// Counts each game that has just ended.
pub fn count_all<S: Storage>(effects: &mut Effects, storage: &S, now: Timestamp) -> Result<(), S::Error> {
    for index in 0..effects.games.len() {
        let ChangedGame { game, is_changed, .. } = &mut effects.games[index];
        if !*is_changed || !game.ledger.is_finished() {
            continue;
        }
        if game.private.rating.result.is_some() {
            take_names_off_if_private(&mut effects.competitions, game, storage)?;
            continue;
        }
        publication::apply_standing_consents(effects, index, storage)?;
        let game = &mut effects.games[index].game;
        game.private.ended = Some(now);
        game.private.rating.result = Some(match why_unrated(game) {
            Some(why) => RatingResult::Unrated(why),
            None => rate(&mut effects.competitions, game, storage, now)?,
        });
        score_in_tournament(effects, index, storage)?;
    }
    Ok(())
}

fn why_unrated(game: &Game) -> Option<Unrated> {
    let ledger = &game.ledger;
    let was_played = ledger.has_begun() && (ledger.state().has_every_side_moved() || ledger.adjudged().is_some());
    if let GameKind::Free(_) = ledger.state().kind() {
        Some(Unrated::Free)
    } else if let Some(why) = game.private.rating.unrated {
        Some(why)
    } else if game.is_against_bot() {
        Some(Unrated::AgainstBot)
    } else if game.players().len() > 2 {
        Some(Unrated::Partners)
    } else if first_holder(game, PlayerId::CHALLENGER)
        .address
        .same_mailbox(first_holder(game, PlayerId::OPPONENT).address)
    {
        Some(Unrated::OneMailbox)
    } else if ledger.replaced().len() > game.private.former.len() {
        Some(Unrated::Replaced)
    } else if ledger.state().is_void() {
        Some(Unrated::Void)
    } else if ledger.is_finished() && !was_played {
        Some(Unrated::Unplayed)
    } else if ledger.is_finished() && scores(ledger) == [Score::Loss; 2] {
        Some(Unrated::BothForfeited)
    } else {
        None
    }
}

struct SeatHolder<'a> {
    address: &'a Address,
    name: Option<&'a str>,
}

/// Whoever had this place when the game began.
fn first_holder(game: &Game, player: PlayerId) -> SeatHolder<'_> {
    match game.private.former.iter().find(|former| former.player == player) {
        Some(former) => SeatHolder { address: &former.address, name: former.name.as_deref() },
        None => SeatHolder { address: game.address(player), name: game.ledger.name(player) },
    }
}

/// For a finished game of two.
fn scores(ledger: &Ledger) -> [Score; 2] {
    [score(ledger, PlayerId::CHALLENGER), score(ledger, PlayerId::OPPONENT)]
}

fn score(ledger: &Ledger, player: PlayerId) -> Score {
    let state = ledger.state();
    if ledger.forfeited_by().contains(&player) || state.is_void() {
        return Score::Loss;
    }
    let (Some(seat), Some(outcome)) = (ledger.seat_of(player), state.outcome()) else {
        // A game that never began is lost by whoever kept it from beginning.
        let is_to_blame = ledger.adjudged().is_some() || ledger.declined_by() == Some(player);
        return if is_to_blame { Score::Loss } else { Score::Win };
    };
    match outcome.winner {
        Some(winner) if *winner == *state.side(seat) => Score::Win,
        Some(_) => Score::Loss,
        None => Score::Draw,
    }
}

fn rate<S: Storage>(
    competitions: &mut CompetitionChanges,
    game: &Game,
    storage: &S,
    now: Timestamp,
) -> Result<RatingResult, S::Error> {
    let rules = &game.ledger.opening().rules;
    let is_public = !game.private.is_private;
    let holders = [first_holder(game, PlayerId::CHALLENGER), first_holder(game, PlayerId::OPPONENT)];
    let mut strengths = Vec::new();
    for holder in &holders {
        let entry = competitions.ratings_mut(holder.address, storage)?.0.entry(rules.clone()).or_default();
        strengths.push(entry.rating.as_week_began(now));
    }
    let mut changes = [RatingChange::default(); 2];
    for (player, holder) in PlayerId::enumerate(&holders) {
        let score = score(&game.ledger, player);
        let entry = competitions.ratings_mut(holder.address, storage)?.0.entry(rules.clone()).or_default();
        let before = entry.rating.at(now);
        entry.rating.add(strengths[1 - player.index()], score, now);
        let after = entry.rating.at(now);
        changes[player.index()] = RatingChange {
            before: before.rating.round() as i32,
            after: after.rating.round() as i32,
            deviation: after.deviation.round() as i32,
        };
        match score {
            Score::Win => entry.won += 1,
            Score::Draw => entry.drawn += 1,
            Score::Loss => entry.lost += 1,
        }
        if is_public {
            entry.needs_consent |= entry.public_games == 0;
            entry.public_games += 1;
            if let Some(name) = holder.name {
                entry.name = Some(name.to_owned());
            }
        }
    }
    // Nothing is kept of somebody who has been forgotten since he began.
    for gone in holders.iter().filter(|holder| holder.address.is_nobody()) {
        competitions.ratings.remove(&gone.address.mailbox());
    }
    Ok(RatingResult::Rated { changes, is_public })
}

fn score_in_tournament<S: Storage>(effects: &mut Effects, index: usize, storage: &S) -> Result<(), S::Error> {
    let game = &effects.games[index].game;
    let Some(id) = &game.private.rating.tournament else { return Ok(()) };
    let Some(mut tournament) = effects.competitions.tournament(id, storage)? else { return Ok(()) };
    let mut scores = scores(&game.ledger);
    // In a tournament nobody scores by a substitute.
    for player in game.ledger.replaced() {
        scores[player.index()] = Score::Loss;
    }
    if let Some(pairing) = tournament.pairing_of(game.id()) {
        pairing.scores = Some(scores);
    }
    if tournament.is_finished() {
        effects.competitions.announce(&tournament, TournamentEvent::Finished);
    }
    effects.competitions.save(tournament);
    if !game.ledger.has_begun() {
        // An entrant is owed the news even if he has not answered his invitation.
        for player in game.players() {
            if !effects.tells(index, player) {
                effects.tell_player(index, player, Topic::Declined);
            }
        }
    }
    Ok(())
}

/// A game may be made private after it has put its players' names on a ladder.
fn take_names_off_if_private<S: Storage>(
    competitions: &mut CompetitionChanges,
    game: &mut Game,
    storage: &S,
) -> Result<(), S::Error> {
    let Some(RatingResult::Rated { is_public, .. }) = &mut game.private.rating.result else { return Ok(()) };
    if !(*is_public && game.private.is_private) {
        return Ok(());
    }
    *is_public = false;
    for player in game.players() {
        let ratings = competitions.ratings_mut(first_holder(game, player).address, storage)?;
        if let Some(entry) = ratings.0.get_mut(&game.ledger.opening().rules) {
            entry.public_games = entry.public_games.saturating_sub(1);
        }
    }
    Ok(())
}
