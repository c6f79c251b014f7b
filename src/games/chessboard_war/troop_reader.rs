//! Reads a `Troops:` line, such as `pikemen, letter P, 8 men, stands`.

use std::mem::discriminant;
use std::ops::RangeInclusive;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, satisfy};
use nom::combinator::{not, opt, value};
use nom::sequence::{delimited, preceded, terminated};

use super::melee::{Attack, Contest};
use super::piece_stats::{ARCHER, Bow, FOOT, HORSE, KindName, Troop};
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, word};
use crate::reason::{Reason, reason};
use crate::rules::grid::house_rules::number_within;
use crate::rules::reserved_names::{first_word, is_among, is_reserved_in_version_1};

const MOST_MEN: u16 = 300;
const LONGEST_STRIDE: u8 = 4;
const LONGEST_RANGE: u8 = 6;
const NAME_LENGTHS: RangeInclusive<usize> = 3..=20;
/// They mean something else in a deployment or an `Army:` line.
const RESERVED: &str =
    "general generals king kings arthur modred mordred skirmish full army and with deploy fire shoot hold pass";

pub struct TroopLine {
    pub name: KindName,
    singular: String,
    plural: String,
    traits: Vec<Trait>,
}

#[derive(Clone, PartialEq)]
enum Trait {
    Letter(char),
    Men(u16),
    InSkirmish(u16),
    Strides(RangeInclusive<u8>),
    KillsOn(u16),
    ChargesOn(Option<u16>),
    Stands(bool),
    Range(Option<u8>),
    HitsOn(u16),
    Mounted(bool),
}

impl TroopLine {
    pub fn parse(input: &str) -> Parsed<'_, Self> {
        let (mut input, mut line) = Self::parse_name(input)?;
        loop {
            let (at, ()) = comma(input)?;
            if end(at).is_ok() {
                return Ok((at, line));
            }
            let (rest, found) = expect(one_trait, || reason!("chessboard-war.not_a_trait"))(at)?;
            if line.traits.iter().any(|earlier| discriminant(earlier) == discriminant(&found)) {
                return lex::refuse(at, reason!("house_rules.said_twice"));
            }
            line.traits.push(found);
            input = rest;
        }
    }

    /// All that comes before the first comma: `pikemen`, or `levy/levies`.
    pub fn parse_name(input: &str) -> Parsed<'_, Self> {
        let (written, rest) = input.split_at(input.find([',', ';', ':']).unwrap_or(input.len()));
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        let tidy = |words: &str| words.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
        let (singular, plural) = match written.split_once('/') {
            Some((singular, plural)) => (tidy(singular), tidy(plural)),
            None => both_numbers(&tidy(written)),
        };
        if !is_well_formed(&singular) || !is_well_formed(&plural) {
            let (least, most) = NAME_LENGTHS.into_inner();
            return lex::refuse(input, reason!("chessboard-war.troops_name", least, most));
        }
        let name = match singular.as_str() {
            "horse" | "horseman" => HORSE,
            "foot" | "foot soldier" => FOOT,
            "archer" => ARCHER,
            other => other.replace(' ', "-").into(),
        };
        let is_reserved = |words: &str| {
            let first = first_word(words.split(' ').next().unwrap_or(words));
            is_among(RESERVED, first) || is_reserved_in_version_1(first)
        };
        if is_reserved(&singular) || is_reserved(&plural) {
            return lex::refuse(input, reason!("chessboard-war.troops_name_taken", name = plural));
        }
        Ok((rest, Self { name, singular, plural, traits: Vec::new() }))
    }

    pub fn gives_number(&self) -> bool {
        self.traits.iter().any(|it| matches!(it, Trait::Men(_)))
    }

    /// Before the line's own figures are applied.
    pub fn new_kind(&self, foot: &Troop) -> Troop {
        Troop {
            name: self.name.clone(),
            singular: self.singular.clone().into(),
            plural: self.plural.clone().into(),
            letter: self.name.chars().next().unwrap_or_default().to_ascii_uppercase(),
            in_skirmish: MOST_MEN,
            ..foot.clone()
        }
    }

    pub fn apply_to(&self, troop: &mut Troop) -> Result<(), Reason> {
        let mut range = troop.bow.map(|bow| bow.range);
        let mut hits_on = None;
        let mut in_skirmish = None;
        for it in &self.traits {
            match *it {
                Trait::Letter(letter) => troop.letter = letter,
                Trait::Men(men) => troop.in_full_army = men,
                Trait::InSkirmish(men) => in_skirmish = Some(men),
                Trait::Strides(ref strides) => troop.strides = strides.clone(),
                Trait::KillsOn(face) => troop.attack = Attack::new(Contest::Equal, face),
                Trait::ChargesOn(total) => troop.charge = total.map(|total| Attack::new(Contest::Charge, total)),
                Trait::Stands(stands) => troop.withstands_charge = stands,
                Trait::Range(squares) => range = squares,
                Trait::HitsOn(face) => hits_on = Some(face),
                Trait::Mounted(is_mounted) => troop.is_mounted = is_mounted,
            }
        }
        if range.is_none() && hits_on.is_some() {
            return Err(reason!("chessboard-war.no_range", plural = troop.plural));
        }
        let score_to_kill = hits_on.or(troop.bow.map(|bow| bow.score_to_kill)).unwrap_or(6);
        troop.bow = range.map(|range| Bow { range, score_to_kill });
        troop.in_skirmish = in_skirmish.unwrap_or(troop.in_skirmish.min(troop.in_full_army));
        Ok(())
    }
}

