//! The lenient reader of orders as people write them: `grammar/chessboard-war.ebnf`.

use std::cmp::Reverse;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, peek, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::diagram_reader;
use super::order::{Deployment, Order, Shot};
use super::piece_stats::{Figures, Kind, Troop};
use super::preset_deployments::Array;
use super::regions::base;
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, word};
use crate::notation::text::{last_line, looks_wrapped};
use crate::notation::{Break, Clause, Command, Dialect, Reading, Square};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::grid::Board;
use crate::rules::grid::english::HouseKind;
use crate::rules::seat::Colour;

/// The names of troops, and the shape of a diagram, depend on the figures.
impl Dialect for Figures {
    fn read(&self, text: &str) -> Reading<String> {
        read(self, text).map(|order| order.to_string())
    }

    fn continues(&self, order: &str, next: &str, between: Break) -> bool {
        continues(self, order, next, between)
    }
}

pub fn read(figures: &Figures, text: &str) -> Reading<Order> {
    let passes: &[&str] =
        if figures.moves_in_a_turn > 1 { &["pass", "end turn", "end my turn", "end of turn"] } else { &["pass"] };
    let pass = value(Order::Pass, (any_word(passes), peek(end)));
    let hold = value(Order::Hold, (word("hold"), peek(end)));
    let deploy = (|input| deploy(figures, input)).map(Order::Deploy);
    lex::read(text, alt((movement, volley, hold, pass, deploy, |input| stray_men(figures, input))))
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
fn stray_men<'a>(figures: &Figures, input: &'a str) -> Parsed<'a, Order> {
    (label(figures), Square::list, end).parse(input)?;
    lex::refuse(input, reason!("chessboard-war.stray_men"))
}

fn deploy<'a>(figures: &Figures, input: &'a str) -> Parsed<'a, Deployment> {
    let (input, _) = (word("deploy"), opt(char(':'))).parse(input)?;
    if let Ok((rest, array)) = preceded(opt(word("as")), array).parse(input) {
        return add_groups(figures, rest, array.into());
    }
    if let (rest, Some(drawn)) = opt(|input| diagram_reader::read(figures, input)).parse(input)? {
        return add_groups(figures, rest, drawn);
    }
    // "Deploy your men well" is prose.
    if input.split_whitespace().count() > 1
        && label(figures)(input).is_err()
        && !input.contains(|c: char| c.is_ascii_digit())
    {
        return lex::no_match(input);
    }
    let likely = closest_match(input.trim(), Array::ALL.map(Array::name));
    let input = if end(input).is_ok() { input } else { lex::gap(input)?.0 };
    expect(|input| groups(figures, input), || reason!("chessboard-war.deploy_what", likely)).parse(input)
}

fn array(input: &str) -> Parsed<'_, Array> {
    let named = |array: Array| value(array, word(array.name()));
    alt((named(Array::Arthur), named(Array::Modred), value(Array::Modred, word("mordred")), named(Array::Skirmish)))
        .parse(input)
}

/// The house's own names come first, for its knights need not be Bath's horse.
pub fn kind<'a>(figures: &Figures, input: &'a str) -> Parsed<'a, Kind> {
    let (input, ()) = lex::gap(input)?;
    let names = |kind: Kind| [&figures[kind].singular, &figures[kind].plural].map(|name| (name, kind));
    let house_names = figures.kinds().filter(|kind| !kind.is_usual()).flat_map(names);
    let matches = house_names.filter_map(|(name, kind)| Some((past_name(input, name)?, kind)));
    if let Some(longest) = matches.min_by_key(|(rest, _)| rest.len()) {
        return Ok(longest);
    }
    alt((
        value(Kind::HORSE, any_word(&["horse", "horses", "horseman", "horsemen", "cavalry", "knight", "knights"])),
        value(Kind::FOOT, any_word(&["foot soldiers", "foot soldier", "foot", "infantry", "spearman", "spearmen"])),
        value(Kind::ARCHER, any_word(&["archer", "archers", "bowman", "bowmen"])),
    ))
    .parse(input)
}

/// In any case, and with a hyphen or a space between its words.
fn past_name<'a>(input: &'a str, name: &str) -> Option<&'a str> {
    let (start, rest) = input.split_at_checked(name.len())?;
    let plain = |byte: u8| if matches!(byte, b'-' | b'\n') { b' ' } else { byte.to_ascii_lowercase() };
    (start.bytes().map(plain).eq(name.bytes().map(plain)) && !rest.starts_with(char::is_alphanumeric)).then_some(rest)
}

/// By any of its names.
pub fn kind_called(figures: &Figures, name: &str) -> Option<Kind> {
    figures
        .kind_named(name)
        .or_else(|| (|input| kind(figures, input), end).parse(name).ok().map(|(_, (kind, ()))| kind))
}

