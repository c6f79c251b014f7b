//! Runs the examples in `grammar/`.

use std::fs;
use std::path::Path;

use super::{Luck, assert_well_worded};
use crate::engine::{AnyRules, RuleSet};
use crate::notation::{Diagnostic, Dialect, Reading, Reply, text};
use crate::report;

/// What is written, and what must come of it.
fn examples(name: &str) -> Vec<(String, String)> {
    // A family of games has one notation.
    let family = format!("{name}.family");
    let name = &if report::exists(&family) { report::say(&family, serde_json::json!({})) } else { name.to_owned() };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("grammar");
    assert!(folder.join(format!("{name}.ebnf")).is_file(), "grammar/{name}.ebnf is missing");
    let file = fs::read_to_string(folder.join(format!("{name}.examples"))).unwrap();
    let lines = file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let pairs = lines.map(|line| line.rsplit_once(" => ").unwrap_or_else(|| panic!("no arrow in {line:?}")));
    let examples: Vec<_> =
        pairs.map(|(written, meant)| (written.trim_end().replace("\\n", "\n"), meant.to_owned())).collect();
    assert!(examples.len() >= 10, "{name} has too few examples");
    examples
}

fn refused(slip: &Diagnostic) -> String {
    assert_well_worded(&report::message(slip));
    format!("refused {}", slip.reason.key.rsplit('.').next().unwrap())
}

fn read_as_mail(written: &str, dialect: &dyn Dialect) -> String {
    match Reply::read(&text::clean(written), dialect) {
        Ok(reply) if reply.instructions.is_empty() => "prose".to_owned(),
        Ok(reply) => reply.instructions.iter().map(|one| one.command.to_string()).collect::<Vec<_>>().join(" ; "),
        Err(slip) => refused(&slip),
    }
}

#[test]
fn each_rule_set_reads_its_examples() {
    for rules in RuleSet::judged() {
        for (written, meant) in examples(rules.name) {
            assert_eq!(read_as_mail(&written, rules), meant, "{}: {written:?}", rules.name);
            if meant != "prose" && !meant.starts_with("refused") && !meant.contains(" ; ") {
                assert_eq!(rules.read(&meant), Reading::Order(meant.clone()), "the canonical spelling reads as itself");
            }
        }
    }
}

#[test]
fn mail_commands_read_as_their_examples() {
    for (written, meant) in examples("mail") {
        assert_eq!(read_as_mail(&written, &AnyRules), meant, "{written:?}");
    }
}

#[test]
fn mangled_examples_never_panic() {
    let names = RuleSet::judged().map(|rules| rules.name).chain(["mail"]);
    let all: Vec<_> = names.flat_map(examples).map(|(written, _)| written).collect();
    let marks: Vec<char> = "\n ;#\"[]:,.-x\\9\u{e9}\u{212a}\u{130}\u{2014}\u{1f3b2}".chars().collect();
    let mut luck = Luck::new("mangle");
    for _ in 0..20_000 {
        let mangled = luck.mangle(&all, &marks);
        if let Err(slip) = Reply::read(&text::clean(&mangled), &AnyRules) {
            assert!(slip.column <= slip.source.chars().count() + 1, "{mangled:?}");
            assert!(!report::diagnostic("mail", &slip).contains(report::MISSING), "{mangled:?}");
        }
    }
}
