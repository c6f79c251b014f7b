//! The usual game's figures, and the headers that change them.
//!
//! A record pins only what the players changed. So `data/usual.txt`, and whatever is worked out here for a header that
//! is left out, are part of the rules' version.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, value};
use nom::multi::many1;
use nom::sequence::{delimited, preceded, terminated};

use super::melee::{Attack, Contest};
use super::piece_stats::{ARCHER, FOOT, Figures, HORSE, Kind, KindName, MAX_KINDS, Troop};
use super::regions::base;
use super::troop_reader::{TroopLine, score};
use crate::notation::lex::{self, Parsed, any_word, comma, word};
use crate::notation::{Header, InputError, Square};
use crate::reason::{Reason, reason};
use crate::rules::HeaderError;
use crate::rules::grid::house_rules::number_within;
use crate::rules::grid::{Board, Terrain};
use crate::rules::headers::{read_whole, take_each};
use crate::rules::scenario_reader::{BuiltIn, Format};
use crate::rules::seat::Colour;

const USUAL: &str = include_str!("data/usual.txt");
pub const KEYS: [&str; 7] = ["Board", "Depth", "Moves", "King", "Troops", "Woods", "Impassable"];
pub const REPEATABLE_KEYS: [&str; 4] = ["Place", "Troops", "Woods", "Impassable"];

/// The next file would be x, which is the sign of an attack.
const FILES: RangeInclusive<u8> = 6..=23;
const RANKS: RangeInclusive<u8> = 6..=26;
const MOST_MOVES: u8 = 20;

pub struct HouseRules;

impl Format for HouseRules {
    fn built_in(&self) -> BuiltIn {
        BuiltIn(&[])
    }

    fn forces_key(&self) -> &'static str {
        "Place"
    }

    fn repeatable_keys(&self) -> Vec<&'static str> {
        REPEATABLE_KEYS.to_vec()
    }

    fn defaults(&self) -> &'static str {
        USUAL
    }

    fn guide(&self) -> &'static str {
        include_str!("data/guide.txt")
    }

    fn label(&self, header: &Header) -> String {
        match TroopLine::parse_name(&header.value) {
            Ok((_, line)) if header.key == "Troops" => format!("Troops {}", line.name),
            _ => header.key.clone(),
        }
    }

    fn malformed(&self, key: &str) -> Reason {
        reason!("chessboard-war.header_shape", key)
    }
}

/// Bath's own. Positions share them, so that a copy is cheap.
pub fn usual_figures() -> &'static Arc<Figures> {
    static FIGURES: LazyLock<Arc<Figures>> = LazyLock::new(|| {
        let mut figures = names_alone();
        let read = lay_over(&mut figures, &Header::all_in(USUAL));
        debug_assert!(read.is_ok(), "{read:?}");
        Arc::new(figures)
    });
    &FIGURES
}

pub fn are_usual(figures: &Arc<Figures>) -> bool {
    Arc::ptr_eq(figures, usual_figures())
}

/// The usual figures, with whatever these headers change. Those with other keys are passed over.
pub fn figures(given: &[Header]) -> Result<Arc<Figures>, HeaderError> {
    let usual = usual_figures();
    if !given.iter().any(|header| KEYS.contains(&header.key.as_str())) {
        return Ok(Arc::clone(usual));
    }
    let mut figures = Figures::clone(usual);
    lay_over(&mut figures, given)?;
    Ok(if figures == **usual { Arc::clone(usual) } else { Arc::new(figures) })
}

/// What the file of usual figures is laid over.
fn names_alone() -> Figures {
    let attack = Attack::new(Contest::Equal, 6);
    let troop = |name: KindName, plural: &'static str, letter| Troop {
        singular: name.clone(),
        name,
        plural: plural.into(),
        letter,
        is_mounted: false,
        strides: 1..=1,
        attack,
        charge: None,
        withstands_charge: false,
        bow: None,
        in_full_army: 0,
        in_skirmish: 0,
    };
    Figures {
        board: Board { files: *FILES.start(), ranks: *RANKS.start() },
        terrain: Vec::new(),
        deployment_depth: 1,
        moves_in_a_turn: 1,
        score_to_slay_king: 6,
        troops: vec![troop(HORSE, "horse", 'H'), troop(FOOT, "foot", 'F'), troop(ARCHER, "archers", 'A')],
    }
}

/// The headers may come in any order, so each sort is read before those that depend on it.
fn lay_over(figures: &mut Figures, given: &[Header]) -> Result<(), HeaderError> {
    let Figures { board: earlier_board, deployment_depth: earlier_depth, .. } = *figures;
    let foot = figures[Kind::FOOT].clone();
    take_each(given, &REPEATABLE_KEYS, |header| {
        if header.key == "Board" {
            figures.board = read(header, board)?;
            figures.deployment_depth = in_proportion(earlier_depth, figures.board.ranks, earlier_board.ranks);
        }
        Ok(())
    })?;
    take_each(given, &REPEATABLE_KEYS, |header| apply_setting(figures, header))?;

    let room = |board: Board, depth: u8| u32::from(board.files) * u32::from(depth) - 1;
    let (room, earlier_room) = (room(figures.board, figures.deployment_depth), room(earlier_board, earlier_depth));
    for troop in &mut figures.troops {
        troop.in_full_army = in_proportion(troop.in_full_army, room, earlier_room);
        troop.in_skirmish = troop.in_skirmish.min(troop.in_full_army);
    }

    let mut named = Vec::new();
    take_each(given, &REPEATABLE_KEYS, |header| {
        if header.key != "Troops" {
            return Ok(());
        }
        let line = read(header, TroopLine::parse)?;
        let refuse = |reason| InputError::of(&header.value, reason);
        if named.contains(&line.name) {
            return Err(refuse(reason!("chessboard-war.troops_twice")));
        }
        named.push(line.name.clone());
        apply_troops(figures, &line, &foot).map_err(refuse)
    })
}

