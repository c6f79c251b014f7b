//! The lenient parser for one command, such as `advance to village`. Once its verb is read, anything amiss is refused.

use std::collections::HashSet;
use std::sync::LazyLock;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of, space0};
use nom::combinator::{eof, not, opt, peek, value, verify};
use nom::sequence::{delimited, preceded, terminated};

use super::order::{Aim, Command, Course, Site, Task};
use super::record_spelling::LONGEST_MARCH;
use super::terrain::Terrain;
use super::troops::Formation;
use super::unit_name;
use crate::notation::lex::{self, Parsed, any_word, expect, word};
use crate::reason::reason;
use crate::rules::geometry::{Hand, Heading, Inches, Point};

const ADVANCE: &[&str] = &["advance", "advances", "march", "marches", "move", "moves", "go", "forward"];
const RETIRE: &[&str] = &["retire", "retires", "retreat", "withdraw", "fall back"];
const CHARGE: &[&str] = &["charge", "charges", "attack", "attacks"];
const HOLD: &[&str] = &["hold", "holds", "halt", "halts", "stand", "stands", "stay"];
const FIRE: &[&str] = &["fire", "fires", "shoot", "shoots", "open fire", "opens fire"];
const FORM: &[&str] = &["form", "forms", "deploy"];
const TURN: &[&str] = &["wheel", "wheels", "turn", "turns", "face", "faces"];
/// Without "the", these begin too many remarks: "take care".
const SEIZE: &[&str] = &["hold the", "take the", "seize the", "defend the", "enter the", "line the", "occupy"];
const JOIN: &[&str] = &["join", "joins", "attach to", "stay with"];
const OTHERS: &[&str] =
    &["flank", "outflank", "limber", "unlimber", "about", "cease", "follow", "follows", "support", "supports", "close"];
const TO: &[&str] = &["to", "towards", "toward", "into", "onto", "on", "against", "at"];

/// Whether a command could begin with this word, which is in lower case. Every line of every mail comes this way.
pub fn is_verb(word: &str) -> bool {
    static VERBS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let verbs = [ADVANCE, RETIRE, CHARGE, HOLD, FIRE, FORM, TURN, SEIZE, JOIN, OTHERS].into_iter().flatten();
        verbs.filter_map(|verb| verb.split(' ').next()).collect()
    });
    VERBS.contains(word)
}

/// The verb that a word is a typo for.
pub fn verb_meant_by(written: &str) -> Option<&'static str> {
    let written = written.to_lowercase();
    let verbs = ["advance", "retire", "charge", "unlimber", "limber", "wheel", "flank", "hold", "fire", "form"];
    verbs.into_iter().find(|verb| {
        // Short verbs are a letter away from too many other words.
        let is_shuffled = verb.len() == written.len() && verb.chars().all(|letter| written.contains(letter));
        (verb.len() > 6 || is_shuffled && written != "from" || verb.len() == written.len() + 1 && verb.len() > 5)
            && !written.ends_with("ed")
            && written.len() <= verb.len() + 1
            && strsim::osa_distance(verb, &written) == 1
    })
}

/// A command, and what its riders come to: `advance in column` forms first, and `form line facing north` faces after.
pub fn command(input: &str) -> Parsed<'_, Vec<Command<String>>> {
    let (input, main) = bare_command(input)?;
    let formed = preceded(on_the_line(word("in")), of_foot).map(Task::Form);
    let facing = preceded(on_the_line(word("facing")), expect(turn, || reason!("tabletop.turn_how")));
    let (input, (before, after)) = (opt(formed), opt(facing)).parse(input)?;
    let commands = [before.map(Command::Task), Some(main), after.map(Command::Task)];
    Ok((input, commands.into_iter().flatten().collect()))
}

fn bare_command(input: &str) -> Parsed<'_, Command<String>> {
    let task = alt((
        by_a_friend,
        close,
        deploy,
        preceded(any_word(ADVANCE), advance),
        preceded(word("occupy"), expect(object, || reason!("tabletop.advance_where")))
            .map(|object| Task::Advance(Some(object))),
        (hand, on_the_line(alt((value(1, word("wheel")), value(2, word("face"))))))
            .map(|(hand, turns)| Task::Wheel(hand, turns)),
        preceded(any_word(RETIRE), retire),
        preceded(any_word(CHARGE), charge),
        preceded(any_word(&["flank", "outflank"]), expect(object, || reason!("tabletop.flank_whom"))).map(Task::Flank),
        value(Task::AboutFace, (word("about"), any_word(&["face", "turn"]))),
        preceded(any_word(TURN), expect(turn, || reason!("tabletop.turn_how"))),
        formation.map(Task::Form),
    ));
    let hold = (any_word(HOLD), opt(on_the_line(any_word(&["fast", "position", "still", "ground", "firm"]))));
    alt((
        value(
            Command::Aim(Aim::Withheld),
            (any_word(&["hold", "cease"]), on_the_line((opt(word("your")), word("fire")))),
        ),
        seize.map(Command::Task),
        preceded(any_word(JOIN), expect(object, || reason!("tabletop.join_whom")))
            .map(|object| Command::Task(Task::Join(object))),
        value(Command::Hold, hold),
        preceded(any_word(FIRE), aim).map(Command::Aim),
        task.map(Command::Task),
    ))
    .parse(input)
}

