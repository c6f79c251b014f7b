//! Runs the examples in `grammar/`. Those of the free games are run in `free`, which has their checks too.

use super::readers::{grammar_name, read_mail, short_key};
use crate::engine::{AnyRules, registry};
use crate::notation::{Dialect, Reading};
use crate::report;
use crate::tests::assert_well_worded;

/// What is written, and what must come of it.
pub fn examples(name: &str) -> Vec<(String, String)> {
    let file = super::grammar_file(&format!("{name}.examples"));
    let lines = file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let pairs = lines.map(|line| line.rsplit_once(" => ").unwrap_or_else(|| panic!("no arrow in {line:?}")));
    let examples: Vec<_> =
        pairs.map(|(written, meant)| (written.trim_end().replace("\\n", "\n"), meant.to_owned())).collect();
    assert!(examples.len() >= 10, "{name} has too few examples");
    examples
}

fn outcome(written: &str, dialect: &dyn Dialect) -> String {
    match read_mail(written, dialect) {
        Ok(commands) if commands.is_empty() => "prose".to_owned(),
        Ok(commands) => commands.join(" ; "),
        Err(diagnostic) => {
            assert_well_worded(&report::message(&diagnostic));
            format!("refused {}", short_key(&diagnostic))
        }
    }
}

#[test]
fn each_rule_set_reads_its_examples() {
    for rules in registry::judged() {
        for (written, meant) in examples(&grammar_name(rules)) {
            assert_eq!(outcome(&written, rules), meant, "{}: {written:?}", rules.name);
            if meant != "prose" && !meant.starts_with("refused") && !meant.contains(" ; ") {
                assert_eq!(rules.read(&meant), Reading::Order(meant.clone()), "the canonical spelling reads as itself");
            }
        }
    }
}

#[test]
fn mail_commands_read_as_their_examples() {
    for (written, meant) in examples("mail") {
        assert_eq!(outcome(&written, &AnyRules), meant, "{written:?}");
    }
}
