//! Orders as records spell them: the writer and the strict parser. Old records depend on both, so neither changes.

use std::fmt;

use super::order::{Deployment, Legal, Order, Shot};
use super::piece_stats::{ARCHER, FOOT, HORSE, KindName};
use super::preset_deployments::Array;
use crate::notation::Square;
use crate::rules::grid::record_spelling::{split_square, split_square_after};

const KINDS: [KindName; 3] = [HORSE, FOOT, ARCHER];

/// A deployment lists Bath's kinds first, and then the house's by the alphabet.
fn listing_order(name: &str) -> usize {
    KINDS.iter().position(|kind| kind == name).unwrap_or(KINDS.len())
}

impl fmt::Display for Legal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Order::from(self).fmt(f)
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Deploy(deployment) => write!(f, "deploy {deployment}"),
            Self::Move { from, to, attack } => write!(f, "{from}{}{to}", if *attack { 'x' } else { '-' }),
            Self::Fire(shots) => {
                f.write_str("fire")?;
                for shot in shots {
                    write!(f, " {}-{}", shot.from, shot.to)?;
                }
                Ok(())
            }
            Self::FireAll => f.write_str("fire all"),
            Self::Hold => f.write_str("hold"),
            Self::Pass => f.write_str("pass"),
        }
    }
}

impl fmt::Display for Deployment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = Vec::new();
        if let Some(array) = self.array {
            parts.push(array.name().to_owned());
        }
        let mut soldiers: Vec<_> =
            self.soldiers.iter().map(|(name, square)| (listing_order(name), name, *square)).collect();
        soldiers.sort_unstable();
        for group in soldiers.chunk_by(|(_, one, _), (_, other, _)| one == other) {
            let (_, name, _) = group[0];
            let squares: Vec<_> = group.iter().map(|(_, _, square)| square.to_string()).collect();
            parts.push(format!("{name} {}", squares.join(" ")));
        }
        if let Some(square) = self.general {
            parts.push(format!("general {square}"));
        }
        f.write_str(&parts.join(", "))
    }
}

/// Reads what [`Legal`] displays.
pub fn parse(text: &str) -> Option<Order> {
    if let Some(shots) = text.strip_prefix("fire") {
        return parse_volley(shots.as_bytes());
    }
    if let Some(parts) = text.strip_prefix("deploy ") {
        return parse_deployment(parts);
    }
    match text {
        "hold" => Some(Order::Hold),
        "pass" => Some(Order::Pass),
        _ => parse_move(text.as_bytes()),
    }
}

/// `c3-c4` or `c3xc4`
fn parse_move(text: &[u8]) -> Option<Order> {
    let (from, [sign @ (b'-' | b'x'), rest @ ..]) = split_square(text)? else { return None };
    let (to, []) = split_square(rest)? else { return None };
    Some(Order::Move { from, to, attack: *sign == b'x' })
}

/// ` c3-c5 d3-c5`
fn parse_volley(mut text: &[u8]) -> Option<Order> {
    let mut shots = Vec::with_capacity(text.len() / " c3-c5".len());
    loop {
        let (from, rest) = split_square_after(b' ', text)?;
        let (to, rest) = split_square_after(b'-', rest)?;
        shots.push(Shot { from, to });
        if rest.is_empty() {
            return Some(Order::Fire(shots));
        }
        text = rest;
    }
}

/// `arthur, horse c3 d3, archer e2, pikeman f2, general e2`, or some of those parts, in that order.
fn parse_deployment(text: &str) -> Option<Order> {
    let mut parts = text.split(", ").peekable();
    let mut deployment = Deployment::default();
    for array in Array::ALL {
        if parts.next_if_eq(&array.name()).is_some() {
            deployment.array = Some(array);
            break;
        }
    }
    let mut last = None;
    while let Some(part) = parts.next_if(|part| !part.starts_with("general ")) {
        let (name, squares) = part.split_at(part.find(' ')?);
        let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        let place = Some((listing_order(name), name));
        if !is_name || name == "king" || place <= last {
            return None;
        }
        last = place;
        let kind = KINDS.into_iter().find(|kind| kind == name).unwrap_or_else(|| name.to_owned().into());
        deployment.soldiers.extend(parse_squares(squares)?.into_iter().map(|square| (kind.clone(), square)));
    }
    if let Some(part) = parts.next() {
        let [square] = parse_squares(part.strip_prefix("general")?)?[..] else { return None };
        deployment.general = Some(square);
    }
    parts.next().is_none().then_some(Order::Deploy(deployment))
}

/// ` c3 d3`
fn parse_squares(text: &str) -> Option<Vec<Square>> {
    let mut text = text.as_bytes();
    let mut squares = Vec::new();
    loop {
        let (square, rest) = split_square_after(b' ', text)?;
        squares.push(square);
        if rest.is_empty() {
            return Some(squares);
        }
        text = rest;
    }
}
