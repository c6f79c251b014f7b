//! The lenient parsers for the steps of an order, and for repairs: `grammar/naval.ebnf`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, one_of};
use nom::combinator::{map_opt, not, opt, peek, recognize, value};
use nom::multi::{many_m_n, many0_count, many1};
use nom::sequence::{preceded, terminated};

use super::order::{Aim, Mount, Order, Step, distance};
use super::part_words::{part, turret_word, turrets};
use super::record_spelling::MOST_STEPS;
use super::ship::Preference;
use super::ship_name::{self, Name, ship_name};
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, gap, word};
use crate::reason::reason;
use crate::rules::geometry::{Hand, Heading, Inches};

/// Everything after the ship's name.
pub fn steps(mut input: &str) -> Parsed<'_, Vec<Step>> {
    let mut steps = Vec::new();
    let mut holds = false;
    loop {
        (input, ()) = link(input)?;
        if steps.len() == MOST_STEPS {
            return lex::refuse(input, reason!("naval.too_many_steps", most = MOST_STEPS));
        }
        let (rest, step) = expect(alt((step.map(Some), value(None, hold))), || reason!("naval.unknown_step"))(input)?;
        holds |= step.is_none();
        steps.extend(step);
        if holds && distance(&steps) > Inches::ZERO {
            return lex::refuse(input, reason!("naval.hold_or_move"));
        }
        if end(rest).is_ok() {
            return Ok((rest, steps));
        }
        input = rest;
    }
}

/// `Ajax: steer NE, ahead 8, fire Falcon`
pub fn steering(input: &str) -> Parsed<'_, Order> {
    let (input, (_, ship, _, _)) = (opt(word("hms")), lex::name, gap, char(':')).parse(input)?;
    let Ok(ship) = Name::new(ship) else { return lex::no_match(input) };
    // The longest move has three steps.
    let shots = many_m_n(0, MOST_STEPS - 3, preceded(link, alt((fire, torpedo))));
    let (rest, (aim, distance, shots, ())) = (aim, opt(preceded(link, ahead)), shots, peek(end)).parse(input)?;
    let distance = distance.map(|step| self::distance(&[step]));
    Ok((rest, Order::Steer { ship, aim, distance, shots }))
}

fn aim(input: &str) -> Parsed<'_, Aim> {
    let steer = alt((
        value((), (word("steer"), opt(any_word(&["for", "to"])))),
        any_word(&["come to", "come round to", "alter course to"]),
    ));
    let two_words = (any_word(&["north", "south"]), any_word(&["east", "west"]));
    let compass = alt((map_opt(recognize(two_words), |words: &str| heading_of(words)), Heading::parse));
    let close_with = (any_word(&["close with", "close on"]), target, opt(preceded(within, length)));
    let close_to = (word("close"), within, length, any_word(&["of", "from"]), target);
    alt((
        preceded((steer, opt(word("the"))), compass).map(Aim::Heading),
        close_with.map(|((), other, range)| Aim::Close(other, range)),
        close_to.map(|((), (), range, (), other)| Aim::Close(other, Some(range))),
        preceded(word("follow"), target).map(Aim::Follow),
        preceded(word("ram"), target).map(Aim::Ram),
    ))
    .parse(input)
}

fn within(input: &str) -> Parsed<'_, ()> {
    any_word(&["to within", "to"])(input)
}

/// `north east`
fn heading_of(words: &str) -> Option<Heading> {
    Heading::parse(&words.split_whitespace().collect::<String>()).ok().map(|(_, heading)| heading)
}

/// What may stand before a step.
pub fn link(input: &str) -> Parsed<'_, ()> {
    value((), (comma, many0_count((alt((word("then"), value((), char('.')), lex::bullet)), comma)))).parse(input)
}

fn hold(input: &str) -> Parsed<'_, ()> {
    any_word(&["hold position", "hold", "stay", "stop", "pass"])(input)
}

pub fn step(input: &str) -> Parsed<'_, Step> {
    if any_word(&["astern", "reverse"])(input).is_ok() {
        return lex::refuse(input, reason!("naval.no_sternway"));
    }
    if any_word(&["repair", "repairs"])(input).is_ok() {
        return lex::refuse(input, reason!("naval.repair_stands_alone"));
    }
    alt((ahead, turn, fire, torpedo)).parse(input)
}

fn ahead(input: &str) -> Parsed<'_, Step> {
    if (any_word(&["full", "half", "slow"]), any_word(&["ahead", "speed"])).parse(input).is_ok() {
        return lex::refuse(input, reason!("naval.how_far"));
    }
    // `ahead4` will do.
    let ahead = || preceded(gap, alt((lex::letters("ahead"), lex::letters("forward"))));
    let verb = alt((value((), (any_word(&["move", "steam", "sail"]), opt(ahead()))), value((), ahead())));
    preceded(verb, expect(length, || reason!("naval.how_far"))).map(Step::Ahead).parse(input)
}