/// A figure that is cut down for a smaller field, though never to nothing. A larger field leaves it as it is.
fn in_proportion<T>(figure: T, now: impl Into<u32>, before: impl Into<u32>) -> T
where
    T: Into<u32> + TryFrom<u32> + Ord + Copy,
{
    let scaled = (figure.into() * now.into() / before.into()).max(1);
    T::try_from(scaled).map_or(figure, |scaled| scaled.min(figure))
}

fn apply_setting(figures: &mut Figures, header: &Header) -> Result<(), InputError> {
    match header.key.as_str() {
        "Depth" => {
            let depth = number_within("depth", 1..=figures.board.ranks / 2);
            let ranks = (opt(any_word(&["ranks", "rank", "rows", "row"])), opt(word("deep")));
            figures.deployment_depth = read(header, terminated(depth, ranks))?;
        }
        "Moves" => {
            let turn = (any_word(&["a", "per", "each", "to a", "in a"]), word("turn"));
            let unit = (opt(any_word(&["moves", "move"])), opt(turn));
            figures.moves_in_a_turn = read(header, terminated(number_within("moves", 1..=MOST_MOVES), unit))?;
        }
        "King" => {
            let slain = opt(any_word(&["is slain", "slain", "killed", "dies", "falls"]));
            figures.score_to_slay_king = read(header, preceded(slain, score("face", 2..=6)))?;
        }
        "Woods" => add_terrain(figures, header, Terrain::Wood)?,
        "Impassable" => add_terrain(figures, header, Terrain::Impassable)?,
        _ => {}
    }
    Ok(())
}

fn read<'a, T>(
    header: &'a Header,
    mut parser: impl Parser<&'a str, Output = T, Error = lex::ParseFailure<'a>>,
) -> Result<T, InputError> {
    read_whole(&header.value, |input| parser.parse(input), || HouseRules.malformed(&header.key))
}

/// `12 by 14`, `12x14`, or `12` for a square one.
fn board(input: &str) -> Parsed<'_, Board> {
    let by = || alt((word("by"), value((), preceded(lex::gap, one_of("xX*\u{d7}")))));
    let files = terminated(number_within("files", FILES), opt(any_word(&["files", "wide", "squares"])));
    let ranks = delimited(by(), number_within("ranks", RANKS), opt(any_word(&["ranks", "deep", "squares"])));
    (files, opt(ranks)).map(|(files, ranks)| Board { files, ranks: ranks.unwrap_or(files) }).parse(input)
}

fn add_terrain(figures: &mut Figures, header: &Header, terrain: Terrain) -> Result<(), InputError> {
    let board = figures.board;
    let refuse = |reason| Err(InputError::of(&header.value, reason));
    let far_corner = preceded(alt((lex::dash, value((), char(':')))), Square::parse);
    for (one, other) in read(header, many1(preceded(comma, (Square::parse, opt(far_corner)))))? {
        let other = other.unwrap_or(one);
        if let Some(at) = [one, other].into_iter().find(|corner| !board.contains(*corner)) {
            return refuse(reason!("chessboard-war.off_board", at, corner = board.far_corner()));
        }
        let span = |one: u8, other: u8| one.min(other)..=one.max(other);
        let ranks = |file| span(one.rank, other.rank).map(move |rank| Square::new(file, rank));
        for at in span(one.file, other.file).flat_map(ranks) {
            if Colour::BOTH.into_iter().any(|side| base(board, side) == at) {
                return refuse(reason!("chessboard-war.terrain_on_base", at));
            }
            match figures.terrain.binary_search_by_key(&at, |(square, _)| *square) {
                Ok(index) if figures.terrain[index].1 == terrain => {}
                Ok(_) => return refuse(reason!("chessboard-war.two_terrains", at)),
                Err(index) => figures.terrain.insert(index, (at, terrain)),
            }
        }
    }
    Ok(())
}

/// A new kind starts as the usual `foot`.
fn apply_troops(figures: &mut Figures, line: &TroopLine, foot: &Troop) -> Result<(), Reason> {
    let index = figures.kind_named(&line.name).map_or(figures.troops.len(), Kind::index);
    if index == figures.troops.len() {
        let troop = line.new_kind(foot);
        if index == MAX_KINDS {
            return Err(reason!("chessboard-war.too_many_kinds", most = MAX_KINDS));
        }
        if !line.gives_number() {
            return Err(reason!("chessboard-war.how_many", plural = troop.plural));
        }
        let words = |troop: &Troop| [&troop.singular, &troop.plural].map(|words| words.replace(' ', "-"));
        if figures.troops.iter().flat_map(words).any(|taken| words(&troop).contains(&taken)) {
            return Err(reason!("chessboard-war.troops_name_taken", name = troop.plural));
        }
        figures.troops.push(troop);
    }
    line.apply_to(&mut figures.troops[index])?;

    let Troop { letter, name, plural, .. } = &figures.troops[index];
    // On a diagram an x is where a man fell.
    let is_taken =
        matches!(letter, 'K' | 'X') || figures.troops.iter().any(|it| it.letter == *letter && it.name != *name);
    if is_taken {
        let is_free = |letter: &char| !matches!(letter, 'K' | 'X') && figures.kind_with_letter(*letter).is_none();
        let free = name
            .chars()
            .filter(char::is_ascii_alphabetic)
            .map(|it| it.to_ascii_uppercase())
            .chain('B'..='Z')
            .find(is_free);
        return Err(reason!("chessboard-war.letter_taken", letter, plural, free));
    }
    Ok(())
}
