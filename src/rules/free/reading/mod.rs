//! A mail in a free game, read whole.
//!
//! A ruling runs on until the next act. So a line that was meant to begin one, and does not, would go to the
//! wrong readers for good; whatever looks like such a line refuses the mail.

mod directions;
mod rolls;

use nom::{Offset, Parser};

use self::directions::Opening;
use super::act::Act;
use super::affair::Affair;
use super::cast::{Aliases, Cast, items};
use super::expression::Expression;
use crate::notation::lex::{self, any_word, word};
use crate::notation::text::looks_wrapped;
use crate::notation::{Clause, Cursor, Slip};
use crate::reason::{Reason, likeliest, reason};
use crate::rules::Seat;

const MOST_ACTS: usize = 300;
const COURTESIES: [&str; 16] = [
    "hi",
    "hello",
    "dear",
    "thanks",
    "thank you",
    "many thanks",
    "regards",
    "kind regards",
    "best",
    "all the best",
    "cheers",
    "yours",
    "sincerely",
    "good morning",
    "good evening",
    "please",
];

pub struct Reader<'a> {
    affair: &'a Affair,
    seat: Seat,
    pub aliases: Aliases<'a>,
    /// The names of the mail's attachments.
    pub files: Vec<String>,
    /// An orders file has comments, and may give a roll's faces.
    pub is_file: bool,
    /// With those that this very mail has added.
    tables: Vec<String>,
    units: Vec<String>,
}

/// One act, and how it was written.
pub struct Direction<'t> {
    pub act: Act,
    pub source: &'t str,
    /// The brackets as written, and the faces in them.
    pub faces: Option<(&'t str, Vec<u16>)>,
}

impl<'a> Reader<'a> {
    pub fn new(affair: &'a Affair, seat: Seat) -> Self {
        let units = affair.screened.roster.units().iter().map(|unit| unit.name().to_owned()).collect();
        Self { affair, seat, aliases: &[], files: Vec::new(), is_file: false, tables: affair.tables(), units }
    }

    /// `part` is the slice of `whole` to read. A player's prose comes back as his orders.
    pub fn read<'t>(&mut self, whole: &'t str, part: &'t str) -> Result<Vec<Direction<'t>>, Box<Slip>> {
        let mut lines: Vec<_> = part.lines().filter(|line| !(self.is_file && line.starts_with('#'))).collect();
        if self.cast().umpire().is_some_and(|umpire| umpire != self.seat) {
            return Ok(prose(part, &lines).into_iter().collect());
        }
        let (mut directions, mut stray) = (Vec::new(), Vec::new());
        lines.reverse();
        while let Some(line) = lines.pop() {
            let Some(opening) = self.opening(line.trim_start()).filter(|_| !line.starts_with(['#', '+'])) else {
                self.allow_stray(line).map_err(|reason| Slip::at(whole, line.trim(), reason))?;
                stray.push(line);
                continue;
            };
            let source = self.gather(whole, line.trim_start(), opening, &mut lines)?;
            if directions.len() == MOST_ACTS {
                return Err(Slip::at(whole, line, reason!("judge.too_many_commands", most = MOST_ACTS)));
            }
            directions.push(self.direction(whole, source, opening)?);
        }
        let note = directions::words(&stray.join("\n"));
        if self.cast().umpire().is_none() && !note.is_empty() {
            directions.insert(0, Direction { act: Act::Note(note), source: part.trim(), faces: None });
        }
        self.require_purposes(whole, &directions)?;
        Ok(directions)
    }

    /// Whether any line of it begins an act.
    pub fn finds_an_act(&self, text: &str) -> bool {
        text.lines().any(|line| self.opening(line.trim_start()).is_some())
    }

    /// Whether an attached file is one of tables, and so for the judge to read.
    pub fn is_of_tables(&self, text: &str) -> bool {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        first.is_some_and(|line| any_word(&["table", "secret table"])(line).is_ok() && self.opening(line).is_some())
    }

