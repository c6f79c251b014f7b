//! One line of the tables: a label, and figures by name.

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{opt, peek};
use nom::multi::many0;
use nom::sequence::preceded;

use super::ground::Kind;
use super::name::{self, one_of};
use super::set::Set::{self, Charge, HundredYears, JuniorGeneral};
use super::troops::{Arm, Formation};
use crate::notation::lex::{self, Parsed, any_word, comma, expect, gap, word};
use crate::notation::{Header, InputError};
use crate::reason::{likeliest, reason};
use crate::rules::geometry::Inches;
use crate::rules::headers::whole;

pub const KEYS: [&str; 5] = ["Troops", "Drill", "Fire", "Terrain", "Rule"];
const LONGEST_REACH: Inches = Inches::whole(100);

/// What a figure may be.
#[derive(Clone, Copy)]
enum Limits {
    Whole(i64, i64),
    Hundredths(i64, i64),
}

use Limits::{Hundredths, Whole};

const EVERY: &[Set] = &Set::ALL;
const SHARE: Limits = Hundredths(0, 100);
const FACE: Limits = Whole(1, 6);
const BONUS: Limits = Whole(0, 3);

/// Each figure: its row's key, its name, its limits, and the sets that have a use for it.
const FIGURES: &[(&str, &str, Limits, &[Set])] = &[
    ("Troops", "strength", Whole(1, 100), EVERY),
    ("Troops", "width", Hundredths(25, 300), EVERY),
    ("Troops", "depth", Hundredths(25, 300), EVERY),
    ("Troops", "worth", Whole(1, 10), EVERY),
    ("Troops", "shoots", SHARE, EVERY),
    ("Troops", "standing", Whole(1, 3), &[HundredYears]),
    ("Troops", "dice", Whole(1, 4), &[JuniorGeneral]),
    ("Troops", "men", Whole(2, 20), &[Charge, HundredYears]),
    ("Troops", "crew", Whole(1, 20), EVERY),
    ("Troops", "nerve", BONUS, &[JuniorGeneral]),
    ("Troops", "melee", BONUS, &[JuniorGeneral]),
    ("Troops", "handicap", BONUS, &[JuniorGeneral]),
    ("Troops", "points", Hundredths(25, 500), &[HundredYears]),
    ("Troops", "save", Whole(2, 7), &[HundredYears]),
    ("Drill", "move", Whole(1, 24), EVERY),
    ("Drill", "ranks", Whole(1, 20), EVERY),
    ("Drill", "files", Whole(1, 20), EVERY),
    ("Fire", "needs", FACE, &[JuniorGeneral, Charge]),
    ("Fire", "skirmishers", FACE, &[JuniorGeneral]),
    ("Fire", "covered", FACE, &[JuniorGeneral]),
    ("Fire", "share", Hundredths(1, 200), &[Charge, HundredYears]),
    ("Fire", "shelter", SHARE, &[Charge, HundredYears]),
    ("Terrain", "pace", Hundredths(10, 100), EVERY),
    ("Terrain", "cover", Whole(0, 1), EVERY),
    ("Terrain", "screen", Whole(0, 1), EVERY),
    ("Terrain", "melee", BONUS, &[JuniorGeneral]),
    ("Rule", "wheel", SHARE, EVERY),
    ("Rule", "form", SHARE, EVERY),
    ("Rule", "reserves", FACE, EVERY),
    ("Rule", "numbers", BONUS, &[JuniorGeneral]),
    ("Rule", "flank", BONUS, &[JuniorGeneral]),
    ("Rule", "retire", Whole(1, 24), &[JuniorGeneral]),
    ("Rule", "margin", Whole(1, 5), &[Charge]),
    ("Rule", "recoil", Hundredths(25, 100), &[Charge]),
    ("Rule", "breaks", SHARE, &[Charge]),
    ("Rule", "points", Whole(3, 20), &[HundredYears]),
    ("Rule", "home", FACE, &[HundredYears]),
];

