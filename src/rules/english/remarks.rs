//! Whether a sentence that was not understood could have been an order.
//!
//! The burden is on the remark. A sentence that names one of the writer's units is a doubt, unless it plainly tells of
//! the past, describes, cheers, or talks to the opponent.

use super::names::{Names, Whose};
use super::numbers;
use super::words::{Word, Words};

/// They order troops about in any game, but are as common in small talk.
const EVERYDAY_VERBS: &str = "go get put send keep take bring come stay make leave give use pull push head run follow \
    stand wait stop remain turn move hold form line join support cover close open proceed";
const MODALS: &str = "will shall should must to can could may might would need needs ought better going";
const BEFORE_A_NOUN: &str = "a an the that this your my our their his her its 's nice good great fine bold clever \
    lovely brave bad last first next what splendid excellent of in under";
const PAST: &str = "was were had did took went came got gave ran fell broke fought fled lost won sank sunk stood saw \
    made caught felt thought knew paid bore blew hurt shone meant forgot survived suffered died";
const PRESENT_STATE: &str = "is are 's am look looks seem seems has have deserve deserves";
/// Enough to make "the Buffs held" history, and not an order to keep them back.
const OF_HISTORY: &str = "well badly bravely nobly splendidly magnificently beautifully gallantly last earlier already \
    yesterday ago really certainly nearly almost never";
const CHEERS: &str = "poor brave gallant old dear good great well done played bravo hurrah hooray huzzah three cheers \
    for ever forever long live god save bless rip r i p alas oh ouch farewell goodbye lucky unlucky luck bad what a \
    an nice shot shooting my the those our and of to ; : 's commander commanding captain colonel admiral officer oc \
    hms yours regards from thanks thank sorry about so much again indeed";
const IDIOMS: &str = "hold on a, hold on ;, hold your/that horses/thought/tongue, fire away, stand corrected, \
    carry on like, pass my/on, right you/then/o/oh/ho, full marks/of, half the/of/my, \
    hard luck/lines/cheese/to/feelings, hold on to your, slow going/reply/to, no retreat ; no, ahead of, steady on, close call/one/thing/run, \
    look/looking forward, in advance, go ahead, full of, in full, about the/a/that/it/time";

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Likeness {
    Remark,
    /// It cannot be told.
    Either,
    Order,
}

/// `verbs` are those of the game's orders, with spaces between them. `follows_a_name` says that the sentence before
/// named one of the writer's units, for which "they" may stand.
pub fn likeness(source: &str, words: &[Word], names: &Names, verbs: &str, follows_a_name: bool) -> Likeness {
    let words = without_courtesies(words);
    let sentence = Sentence { words: &words, names, verbs };
    let is_question = source.ends_with('?');
    let mut own = sentence.mentions(&[Whose::Own]);
    if follows_a_name {
        own.extend((0..words.len()).filter(|at| words[*at].is_among("they them she")).map(|at| (at, at + 1)));
    }
    let likeness = if sentence.is_a_correction() {
        Likeness::Order
    } else if sentence.has_measure() && !sentence.has(PAST) && !sentence.has("you missed") {
        if sentence.has("is are") { Likeness::Either } else { Likeness::Order }
    } else if sentence.is_a_title(source) {
        Likeness::Remark
    } else if !own.is_empty() {
        sentence.about_own_units(&own)
    } else if !sentence.mentions(&[Whose::Enemy, Whose::Nobodys]).is_empty() {
        sentence.about_others(is_question)
    } else {
        sentence.about_nothing(is_question)
    };
    if is_question && likeness == Likeness::Order { Likeness::Either } else { likeness }
}

pub fn names_own_unit(words: &[Word], names: &Names) -> bool {
    !Sentence { words, names, verbs: "" }.mentions(&[Whose::Own]).is_empty()
}

/// Whether it names somebody or somewhere, and is not addressed to the opponent.
pub fn is_to_the_point(words: &[Word], names: &Names) -> bool {
    let sentence = Sentence { words, names, verbs: "" };
    !sentence.mentions(&[Whose::Enemy, Whose::Nobodys]).is_empty() && !sentence.has("you your")
}

