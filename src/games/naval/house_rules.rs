//! Reads the headers that house rules may change: `Sea:`, `Class:`, `Guns:`, `Torpedo:` and `Damage:`.
//!
//! Records pin these lines as they were written, so whatever is read here must always be read the same.

use std::ops::RangeInclusive;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{alpha1, char, one_of, satisfy};
use nom::combinator::{not, opt, peek, value, verify};
use nom::multi::{many0, many1};
use nom::sequence::{preceded, terminated};

use super::class::{Class, Figures, Weapon};
use super::part_words;
use super::tables::{Band, DamageTable, Harm, Ranges};
use crate::notation::Header;
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, gap, word};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::HeaderError;
use crate::rules::geometry::{Inches, Point};
use crate::rules::scenario_reader::{Line, Scenario};

pub const KEYS: [&str; 5] = ["Sea", "Class", "Guns", "Torpedo", "Damage"];

const SIDES: RangeInclusive<u32> = 24..=240;
/// Half the least is the least move, so that any ship can take the ground gently.
const SPEEDS: RangeInclusive<u32> = 4..=24;
const HOLES: RangeInclusive<u32> = 1..=9;
const VALUES: RangeInclusive<u32> = 1..=99;
const NEEDS: RangeInclusive<u32> = 2..=6;
const LONGEST_RANGE: Inches = Inches::whole(240);
const MOST_BANDS: usize = 5;
pub const MOST_CLASSES: usize = 16;
const LONGEST_CLASS_NAME: usize = 24;

#[derive(Clone)]
pub struct HouseRules {
    /// The north-east corner of the sea.
    pub corner: Point,
    pub classes: Vec<Class>,
    pub damage: DamageTable,
}

/// One thing that a `Class:` line says.
#[derive(Clone)]
enum Detail {
    Speed(u32),
    Turrets(Vec<Weapon>),
    SinksAt(u32),
    Value(u32),
    Torpedo(bool),
    Unarmoured(bool),
}

impl Detail {
    /// A line that has all of these makes a class. Any other changes one.
    const NEEDED: [&str; 4] = ["speed", "turrets", "sinks at", "value"];

    fn name(&self) -> &'static str {
        match self {
            Self::Speed(_) => "speed",
            Self::Turrets(_) => "turrets",
            Self::SinksAt(_) => "sinks at",
            Self::Value(_) => "value",
            Self::Torpedo(_) => "torpedo",
            Self::Unarmoured(_) => "unarmoured",
        }
    }

    fn missing(details: &[Self]) -> Vec<&'static str> {
        Self::NEEDED.into_iter().filter(|name| details.iter().all(|detail| detail.name() != *name)).collect()
    }

    fn write_on(&self, class: &mut Figures) {
        match self {
            Self::Speed(speed) => class.speed = Inches::whole((*speed).into()),
            Self::Turrets(turrets) => {
                class.weapons.retain(|weapon| *weapon == Weapon::Tube);
                class.weapons.extend(turrets);
            }
            Self::SinksAt(holes) => class.sinks_at = *holes as u8,
            Self::Value(value) => class.value = *value,
            Self::Torpedo(has_tube) => {
                class.weapons.retain(|weapon| *weapon != Weapon::Tube);
                class.weapons.extend(has_tube.then_some(Weapon::Tube));
            }
            Self::Unarmoured(is_so) => class.is_unarmoured = *is_so,
        }
        class.weapons.sort_unstable();
    }
}

pub fn read(scenario: &Scenario) -> Result<HouseRules, HeaderError> {
    let corner = scenario.required("Sea")?.read(size)?;
    let mut classes = classes(scenario)?;
    give_ranges(scenario, "Guns", &mut classes, |class| &mut class.guns)?;
    give_ranges(scenario, "Torpedo", &mut classes, |class| &mut class.torpedo)?;
    let damage = scenario.required("Damage")?.read(damage_table)?;
    Ok(HouseRules { corner, classes: classes.into_iter().map(Class::from).collect(), damage })
}

/// What a line decides: `Class cruiser`, `Guns`, or `Guns cruiser`.
pub fn label(Header { key, value }: &Header) -> String {
    match class_name(value) {
        Ok((_, name)) if ["Class", "Guns", "Torpedo"].contains(&key.as_str()) => format!("{key} {name}"),
        _ => key.clone(),
    }
}

