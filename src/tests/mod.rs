//! Tests that cross the layers, most of them run on every rule set; and helpers for the others.

mod articles;
mod bot_matches;
mod checked_game;
mod corrections;
mod grammar;
mod help_pages;
mod letters;
mod mail_counts;
mod narrative;
mod random_play;
mod real_table;
mod record_builder;
mod starter_files;
mod stored_orders;
mod templates;

use serde_json::Value;

pub use self::checked_game::CheckedGame;
pub use self::record_builder::Recorder;
use crate::dice::{Dice, Digest, Stream};
use crate::engine::registry;
use crate::orders_file;
use crate::orders_file::{FileInputs, PlayedGame};
use crate::report;
use crate::rules::{Detail, RuleSet};

/// Plays an orders file that must be accepted, and checks that its story can be told.
#[track_caller]
pub fn play(file: &str) -> PlayedGame {
    match orders_file::adjudicate(file, &FileInputs::NOTHING, Detail::Story) {
        Ok(game) => {
            assert_well_worded(&report::game_summary(&game));
            game
        }
        Err(diagnostic) => panic!("{}", report::diagnostic("file", &diagnostic)),
    }
}

/// The rule set's own JSON fields after an orders file.
#[track_caller]
pub fn fields(file: &str) -> Value {
    play(file).state.fields().into()
}

/// The line and message with which an orders file must be refused.
#[track_caller]
pub fn refusal(file: &str) -> (usize, String) {
    let Err(diagnostic) = orders_file::adjudicate(file, &FileInputs::NOTHING, Detail::Nothing) else {
        panic!("accepted:\n{file}")
    };
    let message = report::message(&diagnostic);
    assert_well_worded(&message);
    (diagnostic.line, message)
}

/// The file's last line must be refused, with these words in the message.
#[track_caller]
pub fn assert_refused(file: &str, words: &str) {
    let (line, message) = refusal(file);
    assert!(message.contains(words), "{message}");
    assert_eq!(line, file.trim_end().lines().count(), "{message}");
}

#[track_caller]
pub fn assert_well_worded(text: &str) {
    for flaw in [report::MISSING, "{{", "{%", " ,", "..,", " on on ", " a a", " a e", " a i", " a o"] {
        // Diagrams are indented, and full of single letters.
        assert!(!text.lines().any(|line| !line.starts_with("  ") && line.contains(flaw)), "{flaw:?} in:\n{text}");
    }
}

/// The rule sets whose articles tell of the fighting.
pub fn reported() -> impl Iterator<Item = &'static RuleSet> {
    registry::judged().filter(|rules| rules.has_reports)
}

/// Every rule set with each of its sample options.
pub fn samples() -> impl Iterator<Item = (&'static RuleSet, &'static str)> {
    registry::judged().flat_map(|rules| rules.sample_options.iter().map(move |options| (rules, *options)))
}

/// Seeded choices for property tests.
pub struct SeededRng(pub Stream);

impl SeededRng {
    pub fn new(seed: impl std::fmt::Display) -> Self {
        Self(Stream::new(Digest::of(seed.to_string())))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (0..3).fold(0, |number, _| number * 256 + usize::from(self.0.roll(256) - 1)) % limit
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// A plain mail, as the judge is given it.
pub fn plain_mail(from: &str, token: Option<crate::judge::Token>, text: &str) -> crate::judge::Mail {
    crate::judge::Mail {
        from: from.parse().unwrap(),
        name: None,
        message_id: Some("1@club.test".to_owned()),
        hash: Digest::default(),
        tokens: token.into_iter().collect(),
        passes: Vec::new(),
        guess_code: None,
        is_forged: false,
        is_vouched_for: true,
        is_from_a_list: false,
        is_copied: false,
        unread_file: None,
        is_backlog: false,
        is_replay: false,
        arrived: None,
        offset: None,
        texts: Ok(crate::notation::MailTexts { body: text.to_owned(), ..Default::default() }),
    }
}
