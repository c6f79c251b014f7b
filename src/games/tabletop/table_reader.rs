//! Reads the rows of the tables (`Troops:`, `Drill:`, `Fire:`, `Quality:`, `Terrain:`, `Rule:`) into troops, terrain and figures.

use nom::Parser;
use nom::character::complete::{char, satisfy};
use nom::combinator::{opt, peek};
use nom::multi::many0;
use nom::sequence::preceded;

use super::terrain::{Feature, Outline, Paces, Terrain};
use super::troops::{Arm, Band, Drill, Formation, Quality, RuleFigures, Troops};
use super::unit_name::{self, one_of};
use super::variant::{RuleBook, Variant, Version};
use crate::notation::lex::{self, Parsed, any_word, comma, expect, gap, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::geometry::Inches;
use crate::rules::headers::read_whole;

pub const KEYS: [&str; 6] = ["Troops", "Drill", "Fire", "Quality", "Terrain", "Rule"];
/// The men on a base, if a row does not say.
const BASE: u16 = 6;
const LONGEST_REACH: Inches = Inches::whole(100);

/// What a figure may be.
#[derive(Clone, Copy)]
enum Limits {
    Whole(i64, i64),
    Hundredths(i64, i64),
}

use Limits::{Hundredths, Whole};

const EVERY: &[Variant] = &Variant::ALL;
const SHARE: Limits = Hundredths(0, 100);
const FACE: Limits = Whole(1, 6);
const BONUS: Limits = Whole(0, 3);
const SHIFT: Limits = Whole(-2, 2);
const PACE: Limits = Hundredths(0, 200);
const MUSKETS: &[Variant] = &[Variant::JuniorGeneral, Variant::Charge];

/// Its row's key, its name, its limits, and the variants that have a use for it.
type Figure = (&'static str, &'static str, Limits, &'static [Variant]);

const FIGURES: &[Figure] = &[
    ("Troops", "strength", Whole(1, 100), EVERY),
    ("Troops", "width", Hundredths(25, 300), EVERY),
    ("Troops", "depth", Hundredths(25, 300), EVERY),
    ("Troops", "worth", Whole(1, 10), EVERY),
    ("Troops", "shoots", SHARE, EVERY),
    ("Troops", "standing", Whole(1, 3), &[Variant::HundredYears]),
    ("Troops", "dice", Whole(1, 4), &[Variant::JuniorGeneral]),
    ("Troops", "men", Whole(2, 20), &[Variant::Charge, Variant::HundredYears]),
    ("Troops", "crew", Whole(1, 20), EVERY),
    ("Troops", "nerve", BONUS, &[Variant::JuniorGeneral]),
    ("Troops", "melee", BONUS, &[Variant::JuniorGeneral]),
    ("Troops", "handicap", BONUS, &[Variant::JuniorGeneral]),
    ("Troops", "points", Hundredths(25, 500), &[Variant::HundredYears]),
    ("Troops", "save", Whole(2, 7), &[Variant::HundredYears]),
    ("Drill", "move", Whole(1, 24), EVERY),
    ("Drill", "ranks", Whole(1, 20), EVERY),
    ("Drill", "files", Whole(1, 20), EVERY),
    ("Fire", "needs", FACE, &[Variant::JuniorGeneral, Variant::Charge]),
    ("Fire", "skirmishers", FACE, &[Variant::JuniorGeneral]),
    ("Fire", "covered", FACE, &[Variant::JuniorGeneral]),
    ("Fire", "share", Hundredths(1, 200), &[Variant::Charge, Variant::HundredYears]),
    ("Fire", "shelter", SHARE, &[Variant::Charge, Variant::HundredYears]),
    ("Terrain", "pace", Hundredths(10, 100), EVERY),
    ("Terrain", "cover", Whole(0, 1), EVERY),
    ("Terrain", "screen", Whole(0, 1), EVERY),
    ("Terrain", "melee", BONUS, &[Variant::JuniorGeneral]),
    ("Rule", "wheel", SHARE, EVERY),
    ("Rule", "form", SHARE, EVERY),
    ("Rule", "reserves", FACE, EVERY),
    ("Rule", "numbers", BONUS, &[Variant::JuniorGeneral]),
    ("Rule", "flank", BONUS, &[Variant::JuniorGeneral]),
    ("Rule", "retire", Whole(1, 24), &[Variant::JuniorGeneral]),
    ("Rule", "margin", Whole(1, 5), &[Variant::Charge]),
    ("Rule", "recoil", Hundredths(25, 100), &[Variant::Charge]),
    ("Rule", "breaks", SHARE, &[Variant::Charge]),
    ("Rule", "points", Whole(3, 20), &[Variant::HundredYears]),
    ("Rule", "home", FACE, &[Variant::HundredYears]),
];

/// Those that version 2 adds or widens. Tables may leave them all out.
const LATER_FIGURES: &[Figure] = &[
    ("Troops", "base", Whole(2, 20), &[Variant::HundredYears]),
    ("Troops", "melee", BONUS, &[Variant::Charge]),
    ("Troops", "handicap", BONUS, &[Variant::Charge]),
    ("Drill", "fire", SHARE, EVERY),
    ("Fire", "skirmishers", FACE, &[Variant::Charge]),
    ("Fire", "covered", FACE, &[Variant::Charge]),
    ("Quality", "nerve", SHIFT, &[Variant::JuniorGeneral]),
    ("Quality", "melee", SHIFT, MUSKETS),
    ("Quality", "fire", SHIFT, MUSKETS),
    ("Quality", "breaks", SHARE, &[Variant::Charge]),
    ("Terrain", "pace", PACE, EVERY),
    ("Terrain", "column", PACE, EVERY),
    ("Terrain", "light", PACE, EVERY),
    ("Terrain", "horse", PACE, EVERY),
    ("Terrain", "gun", PACE, EVERY),
    ("Rule", "shock", BONUS, MUSKETS),
    ("Rule", "square", BONUS, MUSKETS),
    ("Rule", "dense", BONUS, MUSKETS),
    ("Rule", "flank", BONUS, &[Variant::Charge]),
];

/// A row replaces another with the same label.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Troops(String),
    Drill(String, Formation),
    Fire(String, Inches),
    Quality(String),
    Terrain(Terrain),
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
    pub fn read(book: RuleBook, Header { key, value }: &Header) -> Result<Self, InputError> {
        let row = |input| {
            let figure = |input| figure(book, key, input);
            let (input, label, arm) = match key.as_str() {
                "Troops" => {
                    let (rest, (name, arm)) =
                        (unit_name::lower_case, preceded(comma, one_of(Arm::ALL, Arm::name))).parse(input)?;
                    (rest, Label::Troops(name), Some(arm))
                }
                "Drill" => {
                    let (rest, (name, formation)) =
                        (unit_name::lower_case, preceded(comma, Formation::parse)).parse(input)?;
                    (rest, Label::Drill(name, formation), None)
                }
                "Fire" => {
                    let (rest, (name, _, reach, ())) =
                        (unit_name::lower_case, word("to"), Inches::parse, house_mark).parse(input)?;
                    if reach > LONGEST_REACH {
                        return lex::refuse(input, reason!("tabletop.long_reach", most = LONGEST_REACH));
                    }
                    (rest, Label::Fire(name, reach), None)
                }
                "Quality" => unit_name::lower_case(input).map(|(rest, name)| (rest, Label::Quality(name), None))?,
                "Terrain" => {
                    one_of(Terrain::ALL, Terrain::name)(input).map(|(rest, kind)| (rest, Label::Terrain(kind), None))?
                }
                _ => {
                    let (rest, only) = figure(input)?;
                    return Ok((rest, Self { label: Label::Rule(only.0), arm: None, figures: vec![only] }));
                }
            };
            let (rest, figures) = many0(preceded(comma, figure)).parse(input)?;
            let repeated =
                figures.iter().enumerate().find(|(at, one)| figures[..*at].iter().any(|earlier| earlier.0 == one.0));
            match repeated {
                Some((_, (name, _))) => lex::refuse(comma(input)?.0, reason!("tabletop.figure_twice", name)),
                None => Ok((rest, Self { label, arm, figures })),
            }
        };
        read_whole(value, row, || reason!("tabletop.header_shape", key))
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

/// The figures that a rule book's rows of one sort may have. Of two with one name, the first holds.
fn figures_of(book: RuleBook, key: &str) -> impl Iterator<Item = &'static Figure> {
    let later = if book.version > Version::One { LATER_FIGURES } else { &[] };
    later.iter().chain(FIGURES).filter(move |(row, .., variants)| *row == key && variants.contains(&book.variant))
}

fn figure<'a>(book: RuleBook, key: &str, input: &'a str) -> Parsed<'a, (&'static str, Inches)> {
    let (rest, at) = lex::name(input)?;
    let Some(&(_, name, limits, _)) = figures_of(book, key).find(|(_, name, ..)| name.eq_ignore_ascii_case(at)) else {
        let mut known: Vec<_> = figures_of(book, key).map(|(_, name, ..)| *name).collect();
        known.sort_unstable();
        known.dedup();
        return lex::refuse(
            input,
            reason!("tabletop.unknown_figure", at, likely = closest_match(at, known.clone()), known),
        );
    };
    let (step, least, most) = match limits {
        Whole(least, most) => (100, Inches::whole(least), Inches::whole(most)),
        Hundredths(least, most) => (1, Inches::from_hundredths(least), Inches::from_hundredths(most)),
    };
    let out_of_limits = || reason!("tabletop.unfit_figure", name, least, most, is_whole = step > 1);
    let sign = opt(preceded(gap, satisfy(|c| key == "Quality" && (c == '+' || lex::is_dash(c)))));
    let (after, (sign, figure)) = expect((sign, Inches::parse), out_of_limits)(rest)?;
    let figure = if sign.is_some_and(lex::is_dash) { figure * -1 } else { figure };
    // "0,5" is not nought.
    let has_decimal_comma =
        peek((char(','), nom::character::complete::digit1::<_, lex::ParseFailure>)).parse(after).is_ok();
    if !(least..=most).contains(&figure) || figure.hundredths() % step != 0 || has_decimal_comma {
        return lex::refuse(rest, out_of_limits());
    }
    Ok((house_mark(after)?.0, (name, figure)))
}

