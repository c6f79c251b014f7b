//! A sentence as words, and a cursor that takes phrases from them.
//!
//! A phrase is written `hold/cease your? fire`: a slash parts the choices for one word, and a question mark makes it
//! optional. A comma parts whole phrases, of which the longest that fits is taken. Any pause is the word `;`.

use crate::notation::lex;

/// They change nothing in any order.
const FILLERS: &str = "please, kindly, thanks, thx, thank you, if you please/would/will, now, right now/away, at once, \
    straight away, immediately, forthwith, promptly, quickly, rapidly, swiftly, smartly, briskly, steadily, boldly, \
    bravely, directly, just, yet, simply, also, too, again, as well, together, at the double/run/trot/gallop, on the double, \
    double quick/time, at all/any costs/cost, come what may, to the last man/round?, with all possible? speed/haste/dispatch, \
    as fast/quickly/soon as possible, as fast/quickly as they/it/you/she/he can, asap, this turn/move/time/go, \
    for now, for the moment/present, for the time being, for this turn/move, until further orders/notice, \
    from/for me, at a run/trot/gallop, in good order, if that 's/is ok/okay, and leave it at that, and that 's/is it/all, to be safe, to get clear, \
    on all fronts, for speed, as they turn up, all round, all along the line, carefully, cautiously, gently, at speed, in haste, without delay, only for now, \
    to finish, as they come on, as she goes, once/when they turn up, up the table, \
    in one move/go, for this go, at a steady pace, with vigour, with all haste, first thing, for a start, to start/begin with, for this activation/round, this activation/round, lads, boys, chaps, gentlemen";

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// In lower case, with no accents.
    pub text: String,
    /// As a proper name is, and not as `THIS` is.
    pub has_capital: bool,
    /// Whether a line break stands before it.
    pub starts_line: bool,
}

impl Word {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), has_capital: false, starts_line: false }
    }

    /// `words` has spaces between them.
    pub fn is_among(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }

    pub fn is_in_figures(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// The same, counting `marches` and `marching` as `march`.
    pub fn is_form_of_any(&self, verbs: &str) -> bool {
        verbs.split(' ').any(|verb| is_form_of(&self.text, verb))
    }
}

fn is_form_of(word: &str, verb: &str) -> bool {
    let is_doubled = |ending: &str| ending.strip_suffix("ing").is_some_and(|it| it.len() == 1 && verb.ends_with(it));
    let is_regular = word.strip_prefix(verb).is_some_and(|ending| {
        matches!(ending, "" | "s" | "ing")
            || (ending == "es" && verb.ends_with(['h', 's', 'o', 'x']))
            || is_doubled(ending)
    });
    let replaces = |old, new| verb.strip_suffix(old).is_some_and(|stem| word.strip_prefix(stem) == Some(new));
    is_regular || replaces('e', "ing") || replaces('y', "ies")
}

pub fn split_words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for (number, line) in text.lines().enumerate() {
        let first = words.len();
        let line = lex::bullet(line).map_or(line, |(rest, ())| rest);
        let line = after_list_letter(line).unwrap_or(line);
        split_line(line.split(" # ").next().unwrap_or(line), &mut words);
        if let Some(word) = words.get_mut(first) {
            word.starts_line = number > 0;
        }
    }
    words
}

/// `a) ...` or `b. ...`
pub fn after_list_letter(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(|c: char| c.is_ascii_lowercase())?;
    rest.strip_prefix(") ").or(rest.strip_prefix(". "))
}

