//! A game by mail with dice that repeat, in which every letter is checked as it comes.

use std::collections::BTreeSet;

use super::assert_well_worded;
use crate::engine::AnyRules;
use crate::judge::Game;
use crate::mail::Incoming;
use crate::notation::text::one_line;
use crate::notation::{GameId, MARKER, Reply};
use crate::testing::{Club, Draft, Letter, PLAYERS};

pub struct CheckedGame {
    pub club: Club,
    /// The letters that answered the last mail.
    pub told: Vec<Letter>,
    id: Option<GameId>,
    mails: usize,
    /// The sorts of letter that have been tried at every width.
    rewrapped: BTreeSet<(String, bool, bool)>,
}

impl CheckedGame {
    pub fn new() -> Self {
        Self { club: Club::seeded(), told: Vec::new(), id: None, mails: 0, rewrapped: BTreeSet::new() }
    }

    pub fn game(&self) -> Game {
        self.club.game_called(self.id.as_ref().unwrap())
    }

    pub fn draft(&self, player: usize, text: &str) -> Draft {
        Draft {
            // A name that would begin a line like a command.
            name: ["Say Goodnight", "Bob"][player].to_owned(),
            // It is the salt of an `accept` with no phrase.
            message_id: format!("{}@club.test", self.mails),
            ..self.club.next_mail(PLAYERS[player], text)
        }
    }

    /// Checks each answer, and gives their kinds.
    pub fn write(&mut self, player: usize, text: &str) -> Vec<String> {
        self.told = self.club.exchange(&self.draft(player, text));
        self.mails += 1;
        for letter in &self.told {
            assert_fit_to_send(letter);
            // Each sort of letter once; the one that closes a game has the record and the article.
            if self.rewrapped.insert((letter.kind.clone(), letter.says("== The dice"), letter.attachments.is_empty())) {
                assert_harmless_however_wrapped(&letter.text);
            }
            if let Ok(id) = letter.game.parse() {
                self.id = Some(id);
            }
        }
        self.told.iter().map(|letter| letter.kind.clone()).collect()
    }
}

fn assert_fit_to_send(letter: &Letter) {
    let text = &letter.text;
    assert!(text.lines().next().unwrap().contains(MARKER));
    assert!(text.is_ascii() && text.lines().all(|line| line.len() <= 72), "{text}");
    assert!(!letter.subject.contains('\n') && !letter.subject.is_empty(), "{:?}", letter.subject);
    assert!(letter.html.contains("</html>"), "{}", letter.html);
    assert_well_worded(text);
    assert_well_worded(&letter.subject);
    let quoted_back = Reply::read(text, &AnyRules).unwrap_or_else(|error| panic!("{:?} in:\n{text}", error.source));
    assert!(quoted_back.instructions.is_empty(), "{:?} in:\n{text}", quoted_back.instructions);

    // Outlook quotes the HTML, with nothing to show where the quotation ends.
    let spaced = letter.html.replace("<p", "<br><p");
    let reply = format!("From: ann@club.test\nContent-Type: text/html\n\nboard<hr id=stopSpelling>{spaced}");
    let texts = Incoming::parse(reply.as_bytes(), None).texts.unwrap();
    let reply = Reply::read_first(&texts, &AnyRules).unwrap_or_else(|error| panic!("{:?} in:\n{text}", error.source));
    assert_eq!(reply.instructions.len(), 1, "{text}");
}

/// The letter as mail programs send it back: marked or not, and broken afresh at some width.
fn quotations(text: &str, width: usize) -> Vec<String> {
    let wrap = |text: &str, mark: &str| {
        let options = textwrap::Options::new(width).break_words(false).initial_indent(mark).subsequent_indent(mark);
        textwrap::fill(text, options)
    };
    let paragraphs =
        |mark| text.split("\n\n").map(|it| wrap(&one_line(it), mark)).collect::<Vec<_>>().join(&format!("\n{mark}\n"));
    let lines = |mark| text.lines().map(|line| wrap(&format!("{mark}{line}"), "")).collect::<Vec<_>>().join("\n");
    let mut quotations = vec![paragraphs("> "), paragraphs(""), lines("")];
    // This one leaves the ends of long lines unmarked.
    if width >= 64 {
        quotations.push(lines("> "));
    }
    quotations
}

/// It may be refused as doubtful, but nothing in it is carried out.
fn assert_harmless_however_wrapped(text: &str) {
    for quotation in [24, 64, 69, 72].into_iter().flat_map(|width| quotations(text, width)) {
        let mail = format!("From: ann@club.test\nSubject: Re: a game\n\nThank you.\n\n{quotation}\n");
        let texts = Incoming::parse(mail.as_bytes(), None).texts.unwrap();
        let obeyed = Reply::read_first(&texts, &AnyRules).map(|reply| reply.instructions).unwrap_or_default();
        assert!(obeyed.is_empty(), "{obeyed:?} in:\n{quotation}");
    }
}
