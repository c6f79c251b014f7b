//! The strict spelling of an order, as records hold it: its writer and its reader. They may learn new commands, but never change an old one.

use std::fmt;

use super::order::{Aim, Clause, Command, Course, Order, Site, Task};
use super::troops::Formation;
use super::unit_name;
use super::variant::Version;
use crate::rules::geometry::{Hand, Heading, Inches, Point};
use crate::rules::reserved_names::{first_word, spelling};

/// In one order.
pub const MOST_COMMANDS: usize = 100;
pub const LONGEST_MARCH: Inches = Inches::whole(200);

/// Takes exactly what a checked order displays as.
pub fn parse(text: &str) -> Option<Order> {
    if text == "continue" {
        return Some(Order::default());
    }
    let order = Order(text.split(". ").map(parse_clause).collect::<Option<_>>()?);
    let count: usize = order.0.iter().map(|clause| clause.commands.len()).sum();
    // A unit is told to continue only to keep it out of "all".
    let has_all = order.0.iter().any(|clause| clause.unit.is_none());
    let is_needed = |clause: &Clause| !clause.commands.is_empty() || (has_all && clause.unit.is_some());
    (count <= MOST_COMMANDS && order.0.iter().all(is_needed) && order.to_string() == text).then_some(order)
}

fn parse_clause(text: &str) -> Option<Clause> {
    let (unit, commands) = text.split_once(": ")?;
    let unit = match unit {
        "all" => None,
        _ if unit_name::is_header(unit) => return None,
        _ => Some(parse_name(unit)?),
    };
    let commands = match commands {
        "continue" => Vec::new(),
        _ => commands.split(", ").map(parse_command).collect::<Option<_>>()?,
    };
    Some(Clause { unit, commands })
}

fn parse_command(text: &str) -> Option<Command<String>> {
    let words: Vec<_> = text.split(' ').collect();
    Some(match words[..] {
        ["hold"] => Command::Hold,
        ["hold", "fire"] => Command::Aim(Aim::Withheld),
        ["fire", "at", "will"] => Command::Aim(Aim::AtWill),
        ["fire", "at", target] => Command::Aim(Aim::At(parse_name(target)?)),
        _ => Command::Task(parse_task(&words)?),
    })
}

fn parse_task(words: &[&str]) -> Option<Task<String>> {
    Some(match *words {
        ["advance"] => Task::Advance(None),
        ["advance", "to", goal] => Task::Advance(Some(parse_name(goal)?)),
        ["advance", "to", x, y] => Task::AdvanceToPoint(parse_point(x, y)?),
        ["advance", "to", side, "edge", "of", place] => Task::Edge(parse_compass(side)?, parse_name(place)?),
        ["close", "to", "within", distance] => Task::Close(parse_distance(distance)?, None),
        ["close", "to", "within", distance, "of", goal] => {
            Task::Close(parse_distance(distance)?, Some(parse_name(goal)?))
        }
        ["follow", friend] => Task::Follow(parse_name(friend)?),
        ["support", friend] => Task::Support(parse_name(friend)?),
        ["form", hand, "of", friend] => Task::FormOn(parse_hand(hand)?, parse_name(friend)?),
        ["form", "square"] => Task::Form(Formation::Square),
        ["deploy", "at", x, y] => Task::Deploy(Site::Point(parse_point(x, y)?)),
        ["deploy", "in", "the", "centre"] => Task::Deploy(Site::Wing(None)),
        ["deploy", "on", "the", hand] => Task::Deploy(Site::Wing(Some(parse_hand(hand)?))),
        ["deploy", "in", place] => Task::Deploy(Site::In(parse_name(place)?)),
        ["advance", word] => match parse_compass(word) {
            Some(heading) => Task::March(Course::Compass(heading), None),
            None => Task::March(Course::Ahead, Some(parse_distance(word)?)),
        },
        ["advance", heading, distance] => {
            Task::March(Course::Compass(parse_compass(heading)?), Some(parse_distance(distance)?))
        }
        ["retire"] => Task::March(Course::Back, None),
        ["retire", distance] => Task::March(Course::Back, Some(parse_distance(distance)?)),
        ["charge"] => Task::Charge(None),
        ["charge", target] => Task::Charge(Some(parse_name(target)?)),
        ["flank", target] => Task::Flank(parse_name(target)?),
        ["join", friend] => Task::Join(parse_name(friend)?),
        // Version 1 takes these for "about face", though a unit or a place may have such a name.
        ["face", word] if matches!(first_word(word), "round" | "around") => return None,
        ["face", word] => match parse_compass(word) {
            Some(heading) => Task::Front(heading),
            None => Task::Face(parse_name(word)?),
        },
        ["wheel", hand] => Task::Wheel(parse_hand(hand)?, 1),
        ["wheel", hand, "90"] => Task::Wheel(parse_hand(hand)?, 2),
        ["wheel", hand, "135"] => Task::Wheel(parse_hand(hand)?, 3),
        ["about", "face"] => Task::AboutFace,
        ["form", "line"] => Task::Form(Formation::Line),
        ["form", "column"] => Task::Form(Formation::Column),
        ["limber"] => Task::Form(Formation::Limbered),
        ["unlimber"] => Task::Form(Formation::Unlimbered),
        _ => return None,
    })
}

