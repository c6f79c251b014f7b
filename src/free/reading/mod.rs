//! A mail in a free game, read whole.
//!
//! A ruling runs on until the next act. So a line that was meant to begin one, and does not, would go to the
//! wrong readers for good; whatever looks like such a line refuses the mail.

mod courtesy;
mod directions;
mod doubts;
mod rolls;

use nom::character::complete::{satisfy, space0};
use nom::combinator::opt;
use nom::{Offset, Parser};

pub use self::courtesy::{is_courtesy, is_sign_off};
use self::courtesy::{is_greeting, is_slight};
use self::directions::Opening;
use super::act::{Act, Hazard, Roll};
use super::affair::FreeGame;
use super::cast::{Aliases, Cast};
use super::expression::Expression;
use crate::notation::lex::{self, any_word, word};
use crate::notation::text::{looks_wrapped, one_line};
use crate::notation::{Clause, Cursor, Diagnostic};
use crate::reason::reason;
use crate::rules::Seat;

const MOST_ACTS: usize = 300;

pub struct Reader<'a> {
    affair: &'a FreeGame,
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
pub struct WrittenAct<'t> {
    pub act: Act,
    pub source: &'t str,
    /// The brackets as written, and the faces in them.
    pub faces: Option<(&'t str, Vec<u16>)>,
}

impl<'a> Reader<'a> {
    pub fn new(affair: &'a FreeGame, seat: Seat) -> Self {
        let units = affair.screened.roster.units().iter().map(|unit| unit.name().to_owned()).collect();
        Self { affair, seat, aliases: &[], files: Vec::new(), is_file: false, tables: affair.tables(), units }
    }

    /// `part` is the slice of `whole` to read. A player's prose comes back as his orders.
    pub fn read<'t>(&mut self, whole: &'t str, part: &'t str) -> Result<Vec<WrittenAct<'t>>, Box<Diagnostic>> {
        let mut lines: Vec<_> = part.lines().filter(|line| !(self.is_file && line.starts_with('#'))).collect();
        if self.cast().umpire().is_some_and(|umpire| umpire != self.seat) {
            return Ok(prose(part, &lines).into_iter().collect());
        }
        let writer = self.aliases.get(usize::from(self.seat.0)).map(|names| names.join(" ")).unwrap_or_default();
        let mut directions = Vec::new();
        let mut stray = Vec::new();
        let mut above = "";
        let mut is_signed = false;
        lines.reverse();
        while let Some(line) = lines.pop() {
            let refuse = |reason| Diagnostic::at(whole, line.trim(), reason);
            let Some((start, opening)) = self.beginning(line) else {
                is_signed |= !directions.is_empty() && is_sign_off(line, &writer);
                self.allow_stray(line, is_signed || is_courtesy(line, &writer)).map_err(refuse)?;
                stray.push(line);
                above = line;
                continue;
            };
            if ends_a_sentence(above, line) {
                return Err(refuse(reason!("free.maybe_wrapped")));
            } else if directions.len() == MOST_ACTS {
                return Err(refuse(reason!("judge.too_many_commands", most = MOST_ACTS)));
            }
            let source = self.gather(whole, start, opening, &mut lines)?;
            let mut direction = self.direction(whole, source, opening)?;
            // A label may stand above its roll.
            if let Some(roll) = bare_roll(&mut direction.act).filter(|_| above.trim_end().ends_with(':')) {
                roll.question = one_line(stray.pop().unwrap_or_default().trim_end().trim_end_matches(':'));
            }
            directions.push(direction);
            above = "";
        }
        // Otherwise a player could say afterwards what the good roll was for.
        let is_covered = self.cast().umpire().is_none() && stray.iter().any(|line| !is_slight(line));
        let mut bare = directions.iter_mut().filter_map(|it| bare_roll(&mut it.act).map(|_| it.source));
        if let Some(source) = bare.nth(is_covered.into()) {
            return Err(Diagnostic::at(whole, source, reason!("roll.what_for")));
        }
        let note = directions::words(&stray.join("\n"));
        if self.cast().umpire().is_none() && !note.is_empty() {
            directions.insert(0, WrittenAct { act: Act::Note(note), source: part.trim(), faces: None });
        }
        Ok(directions)
    }

    /// Whether any line of it begins an act.
    pub fn finds_an_act(&self, text: &str) -> bool {
        text.lines().any(|line| self.beginning(line).is_some())
    }

    /// Whether an attached file is one of tables, and so for the judge to read.
    pub fn is_of_tables(&self, text: &str) -> bool {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        first.is_some_and(|line| any_word(&["table", "secret table"])(line).is_ok() && self.opening(line).is_some())
    }