/// The mark of a house figure.
fn house_mark(input: &str) -> Parsed<'_, ()> {
    opt((gap, char('('), any_word(&["h", "house"]), char(')'))).map(drop).parse(input)
}

/// What the rows say of one kind of troops.
pub fn troops(book: RuleBook, at: &str, rows: &[Row]) -> Result<Troops, Reason> {
    let all =
        || rows.iter().filter_map(|row| if let Label::Troops(name) = &row.label { Some((name, row)) } else { None });
    let Some((name, row)) = all().find(|(name, _)| *name == at) else {
        let known: Vec<_> = all().map(|(name, _)| name.as_str()).collect();
        return Err(reason!("tabletop.unknown_troops", at, likely = closest_match(at, known.clone()), known));
    };
    let mut drills = Vec::new();
    let mut bands = Vec::new();
    for row in rows {
        match &row.label {
            Label::Drill(troops, formation) if troops == at => drills.push(Drill {
                formation: *formation,
                pace: Inches::whole(row.whole("move", 6).into()),
                ranks: row.whole("ranks", 1),
                files: row.figure("files").map(|_| row.whole("files", 1)),
                fire: row.hundredths("fire", 100),
            }),
            Label::Fire(troops, reach) if troops == at => bands.push(Band {
                reach: *reach,
                needs: row.whole("needs", 1),
                at_skirmishers: row.whole("skirmishers", 1),
                at_cover: row.whole("covered", 1),
                share: row.hundredths("share", 100),
                shelter: row.hundredths("shelter", 100),
            }),
            _ => {}
        }
    }
    if drills.is_empty() {
        return Err(reason!("tabletop.no_drill", at));
    }
    drills.sort_by_key(|drill| (drill.formation.is_of_march(), drill.formation == Formation::Square));
    bands.sort_by_key(|band| band.reach);
    let men = row.whole("men", if book.version > Version::One && book.variant == Variant::Charge { BASE } else { 8 });
    Ok(Troops {
        name: name.clone(),
        arm: row.arm.unwrap_or(Arm::Foot),
        strength: row.whole("strength", 1),
        width: Inches::from_hundredths(row.hundredths("width", 100)),
        depth: Inches::from_hundredths(row.hundredths("depth", 100)),
        worth: row.whole("worth", 1),
        drills,
        bands,
        shoots: row.hundredths("shoots", 100),
        standing: row.whole("standing", 1),
        dice: row.whole("dice", 1),
        men,
        base: if book.variant == Variant::Charge { men } else { row.whole("base", BASE) },
        crew: row.whole("crew", 1),
        nerve: row.whole("nerve", 0),
        melee: row.whole("melee", 0),
        handicap: row.whole("handicap", 0),
        points: row.hundredths("points", 100),
        save: row.whole("save", 7),
    })
}

