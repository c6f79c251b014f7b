//! The readers that the grammars describe, each as a function from text to its canonical spelling.

use crate::free::Reader;
use crate::notation::{Diagnostic, Dialect, Reply, text};
use crate::orders_file::{self, FileInputs};
use crate::report;
use crate::rules::{Detail, RuleSet, Seat};
use crate::tests::play;

/// What was read, with nothing for prose.
pub type Read = Result<Vec<String>, Box<Diagnostic>>;

/// The name of a rule set's files in `grammar/`. A family of games has one notation.
pub fn grammar_name(rules: &RuleSet) -> String {
    let family = format!("{}.family", rules.name);
    if report::has_phrase(&family) { report::render(&family, serde_json::json!({})) } else { rules.name.to_owned() }
}

/// As the files in `grammar/` name a refusal.
pub fn short_key(diagnostic: &Diagnostic) -> &'static str {
    diagnostic.reason.key.rsplit('.').next().unwrap()
}

pub fn read_mail(written: &str, dialect: &dyn Dialect) -> Read {
    Ok(Reply::read(&text::clean(written), dialect)?.instructions.iter().map(|one| one.command.to_string()).collect())
}

pub fn read_file(file: &str) -> Read {
    orders_file::adjudicate(file, &FileInputs::NOTHING, Detail::Nothing)?;
    Ok(vec![file.to_owned()])
}

pub const UMPIRED_GAME: &str = "Rules: umpire\nSide: Blue: Ney, Reille\nSide: Red: Picton\nunit Uhlans: Blue\n";

/// Reads one seat's mail in the free game that an orders file begins.
pub fn free_reader(file: &str, seat: Seat) -> impl Fn(&str) -> Read + use<> {
    let state = play(file).state;
    move |mail| {
        let acts = Reader::new(state.free().unwrap(), seat).read(mail, mail)?;
        Ok(acts.iter().map(|written| written.act.to_string()).collect())
    }
}
