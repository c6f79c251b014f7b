//! An army's orders in its commander's own words. `phrase` reads one command by its `verbs`, `unit_orders` fits it to a unit,
//! and `draft` writes the whole order.

mod draft;
mod phrase;
mod stations;
mod unit_orders;
mod verbs;

use self::phrase::Phrase;
use self::verbs::Verb;
use super::commanders::Commander;
use super::diagram;
use super::position::Battle;
use super::terrain::{Feature, Terrain};
use super::troops::Arm;
use super::unit::{Object, Unit};
use super::unit_name;
use super::variant::Version;
use crate::reason::{Reason, reason};
use crate::rules::english::{
    self, Clause, Draft, Grammar, Interpretation, Names, Speech, Stumble, Thing, Whose, Words,
};
use crate::rules::geometry::{Inches, Point, Pose};
use crate::rules::reserved_names::spelling;
use crate::rules::seat::Colour;

pub fn interpret<'a>(battle: &Battle, commander: Commander, speech: &Speech<'a, '_>) -> Interpretation<'a> {
    let side = commander.side;
    let units = battle.units.iter().zip(diagram::letters(battle)).map(|(unit, letter)| Thing {
        placings: placings(battle, side, unit.place(), Some(unit)),
        letter: Some(letter),
        is_gone: unit.is_gone(),
        ..Thing::new(&unit.tag.name, if unit.side() == side { Whose::Own } else { Whose::Enemy }, &kinds_of_unit(unit))
    });
    let mut things: Vec<_> = units.collect();
    things.extend(battle.ground.features.iter().enumerate().map(|(index, feature)| Thing {
        placings: placings(battle, side, feature.middle, None),
        ..Thing::new(&feature.name, Whose::Nobodys, &kinds_of_place(feature, battle.is_objective(index)))
    }));
    let aliases = [speech.aliases, &short_names(&things)].concat();
    english::interpret(&Army { battle, commander, names: Names::new(things, side.name(), &aliases) }, speech)
}

/// Each name of several words, with each word or ending of it that could mean nothing else: the Landwehr, or the 57th.
fn short_names(things: &[Thing]) -> Vec<(String, String)> {
    let has = |text: &str, part: &str| {
        format!("-{}-", spelling(text).replace(['/', ','], "-")).contains(&format!("-{}-", spelling(part)))
    };
    let mut aliases = Vec::new();
    for thing in things.iter().filter(|thing| thing.name.contains([' ', '-'])) {
        let words: Vec<_> = thing.name.split([' ', '-']).collect();
        let endings = (1..words.len() - 1).map(|first| words[first..].join(" "));
        for part in words.iter().map(|word| (*word).to_owned()).chain(endings) {
            let is_anothers = things.iter().any(|other| other.name != thing.name && has(&other.name, &part));
            let is_a_kind = things.iter().any(|other| has(&other.kinds, part.trim_end_matches('s')));
            let is_a_verb = verbs::VERBS.iter().any(|(_, verbs)| has(verbs, &part));
            if !is_anothers && !is_a_kind && !is_a_verb && unit_name::check(Version::Two, &part, true).is_ok() {
                aliases.push((thing.name.clone(), part));
            }
        }
    }
    aliases
}

/// Among its names the units come first, and then the places.
struct Army<'b> {
    battle: &'b Battle,
    commander: Commander,
    names: Names,
}

impl Army<'_> {
    fn object(&self, id: usize) -> Object {
        id.checked_sub(self.battle.units.len()).map_or(Object::Unit(id), Object::Place)
    }
}

