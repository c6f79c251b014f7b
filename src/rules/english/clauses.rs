//! One sentence as clauses: who is to do what. The game reads each verb; this reads all that stands between them.

use super::grammar_trait::{Clause, Grammar, Reach, Stumble, Subject};
use super::numbers;
use super::subjects::{everybody, except, exceptions, subjects};
use super::word_order::put_subject_first;
use super::words::{Word, Words};
use crate::reason::{Reason, reason};

const OPENERS: &str = ";/:, ok/okay/so/well/ps/pps/nb/oh/alright/anyway/right ;, ok/okay/so/well/ps/pps/nb/oh, p s, right then? ;, very well, \
    my/the? new? order/orders/move/instructions are/is? :, orders/flag/flagship/signal/admiral/hq for/to, nothing much? from me this? turn/time? ;, for, as for, can/could/would/will you, i think, ship/unit :, \
    for my first/next/second? activation/ship/go/turn/move, signal, make to, captain of, my first? move/deployment/setup is with?, second/third/fourth ;/:, \
    please can/could/would, first/opening turn/move orders? :, admiral 's compliments ;? and?";
const LINKS: &str = ";/:, and/then/but/while/whilst/meanwhile/finally/lastly/afterwards/before/thereafter/thence, \
    after that/which, followed by, there/thereupon/plus, at the same time, upon their/its? arrival, on arrival/arriving, once/when there, when they/it get/gets there, \
    when/once they/it arrive/arrives";
const SPEAKER: &str = "i/we will/shall/would? now/just? like/want/wish/order/need/intend? to?, i/we should like to, let us, \
    i/we am/are going to, i/we am/are, time to";
const AUXILIARIES: &str = "will/shall/should/must/to, is/are going/ordered/instructed? to, has/have/need/needs/ought to, \
    try/tries/attempt to, continue/continues/proceed/proceeds to, all/both/each/you, \
    only, is/are gonna, had better";
const NEGATIONS: &str = "do/does/is/are? not to?, no, without";

const DITTO: &str = "ditto/likewise, do/does/doing the same, do/does likewise, the? same, follow/follows suit";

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

/// What stood before a sentence.
pub struct Context<'c, C> {
    /// The sentence's place in the mail.
    pub sentence: usize,
    /// For a command that names nobody.
    pub subject: Subject,
    pub clauses: &'c [Clause<C>],
}

/// `words` are put in order as it goes, with each subject before its verb. With no clauses, the sentence is a heading.
pub fn parse<G: Grammar>(
    grammar: &G,
    words: &mut Vec<Word>,
    context: &Context<G::Command>,
) -> Result<Parsed<G::Command>, Failure> {
    let mut parser = Parser {
        grammar,
        context,
        parsed: Parsed { clauses: Vec::new(), subject: context.subject.clone(), has_own_subject: false },
        is_after_negation: false,
    };
    let mut rest = Words(words);
    skip_opening(&mut rest, grammar);
    let mut at = words.len() - rest.0.len();
    loop {
        let mut rest = Words(&words[at..]);
        parser.is_after_negation &= rest.take("or/nor");
        let mut goes_first = false;
        while skip_pause(&mut rest, LINKS) || rest.take("first/firstly").then(|| goes_first = true).is_some() {}
        if rest.is_done() {
            return Ok(parser.parsed);
        }
        let before_relative = rest;
        // "Stay with the Buffs, who march on the village"
        if rest.take("who/which")
            && let Some(subject) = last_named(grammar, &words[..at], &parser.parsed.subject)
        {
            parser.set_subject(subject);
        } else {
            rest = before_relative;
        }
        if rest.take(SPEAKER) {
            parser.parsed.subject.reach = Reach::Unsaid;
        }
        rest.take_fillers();
        // "You will form the Buffs into line"
        if !parser.parsed.has_own_subject && context.subject.reach == Reach::Unsaid {
            rest.take("you will/shall, you are to");
        }
        // "With the Buffs on the left"
        rest.after("with", |rest| grammar.names().subject(&mut { *rest }));
        at = words.len() - rest.0.len();
        put_subject_first(grammar, words, at, !parser.parsed.has_own_subject);

        let mut rest = Words(&words[at..]);
        let read = parser.clause(&mut rest, goes_first);
        at = words.len() - rest.0.len();
        read.map_err(|reason| Failure { at, reason })?;
    }
}

