//! One sentence as clauses: who is to do what. The game reads each verb; this reads all that stands between them.

use super::grammar_trait::{Clause, Grammar, Reach, Stumble, Subject};
use super::names::Whose;
use super::words::{Word, Words};
use super::{numbers, remarks};
use crate::reason::{Reason, reason};

const OPENERS: &str = ";/:, ok/okay/so/well/ps/pps/nb/oh/actually, p s, right then? ;, very well, \
    my/the? new? order/orders/move/instructions are/is? :, orders for/to, for, as for, can/could/would/will you";
const LINKS: &str = ";/:, and/then/but/while/whilst/meanwhile/finally/lastly/afterwards/before/thereafter/thence, \
    after that/which, followed by, on arrival/arriving, once/when there, when they/it get/gets there, \
    when/once they/it arrive/arrives";
const SPEAKER: &str = "i/we will/shall/would? now? like/want/wish/order/need/intend? to?, let us, i/we am/are going to";
const AUXILIARIES: &str = "will/shall/should/must/to, is/are going/ordered/instructed? to, has/have/need/needs/ought to, \
    try/tries/attempt to, continue/continues/proceed/proceeds to, all/both/each/you";
const NEGATIONS: &str = "do/does/is/are? not to?, no, without";
const EVERYBODY: &str = "everyone/everybody/everything else?, all/every the/my? other/remaining? \
    units/unit/troops/ships/ship/men/forces/others/else?, the/my? whole/entire? army/fleet/squadron/force, \
    the/my? whole/entire line, the? others/remainder, the rest, the other/remaining units/troops/ships, both ships";
/// They may stand before the unit, as in "move the gun".
const TRANSITIVE: &str = "move/advance/march/send/bring/push/pull/put/place/position/post/station/keep/leave/hold/halt/\
    stop/withdraw/retire/retreat/turn/wheel/face/form/deploy/limber/unlimber/shift/rush/get/swing/sail/steam/steer/\
    split/divide/rally/head/fall/run/transfer/throw";
/// The same, but only at the head of a sentence, since "the gun" after them is as likely the enemy's.
const HOSTILE: &str = "charge/fire/take/aim";
const CAUSATIVE: &str = "have/let/order/tell/get/make/want/use/keep/send/leave";

pub struct Failure {
    /// The word that could not be read, which may be past the last.
    pub at: usize,
    pub reason: Option<Reason>,
}

pub struct Parsed<C> {
    pub clauses: Vec<Clause<C>>,
    /// The last that stood, for the next sentence.
    pub subject: Subject,
    pub has_own_subject: bool,
}

/// `words` are put in order as it goes, with each subject before its verb. With no clauses, the sentence is a heading.
pub fn parse<G: Grammar>(
    grammar: &G,
    words: &mut Vec<Word>,
    sentence: usize,
    subject: Subject,
) -> Result<Parsed<G::Command>, Failure> {
    let mut parsed = Parsed { clauses: Vec::new(), subject, has_own_subject: false };
    let mut rest = Words(words);
    skip_opening(&mut rest, grammar);
    let mut at = words.len() - rest.0.len();
    let mut is_after_negation = false;
    loop {
        let mut rest = Words(&words[at..]);
        // "Form line first" changes nothing, but "advance, but first form line" does.
        if parsed.clauses.len() <= 1 {
            rest.take("first/firstly");
        }
        let is_negation_kept = is_after_negation && rest.take("or/nor");
        while skip_pause(&mut rest, LINKS) {}
        if rest.is_done() {
            return Ok(parsed);
        }
        if rest.take(SPEAKER) {
            parsed.subject.reach = Reach::Unsaid;
        }
        at = words.len() - rest.0.len();
        put_subject_first(grammar, words, at, !parsed.has_own_subject);

        let mut rest = Words(&words[at..]);
        let fail = |rest: Words, reason| Failure { at: words.len() - rest.0.len(), reason };
        let mut furthest = rest;
        let mut clause = None;
        // "Buffs, left" may be two units or one and its place, so the longest list is only tried first.
        for (subject, mut after) in
            subjects(grammar, rest).map_err(|reason| fail(rest, Some(reason)))?.into_iter().rev()
        {
            while skip_pause(&mut after, ";/:, and") {}
            if after.is_done() && parsed.clauses.is_empty() {
                return Ok(Parsed { subject, has_own_subject: true, ..parsed });
            }
            match predicate(grammar, &mut after, false) {
                Ok(command) => {
                    (parsed.subject, parsed.has_own_subject, clause, rest) = (subject, true, Some(command), after);
                    break;
                }
                Err(Stumble::Refused(reason)) => return Err(fail(after, Some(reason))),
                Err(Stumble::Unknown) if after.0.len() < furthest.0.len() => furthest = after,
                Err(Stumble::Unknown) => {}
            }
        }
        let (command, is_negated) = match clause {
            Some(clause) => clause,
            None => {
                rest.take("they/it/she/he");
                match predicate(grammar, &mut rest, is_negation_kept) {
                    Ok(clause) => clause,
                    Err(Stumble::Refused(reason)) => return Err(fail(rest, Some(reason))),
                    Err(Stumble::Unknown) => {
                        return Err(fail(if furthest.0.len() < rest.0.len() { furthest } else { rest }, None));
                    }
                }
            }
        };
        is_after_negation = is_negated;
        // "All advance, except the gun"
        let is_for_many = matches!(parsed.subject.reach, Reach::All | Reach::Kind);
        let is_end = |rest: &Words| rest.is_done() || rest.sees(";/who/which");
        if is_for_many && let Some(excepted) = rest.attempt(|rest| exceptions(grammar, rest).filter(|_| is_end(rest))) {
            for earlier in parsed.clauses.iter_mut().filter(|earlier| earlier.subject == parsed.subject) {
                except(&mut earlier.subject, &excepted);
            }
            except(&mut parsed.subject, &excepted);
            // "... except the Buffs, who hold"
            if rest.take(";? who/which") {
                parsed.clauses.push(Clause { sentence, subject: parsed.subject, command });
                parsed.subject = Subject { units: excepted, reach: Reach::Named, excepted: Vec::new() };
                at = words.len() - rest.0.len();
                continue;
            }
        }
        parsed.clauses.push(Clause { sentence, subject: parsed.subject.clone(), command });
        at = words.len() - rest.0.len();
    }
}

