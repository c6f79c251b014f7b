//! Puts a roundabout sentence into the plain form that `clauses` reads.

use super::grammar_trait::Grammar;
use super::remarks::{self, Likeness};
use super::words::{Word, Words};

/// Only of things that a unit does itself. "The Buffs will be charged" is no order.
const PARTICIPLES: &str = "brought:bring moved:move sent:send placed:place posted:post put:put positioned:position \
    withdrawn:withdraw formed:form deployed:deploy unlimbered:unlimber limbered:limber pushed:push advanced:advance \
    divided:divide split:split pulled:pull marched:march shifted:shift stationed:station made:make wheeled:wheel";
/// With one of these before it, an order may be for another time, or another's, or not meant.
const QUALIFIERS: &str = "if unless when whenever once until till after before while should would could might maybe \
    perhaps otherwise else or next later last previous earlier tomorrow eventually then ignore instead example say \
    says said suggest suggests wrote sent option alternative idea wrong was were plan plans fallback backup future following";
const RANKS: &str = "lieutenant captain sergeant colonel major sir judge umpire commander";
/// In words.
const LONGEST_PREAMBLE: usize = 14;

pub fn simplify<G: Grammar>(grammar: &G, words: &mut Vec<Word>) {
    drop_preamble(grammar, words);
    drop_cheer_before_name(grammar, words);
    make_active(words);
    drop_aside(grammar, words);
    grammar.reword(words);
}

/// "The gun is to be brought forward and unlimbered"
fn make_active(words: &mut Vec<Word>) {
    for at in (1..words.len()).rev() {
        let follows_be = words[at - 1].text == "be";
        let is_second = words[at - 1].text == "and" && words[..at].iter().any(|word| word.text == "be");
        let verb = PARTICIPLES.split(' ').find_map(|pair| pair.strip_prefix(&words[at].text)?.strip_prefix(':'));
        if let Some(verb) = verb.filter(|_| follows_be || is_second) {
            words[at].text = verb.to_owned();
            if follows_be {
                words.remove(at - 1);
            }
        }
    }
}

/// "Come on Buffs, take the village" sends nobody to the Buffs.
fn drop_cheer_before_name(grammar: &impl Grammar, words: &mut Vec<Word>) {
    let mut rest = Words(words);
    let is_cheer = rest.take("come/go on ;?, up/on/steady/right/now then? ;?");
    let mut after = rest;
    if is_cheer
        && grammar.names().subject(&mut after).is_some()
        && (after.is_done() || after.sees(";/:"))
        && !rest.sees("the")
    {
        words.drain(..words.len() - rest.0.len());
    }
}

/// "Keep the Buffs back, I don't fancy that hill", or "..., because it is too far".
fn drop_aside<G: Grammar>(grammar: &G, words: &mut Vec<Word>) {
    let opens = "; i do not fancy/like/trust, ; i hope/reckon/know, ;? because, ; long shot, \
        ; fingers crossed, ; wish me luck, ; here 's hoping, ; just in case, ; and hope for the best, and hope for the best";
    let Some(start) = (2..words.len()).find(|at| Words(&words[*at..]).sees(opens)) else { return };
    let aside = &words[start + 1..];
    let goes_on = aside.iter().rev().skip(1).any(|word| word.is_among("; : then but so"))
        || aside.iter().any(|word| word.is_among("if unless until"));
    if !goes_on && !remarks::names_own_unit(aside, grammar.names()) && !aside.iter().any(Word::is_in_figures) {
        words.truncate(start);
    }
}

/// "I don't fancy that hill, so the Buffs will hold", or "By order of the king, all advance".
fn drop_preamble<G: Grammar>(grammar: &G, words: &mut Vec<Word>) {
    let names = grammar.names();
    let is_so = |word: &Word| word.text == "so";
    let start = &words[..words.len().min(LONGEST_PREAMBLE)];
    let pause = start.iter().position(|word| word.is_among("; : so"));
    // A greeting may come before the cause.
    let cause = start.iter().position(is_so).filter(|_| pause.is_some_and(|pause| pause <= 1));
    let Some(end) = cause.or(pause) else { return };
    let (preamble, mut rest) = (&words[..end], Words(&words[end..]));
    rest.take(";/:");
    let is_a_cause = rest.take("so/therefore") && !rest.sees("that/far/long/much");
    let is_aside = is_only_talk(grammar, preamble, is_a_cause);
    if is_aside
        && (remarks::names_own_unit(rest.0, names)
            || rest.sees("no change/changes, same as, we/i just/will?, carry on, send the lot"))
    {
        words.drain(..words.len() - rest.0.len());
    }
}

/// Before "so", it gives a reason, and may deny things or have the verbs of an order.
fn is_only_talk<G: Grammar>(grammar: &G, words: &[Word], is_a_cause: bool) -> bool {
    let names = grammar.names();
    let has = |list: &str| words.iter().any(|word| word.is_among(list));
    let is_own_thought = Words(words).sees("hi/hello? ;? i/they/nothing, let us");
    let could_be_an_order = remarks::names_own_unit(words, names)
        || words.iter().any(Word::is_in_figures)
        || grammar.command(&mut Words(words)).is_ok()
        || remarks::likeness("", words, names, G::VERBS, false) != Likeness::Remark
        || (!is_own_thought && words.iter().any(|word| remarks::is_verb(word, G::VERBS)))
        || (!is_a_cause && words.iter().any(|word| word.is_form_of_any(G::VERBS)));
    let could_qualify = has(QUALIFIERS) || (!is_a_cause && has("not never nor"));
    (words.len() > 1 || has(RANKS)) && !could_be_an_order && !could_qualify
}
