//! Finding a free game's acts in what a player sent. An act is compared by its gists: its prose, and each roll.

use super::replies::SentReply;
use crate::dice::Digest;
use crate::free::{Act, FreeGame, Reader};
use crate::judge::{redact, text_of};
use crate::notation::MailTexts;
use crate::reading::take_privacy_lines;
use crate::rules::Seat;

/// Takes out of `wanted` whatever the reply has. Each thing that he wrote serves once.
pub fn find_in_reply(wanted: &mut Vec<String>, reply: &mut SentReply, game: &FreeGame, seat: Seat) {
    if reply.summaries.is_none() {
        let of = |texts: Option<&MailTexts>| texts.map(|texts| summaries(texts, game, seat)).unwrap_or_default();
        let mut written = of(reply.texts());
        let mut as_first_read = of(reply.first_edition);
        remove_common(&mut as_first_read, &mut written.clone());
        written.append(&mut as_first_read);
        reply.summaries = Some(written);
    }
    remove_common(wanted, reply.summaries.get_or_insert_default());
}

/// The same for what he has told his second that he sent. The rolls that are left stay in `confirmed`.
pub fn find_in_confirmed(wanted: &mut Vec<String>, confirmed: &mut Vec<String>, game: &FreeGame, seat: Seat) {
    let mut written = Vec::new();
    for prose in confirmed.drain(..) {
        match Act::parse(&prose) {
            Some(act) => written.extend(act.writers_own_texts()),
            None => written.extend(summaries(&MailTexts { prose, ..MailTexts::default() }, game, seat)),
        }
    }
    remove_common(wanted, &mut written);
    let rolls = written.iter().map(|gist| format!("roll {gist}"));
    confirmed.extend(rolls.filter(|roll| Act::parse(roll).is_some()));
}

fn remove_common(wanted: &mut Vec<String>, written: &mut Vec<String>) {
    wanted.retain(|gist| {
        let Some(index) = written.iter().position(|it| it == gist) else { return true };
        written.remove(index);
        false
    });
}

/// Each piece of his prose, and each roll. The judge may have read it with his signature, or without.
fn summaries(texts: &MailTexts, game: &FreeGame, seat: Seat) -> Vec<String> {
    let signed = format!("{}\n{}", texts.prose, texts.signature);
    // Records of 0.1.0 have such a line among the prose.
    let trimmed = [&texts.prose, &signed].map(|text| take_privacy_lines(text).0);
    let mut versions = vec![&texts.prose, &signed];
    versions.extend(trimmed.iter().filter(|text| **text != texts.prose && **text != signed));
    let mut reader = Reader::new(game, seat);
    let mut summaries: Vec<String> = Vec::new();
    // As the judge does, it reads his tables before the rolls on them.
    reader.is_file = true;
    for text in texts.attachments.iter().map(text_of) {
        if reader.is_of_tables(&text) {
            let directions = reader.read(&text, &text).unwrap_or_default();
            summaries.extend(directions.iter().flat_map(|direction| direction.act.writers_own_texts()));
        }
    }
    reader.is_file = false;
    for reader in readings(reader, &signed, game) {
        for version in &versions {
            let mut found = summaries_of_prose(version, reader.clone());
            found.retain(|gist| !summaries.contains(gist));
            summaries.append(&mut found);
        }
    }
    summaries
}

/// The ways in which an honest judge may have read a mail. A reply to an old letter is read here as soon as that
/// letter is passed, and so perhaps before a table that it names.
fn readings<'a>(reader: Reader<'a>, text: &str, game: &FreeGame) -> Vec<Reader<'a>> {
    let mut with_later_tables = reader.clone();
    with_later_tables.assume_tables_named_in(text);
    let mut literal = reader.clone();
    literal.is_literal = true;
    [reader, with_later_tables].into_iter().chain(game.is_of_version_1().then_some(literal)).collect()
}

fn summaries_of_prose(prose: &str, mut reader: Reader) -> Vec<String> {
    let has_link = |line: &str| line.split(' ').any(|word| word.parse::<Digest>().is_ok());
    let text = prose.lines().filter(|line| !has_link(line)).collect::<Vec<_>>().join("\n");
    let mut summaries = Vec::new();
    for mut direction in reader.read(&text, &text).unwrap_or_default() {
        direction.act.reword(|text| redact(text, false));
        summaries.extend(direction.act.writers_own_texts());
    }
    summaries
}
