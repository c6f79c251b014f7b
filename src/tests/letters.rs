//! Every letter of a whole game of each rule set, through the real desk and store.

use std::collections::BTreeSet;

use super::{Luck, assert_well_worded, samples};
use crate::dice::Digest;
use crate::engine::AnyRules;
use crate::judge::{Context, Correspondent, Game, Mail, Notice, Policy, Storage};
use crate::letters::Letter;
use crate::mail::Incoming;
use crate::notation::text::one_line;
use crate::notation::{Address, GameId, MARKER, Reply};
use crate::record::{Keyring, SigningKey};
use crate::store::{Store, StoreError, Transaction};

/// Long games are resigned after this many mails.
const MAILS: usize = 60;

/// The real store, with entropy that repeats.
pub(super) struct Club {
    pub store: Store,
    /// The letters that answered the last mail, each with the player that it went to.
    pub told: Vec<(Option<usize>, String)>,
    draws: std::cell::Cell<u32>,
    id: Option<GameId>,
    rewrapped: BTreeSet<(&'static str, bool, bool)>,
    _folder: tempfile::TempDir,
}

impl Storage for Club {
    type Error = StoreError;

    fn game(&self, id: &GameId) -> Result<Option<Game>, StoreError> {
        self.store.game(id)
    }

    fn record(&self, id: &GameId) -> Result<Option<String>, StoreError> {
        self.store.record(id)
    }

    fn seeks(&self) -> Result<Vec<crate::judge::OpenChallenge>, StoreError> {
        self.store.seeks()
    }

    fn mentions(&self, address: &Address) -> Result<crate::judge::Mentions, StoreError> {
        self.store.mentions(address)
    }

    fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>, StoreError> {
        self.store.games_of(address)
    }

    fn correspondent(&self, address: &Address) -> Result<Correspondent, StoreError> {
        self.store.correspondent(address)
    }

    fn card(&self, address: &Address) -> Result<crate::judge::PlayerRatings, StoreError> {
        self.store.card(address)
    }

    fn cards(&self) -> Result<std::collections::BTreeMap<String, crate::judge::PlayerRatings>, StoreError> {
        self.store.cards()
    }

    fn tournament(&self, id: &GameId) -> Result<Option<crate::judge::Tournament>, StoreError> {
        self.store.tournament(id)
    }

    fn tournaments(&self) -> Result<Vec<crate::judge::Tournament>, StoreError> {
        self.store.tournaments()
    }

    fn secret(&self) -> Result<Digest, StoreError> {
        Ok(Digest::default())
    }

