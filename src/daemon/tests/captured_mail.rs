//! Mail that real programs wrote, and awkward mail, each sent into a live game.
//!
//! A capture is held against a twin game with the same dice, which is sent just what was typed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use mail_parser::{MessageParser, MimeHeaders};

use super::{ANN, BOB, Club, Draft, Letter, game_id};
use crate::dice::Digest;
use crate::judge::Token;
use crate::mail::Incoming;
use crate::notation::text::one_line;

/// By name. Anything but a mail or `typed.json` is a mistake.
fn mails_in(folder: &str) -> BTreeMap<String, String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mail").join(folder);
    let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let read = |name: String| {
        assert!(name.ends_with(".eml"), "{name}");
        let mail = fs::read_to_string(folder.join(&name)).unwrap();
        (name, mail)
    };
    names.filter(|name| name != "typed.json").map(read).collect()
}

/// The lines that were typed into each capture.
fn typed() -> BTreeMap<String, Vec<String>> {
    serde_json::from_str(include_str!("../../../tests/mail/captured/typed.json")).unwrap()
}

/// Of the judged games in which the captures were made.
fn rules() -> String {
    typed()["mutt-challenge.eml"][0].split(' ').nth(2).unwrap().to_owned()
}

/// A game that waits for the mail under test.
struct Table {
    club: Club,
    player: String,
}

/// What one mail led to.
struct Outcome {
    letters: Vec<Letter>,
    /// The entries that the record gained, on one line.
    entered: String,
}

impl Table {
    /// One in which `typed` is a fit thing to send.
    fn set_for(player: &str, typed: &str) -> Self {
        let table = Self { club: Club::seeded(), player: player.to_owned() };
        let first = typed.split([' ', '\n']).next().unwrap();
        match first {
            "challenge" => {}
            _ if typed.contains("snow on the road") => table.challenge("dice"),
            "accept" => table.challenge(&format!("{} skirmish as white", rules())),
            "deploy" => table.begin(&format!("{} skirmish as white", rules())),
            _ if first == "table" || typed.contains("roll ") => table.begin("dice"),
            "fire" => table.fight("archer d7", "d12", &["d7-d8", "d8-d9", "d9-d10"].map(String::from)),
            "plan" => table.fight("horse e7 f7 g7 h7 i7 k7 l7 m7 n7 o7 p7", "a18", &[]),
            _ if typed.contains("plan ") => table.fight("horse e7 f7 g7", "a18", &[]),
            _ => table.ride_for(first),
        }
        table
    }

    #[track_caller]
    fn write(&self, from: &str, text: &str) {
        let letters = self.club.exchange(&self.club.next_mail(from, text));
        assert!(letters.iter().all(|letter| letter.kind != "refusal"), "{text}: {letters:?}");
    }

    fn challenge(&self, terms: &str) {
        self.write(&self.player, &format!("challenge {BOB} {terms}"));
    }

    fn begin(&self, terms: &str) {
        self.challenge(terms);
        self.write(&self.player, "accept one");
        self.write(BOB, "accept two");
    }

    /// Brings a horse to the square that the move leaves, and puts an enemy on any that it attacks.
    fn ride_for(&self, order: &str) {
        let (from, to) = order.split_once(['-', 'x']).unwrap();
        let (file, rank) = (&from[..1], from[1..].parse::<u8>().unwrap());
        let start = rank.min(6 + rank % 2);
        let moves: Vec<_> = (start..rank).step_by(2).map(|at| format!("{file}{at}-{file}{}", at + 2)).collect();
        self.fight(&format!("horse {file}{start}"), if order.contains('x') { to } else { "a18" }, &moves);
    }

    /// White makes these moves, while Black walks down the edge of the board.
    fn fight(&self, white: &str, black: &str, moves: &[String]) {
        self.begin(&format!("{} as white", rules()));
        self.write(&self.player, &format!("deploy foot a1, {white}"));
        self.write(BOB, &format!("deploy foot r18 {black}"));
        let mut walk = (1..18).rev().map(|rank| format!("r{}-r{rank}", rank + 1));
        let mut answer = || {
            if self.club.latest(BOB).is_waiting {
                self.write(BOB, &walk.next().unwrap());
            }
        };
        answer();
        for order in moves {
            self.write(&self.player, order);
            answer();
        }
    }

    /// Sends a mail with the live game's reply code in place of its own.
    fn send(&self, mail: &str, is_reply: bool) -> Outcome {
        let mut mail = mail.to_owned();
        let mut before = 0;
        if is_reply {
            let latest = self.club.latest(&self.player);
            let threading = Incoming::threading_in(mail.as_bytes());
            mail = match threading.iter().find_map(|text| Token::find_in(text).next()) {
                Some(old) => mail.replace(&old.to_string(), latest.token()),
                None => mail.replacen("Subject: Re: game", &format!("Subject: Re: game [{}]", latest.token()), 1),
            };
            before = self.club.record_of(&game_id(&latest)).len();
        }
        self.club.post(mail);
        let letters = self.club.collect();
        let record = self.club.record_of(&game_id(&self.club.latest(&self.player)));
        Outcome { letters, entered: one_line(&record[before..]) }
    }
}

impl Outcome {
    /// Less the remark that a signature was not passed on.
    fn told(&self) -> Vec<String> {
        let told = |letter: &Letter| {
            let paragraphs = letter.text.split("\n\n").map(one_line).filter(|it| !it.contains("for a signature"));
            format!("{} to {}: {}", letter.kind, letter.to, paragraphs.collect::<Vec<_>>().join(" "))
        };
        self.letters.iter().map(told).collect()
    }

    fn is_refusal(&self) -> bool {
        self.letters.iter().any(|letter| ["refusal", "help"].contains(&&*letter.kind))
    }

