//! A player's answer to the judge's best guess.

use crate::notation::{MailTexts, is_an_afterthought};

const YES: [&str; 9] = ["yes", "y", "yep", "yeah", "aye", "ok", "okay", "correct", "confirm"];
const NO: [&str; 2] = ["no", "nope"];
/// They may go with either, and change nothing.
const COURTESIES: &str = "please thanks thank you sir go ahead do it that that's thats is right what i meant so exactly \
    indeed yes correct fine";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer<'a> {
    /// With the line that says so.
    Yes(&'a str),
    No,
    /// "Yes, but leave out the gun"
    Qualified(&'a str),
}

impl<'a> Answer<'a> {
    pub fn in_mail(texts: &'a MailTexts) -> Option<Self> {
        let answers: Vec<_> = texts.body.lines().filter_map(|line| Self::of_line(line.trim())).collect();
        let is_qualified = |answer: &&Self| matches!(answer, Self::Qualified(_));
        let is_yes = |answer: &&Self| matches!(answer, Self::Yes(_));
        match (answers.iter().find(is_qualified), answers.iter().find(is_yes), answers.contains(&Self::No)) {
            (Some(qualified), ..) => Some(*qualified),
            (_, Some(Self::Yes(line)), true) => Some(Self::Qualified(line)),
            (_, Some(_), _) if let Some(line) = texts.body.lines().find(|line| is_an_afterthought(line)) => {
                Some(Self::Qualified(line.trim()))
            }
            _ => answers.first().copied(),
        }
    }

    fn of_line(line: &'a str) -> Option<Self> {
        let lower = line.to_lowercase().replace('\u{2019}', "'");
        let mut words =
            lower.split([' ', ',', '.', '!', '"', '-', '\u{201c}', '\u{201d}']).filter(|word| !word.is_empty());
        let first = words.next()?;
        let is_bare = words.all(|word| COURTESIES.split(' ').any(|courtesy| courtesy == word));
        match (first, is_bare) {
            (_, true) if YES.contains(&first) => Some(Self::Yes(line)),
            (_, true) if NO.contains(&first) => Some(Self::No),
            ("yes", false) => Some(Self::Qualified(line)),
            _ => None,
        }
    }

    /// The mail as if he had written the guess in place of the line that says yes.
    pub fn put_guess(texts: &MailTexts, yes: &str, guess: &str) -> MailTexts {
        let with_guess = |text: &str| {
            let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
            let place = lines.iter().position(|line| line.trim() == yes).unwrap_or(lines.len());
            lines.splice(place..(place + 1).min(lines.len()), [format!("\n{guess}\n")]);
            lines.join("\n")
        };
        MailTexts { body: with_guess(&texts.body), prose: with_guess(&texts.prose), ..texts.clone() }
    }
}
