//! Finding a free game's acts in what a player sent. An act is compared by its gists: its prose, and each roll.

use super::replies::SentReply;
use crate::dice::Digest;
use crate::free::{Act, FreeGame, Reader};
use crate::judge::{redact, take_privacy_lines, text_of};
use crate::mail::Incoming;
use crate::notation::MailTexts;
use crate::rules::Seat;

/// Takes out of `wanted` whatever the reply has. Each thing that he wrote serves once.
pub fn find_in_reply(wanted: &mut Vec<String>, reply: &mut SentReply, game: &FreeGame, seat: Seat) {
    let of = |mail: &Incoming| mail.texts.iter().flat_map(|texts| summaries(texts, game, seat)).collect::<Vec<_>>();
    let written = reply.summaries.get_or_insert_with(|| {
        let mut written = of(reply.mail);
        let mut as_first_read = reply.first_edition.as_ref().map(|it| of(it.mail)).unwrap_or_default();
        remove_common(&mut as_first_read, &mut written.clone());
        written.append(&mut as_first_read);
        written
    });
    remove_common(wanted, written);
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
    let mut summaries: Vec<String> = Vec::new();
    for version in versions {
        let mut found = summaries_of_prose(version, game, seat);
        found.retain(|gist| !summaries.contains(gist));
        summaries.append(&mut found);
    }
    for text in texts.attachments.iter().map(text_of) {
        let mut reader = Reader::new(game, seat);
        reader.is_file = true;
        if reader.is_of_tables(&text) {
            let directions = reader.read(&text, &text).unwrap_or_default();
            summaries.extend(directions.iter().flat_map(|direction| direction.act.writers_own_texts()));
        }
    }
    summaries
}

fn summaries_of_prose(prose: &str, game: &FreeGame, seat: Seat) -> Vec<String> {
    let has_link = |line: &str| line.split(' ').any(|word| word.parse::<Digest>().is_ok());
    let text = prose.lines().filter(|line| !has_link(line)).collect::<Vec<_>>().join("\n");
    let mut summaries = Vec::new();
    for mut direction in Reader::new(game, seat).read(&text, &text).unwrap_or_default() {
        direction.act.reword(|text| redact(text, false));
        summaries.extend(direction.act.writers_own_texts());
    }
    summaries
}