/// Whether it is a `Class:` line that gives only some figures, and so needs the line beneath it.
pub fn is_amendment(Header { key, value }: &Header) -> bool {
    key == "Class" && class_line(value).is_ok_and(|(_, (_, details))| !Detail::missing(&details).is_empty())
}

pub fn unknown_class<'a>(at: &str, known: impl Iterator<Item = &'a str>) -> Reason {
    let known: Vec<_> = known.collect();
    reason!("naval.unknown_class", at, likely = closest_match(at, known.iter().copied()), known)
}

fn classes(scenario: &Scenario) -> Result<Vec<Figures>, HeaderError> {
    let mut lines: Vec<(Line, String, Vec<Detail>)> = Vec::new();
    for line in scenario.lines(&["Class"]) {
        let (name, details) = line.read(class_line)?;
        lines.push((line, name, details));
    }
    // The whole classes first, wherever their amendments stand.
    lines.sort_by_key(|(.., details)| !Detail::missing(details).is_empty());
    let mut classes: Vec<Figures> = Vec::new();
    let mut amended = Vec::new();
    for (line, name, details) in lines {
        let missing = Detail::missing(&details);
        let index = match classes.iter().position(|class| class.name == name) {
            Some(_) if missing.is_empty() => return Err(line.refuse(reason!("naval.class_twice", name))),
            Some(index) => {
                for detail in &details {
                    if amended.contains(&(index, detail.name())) {
                        return Err(line.refuse(reason!("naval.detail_twice", name, detail = detail.name())));
                    }
                    amended.push((index, detail.name()));
                }
                index
            }
            None if !missing.is_empty() => {
                let likely = closest_match(&name, classes.iter().map(|class| class.name.as_str()));
                return Err(line.refuse(reason!("naval.class_incomplete", name, missing, likely)));
            }
            None if classes.len() == MOST_CLASSES => {
                return Err(line.refuse(reason!("naval.too_many_classes", most = MOST_CLASSES)));
            }
            None => {
                // It would be a new class that no ship has, and would change nothing.
                let is_slip = |class: &&Figures| name.len() > 5 && strsim::osa_distance(&class.name, &name) == 1;
                if let Some(like) = classes.iter().find(is_slip) {
                    return Err(line.refuse(reason!("naval.class_too_like", name, like = like.name)));
                }
                classes.push(Figures { name, ..Figures::default() });
                classes.len() - 1
            }
        };
        for detail in &details {
            detail.write_on(&mut classes[index]);
        }
    }
    // The order of the lines must make no difference.
    classes.sort_by(|one, other| one.name.cmp(&other.name));
    for (number, class) in classes.iter_mut().enumerate() {
        class.number = number;
    }
    Ok(classes)
}

/// A class takes the line that names it, or else the one that names none.
fn give_ranges(
    scenario: &Scenario,
    key: &str,
    classes: &mut [Figures],
    ranges_of: fn(&mut Figures) -> &mut Ranges,
) -> Result<(), HeaderError> {
    let mut seen = Vec::new();
    let keys = [key];
    for line in scenario.lines(&keys) {
        let (name, ranges) = line.read(|input| (opt(class_name), ranges).parse(input))?;
        if seen.contains(&name) {
            return Err(line.refuse(reason!("naval.ranges_twice", key, name)));
        }
        if let Some(name) = &name {
            match classes.iter().find(|class| class.name == *name) {
                None => return Err(line.refuse(unknown_class(name, classes.iter().map(|class| class.name.as_str())))),
                Some(class) if key == "Torpedo" && !class.weapons.contains(&Weapon::Tube) => {
                    return Err(line.refuse(reason!("naval.ranges_without_tube", name)));
                }
                Some(_) => {}
            }
        }
        for class in classes.iter_mut() {
            if name.as_ref().map_or(ranges_of(class).0.is_empty(), |name| *name == class.name) {
                *ranges_of(class) = ranges.clone();
            }
        }
        seen.push(name);
    }
    Ok(())
}

/// A whole number within its limits. `what` names it in a refusal.
fn figure<'a>(what: &'static str, limits: RangeInclusive<u32>) -> impl FnMut(&'a str) -> Parsed<'a, u32> {
    move |input| match terminated(lex::number, not((char('.'), one_of("0123456789")))).parse(input) {
        Ok((rest, number)) if limits.contains(&number) => Ok((rest, number)),
        _ => lex::refuse(input, reason!("naval.out_of_limits", what, least = limits.start(), most = limits.end())),
    }
}

fn inch_mark(input: &str) -> Parsed<'_, ()> {
    let mark = value((), one_of("\"\u{201d}\u{2033}"));
    value((), opt(alt((mark, any_word(&["inches", "inch", "in"]))))).parse(input)
}

