//! The clauses of an order, as version 1 reads them.
//!
//! Records pin `Orders:` and `Place:` headers as they were written, so whatever is accepted here must keep its meaning.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of, space0};
use nom::combinator::{map_opt, not, opt, peek, recognize, value, verify};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};

use super::ground::{self, Band, Zone};
use super::limits::{MOST_FIGURES, MOST_TURNS, within};
use super::order::{CarryOn, Command, Order, Posting, Stance, Who};
use super::record_spelling::MOST_COMMANDS;
use super::unit_name::is_reserved;
use crate::notation::lex::{self, Parsed, any_word, bullet, comma, end, expect, word};
use crate::reason::{Reason, reason};

/// Longer than any unit's name, so that a typo is refused by name, and short enough for a record.
const LONGEST_WORD: usize = 30;

pub const ADVANCE: &[&str] =
    &["advance", "advances", "charge", "charges", "attack", "attacks", "counterattack", "counter-attack"];
pub const RETREAT: &[&str] = &["retreat", "retreats", "retire", "retires", "withdraw", "withdraws", "fall back"];
pub const HOLD: &[&str] = &["hold fast", "hold", "holds", "halt", "halts", "stand fast", "stand", "stands"];
pub const DISCRETION: &[&str] = &["at discretion", "discretion"];
pub const SHIFT: &[&str] = &["shift", "shifts"];
pub const FIRE: &[&str] = &["fire", "fires", "shoot", "shoots"];
pub const CONTINUE: &[&str] = &["continue", "carry on"];

#[derive(Clone, Copy)]
pub enum Verb {
    Advance,
    Retreat,
    Hold,
    Discretion,
    Shift,
    Fire,
}

pub fn clauses(input: &str) -> Parsed<'_, Order> {
    let (mut input, ()) = opening(input)?;
    let mut order = Order::default();
    // Those whom a bare verb is for: the units last named on its line, or else all.
    let mut addressed = vec![Who::All];
    loop {
        if let Ok((rest, _)) = (word("deploy"), opt(char(':'))).parse(input) {
            input = rest;
            order.deploy = true;
        } else if let (rest, Some(how_long)) = opt(carry_on).parse(input)? {
            input = rest;
            order.carry_on = Some(how_long);
        } else if let (rest, Some((named, command))) = opt(command).parse(input)? {
            if !named.is_empty() {
                addressed = named;
            }
            order.commands.extend(addressed.iter().map(|who| (who.clone(), command.clone())));
            input = rest;
        } else {
            let (rest, posting) = expect(posting, || unreadable(input, order.deploy))(input)?;
            addressed = vec![Who::Unit(posting.unit.clone())];
            order.postings.push(posting);
            input = rest;
            order.deploy = true;
        }
        if order.commands.len() + order.postings.len() > MOST_COMMANDS {
            return lex::refuse(input, reason!("range-bands.long_order", most = MOST_COMMANDS));
        }
        if end(input).is_ok() {
            return Ok((input, order));
        }
        let (rest, between) = recognize((opt(one_of(".!")), comma)).parse(input)?;
        input = rest;
        if between.contains(['\n', '.', '!']) {
            addressed = vec![Who::All];
            input = bullet(input).map_or(input, |(rest, ())| rest);
        }
    }
}

fn unreadable(clause: &str, is_deployment: bool) -> Reason {
    match typo(clause) {
        Ok((_, likely)) => reason!("range-bands.misspelt", likely),
        Err(_) if is_deployment => reason!("range-bands.deploy_where"),
        Err(_) => reason!("range-bands.not_a_command"),
    }
}

pub fn opening(input: &str) -> Parsed<'_, ()> {
    value((), (opt(bullet), opt((word("orders"), char(':'))))).parse(input)
}

fn carry_on(input: &str) -> Parsed<'_, CarryOn> {
    let (input, _) = (opt(word("all")), any_word(CONTINUE)).parse(input)?;
    let to_end = value(CarryOn::ToEnd, (word("to"), opt(word("the")), word("end")));
    let number = preceded((same_line, opt(word("for")), peek(ground::band)), within(1..=MOST_TURNS));
    let turns = terminated(number, opt(any_word(&["turns", "turn"]))).map(CarryOn::Turns);
    opt(alt((to_end, turns))).map(|how_long| how_long.unwrap_or(CarryOn::Once)).parse(input)
}

/// `Buffs and Sikhs advance to 2`, or `advance Buffs and Sikhs to 2`.
pub fn command(input: &str) -> Parsed<'_, (Vec<Who>, Command)> {
    let (input, (named, verb)) = alt(((subjects, verb), verb_first)).parse(input)?;
    let (input, command) = match verb {
        Verb::Advance => halt.map(Stance::Advance).map(Command::Stance).parse(input)?,
        Verb::Retreat => halt.map(Stance::Retreat).map(Command::Stance).parse(input)?,
        Verb::Hold => (input, Command::Stance(Stance::Hold)),
        Verb::Discretion => (input, Command::Stance(Stance::Discretion)),
        Verb::Shift => expect(shift, || reason!("range-bands.shift_where"))(input)?,
        Verb::Fire => {
            let nearest = value(None, (opt(word("the")), any_word(&["will", "nearest"])));
            let target = preceded(any_word(&["at", "on"]), alt((nearest, unit.map(Some))));
            expect(target, || reason!("range-bands.fire_at_whom")).map(Command::FireAt).parse(input)?
        }
    };
    Ok((input, (named, command)))
}

