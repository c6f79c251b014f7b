//! Reads a mail's sentences in turn, and says what each is: an order, a remark or a doubt.

use super::clauses::{self, Context, Failure, Parsed};
use super::grammar_trait::{Clause, Grammar, Reach, Subject, Trouble};
use super::remarks::{self, Likeness};
use super::sentences::{Sentence, sentences};
use super::words::{Word, Words, split_words};
use super::{plain_form, repair, subjects};
use crate::notation::lex;
use crate::reason::{Reason, reason};

/// In words. A longer one is not parsed.
const LONGEST_SENTENCE: usize = 400;
/// After so many, nothing will be done whatever the rest may say, and so it is not read.
const MOST_DOUBTS: usize = 12;
const MOST_CLAUSES: usize = 200;

/// What a player wrote, less his commands to the judge.
pub struct Speech<'a, 's> {
    pub passages: &'s [&'a str],
    /// Each piece's name or square, with the name that its player has given it.
    pub aliases: &'s [(String, String)],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// In notation.
    Order(String),
    Remark,
    Doubt {
        reason: Reason,
        /// In notation. It is empty if the sentence may well be a remark.
        guess: Option<String>,
    },
}

#[derive(Default)]
pub struct Interpretation<'a> {
    pub sentences: Vec<(&'a str, Meaning)>,
    /// Lines of notation, each with the sentences that went into it. A doubt is in them at its best guess.
    pub orders: Vec<(Vec<usize>, String)>,
}

pub fn interpret<'a, G: Grammar>(grammar: &G, speech: &Speech<'a, '_>) -> Interpretation<'a> {
    let mut reader = Reader {
        grammar,
        sentences: Vec::new(),
        clauses: Vec::new(),
        subject: Subject { units: Vec::new(), reach: Reach::Unsaid, excepted: Vec::new() },
        heading: None,
        is_under_heading: false,
        follows_a_name: false,
        counts_of_others: Vec::new(),
    };
    for sentence in speech.passages.iter().flat_map(|passage| sentences(passage, grammar.names())) {
        let doubts = reader.sentences.iter().filter(|(_, meaning)| matches!(meaning, Meaning::Doubt { .. }));
        if doubts.count() == MOST_DOUBTS {
            break;
        }
        if reader.clauses.len() > MOST_CLAUSES {
            reader.sentences.push((sentence.source, doubt(reason!("judge.too_many_commands", most = MOST_CLAUSES))));
            break;
        }
        let meaning = reader.read(&sentence);
        reader.sentences.push((sentence.source, meaning));
    }
    reader.finish()
}

