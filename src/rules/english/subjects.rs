//! Whom an order is for: a list of units, a kind, or everybody, less any exceptions.

use super::grammar_trait::{Grammar, Reach, Subject};
use super::names::{Found, Names, Whose};
use super::numbers;
use super::words::{Word, Words};
use crate::reason::{Reason, reason};

const EVERYBODY: &str = "everyone/everybody/everything else?, all/every the/my? other/remaining? \
    units/unit/troops/ships/ship/men/forces/others/else?, the/my? whole/entire? army/fleet/squadron/force/host/garrison/impi/brigade/company, the whole? lot, anybody/anyone else, the/my men/troops/garrison, \
    the/my? whole/entire line, the? others/remainder, the rest, all two/three/four/five/six/seven/eight/nine of? my/the? units/ships, all companies, we all, the other/remaining units/troops/ships, the? other/remaining two/three/four/five/six/seven/eight units/ships/regiments?, both ships, \
    each/every unit/ship, the lot of you/them";

pub fn everybody(grammar: &impl Grammar) -> Subject {
    Subject { units: grammar.names().all(Whose::Own), reach: Reach::All, excepted: Vec::new() }
}

/// Each way to read a list of units here, the shortest first, with the words that follow it.
pub fn subjects<'w, G: Grammar>(grammar: &G, mut words: Words<'w>) -> Result<Vec<(Subject, Words<'w>)>, Reason> {
    let names = grammar.names();
    let mut found = Vec::new();
    let mut subject = Subject { units: Vec::new(), reach: Reach::Named, excepted: Vec::new() };
    if { words }.after("all/every the/her? two/three/four?", |words| words.need(G::NOT_EVERY_UNIT)).is_some() {
        return Ok(found);
    }
    loop {
        let was_a_letter = words.peek().is_some_and(|word| word.text.len() == 1);
        let is_whole = found.is_empty() && words.sees("the/my? whole/entire impi");
        if let Some(named) = words.attempt(|words| names.subject(words).filter(|_| !is_whole)) {
            if named.is_singular && named.ids.len() > 1 {
                let known: Vec<_> = named.ids.iter().map(|id| &names.things[*id].name).collect();
                return Err(reason!("english.which_one", at = named.word, known));
            }
            if named.ids.len() > 1 {
                subject.reach = subject.reach.min(Reach::Kind);
            }
            subject.units.extend(named.ids.into_iter().filter(|id| !subject.units.contains(id)).collect::<Vec<_>>());
        } else if found.is_empty()
            && (words.take(EVERYBODY)
                || is_the_rest(&mut words)
                || words.take("nobody/none, no one")
                || is_general_order(&mut words))
        {
            words.take("of the/my army/brigade/fleet/line/force/ships/units/troops/infantry, of you/them");
            subject = everybody(grammar);
            if let Some(placed) = names.placed(&mut words) {
                subject = Subject { units: placed, reach: Reach::Kind, ..subject };
            }
        } else {
            return Ok(found);
        }
        if subject.reach < Reach::Named
            && let Some(excepted) = exceptions(grammar, &mut words)
        {
            except(&mut subject, &excepted);
        }
        found.push((subject.clone(), words));
        // On a phone the commas may be left out.
        let is_alike = |next: Found| next.is_by_name && (next.word.len() == 1) == was_a_letter;
        let is_listed = subject.reach == Reach::Named && names.subject(&mut { words }).is_some_and(is_alike);
        let goes_on = words.take("; and, ;/and/plus, along/together with") || (is_listed && !words.0[0].starts_line);
        if !goes_on {
            return Ok(found);
        }
    }
}

/// "Rest to the village". Alone, it is a verb.
fn is_the_rest(words: &mut Words) -> bool {
    words
        .after("rest", |words| {
            words.sees("to/into/hold/stay/advance/forward/fire/shoot/wait/charge/stand/head/go/move/march/do/as/attack/follow/at/:").then_some(())
        })
        .is_some()
}

/// "General advance", in an army that has no general.
fn is_general_order(words: &mut Words) -> bool {
    words
        .after("a? general", |words| words.sees("advance/attack/assault/charge/retreat/withdrawal/halt").then_some(()))
        .is_some()
}

pub fn exceptions(grammar: &impl Grammar, words: &mut Words) -> Option<Vec<usize>> {
    let names = grammar.names();
    words.attempt(|words| {
        words.need(";? except for?, ;? but not?, ;? save/bar for?, ;? apart from, ;? other than")?;
        let mut ids = names.subject(words)?.ids;
        let is_listed = |words: &mut Words| names.subject(words).filter(|_| words.is_done() || words.sees(";/and"));
        while let Some(more) =
            words.after(";? and", |words| names.subject(words)).or_else(|| words.after(";", is_listed))
        {
            ids.extend(more.ids);
        }
        Some(ids)
    })
}

pub fn except(subject: &mut Subject, excepted: &[usize]) {
    subject.units.retain(|id| !excepted.contains(id));
    subject.excepted.extend(excepted);
}

/// The number in "the other two", where no kind follows it.
pub fn count_of_others(words: &[Word], names: &Names) -> Option<i64> {
    (0..words.len()).find_map(|at| {
        let mut rest = Words(&words[at..]);
        let count = rest.after("other/remaining", numbers::whole)?;
        (names.subject(&mut rest).is_none() && !rest.sees("on/in/to")).then_some(count)
    })
}
