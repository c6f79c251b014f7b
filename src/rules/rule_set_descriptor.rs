//! A rule set as a value: its name, its notation, and what can be done with it before there is a position.

use serde_json::Value;

use super::any_position::{self, Position};
use super::bot_and_hints::Advisor;
use super::game_rules::{EarlierVersion, HeaderError};
use super::report_facts::Reporter;
use super::scenario_reader::Format;
use crate::notation::{Break, Dialect, Header, InputError, Reading};
use crate::reason::{Reason, reason};

/// The constants and functions of [`super::Rules`], which says what each means.
pub struct RuleSet {
    pub name: &'static str,
    pub nickname: Option<&'static str>,
    pub kind: RulesKind,
    pub version: u32,
    pub manual: &'static str,
    pub has_dice: bool,
    pub has_secrets: bool,
    pub has_marches: bool,
    pub has_reports: bool,
    pub is_simultaneous: bool,
    pub has_own_notation: bool,
    pub headers: &'static [&'static str],
    pub format: Option<&'static dyn Format>,
    pub sample_options: &'static [&'static str],
    pub read: fn(&str) -> Reading<String>,
    pub continues: fn(&str, &str, Break) -> bool,
    pub terms: fn(&str, &[Header]) -> Result<Vec<Header>, InputError>,
}

/// Who makes the rulings.
#[derive(Clone, Copy)]
pub enum RulesKind {
    /// The judge, by rules that it knows, on a board that it keeps.
    Judged(JudgedRules),
    /// People do.
    Free(FreeRules),
}

#[derive(Clone, Copy)]
pub struct JudgedRules {
    pub set_up: fn(&[Header]) -> Result<BoxedPosition, HeaderError>,
    /// Whether the strict reader takes this text.
    pub is_strict: fn(&str) -> bool,
    /// From a snapshot.
    pub restore: fn(&Value) -> Option<BoxedPosition>,
}

type BoxedPosition = Box<dyn Position>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FreeRules {
    Umpired,
    DiceTable,
}

impl RuleSet {
    pub const fn of<R: Advisor + Reporter>() -> Self {
        Self {
            name: R::NAME,
            nickname: R::NICKNAME,
            kind: judged::<R>(|headers| Ok(any_position::boxed(R::set_up(headers)?))),
            version: R::VERSION,
            manual: R::MANUAL,
            has_dice: R::HAS_DICE,
            has_secrets: R::HAS_SECRETS,
            has_marches: R::HAS_MARCHES,
            has_reports: R::HAS_REPORTS,
            is_simultaneous: R::IS_SIMULTANEOUS,
            has_own_notation: R::HAS_OWN_NOTATION,
            headers: R::HEADERS,
            format: R::FORMAT,
            sample_options: R::SAMPLE_OPTIONS,
            read: |text| R::read(text).map(|order| order.to_string()),
            continues: R::continues,
            terms: R::terms,
        }
    }

    pub const fn earlier<R: Advisor + Reporter + EarlierVersion<VERSION>, const VERSION: u32>() -> Self {
        Self {
            kind: judged::<R>(|headers| Ok(any_position::boxed(<R as EarlierVersion<VERSION>>::set_up(headers)?))),
            version: VERSION,
            headers: <R as EarlierVersion<VERSION>>::HEADERS,
            format: <R as EarlierVersion<VERSION>>::FORMAT,
            terms: <R as EarlierVersion<VERSION>>::terms,
            ..Self::of::<R>()
        }
    }

    pub fn has_umpire(&self) -> bool {
        matches!(self.kind, RulesKind::Free(FreeRules::Umpired))
    }

    /// Those that are built in, the usual one first.
    pub fn scenario_names(&self) -> Vec<&'static str> {
        self.format.map(|format| format.built_in().names()).unwrap_or_default()
    }

    /// For whatever needs a board, legal orders or the built-in opponent.
    pub fn require_judged(&'static self) -> Result<&'static Self, Reason> {
        match self.kind {
            RulesKind::Judged(_) => Ok(self),
            RulesKind::Free(_) => Err(reason!("free.not_judged", rules = self.name)),
        }
    }

    /// Every header of a game by mail; those `given` come last.
    pub fn terms(&self, options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        let mut terms = (self.terms)(options, given)?;
        terms.extend_from_slice(given);
        Ok(terms)
    }
}

const fn judged<R: Advisor + Reporter>(set_up: fn(&[Header]) -> Result<BoxedPosition, HeaderError>) -> RulesKind {
    RulesKind::Judged(JudgedRules {
        set_up,
        is_strict: |text| R::parse(text).is_some(),
        restore: |snapshot| Some(any_position::boxed(R::deserialize(snapshot).ok()?)),
    })
}

impl Dialect for RuleSet {
    fn read(&self, text: &str) -> Reading<String> {
        (self.read)(text)
    }

    fn continues(&self, order: &str, next: &str, between: Break) -> bool {
        (self.continues)(order, next, between)
    }
}
