//! A line that limits, repeats or takes back the one above it, and so is no remark when that is an order.
//!
//! Each list has commas between its phrases.

use super::lex;

const OPENINGS: &str = "unless, provided, providing, assuming, except, excepting, otherwise, failing that, as long as, \
    so long as, only if, only when, only once, only after, but only, but not, but if, but don't, but do not, but leave, \
    but keep, not until, not before, if not, if possible, same for, same with, same on, the same for, and the same, \
    same again for, again for, and again, once more for, one more for, another for, and another, and one for, ditto for, \
    likewise for, make that, correction, actually, oops, whoops, hmm, hm, hmmm, wait, no wait, hang on, hold that, \
    hold it, on reflection, on second thought, on second thoughts";
/// Anywhere in a short line.
const SECOND_THOUGHTS: &str = "scrap, scratch that, cancel that, belay, ignore that, ignore the above, disregard, undo, \
    forget that, forget it, never mind that, strike that, take that back, take it back, kidding, only joking, just joking, \
    better not, maybe not, don't send, do not send, don't play, don't do, not yet, swap, instead, the other one, \
    other way round, other way around, vice versa, changed my mind, one less, two less, adds one, adds two, add one, \
    add two, subtract one, subtract two, take off one, take one off";
/// These begin small talk too, which seldom has figures in it.
const WITH_FIGURES: &str = "i mean, i meant, make it, should be, that should be, or rather";
const HARMLESS: &str =
    "same for you, same with you, and the same to, and another thing, wait till, wait until you, wait and see";
const APOLOGIES: &str = "sorry oh ah er um ps p s";
/// In words.
const LONGEST_SHORT_LINE: usize = 10;
const LONGEST_FRAGMENT: usize = 4;

pub fn is_an_afterthought(line: &str) -> bool {
    let lower = line.to_lowercase().replace('\u{2019}', "'");
    let words = lower.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
    let words: Vec<_> = words.skip_while(|word| APOLOGIES.split(' ').any(|apology| apology == *word)).collect();
    let spaced = format!(" {} ", words.join(" "));
    let begins = |phrases: &str| phrases.split(", ").any(|phrase| spaced.starts_with(&format!(" {phrase} ")));
    let ends = |phrases: &str| phrases.split(", ").any(|phrase| spaced.ends_with(&format!(" {phrase} ")));
    let has = |phrases: &str| phrases.split(", ").any(|phrase| spaced.contains(&format!(" {phrase} ")));

    // A sentence of its own would have a capital.
    let is_a_condition = line.trim_start_matches([' ', '(']).starts_with(char::is_lowercase) && begins("if, until");
    // "But mirrored", "slowly though", "Orsha too"
    let is_a_fragment = words.len() <= LONGEST_FRAGMENT
        && (begins("but") || ends("though, too, as well"))
        && !has("you, me, i, i'm, yours, we, it's, is, was, fun, thanks");
    let is_one = is_a_condition
        || is_a_fragment
        || begins(OPENINGS)
        || (words.len() <= LONGEST_SHORT_LINE && has(SECOND_THOUGHTS) && !has("you, your"))
        || (begins(WITH_FIGURES) && line.contains(|c: char| c.is_ascii_digit()));
    is_one && !begins(HARMLESS)
}

/// It goes on from the line above, and so cannot be left out of a guess.
pub fn is_a_continuation(line: &str) -> bool {
    let line = lex::bullet(line).map_or(line, |(rest, ())| rest);
    line.starts_with('(') || lex::any_word(&["and", "but", "not", "or", "then", "only", "if"])(line).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn second_thoughts_are_told_from_small_talk() {
        let afterthoughts = "Actually scrap that|Hold that, I need to think|Don\u{2019}t send this yet|Just kidding|\
            Hmm, better not|the other one I mean|Swap those two round|but mirrored|slowly though|Orsha too|\
            One more for Orsha|(leader adds one)|P.S. make it 3d6|Sorry, I meant 4|if they are in column";
        let talk = "You too|Same for you!|Sorry for the delay|If you want a rematch, say so|Good game though, I thought|\
            Wait till you see my next move|But you knew that|I meant to write sooner|Are you kidding?|Me too";
        afterthoughts.split('|').for_each(|line| assert!(is_an_afterthought(line), "{line}"));
        talk.split('|').for_each(|line| assert!(!is_an_afterthought(line), "{line}"));
    }
}