struct Reader<'a, 'g, G: Grammar> {
    grammar: &'g G,
    sentences: Vec<(&'a str, Meaning)>,
    clauses: Vec<Clause<G::Command>>,
    /// Of the last order.
    subject: Subject,
    /// A line of names that has as yet no command under it.
    heading: Option<usize>,
    is_under_heading: bool,
    follows_a_name: bool,
    /// Each sentence that speaks of "the other two", with the number.
    counts_of_others: Vec<(usize, i64)>,
}

impl<'a, G: Grammar> Reader<'a, '_, G> {
    fn read(&mut self, sentence: &Sentence) -> Meaning {
        let names = self.grammar.names();
        let index = self.sentences.len();
        let mut words = split_words(sentence.source);
        let likeness = remarks::likeness(sentence.source, &words, names, G::VERBS, self.follows_a_name);
        self.follows_a_name = remarks::names_own_unit(&words, names);
        if words.len() > LONGEST_SENTENCE {
            return unparsed(likeness, reason!("english.too_long", most = LONGEST_SENTENCE));
        }
        let inherited = self.inherited(sentence, Words(&words));
        let is_to_the_point = remarks::is_to_the_point(&words, names);
        let is_cry = words.len() == 1 && sentence.source.ends_with('!');
        // "Could you send the gun forward?" is an order.
        let is_a_request =
            Words(&words).sees("can/could/would/will") && words.iter().any(|word| word.is_among("you please"));
        if is_a_request && !Words(&words[1..]).sees("you") {
            words.remove(0);
        }
        plain_form::simplify(self.grammar, &mut words);
        self.counts_of_others.extend(subjects::count_of_others(&words, names).map(|count| (index, count)));
        let is_of_orders = remarks::speaks_of_orders(&words);
        let context = Context { sentence: index, subject: inherited.clone(), clauses: &self.clauses };
        let failure = match clauses::parse(self.grammar, &mut words, &context) {
            Ok(parsed) if parsed.clauses.is_empty() && parsed.has_own_subject => {
                return self.head(parsed, sentence, words.len(), likeness);
            }
            Ok(parsed) if parsed.clauses.is_empty() => return Meaning::Remark,
            Ok(parsed)
                if parsed.has_own_subject
                    || self.is_under_heading
                    || is_to_the_point
                    || is_of_orders
                    || (likeness != Likeness::Remark && !is_cry) =>
            {
                self.add(parsed);
                if sentence.source.ends_with('?') && !is_a_request {
                    return Meaning::Doubt { reason: reason!("english.a_question"), guess: Some(String::new()) };
                }
                return Meaning::Order(String::new());
            }
            Ok(_) if words.len() > 3 || (inherited.reach != Reach::Unsaid && !sentence.source.ends_with('!')) => {
                return unparsed(Likeness::Either, reason!("english.a_cry"));
            }
            Ok(_) if likeness == Likeness::Remark || inherited.reach == Reach::Unsaid => return self.remark(),
            Ok(_) => return unparsed(Likeness::Either, reason!("english.a_cry")),
            Err(failure) => failure,
        };

        let reason = self.explain(&words, &failure);
        let repaired = repair::repair(self.grammar, words, failure.at, &context).filter(|_| failure.reason.is_none());
        // A slip in a name hides it from the test for a remark.
        let is_slip = |it: &repair::Repaired<_>| {
            it.is_only_misspelt && (it.parsed.has_own_subject || inherited.reach != Reach::Unsaid)
        };
        match repaired {
            Some(repaired) if likeness == Likeness::Order || is_slip(&repaired) => {
                self.add(repaired.parsed);
                Meaning::Doubt { reason, guess: Some(String::new()) }
            }
            _ if self.heading.is_some() && likeness == Likeness::Remark && self.is_under_heading => doubt(reason),
            _ if likeness == Likeness::Remark => self.remark(),
            _ => unparsed(likeness, reason),
        }
    }

    /// Whom a sentence is for if it names nobody.
    fn inherited(&mut self, sentence: &Sentence, words: Words) -> Subject {
        self.is_under_heading &= sentence.is_adjacent || self.heading.is_some();
        let refers_back = words.sees("then/and/but/they/it/she, after that");
        let is_carried = self.heading.is_some()
            || self.is_under_heading
            || sentence.is_on_same_line
            || (sentence.is_adjacent && (G::CARRIES_SUBJECT_DOWN || refers_back));
        if !is_carried {
            self.subject.reach = Reach::Unsaid;
        }
        self.subject.clone()
    }

    /// Names alone. With no colon they may be a signature, and are a remark unless a command follows.
    fn head(&mut self, parsed: Parsed<G::Command>, sentence: &Sentence, length: usize, likeness: Likeness) -> Meaning {
        let is_one_unit = parsed.subject.units.len() == 1;
        let mut subject = parsed.subject;
        if self.is_list_open() {
            subject.units.splice(..0, self.subject.units.clone());
        }
        self.subject = subject;
        self.heading.get_or_insert(self.sentences.len());
        self.is_under_heading = sentence.source.contains(':') || lex::bullet(sentence.source).is_ok();
        let is_a_signature = likeness == Likeness::Remark && !sentence.source.trim_end_matches('.').ends_with('s');
        let is_harmless = sentence.source.ends_with('!') || (is_a_signature && length <= 2 && is_one_unit);
        let is_open = sentence.source.ends_with([':', ',']) || !is_harmless;
        if is_open { doubt(reason!("english.no_command")) } else { Meaning::Remark }
    }

    /// "Buffs," with the rest of the list on the next line.
    fn is_list_open(&self) -> bool {
        self.heading.is_some() && self.sentences.last().is_some_and(|(source, _)| source.ends_with(','))
    }

