//! A mail in a free game, read whole.
//!
//! A ruling runs on until the next act. So a line that was meant to begin one, and does not, would go to the
//! wrong readers for good; whatever looks like such a line refuses the mail.
//!
//! A roll is read by `rolls`, into a `draft`: its dice by `beside_dice`, then its `purpose` and its `stakes`. Those
//! use the small parsers of `adjustments`, `modifiers` and `dice_words`.

mod acts;
mod adjustments;
mod beside_dice;
mod dice_words;
mod doubt;
mod draft;
mod extent;
mod greetings;
mod known_names;
mod loose_dice;
mod modifiers;
mod near_misses;
mod purpose;
mod repeats;
mod rolls;
mod secrecy;
mod stakes;
mod tidy_prose;

use nom::character::complete::{satisfy, space0};
use nom::combinator::opt;
use nom::{Offset, Parser};

use self::acts::ActKind;
use self::doubt::Doubt;
use self::extent::{beginning, ends_a_sentence};
pub use self::greetings::{is_courtesy, is_sign_off};
use self::greetings::{is_greeting, is_slight};
use self::known_names::KnownNames;
use self::loose_dice::RollInMail;
use self::repeats::Repeats;
pub use self::rolls::{is_roll, mentions_a_roll};
use super::act::{Act, Roll, RollKind};
use super::check::check_version;
use super::game::FreeGame;
use super::participants::{Aliases, Participants};
use crate::notation::lex::{self, any_word, word};
use crate::notation::text::one_line;
use crate::notation::{Clause, Diagnostic, is_an_afterthought};
use crate::reason::reason;
use crate::rules::Seat;

const MOST_ACTS: usize = 300;

#[derive(Clone)]
pub struct Reader<'a> {
    game: &'a FreeGame,
    seat: Seat,
    pub aliases: Aliases<'a>,
    /// The names of the mail's attachments.
    pub files: Vec<String>,
    /// An orders file has comments, and may give a roll's faces.
    pub is_file: bool,
    /// As 0.1.0 read, for the audit of its games: only notation is dice, and a purpose or a note is only words.
    pub is_literal: bool,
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
        Self {
            game,
            seat,
            aliases: &[],
            files: Vec::new(),
            is_file: false,
            is_literal: false,
            tables: game.tables(),
            units,
        }
    }

    /// `part` is the slice of `whole` to read. A player's prose comes back as his orders.
    pub fn read<'t>(&mut self, whole: &'t str, part: &'t str) -> Result<Vec<WrittenAct<'t>>, Box<Diagnostic>> {
        let unread = self.clone();
        self.read_once(whole, part).map_err(|mut diagnostic| {
            if !unread.guess_reads(whole, part, &diagnostic) {
                diagnostic.guess = None;
            }
            diagnostic
        })
    }

    /// Whether the guess can be read in its place. A later line may have a doubt of its own.
    fn guess_reads(mut self, whole: &str, part: &str, diagnostic: &Diagnostic) -> bool {
        let Some(guess) = &diagnostic.guess else { return false };
        let place = diagnostic.line - 1 - whole[..whole.offset(part)].matches('\n').count();
        let swapped = part.lines().enumerate().map(|(at, line)| if at == place { guess.as_str() } else { line });
        let swapped = swapped.collect::<Vec<_>>().join("\n");
        let next = match self.read_once(&swapped, &swapped) {
            Ok(written) => return written.iter().all(|it| check_version(self.game, &it.act).is_ok()),
            Err(next) => next,
        };
        let lines_between = next.line.saturating_sub(place + guess.lines().count());
        let is_of_the_same_act = stakes::is_row(&next.source) || (lines_between == 1 && next.guess.is_none());
        lines_between > 0 && !is_of_the_same_act
    }

    fn read_once<'t>(&mut self, whole: &'t str, part: &'t str) -> Result<Vec<WrittenAct<'t>>, Box<Diagnostic>> {
        let mut lines: Vec<_> = part.lines().filter(|line| !(self.is_file && line.starts_with('#'))).collect();
        if self.participants().umpire().is_some_and(|umpire| umpire != self.seat) {
            return Ok(players_act(part, &lines).into_iter().collect());
        }
        let writer = self.aliases.get(usize::from(self.seat.0)).map(|names| names.join(" ")).unwrap_or_default();
        let mut written = Vec::new();
        let mut stray = Vec::new();
        let mut beside_rolls = Vec::new();
        let mut above = "";
        let mut is_signed = false;
        lines.reverse();
        while let Some(line) = lines.pop() {
            let refuse = |reason| Diagnostic::at(whole, line.trim(), reason);
            let Some((start, act_kind)) = beginning(&self.known(), line) else {
                is_signed |= !written.is_empty() && is_sign_off(line, &writer);
                let is_courtesy = is_signed || is_courtesy(line, &writer);
                let is_below_a_roll = written.iter().any(|it: &WrittenAct| matches!(it.act, Act::Rolls { .. }));
                if is_below_a_roll && !self.is_literal && !line.starts_with("+ ") && is_an_afterthought(line) {
                    return Err(refuse(reason!("roll.afterthought")));
                }
                near_misses::allow_stray(&self.known(), line, is_courtesy, ends_a_sentence(above, line))
                    .map_err(|doubt| doubt.in_mail(whole))?;
                stray.push(line);
                beside_rolls.push(line);
                above = line;
                continue;
            };
            if ends_a_sentence(above, line) {
                return Err(refuse(reason!("free.maybe_wrapped")));
            } else if written.len() >= MOST_ACTS {
                return Err(refuse(reason!("judge.too_many_commands", most = MOST_ACTS)));
            }
            let source = extent::gather(&self.known(), whole, start, act_kind, &mut lines, &writer)
                .map_err(|doubt| doubt.in_mail(whole))?;
            let (mut written_act, repeats) = self.written_act(whole, source, act_kind)?;
            // A label may stand above its roll.
            if let Some(roll) = bare_roll(&mut written_act.act).filter(|_| above.trim_end().ends_with(':')) {
                roll.question = one_line(stray.pop().unwrap_or_default().trim_end().trim_end_matches(':'));
            }
            written.extend(repeated(written_act, &repeats));
            above = "";
        }
        if let Some(doubt) = loose_dice::unclaimed_modifier(whole, &beside_rolls, &rolls_in(&written))
            && !self.is_literal
        {
            return Err(doubt.in_mail(whole));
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
        text.lines().any(|line| beginning(&self.known(), line).is_some())
    }

    /// Takes whatever word follows "roll" for a table, for a mail that may have been judged when there were more.
    pub fn assume_tables_named_in(&mut self, text: &str) {
        let after_verb = |line| Some(any_word(&["roll on", "roll", "secret roll"])(loose_dice::unmarked(line)).ok()?.0);
        let names = text.lines().filter_map(after_verb).filter_map(|rest| rolls::table_name(rest).ok());
        self.tables.extend(names.map(|(_, name)| name));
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
        KnownNames { participants: self.participants(), aliases, files, tables, units, is_literal: self.is_literal }
    }

    fn participants(&self) -> &'a Participants {
        &self.game.participants
    }

    /// With what tells apart the repeats of a roll.
    fn written_act<'t>(
        &mut self,
        whole: &'t str,
        source: &'t str,
        act_kind: ActKind,
    ) -> Result<(WrittenAct<'t>, Repeats), Box<Diagnostic>> {
        let has_dice = matches!(act_kind, ActKind::Roll | ActKind::Table);
        let clause = (self.is_file && has_dice).then(|| Clause::read(source, |_| false));
        let (text, faces) = clause.map_or((source, None), |clause| (clause.body, clause.faces));
        let first = text.lines().next().unwrap_or_default();
        if let Some(part) = near_misses::buried_address(&self.known(), first.get(1..).unwrap_or_default()) {
            return Err(Diagnostic::at(whole, part, reason!("free.run_together")));
        }
        let (act, repeats) = if has_dice {
            self.roll_or_table(text, act_kind).map_err(|doubt| doubt.in_mail(whole))?
        } else {
            let act = lex::read(text, |input| acts::act(&self.known(), input)).required(text, || reason!("free.stray"));
            (act.map_err(|error| Diagnostic::new(whole, text, error))?, Repeats::Once)
        };
        if let Some(reason) = near_misses::doubt_of(&self.known(), &act) {
            return Err(Diagnostic::at(whole, text, reason));
        }
        match &act {
            Act::Table { name, .. } => self.tables.push(name.clone()),
            Act::Unit { name, .. } => self.units.push(name.clone()),
            _ => {}
        }
        Ok((WrittenAct { act, source: text, faces }, repeats))
    }

    fn roll_or_table<'t>(&self, text: &'t str, act_kind: ActKind) -> Result<(Act, Repeats), Doubt<'t>> {
        let verb = (opt(word("secret")), any_word(&["roll", "table"])).parse(text);
        let (rest, (secret, ())) = verb.map_err(|_| Doubt::new(text, reason!("roll.what")))?;
        let is_secret = secret.is_some();
        if act_kind == ActKind::Table {
            return Ok((rolls::table(rest, is_secret)?, Repeats::Once));
        }
        let (roll, repeats) = rolls::roll(&self.known(), rest)?;
        Ok((Act::Rolls { is_secret, rolls: vec![roll] }, repeats))
    }
}