    /// Whether the record or a letter shows that a typed line was acted on.
    fn shows(&self, line: &str) -> bool {
        let all = format!("{} {}", self.entered, self.told().join(" ").replace(" | ", " "));
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        match verb {
            "accept" => self.entered.contains(&Digest::of(rest).to_string()),
            "challenge" => self.letters.iter().any(|letter| letter.kind == "invitation"),
            // A deployment is sealed until the other is in.
            "deploy" | "archer" => !self.entered.is_empty(),
            "fire" | "draw" | "over" | "table" => self.entered.contains(verb),
            "roll" => {
                // The record spells totals in its own way.
                let mut words = rest.split([' ', ';']).filter(|word| !["8+", "else"].contains(word));
                words.all(|word| self.entered.contains(word))
            }
            "plan" => all.contains(rest.rsplit(' ').next().unwrap()),
            "say" | "Title:" => all.contains(rest),
            _ => all.contains(line),
        }
    }
}

/// What was done for the capture that was not typed, or the other way about.
fn fault_in(mail: &str, typed: &[String]) -> Option<String> {
    let parsed = MessageParser::default().parse(mail).unwrap();
    let sender = parsed.from().unwrap().first().unwrap();
    let player = sender.address().unwrap();
    let text = typed.join("\n");
    let mut plain = Draft::new(player, &text).with_subject(parsed.subject().unwrap());
    plain.name = sender.name().unwrap_or_default().to_owned();
    plain.is_vouched_for = false;
    // The one file that was attached to any of them.
    if let Some(log) = parsed.attachments().find(|file| file.attachment_name() == Some("turn1.vlog")) {
        plain = plain.attach("turn1.vlog", log.contents());
    }
    let plain = String::from_utf8(plain.to_bytes()).unwrap();
    let is_reply = !text.starts_with("challenge");
    let [captured, wanted] = [mail, &plain].map(|mail| Table::set_for(player, &text).send(mail, is_reply));
    if captured.is_refusal() {
        Some(format!("refused: {:?}", captured.letters))
    } else if let Some(line) = typed.iter().find(|line| !captured.shows(line)) {
        Some(format!("nothing came of {line:?}: {}", captured.entered))
    } else if captured.entered != wanted.entered {
        Some(format!("entered {}\n  and not {}", captured.entered, wanted.entered))
    } else {
        let (told, wanted) = (captured.told(), wanted.told());
        (told != wanted).then(|| format!("sent {told:?}\n  and not {wanted:?}"))
    }
}

#[test]
fn every_capture_is_done_as_it_was_typed() {
    let typed = typed();
    let mails = mails_in("captured");
    assert_eq!(Vec::from_iter(mails.keys()), Vec::from_iter(typed.keys()));
    let faults = mails.iter().filter_map(|(name, mail)| Some(format!("{name}: {}", fault_in(mail, &typed[name])?)));
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{} of {}:\n{}", faults.len(), mails.len(), faults.join("\n"));
}

/// Most were sent in judged games, which pass over any prose that a program adds.
#[test]
fn no_capture_has_more_prose_or_files_than_its_writer_gave_it() {
    let typed = typed();
    let words = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
    for (name, mail) in mails_in("captured") {
        let texts = Incoming::parse(mail.as_bytes(), None).texts.unwrap();
        // There `typed.json` has the deployment that the diagram shows.
        let diagram = format!("deploy {0} HHH K {0}", "abcdefghijklmnopqr");
        let wanted = if name.contains("pasted-diagram") { diagram } else { typed[&name].concat() };
        // And it leaves out a greeting.
        let prose = words(&texts.prose).replace("Hello", "").replace("CheersAnn", "");
        assert_eq!((prose, texts.doubtful_prose), (words(&wanted), None), "{name}");
        assert!(texts.attachments.iter().all(|file| file.name == "turn1.vlog"), "{name}");
    }
}

/// Each says in its `X-Right-Result` what may come of it. Here is the one that does: `None` for a question.
#[test]
fn every_awkward_mail_has_its_right_result() {
    let results = BTreeMap::from([
        ("read-attribution-with-blank-line.eml", None),
        ("read-attribution-without-colon.eml", None),
        ("read-bar-quotation.eml", Some("c2-c4")),
        ("read-below-indented-quotation.eml", Some("c2-c4")),
        ("read-under-empty-attribution.eml", Some("c2-c4")),
        ("table-own-mail-bold-headers.eml", Some("I forgot one.\nroll d6 rally")),
        ("table-own-mail-original-message.eml", None),
        ("table-own-mail-unmarked.eml", Some("I forgot one.\nroll d6 rally")),
        ("table-picture-in-quotation.eml", Some("roll d8 bridge")),
        ("table-signature-icons.eml", Some("roll d6 mill\n\nAnn")),
    ]);
    let mails = mails_in("awkward");
    assert_eq!(Vec::from_iter(mails.keys()), Vec::from_iter(results.keys()));
    for (name, mail) in &mails {
        let send = |mail: &str| {
            Table::set_for(ANN, if name.starts_with("table") { "roll d6" } else { "c2-c4" }).send(mail, true)
        };
        let outcome = send(mail);
        if let Some(typed) = results[&**name] {
            let wanted = send(&format!("From: Ann <{ANN}>\nSubject: Re: game\n\n{typed}\n"));
            assert!(!outcome.is_refusal() && !outcome.entered.is_empty(), "{name}: {:?}", outcome.letters);
            assert_eq!(outcome.entered, wanted.entered, "{name}");
        } else {
            assert_eq!((&*outcome.entered, outcome.letters.len()), ("", 1), "{name}");
            outcome.letters[0].expect("refusal", "cannot tell whether you wrote it");
        }
    }
}
