//! This game's forces, losses and fighting, in the terms that every game's reports share.

use serde_json::{Map, Value};

use super::event::{Arrow, Challenge, Event, Fight, Man};
use super::house_rules::are_usual;
use super::melee::Contest;
use super::position::ChessboardWar;
use super::regions::{Region, base};
use crate::notation::Square;
use crate::rules::grid::{Board, Terrain};
use crate::rules::seat::Colour;
use crate::rules::{Actor, Blow, Deed, Loss, Manner, Milestone, Move, Place, Reporter, RollCallEntry};

/// Added to a General's own worth, for the turns that are lost with him.
const WORTH_OF_COMMAND: u32 = 12;

impl Reporter for ChessboardWar {
    const HAS_REPORTS: bool = true;

    fn losses(&self) -> Vec<Loss> {
        let figures = self.field.figures();
        let mut rows = Vec::new();
        for side in Colour::BOTH {
            for kind in figures.kinds() {
                let what = figures[kind].plural.to_string();
                rows.push(Loss { side: side.name(), what, count: self.losses[side][kind].into() });
            }
        }
        rows
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        let board = self.field.board();
        let mut entries = Vec::new();
        for side in Colour::BOTH {
            for (square, soldier) in self.field.soldiers(side) {
                let man = Man::of(&self.field, soldier);
                entries.push(RollCallEntry {
                    actor: actor(&man),
                    at: square.to_string(),
                    place: Some(place_for(board, side, square)),
                    is_in_front: board.as_seen_by(side, square).rank >= self.field.figures().deployment_depth,
                    figures: 1,
                    worth: worth(&man),
                });
            }
            entries.push(RollCallEntry {
                actor: king(board, side),
                at: base(board, side).to_string(),
                place: None,
                is_in_front: false,
                figures: 0,
                worth: 0,
            });
        }
        entries
    }

    fn house_words(&self) -> Map<String, Value> {
        let figures = self.field.figures();
        let mut words = Map::new();
        if are_usual(figures) {
            return words;
        }
        let mut key = figures.key_to_letters();
        for (terrain, name) in [(Terrain::Wood, "wood"), (Terrain::Impassable, "impassable")] {
            if figures.has_terrain(terrain) {
                key += &format!(", {} {name}", terrain.glyph());
            }
        }
        words.insert("letters".to_owned(), key.into());
        for kind in figures.kinds() {
            let troop = &figures[kind];
            let gait = if troop.is_mounted { "mounted" } else { "on_foot" };
            words.insert(format!("gait.{}", kind.key()), gait.into());
            if !kind.is_usual() {
                words.insert(format!("one.{}", kind.key()), troop.singular.clone().into());
                words.insert(format!("many.{}", kind.key()), troop.plural.clone().into());
            }
        }
        words
    }

    fn deeds(event: &Event) -> Vec<Deed> {
        if let Event::Marched { man, to, heading, board, .. } = event {
            let place = Some(wing(*board, man.side, *to));
            return vec![Deed::Move(Move { actor: actor(man), heading: *heading, place })];
        }
        blows(event).into_iter().map(Deed::Blow).collect()
    }

    fn milestone(event: &Event) -> Option<Milestone> {
        match event {
            Event::Toss { first, .. } => Some(Milestone::Toss { first: first.name() }),
            Event::Deployed { .. } => Some(Milestone::Deployment),
            _ => None,
        }
    }
}

fn blows(event: &Event) -> Vec<Blow> {
    match event {
        Event::Volley { arrows, board, .. } => volley(*board, arrows),
        Event::DefenderSlain(fight) => vec![attack(fight).fatal(worth(&fight.defender))],
        Event::CapturedForWantOfRoom(fight) => {
            vec![Blow { how: "capture", ..attack(fight).fatal(worth(&fight.defender)) }]
        }
        Event::Retired { fight, .. } => vec![attack(fight)],
        Event::AttackerSlain(fight) => {
            vec![attack(fight), riposte(actor(&fight.defender), &fight.attacker, place(fight.board, fight.at))]
        }
        Event::KingSlain(attempt) => vec![Blow { hits: 1, is_final: true, ..challenge(attempt) }],
        Event::ChallengerSlain(attempt @ Challenge { man, at, board, .. }) => {
            vec![challenge(attempt), riposte(king(*board, !man.side), man, place(*board, *at))]
        }
        _ => Vec::new(),
    }
}

fn volley(board: Board, arrows: &[Arrow]) -> Vec<Blow> {
    let mut blows = Vec::new();
    for (index, arrow) in arrows.iter().enumerate() {
        let shot = Blow::new(actor(&arrow.archer), Manner::Missile, "arrow", actor(&arrow.target));
        let shot = Blow { hits: arrow.hits().into(), ..shot.at(place(board, arrow.to)) };
        let is_already_dead = arrows[..index].iter().any(|earlier| earlier.hits() && earlier.to == arrow.to);
        blows.push(if arrow.hits() && !is_already_dead { shot.fatal(worth(&arrow.target)) } else { shot });
    }
    blows
}

fn attack(fight: &Fight) -> Blow {
    let how = if fight.attacker.kind.is_mounted { "charge" } else { "thrust" };
    let setting = Some(if fight.contest == Contest::Charge { "on_foot" } else { "equal" });
    let blow = Blow::new(actor(&fight.attacker), Manner::Melee, how, actor(&fight.defender));
    Blow { setting, ..blow.at(place(fight.board, fight.at)) }
}

fn challenge(Challenge { man, at, board, .. }: &Challenge) -> Blow {
    Blow::new(actor(man), Manner::Challenge, "challenge", king(*board, !man.side)).at(place(*board, *at))
}

fn riposte(by: Actor, victim: &Man, place: Place) -> Blow {
    Blow::new(by, Manner::Riposte, "defence", actor(victim)).at(place).fatal(worth(victim))
}

fn actor(man: &Man) -> Actor {
    Actor { title: man.is_general.then_some("general"), ..Actor::nameless(man.side, man.origin, man.kind.troop) }
}

fn king(board: Board, side: Colour) -> Actor {
    Actor { title: Some("king"), ..Actor::nameless(side, base(board, side), "king") }
}

fn worth(man: &Man) -> u32 {
    if man.is_general { man.worth + WORTH_OF_COMMAND } else { man.worth }
}

/// Named for the side whose half of the board it is in.
fn place(board: Board, square: Square) -> Place {
    let side = if square.rank <= board.ranks / 2 { Colour::White } else { Colour::Black };
    place_for(board, side, square)
}

/// The side's guard, or else one of its wings.
fn place_for(board: Board, side: Colour, square: Square) -> Place {
    if Region::of(board, side, square) == Region::OwnGuard {
        Place::of(side, "guard")
    } else {
        wing(board, side, square)
    }
}

fn wing(board: Board, side: Colour, square: Square) -> Place {
    let part = match Region::wing(board, side, square) {
        Region::Left => "left",
        Region::Right => "right",
        _ => "centre",
    };
    Place::of(side, part)
}