/// A row replaces another with the same label.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Troops(String),
    Drill(String, Formation),
    Fire(String, Inches),
    Terrain(Kind),
    Rule(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub label: Label,
    /// Of troops.
    pub arm: Option<Arm>,
    figures: Vec<(&'static str, Inches)>,
}

impl Row {
    pub fn read(set: Set, Header { key, value }: &Header) -> Result<Self, InputError> {
        let row = |input| {
            let figure = |input| figure(set, key, input);
            let (input, label, arm) = match key.as_str() {
                "Troops" => {
                    let (rest, (name, arm)) =
                        (name::lower, preceded(comma, one_of(Arm::ALL, Arm::name))).parse(input)?;
                    (rest, Label::Troops(name), Some(arm))
                }
                "Drill" => {
                    let (rest, (name, formation)) = (name::lower, preceded(comma, Formation::parse)).parse(input)?;
                    (rest, Label::Drill(name, formation), None)
                }
                "Fire" => {
                    let (rest, (name, _, reach, ())) = (name::lower, word("to"), Inches::parse, source).parse(input)?;
                    if reach > LONGEST_REACH {
                        return lex::refuse(input, reason!("tabletop.long_reach", most = LONGEST_REACH));
                    }
                    (rest, Label::Fire(name, reach), None)
                }
                "Terrain" => one_of(Kind::ALL, Kind::name)(input).map(|(rest, it)| (rest, Label::Terrain(it), None))?,
                _ => {
                    let (rest, only) = figure(input)?;
                    return Ok((rest, Self { label: Label::Rule(only.0), arm: None, figures: vec![only] }));
                }
            };
            let (rest, figures) = many0(preceded(comma, figure)).parse(input)?;
            let again = figures.iter().enumerate().find(|(at, one)| figures[..*at].iter().any(|it| it.0 == one.0));
            match again {
                Some((_, (name, _))) => lex::refuse(comma(input)?.0, reason!("tabletop.figure_twice", name)),
                None => Ok((rest, Self { label, arm, figures })),
            }
        };
        whole(value, row, || reason!("tabletop.header_shape", key))
    }

    pub fn figure(&self, name: &str) -> Option<Inches> {
        self.figures.iter().find(|(known, _)| *known == name).map(|(_, figure)| *figure)
    }

    pub fn hundredths(&self, name: &str, otherwise: i64) -> i64 {
        self.figure(name).map_or(otherwise, Inches::hundredths)
    }

    pub fn whole(&self, name: &str, otherwise: u16) -> u16 {
        self.figure(name).map_or(otherwise, |figure| (figure.hundredths() / 100) as u16)
    }
}

/// The names of the figures that a set's rows of one sort may have.
pub fn figures_of(set: Set, key: &str) -> impl Iterator<Item = &'static str> {
    FIGURES.iter().filter(move |(row, .., sets)| *row == key && sets.contains(&set)).map(|(_, name, ..)| *name)
}

fn figure<'a>(set: Set, key: &str, input: &'a str) -> Parsed<'a, (&'static str, Inches)> {
    let (rest, at) = lex::name(input)?;
    let is_it = |(row, name, _, sets): &&(&str, &str, Limits, &[Set])| {
        *row == key && name.eq_ignore_ascii_case(at) && sets.contains(&set)
    };
    let Some(&(_, name, limits, _)) = FIGURES.iter().find(is_it) else {
        let known: Vec<_> = figures_of(set, key).collect();
        return lex::refuse(
            input,
            reason!("tabletop.unknown_figure", at, likely = likeliest(at, known.clone()), known),
        );
    };
    let (step, least, most) = match limits {
        Whole(least, most) => (100, Inches::whole(least), Inches::whole(most)),
        Hundredths(least, most) => (1, Inches::from_hundredths(least), Inches::from_hundredths(most)),
    };
    let unfit = || reason!("tabletop.unfit_figure", name, least, most, is_whole = step > 1);
    let (after, figure) = expect(Inches::parse, unfit)(rest)?;
    // "0,5" is not nought.
    let has_decimal_comma = peek((char(','), nom::character::complete::digit1::<_, lex::Miss>)).parse(after).is_ok();
    if !(least..=most).contains(&figure) || figure.hundredths() % step != 0 || has_decimal_comma {
        return lex::refuse(rest, unfit());
    }
    Ok((source(after)?.0, (name, figure)))
}

/// The mark of a house figure.
fn source(input: &str) -> Parsed<'_, ()> {
    opt((gap, char('('), any_word(&["h", "house"]), char(')'))).map(drop).parse(input)
}
