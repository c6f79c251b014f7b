//! The notation: `grammar/chessboard-war.ebnf`.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, peek, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::army::{Array, Muster};
use super::diagram;
use super::field::{Kind, base};
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, word};
use crate::notation::text::looks_wrapped;
use crate::notation::{Break, Clause, Command, Reading, Square};
use crate::reason::{likeliest, reason};
use crate::rules::seat::Colour;

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Deploy(Muster),
    /// `attack` is true when the player wrote `x`.
    Move {
        from: Square,
        to: Square,
        attack: bool,
    },
    Fire(Vec<Shot>),
    FireAll,
    Hold,
    Pass,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub from: Square,
    pub to: Square,
}

impl Order {
    pub fn read(text: &str) -> Reading<Self> {
        if let Some((from, to, attack)) = Square::canonical_pair(text) {
            return Reading::Order(Self::Move { from, to, attack });
        }
        let alone = |name, order: Self| value(order, (word(name), peek(end)));
        lex::read(
            text,
            alt((movement, volley, alone("hold", Self::Hold), alone("pass", Self::Pass), deployment, stray_men)),
        )
    }
}

fn movement(input: &str) -> Parsed<'_, Order> {
    let (rest, (from, to, attack)) = Square::pair(input, |from| reason!("chessboard-war.where_to", from))?;
    Ok((rest, Order::Move { from, to, attack }))
}

fn volley(input: &str) -> Parsed<'_, Order> {
    let (input, _) = (any_word(&["fire", "shoot"]), opt(char(':'))).parse(input)?;
    let all = any_word(&["all archers", "all", "everything", "at will"]);
    if let (rest, Some(())) = opt(all).parse(input)? {
        return Ok((rest, Order::FireAll));
    }
    // "Fire away!" and "Fire is a bad master" are prose, but "fire al" and "fire at f6" are not.
    let is_slip =
        input.split_whitespace().count() == 1 && Square::parse(input).is_err() && word("away")(input).is_err();
    if end(input).is_ok() || is_slip || (any_word(&["at", "on"]), Square::parse).parse(input).is_ok() {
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

/// `foot c3 d3` with no `deploy` above it has been cut off from its deployment by a remark.
fn stray_men(input: &str) -> Parsed<'_, Order> {
    (heading, Square::list, end).parse(input)?;
    lex::refuse(input, reason!("chessboard-war.stray_men"))
}

fn shot(input: &str) -> Parsed<'_, Shot> {
    let (input, from) = Square::parse(input)?;
    let sign = opt(alt((lex::dash, lex::cross, word("at"))));
    let target = expect(Square::parse, || reason!("chessboard-war.shoot_whom", from));
    preceded(sign, target).map(|to| Shot { from, to }).parse(input)
}

fn deployment(input: &str) -> Parsed<'_, Order> {
    let (input, _) = (word("deploy"), opt(char(':'))).parse(input)?;
    if let Ok((rest, array)) = preceded(opt(word("as")), array).parse(input) {
        return muster_from(rest, Muster::of(array)).map(|(rest, muster)| (rest, Order::Deploy(muster)));
    }
    if let (rest, Some(drawn)) = opt(diagram::parse).parse(input)? {
        return muster_from(rest, drawn).map(|(rest, muster)| (rest, Order::Deploy(muster)));
    }
    // "Deploy your men well" is prose.
    if input.split_whitespace().count() > 1 && heading(input).is_err() && !input.contains(|c: char| c.is_ascii_digit())
    {
        return lex::pass_by(input);
    }
    let likely = likeliest(input.trim(), Array::ALL.map(Array::name));
    let (input, ()) = if end(input).is_ok() { (input, ()) } else { lex::gap(input)? };
    expect(muster, || reason!("chessboard-war.deploy_what", likely)).map(Order::Deploy).parse(input)
}

fn array(input: &str) -> Parsed<'_, Array> {
    let named = |array: Array| value(array, word(array.name()));
    alt((named(Array::Arthur), named(Array::Modred), value(Array::Modred, word("mordred")), named(Array::Skirmish)))
        .parse(input)
}