fn is_well_formed(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    NAME_LENGTHS.contains(&name.len()) && name.split([' ', '-']).all(is_word)
}

/// The singular and the plural, from either. Records name the singular, so this is part of the rules' version.
fn both_numbers(name: &str) -> (String, String) {
    const ENDINGS: [(&str, &str); 4] = [("man", "men"), ("ss", "sses"), ("ch", "ches"), ("y", "ies")];
    if let Some(rest) =
        ["man-", "men-", "man ", "men "].into_iter().find(|head| name.starts_with(head)).map(|_| &name[3..])
    {
        return (format!("man{rest}"), format!("men{rest}"));
    }
    if name == "foot" {
        return (name.to_owned(), name.to_owned());
    }
    if name.ends_with(" foot") {
        return (format!("{name} soldier"), name.to_owned());
    }
    if ["horse", "lry", "ntry", "anry", "militia"].iter().any(|body| name.ends_with(body)) {
        return (format!("{name}man"), name.to_owned());
    }
    for (one, many) in ENDINGS {
        if let Some(stem) = name.strip_suffix(many).or(name.strip_suffix(one)) {
            return (format!("{stem}{one}"), format!("{stem}{many}"));
        }
    }
    let stem = name.strip_suffix('s').unwrap_or(name);
    (stem.to_owned(), format!("{stem}s"))
}

fn one_trait(input: &str) -> Parsed<'_, Trait> {
    let stands = (any_word(&["stands", "stand", "withstands", "withstand"]), opt(against_a_charge));
    let does_not_stand = (any_word(&["does not stand", "do not stand"]), opt(against_a_charge));
    let kills = preceded(any_word(&["kills", "kill"]), score("face", 2..=6));
    let charges = preceded(any_word(&["charges", "charge"]), score("total", 3..=12));
    let hits = preceded(any_word(&["hits", "hit"]), score("face", 2..=6));
    let range = delimited(any_word(&["range", "shoots", "shoot"]), number_within("range", 1..=LONGEST_RANGE), squares);
    alt((
        letter.map(Trait::Letter),
        number_of_men,
        strides.map(Trait::Strides),
        kills.map(Trait::KillsOn),
        charges.map(|total| Trait::ChargesOn(Some(total))),
        value(Trait::ChargesOn(None), word("no charge")),
        value(Trait::Stands(true), stands),
        value(Trait::Stands(false), does_not_stand),
        range.map(|range| Trait::Range(Some(range))),
        value(Trait::Range(None), any_word(&["no bow", "no bows"])),
        hits.map(Trait::HitsOn),
        value(Trait::Mounted(true), word("mounted")),
        value(Trait::Mounted(false), word("on foot")),
    ))
    .parse(input)
}

fn against_a_charge(input: &str) -> Parsed<'_, ()> {
    preceded(opt(word("against")), any_word(&["a charge", "charges", "horse", "cavalry"])).parse(input)
}

fn letter(input: &str) -> Parsed<'_, char> {
    let alone = terminated(satisfy(|c| c.is_ascii_alphabetic()), not(satisfy(char::is_alphanumeric)));
    preceded((opt(word("letter")), lex::gap), alone).map(|letter| letter.to_ascii_uppercase()).parse(input)
}

/// `8 men`, or `3 in a skirmish`
fn number_of_men(input: &str) -> Parsed<'_, Trait> {
    let (rest, men) = terminated(number_within("men", 0..=MOST_MEN), opt(any_word(&["men", "man"]))).parse(input)?;
    let in_skirmish = value(Trait::InSkirmish(men), any_word(&["in a skirmish", "in the skirmish", "in skirmish"]));
    let in_full = value(Trait::Men(men), opt(any_word(&["a side", "each", "in the full army"])));
    alt((in_skirmish, in_full)).parse(rest)
}

/// `moves 2`, or `moves up to 3`
fn strides(input: &str) -> Parsed<'_, RangeInclusive<u8>> {
    let stride = || number_within("stride", 1..=LONGEST_STRIDE);
    let up_to = preceded(alt((word("up to"), value((), (word("1"), lex::dash)))), stride()).map(|longest| 1..=longest);
    let exactly = preceded(opt(word("exactly")), stride()).map(|stride| stride..=stride);
    delimited(any_word(&["moves", "move"]), alt((up_to, exactly)), squares).parse(input)
}

fn squares(input: &str) -> Parsed<'_, ()> {
    value((), opt(any_word(&["squares", "square"]))).parse(input)
}

/// `on 5`, `on a 5 or more`, `5+`
pub fn score<'a>(what: &'static str, limits: RangeInclusive<u16>) -> impl FnMut(&'a str) -> Parsed<'a, u16> {
    move |input| {
        let lead = (opt(word("on")), opt(any_word(&["a total of", "an", "a"])));
        let or_more = alt((value((), char('+')), any_word(&["or more", "or better", "or higher"])));
        let (rest, score) = delimited(lead, number_within(what, limits.clone()), opt(or_more)).parse(input)?;
        // "On a 5 or 6" says no more than "on 5".
        let or_six = word("or 6")(rest).ok().filter(|_| score == 5 && *limits.end() == 6);
        Ok((or_six.map_or(rest, |(rest, ())| rest), score))
    }
}