/// `follow Buffs`, `support Buffs`, or `form on the left of Buffs`. Without a name these verbs begin too many remarks.
fn by_a_friend(input: &str) -> Parsed<'_, Task<String>> {
    let on_a_hand = delimited((opt(any_word(&["on", "to"])), opt(word("the"))), hand, (opt(word("flank")), word("of")));
    let placed = || (any_word(FORM), opt(word("up")));
    alt((
        preceded(any_word(&["follow", "follows"]), on_the_line(object)).map(Task::Follow),
        preceded(any_word(&["support", "supports"]), on_the_line(object)).map(Task::Support),
        preceded((placed(), word("behind")), object).map(Task::Follow),
        preceded(placed(), (on_a_hand, object)).map(|(hand, friend)| Task::FormOn(hand, friend)),
    ))
    .parse(input)
}

/// `close to within 6 of Navarre`
fn close(input: &str) -> Parsed<'_, Task<String>> {
    let verb = alt((
        value((), (word("close"), any_word(&["to within", "within", "to"]))),
        value((), (any_word(ADVANCE), any_word(&["to within", "within"]))),
    ));
    let goal = preceded(on_the_line(any_word(&["of", "from"])), alt((value(None, nearest), object.map(Some))));
    preceded(verb, (distance, opt(goal))).map(|(distance, goal)| Task::Close(distance, goal.flatten())).parse(input)
}

fn deploy(input: &str) -> Parsed<'_, Task<String>> {
    let wing = alt((hand.map(Some), value(None, any_word(&["centre", "center", "middle"]))));
    let wing = terminated(
        preceded(opt(word("the")), wing),
        (opt(on_the_line(any_word(&["wing", "flank"]))), alt((at_an_end, before_more))),
    );
    let site = alt((point.map(Site::Point), wing.map(Site::Wing), preceded(not(of_foot), object).map(Site::In)));
    let to_site = preceded(any_word(&["at", "in", "on"]), alt((edge, site.map(Task::Deploy))));
    preceded(word("deploy"), to_site).parse(input)
}

/// Two numbers that end a command.
fn point(input: &str) -> Parsed<'_, Point> {
    terminated(Point::parse, alt((at_an_end, before_more))).parse(input)
}

/// A long line is joined to the next, so a command or a unit may follow with nothing between.
fn before_more(input: &str) -> Parsed<'_, ()> {
    let verb = verify(lex::name, |word: &str| is_verb(&word.to_lowercase()));
    value((), peek(alt((verb, terminated(lex::name, char(':')))))).parse(input)
}

/// `the north edge of the village`
fn edge(input: &str) -> Parsed<'_, Task<String>> {
    let side = delimited(opt(word("the")), Heading::parse, (any_word(&["edge", "side", "bank"]), word("of")));
    (side, object).map(|(side, place)| Task::Edge(side, place)).parse(input)
}

/// Where a command may end: at a stop, at the end of its line, or before a word that joins more to it.
fn at_an_end(input: &str) -> Parsed<'_, ()> {
    let stop = value((), (space0, alt((value((), one_of(",.;!\n#")), value((), eof)))));
    peek(alt((stop, any_word(&["and", "then", "in", "facing", "on"])))).parse(input)
}

fn seize(input: &str) -> Parsed<'_, Task<String>> {
    preceded(any_word(SEIZE), object).map(|object| Task::Advance(Some(object))).parse(input)
}

fn advance(input: &str) -> Parsed<'_, Task<String>> {
    let (input, _) = opt(on_the_line(any_word(&["forward", "forwards", "ahead", "up"]))).parse(input)?;
    if let Ok((rest, ())) = on_the_line(any_word(&["back", "backwards"])).parse(input) {
        return retire(rest);
    }
    // "Advance and take the village" is one march, and not first one on the nearest enemy.
    let to_seize = preceded(on_the_line(any_word(&["and", "to"])), seize);
    if let (rest, Some(task)) = opt(alt((to_seize, bound_for))).parse(input)? {
        return Ok((rest, task));
    }
    let compass = || on_the_line(Heading::parse);
    let (input, (before, distance, after)) = (opt(compass()), opt(distance), opt(compass())).parse(input)?;
    let task = match (before.or(after), distance) {
        (Some(heading), _) => Task::March(Course::Compass(heading), distance),
        (None, Some(_)) => Task::March(Course::Ahead, distance),
        (None, None) => Task::Advance(None),
    };
    Ok((input, task))
}

/// `to the village`, `on the enemy` or `to the north`.
fn bound_for(input: &str) -> Parsed<'_, Task<String>> {
    let compass = preceded(opt(word("the")), Heading::parse).map(|heading| Task::March(Course::Compass(heading), None));
    let named = object.map(|object| Task::Advance(Some(object)));
    let goal = alt((edge, point.map(Task::AdvanceToPoint), value(Task::Advance(None), nearest), named, compass));
    preceded(on_the_line(any_word(TO)), expect(goal, || reason!("tabletop.advance_where"))).parse(input)
}