pub fn kind(input: &str) -> Parsed<'_, Kind> {
    alt((
        value(Kind::Horse, any_word(&["horse", "horses", "cavalry", "knight", "knights"])),
        value(Kind::Foot, any_word(&["foot", "infantry", "spearman", "spearmen"])),
        value(Kind::Archer, any_word(&["archer", "archers", "bowman", "bowmen"])),
    ))
    .parse(input)
}

#[derive(Clone, Copy)]
enum Heading {
    Soldiers(Kind),
    General,
    King,
}

fn heading(input: &str) -> Parsed<'_, Heading> {
    let heading = alt((
        kind.map(Heading::Soldiers),
        value(Heading::General, word("general")),
        value(Heading::King, word("king")),
    ));
    terminated(heading, opt(alt((value((), char(':')), any_word(&["on", "at"]))))).parse(input)
}

/// `foot c3 d3, archer e2, general e2`
pub fn muster(input: &str) -> Parsed<'_, Muster> {
    peek(heading).parse(input)?;
    muster_from(input, Muster::default())
}

fn muster_from(mut input: &str, mut muster: Muster) -> Parsed<'_, Muster> {
    while let Ok((list, heading)) = preceded(comma, heading).parse(input) {
        let (rest, squares) = expect(Square::list, || reason!("chessboard-war.which_squares"))(list)?;
        match (heading, &squares[..]) {
            (Heading::Soldiers(kind), _) => muster.soldiers.extend(squares.iter().map(|square| (kind, *square))),
            (Heading::General, [square]) if muster.general.is_none() => muster.general = Some(*square),
            (Heading::General, _) => return lex::refuse(list, reason!("chessboard-war.one_general")),
            (Heading::King, [square]) if Colour::BOTH.map(base).contains(square) => {}
            (Heading::King, _) => return lex::refuse(list, reason!("chessboard-war.king_stays")),
        }
        input = rest;
    }
    expect(peek(end), || reason!("chessboard-war.not_a_kind"))(comma(input)?.0).map(|(rest, ())| (rest, muster))
}

/// A deployment may run over many lines, and a long volley may have been wrapped in the post.
pub fn continues(order: &str, next: &str, between: Break) -> bool {
    if lex::is_wordless(order) {
        return false;
    }
    let line = order.rsplit('\n').next().unwrap_or(order);
    if word("deploy")(order).is_ok() {
        // Whatever may be more of it is taken, so that a slip spoils the deployment instead of dropping men.
        let has_square = next.split([' ', ',', ':']).any(|word| (Square::parse, end).parse(word).is_ok());
        let clause = Clause::read(next, Clause::may_be_seat);
        return match (Square::list, end).parse(next) {
            // In a file, `c3 c4` is a move.
            Ok((_, (squares, ()))) => {
                squares.len() != 2 || between == Break::Mail || line.ends_with(',') || kind_ends(line)
            }
            _ if diagram::is_part(next) || (heading, end).parse(next).is_ok() => true,
            _ if (word("deploy"), end).parse(order).is_ok() && array(next).is_ok() => true,
            _ => {
                has_square
                    && clause.seat.is_none()
                    && !Command::is_aside(next)
                    && !matches!(Order::read(clause.body), Reading::Order(_))
            }
        };
    }
    (any_word(&["fire", "shoot"]), Square::parse).parse(order).is_ok()
        && (line.ends_with(',') || (between == Break::Mail && looks_wrapped(line, next)))
        && (many1(preceded(comma, shot)), end).parse(next).is_ok()
}

fn kind_ends(line: &str) -> bool {
    line.rsplit(' ').next().is_some_and(|last| heading(last).is_ok())
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Deploy(muster) => write!(f, "deploy {muster}"),
            Self::Move { from, to, attack } => write!(f, "{from}{}{to}", if *attack { 'x' } else { '-' }),
            Self::Fire(shots) => {
                f.write_str("fire")?;
                shots.iter().try_for_each(|shot| write!(f, " {}-{}", shot.from, shot.to))
            }
            Self::FireAll => f.write_str("fire all"),
            Self::Hold => f.write_str("hold"),
            Self::Pass => f.write_str("pass"),
        }
    }
}