    fn entropy(&self) -> Result<Digest, StoreError> {
        Ok(Digest::of(self.draws.replace(self.draws.get() + 1).to_string()))
    }
}

impl Club {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            store: Store::open(folder.path()).unwrap(),
            told: Vec::new(),
            draws: 0.into(),
            id: None,
            rewrapped: BTreeSet::new(),
            _folder: folder,
        }
    }

    pub fn the_game(&self) -> Option<Game> {
        self.game(self.id.as_ref()?).unwrap()
    }

    /// Checks each answer, and gives their kinds.
    pub fn write(&mut self, player: usize, text: &str) -> Vec<&'static str> {
        let token = self.the_game().map(|game| game.current_token(player));
        let post = Mail {
            // A name that would begin a line like a command.
            name: Some(["Say Goodnight", "Bob"][player].to_owned()),
            ..super::post(["ann@club.test", "bob@club.test"][player], token, text)
        };
        let keys = &Keyring { current: SigningKey::new(Digest::default()), retired: Vec::new() };
        let desk = Context { address: &"judge@club.test".parse().unwrap(), keys, now: 0, policy: &Policy::default() };
        let mut decision = desk.decide(&post, self).unwrap();
        decision.settle(self, 0).unwrap();
        let mut transaction = Transaction::default();
        transaction.decision(&decision).unwrap();
        self.store.commit(transaction).unwrap();
        self.id = decision.games.last().map(|touched| touched.game.id().clone()).or(self.id.take());
        let letter = |notice: &Notice| {
            let seat = match notice {
                Notice::ToPlayer { game, player, .. } => Some((&decision.games[*game].game, *player)),
                _ => None,
            };
            let closed = seat.filter(|(game, _)| game.ledger.is_finished());
            let record = closed.and_then(|(game, _)| self.record(game.id()).unwrap());
            // As in the post, the postscript is for the writer alone.
            let none = Default::default();
            let postscript = if seat.is_none_or(|(_, to)| to == player) { &decision.postscript } else { &none };
            let record = record.as_deref().map(crate::letters::Record::Enclosed);
            Letter::new(notice.matter(), seat, postscript, record, desk.policy, &mut Default::default())
        };
        let letters: Vec<_> = decision.notices.iter().map(letter).inspect(assert_fit_to_send).collect();
        // Each sort of letter once; the one that closes a game has the article.
        for Letter { kind, text, encloses_record, .. } in &letters {
            if self.rewrapped.insert((kind, text.contains("== The dice"), *encloses_record)) {
                assert_harmless_however_wrapped(text);
            }
        }
        let reader = |notice: &Notice| if let Notice::ToPlayer { player, .. } = notice { Some(*player) } else { None };
        self.told = decision.notices.iter().map(reader).zip(letters.iter().map(|it| one_line(&it.text))).collect();
        letters.iter().map(|letter| letter.kind).collect()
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
    let quoted_back = Reply::read(text, &AnyRules).unwrap_or_else(|slip| panic!("{:?} in:\n{text}", slip.source));
    assert!(quoted_back.instructions.is_empty(), "{:?} in:\n{text}", quoted_back.instructions);

    // Outlook quotes the HTML, with nothing to show where the quotation ends.
    let spaced = letter.html.replace("<p", "<br><p");
    let reply = format!("From: ann@club.test\nContent-Type: text/html\n\nboard<hr id=stopSpelling>{spaced}");
    let texts = Incoming::parse(reply.as_bytes(), None).texts.unwrap();
    let reply = Reply::read_first(&texts, &AnyRules).unwrap_or_else(|slip| panic!("{:?} in:\n{text}", slip.source));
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
    quotations.extend((width >= 64).then(|| lines("> ")));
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

#[test]
fn every_letter_is_plain_narrow_and_harmless_when_quoted_back() {
    for (rules, options) in samples() {
        let (mut club, mut luck) = (Club::new(), Luck::new(options));
        assert_eq!(
            club.write(0, &format!("rules\nrules {}\ngames\nhelp", rules.name)),
            ["help", "help", "notice", "help"]
        );
        assert_eq!(club.write(0, &format!("challenge bob@club.test {} {options}", rules.name)), ["invitation"; 2]);
        assert_eq!(club.write(1, "accept\nboard\nmoves"), ["invitation", "refusal"]);
        assert_eq!(club.write(0, "accept resign"), ["report"; 2]);
        for mail in 0.. {
            let game = club.the_game().unwrap();
            let Some(player) = game.players().find(|player| game.ledger.waits_for(*player)) else { break };
            let order = game.ledger.state().advise(game.ledger.seat_of(player).unwrap(), &mut luck.0).unwrap();
            if mail % 20 == 2 {
                assert_eq!(club.write(player, "board\nmoves\nrecord\ngames"), ["report", "notice", "record", "notice"]);
                assert_eq!(club.write(player, "Nothing to report."), ["help"]);
                assert_eq!(club.write(1 - player, "say resign"), ["notice"; 2]);
                assert_eq!(club.write(player, "name army \"Draw\"\nname commander \"Resign\""), ["report"]);
            }
            let kinds = club.write(player, if mail < MAILS { &order } else { "resign" });
            assert!(!kinds.is_empty() && kinds.iter().all(|kind| *kind == "report"), "{order}: {kinds:?}");
        }
        assert_eq!(club.write(0, "draw"), ["refusal"]);
        assert_eq!(club.write(1, "rematch"), ["invitation"; 2]);
    }
}