fn retire(input: &str) -> Parsed<'_, Task<String>> {
    alt((bound_for, opt(distance).map(|distance| Task::March(Course::Back, distance)))).parse(input)
}

fn charge(input: &str) -> Parsed<'_, Task<String>> {
    let (input, _) = opt(on_the_line(any_word(&["at", "into"]))).parse(input)?;
    let in_flank = on_the_line((any_word(&["in", "on"]), opt(word("the")), word("flank")));
    let named = (on_the_line(object), opt(in_flank)).map(|(object, in_flank)| match in_flank {
        Some(_) => Task::Flank(object),
        None => Task::Charge(Some(object)),
    });
    alt((named, value(Task::Charge(None), opt(on_the_line(nearest))))).parse(input)
}

fn turn(input: &str) -> Parsed<'_, Task<String>> {
    let (input, _) = (opt(word("to face")), opt(any_word(TO)), opt(word("the"))).parse(input)?;
    let turns = |input| match on_the_line(lex::number).parse(input) {
        Ok((rest, degrees @ (45 | 90 | 135))) => Ok((opt(word("degrees")).parse(rest)?.0, (degrees / 45) as u8)),
        Ok(_) => lex::refuse(input, reason!("tabletop.turn_how")),
        Err(_) => Ok((input, 1)),
    };
    alt((
        value(Task::AboutFace, any_word(&["about", "around", "round"])),
        object.map(Task::Face),
        (hand, turns).map(|(hand, turns)| Task::Wheel(hand, turns)),
        Heading::parse.map(Task::Front),
    ))
    .parse(input)
}

fn hand(input: &str) -> Parsed<'_, Hand> {
    alt((value(Hand::Left, word("left")), value(Hand::Right, word("right")))).parse(input)
}

fn of_foot(input: &str) -> Parsed<'_, Formation> {
    unit_name::one_of([Formation::Line, Formation::Column, Formation::Square], Formation::name)(input)
}

fn formation(input: &str) -> Parsed<'_, Formation> {
    let named = preceded(opt(any_word(&["into", "in", "a"])), of_foot);
    alt((
        preceded(any_word(FORM), expect(named, || reason!("tabletop.form_what"))),
        value(Formation::Limbered, (word("limber"), opt(on_the_line(word("up"))))),
        value(Formation::Unlimbered, word("unlimber")),
    ))
    .parse(input)
}

fn aim(input: &str) -> Parsed<'_, Aim<String>> {
    let target = || alt((value(Aim::AtWill, alt((word("will"), nearest))), object.map(Aim::At)));
    let named =
        preceded(on_the_line(any_word(&["at", "on", "into"])), expect(target(), || reason!("tabletop.fire_at_whom")));
    opt(alt((named, on_the_line(target())))).map(|aim| aim.unwrap_or(Aim::AtWill)).parse(input)
}

fn nearest(input: &str) -> Parsed<'_, ()> {
    preceded(opt(word("the")), any_word(&["nearest enemy", "nearest", "enemy"])).parse(input)
}

fn distance(input: &str) -> Parsed<'_, Inches> {
    let inches = alt((any_word(&["inches", "inch"]), terminated(word("in"), not(on_the_line(of_foot)))));
    let unit = alt((value((), one_of("\"\u{201d}\u{2033}")), on_the_line(inches)));
    match terminated(on_the_line(Inches::parse), opt(unit)).parse(input)? {
        (rest, distance) if (Inches::HAIR..=LONGEST_MARCH).contains(&distance) => Ok((rest, distance)),
        _ => lex::refuse(input, reason!("tabletop.how_far", most = LONGEST_MARCH)),
    }
}

/// A unit or a place. With a colon after it, a name begins the next clause.
fn object(input: &str) -> Parsed<'_, String> {
    let is_last = || not((space0, char(':')));
    let name = |input| unit_name::in_order(input, |_, rest| at_an_end(rest).is_ok());
    // In "Sawmill Village" either word may be the one that the scenario knows.
    let kind = terminated(on_the_line(unit_name::one_of(Terrain::ALL, Terrain::name)), is_last());
    let (rest, (name, kind, _)) =
        (delimited(opt(word("the")), name, is_last()), opt(kind), opt(on_the_line(word("regiment")))).parse(input)?;
    let name = name.strip_suffix(" regiment").unwrap_or(&name);
    Ok((rest, kind.map_or(name.to_owned(), |kind| format!("{name} {}", kind.name()))))
}

/// What may or may not follow a verb must be on the verb's line, or it would be taken from the next unit's.
pub fn on_the_line<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = lex::ParseFailure<'a>>,
) -> impl Parser<&'a str, Output = T, Error = lex::ParseFailure<'a>> {
    preceded(peek((space0, not(one_of("\n#")))), parser)
}
