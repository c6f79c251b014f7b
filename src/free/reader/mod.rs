//! A mail in a free game, read whole.
//!
//! A ruling runs on until the next act. So a line that was meant to begin one, and does not, would go to the
//! wrong readers for good; whatever looks like such a line refuses the mail.

mod acts;
mod greetings;
mod known_names;
mod near_misses;
mod rolls;
mod tidy_prose;

use nom::character::complete::{satisfy, space0};
use nom::combinator::opt;
use nom::{Offset, Parser};

use self::acts::ActKind;
pub use self::greetings::{is_courtesy, is_sign_off};
use self::greetings::{is_greeting, is_slight};
use self::known_names::KnownNames;
pub use self::rolls::{is_roll, mentions_a_roll};
use super::act::{Act, Roll, RollKind};
use super::game::FreeGame;
use super::participants::{Aliases, Participants};
use crate::notation::lex::{self, any_word, word};
use crate::notation::text::{looks_wrapped, one_line};
use crate::notation::{Clause, Cursor, Diagnostic};
use crate::reason::reason;
use crate::rules::Seat;

const MOST_ACTS: usize = 300;

pub struct Reader<'a> {
    game: &'a FreeGame,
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
    pub fn new(game: &'a FreeGame, seat: Seat) -> Self {
        let units = game.secrets.roster.units().iter().map(|unit| unit.name().to_owned()).collect();
        Self { game, seat, aliases: &[], files: Vec::new(), is_file: false, tables: game.tables(), units }
    }

    /// `part` is the slice of `whole` to read. A player's prose comes back as his orders.
    pub fn read<'t>(&mut self, whole: &'t str, part: &'t str) -> Result<Vec<WrittenAct<'t>>, Box<Diagnostic>> {
        let mut lines: Vec<_> = part.lines().filter(|line| !(self.is_file && line.starts_with('#'))).collect();
        if self.participants().umpire().is_some_and(|umpire| umpire != self.seat) {
            return Ok(players_act(part, &lines).into_iter().collect());
        }
        let writer = self.aliases.get(usize::from(self.seat.0)).map(|names| names.join(" ")).unwrap_or_default();
        let mut written = Vec::new();
        let mut stray = Vec::new();
        let mut above = "";
        let mut is_signed = false;
        lines.reverse();
        while let Some(line) = lines.pop() {
            let refuse = |reason| Diagnostic::at(whole, line.trim(), reason);
            let Some((start, act_kind)) = self.beginning(line) else {
                is_signed |= !written.is_empty() && is_sign_off(line, &writer);
                near_misses::allow_stray(&self.known(), line, is_signed || is_courtesy(line, &writer))
                    .map_err(refuse)?;
                stray.push(line);
                above = line;
                continue;
            };
            if ends_a_sentence(above, line) {
                return Err(refuse(reason!("free.maybe_wrapped")));
            } else if written.len() == MOST_ACTS {
                return Err(refuse(reason!("judge.too_many_commands", most = MOST_ACTS)));
            }
            let source = self.gather(whole, start, act_kind, &mut lines)?;
            let mut written_act = self.written_act(whole, source, act_kind)?;
            // A label may stand above its roll.
            if let Some(roll) = bare_roll(&mut written_act.act).filter(|_| above.trim_end().ends_with(':')) {
                roll.question = one_line(stray.pop().unwrap_or_default().trim_end().trim_end_matches(':'));
            }
            written.push(written_act);
            above = "";
        }
        // Otherwise a player could say afterwards what the good roll was for.
        let is_covered = self.participants().umpire().is_none() && stray.iter().any(|line| !is_slight(line));
        let mut bare = written.iter_mut().filter_map(|it| bare_roll(&mut it.act).map(|_| it.source));
        if let Some(source) = bare.nth(is_covered.into()) {
            return Err(Diagnostic::at(whole, source, reason!("roll.what_for")));
        }
        let note = tidy_prose::words(&stray.join("\n"));
        if self.participants().umpire().is_none() && !note.is_empty() {
            written.insert(0, WrittenAct { act: Act::Note(note), source: part.trim(), faces: None });
        }
        Ok(written)
    }

    /// Whether any line of it begins an act.
    pub fn finds_an_act(&self, text: &str) -> bool {
        text.lines().any(|line| self.beginning(line).is_some())
    }

    /// Whether an attached file is one of tables, and so for the judge to read.
    pub fn is_of_tables(&self, text: &str) -> bool {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        first.is_some_and(|line| {
            any_word(&["table", "secret table"])(line).is_ok() && acts::act_kind(&self.known(), line).is_some()
        })
    }

    fn known(&self) -> KnownNames<'_> {
        let Self { aliases, files, tables, units, .. } = self;
        KnownNames { participants: self.participants(), aliases, files, tables, units }
    }

    fn participants(&self) -> &'a Participants {
        &self.game.participants
    }

    /// The act that a line begins, if it does. At a table, rolls may be in a list.
    fn beginning<'t>(&self, line: &'t str) -> Option<(&'t str, ActKind)> {
        let mut lead = (opt(lex::bullet), opt(word("please")));
        let start = if self.participants().umpire().is_none() { lead.parse(line).ok()?.0 } else { line }.trim_start();
        acts::act_kind(&self.known(), start).filter(|_| !start.starts_with('#')).map(|act_kind| (start, act_kind))
    }

    /// Takes the lines that belong to the act which `first` begins. `lines` has the next last.
    fn gather<'t>(
        &self,
        whole: &'t str,
        first: &'t str,
        act_kind: ActKind,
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
                    next == ActKind::Words && above.trim_end().ends_with(':') && source.matches(':').count() > 1;
                return match act_kind {
                    ActKind::Words if ahead == 0 && ends_a_sentence(above, line) => {
                        refuse(reason!("free.maybe_wrapped"))
                    }
                    ActKind::Words if is_cited => refuse(reason!("free.maybe_cited")),
                    _ => Ok(source),
                };
            }
            let belongs = match act_kind {
                ActKind::Words => true,
                ActKind::Dice => is_wrapped || rolls::is_row(line),
                ActKind::Line => is_wrapped,
            };
            if !belongs || is_cut_off {
                break;
            }
            if let Some(reason) =
                near_misses::doubt(&self.known(), line, is_wrapped, near_misses::addressed_by(&self.known(), first))
            {
                return refuse(reason);
            }
            lines.truncate(lines.len() - 1 - ahead);
            source = Cursor::new(whole).through(source, line.trim_end());
            above = line;
        }
        Ok(source)
    }

    fn written_act<'t>(
        &mut self,
        whole: &'t str,
        source: &'t str,
        act_kind: ActKind,
    ) -> Result<WrittenAct<'t>, Box<Diagnostic>> {
        let clause = (self.is_file && act_kind == ActKind::Dice).then(|| Clause::read(source, |_| false));
        let (text, faces) = clause.map_or((source, None), |clause| (clause.body, clause.faces));
        let first = text.lines().next().unwrap_or_default();
        if let Some(part) = near_misses::buried_address(&self.known(), first.get(1..).unwrap_or_default()) {
            return Err(Diagnostic::at(whole, part, reason!("free.run_together")));
        }
        let act = lex::read(text, |input| acts::act(&self.known(), input)).required(text, || reason!("free.stray"));
        let act = act.map_err(|error| Diagnostic::new(whole, text, error))?;
        if let Some(reason) = near_misses::doubt_of(&self.known(), &act) {
            return Err(Diagnostic::at(whole, text, reason));
        }
        match &act {
            Act::Table { name, .. } => self.tables.push(name.clone()),
            Act::Unit { name, .. } => self.units.push(name.clone()),
            _ => {}
        }
        Ok(WrittenAct { act, source: text, faces })
    }
}

