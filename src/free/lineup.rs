//! The sides and players that the mail which opens a free game names.

use super::participants::items;
use crate::notation::lex::{any_word, word};
use crate::notation::text::{looks_wrapped, one_line, quote};
use crate::notation::{Address, Challenge, Cursor, Diagnostic, Header};
use crate::reason::{Reason, reason};
use crate::rules::RuleSet;

/// For a challenge that names players and no sides.
const COLOURS: [&str; 9] = ["Blue", "Red", "Green", "Yellow", "Black", "White", "Orange", "Purple", "Grey"];

pub struct Lineup<'a> {
    pub terms: Vec<Header>,
    /// The line that each term came from, if the opener wrote one.
    pub lines: Vec<Option<&'a str>>,
    /// In the order of the seats, less the opener's own.
    pub players: Vec<Address>,
}

impl<'a> Lineup<'a> {
    /// `refuse` points at the challenge's own line.
    pub fn read(
        rules: &RuleSet,
        challenge: &Challenge,
        body: &'a str,
        refuse: impl Fn(Reason) -> Box<Diagnostic>,
    ) -> Result<Self, Box<Diagnostic>> {
        let mut lineup = Self { terms: Vec::new(), lines: Vec::new(), players: Vec::new() };
        let mut cursor = Cursor::new(body);
        while !cursor.is_done() {
            let mut line = cursor.take_line().trim();
            // The addresses of a challenge may be wrapped.
            while word("challenge")(line).is_ok() && runs_on(line, cursor.peek_line()) {
                let more = cursor.take_line();
                line = cursor.through(line, more);
            }
            if let Some((_, title)) = Header::split(line).filter(|(key, _)| key.eq_ignore_ascii_case("title")) {
                lineup.add(Header::new("Title", quote(&one_line(title))), Some(line));
            } else if rules.has_umpire() && is_side(line) {
                while runs_on(line, cursor.peek_line()) {
                    let more = cursor.take_line();
                    line = cursor.through(line, more);
                }
                lineup.add_side(line).map_err(|reason| Diagnostic::at(body, line, reason))?;
            } else if let Some(reason) = misplaced(line, rules.has_umpire()) {
                return Err(Diagnostic::at(body, line, reason));
            }
        }
        let invited: Vec<_> = challenge.partners.iter().chain(&challenge.opponents).cloned().collect();
        if !rules.has_umpire() {
            lineup.add(Header::new("Players", invited.len() + 1), None);
        } else if lineup.players.is_empty() {
            for colour in COLOURS.iter().take(invited.len()) {
                lineup.add(Header::new("Side", colour), None);
            }
        } else {
            return match invited.iter().find(|address| !lineup.players.contains(address)) {
                Some(at) => Err(refuse(reason!("free.on_no_side", at))),
                None => Ok(lineup),
            };
        }
        Ok(Self { players: invited, ..lineup })
    }

    fn add(&mut self, term: Header, line: Option<&'a str>) {
        self.terms.push(term);
        self.lines.push(line);
    }

    /// `Side Blue: Ney ann@example.org, bob@example.org`
    fn add_side(&mut self, line: &'a str) -> Result<(), Reason> {
        let text = one_line(&line["side".len()..]);
        let (name, players) =
            text.trim_start_matches([':', ' ']).split_once(':').ok_or_else(|| reason!("free.side_line"))?;
        let mut parts = Vec::new();
        for at in items(players) {
            let words = at.split([' ', '<', '>', '(', ')', '[', ']', '"']).filter(|word| !word.is_empty());
            let (addresses, part): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('@'));
            let address =
                |word: &&str| word.trim_start_matches("mailto:").trim_end_matches('.').parse::<Address>().ok();
            let mut addresses: Vec<_> = addresses.iter().map(address).collect();
            // Some programs follow an address with its link.
            addresses.dedup();
            let [Some(address)] = &addresses[..] else { return Err(reason!("free.one_address", at)) };
            self.players.push(address.clone());
            parts.push(if part.is_empty() { "-".to_owned() } else { part.join(" ") });
        }
        self.add(Header::new("Side", quote(&format!("{}: {}", name.trim(), parts.join(", ")))), Some(line));
        Ok(())
    }
}

fn is_side(line: &str) -> bool {
    !line.starts_with('#') && word("side")(line).is_ok() && (line.contains(':') || line.contains('@'))
}

/// A line that would be passed over, though it was meant to be part of the game.
fn misplaced(line: &str, has_umpire: bool) -> Option<Reason> {
    let is_option = any_word(&["sealed", "private", "clock", "no clock"])(line).is_ok() && line.split(' ').count() <= 5;
    let is_act = super::is_roll(line) || (any_word(&["brief", "to", "unit"])(line).is_ok() && line.contains(':'));
    let is_player = has_umpire && line.contains('@') && word("challenge")(line).is_err();
    if is_option {
        Some(reason!("free.option_line"))
    } else if is_act {
        Some(reason!("free.too_early"))
    } else if is_player {
        Some(reason!("free.stray_player"))
    } else {
        None
    }
}

fn runs_on(line: &str, next: &str) -> bool {
    let last = line.rsplit('\n').next().unwrap_or(line);
    let is_unfinished = last.ends_with([',', ':']) || last.ends_with(" and") || looks_wrapped(last, next);
    is_unfinished
        && !next.replace("mailto:", "").contains(':')
        && next.contains('@')
        && any_word(&["side", "challenge"])(next).is_err()
}
