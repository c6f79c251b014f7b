//! Orders to ships in a captain's own words. `phrase` reads one command, `course` and `shots` work out one ship's
//! steps, and `draft` writes the orders.

mod course;
mod draft;
mod gunnery;
mod phrase;
mod shots;

use self::phrase::Phrase;
use super::diagram;
use super::position::Naval;
use super::ship::Class;
use crate::reason::{Reason, reason};
use crate::rules::english::{
    self, Clause, Draft, Grammar, Interpretation, Names, Speech, Stumble, Thing, Whose, Words,
};
use crate::rules::seat::Colour;

pub fn interpret<'a>(game: &Naval, side: Colour, speech: &Speech<'a, '_>) -> Interpretation<'a> {
    let ships = game.sea.ships.iter().zip(diagram::letters(&game.sea)).map(|(ship, letter)| {
        let kinds = match ship.class {
            Class::Battleship => "battleship/dreadnought, capital ship",
            Class::Cruiser => "cruiser",
            Class::Destroyer => "destroyer, torpedo boat",
        };
        let (whose, kinds) =
            if ship.side == side { (Whose::Own, kinds.to_owned()) } else { (Whose::Enemy, format!("{kinds}, ship")) };
        // A, B, X and Y are turrets.
        let letter = Some(letter).filter(|letter| !"abxy".contains(letter.to_ascii_lowercase()));
        Thing { letter, is_gone: !ship.is_on_table(), ..Thing::new(ship.name.as_str(), whose, &kinds) }
    });
    english::interpret(&Fleet { game, side, names: Names::new(ships.collect(), side.name(), speech.aliases) }, speech)
}

struct Fleet<'g> {
    game: &'g Naval,
    side: Colour,
    names: Names,
}

impl Grammar for Fleet<'_> {
    type Command = Phrase;
    const VERBS: &'static str = "ahead astern steam sail steer port starboard full half slow steady hard maintain fire \
        shoot engage broadside torpedo torpedoes launch ram attack target advance withdraw retire repair fix mend hold cease speed";
    const CARRIES_SUBJECT_DOWN: bool = true;
    const NOT_EVERY_UNIT: &'static str = "guns/gun/turrets/turret/batteries/weapons/ahead/stop/engines/tubes/available";

    fn names(&self) -> &Names {
        &self.names
    }

    fn hint(&self) -> Reason {
        reason!("naval.commands")
    }

    fn command(&self, words: &mut Words) -> Result<Phrase, Stumble> {
        phrase::read(words, &self.names)
    }

    fn negate(&self, phrase: Phrase) -> Option<Phrase> {
        match phrase {
            Phrase::Shot(shot) if shot.target.is_none() && !shot.is_torpedo => Some(Phrase::HoldFire),
            Phrase::Shot(shot) if shot.target.is_none() => Some(Phrase::Nothing),
            Phrase::Helm(helm) if helm.hand.is_none() && helm.heading.is_none() => Some(Phrase::KeepCourse),
            _ => None,
        }
    }

    fn draft(&self, clauses: &[Clause<Phrase>]) -> Draft {
        draft::draft(self, clauses)
    }
}