fn parse_name(word: &str) -> Option<String> {
    (spelling(word) == word && unit_name::check(Version::Two, word, false).is_ok()).then(|| word.to_owned())
}

fn parse_point(x: &str, y: &str) -> Option<Point> {
    Some(Point { x: Inches::from_decimal(x)?, y: Inches::from_decimal(y)? })
}

fn parse_compass(word: &str) -> Option<Heading> {
    Heading::ALL.into_iter().find(|heading| compass(*heading) == word)
}

fn parse_distance(word: &str) -> Option<Inches> {
    Inches::from_decimal(word).filter(|distance| (Inches::HAIR..=LONGEST_MARCH).contains(distance))
}

fn parse_hand(word: &str) -> Option<Hand> {
    match word {
        "left" => Some(Hand::Left),
        "right" => Some(Hand::Right),
        _ => None,
    }
}

/// A few orders for a unit of this name.
pub fn sample_orders(name: &str) -> Vec<String> {
    let name = spelling(name);
    vec![format!("{name}: advance 6"), format!("{name}: hold")]
}

pub fn compass(heading: Heading) -> &'static str {
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"][heading as usize]
}

fn hand_name(hand: Hand) -> &'static str {
    if hand == Hand::Left { "left" } else { "right" }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clause = |clause: &Clause| {
            let commands = if clause.commands.is_empty() { "continue".into() } else { join_commands(&clause.commands) };
            format!("{}: {commands}", clause.unit.as_deref().unwrap_or("all"))
        };
        match &self.0[..] {
            [] => f.write_str("continue"),
            clauses => f.write_str(&clauses.iter().map(clause).collect::<Vec<_>>().join(". ")),
        }
    }
}

pub fn join_commands(commands: &[Command<String>]) -> String {
    commands.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Command<String> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let task = match self {
            Self::Hold => return f.write_str("hold"),
            Self::Aim(Aim::AtWill) => return f.write_str("fire at will"),
            Self::Aim(Aim::At(target)) => return write!(f, "fire at {target}"),
            Self::Aim(Aim::Withheld) => return f.write_str("hold fire"),
            Self::Task(task) => task,
        };
        match task {
            Task::Advance(None) => f.write_str("advance"),
            Task::Advance(Some(goal)) => write!(f, "advance to {goal}"),
            Task::March(course, distance) => {
                match course {
                    Course::Ahead => f.write_str("advance"),
                    Course::Back => f.write_str("retire"),
                    Course::Compass(heading) => write!(f, "advance {}", compass(*heading)),
                }?;
                match distance {
                    Some(distance) => write!(f, " {distance}"),
                    None => Ok(()),
                }
            }
            Task::Charge(None) => f.write_str("charge"),
            Task::Charge(Some(target)) => write!(f, "charge {target}"),
            Task::Flank(target) => write!(f, "flank {target}"),
            Task::Join(friend) => write!(f, "join {friend}"),
            Task::Face(object) => write!(f, "face {object}"),
            Task::Front(heading) => write!(f, "face {}", compass(*heading)),
            Task::Wheel(hand, turns) => {
                write!(f, "wheel {}", hand_name(*hand))?;
                if *turns > 1 { write!(f, " {}", 45 * u16::from(*turns)) } else { Ok(()) }
            }
            Task::AboutFace => f.write_str("about face"),
            Task::Form(Formation::Limbered) => f.write_str("limber"),
            Task::Form(Formation::Unlimbered) => f.write_str("unlimber"),
            Task::Form(formation) => write!(f, "form {}", formation.name()),
            Task::AdvanceToPoint(point) => write!(f, "advance to {point}"),
            Task::Edge(side, place) => write!(f, "advance to {} edge of {place}", compass(*side)),
            Task::Close(distance, None) => write!(f, "close to within {distance}"),
            Task::Close(distance, Some(goal)) => write!(f, "close to within {distance} of {goal}"),
            Task::Follow(friend) => write!(f, "follow {friend}"),
            Task::Support(friend) => write!(f, "support {friend}"),
            Task::FormOn(hand, friend) => write!(f, "form {} of {friend}", hand_name(*hand)),
            Task::Deploy(Site::Point(point)) => write!(f, "deploy at {point}"),
            Task::Deploy(Site::In(place)) => write!(f, "deploy in {place}"),
            Task::Deploy(Site::Wing(None)) => f.write_str("deploy in the centre"),
            Task::Deploy(Site::Wing(Some(hand))) => write!(f, "deploy on the {}", hand_name(*hand)),
        }
    }
}