impl Grammar for Army<'_> {
    type Command = Phrase;
    const VERBS: &'static str = "advance march retire retreat withdraw charge attack assault storm engage flank outflank \
        hold halt fire shoot volley bombard form deploy wheel face limber unlimber occupy seize capture defend garrison \
        rally forward oblique continue carry cease fall about";
    const CARRIES_SUBJECT_DOWN: bool = true;

    fn names(&self) -> &Names {
        &self.names
    }

    fn hint(&self) -> Reason {
        reason!("tabletop.commands")
    }

    fn command(&self, words: &mut Words) -> Result<Phrase, Stumble> {
        match self.battle.deployment.and_then(|_| words.attempt(|words| phrase::on_a_wing(words, &self.names))) {
            Some(phrase) => Ok(phrase),
            None => phrase::read(words, &self.names),
        }
    }

    fn negate(&self, phrase: Phrase) -> Option<Phrase> {
        let is_bare = phrase.target.is_none() && phrase.distance.is_none() && phrase.compass.is_none();
        let verb = match phrase.verb {
            Verb::Move if is_bare => Verb::DoNotMove,
            Verb::Fire if is_bare => Verb::HoldFire,
            Verb::Charge | Verb::Attack => Verb::DoNotCharge,
            _ => return None,
        };
        Some(Phrase::new(verb))
    }

    fn draft(&self, clauses: &[Clause<Phrase>]) -> Draft {
        draft::draft(self, clauses)
    }
}

fn kinds_of_unit(unit: &Unit) -> String {
    let arm = match unit.tag.arm {
        Arm::Foot => "infantry/foot/battalion/regiment, foot regiment, men of foot",
        Arm::Light => "infantry/foot/battalion/regiment/skirmisher, light infantry/troops/company",
        Arm::Bows => "infantry/foot/archer/bowmen/longbowmen/longbow/bow/shooter, missile troops",
        Arm::Horse => "cavalry/horse/horsemen/rider/squadron",
        Arm::Gun => "gun/cannon/artillery/battery/gunner",
        Arm::General => "general/commander/brigadier",
    };
    let troops = unit.troops.name.trim_end_matches('s');
    format!("{arm}, {troops}/{troops}men")
}

fn kinds_of_place(feature: &Feature, is_objective: bool) -> String {
    let kind = match feature.kind {
        Terrain::Hill => "hill/rise/slope/hilltop, high ground",
        Terrain::Orchard => "orchard/wood/tree/copse",
        Terrain::Village => "village/town/hamlet/house/building",
        Terrain::Wall => "wall/fence/hedge, stone wall",
        Terrain::Wood => "wood/forest/tree/copse",
        Terrain::Impassable => "impassable ground",
        Terrain::Road => "road/track/lane/highway",
        Terrain::Stream | Terrain::River => "stream/river/brook/creek/water",
        Terrain::Ford => "ford/crossing",
        Terrain::Bridge => "bridge/crossing",
    };
    format!("{kind}{}", if is_objective { ", objective" } else { "" })
}

/// As `side` first faced. A place lies by its half of the table, and a unit by its fellows.
fn placings(battle: &Battle, side: Colour, at: Point, unit: Option<&Unit>) -> Vec<&'static str> {
    let middle = battle.ground.middle();
    let leftwards = |point| Pose { place: middle, heading: battle.fronts[side] }.ahead_and_left(point).1;
    let Some(unit) = unit else {
        let halves = [
            (leftwards(at), ["left", "right"]),
            (at.x - middle.x, ["east", "west"]),
            (at.y - middle.y, ["north", "south"]),
        ];
        let is_central = |offset: Inches| offset.hundredths().abs() * 12 < battle.ground.table.x.hundredths();
        let mut placings: Vec<_> = halves
            .into_iter()
            .filter(|(offset, _)| !is_central(*offset))
            .map(|(offset, [above, below])| if offset > Inches::ZERO { above } else { below })
            .collect();
        placings.extend(is_central(leftwards(at)).then_some("centre"));
        return placings;
    };
    let is_fellow = |other: &&Unit| other.side() == unit.side() && other.tag.arm == unit.tag.arm && !other.is_gone();
    let fellows: Vec<_> = battle.units.iter().filter(is_fellow).map(|other| leftwards(other.place())).collect();
    let has_on_left = fellows.iter().any(|other| *other > leftwards(at));
    let has_on_right = fellows.iter().any(|other| *other < leftwards(at));
    match (has_on_left, has_on_right) {
        (false, false) => Vec::new(),
        (false, true) => vec!["left"],
        (true, false) => vec!["right"],
        (true, true) => vec!["centre"],
    }
}