    fn cast(&self) -> &'a Cast {
        &self.affair.cast
    }

    /// The act that a line begins, if it does. At a table, rolls may be in a list.
    fn beginning<'t>(&self, line: &'t str) -> Option<(&'t str, Opening)> {
        let mut lead = (opt(lex::bullet), opt(word("please")));
        let start = if self.cast().umpire().is_none() { lead.parse(line).ok()?.0 } else { line }.trim_start();
        self.opening(start).filter(|_| !start.starts_with('#')).map(|opening| (start, opening))
    }

    /// Takes the lines that belong to the act which `first` begins. `lines` has the next last.
    fn gather<'t>(
        &self,
        whole: &'t str,
        first: &'t str,
        opening: Opening,
        lines: &mut Vec<&'t str>,
    ) -> Result<&'t str, Box<Diagnostic>> {
        let mut source = first.trim_end();
        let mut above = first;
        while let Some(ahead) = lines.iter().rev().position(|line| !line.trim().is_empty()) {
            let line = lines[lines.len() - 1 - ahead];
            let is_wrapped = ahead == 0 && looks_wrapped(above, line);
            let refuse = |reason| Err(Diagnostic::at(whole, line.trim(), reason));
            // A comment in a file ends an act.
            let is_cut_off = whole[whole.offset(above) + above.len()..whole.offset(line)].contains('#');
            if let Some((_, next)) = self.beginning(line) {
                // As in: His note reads: / To Keller: turn back.
                let is_cited =
                    next == Opening::Words && above.trim_end().ends_with(':') && source.matches(':').count() > 1;
                return match opening {
                    Opening::Words if ahead == 0 && ends_a_sentence(above, line) => {
                        refuse(reason!("free.maybe_wrapped"))
                    }
                    Opening::Words if is_cited => refuse(reason!("free.maybe_cited")),
                    _ => Ok(source),
                };
            }
            let belongs = match opening {
                Opening::Words => true,
                Opening::Dice => is_wrapped || rolls::is_row(line),
                Opening::Line => is_wrapped,
            };
            if !belongs || is_cut_off {
                break;
            }
            if let Some(reason) = self.doubt(line, is_wrapped, self.addressed_by(first)) {
                return refuse(reason);
            }
            lines.truncate(lines.len() - 1 - ahead);
            source = Cursor::new(whole).through(source, line.trim_end());
            above = line;
        }
        Ok(source)
    }

    fn direction<'t>(
        &mut self,
        whole: &'t str,
        source: &'t str,
        opening: Opening,
    ) -> Result<WrittenAct<'t>, Box<Diagnostic>> {
        let clause = (self.is_file && opening == Opening::Dice).then(|| Clause::read(source, |_| false));
        let (text, faces) = clause.map_or((source, None), |clause| (clause.body, clause.faces));
        let first = text.lines().next().unwrap_or_default();
        if let Some(part) = self.buried_address(first.get(1..).unwrap_or_default()) {
            return Err(Diagnostic::at(whole, part, reason!("free.run_together")));
        }
        let act = lex::read(text, |input| self.act(input)).required(text, || reason!("free.stray"));
        let act = act.map_err(|fault| Diagnostic::new(whole, text, fault))?;
        if let Some(reason) = self.doubt_of(&act) {
            return Err(Diagnostic::at(whole, text, reason));
        }
        match &act {
            Act::Table { name, .. } => self.tables.push(name.clone()),
            Act::Unit { name, .. } => self.units.push(name.clone()),
            _ => {}
        }
        Ok(WrittenAct { act, source: text, faces })
    }

    fn is_name(&self, text: &str) -> bool {
        (1..=60).contains(&text.len()) && self.cast().is_known(text, self.aliases)
    }

    fn begins_with_a_name(&self, text: &str) -> bool {
        let words: Vec<_> = text.split([' ', ',', ':']).filter(|word| !word.is_empty()).take(4).collect();
        (1..=words.len()).any(|count| self.is_name(words[..count].join(" ").trim_end_matches('.')))
    }
}

/// Whether a line is a roll, in any game.
pub fn is_roll(line: &str) -> bool {
    word("roll")(line).is_ok_and(|(rest, ())| Expression::parse(rest).is_ok())
}

/// Whether a line speaks of rolling some dice.
pub fn mentions_a_roll(line: &str) -> bool {
    let words: Vec<_> = line.split([' ', ',', ';']).filter(|word| !["", "a"].contains(word)).collect();
    words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case("roll") && is_dice(pair[1]))
}

/// `2d6`, but not the hex `D4`.
fn is_dice(word: &str) -> bool {
    let is_hex = word.starts_with('D') && !["D6", "D10", "D20", "D100"].contains(&word);
    !is_hex && !matches!(Expression::parse(word), Err(nom::Err::Error(_)))
}

/// One with neither purpose nor stakes.
fn bare_roll(act: &mut Act) -> Option<&mut Roll> {
    let Act::Rolls { rolls, .. } = act else { return None };
    let is_bare = |roll: &&mut Roll| matches!(&roll.hazard, Hazard::Stakes(stakes) if stakes.rows().is_empty());
    rolls.first_mut().filter(|roll| roll.question.is_empty()).filter(is_bare)
}

/// Whether `line` may be only the wrapped end of "... my chances in the" / "end game."
fn ends_a_sentence(above: &str, line: &str) -> bool {
    let is_unfinished = above.trim_end().ends_with(|c: char| c.is_alphabetic() || c == ',');
    is_unfinished && line.starts_with(char::is_lowercase) && looks_wrapped(above, line)
}

/// A player's mail. A question may come after a greeting, and mere thanks are no orders.
fn prose<'t>(source: &'t str, lines: &[&str]) -> Option<WrittenAct<'t>> {
    let text = tidy(lines.iter().copied());
    let mut asks = (word("question"), space0, satisfy(|c| c == ':' || lex::is_dash(c)));
    let act = match (asks.parse(&*text), text.lines().find(|line| !is_greeting(line))) {
        _ if text.is_empty() => return None,
        (Ok((question, _)), _) if !question.trim().is_empty() => Act::Question(question.trim().to_owned()),
        (_, Some(first)) if asks.parse(first).is_err() => Act::Orders(text.clone()),
        _ => Act::Question(text.clone()),
    };
    Some(WrittenAct { act, source: source.trim(), faces: None })
}

/// With no space at the end of a line, and no more than one blank line together.
fn tidy<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let mut lines: Vec<_> = lines.map(str::trim_end).collect();
    lines.dedup_by(|line, above| line.is_empty() && above.is_empty());
    lines.join("\n").trim().to_owned()
}