fn split_line(line: &str, words: &mut Vec<Word>) {
    let letters: Vec<char> = line.chars().map(|c| if c == '\u{2019}' { '\'' } else { c }).collect();
    let is = |at: usize, test: fn(&char) -> bool| letters.get(at).is_some_and(test);
    let mut at = 0;
    while let Some(&letter) = letters.get(at) {
        let follows = |test| at > 0 && is(at - 1, test);
        let is_signed = lex::is_dash(letter) && !follows(|c| c.is_alphanumeric());
        if letter.is_alphanumeric() || ((letter == '.' || is_signed) && is(at + 1, char::is_ascii_digit)) {
            let is_inside = |at: usize| match letters[at] {
                '\'' => is(at + 1, |c| c.is_alphabetic()),
                '.' | '/' => is(at - 1, char::is_ascii_digit) && is(at + 1, char::is_ascii_digit),
                other => other.is_alphanumeric() && other != '\u{bd}',
            };
            let end = (at + 1..letters.len()).find(|at| !is_inside(*at)).unwrap_or(letters.len());
            add_word(&letters[at..end], words);
            at = end;
            continue;
        }
        let mark = match letter {
            '"' | '\u{201d}' | '\u{2033}' if follows(|c| c.is_numeric()) => Some("inches"),
            '\'' if follows(|c| c.is_numeric()) && is(at + 1, |c| *c == '\'') => Some("inches"),
            '\u{b0}' => Some("degrees"),
            '&' | '+' => Some("and"),
            '\u{2192}' => Some("to"),
            '>' if follows(|c| lex::is_dash(*c))
                || (at > 1 && follows(|c| *c == ' ') && is(at + 1, |c| *c == ' ') && letters[0].is_alphabetic()) =>
            {
                Some("to")
            }
            ',' | ';' | '(' | ')' | '\u{2013}' | '\u{2014}' | '\u{2026}' => Some(";"),
            '-' if is(at + 1, |c| *c == '>') => None,
            '-' if follows(|c| c.is_alphanumeric()) && is(at + 1, |c| c.is_alphanumeric()) => None,
            '-' => Some(";"),
            ':' | '=' => Some(":"),
            // They may change the sense, or mark a quotation. Other marks are only decoration.
            '/' | '|' | '>' | '<' | '%' | '@' | '[' | '~' => {
                words.push(Word::new(letter.encode_utf8(&mut [0; 4])));
                None
            }
            _ => None,
        };
        words.extend(mark.map(Word::new));
        at += 1;
    }
}

fn add_word(letters: &[char], words: &mut Vec<Word>) {
    let has_capital = letters.iter().any(|c| c.is_uppercase()) && letters.iter().any(|c| c.is_lowercase());
    let plain = |c: char| if lex::is_dash(c) { '-' } else { unaccented(c) };
    let text: String = letters.iter().flat_map(|c| c.to_lowercase()).map(plain).collect();
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let parts = match (text.as_str(), text.split_once('\'')) {
        ("\u{bd}", _) => vec!["1/2"],
        ("can't" | "cannot", _) => vec!["can", "not"],
        ("won't", _) => vec!["will", "not"],
        ("fwd" | "fwds", _) => vec!["forward"],
        ("regts", _) => vec!["regiments"],
        ("bns" | "btns", _) => vec!["battalions"],
        ("arty", _) => vec!["artillery"],
        ("inf", _) => vec!["infantry"],
        ("cav", _) => vec!["cavalry"],
        ("adv", _) => vec!["advance"],
        ("pls" | "plz", _) => vec!["please"],
        ("ur", _) => vec!["your"],
        ("em", _) => vec!["them"],
        ("dont", _) => vec!["do", "not"],
        ("let's", _) => vec!["let", "us"],
        (_, Some((verb, "t"))) => vec![verb.trim_end_matches('n'), "not"],
        (_, Some((word, "s"))) => vec![word, "'s"],
        (_, Some((word, "ll"))) => vec![word, "will"],
        (_, Some((word, "d"))) => vec![word, "would"],
        (_, Some((word, "re"))) => vec![word, "are"],
        (_, Some((word, "m"))) => vec![word, "am"],
        (_, Some((word, "ve"))) => vec![word, "have"],
        _ if after_number.len() < text.len() && matches!(after_number, "in" | "ins" | "inch" | "inches") => {
            vec![&text[..text.len() - after_number.len()], "inches"]
        }
        _ => vec![text.as_str()],
    };
    for (index, part) in parts.into_iter().enumerate() {
        words.push(Word { has_capital: has_capital && index == 0, ..Word::new(part) });
    }
}

/// No name has an accent, but a phone may well give the Ecossais one.
pub fn unaccented(letter: char) -> char {
    match letter {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' | 'ø' => 'o',
        'ù'..='ü' => 'u',
        _ => letter,
    }
}

