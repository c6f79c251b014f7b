//! A side's orders in its commander's own words. `phrase` reads one command, and `draft` writes the whole order.

mod draft;
mod phrase;
mod postings;

use self::phrase::{Phrase, Verb};
use super::ground::Zone;
use super::position::RangeBands;
use super::unit::{Arm, Unit};
use crate::reason::{Reason, reason};
use crate::rules::english::{
    self, Clause, Draft, Grammar, Interpretation, Names, Speech, Stumble, Thing, Whose, Word, Words,
};
use crate::rules::seat::Colour;

pub fn interpret<'a>(game: &RangeBands, side: Colour, speech: &Speech<'a, '_>) -> Interpretation<'a> {
    let units = game.units.iter().map(|unit| Thing {
        placings: unit.figures.zones().map(|zone| ["left", "centre", "right", "rear"][zone as usize]).collect(),
        letter: Some(unit.tag.letter),
        is_gone: unit.strength() == 0,
        ..Thing::new(
            &unit.tag.name,
            if unit.side() == side { Whose::Own } else { Whose::Enemy },
            &kinds(unit, unit.side() == side && game.deployed[side]),
        )
    });
    english::interpret(&Force { game, side, names: Names::new(units.collect(), side.name(), speech.aliases) }, speech)
}

struct Force<'g> {
    game: &'g RangeBands,
    side: Colour,
    names: Names,
}

impl Grammar for Force<'_> {
    type Command = Phrase;
    const VERBS: &'static str = "advance march charge attack assault storm rush counterattack retreat retire withdraw fall \
        hold halt defend fire shoot volley engage shift reinforce deploy continue carry forward cease discretion";
    const CARRIES_SUBJECT_DOWN: bool = false;

    fn names(&self) -> &Names {
        &self.names
    }

    fn hint(&self) -> Reason {
        reason!("range-bands.commands")
    }

    fn reword(&self, words: &mut Vec<Word>) {
        if let Some(postings) = postings::with_units_first(Words(words), &self.names, self.game.deployed[self.side]) {
            *words = postings;
        }
    }

    fn command(&self, words: &mut Words) -> Result<Phrase, Stumble> {
        phrase::read(words, &self.names)
    }

    fn negate(&self, phrase: Phrase) -> Option<Phrase> {
        let is_bare = phrase.band.is_none() && phrase.places.is_empty();
        match phrase.verb {
            Verb::Advance | Verb::Move if is_bare => Some(Phrase::new(Verb::DoNotAdvance)),
            Verb::Charge if is_bare => Some(Phrase::new(Verb::DoNotCharge)),
            Verb::Retreat if is_bare => Some(Phrase::new(Verb::DoNotRetreat)),
            Verb::Fire => Some(Phrase::new(Verb::HoldFire)),
            _ => None,
        }
    }

    fn draft(&self, clauses: &[Clause<Phrase>]) -> Draft {
        draft::draft(self, clauses)
    }
}

/// One's own units, once they are deployed, may also be called by the zone in which they stand.
fn kinds(unit: &Unit, has_zone: bool) -> String {
    let arm = match unit.tag.arm {
        Arm::Foot => "infantry/foot/regiment/impi/warrior/tribesmen",
        Arm::Horse => "cavalry/horse/horsemen/rider, mounted troops/men",
        Arm::Gun => "gun/artillery/battery/gunner",
    };
    let weapon = match &*unit.weapon.name {
        "machine-gun" => "gatling/maxim/mg, machine gun",
        "cannon" => "cannon, field gun",
        "spear" => "spear/spearmen",
        "sword" => "sword/swordsmen",
        name if name.ends_with("rifle") && unit.tag.arm == Arm::Foot => "riflemen/rifle, ones with the? rifles",
        _ => "",
    };
    let zones = unit.figures.zones().filter(|_| has_zone).map(|zone| match zone {
        Zone::Left => ", left wing/flank/horn/zone/face/side?, wings/flanks/horns",
        Zone::Centre => ", centre/center/middle/chest zone?, front face",
        Zone::Right => ", right wing/flank/horn/zone/face/side?, wings/flanks/horns",
        Zone::Rear => ", rear face/zone?",
    });
    let nation = if unit.troops.name.eq_ignore_ascii_case("british") { ", redcoat" } else { "" };
    format!("{arm}{nation}, {}, {weapon}{}", unit.troops.name, zones.collect::<String>())
}