pub fn length(input: &str) -> Parsed<'_, Inches> {
    let half = value(Inches::whole(1).half(), preceded(gap, alt((tag("\u{bd}"), tag("1/2")))));
    let mark = preceded(gap, alt((value((), one_of("\"\u{201c}\u{201d}\u{2033}")), value((), tag("''")))));
    let unit = opt(alt((mark, any_word(&["inches", "inch", "ins", "in"]))));
    (Inches::parse, opt(half), unit).map(|(whole, half, _)| whole + half.unwrap_or_default()).parse(input)
}

fn turn(input: &str) -> Parsed<'_, Step> {
    let hand = || {
        let port = value(Hand::Left, any_word(&["port", "left"]));
        alt((port, value(Hand::Right, any_word(&["starboard", "stbd", "right"]))))
    };
    let angle = || opt((word("45"), opt(alt((value((), char('\u{b0}')), any_word(&["degrees", "deg"]))))));
    let spelt_out = preceded((word("turn"), angle(), opt(word("to"))), expect(hand(), || reason!("naval.which_way")));
    let (rest, hand) = terminated(alt((spelt_out, hand())), angle()).parse(input)?;
    expect(not(lex::number), || reason!("naval.which_way"))(rest).map(|(rest, ())| (rest, Step::Turn(hand)))
}

fn fire(input: &str) -> Parsed<'_, Step> {
    let (input, _) = (opt(word("open")), any_word(&["fire", "shoot"])).parse(input)?;
    if let (rest, Some(step)) = opt(preceded(opt(word("a")), torpedo)).parse(input)? {
        return Ok((rest, step));
    }
    let everything = value(Vec::new(), (word("all"), opt(turret_word)));
    let (input, before) = opt(alt((mounts, everything, value(Vec::new(), turret_word)))).parse(input)?;
    let (input, target) = expect(target, || reason!("naval.fire_at_whom"))(input)?;
    let (input, after) = opt(preceded(word("with"), expect(mounts, || reason!("naval.which_turrets")))).parse(input)?;
    let mut mounts: Vec<_> = before.into_iter().chain(after).flatten().collect();
    mounts.sort_unstable();
    mounts.dedup();
    Ok((input, Step::Fire { target, mounts }))
}

fn torpedo(input: &str) -> Parsed<'_, Step> {
    let verb = (opt(word("launch")), any_word(&["torpedo", "torpedoes"]));
    preceded(verb, expect(target, || reason!("naval.torpedo_whom"))).map(Step::Torpedo).parse(input)
}

fn target(input: &str) -> Parsed<'_, Name> {
    let (input, _) = (opt(any_word(&["at", "on"])), opt(word("the")), opt(word("hms"))).parse(input)?;
    match lex::name(input)? {
        (_, word) if ship_name::is_common(word) => lex::no_match(input),
        _ => ship_name(input),
    }
}

/// `A and B`, `AB`, `the forward turrets`, `turret Y`
fn mounts(input: &str) -> Parsed<'_, Vec<Mount>> {
    // In `with A, forward 3` the ship moves.
    let forward = terminated(any_word(&["forward", "fore"]), not(lex::number));
    let end = alt((value(Mount::Forward, forward), value(Mount::Aft, word("aft"))));
    let mount = alt((end.map(|mount| vec![mount]), turrets.map(|all| all.into_iter().map(Mount::Turret).collect())));
    let named = (comma, opt(word("the")), opt(turret_word), mount, opt(turret_word));
    many1(named.map(|(_, _, _, mounts, _)| mounts)).map(|lists| lists.concat()).parse(input)
}

/// `repair engine first, then turret`
pub fn repair(input: &str) -> Parsed<'_, Order> {
    let (input, _) = (any_word(&["repair", "repairs"]), opt(char(':'))).parse(input)?;
    let item = || (comma, opt(word("then")), opt(word("the")), part, opt(word("first"))).map(|(.., part, _)| part);
    // "Repairs are going badly" is prose.
    let words: Vec<_> = input.split(',').next().unwrap_or(input).split_whitespace().collect();
    if item().parse(input).is_err()
        && (words.len() > 2 || words.first().is_some_and(|word| ship_name::is_of_prose(word)))
    {
        return lex::no_match(input);
    }
    let (rest, parts) = expect(many1(item()), || reason!("naval.repair_what"))(input)?;
    let (rest, ()) = expect(peek(end), || reason!("naval.repair_what"))(comma(rest)?.0)?;
    Ok((rest, Order::Repair(Preference::starting_with(&parts))))
}