fn verb_first(input: &str) -> Parsed<'_, (Vec<Who>, Verb)> {
    let (input, said) = verb(input)?;
    // The zone after "shift" is where to go.
    let named = || verify(subject, |who| !matches!((said, who), (Verb::Shift, Who::Zone(_))));
    let Ok((input, first)) = preceded(same_line, named()).parse(input) else { return Ok((input, (Vec::new(), said))) };
    let begins_a_clause = (opt(address), same_line, verb);
    let (input, mut others) = many0(delimited(between_names, named(), not(begins_a_clause))).parse(input)?;
    others.insert(0, first);
    Ok((input, (others, said)))
}

pub fn verb(input: &str) -> Parsed<'_, Verb> {
    alt((
        value(Verb::Advance, any_word(ADVANCE)),
        value(Verb::Retreat, any_word(RETREAT)),
        value(Verb::Hold, (any_word(HOLD), not(word("on")))),
        value(Verb::Discretion, any_word(DISCRETION)),
        value(Verb::Shift, any_word(SHIFT)),
        value(Verb::Shift, (word("move"), peek(alt((any_word(&["from", "to", "forward", "back"]), value((), zone)))))),
        value(Verb::Fire, (any_word(FIRE), peek(alt((any_word(&["at", "on"]), end, value((), char(','))))))),
    ))
    .parse(input)
}

pub fn typo(input: &str) -> Parsed<'_, &'static str> {
    alt((preceded(subjects, misspelt_verb), misspelt_verb)).parse(input)
}

fn misspelt_verb(input: &str) -> Parsed<'_, &'static str> {
    map_opt(lex::name, |written| verb_meant_by(&written.to_lowercase())).parse(input)
}

/// The verb that a word is a typo for. Short verbs are a letter away from too many other words.
pub fn verb_meant_by(written: &str) -> Option<&'static str> {
    let verbs = ["advance", "retreat", "withdraw", "continue", "discretion", "hold", "charge", "shift"];
    verbs.into_iter().find(|verb| {
        let is_shuffled = || verb.len() == written.len() && verb.chars().all(|letter| written.contains(letter));
        verb.len().abs_diff(written.len()) <= 1
            && written.starts_with(&verb[..1])
            && !written.ends_with("ed")
            && (verb.len() > 6 || is_shuffled())
            && strsim::osa_distance(verb, written) == 1
    })
}

fn halt(input: &str) -> Parsed<'_, Option<Band>> {
    let by_name = alt((
        value(1, word("melee")),
        value(2, word("rifle")),
        value(3, any_word(&["machine gun", "machine-gun", "mg"])),
        value(4, word("cannon")),
    ));
    let band = alt((preceded(opt(word("band")), ground::band), terminated(by_name, opt(word("range")))));
    if (same_line, ground::band).parse(input).is_ok() {
        return lex::refuse(input, reason!("range-bands.which_band"));
    }
    opt(preceded(word("to"), expect(band, || reason!("range-bands.which_band")))).parse(input)
}

fn shift(input: &str) -> Parsed<'_, Command> {
    let from = terminated(preceded(opt(word("from")), zone), lex::dash);
    (opt(from), preceded(opt(word("to")), zone)).map(|(from, to)| Command::Shift { from, to }).parse(input)
}

/// `Gatling centre`, or `Buffs 2 left 3 centre`.
pub fn posting(input: &str) -> Parsed<'_, Posting> {
    let (input, unit) = terminated(unit, (opt(address), opt(word("deploy")))).parse(input)?;
    let place = || preceded(opt(any_word(&["in", "on", "to"])), zone);
    let counted = || preceded(peek((lex::number, place())), (within(1..=MOST_FIGURES).map(Some), place()));
    let several = (counted(), many0(preceded(comma, counted()))).map(|(first, others)| [vec![first], others].concat());
    let (input, places) = alt((several, place().map(|zone| vec![(None, zone)]))).parse(input)?;
    Ok((input, Posting { unit, places }))
}

pub fn zone(input: &str) -> Parsed<'_, Zone> {
    delimited(opt(word("the")), Zone::parse, opt(any_word(&["wing", "flank", "face", "zone"]))).parse(input)
}

pub fn subjects(input: &str) -> Parsed<'_, Vec<Who>> {
    // Letters need nothing between them: "A B C advance".
    let letter = verify(subject, |who| matches!(who, Who::Unit(name) if name.len() == 1));
    let others = many0(alt((preceded(between_names, subject), preceded(same_line, letter))));
    terminated((subject, others), (opt(address), same_line))
        .map(|(first, others)| [vec![first], others].concat())
        .parse(input)
}

pub fn subject(input: &str) -> Parsed<'_, Who> {
    let all = value(Who::All, (any_word(&["all", "everyone", "everybody"]), opt(word("units"))));
    alt((all, zone.map(Who::Zone), unit.map(Who::Unit))).parse(input)
}

fn unit(input: &str) -> Parsed<'_, String> {
    let is_name = |name: &str| name.contains(char::is_alphabetic) && name.len() <= LONGEST_WORD && !is_reserved(name);
    let (rest, name) = preceded(opt(word("the")), verify(lex::name, is_name)).parse(input)?;
    // No unit has an accent in its name, and a canonical order has none.
    Ok((rest, name.chars().map(|c| if c.is_ascii() { c.to_ascii_lowercase() } else { '_' }).collect()))
}

fn between_names(input: &str) -> Parsed<'_, ()> {
    let sign = alt((value((), (one_of(",&"), opt(word("and")))), word("and")));
    value((), (same_line, sign, same_line)).parse(input)
}

/// What may stand between a unit and its command.
fn address(input: &str) -> Parsed<'_, ()> {
    preceded(same_line, alt((value((), char(':')), lex::dash))).parse(input)
}

fn same_line(input: &str) -> Parsed<'_, ()> {
    value((), (space0, not(one_of("\n#")))).parse(input)
}
