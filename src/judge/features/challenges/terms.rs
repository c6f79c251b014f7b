//! The headers of a new judged game: the challenger's own, over any scenario of the club's, over the built-in ones.

use crate::engine::{GameState, registry};
use crate::judge::club_scenarios::{ClubScenario, ClubScenarios};
use crate::judge::state::Origin;
use crate::notation::{Diagnostic, Header, InputError, MailTexts};
use crate::orders_file::scenario_headers::{self, WrittenHeaders};
use crate::orders_file::{SetUpError, set_up_or_refuse};
use crate::reason::{Reason, reason};
use crate::rules::{HouseRules, RuleSet};

pub struct Terms {
    /// In the version that a scenario has named, or else the newest.
    pub rules: &'static RuleSet,
    /// As the record pins them.
    pub headers: Vec<Header>,
    pub origin: Origin,
    pub first_side: Option<String>,
    /// Whether a challenge with no scenario but a built-in one could have opened the same game.
    pub are_usual: bool,
}

impl Terms {
    /// `refuse` points at the challenge's own line.
    pub fn read(
        newest: &'static RuleSet,
        options: &str,
        texts: &MailTexts,
        club: &ClubScenarios,
        refuse: impl Fn(Reason) -> Box<Diagnostic>,
    ) -> Result<Self, Box<Diagnostic>> {
        let (scenario, options) = club.take_from(options, newest).map_err(&refuse)?;
        let written = scenario_headers::in_mail(texts, newest)?;
        let version = match (written.version(newest)?, scenario) {
            (Some(his), Some(ClubScenario { name, rules, .. })) if his.version != rules.version => {
                return Err(refuse(reason!("house.other_version", at = name, version = rules.version)));
            }
            (his, _) => his.or(scenario.map(|scenario| scenario.rules)),
        };
        let layers = Layers { options: &options, scenario, written: &written };
        let rules = version.unwrap_or(newest);
        let (headers, state) = layers.set_up(rules).map_err(|mut error| {
            if error.source.is_empty() {
                return refuse(club.explain(&options, error.reason));
            }
            let takes_them = |earlier: &&'static RuleSet| version.is_none() && layers.set_up(earlier).is_ok();
            if let Some(earlier) = registry::before(newest).find(takes_them) {
                error.reason = reason!("house.earlier_version", version = earlier.version, newest = newest.version)
                    .because(error.reason);
            }
            error
        })?;

        let headers: Vec<_> = headers.iter().map(scenario_headers::pinned).collect();
        let is_built_in = scenario.is_none() && written.headers.is_empty();
        let house_rules = (!is_built_in).then(|| HouseRules::of_challenge(rules, &options, &headers));
        let house_rules = house_rules.filter(|found| !found.is_empty());
        let given = written.to_headers().iter().map(scenario_headers::pinned).collect();
        Ok(Self {
            rules,
            headers,
            first_side: state.sides().first().map(|side| (*side).to_owned()),
            are_usual: house_rules.is_none() && rules.version == newest.version,
            origin: Origin {
                given: if house_rules.is_some() { given } else { Vec::new() },
                club_scenario: scenario.map(|scenario| scenario.name.clone()),
                house_rules,
                ..Origin::default()
            },
        })
    }
}

struct Layers<'a> {
    options: &'a str,
    scenario: Option<&'a ClubScenario>,
    written: &'a WrittenHeaders<'a>,
}

impl Layers<'_> {
    /// An error that is in none of the challenger's lines has no source.
    fn set_up(&self, rules: &'static RuleSet) -> Result<(Vec<Header>, GameState), Box<Diagnostic>> {
        set_up_or_refuse(rules, self.written, |own| {
            let mut given = self.scenario.map(|it| it.headers_beneath(self.options, own)).unwrap_or_default();
            given.extend_from_slice(own);
            let of_no_line = |error: InputError| SetUpError { index: None, error: error.into() };
            let terms = rules.terms(self.options, &given).map_err(of_no_line)?;
            match GameState::set_up(rules, &terms) {
                Ok(state) => Ok((terms, state)),
                // The challenger's own headers come last.
                Err(refused) => Err(SetUpError {
                    index: refused.index.checked_sub(terms.len() - own.len()),
                    error: refused.error.into(),
                }),
            }
        })
    }
}