/// `72 by 48`, or `72x48`
fn size(input: &str) -> Parsed<'_, Point> {
    let side = || terminated(figure("each side of the sea", SIDES), inch_mark).map(|side| Inches::whole(side.into()));
    let by = (opt(alt((word("by"), value((), preceded(gap, one_of("xX\u{d7},")))))), peek(lex::number));
    (side(), expect(by, || malformed("Sea")), side()).map(|(x, _, y)| Point { x, y }).parse(input)
}

pub fn malformed(key: &str) -> Reason {
    reason!("naval.header_shape", key)
}

/// One word of a class's name. A hyphen is as good as a space.
pub fn class_word(input: &str) -> Parsed<'_, &str> {
    preceded((gap, opt(char('-'))), terminated(alpha1, not(satisfy(char::is_alphanumeric)))).parse(input)
}

/// In lower case, and without the `s` of a plural.
pub fn as_class_name(words: &[&str]) -> String {
    let name = words.join(" ").to_ascii_lowercase();
    name.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with(['s', 'u'])).unwrap_or(&name).to_owned()
}

fn class_name(input: &str) -> Parsed<'_, String> {
    const AFTER_A_NAME: &[&str] =
        &["speed", "turret", "turrets", "sinks", "value", "worth", "with", "no", "not", "up", "to", "range"];
    many1(preceded(not(any_word(AFTER_A_NAME)), class_word)).map(|words| as_class_name(&words)).parse(input)
}

/// `cruiser, speed 8, turrets A Y, sinks at 2, value 2`
fn class_line(input: &str) -> Parsed<'_, (String, Vec<Detail>)> {
    let bad_name = || reason!("naval.bad_class_name", longest = LONGEST_CLASS_NAME);
    let is_fit = |name: &String| name.len() <= LONGEST_CLASS_NAME;
    let follows =
        alt((value((), preceded(gap, one_of(",;:"))), end, value((), peek(verify(lex::name, str::is_ascii)))));
    let (mut input, name) = expect(terminated(verify(class_name, is_fit), follows), bad_name)(input)?;
    let mut details: Vec<Detail> = Vec::new();
    while details.is_empty() || end(input).is_err() {
        (input, _) = (comma, opt(word("with"))).parse(input)?;
        let (rest, detail) = expect(detail, || malformed("Class"))(input)?;
        if details.iter().any(|earlier| earlier.name() == detail.name()) {
            return lex::refuse(input, reason!("naval.detail_twice", name, detail = detail.name()));
        }
        details.push(detail);
        input = rest;
    }
    Ok((input, (name, details)))
}

fn detail(input: &str) -> Parsed<'_, Detail> {
    let tube =
        || (opt(word("a")), any_word(&["torpedo tubes", "torpedo tube", "torpedoes", "torpedo", "tubes", "tube"]));
    let unarmoured = || any_word(&["unarmoured", "unarmored"]);
    let holes = terminated(figure("\"sinks at\"", HOLES), opt(any_word(&["holes", "hole", "hits", "hit"])));
    alt((
        preceded(word("speed"), terminated(figure("a speed", SPEEDS), inch_mark)).map(Detail::Speed),
        preceded((word("sinks"), opt(any_word(&["at", "on", "after"]))), holes).map(Detail::SinksAt),
        preceded(any_word(&["value", "worth"]), figure("a value", VALUES)).map(Detail::Value),
        value(Detail::Torpedo(true), tube()),
        value(Detail::Torpedo(false), (word("no"), tube())),
        value(Detail::Unarmoured(true), unarmoured()),
        value(
            Detail::Unarmoured(false),
            alt((any_word(&["armoured", "armored"]), preceded(word("not"), unarmoured()))),
        ),
        value(Detail::Turrets(Vec::new()), (word("no"), part_words::turret_word)),
        preceded(part_words::turret_word, expect(turrets, || reason!("naval.class_turrets"))).map(Detail::Turrets),
        preceded(peek((lex::number, part_words::turret_word)), |at| lex::refuse(at, reason!("naval.class_turrets"))),
    ))
    .parse(input)
}