/// Each repeat is a throw of its own, so that throws and rolls keep the same numbers. Faces that are given by hand
/// are for them all.
fn repeated<'t>(written: WrittenAct<'t>, repeats: &Repeats) -> Vec<WrittenAct<'t>> {
    let WrittenAct { act: Act::Rolls { is_secret, rolls }, source, faces } = written else { return vec![written] };
    let rolls = rolls.iter().flat_map(|roll| repeats.of(roll));
    let act = |rolls| WrittenAct { act: Act::Rolls { is_secret, rolls }, source, faces: faces.clone() };
    if faces.is_some() { vec![act(rolls.collect())] } else { rolls.map(|roll| act(vec![roll])).collect() }
}

fn rolls_in<'t>(written: &[WrittenAct<'t>]) -> Vec<RollInMail<'t>> {
    let in_mail = |written: &WrittenAct<'t>| {
        let Act::Rolls { rolls, .. } = &written.act else { return None };
        let modifier = match &rolls.first()?.kind {
            RollKind::Written(outcome_table) => outcome_table.dice().modifier(),
            RollKind::Named { modifier, .. } => *modifier,
        };
        Some(RollInMail { source: written.source, modifier })
    };
    written.iter().filter_map(in_mail).collect()
}

/// One with neither purpose nor outcomes.
fn bare_roll(act: &mut Act) -> Option<&mut Roll> {
    let Act::Rolls { rolls, .. } = act else { return None };
    let is_bare =
        |roll: &&mut Roll| matches!(&roll.kind, RollKind::Written(outcome_table) if outcome_table.rows().is_empty());
    rolls.first_mut().filter(|roll| roll.question.is_empty()).filter(is_bare)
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
