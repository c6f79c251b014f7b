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
    says said suggest suggests wrote sent option alternative idea wrong was were";
/// In words.
const LONGEST_PREAMBLE: usize = 14;

pub fn simplify<G: Grammar>(grammar: &G, words: &mut Vec<Word>) {
    drop_preamble(grammar, words);
    for at in (1..words.len()).rev() {
        let is_passive = words[at - 1].text == "be" || (words[at - 1].text == "and" && has_be(&words[..at]));
        let verb = PARTICIPLES.split(' ').find_map(|pair| pair.strip_prefix(&words[at].text)?.strip_prefix(':'));
        if let Some(verb) = verb.filter(|_| is_passive) {
            words[at].text = verb.to_owned();
            if words[at - 1].text == "be" {
                words.remove(at - 1);
            }
        }
    }
    grammar.reword(words);
}

fn has_be(words: &[Word]) -> bool {
    words.iter().any(|word| word.text == "be")
}

/// "I don't fancy that hill, so the Buffs will hold", or "By order of the king, all advance".
fn drop_preamble<G: Grammar>(grammar: &G, words: &mut Vec<Word>) {
    let names = grammar.names();
    let Some(end) = words.iter().take(LONGEST_PREAMBLE).position(|word| word.is_among("; : so")) else { return };
    let (preamble, mut rest) = (&words[..end], Words(&words[end..]));
    rest.take(";/:");
    let is_a_cause = rest.take("so/therefore") && !rest.sees("that/far/long/much");
    let has = |list: &str| preamble.iter().any(|word| word.is_among(list));
    let is_aside = preamble.len() > 1
        && !has(QUALIFIERS)
        && (is_a_cause || !has("not no never nor"))
        && !remarks::names_own_unit(preamble, names)
        && !preamble.iter().any(|word| word.text.starts_with(|c: char| c.is_ascii_digit()))
        && remarks::likeness("", preamble, names, G::VERBS, false) == Likeness::Remark
        && grammar.command(&mut Words(preamble)).is_err();
    if is_aside && (remarks::names_own_unit(rest.0, names) || rest.sees("no change/changes, same as")) {
        words.drain(..words.len() - rest.0.len());
    }
}
