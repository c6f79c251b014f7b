//! No new game has a piece that cannot be given an order by mail, and every old game still replays.

use crate::engine::{GameState, registry};
use crate::notation::{Command, Header, Reply, vocabulary};
use crate::reason::Reason;
use crate::record::{Audit, DiceMode};
use crate::rules::{Detail, RuleSet};
use crate::tests::Recorder;

/// `NAME` stands for White's only piece. The orders are in the game's own spelling.
struct Case {
    rules: &'static str,
    headers: &'static str,
    orders: &'static [&'static str],
}

const TABLETOP_ORDERS: &[&str] = &[
    "NAME: hold",
    "NAME: advance",
    "NAME: advance north 6",
    "NAME: advance to enemies",
    "NAME: retire",
    "NAME: charge enemies",
    "NAME: form column, wheel left",
    "NAME: fire at will",
];

const CASES: &[Case] = &[
    Case {
        rules: "naval",
        headers: "First: white\nShip: white cruiser NAME at 10 24 heading E\nShip: black cruiser Enemies at 40 24 heading W",
        orders: &["NAME: ahead 4", "NAME: hold", "NAME: fire Enemies", "NAME: ahead 4, port, torpedo Enemies"],
    },
    Case {
        rules: "range-bands",
        headers: "Unit: white NAME, british foot, rifle\nUnit: black Enemies, british foot, rifle\n\
                  Place: NAME centre, band 5\nPlace: Enemies centre, band 0\nDefender: black\n",
        orders: &[
            "NAME hold",
            "NAME advance",
            "NAME retreat",
            "NAME advance to 2",
            "NAME fire at enemies",
            "NAME shift left",
        ],
    },
    Case {
        rules: "junior-general",
        headers: "Unit: white NAME, foot at 30 10 facing N\nUnit: black Enemies, foot at 30 40 facing S",
        orders: TABLETOP_ORDERS,
    },
    Case {
        rules: "charge",
        headers: "Unit: white NAME, foot at 30 10 facing N\nUnit: black Enemies, foot at 30 40 facing S",
        orders: TABLETOP_ORDERS,
    },
    Case {
        rules: "hundred-years",
        headers: "Unit: white NAME, archers at 30 10 facing N\nUnit: black Enemies, archers at 30 40 facing S",
        orders: TABLETOP_ORDERS,
    },
];

impl Case {
    fn rule_set(&self) -> &'static RuleSet {
        registry::named(self.rules).unwrap()
    }

    fn given(&self, name: &str) -> Vec<Header> {
        Header::all_in(&self.headers.replace("NAME", name))
    }

    /// As the judge takes a challenge.
    fn challenge(&self, name: &str) -> Result<(), Reason> {
        let terms = self.rule_set().terms("", &self.given(name)).map_err(|error| error.reason)?;
        GameState::set_up(self.rule_set(), &terms).map_err(|error| error.error.reason)?;
        Ok(())
    }

    fn can_be_ordered(&self, name: &str) -> bool {
        self.orders.iter().all(|order| is_read_as_order(&order.replace("NAME", name), self.rule_set()))
    }
}

fn is_read_as_order(line: &str, rules: &RuleSet) -> bool {
    let Ok(reply) = Reply::read(line, rules) else { return false };
    matches!(&reply.instructions[..], [only] if matches!(only.command, Command::Order(_)))
}

#[test]
fn a_command_word_is_refused_as_a_name_exactly_if_its_orders_would_be_misread() {
    for case in CASES {
        let mut refused = Vec::new();
        for name in vocabulary::commands().flat_map(|word| [word.to_owned(), word.to_uppercase(), format!("{word}-2")])
        {
            let about = format!("{name} in {}", case.rules);
            let is_valid_in_version_1 = GameState::set_up(case.rule_set(), &case.given(&name)).is_ok();
            let is_accepted = case.challenge(&name).is_ok();
            assert_eq!(is_accepted, is_valid_in_version_1 && case.can_be_ordered(&name), "{about}");
            if is_valid_in_version_1 && !is_accepted && name.chars().all(char::is_lowercase) {
                refused.push(name);
            }
        }
        let expected = match case.rules {
            "naval" => "whisper plan always preview zone timezone correct correction",
            "range-bands" => "ladder ladders ratings seek whisper plan always preview rules scenario zone timezone",
            _ => "whisper always zone timezone correct correction",
        };
        assert_eq!(refused.join(" "), expected, "{}", case.rules);
    }
}

#[test]
fn the_refusal_gives_the_cause_and_the_cure() {
    for case in CASES {
        let reason = case.challenge("Whisper").unwrap_err();
        let message = crate::report::message(&crate::notation::Diagnostic::general(reason));
        assert!(message.contains("\"whisper\" is one of my commands"), "{message}");
        assert!(message.contains("give Whisper another name"), "{message}");
    }
}

#[test]
fn every_built_in_scenario_could_be_sent_as_a_players_own() {
    let scenarios = [
        ("naval", "patrol narrows raider fleet 1914 1942"),
        ("range-bands", "post square rearguard ambush sangars"),
        ("junior-general", "second-sawmill"),
        ("charge", "sawmill"),
        ("hundred-years", "green-fields"),
    ];
    for (rules, names) in scenarios {
        let rules = registry::named(rules).unwrap();
        for name in names.split(' ') {
            let written_out = rules.terms(name, &[]).unwrap();
            assert!(GameState::set_up(rules, &rules.terms("", &written_out).unwrap()).is_ok(), "{name}");
        }
    }
}

#[test]
fn an_old_game_with_such_a_piece_still_audits() {
    for case in CASES {
        let mut recorder = Recorder::begin(DiceMode::Judge, case.rule_set(), case.given("Whisper"), "old");
        let white = recorder.ledger.state().seat_named("white").unwrap();
        recorder.give(white, &case.orders[0].replace("NAME", "Whisper"));
        let record = recorder.record();
        assert_eq!(Audit::of(&record, Some(recorder.key.public()), Detail::Nothing).error, None, "{record}");
    }
}
