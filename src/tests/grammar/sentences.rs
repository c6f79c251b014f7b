//! Generates sentences from the productions of a grammar.

use std::fmt::Debug;

use proptest::prelude::*;
use proptest::strategy::Union;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use proptest::{collection, option, sample};

use super::ebnf::{Expression, Grammar};

const MOST_REPEATS: usize = 2;

/// The same cases each time, and no file of past failures. `PROPTEST_RNG_SEED` gives other cases.
pub fn config(cases: u32) -> Config {
    let mut config = Config { cases, failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0);
    }
    config
}

/// For a property that is one of many in a test. An error has the simplest case that fails.
pub fn check<T: Debug>(
    cases: u32,
    strategy: impl Strategy<Value = T>,
    property: impl Fn(T) -> Result<(), String>,
) -> Result<(), TestError<T>> {
    TestRunner::new(config(cases)).run(&strategy, |value| property(value).map_err(TestCaseError::fail))
}

pub fn sentences(grammar: &Grammar, expression: &Expression) -> BoxedStrategy<String> {
    strategy(grammar, expression, false)
}

fn strategy(grammar: &Grammar, expression: &Expression, is_one_word: bool) -> BoxedStrategy<String> {
    let of = |inner| strategy(grammar, inner, is_one_word);
    let join = move |parts: Vec<String>| if is_one_word { parts.concat() } else { spaced(&parts) };
    match expression {
        Expression::Terminal(text) => Just(text.clone()).boxed(),
        Expression::Special(samples) => {
            assert!(!samples.is_empty(), "a `? ... ?` of the grammar quotes no sample");
            sample::select(samples.clone()).boxed()
        }
        Expression::Rule(name) => {
            let rule = grammar.rule(name);
            Union::new(rule.alternatives.iter().map(|it| strategy(grammar, it, is_one_word || rule.is_one_word)))
                .boxed()
        }
        Expression::Choice(alternatives) => Union::new(alternatives.iter().map(of)).boxed(),
        Expression::Sequence(parts) => parts.iter().map(of).collect::<Vec<_>>().prop_map(join).boxed(),
        Expression::Optional(inner) => option::of(of(inner)).prop_map(Option::unwrap_or_default).boxed(),
        Expression::Repeated(inner) => collection::vec(of(inner), 0..=MOST_REPEATS).prop_map(join).boxed(),
        Expression::Times(times, inner) => collection::vec(of(inner), *times).prop_map(join).boxed(),
    }
}

/// As people space them: none before a mark of punctuation, or at either end of a line.
fn spaced(parts: &[String]) -> String {
    let mut text = String::new();
    for part in parts.iter().filter(|part| !part.is_empty()) {
        if !text.is_empty() && !text.ends_with([' ', '\n']) && !part.starts_with([',', ':', ';', '.', '!', '"', '\n']) {
            text.push(' ');
        }
        text.push_str(part);
    }
    text
}
