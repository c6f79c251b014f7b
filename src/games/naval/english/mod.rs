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
use super::sea::Sea;
use crate::reason::{Reason, reason};
use crate::rules::english::{
    self, Clause, Draft, Grammar, Interpretation, Names, Speech, Stumble, Thing, Whose, Words,
};
use crate::rules::seat::Colour;

pub fn interpret<'a>(game: &Naval, side: Colour, speech: &Speech<'a, '_>) -> Interpretation<'a> {
    let ships = game.sea.ships.iter().zip(diagram::letters(&game.sea)).map(|(ship, letter)| {
        let kinds = kinds(&game.sea, &ship.class.name);
        let (whose, kinds) =
            if ship.side == side { (Whose::Own, kinds) } else { (Whose::Enemy, format!("{kinds}, ship")) };
        // A, B, X and Y are turrets.
        let letter = Some(letter).filter(|letter| !"abxy".contains(letter.to_ascii_lowercase()));
        Thing { letter, is_gone: !ship.is_on_table(), ..Thing::new(ship.name.as_str(), whose, &kinds) }
    });
    english::interpret(&Fleet { game, side, names: Names::new(ships.collect(), side.name(), speech.aliases) }, speech)
}

/// What a class may be called. Its other names give way to any class that has one of them for its own.
fn kinds(sea: &Sea, class: &str) -> String {
    let others = match class {
        "battleship" => vec!["dreadnought", "capital ship"],
        "destroyer" => vec!["torpedo boat"],
        _ => Vec::from_iter(class.rsplit_once(' ').map(|(_, noun)| noun)),
    };
    let free = others.into_iter().filter(|other| sea.ships.iter().all(|ship| ship.class.name != *other));
    [class].into_iter().chain(free).collect::<Vec<_>>().join(", ")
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