struct Parser<'p, G: Grammar> {
    grammar: &'p G,
    context: &'p Context<'p, G::Command>,
    parsed: Parsed<G::Command>,
    /// "Do not move or fire"
    is_after_negation: bool,
}

impl<G: Grammar> Parser<'_, G> {
    /// On a failure, `words` are left at what could not be read.
    fn clause(&mut self, words: &mut Words, goes_first: bool) -> Result<(), Option<Reason>> {
        let is_nobody = words.sees("nobody/none, no one");
        let mut furthest = *words;
        // "Buffs, left" may be two units or one and its place, so the longest list is only tried first.
        for (subject, mut after) in subjects(self.grammar, *words)?.into_iter().rev() {
            let is_also = after.sees(";? too/also, ;? as well");
            // "Take the Buffs and charge", but not "Smith leaves the Buffs and joins the Scots".
            let pauses = if self.parsed.clauses.is_empty() { ";/:/'s, and" } else { ";/:/'s" };
            while skip_pause(&mut after, pauses) || after.take("on/upon their/its? arrival/arriving") {}
            let is_also = is_also && after.is_done();
            after.attempt(|after| {
                after.need("turn/go").filter(|()| after.is_done() && words.0.iter().any(|word| word.text == "'s"))
            });
            if after.is_done() && self.parsed.clauses.is_empty() && !(is_also && self.last_commands().is_some()) {
                *words = after;
                self.set_subject(subject);
                return Ok(());
            }
            if let Some(commands) =
                after.attempt(|after| if is_also { self.last_commands() } else { self.ditto(after) })
            {
                *words = after;
                self.set_subject(subject);
                commands.into_iter().for_each(|command| self.add(command, false));
                return Ok(());
            }
            match predicate(self.grammar, &mut after, is_nobody) {
                Ok(command) => {
                    *words = after;
                    self.set_subject(subject);
                    return self.finish(words, command, false);
                }
                Err(Stumble::Refused(reason)) => return Err(Some(reason)),
                Err(Stumble::Unknown) if after.0.len() < furthest.0.len() => furthest = after,
                Err(Stumble::Unknown) => {}
            }
        }
        words.take("they/it/she/he");
        match predicate(self.grammar, words, self.is_after_negation) {
            Ok(command) => self.finish(words, command, goes_first),
            Err(Stumble::Refused(reason)) => Err(Some(reason)),
            Err(Stumble::Unknown) => {
                if furthest.0.len() < words.0.len() {
                    *words = furthest;
                }
                Err(None)
            }
        }
    }

    fn set_subject(&mut self, subject: Subject) {
        self.parsed.subject = subject;
        self.parsed.has_own_subject = true;
    }

    fn ditto(&self, words: &mut Words) -> Option<Vec<G::Command>> {
        words.take("will/shall/to");
        words.take("can/may");
        words.need(DITTO)?;
        words.take_fillers();
        (words.is_done() || words.sees(";")).then_some(())?;
        self.last_commands()
    }

    /// Those of the last subject.
    fn last_commands(&self) -> Option<Vec<G::Command>> {
        let earlier: Vec<_> = self.context.clauses.iter().chain(&self.parsed.clauses).collect();
        let last_run = earlier.chunk_by(|one, next| one.subject == next.subject).next_back()?;
        Some(last_run.iter().map(|clause| clause.command.clone()).collect())
    }

    /// Adds a command, with any "first" or "except" that follows it.
    fn finish(&mut self, words: &mut Words, said: Said<G::Command>, goes_first: bool) -> Result<(), Option<Reason>> {
        self.is_after_negation = said.is_negated;
        let goes_first = words.take("first") || goes_first || said.goes_first;
        let is_begun_above =
            self.context.clauses.iter().any(|earlier| earlier.subject.units == self.parsed.subject.units);
        if goes_first && is_begun_above {
            return Err(Some(reason!("english.out_of_sequence")));
        }
        self.add(said.command, goes_first);

        let subject = self.parsed.subject.clone();
        let is_end = |words: &Words| words.is_done() || words.sees(";/who/which");
        let excepted = words.attempt(|words| exceptions(self.grammar, words).filter(|_| is_end(words)));
        let Some(excepted) = excepted else { return Ok(()) };
        if subject.reach == Reach::Named {
            return Err(None);
        }
        for clause in self.parsed.clauses.iter_mut().filter(|clause| clause.subject == subject) {
            if subject.reach == Reach::Unsaid {
                clause.subject = everybody(self.grammar);
            }
            except(&mut clause.subject, &excepted);
        }
        except(&mut self.parsed.subject, &excepted);
        // "... except the Buffs, who hold"
        if words.take(";? who/which, ; they/it/she") {
            self.set_subject(Subject { units: excepted, reach: Reach::Named, excepted: Vec::new() });
        }
        Ok(())
    }

    fn add(&mut self, command: G::Command, goes_first: bool) {
        let Parsed { clauses, subject, .. } = &mut self.parsed;
        let first = clauses.iter().position(|clause| clause.subject == *subject).filter(|_| goes_first);
        let clause = Clause { sentence: self.context.sentence, subject: subject.clone(), command };
        clauses.insert(first.unwrap_or(clauses.len()), clause);
    }
}

