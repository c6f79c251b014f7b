//! The operator's settings: limits, who may open games, and who the operator is.

use serde::Deserialize;

use super::club_scenarios::ClubScenarios;
use crate::notation::Address;

/// What the operator has chosen.
#[derive(Clone)]
pub struct Policy {
    pub days_for_a_link: u32,
    pub mails_an_hour: u32,
    pub open_challenges: u32,
    /// Who may open a game; `None` for anybody.
    pub openers: Option<Vec<Opener>>,
    /// The addresses of the person who runs the judge. The first is given to the players.
    pub operator: Vec<Address>,
    pub scenarios: ClubScenarios,
    /// A referee carries the messages of one game by hand. There are no addresses, clocks or other games.
    pub is_refereed: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            days_for_a_link: 7,
            mails_an_hour: 120,
            open_challenges: 50,
            openers: None,
            operator: Vec::new(),
            scenarios: ClubScenarios::default(),
            is_refereed: false,
        }
    }
}

impl Policy {
    pub fn is_operator(&self, address: &Address) -> bool {
        self.operator.iter().any(|own| own.same_mailbox(address))
    }

    pub fn may_open(&self, address: &Address) -> bool {
        let allows = |opener: &Opener| match opener {
            Opener::Person(person) => person.same_mailbox(address),
            Opener::Domain(domain) => domain == address.domain(),
        };
        self.openers.as_ref().is_none_or(|openers| openers.iter().any(allows))
    }
}

/// `ann@example.org`, or `@example.org`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub enum Opener {
    Person(Address),
    Domain(String),
}

impl TryFrom<String> for Opener {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let opener = if text.starts_with('@') {
            format!("anybody{text}").parse().map(|address: Address| Self::Domain(address.domain().to_owned()))
        } else {
            text.parse().map(Self::Person)
        };
        opener.map_err(|_| r#"expected an address such as "ann@example.org", or a domain such as "@example.org""#)
    }
}
