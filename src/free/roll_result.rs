//! How a roll fell, with its arithmetic.

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct RollResult {
    pub groups: Vec<Handful>,
    pub modifier: i32,
    pub total: i32,
    /// Whether the total is a number of successes, and nothing else.
    pub is_count: bool,
    /// `(4 + 3) x 10 - 1`, unless that would be only the total.
    arithmetic: Option<String>,
    handfuls: Vec<ListedDice>,
}

/// How the dice of one term fell.
#[derive(Clone, Debug, Serialize)]
pub struct Handful {
    pub is_subtracted: bool,
    pub sides: u16,
    /// Every face, in the order thrown.
    pub thrown: Vec<u16>,
    /// What the dice showed before any was thrown again.
    pub first: Vec<i32>,
    /// A face that was thrown again, and what came of that.
    pub rerolls: Vec<(u16, u16)>,
    /// By explosions.
    pub added: Vec<u16>,
    /// What lies on the table when the throwing is done.
    pub standing: Vec<i32>,
    /// Highest first, where some are dropped.
    pub chosen: Option<Vec<i32>>,
    pub successes: Option<Vec<u16>>,
    pub is_tens_and_units: bool,
    pub factor: u16,
}

/// For a club's copy of 0.1.0's phrase, which only lists `faces` and `kept` before the total. These keep it true.
#[derive(Clone, Debug, Serialize)]
struct ListedDice {
    is_subtracted: bool,
    sides: u16,
    faces: Vec<String>,
    kept: Option<Vec<String>>,
}

impl RollResult {
    pub fn new(groups: Vec<Handful>, modifier: i32) -> Self {
        let total = groups.iter().map(Handful::score).sum::<i32>() + modifier;
        let is_count = groups.iter().all(|group| group.successes.is_some() && group.factor == 1);
        let mut parts: Vec<_> = groups.iter().map(Handful::arithmetic).collect();
        if modifier != 0 {
            parts.push(modifier.to_string());
        }
        let arithmetic = Some(added_up(&parts)).filter(|sum| *sum != total.to_string());
        let handfuls = groups.iter().map(Handful::listed).collect();
        Self { groups, modifier, total, is_count, arithmetic, handfuls }
    }
}

impl Handful {
    fn addends(&self) -> Vec<i32> {
        match (&self.successes, &self.standing[..]) {
            (Some(successes), _) => vec![successes.len() as i32],
            (None, [tens, units]) if self.is_tens_and_units => vec![10 * tens + units],
            (None, standing) => self.chosen.as_deref().unwrap_or(standing).to_vec(),
        }
    }

    fn score(&self) -> i32 {
        let score = self.addends().iter().sum::<i32>() * i32::from(self.factor);
        if self.is_subtracted { -score } else { score }
    }

    fn arithmetic(&self) -> String {
        let mut sum = added_up(&as_text(&self.addends()));
        if (self.is_subtracted || self.factor > 1) && sum.contains([' ', '-']) {
            sum = format!("({sum})");
        }
        if self.factor > 1 {
            sum = format!("{sum} x {}", self.factor);
        }
        if self.is_subtracted { format!("-{sum}") } else { sum }
    }

    fn listed(&self) -> ListedDice {
        let mut faces = as_text(&self.first);
        faces.extend(self.thrown[self.first.len()..].iter().map(ToString::to_string));
        let after_rerolls = (!self.rerolls.is_empty()).then_some(&self.standing);
        let mut kept = self.chosen.as_ref().or(after_rerolls).map(|kept| as_text(kept));
        if self.factor > 1 {
            kept.as_mut().unwrap_or(&mut faces).push(format!("x{}", self.factor));
        }
        ListedDice { is_subtracted: self.is_subtracted, sides: self.sides, faces, kept }
    }
}

fn as_text(numbers: &[i32]) -> Vec<String> {
    numbers.iter().map(ToString::to_string).collect()
}

fn added_up(parts: &[String]) -> String {
    parts.join(" + ").replace("+ -", "- ")
}
