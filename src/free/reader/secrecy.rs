//! Lines whose writer takes them to be secret. To pass one on could never be put right.

use super::dice_words::{has_any, said};
use super::known_names::KnownNames;
use super::loose_dice::unmarked;
use crate::notation::lex;

const ALWAYS: &[&str] = &[
    "whisper",
    "whispers",
    "whispered",
    "whispering",
    "psst",
    "secretly",
    "privately",
    "in secret",
    "in private",
    "in confidence",
    "note to self",
    "off the record",
    "not for the record",
    "for the judge",
    "for your eyes only",
    "to the judge",
    "to judge",
    "judge only",
    "keep this secret",
    "keep this private",
    "keep secret",
    "keep private",
    "don't tell",
    "don\u{2019}t tell",
    "dont tell",
    "do not tell",
    "don't show",
    "do not show",
    "do not pass",
    "don't pass",
];
const WORDS_LIKE_WHISPER: [&str; 3] = ["whisker", "whimper", "whispers"];
/// These also begin sentences: "Private Jones is dead".
const AS_A_HEADING: &[&str] = &["secret", "top secret", "private", "hidden", "sealed", "confidential", "concealed"];
const AFTER_A_HEADING: &[&str] = &[
    "my",
    "our",
    "i",
    "we",
    "the",
    "to",
    "for",
    "note",
    "notes",
    "order",
    "orders",
    "message",
    "setup",
    "set-up",
    "deployment",
    "plan",
    "move",
    "choice",
    "bid",
    "roll",
    "table",
];

/// `is_wrapped` says that it may be only the rest of the line above.
pub fn asks_for_secrecy(known: &KnownNames, line: &str, is_wrapped: bool) -> bool {
    let is_a_chat_command = said(&["/w", "/msg", "/pm", "/gmroll"])(line).is_ok();
    let line = unmarked(line);
    let lead = said(&["please", "ps", "p.s", "judge", "galloper", "and", "also"])(line);
    let line = lead.map_or(line, |(rest, ())| rest.trim_start_matches([' ', '.', ',', ':']));
    let first = line.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    let is_a_whisper =
        first.len() < 10 && strsim::osa_distance(&first, "whisper") <= 1 && !WORDS_LIKE_WHISPER.contains(&&*first);
    let is_at_a_table = known.participants.umpire().is_none();
    // An umpire's story may well begin "Secretly, the Guard...", and he has named its readers.
    if is_a_whisper || is_a_chat_command || (is_at_a_table && said(ALWAYS)(line).is_ok() && !is_wrapped) {
        return true;
    }
    if is_at_a_table && shuts_somebody_out(line) {
        return true;
    }
    let Ok((rest, ())) = said(AS_A_HEADING)(line).or(said(ALWAYS)(line)) else {
        let head = line.split_once(':').map(|(head, _)| head).filter(|head| head.split_whitespace().count() <= 5);
        let is_headed_so = head.is_some_and(|head| has_any(head, "secret secretly private privately confidential"));
        return is_at_a_table && (is_headed_so || is_for_one_of_several(known, line));
    };
    let marks = [":", "]", ")", "*", " - ", "\u{2013}", "\u{2014}"];
    let more_of_head = marks.iter().filter_map(|mark| rest.find(mark)).min().map(|end| &rest[..end]);
    // To an umpire, "Hidden in the wood: two guns" is part of his story.
    let is_a_heading = more_of_head.is_some_and(|more| match more.split_whitespace().count() {
        0 => true,
        1..=3 => is_at_a_table || said(&["note", "message", "to", "for"])(more).is_ok(),
        _ => false,
    });
    let is_a_firms_footer = has_any(line, "confidential") && has_any(rest, "email mail intended recipient");
    let is_a_command =
        lex::end(rest).is_ok() || said(AFTER_A_HEADING)(rest).is_ok() || line.starts_with(char::is_lowercase);
    !is_a_firms_footer && (is_a_heading || (is_a_command && is_at_a_table && !is_wrapped))
}

/// "Between ourselves, don't tell Bob", anywhere in the line.
fn shuts_somebody_out(line: &str) -> bool {
    const PLEAS: &str = "don't tell |dont tell |do not tell |don't show |do not show |keep this from |hide this from |\
        this to yourself|it to yourself|that to yourself|between ourselves|just between us|this quiet|under your hat";
    let line = line.to_lowercase().replace('\u{2019}', "'");
    let mut after_pleas = PLEAS.split('|').filter_map(|plea| line.split_once(plea));
    after_pleas.any(|(_, rest)| said(&["me"])(rest).is_err())
}

/// `To Bob:`, where Cy would read it too.
fn is_for_one_of_several(known: &KnownNames, line: &str) -> bool {
    let head = said(&["to", "tell"])(line).ok().and_then(|(rest, ())| rest.split_once(':'));
    let name = head.map(|(name, _)| name.trim().trim_end_matches(" only")).unwrap_or_default();
    known.participants.seats().len() > 2 && known.is_name(name) && known.seats_named(name).iter().count() == 1
}