    fn add(&mut self, mut parsed: Parsed<G::Command>) {
        if parsed.has_own_subject && self.is_list_open() {
            let first = parsed.clauses[0].subject.clone();
            for clause in parsed.clauses.iter_mut().take_while(|clause| clause.subject == first) {
                clause.subject.units.splice(..0, self.subject.units.clone());
            }
        } else if parsed.has_own_subject
            && self.heading.is_some()
            && parsed.clauses[0].subject.units == self.subject.units
        {
            // "I'll start with Ajax. Ajax goes ..."
            self.is_under_heading = false;
        } else if parsed.has_own_subject {
            self.heading = None;
            self.is_under_heading = false;
        }
        if let Some(heading) = self.heading.take() {
            for (_, meaning) in &mut self.sentences[heading..] {
                if *meaning == Meaning::Remark || *meaning == doubt(reason!("english.no_command")) {
                    *meaning = Meaning::Order(String::new());
                }
            }
        }
        self.subject = parsed.subject;
        self.clauses.extend(parsed.clauses);
    }

    fn remark(&mut self) -> Meaning {
        self.subject.reach = Reach::Unsaid;
        self.heading = None;
        self.is_under_heading = false;
        Meaning::Remark
    }

    fn explain(&self, words: &[Word], failure: &Failure) -> Reason {
        if let Some(reason) = &failure.reason {
            return reason.clone();
        }
        if let Some(at) = words.iter().find(|word| word.is_among("if unless until till when whenever")) {
            return reason!("english.no_conditions", at = at.text);
        }
        if let Some((index, likely)) = repair::slip_near(self.grammar, words, failure.at) {
            return reason!("english.misspelt", at = words[index].text, likely);
        }
        let rest = &words[failure.at..];
        let clause: Vec<_> =
            rest.iter().take_while(|word| !word.is_among("; :")).take(5).map(|word| &*word.text).collect();
        if clause.is_empty() {
            return reason!("english.no_command");
        }
        let mut before = Words(&words[..failure.at]);
        let addressed = self.grammar.names().subject(&mut before).filter(|unit| unit.is_by_name);
        before.take(";/:");
        if let Some(unit) = addressed.filter(|_| before.is_done()) {
            let name = &self.grammar.names().things[unit.ids[0]].name;
            return reason!("notation.not_for_that_name", name).because(self.grammar.hint());
        }
        reason!("english.not_understood", at = clause.join(" ")).because(self.grammar.hint())
    }

    fn finish(self) -> Interpretation<'a> {
        let Self { grammar, mut sentences, clauses, counts_of_others, .. } = self;
        let mut draft = grammar.draft(&clauses);
        for (sentence, count) in counts_of_others {
            let is_singled_out =
                |id: &usize| clauses.iter().any(|it| it.subject.reach > Reach::All && it.subject.units.contains(id));
            let to_all =
                clauses.iter().find(|clause| clause.sentence == sentence && clause.subject.reach == Reach::All);
            let others = to_all.iter().flat_map(|clause| &clause.subject.units).filter(|id| !is_singled_out(id));
            let known: Vec<_> = others.map(|id| &grammar.names().things[*id].name).collect();
            if to_all.is_some() && known.len() as i64 != count {
                draft.troubles.push(Trouble {
                    sentence,
                    reason: reason!("english.which_others", known),
                    has_guess: false,
                });
            }
        }
        for (index, (_, meaning)) in sentences.iter_mut().enumerate() {
            let part = draft.parts.iter().find(|(sentence, _)| *sentence == index).map(|(_, part)| part);
            let whole =
                draft.orders.iter().filter(|(sentences, _)| sentences.contains(&index)).map(|(_, order)| &**order);
            let read_as = part.cloned().unwrap_or_else(|| whole.collect::<Vec<_>>().join("; "));
            let troubles = || draft.troubles.iter().filter(|trouble| trouble.sentence == index);
            let trouble = troubles().find(|trouble| !trouble.has_guess).or(troubles().next());
            match (&mut *meaning, trouble) {
                // It was only a guess that met this trouble.
                (Meaning::Doubt { guess, .. }, Some(_)) => *guess = None,
                (_, Some(trouble)) => {
                    *meaning =
                        Meaning::Doubt { reason: trouble.reason.clone(), guess: trouble.has_guess.then_some(read_as) };
                }
                (Meaning::Order(text) | Meaning::Doubt { guess: Some(text), .. }, None) => *text = read_as,
                _ => {}
            }
        }
        Interpretation { sentences, orders: draft.orders }
    }
}

fn doubt(reason: Reason) -> Meaning {
    Meaning::Doubt { reason, guess: None }
}

fn unparsed(likeness: Likeness, reason: Reason) -> Meaning {
    match likeness {
        Likeness::Remark => Meaning::Remark,
        Likeness::Either => Meaning::Doubt { reason, guess: Some(String::new()) },
        Likeness::Order => doubt(reason),
    }
}
