//! An orders file that has no orders, and so is a scenario.

use super::adjudicate::play_through;
use super::caller_inputs::FileInputs;
use super::preamble::Preamble;
use super::runner::Runner;
use super::scenario_headers::{self, MOST_HEADERS};
use crate::notation::{Cursor, Diagnostic, Header};
use crate::reason::{Reason, reason};
use crate::record;
use crate::rules::{Detail, HouseRules, RuleSet};

pub struct ScenarioFile {
    /// Before anything has been thrown.
    pub start: Runner,
}

impl ScenarioFile {
    pub fn read(text: &str, inputs: &FileInputs) -> Result<Self, Box<Diagnostic>> {
        if record::is_record(text) {
            return Err(Diagnostic::general(reason!("house.has_orders")));
        }
        let start = play_through(text, inputs, Detail::Nothing)?;
        start.game.state.require_judged().map_err(Diagnostic::general)?;
        let mut cursor = Cursor::new(text);
        Preamble::read(text, &mut cursor, inputs, None)?;
        let mut pieces = std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.take_piece()));
        match pieces.find(|piece| !piece.is_empty()) {
            Some(order) => Err(Diagnostic::at(text, order, reason!("house.has_orders"))),
            None => Ok(Self { start }),
        }
    }

    pub fn rules(&self) -> &'static RuleSet {
        self.start.game.state.rules()
    }

    pub fn headers(&self) -> &[Header] {
        &self.start.game.headers
    }

    pub fn house_rules(&self) -> HouseRules {
        let terms = self.rules().terms("", self.headers());
        HouseRules::of_challenge(self.rules(), "", terms.as_deref().unwrap_or(self.headers()))
    }

    /// A judge has limits that a file at the table need not keep.
    pub fn require_fit_for_mail(&self) -> Result<(), Reason> {
        if self.headers().len() > MOST_HEADERS {
            return Err(reason!("judge.too_many_headers", most = MOST_HEADERS));
        }
        if let Some(unfit) = self.headers().iter().find(|header| !scenario_headers::fits_a_record(&header.value)) {
            return Err(reason!("moving.unfit_header", key = unfit.key));
        }
        self.rules().terms("", self.headers()).map(drop).map_err(|error| error.reason)
    }
}
