//! The lenient reader of orders as people write them: `grammar/chessboard-war.ebnf`.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, peek, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::diagram_reader;
use super::order::{Deployment, Order, Shot};
use super::piece_stats::{ARCHER, FOOT, Figures, HORSE, KindName};
use super::preset_deployments::Array;
use super::regions::base;
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, word};
use crate::notation::text::{last_line, looks_wrapped};
use crate::notation::{Break, Clause, Command, Reading, Square};
use crate::reason::{closest_match, reason};
use crate::rules::seat::Colour;

pub fn read(text: &str) -> Reading<Order> {
    let alone = |name, order: Order| value(order, (word(name), peek(end)));
    let deploy = deploy.map(Order::Deploy);
    lex::read(text, alt((movement, volley, alone("hold", Order::Hold), alone("pass", Order::Pass), deploy, stray_men)))
}

fn movement(input: &str) -> Parsed<'_, Order> {
    let (rest, (from, to, attack)) = Square::pair(input, |from| reason!("chessboard-war.where_to", from))?;
    Ok((lex::annotation(rest)?.0, Order::Move { from, to, attack }))
}

fn volley(input: &str) -> Parsed<'_, Order> {
    let (input, _) = (any_word(&["fire", "shoot"]), opt(char(':'))).parse(input)?;
    if let Ok((rest, ())) = any_word(&["all archers", "all", "everything", "at will"]).parse(input) {
        return Ok((rest, Order::FireAll));
    }
    // "Fire away!" and "Fire is a bad master" are prose, but "fire al" and "fire at f6" are not.
    let is_typo =
        input.split_whitespace().count() == 1 && Square::parse(input).is_err() && word("away")(input).is_err();
    if end(input).is_ok() || is_typo || (any_word(&["at", "on"]), Square::parse).parse(input).is_ok() {
        return lex::refuse(input, reason!("chessboard-war.fire_what"));
    }
    if let Some((above, last)) = input.rsplit_once('\n')
        && !above.trim_end().ends_with(',')
        && (shot, end).parse(last).is_ok()
    {
        return lex::refuse(last, reason!("chessboard-war.shot_or_move"));
    }
    many1(preceded(comma, shot)).map(Order::Fire).parse(input)
}

fn shot(input: &str) -> Parsed<'_, Shot> {
    let (input, from) = Square::parse(input)?;
    let sign = opt(alt((lex::dash, lex::cross, word("at"))));
    let target = expect(Square::parse, || reason!("chessboard-war.shoot_whom", from));
    preceded(sign, target).map(|to| Shot { from, to }).parse(input)
}

/// `foot c3 d3` with no `deploy` above it has been cut off from its deployment by a remark.
fn stray_men(input: &str) -> Parsed<'_, Order> {
    (label, Square::list, end).parse(input)?;
    lex::refuse(input, reason!("chessboard-war.stray_men"))
}

fn deploy(input: &str) -> Parsed<'_, Deployment> {
    let (input, _) = (word("deploy"), opt(char(':'))).parse(input)?;
    if let Ok((rest, array)) = preceded(opt(word("as")), array).parse(input) {
        return add_groups(rest, array.into());
    }
    if let (rest, Some(drawn)) = opt(|input| diagram_reader::read(Figures::standard(), input)).parse(input)? {
        return add_groups(rest, drawn);
    }
    // "Deploy your men well" is prose.
    if input.split_whitespace().count() > 1 && label(input).is_err() && !input.contains(|c: char| c.is_ascii_digit()) {
        return lex::no_match(input);
    }
    let likely = closest_match(input.trim(), Array::ALL.map(Array::name));
    let input = if end(input).is_ok() { input } else { lex::gap(input)?.0 };
    expect(groups, || reason!("chessboard-war.deploy_what", likely)).parse(input)
}

fn array(input: &str) -> Parsed<'_, Array> {
    let named = |array: Array| value(array, word(array.name()));
    alt((named(Array::Arthur), named(Array::Modred), value(Array::Modred, word("mordred")), named(Array::Skirmish)))
        .parse(input)
}