/// One with neither purpose nor outcomes.
fn bare_roll(act: &mut Act) -> Option<&mut Roll> {
    let Act::Rolls { rolls, .. } = act else { return None };
    let is_bare =
        |roll: &&mut Roll| matches!(&roll.kind, RollKind::Written(outcome_table) if outcome_table.rows().is_empty());
    rolls.first_mut().filter(|roll| roll.question.is_empty()).filter(is_bare)
}

/// Whether `line` may be only the wrapped end of "... my chances in the" / "end game."
fn ends_a_sentence(above: &str, line: &str) -> bool {
    let is_unfinished = above.trim_end().ends_with(|c: char| c.is_alphabetic() || c == ',');
    is_unfinished && line.starts_with(char::is_lowercase) && looks_wrapped(above, line)
}

/// A player's mail. A question may come after a greeting, and mere thanks are no orders.
fn players_act<'t>(source: &'t str, lines: &[&str]) -> Option<WrittenAct<'t>> {
    let text = tidy_prose::tidy(lines.iter().copied());
    if text.is_empty() {
        return None;
    }
    let mut asks = (word("question"), space0, satisfy(|c| c == ':' || lex::is_dash(c)));
    let act = match (asks.parse(&*text), text.lines().find(|line| !is_greeting(line))) {
        (Ok((question, _)), _) if !question.trim().is_empty() => Act::Question(question.trim().to_owned()),
        (_, Some(first)) if asks.parse(first).is_err() => Act::Orders(text.clone()),
        _ => Act::Question(text.clone()),
    };
    Some(WrittenAct { act, source: source.trim(), faces: None })
}
