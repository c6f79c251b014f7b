//! A best guess at a sentence that was not understood: its slips mended, and its stray words left out.

use super::clauses::{self, Context, Failure, Parsed};
use super::grammar_trait::Grammar;
use super::names::Whose;
use super::words::{Word, Words};
use super::{numbers, remarks};

const MOST_REPAIRS: usize = 4;
/// To leave one of these out could turn an order into its opposite.
const WEIGHTY: &str = "not no never nor or unless if until till when whenever once after except without instead away from \
    past beyond behind around round avoid only next later tomorrow either else back yet should could would was were had did";

pub struct Repaired<C> {
    pub parsed: Parsed<C>,
    /// Whether it needed no more than its spelling mended.
    pub is_only_misspelt: bool,
}

/// `words` are as [`clauses::parse`] left them when it failed.
pub fn repair<G: Grammar>(
    grammar: &G,
    mut words: Vec<Word>,
    mut at: usize,
    context: &Context<G::Command>,
) -> Option<Repaired<G::Command>> {
    let mut is_only_misspelt = true;
    for _ in 0..MOST_REPAIRS {
        if let Some((index, meant)) = slip_near(grammar, &words, at) {
            words[index].text = meant;
        } else if is_stray(grammar, Words(words.get(at..)?)) {
            is_only_misspelt = false;
            words.remove(at);
        } else {
            return None;
        }
        match clauses::parse(grammar, &mut words, context) {
            Ok(parsed) => return (!parsed.clauses.is_empty()).then_some(Repaired { parsed, is_only_misspelt }),
            Err(Failure { reason: Some(_), .. }) => return None,
            Err(failure) => at = failure.at,
        }
    }
    None
}

/// Reading stops before "at the Burbons", and not at the slip itself.
pub fn slip_near<G: Grammar>(grammar: &G, words: &[Word], at: usize) -> Option<(usize, String)> {
    (at..words.len()).take(4).find_map(|index| {
        let word = &words[index];
        if is_known(grammar, Words(&words[index..])) {
            return None;
        }
        let is_near =
            |verb: &&str| verb.len() >= 4 && word.text.len() >= 4 && strsim::osa_distance(verb, &word.text) == 1;
        // Too many words are one letter from a short verb: "from", "fine", "cold".
        let is_slip = |verb: &&str| verb.len() >= 6 || verb.chars().all(|letter| word.text.contains(letter));
        let could_be_verb =
            !word.is_among(WEIGHTY) && !word.text.ends_with("ed") && !word.is_among("change changes shot");
        let verb = G::VERBS.split(' ').filter(is_near).find(is_slip).filter(|_| could_be_verb);
        Some((index, grammar.names().meant_by(word).or(verb)?.to_owned()))
    })
}

fn is_known<G: Grammar>(grammar: &G, words: Words) -> bool {
    let anybody = [Whose::Own, Whose::Enemy, Whose::Nobodys];
    words.peek().is_some_and(|word| remarks::is_verb(word, G::VERBS))
        || grammar.names().head(&mut { words }, &anybody).is_some()
}

fn is_stray(grammar: &impl Grammar, words: Words) -> bool {
    let is_measure = words.peek().is_some_and(|word| word.text.contains(|c: char| c.is_ascii_digit()))
        || numbers::whole(&mut { words }).is_some()
        || numbers::compass(&mut { words }).is_some();
    // An unknown proper name is where he meant to go, or whom he meant to order.
    let is_name = words.peek().is_some_and(|word| word.has_capital);
    words.peek().is_some_and(|word| !word.is_among(WEIGHTY) && !word.is_among("left right"))
        && !(is_known(grammar, words) || is_measure || is_name)
}