/// The words that are still to be read. To try something, work on a copy.
#[derive(Clone, Copy)]
pub struct Words<'w>(pub &'w [Word]);

impl<'w> Words<'w> {
    pub fn is_done(self) -> bool {
        self.0.is_empty()
    }

    pub fn peek(self) -> Option<&'w Word> {
        self.0.first()
    }

    pub fn skip(&mut self, count: usize) {
        self.0 = &self.0[count.min(self.0.len())..];
    }

    /// Those that have been taken since `start`, which is an earlier copy.
    pub fn taken_since(self, start: Self) -> &'w [Word] {
        &start.0[..start.0.len() - self.0.len()]
    }

    pub fn sees(mut self, phrases: &str) -> bool {
        self.take(phrases)
    }

    pub fn take(&mut self, phrases: &str) -> bool {
        self.take_matching(phrases, |word, wanted, _| word == wanted)
    }

    pub fn take_all(&mut self, phrases: &str) {
        while self.take(phrases) {}
    }

    pub fn take_fillers(&mut self) {
        self.take_all(FILLERS);
    }

    /// The first word may be inflected.
    pub fn take_verb(&mut self, phrases: &str) -> bool {
        self.take_matching(phrases, |word, wanted, index| word == wanted || (index == 0 && is_form_of(word, wanted)))
    }

    /// Any word may be plural.
    pub fn take_noun(&mut self, phrases: &str) -> bool {
        self.take_matching(phrases, |word, wanted, _| {
            is_form_of(word, wanted) && !word.ends_with("ing") || word == wanted
        })
    }

    /// The meaning of the longest verb that fits, or of the first among equals.
    pub fn take_one_of<T: Copy>(&mut self, verbs: &[(T, &str)]) -> Option<T> {
        let taken = |(meaning, phrases): &(T, &str)| {
            let mut rest = *self;
            rest.take_verb(phrases).then_some((*meaning, rest))
        };
        let (meaning, rest) = verbs.iter().filter_map(taken).min_by_key(|(_, rest)| rest.0.len())?;
        *self = rest;
        Some(meaning)
    }

    /// Nothing is taken unless `read` succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut rest = *self;
        let found = read(&mut rest)?;
        *self = rest;
        Some(found)
    }

    /// For use with `?` inside an attempt.
    pub fn need(&mut self, phrases: &str) -> Option<()> {
        self.take(phrases).then_some(())
    }

    /// Reads what follows one of these phrases.
    pub fn after<T>(&mut self, phrases: &str, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.attempt(|words| words.need(phrases).and_then(|()| read(words)))
    }

    fn take_matching(&mut self, phrases: &str, fits: impl Fn(&str, &str, usize) -> bool) -> bool {
        let length = |phrase: &str| {
            let mut taken = 0;
            for (index, choices) in phrase.split(' ').enumerate() {
                let is_there = self.0.get(taken).is_some_and(|word| {
                    choices.trim_end_matches('?').split('/').any(|wanted| fits(&word.text, wanted, index))
                });
                if is_there {
                    taken += 1;
                } else if !choices.ends_with('?') {
                    return 0;
                }
            }
            taken
        };
        let longest = phrases.split(", ").map(length).max().unwrap_or(0);
        self.skip(longest);
        longest > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_cut_into_plain_words() {
        let spelt = |text| split_words(text).into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
        assert_eq!(
            spelt("2. \u{c9}cossais - don\u{2019}t go north-east 2.5\"!"),
            "ecossais ; do not go north east 2.5 inches"
        );
        assert_eq!(
            spelt("*Ajax*: 2\u{bd} 4in -> band -2 (45\u{b0})"),
            "ajax : 2 1/2 4 inches to band -2 ; 45 degrees ;"
        );
    }

    #[test]
    fn the_longest_phrase_is_taken() {
        let words = split_words("holding their fire now");
        let mut rest = Words(&words);
        assert_eq!(rest.take_one_of(&[(1, "hold"), (2, "hold/cease your/their? fire"), (3, "fire")]), Some(2));
        assert!(rest.sees("now") && !rest.sees("now then"));
    }
}