pub fn kind(input: &str) -> Parsed<'_, KindName> {
    alt((
        value(HORSE, any_word(&["horse", "horses", "horseman", "horsemen", "cavalry", "knight", "knights"])),
        value(FOOT, any_word(&["foot soldiers", "foot soldier", "foot", "infantry", "spearman", "spearmen"])),
        value(ARCHER, any_word(&["archer", "archers", "bowman", "bowmen"])),
    ))
    .parse(input)
}

/// The word before a list of squares.
#[derive(Clone)]
enum Label {
    Soldiers(KindName),
    General,
    King,
}

fn label(input: &str) -> Parsed<'_, Label> {
    let name =
        alt((kind.map(Label::Soldiers), value(Label::General, word("general")), value(Label::King, word("king"))));
    terminated(name, opt(alt((value((), char(':')), any_word(&["on", "at"]))))).parse(input)
}

/// `foot c3 d3, archer e2, general e2`
pub fn groups(input: &str) -> Parsed<'_, Deployment> {
    peek(label).parse(input)?;
    add_groups(input, Deployment::default())
}

/// Reads labelled lists of squares to the end of the input.
fn add_groups(mut input: &str, mut deployment: Deployment) -> Parsed<'_, Deployment> {
    let bases = Colour::BOTH.map(|side| base(Figures::standard().board, side));
    while let Ok((list, label)) = preceded(comma, label).parse(input) {
        let (rest, squares) = expect(Square::list, || reason!("chessboard-war.which_squares"))(list)?;
        match (label, &squares[..]) {
            (Label::Soldiers(kind), _) => deployment.soldiers.extend(squares.iter().map(|at| (kind.clone(), *at))),
            (Label::General, [square]) if deployment.general.is_none() => deployment.general = Some(*square),
            (Label::General, _) => return lex::refuse(list, reason!("chessboard-war.one_general")),
            (Label::King, [square]) if bases.contains(square) => {}
            (Label::King, _) => return lex::refuse(list, reason!("chessboard-war.king_stays")),
        }
        input = rest;
    }
    let (input, ()) = comma(input)?;
    let (input, ()) = expect(peek(end), || reason!("chessboard-war.not_a_kind"))(input)?;
    Ok((input, deployment))
}

/// A deployment may run over many lines, and a long volley may have been wrapped by a mail program.
pub fn continues(order: &str, next: &str, between: Break) -> bool {
    if word("deploy")(order).is_ok() {
        return continues_deployment(order, next, between);
    }
    let may_be_unfinished = order.ends_with(',') || (between == Break::Mail && looks_wrapped(last_line(order), next));
    may_be_unfinished
        && (any_word(&["fire", "shoot"]), Square::parse).parse(order).is_ok()
        && (many1(preceded(comma, shot)), end).parse(next).is_ok()
}

/// Whatever may be more of it is taken, so that a mistake spoils the deployment instead of dropping men.
fn continues_deployment(order: &str, next: &str, between: Break) -> bool {
    if let Ok((_, (squares, ()))) = (Square::list, end).parse(next) {
        // In a file, `c3 c4` is a move.
        let may_be_move = squares.len() == 2 && between != Break::Mail;
        return !may_be_move || order.ends_with(',') || ends_with_label(last_line(order));
    }
    if diagram_reader::is_part(Figures::standard(), next) || (label, end).parse(next).is_ok() {
        return true;
    }
    if (word("deploy"), end).parse(order).is_ok() && array(next).is_ok() {
        return true;
    }
    let has_square = next.split([' ', ',', ':']).any(|word| (Square::parse, end).parse(word).is_ok());
    if !has_square {
        return false;
    }
    let clause = Clause::read(next, Clause::may_be_seat);
    clause.seat.is_none() && !matches!(read(clause.body), Reading::Order(_)) && !Command::is_talk_or_query(next)
}

fn ends_with_label(line: &str) -> bool {
    line.rsplit(' ').next().is_some_and(|last| label(last).is_ok())
}
