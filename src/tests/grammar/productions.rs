//! Every sentence that a grammar generates is read: never passed over as prose, and refused only for a reason
//! that the grammar lists.

use std::cell::Cell;

use super::ebnf::Grammar;
use super::readers::{Read, UMPIRED_GAME, free_reader, grammar_name, read_file, read_mail, short_key};
use super::sentences::{check, sentences};
use crate::engine::{AnyRules, registry};
use crate::free::Lineup;
use crate::notation::{Command, Diagnostic, Dialect, Reply};
use crate::rules::{RuleSet, Seat};

/// For each rule, shared among its alternatives.
const CASES: u32 = 3_000;
/// For the rules whose every sentence sets up a game.
const SLOW_CASES: u32 = 600;

/// What is wrong with each alternative of a rule.
fn failures(name: &str, rule_name: &str, cases: u32, read: impl Fn(&str) -> Read) -> Vec<String> {
    let grammar = Grammar::load(name);
    let rule = grammar.rule(rule_name);
    let mut failures = Vec::new();
    for (number, alternative) in (1..).zip(&rule.alternatives) {
        let accepted = Cell::new(0);
        let property = |sentence: String| match read(&sentence) {
            Ok(found) if found.is_empty() && !sentence.is_empty() => Err("it is taken for prose".to_owned()),
            Ok(_) => {
                accepted.set(accepted.get() + 1);
                Ok(())
            }
            Err(diagnostic) if rule.refusals.iter().any(|key| key == short_key(&diagnostic)) => Ok(()),
            Err(diagnostic) => Err(format!("refused {}", short_key(&diagnostic))),
        };
        let place = format!("grammar/{name}.ebnf, {rule_name}, alternative {number}");
        match check(cases / rule.alternatives.len() as u32, sentences(&grammar, alternative), property) {
            Err(error) => failures.push(format!("{place}: {error}")),
            // Some headers are good only beside others.
            Ok(()) if accepted.get() == 0 && rule_name != "header" => {
                failures.push(format!("{place}: no sentence is accepted"))
            }
            Ok(()) => {}
        }
    }
    failures
}

#[track_caller]
fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The canonical spelling of whatever is read must read as itself.
fn read_twice(sentence: &str, dialect: &dyn Dialect) -> Read {
    let commands = read_mail(sentence, dialect)?;
    for command in &commands {
        assert_eq!(read_mail(command, dialect), Ok(vec![command.clone()]));
    }
    Ok(commands)
}

/// One of each family of games.
fn rule_sets() -> Vec<&'static RuleSet> {
    let mut sets: Vec<_> = registry::judged().collect();
    sets.dedup_by_key(|rules| grammar_name(rules));
    sets
}

#[test]
fn every_order_is_read() {
    let of = |rules: &RuleSet| failures(&grammar_name(rules), "order", CASES, |order| read_twice(order, rules));
    assert_none(&rule_sets().into_iter().flat_map(of).collect::<Vec<_>>());
}

#[test]
fn every_option_and_header_is_read() {
    let mut found = Vec::new();
    for rules in rule_sets() {
        let name = grammar_name(rules);
        // Its scenarios are described in its manual alone.
        if !Grammar::load(&name).rules.contains_key("options") {
            continue;
        }
        found.extend(failures(&name, "options", SLOW_CASES, |options| match rules.terms(options, &[]) {
            Ok(_) => Ok(vec![options.to_owned()]),
            Err(error) => Err(Diagnostic::general(error.reason)),
        }));
        found.extend(failures(&name, "header", SLOW_CASES, |header| {
            read_file(&format!("Rules: {}\nSeed: 1\n{header}\n", rules.name))
        }));
    }
    assert_none(&found);
}

#[test]
fn every_mail_command_is_read() {
    assert_none(&failures("mail", "command", 4 * CASES, |command| read_twice(command, &AnyRules)));
}

#[test]
fn every_orders_file_is_read() {
    assert_none(&failures("common", "file", SLOW_CASES, read_file));
}

#[test]
fn every_mail_of_a_free_game_is_read() {
    let opening = |sides: &str| {
        let reply = Reply::read("umpire a game", &AnyRules)?;
        let Command::Challenge(challenge) = &reply.instructions[0].command else { panic!("no challenge") };
        let lineup = Lineup::read(registry::named(&challenge.rules).unwrap(), challenge, sides, Diagnostic::general)?;
        Ok(lineup.terms.iter().map(ToString::to_string).collect())
    };
    let found = [
        failures("free", "opening", SLOW_CASES, opening),
        failures("free", "players", SLOW_CASES, free_reader(UMPIRED_GAME, Seat(1))),
        failures(
            "free",
            "at_table",
            CASES,
            free_reader("Rules: dice\nPlayers: 2\ntable weather d6: 1-6 rain\n", Seat(0)),
        ),
        failures(
            "free",
            "umpires",
            CASES,
            free_reader(&format!("{UMPIRED_GAME}table weather d6: 1-6 rain\n"), Seat(0)),
        ),
    ];
    assert_none(&found.concat());
}
