//! Players who write to a judge and read its letters. A player is known by his address.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::draft::Draft;
use super::letter::Letter;

pub const ANN: &str = "ann@club.test";
pub const BOB: &str = "bob@club.test";
/// The players of most games, by number.
pub const PLAYERS: [&str; 2] = [ANN, BOB];

/// A judge, however it is run.
pub trait Backend {
    /// Gives it a mail.
    fn post(&self, raw: &[u8]);

    /// Has it judge what was posted, if it has not done so yet.
    fn run(&self) {}

    /// What it has sent since the last call, oldest first.
    fn collect(&self) -> Vec<Letter>;
}

pub struct Club<B> {
    pub judge: B,
    /// Whether the club's mail server ever says that a `From` is true.
    pub vouches: bool,
    /// By address: the letter that each player would answer next.
    latest: RefCell<BTreeMap<String, Letter>>,
}

impl<B: Backend> Club<B> {
    pub fn with(judge: B) -> Self {
        Self { judge, vouches: true, latest: RefCell::default() }
    }

    /// Sends a mail, and does not wait for the answers.
    pub fn post_draft(&self, draft: &Draft) {
        let is_vouched_for = draft.is_vouched_for && self.vouches;
        self.post(Draft { is_vouched_for, ..draft.clone() }.to_bytes());
    }

    pub fn post(&self, raw: impl AsRef<[u8]>) {
        self.judge.post(raw.as_ref());
    }

    /// What the judge has sent since the last call, oldest first.
    pub fn collect(&self) -> Vec<Letter> {
        let letters = self.judge.collect();
        for letter in letters.iter().filter(|letter| !letter.game.is_empty()) {
            self.answer_next(letter);
        }
        letters
    }

    /// Runs the judge, and collects what it sends.
    pub fn serve(&self) -> Vec<Letter> {
        self.judge.run();
        self.collect()
    }

    /// Sends a mail, and gives all that the judge then sends.
    pub fn exchange(&self, draft: &Draft) -> Vec<Letter> {
        self.post_draft(draft);
        self.serve()
    }

    /// Sends a mail that must get exactly `N` in answer.
    #[track_caller]
    pub fn send<const N: usize>(&self, draft: Draft) -> [Letter; N] {
        match self.exchange(&draft).try_into() {
            Ok(letters) => letters,
            Err(letters) => panic!("wanted {N} answers, got {letters:#?}"),
        }
    }

    /// A player's latest letter about a game.
    #[track_caller]
    pub fn latest(&self, address: &str) -> Letter {
        let Some(letter) = self.latest.borrow().get(address).cloned() else { panic!("nothing for {address}") };
        letter
    }

    /// Makes this the letter that its reader answers next.
    pub fn answer_next(&self, letter: &Letter) {
        self.latest.borrow_mut().insert(letter.to.clone(), letter.clone());
    }

    /// A reply to a player's latest letter, or a new mail if he has had none.
    pub fn next_mail(&self, from: &str, text: &str) -> Draft {
        match self.latest.borrow().get(from) {
            Some(letter) => letter.reply_as(from, text),
            None => Draft::unnamed(from, text),
        }
    }

    /// Sends a new mail, which has no reply code.
    pub fn mail(&self, from: &str, text: &str) -> Vec<Letter> {
        self.exchange(&Draft::unnamed(from, text))
    }

    /// Somebody presses Reply on a letter, which need not be his own.
    pub fn reply(&self, from: &str, letter: &Letter, text: &str) -> Vec<Letter> {
        self.exchange(&letter.reply_as(from, text))
    }

    /// One of [`PLAYERS`] answers his latest letter.
    pub fn write(&self, player: usize, text: &str) -> Vec<Letter> {
        self.exchange(&self.next_mail(PLAYERS[player], text))
    }

    /// A player asks, and answers the letter that asks whether he meant it.
    #[track_caller]
    pub fn confirm(&self, player: usize, command: &str) -> Vec<Letter> {
        let asked = self.write(player, command);
        asked[0].expect("notice", "if it was you, reply");
        self.reply(PLAYERS[player], &asked[0], command)
    }

    /// The same for a command that is sent with no reply code.
    #[track_caller]
    pub fn confirm_by_reply(&self, from: &str, command: &str) -> Vec<Letter> {
        let [asked] = self.send(Draft::unnamed(from, command));
        asked.expect("notice", "if it was you, reply");
        self.reply(from, &asked, command)
    }
}