/// `A B Y`, `2 forward 1 aft`, or `none`
fn turrets(input: &str) -> Parsed<'_, Vec<Weapon>> {
    let pair = |end, outer, inner| {
        let count =
            alt((value(vec![], word("0")), value(vec![outer], word("1")), value(vec![outer, inner], word("2"))));
        terminated(count, any_word(end))
    };
    let letters = part_words::turrets;
    let some = alt((pair(&["forward", "fore"], Weapon::A, Weapon::B), pair(&["aft"], Weapon::Y, Weapon::X), letters));
    // In "turrets Y, a torpedo" there is no A turret.
    let a_torpedo = (gap, one_of(","), word("a"), any_word(&["torpedo", "tube"]));
    let listed = many1(preceded((not(a_torpedo), comma), some)).map(|lists| lists.concat());
    let (rest, mut turrets) = alt((value(Vec::new(), word("none")), listed)).parse(input)?;
    turrets.sort_unstable();
    let is_repeated = turrets.windows(2).any(|pair| pair[0] == pair[1]);
    let has_another = verify(lex::name, |name: &str| name.len() == 1).parse(rest).is_ok();
    if is_repeated || has_another { lex::no_match(input) } else { Ok((rest, turrets)) }
}

/// `12 on 4+, 24 on 5+`, or `4+ to 12, 5+ to 24`
fn ranges(input: &str) -> Parsed<'_, Ranges> {
    let limit = || terminated(Inches::parse, inch_mark);
    let needs = || terminated(figure("the face that hits", NEEDS), opt((gap, char('+')))).map(|needs| needs as u16);
    let up_to = || any_word(&["up to", "to", "within", "range"]);
    let on = alt((any_word(&["hits on", "hit on", "on", "needs", "needing"]), value((), char(':'))));
    let limit_first = (opt(up_to()), limit(), on, needs()).map(|(_, limit, (), needs)| Band { limit, needs });
    let needs_first = (peek((lex::number, opt((gap, char('+'))), up_to())), needs(), up_to(), limit())
        .map(|(_, needs, (), limit)| Band { limit, needs });
    let band = preceded((opt(char(':')), comma), alt((needs_first, limit_first)));
    let (rest, mut bands) = many1(band).parse(input)?;
    bands.sort_by_key(|band| band.limit);
    let is_fit = |band: &Band| (Inches::whole(1)..=LONGEST_RANGE).contains(&band.limit);
    if bands.len() > MOST_BANDS || !bands.iter().all(is_fit) || !bands.is_sorted_by(|a, b| a.limit < b.limit) {
        return lex::refuse(input, reason!("naval.bad_bands", most = MOST_BANDS, longest = LONGEST_RANGE));
    }
    Ok((rest, Ranges(bands)))
}

/// `1 waterline, 2-3 engine, 4-5 weapon, 6 bridge`
fn damage_table(input: &str) -> Parsed<'_, DamageTable> {
    let face = || preceded(peek(lex::number), figure("a face of the damage die", 1..=6));
    let span = (face(), opt(preceded(lex::dash, face()))).map(|(one, other)| {
        let other = other.unwrap_or(one);
        one.min(other)..=one.max(other)
    });
    let harm = alt((
        value(Harm::Waterline, any_word(&["below the waterline", "waterline", "hull"])),
        value(Harm::Engine, any_word(&["engine room", "engines", "engine"])),
        value(Harm::Turret, alt((any_word(&["weapons", "weapon"]), part_words::turret_word))),
        value(Harm::Bridge, word("bridge")),
        value(Harm::Magazine, word("magazine")),
        value(Harm::Nothing, any_word(&["nothing", "none", "no effect"])),
    ));
    let spans = many1(preceded((comma, opt(word("or"))), span));
    let row = (spans, opt(alt((lex::dash, value((), one_of(":="))))), expect(harm, || malformed("Damage")));
    let (rest, rows) = terminated(many0(row), expect(peek(end), || malformed("Damage"))).parse(input)?;
    let mut table = [Harm::Nothing; 6];
    for (face, harm) in (1..).zip(&mut table) {
        let given: Vec<_> = rows.iter().filter(|(spans, ..)| spans.iter().any(|span| span.contains(&face))).collect();
        match given[..] {
            [(.., only)] => *harm = *only,
            _ => return lex::refuse(input, reason!("naval.damage_face", face, is_missing = given.is_empty())),
        }
    }
    Ok((rest, DamageTable(table)))
}
