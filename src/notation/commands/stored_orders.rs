//! Orders that are given before their turn comes, and the commands that manage them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::notation::square::Square;

#[derive(Clone, Debug, PartialEq)]
pub enum StoredCommand {
    /// A line of play. Two that begin alike are branches.
    If(Vec<Conditional>),
    Plan(Vec<Leg>),
    Always(String),
    /// Sets a halted plan going again, and may make the rest of it [regardless](Leg::is_regardless).
    Continue {
        is_regardless: bool,
    },
    List,
    Cancel(Cancel),
    Preview(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditional {
    pub condition: Condition,
    pub order: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Any,
    /// All that the other side plays before one's next order.
    Replies(Vec<String>),
    /// Of one's own last order.
    Result(OrderResult),
    /// The other side has played nothing since the order before.
    Directly,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderResult {
    Slain,
    NotSlain,
    Hit,
    Missed,
    Lost,
}

/// One item of a plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    #[serde(flatten)]
    pub task: Task,
    /// It does not halt for fighting or a threat.
    #[serde(default)]
    pub is_regardless: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Order(String),
    March { from: Square, to: Square },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cancel {
    All,
    Conditionals,
    Plan,
    Standing,
    Number(u32),
}

impl StoredCommand {
    /// Whether a plain order below this could be taken for a part of it, or for its "else".
    pub(in crate::notation) fn must_follow_orders(&self) -> bool {
        match self {
            Self::If(line) => line.first().is_some_and(|first| matches!(first.condition, Condition::Result(_))),
            Self::Plan(_) | Self::Continue { .. } => true,
            _ => false,
        }
    }
}

impl fmt::Display for StoredCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::If(line) => {
                for (index, Conditional { condition, order }) in line.iter().enumerate() {
                    match (condition, index) {
                        (Condition::Directly, 0) => write!(f, "{order}")?,
                        (Condition::Directly, _) => write!(f, " then {order}")?,
                        (_, 0) => write!(f, "if {condition} then {order}")?,
                        _ => write!(f, ", if {condition} then {order}")?,
                    }
                }
                Ok(())
            }
            // The word covers a whole command, so a plan that has it only in part is several.
            Self::Plan(legs) => {
                for (index, run) in legs.chunk_by(|one, next| one.is_regardless == next.is_regardless).enumerate() {
                    let tasks: Vec<_> = run.iter().map(|leg| leg.task.to_string()).collect();
                    let start = if index == 0 { "" } else { "; " };
                    let end = if run[0].is_regardless { " regardless" } else { "" };
                    write!(f, "{start}plan {}{end}", tasks.join(" then "))?;
                }
                Ok(())
            }
            Self::Always(order) => write!(f, "always {order}"),
            Self::Continue { is_regardless: false } => f.write_str("continue plan"),
            Self::Continue { is_regardless: true } => f.write_str("continue plan regardless"),
            Self::List => f.write_str("plans"),
            Self::Cancel(Cancel::All) => f.write_str("cancel all"),
            Self::Cancel(Cancel::Conditionals) => f.write_str("cancel conditionals"),
            Self::Cancel(Cancel::Plan) => f.write_str("cancel plan"),
            Self::Cancel(Cancel::Standing) => f.write_str("cancel standing orders"),
            Self::Cancel(Cancel::Number(number)) => write!(f, "cancel {number}"),
            Self::Preview(order) => write!(f, "preview {order}"),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Replies(replies) => return f.write_str(&replies.join(" followed by ")),
            Self::Any => "any",
            Self::Result(OrderResult::Slain) => "slain",
            Self::Result(OrderResult::NotSlain) => "not slain",
            Self::Result(OrderResult::Hit) => "hit",
            Self::Result(OrderResult::Missed) => "missed",
            Self::Result(OrderResult::Lost) => "lost",
            Self::Directly => "",
        })
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Order(order) => f.write_str(order),
            Self::March { from, to } => write!(f, "march {from} to {to}"),
        }
    }
}