/// For orders in a player's own words.
pub fn house_kinds(figures: &Figures) -> Vec<HouseKind> {
    let describe = |kind: Kind| {
        let Troop { singular, plural, bow, .. } = &figures[kind];
        let words = format!("{singular}, {plural}").replace('-', " ");
        HouseKind { key: kind.key(), noun: singular.to_string(), words, shoots: bow.is_some() }
    };
    let has_gained_a_bow = |kind: Kind| kind != Kind::ARCHER && figures[kind].bow.is_some();
    let mut kinds: Vec<_> =
        figures.kinds().filter(|kind| !kind.is_usual() || has_gained_a_bow(*kind)).map(describe).collect();
    // "Horse archers" must not be taken for "horse".
    kinds.sort_by_key(|kind| Reverse(kind.words.len()));
    kinds
}

/// The word before a list of squares.
#[derive(Clone)]
enum Label {
    Soldiers(Kind),
    General,
    King,
}

fn label<'a>(figures: &Figures) -> impl FnMut(&'a str) -> Parsed<'a, Label> {
    move |input| {
        let soldiers = (|input| kind(figures, input)).map(Label::Soldiers);
        let name = alt((soldiers, value(Label::General, word("general")), value(Label::King, word("king"))));
        terminated(name, opt(alt((value((), char(':')), any_word(&["on", "at"]))))).parse(input)
    }
}

pub fn not_a_kind(figures: &Figures) -> Reason {
    reason!("chessboard-war.not_a_kind", known = figures.troops.iter().map(|troop| &troop.singular).collect::<Vec<_>>())
}

pub fn king_stays(board: Board) -> Reason {
    reason!("chessboard-war.king_stays", bases = Colour::BOTH.map(|side| base(board, side)))
}

/// `foot c3 d3, archer e2, general e2`
pub fn groups<'a>(figures: &Figures, input: &'a str) -> Parsed<'a, Deployment> {
    label(figures)(input)?;
    add_groups(figures, input, Deployment::default())
}

/// Reads labelled lists of squares to the end of the input.
fn add_groups<'a>(figures: &Figures, mut input: &'a str, mut deployment: Deployment) -> Parsed<'a, Deployment> {
    let bases = Colour::BOTH.map(|side| base(figures.board, side));
    while let Ok((list, label)) = preceded(comma, label(figures)).parse(input) {
        let (rest, squares) = expect(Square::list, || reason!("chessboard-war.which_squares"))(list)?;
        match (label, &squares[..]) {
            (Label::Soldiers(kind), _) => {
                deployment.soldiers.extend(squares.iter().map(|at| (figures[kind].name.clone(), *at)))
            }
            (Label::General, [square]) if deployment.general.is_none() => deployment.general = Some(*square),
            (Label::General, _) => return lex::refuse(list, reason!("chessboard-war.one_general")),
            (Label::King, [square]) if bases.contains(square) => {}
            (Label::King, _) => return lex::refuse(list, king_stays(figures.board)),
        }
        input = rest;
    }
    let (input, ()) = comma(input)?;
    let (input, ()) = expect(peek(end), || not_a_kind(figures))(input)?;
    Ok((input, deployment))
}

/// A deployment may run over many lines, and a long volley may have been wrapped by a mail program.
pub fn continues(figures: &Figures, order: &str, next: &str, between: Break) -> bool {
    if word("deploy")(order).is_ok() {
        return continues_deployment(figures, order, next, between);
    }
    let may_be_unfinished = order.ends_with(',') || (between == Break::Mail && looks_wrapped(last_line(order), next));
    may_be_unfinished
        && (any_word(&["fire", "shoot"]), Square::parse).parse(order).is_ok()
        && (many1(preceded(comma, shot)), end).parse(next).is_ok()
}

/// Whatever may be more of it is taken, so that a mistake spoils the deployment instead of dropping men.
fn continues_deployment(figures: &Figures, order: &str, next: &str, between: Break) -> bool {
    if let Ok((_, (squares, ()))) = (Square::list, end).parse(next) {
        // In a file, `c3 c4` is a move.
        let may_be_move = squares.len() == 2 && between != Break::Mail;
        return !may_be_move || order.ends_with(',') || ends_with_label(figures, last_line(order));
    }
    if diagram_reader::is_part(figures, next) || (label(figures), end).parse(next).is_ok() {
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
    clause.seat.is_none()
        && !matches!(read(figures, clause.body), Reading::Order(_))
        && !Command::is_talk_or_query(next)
}

fn ends_with_label(figures: &Figures, line: &str) -> bool {
    line.rsplit(' ').next().is_some_and(|last| label(figures)(last).is_ok())
}