pub fn quality(at: &str, rows: &[Row]) -> Option<Quality> {
    let row = rows.iter().find(|row| matches!(&row.label, Label::Quality(name) if name == at))?;
    let shift = |name| (row.hundredths(name, 0) / 100) as i32;
    let breaks = row.figure("breaks").map(Inches::hundredths);
    Some(Quality {
        name: Some(at.to_owned()),
        nerve: shift("nerve"),
        melee: shift("melee"),
        fire: shift("fire"),
        breaks,
    })
}

pub fn rule_figures(variant: Variant, rows: &[Row]) -> Result<RuleFigures, Reason> {
    let row = |name| rows.iter().find(|row| row.label == Label::Rule(name));
    if let Some((_, name, ..)) =
        figures_of(variant.in_version(Version::One), "Rule").find(|(_, name, ..)| row(name).is_none())
    {
        return Err(reason!("tabletop.missing_row", row = format!("Rule: {name}")));
    }
    let hundredths = |name| row(name).map_or(0, |row| row.hundredths(name, 0));
    let whole = |name| (hundredths(name) / 100) as u16;
    Ok(RuleFigures {
        wheel: hundredths("wheel"),
        form: hundredths("form"),
        reserves: whole("reserves"),
        numbers: whole("numbers"),
        flank: whole("flank"),
        retire: Inches::from_hundredths(hundredths("retire")),
        margin: whole("margin"),
        recoil: hundredths("recoil"),
        breaks: hundredths("breaks"),
        points: hundredths("points"),
        home: whole("home"),
        shock: whole("shock"),
        square: whole("square"),
        dense: whole("dense"),
    })
}

pub fn feature(name: &str, kind: Terrain, outline: Outline, row: &Row) -> Feature {
    let pace = |name| row.figure(name).map(Inches::hundredths);
    let usual = row.hundredths("pace", 100);
    Feature {
        name: name.to_owned(),
        kind,
        bounds: outline.bounds(),
        middle: outline.middle(),
        outline,
        paces: Paces { usual, column: pace("column"), light: pace("light"), horse: pace("horse"), gun: pace("gun") },
        gives_cover: row.whole("cover", 0) > 0,
        blocks_sight: row.whole("screen", 0) > 0,
        melee: row.whole("melee", 0),
    }
}