    fn cast(&self) -> &'a Cast {
        &self.affair.cast
    }

    /// Takes the lines that belong to the act which `first` begins. `lines` has the next last.
    fn gather<'t>(
        &self,
        whole: &'t str,
        first: &'t str,
        opening: Opening,
        lines: &mut Vec<&'t str>,
    ) -> Result<&'t str, Box<Slip>> {
        let (mut source, mut above) = (first.trim_end(), first);
        while let Some(ahead) = lines.iter().rev().position(|line| !line.trim().is_empty()) {
            let line = lines[lines.len() - 1 - ahead];
            let is_wrapped = ahead == 0 && looks_wrapped(above, line);
            let refuse = |reason| Err(Slip::at(whole, line.trim(), reason));
            // A comment in a file ends an act.
            let is_cut_off = whole[whole.offset(above) + above.len()..whole.offset(line)].contains('#');
            if self.opening(line.trim_start()).is_some_and(|_| !line.starts_with(['#', '+'])) {
                let is_unfinished = above.trim_end().ends_with(|c: char| c.is_alphabetic() || c == ',');
                if opening == Opening::Words && is_wrapped && is_unfinished && line.starts_with(char::is_lowercase) {
                    return refuse(reason!("free.maybe_wrapped"));
                }
                break;
            }
            let belongs = match opening {
                Opening::Words => true,
                Opening::Dice => is_wrapped || rolls::is_row(line),
                Opening::Line => is_wrapped,
            };
            if !belongs || is_cut_off {
                break;
            }
            if let Some(reason) = self.doubt(line) {
                return refuse(reason);
            }
            lines.truncate(lines.len() - 1 - ahead);
            (source, above) = (Cursor::new(whole).through(source, line.trim_end()), line);
        }
        Ok(source)
    }

    fn direction<'t>(&mut self, whole: &'t str, source: &'t str, opening: Opening) -> Result<Direction<'t>, Box<Slip>> {
        let clause = (self.is_file && opening == Opening::Dice).then(|| Clause::read(source, |_| false));
        let (text, faces) = clause.map_or((source, None), |clause| (clause.body, clause.faces));
        let first = text.lines().next().unwrap_or_default();
        if let Some(part) = self.buried_address(first.get(1..).unwrap_or_default()) {
            return Err(Slip::at(whole, part, reason!("free.run_together")));
        }
        let act = lex::read(text, |input| self.act(input)).required(text, || reason!("free.stray"));
        let act = act.map_err(|fault| Slip::new(whole, text, fault))?;
        match &act {
            Act::Table { name, .. } => self.tables.push(name.clone()),
            Act::Unit { name, .. } => self.units.push(name.clone()),
            _ => {}
        }
        Ok(Direction { act, source: text, faces })
    }

    /// At a table, whatever is no act is a note for the others. An umpire's would go to nobody.
    fn allow_stray(&self, line: &str) -> Result<(), Reason> {
        let writer = self.aliases.get(usize::from(self.seat.0)).map(|names| names.join(" ")).unwrap_or_default();
        match self.cast().umpire() {
            _ if line.trim().is_empty() || is_courtesy(line, &writer) => Ok(()),
            Some(_) => Err(self.doubt(line).unwrap_or_else(|| reason!("free.stray"))),
            None => self.doubt(line).map_or(Ok(()), Err),
        }
    }

    /// Why a line that begins no act may have been meant to.
    fn doubt(&self, line: &str) -> Option<Reason> {
        if line.starts_with("+ ") {
            return None;
        }
        let line = line.trim_start_matches(|c: char| c.is_whitespace() || "*_-\u{2022}".contains(c));
        let words: Vec<_> = line.split([' ', ':']).filter(|word| !word.is_empty()).take(4).collect();
        let is_like =
            |known: &str| words.first().is_some_and(|it| strsim::osa_distance(&it.to_lowercase(), known) <= 1);
        let has_dice = words.iter().take(3).any(|word| is_dice(word));
        let may_be_roll = self.opening(line) == Some(Opening::Dice) || words.first().is_some_and(|it| is_dice(it));
        if may_be_roll || (has_dice && ["roll", "secret", "throw"].into_iter().any(is_like)) {
            return Some(reason!("roll.maybe"));
        }
        self.cast().umpire()?;
        let head = line.split_once(':').map(|(head, _)| head).filter(|head| head.split_whitespace().count() <= 6);
        let is_addressed = head
            .is_some_and(|head| self.is_name(head) || head.split([' ', ',', '*']).any(|it| self.is_name(it)))
            || any_word(&["to", "tell", "brief"])(line)
                .is_ok_and(|(rest, ())| line.starts_with(char::is_uppercase) && self.begins_with_a_name(rest));
        let is_table = |word: &&str| likeliest(word, self.tables.iter().map(String::as_str)).is_some();
        let may_name_a_table = is_like("roll") && words.iter().skip(1).take(2).any(is_table);
        let is_misspelt = may_name_a_table
            || any_word(&["secret roll", "secret table"])(line).is_ok()
            || head.is_some() && ["truth", "unit", "override", "brief", "secret", "table"].into_iter().any(is_like);
        match () {
            () if line.starts_with('|') => Some(reason!("free.maybe_quoted")),
            () if is_addressed || is_misspelt || self.opening(line).is_some() => Some(reason!("free.doubtful")),
            () => self.buried_address(line).map(|_| reason!("free.run_together")),
        }
    }

    /// `To Red:` or `Truth:` in the middle of a line, as when a mail program has run two together.
    fn buried_address<'t>(&self, line: &'t str) -> Option<&'t str> {
        let mut starts = ["To ", "Brief ", "Truth:"].into_iter().flat_map(|word| line.match_indices(word));
        let is_address = |(at, word): &(usize, &str)| {
            let head = line[at + word.len()..].split_once(':').map(|(head, _)| head);
            word.ends_with(':')
                || head.is_some_and(|head| head.len() < 60 && items(head).any(|it| self.begins_with_a_name(it)))
        };
        starts.find(is_address).map(|(at, _)| &line[at..]).filter(|_| self.cast().umpire().is_some())
    }

    fn is_name(&self, text: &str) -> bool {
        (1..=60).contains(&text.len()) && self.cast().is_known(text, self.aliases)
    }

    fn begins_with_a_name(&self, text: &str) -> bool {
        let words: Vec<_> = text.split([' ', ',', ':']).filter(|word| !word.is_empty()).take(4).collect();
        (1..=words.len()).any(|count| self.is_name(words[..count].join(" ").trim_end_matches('.')))
    }

    /// Otherwise a player could say afterwards what the good roll was for.
    fn require_purposes(&self, whole: &str, directions: &[Direction]) -> Result<(), Box<Slip>> {
        let rolls = directions.iter().filter_map(|direction| match &direction.act {
            Act::Rolls { rolls, .. } => Some((direction.source, rolls.first()?)),
            _ => None,
        });
        let rolls: Vec<_> = rolls.collect();
        let has_note = directions.iter().any(|it| matches!(&it.act, Act::Note(note) if !is_courtesy(note, "")));
        let is_bare = |roll: &super::act::Roll| {
            roll.question.is_empty() && matches!(&roll.hazard, super::act::Hazard::Stakes(it) if it.rows().is_empty())
        };
        match rolls.iter().find(|(_, roll)| is_bare(roll)) {
            Some((source, _)) if !has_note => Err(Slip::at(whole, source, reason!("roll.what_for"))),
            _ => Ok(()),
        }
    }
}

