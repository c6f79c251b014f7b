//! "The far edge of the wood", or "on the left of the Buffs", as a command.

use super::phrase::Phrase;
use super::verbs::Verb;
use crate::games::tabletop::movement::stations::side_towards;
use crate::games::tabletop::order::Task;
use crate::games::tabletop::position::Battle;
use crate::games::tabletop::terrain::Feature;
use crate::games::tabletop::unit::{Object, UnitId};
use crate::games::tabletop::variant::Version;
use crate::rules::geometry::{Hand, Heading, Inches, Point};

/// `None` if the phrase names no part of `object` and no place beside it, or one for which there is no command.
pub fn task(battle: &Battle, id: UnitId, phrase: &Phrase, object: Object) -> Option<Task<Object>> {
    let unit = &battle.units[id];
    let words = phrase.nicety.as_deref().unwrap_or_default();
    let has = |list: &str| words.split(' ').any(|word| list.split(' ').any(|listed| listed == word));
    let hand =
        [("left", Hand::Left), ("right", Hand::Right)].into_iter().find(|(word, _)| has(word)).map(|(_, hand)| hand);
    match object {
        _ if battle.version == Version::One => None,
        Object::Unit(other) if battle.are_enemies(id, other) || unit.is_general() => None,
        Object::Unit(_) if phrase.is_behind || has("rear") => {
            (phrase.verb != Verb::Retire).then_some(Task::Follow(object))
        }
        Object::Unit(friend) => {
            let (_, left) = battle.units[friend].pose.ahead_and_left(unit.place());
            let nearer = if left > Inches::ZERO { Hand::Left } else { Hand::Right };
            hand.or(has("beside alongside next abreast flank").then_some(nearer)).map(|hand| Task::FormOn(hand, object))
        }
        Object::Place(index)
            if phrase.is_across
                && let Some(side) = far_bank(&battle.ground.features[index], unit.place()) =>
        {
            Some(Task::Edge(side, object))
        }
        Object::Place(index) if has("edge side end corner outskirts slope flank bank") => {
            let feature = &battle.ground.features[index];
            let front = battle.fronts[unit.side()];
            let from_outside = side_towards(feature, unit.place()).filter(|_| !feature.holds(unit.place()));
            let compass: Vec<_> = words
                .split(' ')
                .map(|word| word.trim_end_matches("ern"))
                .filter(|word| word.len() > 3 && Heading::parse(word).is_ok())
                .collect();
            let side = match (Heading::parse(&compass.join("-")), hand) {
                (Ok((_, side)), _) => side,
                (_, Some(hand)) => front.turned(hand).turned(hand),
                _ if has("far") && feature.course().is_some() => from_outside?.reversed(),
                _ if has("far forward") => front,
                _ if has("near") && feature.course().is_some() => from_outside?,
                _ if has("near rear") => front.reversed(),
                _ if has("flank corner end") => return None,
                _ => from_outside.unwrap_or(front),
            };
            Some(Task::Edge(side, object))
        }
        Object::Place(_) => None,
    }
}

/// `None` if the place is neither water nor a way over it.
fn far_bank(feature: &Feature, from: Point) -> Option<Heading> {
    if feature.kind.is_crossing() {
        let end = feature.outline.points().iter().max_by_key(|end| end.range_to(from))?;
        return Heading::between(feature.middle, *end);
    }
    side_towards(feature, from).filter(|_| feature.kind.is_water()).map(Heading::reversed)
}