/// For one that has been read, but names nobody. "Keep going" may be only a cheer, and "move 3 more" is none.
pub fn speaks_of_orders(words: &[Word]) -> bool {
    let is_telling =
        |word: &Word| word.is_in_figures() || word.is_among("same change changes unchanged orders default pass");
    words.iter().any(is_telling) || (words.len() > 3 && words[0].is_among("we i"))
}

pub fn is_verb(word: &Word, verbs: &str) -> bool {
    word.is_form_of_any(verbs) || word.is_form_of_any(EVERYDAY_VERBS)
}

/// Their "you" is the judge, and no sign of banter.
fn without_courtesies(words: &[Word]) -> Vec<Word> {
    let mut rest = Words(words);
    let mut kept = Vec::new();
    while let Some(word) = rest.peek() {
        if !rest.take("please, thank you, if you please/would/will/can, can/could/would/will you, as you can/were/bear")
        {
            kept.push(word.clone());
            rest.skip(1);
        }
    }
    kept
}

/// Where a name begins and ends.
type Mention = (usize, usize);

struct Sentence<'s> {
    words: &'s [Word],
    names: &'s Names,
    verbs: &'s str,
}

impl Sentence<'_> {
    fn has(&self, words: &str) -> bool {
        self.words.iter().any(|word| word.is_among(words))
    }

    /// "Sorry, make that 4."
    fn is_a_correction(&self) -> bool {
        let phrases = "make that, i mean/meant, scratch/cancel/ignore/forget/disregard/belay that/this, \
            ignore/disregard/cancel the above/last, correction, on second thought/thoughts, no ;? wait, actually ;? no, \
            changed my mind, change that";
        let has_number = self.words.iter().any(Word::is_in_figures);
        let is_short = self.words.len() <= 8;
        let could_replace = has_number || self.has_verb(self.verbs) || self.has_verb(EVERYDAY_VERBS);
        let is_said = (0..self.words.len().min(4)).any(|at| Words(&self.words[at..]).sees(phrases));
        (is_said && (could_replace || (is_short && !self.has("mean meant"))) && !self.has("you your"))
            || (is_short && self.has("instead actually rather oops") && (has_number || self.has("instead")))
    }

    fn has_measure(&self) -> bool {
        (0..self.words.len()).any(|at| {
            let mut rest = Words(&self.words[at..]);
            { rest }.after("band/north/east/south/west", numbers::whole).is_some_and(|number| number < 40)
                || (numbers::whole(&mut rest).is_some() && rest.sees("inches/inch/bands/band, degrees left/right/to"))
        })
    }

    fn mentions(&self, wanted: &[Whose]) -> Vec<Mention> {
        let is_own = wanted == [Whose::Own];
        let mut found = Vec::new();
        for at in 0..self.words.len() {
            let mut rest = Words(&self.words[at..]);
            let is_enemys = at > 0 && self.words[at - 1].is_among("your enemy their his");
            // "Everyone here", "the rest of the week"
            let is_other_people =
                rest.0.get(1).is_some_and(|next| next.is_among("here is are was were has had knows says at of"))
                    && !rest.sees("all/rest of you/them, rest of the army/fleet/line/force");
            let is_mention = match self.names.head(&mut rest, wanted) {
                Some(_) if at == 0 && Words(self.words).sees("right ;") => false,
                None if is_other_people => false,
                Some(_) if is_own && is_enemys => false,
                // "In general", "my foot".
                Some(head) if head.is_by_name || self.has_verb(self.verbs) => true,
                Some(_) if at > 0 && self.words[at - 1].is_among("the my our those light") => {
                    self.begins_clause(at) || self.has_verb(EVERYDAY_VERBS) || !self.has("i you me")
                }
                Some(_) => self.begins_clause(at) && !self.has("i you"),
                None if is_own && rest.sees("everyone/everybody/nobody, all of you, each/every unit/ship") => {
                    self.has_verb(self.verbs) || self.has_verb(EVERYDAY_VERBS) || (at == 0 && !self.has(PAST))
                }
                None if is_own && self.begins_clause(at) => {
                    let is_label = rest.0.get(1).is_some_and(|next| next.text == ":");
                    let is_all = rest.sees("all") && rest.0.get(1).is_some_and(|next| next.is_form_of_any(self.verbs));
                    (is_label && self.names.subject(&mut { rest }).is_some())
                        || is_all
                        || rest.take("everyone/everybody/others/remainder/rest/army/fleet/squadron, all :/units/ships/troops/others/other/must/will/to")
                }
                None => false,
            };
            if is_mention {
                found.push((at, (self.words.len() - rest.0.len()).max(at + 1)));
            }
        }
        found
    }

    fn begins_clause(&self, at: usize) -> bool {
        let before = self.words[..at].iter().rfind(|word| {
            !word.is_among("the my our all both hms whole those of other remaining two three four five six 2 3 4 5 6")
        });
        before.is_none_or(|word| word.is_among("; : and then but so now also"))
    }

    /// Not as a noun, as in "a fine charge" or "charge was".
    fn has_verb(&self, verbs: &str) -> bool {
        let is_noun = |at: usize| {
            (at > 0 && self.words[at - 1].is_among(BEFORE_A_NOUN))
                || self.words.get(at + 1).is_some_and(|next| next.is_among("was is"))
        };
        (0..self.words.len()).any(|at| self.words[at].is_form_of_any(verbs) && !is_noun(at))
    }

    /// "Hector Munro" or "Port Talbot Wargames Club", in a signature.
    fn is_a_title(&self, source: &str) -> bool {
        let is_own_name = |at: usize| {
            self.names.head(&mut Words(&self.words[at..]), &[Whose::Own]).is_some_and(|it| it.is_by_name || at == 0)
        };
        let own_names = (0..self.words.len()).filter(|at| is_own_name(*at)).count();
        let mut words = self.words.iter().filter(|word| word.text.chars().all(char::is_alphabetic));
        let is_in_capitals =
            words.clone().count() > 1 && words.all(|word| word.has_capital || word.is_among("of the and"));
        let has_later_verb =
            self.words.iter().skip(1).any(|word| is_verb(word, self.verbs) || word.is_among("in to up"));
        let names_a_target = (self.words.len() <= 3 && !self.mentions(&[Whose::Enemy]).is_empty())
            || self.has("to the") && self.starts_as_order();
        let is_a_person = own_names == 0 || (self.words.len() == 2 && !self.words[0].text.ends_with('s'));
        is_in_capitals
            && is_a_person
            && !has_later_verb
            && !names_a_target
            && !source.ends_with(['.', '!'])
            && !source.contains(':')
    }

    fn about_own_units(&self, own: &[Mention]) -> Likeness {
        let is_named = |at: usize| own.iter().any(|(start, end)| (*start..*end).contains(&at));
        let is_cheer = (0..self.words.len()).all(|at| is_named(at) || self.words[at].is_among(CHEERS));
        let is_praise = Words(self.words).sees("nice/good/great/fine/lovely/clever move/shot/shooting/work/try")
            && !self.has("; but now then");
        if (is_cheer || is_praise) && !self.has(":") {
            return Likeness::Remark;
        }
        let has_verb = self.has_verb(self.verbs) || self.has_verb(EVERYDAY_VERBS);
        let is_told = own.iter().all(|mention| self.only_tells_of(*mention));
        if is_told && !has_verb && !self.goes_on_about_them(own) {
            return Likeness::Remark;
        }
        let leads = own.iter().any(|(start, _)| self.begins_clause(*start)) || self.starts_as_order();
        let is_chatty = self.has(PRESENT_STATE) || self.has("you your never could and") && self.words.len() > 8;
        if leads && !is_told && !is_chatty && !self.has("you") { Likeness::Order } else { Likeness::Either }
    }

    fn only_tells_of(&self, (start, end): Mention) -> bool {
        let clause_start =
            self.words[..start].iter().rposition(|word| word.is_among("; : but so then")).map_or(0, |at| at + 1);
        let before = &self.words[clause_start..start];
        let mut after = Words(&self.words[end..]);
        // The other names of a list, and adverbs.
        while after.take("really/certainly/just/all/both/still/never/nearly/already")
            || after.after(";/and, ; and", |words| self.names.subject(words)).is_some()
        {}
        let next = after.peek();
        let later = after.0.get(1..).unwrap_or_default();
        if next.is_some_and(|word| word.is_among(MODALS)) {
            // A boast: "my Buffs will thrash you".
            return later.iter().any(|word| word.text == "you");
        }
        // "Have a rest", "look to the flank"
        let is_imperative = after.sees(
            "have/has a/an/the/another/some/it/them/their, look/looks after/out/to/for/at/left/right/sharp/lively",
        );
        if next.is_some_and(|word| word.is_among(PRESENT_STATE)) && !is_imperative {
            let is_ordered = |word: &Word| {
                word.is_among("reserve ordered orders instructed told required wanted needed held kept sent withdrawn")
                    || (word.text.ends_with("ing")
                        && !word.is_among("doing having taking suffering sinking burning amazing nothing"))
            };
            return !later.iter().any(is_ordered) && !later.iter().take(2).any(|word| word.is_among(MODALS));
        }
        let is_past = |word: &Word| {
            word.is_among(PAST) || (word.text.ends_with("ed") && !word.text.ends_with("eed") && word.text.len() > 4)
        };
        if let Some(next) = next.filter(|word| is_past(word) || word.is_among("held kept")) {
            // "Gun limbered" and "Buffs held in reserve" are orders.
            let could_be_order = !next.is_among(PAST) && !self.has(OF_HISTORY);
            let stem = next.text.trim_end_matches("ed");
            let is_of_an_order = next.is_among("held kept placed posted stationed ordered excepted excluded included")
                || self.verbs.split(' ').chain(EVERYDAY_VERBS.split(' ')).any(|verb| verb.starts_with(stem));
            return !(could_be_order && is_of_an_order);
        }
        let is_asked_for = before.iter().any(|word| word.is_among("want like need have let should"));
        let is_object = next.is_none_or(|word| word.is_among("; and but there with at in on by last this for so"));
        let is_pitied =
            !before.is_empty() && before.iter().all(|word| word.is_among(CHEERS)) && self.has(PAST) && self.has("poor");
        is_pitied
            || is_object
                && !is_asked_for
                && before.iter().any(|word| is_past(word) || word.is_among("you your is are 's"))
    }

    /// "The Buffs were mauled, so dig them in."
    fn goes_on_about_them(&self, own: &[Mention]) -> bool {
        let after_name = &self.words[own[0].1..];
        let mut later = after_name.split(|word| word.is_among("; : so but and then")).skip(1);
        later.any(|clause| {
            let has = |words: &str| clause.iter().any(|word| word.is_among(words));
            (has("them her it now") || has(MODALS)) && !has(PAST) && !has("you i is are 's")
        })
    }

    fn about_others(&self, is_question: bool) -> Likeness {
        let has_verb = self.has_verb(self.verbs);
        let is_wish = self.has("want like") && has_verb;
        let is_talk =
            is_question || self.has("you your") || self.has(PAST) || self.has("is are 's am look looks seem seems");
        let is_cheer = self.words.iter().filter(|word| !word.is_among(CHEERS)).count() <= 1 && self.has(CHEERS);
        let is_conditional = has_verb && Words(self.words).sees("if/unless/when/should/once") && !self.has("you");
        let is_a_sending =
            self.goes_on_with_an_order() || (self.sends_somebody() && !self.has("you your") && !self.has(PAST));
        if self.starts_as_order() && !is_question && !self.has("you was were") {
            Likeness::Order
        } else if is_wish || is_conditional || (is_a_sending && !is_question) {
            Likeness::Either
        } else if is_talk || (!has_verb && (self.has("i we me") || is_cheer)) {
            Likeness::Remark
        } else if has_verb || !self.mentions(&[Whose::Enemy]).is_empty() || Words(self.words).sees("to/towards/into") {
            Likeness::Either
        } else {
            Likeness::Remark
        }
    }

    /// "... should head for the trees", of somebody whom he calls by no name that is known.
    fn sends_somebody(&self) -> bool {
        let is_brief = self.words.len() <= 4;
        let goals = self.mentions(&[Whose::Enemy, Whose::Nobodys]);
        goals.into_iter().any(|(start, _)| {
            let before = &self.words[start.saturating_sub(5)..start];
            let has_way = before.iter().any(|word| word.is_among("to for into towards toward on upon onto at behind"));
            let has_verb = before.iter().any(|word| is_verb(word, self.verbs) || word.is_among("race make"));
            let is_a_label = is_brief && before.iter().any(|word| word.is_among("; :"));
            (has_way && (has_verb || is_brief) || is_a_label) && !self.has("i me")
        })
    }

    /// "The village is the key, so send the lot there."
    fn goes_on_with_an_order(&self) -> bool {
        let mut later = self.words.split(|word| word.text == "so").skip(1);
        later.any(|words| Sentence { words, ..*self }.starts_as_order())
    }

    /// "Not a man is to quit his post"
    fn has_a_duty(&self) -> bool {
        (0..self.words.len()).any(|at| {
            let mut rest = Words(&self.words[at..]);
            rest.take("shall/must, is/are to")
                && rest.peek().is_some_and(|word| is_verb(word, self.verbs) || word.is_among("quit stir budge"))
                || rest.sees("will")
                    && rest.0.get(1).is_some_and(|word| word.is_form_of_any(self.verbs) || word.text == "stand")
        })
    }

    fn about_nothing(&self, is_question: bool) -> Likeness {
        let is_talk = is_question
            || self.has("you me my i was were")
            || (self.has("we is") && !self.starts_as_order())
            || self.words.len() > 16;
        let is_afterthought = Words(self.words).sees("then/but/except/otherwise, and then")
            && self.words.iter().any(|word| is_verb(word, self.verbs));
        let has_a_march = self.words.windows(2).any(|pair| is_verb(&pair[0], self.verbs) && pair[1].is_in_figures());
        let is_to_many = self.has("remaining else rest others lot units men regiments troops ships orders")
            && (self.has_verb(self.verbs) || self.has_verb(EVERYDAY_VERBS) || self.has("movement"))
            && !self.has("you your week weekend day family")
            && !self.has(PAST)
            && !self.has("is are am 's");
        if !is_question && (is_to_many || (self.has_a_duty() && !self.has("i you me my"))) {
            Likeness::Either
        } else if is_talk {
            Likeness::Remark
        } else if has_a_march || self.starts_with_verb(self.verbs) {
            Likeness::Order
        } else if is_afterthought
            || self.has("unit units")
            || (self.has_verb(self.verbs) && !self.has("never") && !self.is_an_idiom())
        {
            Likeness::Either
        } else {
            Likeness::Remark
        }
    }

    fn starts_as_order(&self) -> bool {
        self.starts_with_verb(self.verbs) || self.starts_with_verb(EVERYDAY_VERBS)
    }

    fn starts_with_verb(&self, verbs: &str) -> bool {
        let mut rest = Words(self.words);
        rest.take_all(";/and/then/but/now/also/next/finally/first/no/all, do not");
        let is_a_noun = rest.0.get(1).is_some_and(|next| next.is_among("is was"));
        rest.peek().is_some_and(|word| word.is_form_of_any(verbs)) && !is_a_noun && !self.is_an_idiom()
    }

    fn is_an_idiom(&self) -> bool {
        let ends_in_hold_on = Words(&self.words[self.words.len().saturating_sub(2)..]).sees("hold on");
        ends_in_hold_on || (0..self.words.len()).any(|at| Words(&self.words[at..]).sees(IDIOMS))
    }
}
