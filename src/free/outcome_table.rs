//! What each total of a roll will mean, settled before the dice fall.

use serde::{Deserialize, Serialize};

use super::dice_expression::DiceExpression;
use crate::reason::{Reason, reason};

const MOST_ROWS: usize = 100;
/// How far beyond the dice a table may run.
const FURTHEST_OFF: i32 = 200;

/// Dice, and a row for every total that they can give; or with no rows, the dice alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutcomeTable {
    dice: DiceExpression,
    rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub from: i32,
    pub to: i32,
    pub outcome: String,
}

/// A row's totals, as they were written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    Between(i32, i32),
    AtLeast(i32),
    AtMost(i32),
    Otherwise,
}

impl OutcomeTable {
    /// A refusal gives the index of the row at fault, if one is. A table may have rows that only a modifier
    /// can reach, and so may one that is copied out for a roll with a modifier.
    pub fn new(
        dice: DiceExpression,
        written: Vec<(Span, String)>,
        is_table: bool,
    ) -> Result<Self, (Option<usize>, Reason)> {
        if written.is_empty() {
            return Ok(Self { dice, rows: Vec::new() });
        }
        let mut totals = dice.totals();
        if (is_table || dice.modifier() != 0 || !dice.is_in_version_1()) && !dice.has_d66() {
            let least = totals[0];
            let most = totals[totals.len() - 1];
            let ends = written.iter().flat_map(|(span, _)| match *span {
                Span::Between(from, to) => [from, to],
                Span::AtLeast(end) | Span::AtMost(end) => [end, end],
                Span::Otherwise => [least, most],
            });
            let ends = ends.filter(|end| (least - FURTHEST_OFF..=most + FURTHEST_OFF).contains(end));
            let (least, most) = ends.fold((least, most), |(least, most), end| (least.min(end), most.max(end)));
            totals = (least..=most).collect();
        }
        let least = totals[0];
        let most = totals[totals.len() - 1];
        let mut owners: Vec<Option<usize>> = vec![None; totals.len()];
        let mut otherwise = None;
        for (index, (span, outcome)) in written.iter().enumerate() {
            let refuse = |reason| Err((Some(index), reason));
            if index >= MOST_ROWS {
                return refuse(reason!("roll.too_many_rows", most = MOST_ROWS));
            }
            if outcome.is_empty() {
                return refuse(reason!("roll.no_outcome"));
            }
            let (from, to) = match *span {
                Span::Otherwise if otherwise.is_some() => return refuse(reason!("roll.otherwise_twice")),
                Span::Otherwise => {
                    otherwise = Some(index);
                    continue;
                }
                Span::Between(from, to) => (from, to),
                Span::AtLeast(from) => (from, most),
                Span::AtMost(to) => (least, to),
            };
            let (start, end) = match (totals.binary_search(&from), totals.binary_search(&to)) {
                (Ok(start), Ok(end)) if start <= end => (start, end),
                (Ok(_), Ok(_)) => return refuse(reason!("roll.backwards", from, to)),
                (found, _) => {
                    let total = if found.is_ok() { to } else { from };
                    return refuse(reason!("roll.cannot_fall", total, dice = dice.to_string(), least, most));
                }
            };
            if let Some(taken) = (start..=end).find(|place| owners[*place].is_some()) {
                return refuse(reason!("roll.overlap", total = totals[taken]));
            }
            owners[start..=end].fill(Some(index));
        }
        let gap = (0..totals.len()).find(|place| owners[*place].is_none() && !dice.skips(totals[*place]));
        match (gap, otherwise) {
            (Some(gap), None) => return Err((None, reason!("roll.gap", total = totals[gap], dice = dice.to_string()))),
            (None, Some(index)) => return Err((Some(index), reason!("roll.nothing_otherwise"))),
            _ => {}
        }
        let owned: Vec<_> = totals.iter().zip(&owners).filter_map(|(it, by)| Some((*it, by.or(otherwise)?))).collect();
        let row = |run: &[(i32, usize)]| Row {
            from: run[0].0,
            to: run[run.len() - 1].0,
            outcome: written[run[0].1].1.clone(),
        };
        let rows: Vec<_> = owned.chunk_by(|a, b| a.1 == b.1).map(row).collect();
        match rows.len() {
            ..=MOST_ROWS => Ok(Self { dice, rows }),
            _ => Err((None, reason!("roll.too_many_rows", most = MOST_ROWS))),
        }
    }

    /// The simplified critical hits of the article "Free Kriegspiel: Gaming from the seat of your pants".
    pub fn wounds() -> Self {
        let rows = [(1, 3, "minor"), (4, 6, "serious"), (7, 8, "critical"), (9, 9, "dead"), (10, 10, "messily dead")];
        let rows = rows.map(|(from, to, outcome)| Row { from, to, outcome: outcome.to_owned() });
        Self { dice: DiceExpression::die(10), rows: rows.into() }
    }

    pub fn dice(&self) -> &DiceExpression {
        &self.dice
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// A modifier can carry a total off a table, or between the rows of a d66. It then takes the next
    /// row up, or the last.
    pub fn outcome(&self, total: i32) -> Option<&str> {
        self.rows.iter().find(|row| total <= row.to).or(self.rows.last()).map(|row| row.outcome.as_str())
    }
}