/// The writer's unit whose name ends these words, but for a comma, if it is not the one that has the order.
fn last_named(grammar: &impl Grammar, words: &[Word], acting: &Subject) -> Option<Subject> {
    let mut last = Words(words.get(words.len().checked_sub(1)?..)?);
    let found = grammar.names().subject(&mut last).filter(|found| found.is_by_name && found.ids != acting.units)?;
    Some(Subject { units: found.ids, reach: Reach::Named, excepted: Vec::new() })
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
            words.take(";");
            // "Move 8" is an order.
            let needs_colon = words.sees("move");
            words.need("turn/move/round/step")?;
            numbers::whole(words)?;
            words.take("orders");
            (words.take(":") || (!needs_colon && (words.is_done() || words.take(";")))).then_some(())
        });
        words.after(grammar.names().side, |words| words.need(":"));
        // The number of a list, with no stop or with a colon.
        words.attempt(|words| {
            numbers::whole(words)?;
            (words.take(":/;") || grammar.names().subject(&mut { *words }).is_some_and(|it| it.is_by_name))
                .then_some(())
        });
        // "I'll take Hector this time" only says whom the rest is for.
        words.after("i/we will/shall/am? take/use/activate/activating/pick/choose, i/we will/shall? start/begin/go with, let us start/begin/go with, activate/activating", |words| {
            let mut rest = *words;
            grammar.names().subject(&mut rest)?;
            rest.take("first/next");
            rest.take_fillers();
            (rest.is_done() || rest.sees(";/:")).then_some(())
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

struct Said<C> {
    command: C,
    is_negated: bool,
    goes_first: bool,
}

/// A command with its "will" or its "not". On a failure, `words` are left where it was.
fn predicate<G: Grammar>(grammar: &G, words: &mut Words, mut is_negated: bool) -> Result<Said<G::Command>, Stumble> {
    let mut goes_first = false;
    loop {
        let is_before_gerund = words.0.get(1).is_some_and(|next| next.text.ends_with("ing"));
        is_negated |= is_before_gerund && words.take_verb("stop/cease/quit");
        words.attempt(|words| {
            let is_begun = words.take_verb("keep on?, continue, carry on, start/begin/commence/resume");
            (is_begun && words.peek()?.text.ends_with("ing") && !words.sees("going/heading/facing")).then_some(())
        });
        // "Ajax is heading east"
        words.attempt(|words| {
            (words.take("is/are") && words.peek()?.text.ends_with("ing") && !words.sees("going to")).then_some(())
        });
        words.take("go/goes and");
        let mut after = *words;
        match grammar.command(&mut after) {
            Ok(command) => {
                let command = if is_negated { grammar.negate(command) } else { Some(command) };
                *words = after;
                let command = command.ok_or(Stumble::Refused(reason!("english.only_forbids")))?;
                return Ok(Said { command, is_negated, goes_first });
            }
            Err(Stumble::Unknown) => {}
            Err(refused) => return Err(refused),
        }
        // "The Buffs can charge" may be only a thought.
        let is_leave = words.sees("may/can pick/choose/walk, may/can fire/open/engage/carry/continue/stay/hold/wait/remain/keep/follow/rest/do/make/go/head/move/march/advance/come/stand/sit/form/join/unlimber/just/trundle/roll/shoot/push");
        if !is_negated && words.take(NEGATIONS) {
            is_negated = true;
        } else if words.take("you are to, i/we would/will like? to?") {
        } else if words.take("first") {
            goes_first = true;
        } else if is_leave {
            words.skip(1);
        } else if !skip_pause(words, AUXILIARIES) && !words.take("then") {
            return Err(Stumble::Unknown);
        }
    }
}
