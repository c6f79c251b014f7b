//! Has the game read what the notation could not, and decides which of the two readings stands.
//!
//! The notation wins wherever it has a legal order and leaves nothing but remarks, so that what it has always
//! meant it still means.

use nom::Offset;

use super::reader::{Entry, Sense, interpreted};
use crate::engine::{GameState, JudgedGame};
use crate::notation::{Command, Cursor, Dialect, InputError, Reading, Reply, buried_order, nearly_an_order};
use crate::reason::reason;
use crate::rules::Seat;
use crate::rules::english::{Interpretation, Meaning, Speech, split_words};

pub(super) struct Interpreter<'i, 'a> {
    pub state: &'i GameState,
    pub game: &'i JudgedGame,
    pub seat: Seat,
    pub text: &'a str,
}

impl<'a> Interpreter<'_, 'a> {
    pub fn read(&self, entries: Vec<Entry<'a>>) -> Vec<Entry<'a>> {
        // An order to named pieces may run over many lines. A move on squares is whole on its own.
        if self.game.roster(self.seat).is_empty() { self.read_the_rest(entries) } else { self.read_all(entries) }
    }

    fn read_all(&self, mut entries: Vec<Entry<'a>>) -> Vec<Entry<'a>> {
        let of_the_game = || entries.iter().filter(|entry| !entry.is_for_the_judge);
        let orders: Vec<_> = of_the_game().flat_map(|entry| entry.instructions.clone()).collect();
        let is_legal = orders.iter().all(|order| self.state.spell(self.seat, order.source).is_ok());
        let is_two_edged = orders.iter().any(|order| has_a_cry(order.source) || goes_about_and_back(order.source));
        if is_legal && !is_two_edged && orders.len() == 1 && of_the_game().count() == 1 {
            return self.with_talk_checked(entries);
        }
        let Some(english) = self.interpret(&self.passages(&entries, |entry| !entry.is_for_the_judge)) else {
            return entries;
        };

        let is_sound = !of_the_game().any(|entry| matches!(entry.sense, Sense::Doubt(_)))
            && Reply::new(self.text, orders).misfit(self.state.rules()).is_none();
        let is_prose = |source| of_the_game().any(|entry| entry.is_remark() && entry.overlaps(source, self.text));
        let has_more =
            english.sentences.iter().any(|(source, meaning)| *meaning != Meaning::Remark && is_prose(source));
        let guesses: Vec<_> = english
            .sentences
            .iter()
            .filter_map(|(_, it)| if let Meaning::Doubt { guess, .. } = it { Some(guess) } else { None })
            .collect();
        let is_a_plan = |order: &str| order.starts_with("plan ");
        let has_a_plan = english.orders.iter().any(|(_, order)| is_a_plan(order));
        let is_english_legal = !english.orders.is_empty()
            && english.orders.iter().all(|(_, order)| is_a_plan(order) || self.state.spell(self.seat, order).is_ok());
        let is_better = match is_legal {
            true => has_a_plan && guesses.is_empty(),
            false => is_english_legal && guesses.iter().all(|guess| guess.as_ref().is_some_and(|it| !it.is_empty())),
        };
        if !is_sound || has_more || is_two_edged || is_better {
            entries.retain(|entry| entry.is_for_the_judge);
            entries.extend(self.entries_of(english));
            entries.sort_by_key(|entry| self.text.offset(entry.source));
        }
        self.with_talk_checked(entries)
    }

    fn read_the_rest(&self, entries: Vec<Entry<'a>>) -> Vec<Entry<'a>> {
        let passages = self.passages(&entries, |entry| entry.is_remark());
        let Some(english) = self.interpret(&passages) else { return entries };
        let mut read = self.entries_of(english);
        for entry in entries.into_iter().filter(|entry| !entry.is_remark()) {
            let Sense::Doubt(error) = &entry.sense else {
                read.push(entry);
                continue;
            };
            let is_one_line = !entry.source.contains('\n') && error.reason.key != "notation.maybe_wrapped";
            let english = self.interpret(&[entry.source]).filter(|_| is_one_line && !entry.is_for_the_judge);
            match english.filter(|english| !english.orders.is_empty()) {
                Some(english) => read.extend(self.entries_of(english)),
                None => read.push(entry),
            }
        }
        read.sort_by_key(|entry| self.text.offset(entry.source));

        let has_order =
            read.iter().flat_map(|entry| &entry.instructions).any(|one| matches!(one.command, Command::Order(_)));
        let rules = self.state.rules();
        for entry in read.iter_mut().filter(|entry| entry.is_unexplained() && !entry.source.contains('\n')) {
            let order =
                if has_order { nearly_an_order(entry.source, rules) } else { buried_order(entry.source, rules) };
            let is_his = |order: &String| self.state.spell(self.seat, order).is_ok();
            if let Some(order) = order.or_else(|| nearly_an_order(entry.source, rules)).filter(is_his) {
                match &mut entry.sense {
                    Sense::Doubt(error) if error.reason.key != "english.not_a_move" => error.guess = Some(order),
                    _ => entry.doubt(reason!("notation.nearly_an_order", order), Some(order.clone())),
                }
            }
        }
        self.with_talk_checked(read)
    }

    /// An order below a long `say` may have been taken for the rest of it.
    fn with_talk_checked(&self, mut entries: Vec<Entry<'a>>) -> Vec<Entry<'a>> {
        for entry in entries.iter_mut().filter(|entry| entry.instructions.iter().any(|one| one.command.is_talk())) {
            let is_an_order = |line: &&str| {
                let english = self.interpret(&[line]).unwrap_or_default();
                let names_a_piece =
                    |order: &str| order.contains(':') || line.starts_with(char::is_uppercase) || order.contains('-');
                english
                    .sentences
                    .iter()
                    .any(|(_, meaning)| matches!(meaning, Meaning::Order(order) if names_a_piece(order)))
            };
            if let Some(line) = entry.source.lines().skip(1).find(is_an_order) {
                let error = InputError::of(line, reason!("notation.maybe_wrapped")).within(entry.source, line);
                entry.sense = Sense::Doubt(error);
            }
        }
        entries
    }

    /// Each run of the entries that are wanted, as one slice.
    fn passages(&self, entries: &[Entry<'a>], is_wanted: impl Fn(&Entry) -> bool) -> Vec<&'a str> {
        let runs = entries.split(|entry| !is_wanted(entry)).filter(|run| !run.is_empty());
        runs.map(|run| Cursor::new(self.text).through(run[0].source, run[run.len() - 1].source)).collect()
    }

    fn interpret(&self, passages: &[&'a str]) -> Option<Interpretation<'a>> {
        let given = &self.state.names().pieces;
        let pieces = if given.is_empty() { Vec::new() } else { self.game.roll_call() };
        let aliases: Vec<_> =
            pieces.into_iter().filter_map(|piece| Some((piece.at, given.get(&piece.actor.id)?.clone()))).collect();
        if passages.is_empty() {
            Some(Interpretation::default())
        } else {
            self.game.interpret(self.seat, &Speech { passages, aliases: &aliases })
        }
    }

    fn entries_of(&self, english: Interpretation<'a>) -> Vec<Entry<'a>> {
        let rules = self.state.rules();
        let entry = |(source, meaning): (&'a str, Meaning)| {
            let sense = match (meaning, Dialect::read(rules, source)) {
                (Meaning::Order(order), _) => Sense::Order(order),
                (Meaning::Doubt { reason, guess }, _) => {
                    Sense::Doubt(InputError { guess, ..InputError::of(source, reason) })
                }
                (Meaning::Remark, Reading::Prose) => Sense::Remark,
                // "Zouaves advance", with no Zouaves on the table.
                (Meaning::Remark, _) => match self.state.spell(self.seat, source) {
                    Err(error) => Sense::Doubt(InputError { nearest: Vec::new(), ..error }),
                    Ok(_) => Sense::Doubt(InputError::of(source, reason!("english.a_cry")).guessing("")),
                },
            };
            let is_guessed =
                matches!(&sense, Sense::Doubt(error) if error.guess.as_ref().is_some_and(|it| !it.is_empty()));
            Entry { is_in_the_games_order: is_guessed, ..Entry::new(source, sense) }
        };
        let mut entries: Vec<_> = english.sentences.into_iter().map(entry).collect();
        for (sentences, order) in english.orders {
            let (Some(&first), Some(&last)) = (sentences.iter().min(), sentences.iter().max()) else { continue };
            let source = Cursor::new(self.text).through(entries[first].source, entries[last].source);
            // The game has put its orders in sequence, and a later one must not go before an earlier.
            let place = entries
                .iter()
                .rposition(|entry| !entry.instructions.is_empty())
                .map_or(first, |taken| taken.max(first));
            match interpreted(&order, source, rules) {
                Some(instructions) => entries[place].instructions.extend(instructions),
                None => entries[first].doubt(reason!("english.cannot_be_written", order), None),
            }
        }
        entries
    }
}

/// The notation takes "Charge!" below an order for more of it.
fn has_a_cry(order: &str) -> bool {
    let is_a_cry = |line: &str| line.trim().strip_suffix('!').is_some_and(|word| !word.contains(' '));
    order
        .lines()
        .zip(order.lines().skip(1))
        .any(|(above, line)| is_a_cry(line) && !above.trim_end().ends_with([':', ',']))
}

/// The notation takes "about face and march back" for a step to the new rear.
fn goes_about_and_back(order: &str) -> bool {
    let words = split_words(order);
    words.iter().skip_while(|word| word.text != "about").any(|word| word.text == "back")
}