/// Whether a line is a roll, in any game.
pub fn is_roll(line: &str) -> bool {
    word("roll")(line).is_ok_and(|(rest, ())| Expression::parse(rest).is_ok())
}

/// A greeting, or a signing off. `writer` is his name and address.
pub fn is_courtesy(line: &str, writer: &str) -> bool {
    let rest = any_word(&COURTESIES)(line).map_or(line, |(rest, ())| rest);
    let words: Vec<_> = rest.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_his = |word: &&str| writer.split(|c: char| !c.is_alphanumeric()).any(|his| his.eq_ignore_ascii_case(word));
    let is_polite =
        |word: &&str| ["judge", "galloper", "all", "wishes", "regards", "again"].contains(&&*word.to_lowercase());
    words.len() <= 4 && words.iter().all(|word| is_his(word) || is_polite(word))
}

/// `2d6`, but not the hex `D4`.
fn is_dice(word: &str) -> bool {
    let is_hex = word.starts_with('D') && !["D6", "D10", "D20", "D100"].contains(&word);
    !is_hex && !matches!(Expression::parse(word), Err(nom::Err::Error(_)))
}

fn prose<'t>(source: &'t str, lines: &[&str]) -> Option<Direction<'t>> {
    let text = tidy(lines.iter().copied());
    let act = match (word("question"), lex::gap, nom::character::complete::char(':')).parse(&*text) {
        Ok((question, _)) if !question.trim().is_empty() => Act::Question(question.trim().to_owned()),
        _ if text.is_empty() => return None,
        _ => Act::Orders(text.clone()),
    };
    Some(Direction { act, source: source.trim(), faces: None })
}

/// With no space at the end of a line, and no more than one blank line together.
fn tidy<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let mut lines: Vec<_> = lines.map(str::trim_end).collect();
    lines.dedup_by(|line, above| line.is_empty() && above.is_empty());
    lines.join("\n").trim().to_owned()
}