/// A greeting, a heading such as "Turn 3:", or the writer's side.
fn skip_opening(words: &mut Words, grammar: &impl Grammar) {
    loop {
        let before = words.0.len();
        let pause = words.0.iter().take(5).position(|word| word.is_among("; :"));
        if let Some(pause) =
            pause.filter(|_| words.sees("hi/hello/dear/hey/greetings/morning/evening, good morning/evening/afternoon"))
        {
            words.skip(pause);
        }
        words.attempt(|words| {
            words.take("my? orders/order for?, for");
            words.need("turn/move/round")?;
            numbers::whole(words)?;
            words.take("orders");
            words.need(":")
        });
        words.after(grammar.names().side, |words| words.need(":"));
        // The number of a list, with no stop or with a colon.
        words.attempt(|words| {
            numbers::whole(words)?;
            (words.take(":/;") || grammar.names().subject(&mut { *words }).is_some_and(|it| it.is_by_name))
                .then_some(())
        });
        skip_pause(words, OPENERS);
        if words.0.len() == before {
            return;
        }
    }
}

/// Says whether it took anything.
fn skip_pause(words: &mut Words, phrases: &str) -> bool {
    let before = words.0.len();
    words.take(phrases);
    words.take_fillers();
    words.0.len() < before
}

/// A command, and whether it was negated. On a failure, `words` are left where it was.
fn predicate<G: Grammar>(grammar: &G, words: &mut Words, mut is_negated: bool) -> Result<(G::Command, bool), Stumble> {
    loop {
        let is_before_gerund = words.0.get(1).is_some_and(|next| next.text.ends_with("ing"));
        if is_before_gerund && words.take_verb("stop/cease/quit") {
            is_negated = true;
        }
        words.attempt(|words| {
            let is_begun = words.take_verb("keep on?, continue, carry on, start/begin/commence/resume");
            (is_begun && words.peek()?.text.ends_with("ing") && !words.sees("going")).then_some(())
        });
        let mut after = *words;
        match grammar.command(&mut after) {
            Ok(command) if is_negated => {
                let negated = grammar.negate(command).ok_or(Stumble::Refused(reason!("english.only_forbids")))?;
                *words = after;
                return Ok((negated, true));
            }
            Ok(command) => {
                *words = after;
                return Ok((command, false));
            }
            Err(Stumble::Unknown) => {}
            Err(refused) => return Err(refused),
        }
        if !is_negated && words.take(NEGATIONS) {
            is_negated = true;
        } else if !skip_pause(words, AUXILIARIES)
            && !words.take("then/first")
            && words.after("may/can", |it| it.sees("fire/open/engage").then_some(())).is_none()
        {
            return Err(Stumble::Unknown);
        }
    }
}

