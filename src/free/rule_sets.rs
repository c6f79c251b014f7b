//! The two free rule sets, and setting up a game under either.

use super::act::Act;
use super::game::FreeGame;
use super::participants::{Participants, UMPIRE, unquoted};
use crate::notation::{Header, InputError, Reading};
use crate::reason::reason;
use crate::rules::{FreeRules, HeaderError, RuleSet, RulesKind, headers, no_options};

const LONGEST_TITLE: usize = 60;

/// Version 1 has no dice that explode, are thrown again or are multiplied, and no Fudge or average dice.
pub static REGISTRY: &[RuleSet] =
    &[UMPIRED, DICE_TABLE, RuleSet { version: 1, ..UMPIRED }, RuleSet { version: 1, ..DICE_TABLE }];

const UMPIRED: RuleSet = RuleSet {
    name: "umpired",
    nickname: Some(UMPIRE),
    kind: RulesKind::Free(FreeRules::Umpired),
    manual: include_str!("../../docs/rules/umpired.md"),
    has_secrets: true,
    headers: &["Title", "Side"],
    ..DICE_TABLE
};

const DICE_TABLE: RuleSet = RuleSet {
    name: "dice-table",
    nickname: Some("dice"),
    kind: RulesKind::Free(FreeRules::DiceTable),
    version: 2,
    manual: include_str!("../../docs/rules/dice-table.md"),
    has_dice: true,
    has_secrets: false,
    has_marches: false,
    has_reports: false,
    is_simultaneous: false,
    has_own_notation: true,
    headers: &["Title", "Players"],
    format: None,
    sample_options: &[""],
    // Only as the record spells it. Mail is read whole, by a `Reader`.
    read: |text| Act::parse(text).map_or(Reading::Prose, |act| Reading::Order(act.to_string())),
    continues: |_, _, _| false,
    terms: |options, _| no_options(options),
};

pub fn set_up(rules: FreeRules, version: u32, headers: &[Header]) -> Result<FreeGame, HeaderError> {
    let mut title = None;
    headers::take_each(headers, &["Side"], |Header { key, value }| {
        if key == "Title" {
            let text = unquoted(value);
            if text.chars().count() > LONGEST_TITLE || text.contains(['@', '\n']) {
                return Err(InputError::of(value, reason!("free.unfit_title", most = LONGEST_TITLE)));
            }
            if !text.is_empty() {
                title = Some(text);
            }
        }
        Ok(())
    })?;
    let participants = match rules {
        FreeRules::Umpired => Participants::with_an_umpire(headers)?,
        FreeRules::DiceTable => Participants::at_a_table(headers)?,
    };
    Ok(FreeGame::new(version, title, participants))
}
