//! Carrying out a move, and finding who plays next or how the battle has ended.

use super::battlefield::{Battlefield, Move};
use super::event::{Event, Retirement, Victim};
use super::order::Legal;
use super::piece::{Kind, Piece};
use super::position::{Battle, Ending, LONGEST_LULL, RETREAT_MOVES_TO_DRAW, Stage};
use super::regions::Region;
use super::square_set::SquareSet;
use super::turn_order::{Commander, Variant};
use crate::rules::Events;
use crate::rules::grid::{Heading, Highlight};
use crate::rules::seat::Colour;

/// What has befallen a side, short of defeat. Each is announced once, when it comes about.
#[derive(Clone, Copy, Default)]
struct Setbacks {
    has_lost_ammunition: bool,
    is_in_retreat: bool,
}

impl Setbacks {
    fn of(side: Colour, field: &Battlefield) -> Self {
        Self { has_lost_ammunition: !field.has(side, Kind::Ammunition), is_in_retreat: field.is_in_retreat(side) }
    }
}

/// A position that was set up may be lost already, or leave the first player with no move.
pub fn begin_battle(game: &mut Battle, events: &mut Events<Event>) {
    let Some(first) = game.to_move() else { return };
    game.stage = match Colour::BOTH.map(|side| Ending::defeat_of(side, &game.field)) {
        [Some(_), Some(_)] => Stage::Over(Ending::Deadlock),
        [Some(ending), None] | [None, Some(ending)] => Stage::Over(ending),
        [None, None] => {
            for side in Colour::BOTH {
                follow_up_losses(game, side, Setbacks::default(), events);
            }
            next_turn(game, first, events)
        }
    };
}

pub fn apply(game: &mut Battle, Legal { commander, made }: Legal, events: &mut Events<Event>) {
    let side = commander.side;
    let enemy_before = Setbacks::of(!side, &game.field);
    events.push_with(|| describe(game, commander, &made));
    note_for_reports(game, commander, &made);
    if game.field.covers_retreat(&made) {
        game.retreat_moves[side] += 1;
    }
    game.lull = if made.hits.is_empty() { game.lull + 1 } else { 0 };
    game.field.make(&made);

    game.stage = if let Some(ending) = Ending::defeat_of(!side, &game.field) {
        Stage::Over(ending)
    } else if game.retreat_moves[side] >= RETREAT_MOVES_TO_DRAW {
        Stage::Over(Ending::RetreatCovered)
    } else if game.lull >= LONGEST_LULL {
        Stage::Over(Ending::Lull)
    } else {
        follow_up_losses(game, !side, enemy_before, events);
        next_turn(game, commander.next(), events)
    };
}

/// The event of a move that is about to be made.
fn describe(game: &Battle, commander: Commander, &Move { piece, from, direction, to, hits }: &Move) -> Event {
    let unit = game.unit(piece, from);
    let region = Region::of(piece.side, to);
    if hits.is_empty() {
        let heading = Heading::of(piece.side, from, to);
        let in_lieu = commander.leads_infantry() && piece.kind.is_passive();
        return Event::Marched { unit, from, to, miles: from.distance(to), heading, region, in_lieu };
    }
    let mut victims: Vec<_> =
        game.field.pieces(hits).map(|(at, piece)| Victim { unit: game.unit(piece, at), at }).collect();
    victims.sort_by_key(|victim| from.distance(victim.at));
    let flight = SquareSet::line(from, direction, victims.last().map_or(0, |last| from.distance(last.at)));
    let overhead = flight & game.field.occupied() != hits;
    Event::Attacked { unit, from, to, region, victims, overhead }
}

/// Losses, who is who, and the highlights on the diagram, for a move that is about to be made.
fn note_for_reports(game: &mut Battle, commander: Commander, made: &Move) {
    // The diagram shows both moves of a side's round.
    let follows_partner = game.last_to_move.is_some_and(|last| last.leads_infantry() && last.next() == commander);
    if !follows_partner {
        game.highlights.clear();
    }
    game.last_to_move = Some(commander);
    for (at, Piece { side, kind }) in game.field.pieces(made.hits) {
        game.losses[side][kind.index()] += 1;
        game.origins.remove(at);
        game.highlights.add(at, Highlight::Fell);
    }
    if let Some(origin) = game.origins.remove(made.from) {
        game.origins.insert(made.to, origin);
    }
    game.highlights.add(made.from, Highlight::Left);
    game.highlights.add(made.to, Highlight::Arrived);
}

/// Announces the side's new setbacks, and retires its infantry officer if he has nothing left to command.
fn follow_up_losses(game: &mut Battle, side: Colour, before: Setbacks, events: &mut Events<Event>) {
    let now = Setbacks::of(side, &game.field);
    if !before.has_lost_ammunition && game.field.is_paralysed(side) {
        events.push(Event::Paralysed { side, pieces: game.field.idle(side).len() });
    }
    if game.variant == Variant::Double && !game.field.retired[side] {
        if !game.field.has(side, Kind::Infantry) {
            retire_officer(game, side, Retirement::NoInfantry, events);
        } else if now.has_lost_ammunition {
            retire_officer(game, side, Retirement::NoAmmunition, events);
        }
    }
    if now.is_in_retreat && !before.is_in_retreat {
        events.push(Event::RetreatBegan { side });
    }
}

fn retire_officer(game: &mut Battle, side: Colour, why: Retirement, events: &mut Events<Event>) {
    game.field.retired[side] = true;
    events.push(Event::OfficerRetired { side, why });
}

/// Goes once round the order of play, from `commander`, for somebody with a move.
pub fn next_turn(game: &mut Battle, mut commander: Commander, events: &mut Events<Event>) -> Stage {
    for _ in game.variant.seats() {
        if game.field.can_move(commander.pieces(&game.field)) {
            return Stage::Turn(commander);
        }
        if !commander.leads_infantry() {
            events.push(Event::PassedOver(commander));
        } else if !game.field.retired[commander.side] {
            retire_officer(game, commander.side, Retirement::HemmedIn, events);
            if let Some(ending) = Ending::defeat_of(commander.side, &game.field) {
                return Stage::Over(ending);
            }
        }
        commander = commander.next();
    }
    Stage::Over(Ending::Deadlock)
}