/// Each way to read a list of units here, the shortest first, with the words that follow it.
fn subjects<'w, G: Grammar>(grammar: &G, mut words: Words<'w>) -> Result<Vec<(Subject, Words<'w>)>, Reason> {
    let names = grammar.names();
    let mut found = Vec::new();
    let mut subject = Subject { units: Vec::new(), reach: Reach::Named, excepted: Vec::new() };
    if { words }.after("all", |words| words.need(G::NOT_EVERY_UNIT)).is_some() {
        return Ok(found);
    }
    loop {
        if let Some(named) = names.subject(&mut words) {
            if named.is_singular && named.ids.len() > 1 {
                let known: Vec<_> = named.ids.iter().map(|id| &names.things[*id].name).collect();
                return Err(reason!("english.which_one", at = named.word, known));
            }
            if !named.is_by_name && !named.is_singular {
                subject.reach = subject.reach.min(Reach::Kind);
            }
            subject.units.extend(named.ids.into_iter().filter(|id| !subject.units.contains(id)).collect::<Vec<_>>());
        } else if found.is_empty() && (words.take(EVERYBODY) || is_general_order(&mut words)) {
            words.take("of the/my army/fleet/line/force/ships/units/troops/infantry, of you/them");
            subject = Subject { units: names.all(Whose::Own), reach: Reach::All, excepted: Vec::new() };
        } else {
            return Ok(found);
        }
        if subject.reach < Reach::Named
            && let Some(excepted) = exceptions(grammar, &mut words)
        {
            except(&mut subject, &excepted);
        }
        found.push((subject.clone(), words));
        if !words.take("; and, ;/and, along/together with") {
            return Ok(found);
        }
    }
}

/// "General advance", in an army that has no general.
fn is_general_order(words: &mut Words) -> bool {
    words
        .after("a? general", |words| words.sees("advance/attack/assault/charge/retreat/withdrawal/halt").then_some(()))
        .is_some()
}

fn exceptions(grammar: &impl Grammar, words: &mut Words) -> Option<Vec<usize>> {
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

fn except(subject: &mut Subject, excepted: &[usize]) {
    subject.units.retain(|id| !excepted.contains(id));
    subject.excepted.extend(excepted);
}

/// "Send the gun to the hill" becomes "the gun: send to the hill", and "attack it with the Buffs" likewise.
fn put_subject_first<G: Grammar>(grammar: &G, words: &mut Vec<Word>, at: usize, is_first: bool) {
    let place = |words: &[Word], rest: Words| words.len() - rest.0.len();
    let longest_subject = |rest| subjects(grammar, rest).ok().and_then(|mut found| found.pop());
    if longest_subject(Words(&words[at..])).is_some_and(|(_, after)| !after.is_done())
        && !Words(&words[at..]).sees(TRANSITIVE)
    {
        return;
    }

    let with = (at + 1..words.len())
        .take_while(|index| !words[*index].is_among("; then"))
        .find(|index| words[*index].is_among("with using"));
    if let Some(with) = with.filter(|with| {
        is_first && !words[with - 1].is_among("stay stays remain ride go close keep up along line contact")
    }) && let Some((_, after)) = longest_subject(Words(&words[with + 1..]))
    {
        let end = place(words, after);
        words[with] = Word::new(":");
        words[with..end].rotate_left(1);
        words[at..end].rotate_right(end - with);
        return;
    }

    let mut rest = Words(&words[at..]);
    let is_negated = rest.take("do not");
    let is_causative = rest.sees(CAUSATIVE);
    let is_hostile = is_first && rest.sees(HOSTILE);
    if !(is_causative || is_hostile || rest.take_verb(TRANSITIVE)) {
        return;
    }
    rest.skip(usize::from(is_causative || is_hostile));
    rest.take("up/back/forward/out/in/off");
    let start = place(words, rest);
    // A name at the head of a line begins a clause of its own.
    let is_new_line = rest.peek().is_some_and(|word| word.starts_line && !word.is_among("the my"));
    let mut found = subjects(grammar, rest).unwrap_or_default();
    let is_followed_by_verb = |after: Words| {
        after.peek().is_some_and(|word| {
            word.text == ":"
                || word.is_among(G::VERBS) && !word.is_among("forward ahead full half slow hard port starboard about")
                || word.is_among("will shall")
        })
    };
    found.retain(|(_, after)| is_causative || !is_followed_by_verb(*after));
    let Some((subject, mut after)) = found.pop().filter(|_| !is_new_line) else { return };
    if is_hostile
        && (subject.reach != Reach::Named || !after.sees("at/on/into/against/to/forward/north/east/south/west"))
    {
        return;
    }
    let end = place(words, after);
    after.take("to");
    let has_own_verb =
        after.peek().is_some_and(|word| remarks::is_verb(word, G::VERBS) && !word.is_among("forward ahead"));
    let needs_own_verb = Words(&words[at + 2 * usize::from(is_negated)..]).sees("have/let/order/tell/make/want/use");
    if is_causative && (has_own_verb || needs_own_verb) && !is_negated {
        words.drain(at..start);
    } else {
        words[at..end].rotate_right(end - start);
        words.insert(at + end - start, Word::new(":"));
    }
}
