//! A rule set by name: what can be done with it before there is a position.

use serde_json::Value;

use crate::games::{battle, chessboard_war, naval, range_bands, tabletop};
use crate::notation::text::one_line;
use crate::notation::{Break, Dialect, Header, InputError, Reading};
use crate::reason::{Reason, likeliest, reason};
use crate::rules::position::{Erased, Position};
use crate::rules::{Advisor, Conduct, HeaderError, Reporter};

type Boxed = Box<dyn Position>;

/// Every rule set, the demo's first. A version stays here for as long as a record may name it.
static REGISTRY: &[RuleSet] = &[
    RuleSet::of::<chessboard_war::ChessboardWar>(),
    RuleSet::of::<battle::Battle>(),
    RuleSet::of::<naval::Naval>(),
    RuleSet::of::<range_bands::RangeBands>(),
    RuleSet::of::<tabletop::JuniorGeneral>(),
    RuleSet::of::<tabletop::Charge>(),
    RuleSet::of::<tabletop::HundredYears>(),
    RuleSet::of::<crate::free::Umpired>(),
    RuleSet::of::<crate::free::DiceTable>(),
];

pub struct RuleSet {
    pub name: &'static str,
    nickname: Option<&'static str>,
    pub conduct: Conduct,
    pub version: u32,
    pub manual: &'static str,
    pub has_dice: bool,
    pub is_simultaneous: bool,
    has_own_notation: bool,
    pub headers: &'static [&'static str],
    pub sample_options: &'static [&'static str],
    read: fn(&str) -> Reading<String>,
    continues: fn(&str, &str, Break) -> bool,
    terms: fn(&str, &[Header]) -> Result<Vec<Header>, InputError>,
    pub(super) set_up: fn(&[Header]) -> Result<Boxed, HeaderError>,
    pub(super) restore: fn(&Value) -> Option<Boxed>,
}

impl RuleSet {
    pub(super) const fn of<R: Advisor + Reporter>() -> Self {
        Self {
            name: R::NAME,
            nickname: R::NICKNAME,
            conduct: R::CONDUCT,
            version: R::VERSION,
            manual: R::MANUAL,
            has_dice: R::HAS_DICE,
            is_simultaneous: R::IS_SIMULTANEOUS,
            has_own_notation: R::HAS_OWN_NOTATION,
            headers: R::HEADERS,
            sample_options: R::SAMPLE_OPTIONS,
            read: |text| R::read(text).map(|order| order.to_string()),
            continues: R::continues,
            terms: R::terms,
            set_up: |headers| Ok(Erased::boxed(R::set_up(headers)?)),
            restore: |snapshot| Some(Erased::boxed(R::deserialize(snapshot).ok()?)),
        }
    }

    /// The newest version of each rule set.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let is_newest =
            |set: &&Self| !REGISTRY.iter().any(|other| other.name == set.name && other.version > set.version);
        REGISTRY.iter().filter(is_newest)
    }

    /// Those that the judge conducts, and so can play, rate and draw.
    pub fn judged() -> impl Iterator<Item = &'static Self> {
        Self::all().filter(|set| !set.is_free())
    }

    pub fn is_free(&self) -> bool {
        self.conduct != Conduct::Judge
    }

    pub fn require_judged(&'static self) -> Result<&'static Self, Reason> {
        if self.is_free() { Err(reason!("free.not_judged", rules = self.name)) } else { Ok(self) }
    }

    /// The newest version, by a name in any case and with any mark between its words.
    pub fn named(name: &str) -> Result<&'static Self, Reason> {
        let letters = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        let is_called = |set: &&Self| [set.name].into_iter().chain(set.nickname).any(|it| letters(it) == letters(name));
        Self::all().find(is_called).ok_or_else(|| {
            let known: Vec<_> = Self::all().map(|set| set.name).collect();
            reason!("table.unknown_rules", at = name, likely = likeliest(name, known.iter().copied()), known)
        })
    }

    pub fn in_version(&self, version: u32) -> Result<&'static Self, Reason> {
        let found = REGISTRY.iter().find(|set| set.name == self.name && set.version == version);
        found.ok_or_else(|| reason!("table.unknown_version", rules = self.name, version, newest = self.version))
    }

    /// Every header of a game by mail; those `given` come last.
    pub fn terms(&self, options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        Ok([&(self.terms)(options, given)?, given].concat())
    }
}

impl Dialect for RuleSet {
    fn read(&self, text: &str) -> Reading<String> {
        (self.read)(text)
    }

    fn continues(&self, order: &str, next: &str, between: Break) -> bool {
        (self.continues)(order, next, between)
    }
}

/// For a mail that belongs to no known game: an order is whatever some rule set can read.
pub struct AnyRules;

impl Dialect for AnyRules {
    fn read(&self, text: &str) -> Reading<String> {
        if crate::free::is_roll(text) {
            return Reading::Order(one_line(text));
        }
        let mut best = Reading::Prose;
        for set in RuleSet::judged().filter(|set| set.has_own_notation) {
            match set.read(text) {
                order @ Reading::Order(_) => return order,
                reading if best.is_prose() => best = reading,
                _ => {}
            }
        }
        best
    }

    fn continues(&self, order: &str, next: &str, between: Break) -> bool {
        RuleSet::all().any(|set| set.has_own_notation && set.continues(order, next, between))
    }
}
