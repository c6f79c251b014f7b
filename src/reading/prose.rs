//! A free game's mail, which is read whole: its acts, and an account of its lines if some are in doubt.

use nom::Offset;

use super::account::{Account, Guess, Line, Verdict};
use super::command_or_prose::{ProseWriter, command_among, take_privacy_lines};
use crate::free::{Act, Reader, WrittenAct};
use crate::notation::{Diagnostic, MailTexts};
use crate::reason::reason;

/// Each costs a reading of the whole mail.
const MOST_DOUBTS: usize = 8;
/// In bytes. A longer mail is told only of its first doubt.
const LONGEST_ACCOUNTED: usize = 20_000;

/// Whether the signature is one. Two dashes may only divide one part of a mail from the next.
pub fn is_signed(texts: &MailTexts, reader: &Reader, writer: &ProseWriter) -> bool {
    !writer.is_under_umpire && !reader.finds_an_act(&texts.signature)
}

/// Refuses a mail with a line that may be the writer's or quoted.
pub fn check_quotation(texts: &MailTexts) -> Result<(), Box<Diagnostic>> {
    texts
        .doubtful_prose
        .as_ref()
        .map_or(Ok(()), |line| Err(Diagnostic::at(line, line, reason!("reading.maybe_quoted"))))
}

pub fn read_acts<'t>(
    text: &'t str,
    reader: &mut Reader,
    writer: &ProseWriter,
) -> Result<Vec<WrittenAct<'t>>, Box<Diagnostic>> {
    let written = reader.read(text, text)?;
    for read in &written {
        if let Act::Note(words) | Act::Tell { text: words, .. } = &read.act
            && let Some(line) = command_among(read.source, words, writer)
        {
            return Err(Diagnostic::at(text, line, reason!("free.command_among_words")));
        }
    }
    Ok(written)
}

/// Gives the acts too, in the record's spelling. Each line in doubt is read as its guess, or left out, to get on to the next.
pub fn account_for_prose(texts: &MailTexts, reader: &Reader, writer: &ProseWriter) -> (Account, Vec<String>) {
    if let Err(doubt) = check_quotation(texts) {
        return (Account::of_one_doubt(doubt), Vec::new());
    }
    let mut whole = take_privacy_lines(&texts.prose).0;
    if !is_signed(texts, reader, writer) {
        whole = format!("{whole}\n{}", texts.signature);
    }
    let written: Vec<_> = whole.lines().collect();
    let mut mended: Vec<_> = written.iter().map(|line| (*line).to_owned()).collect();
    let mut doubts: Vec<(usize, Box<Diagnostic>)> = Vec::new();
    for _ in 0..=MOST_DOUBTS {
        let text = mended.join("\n");
        let doubt = match read_acts(&text, &mut reader.clone(), writer) {
            Ok(acts) => {
                let spelt = acts.iter().map(|read| read.act.to_string()).collect();
                let is_guessed = !doubts.is_empty() && doubts.iter().all(|(_, doubt)| doubt.guess.is_some());
                // A file does not come again with the `yes`.
                let may_offer = is_guessed && !acts.is_empty() && texts.attachments.is_empty();
                let commands = text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect();
                let guess = may_offer.then(|| Guess { text: text.trim().to_owned(), commands });
                return (Account { lines: lines(&written, &mended, &text, &acts, doubts), guess }, spelt);
            }
            Err(doubt) => doubt,
        };
        let place = written_line(&mended, doubt.line - 1);
        if whole.len() > LONGEST_ACCOUNTED || mended.get(place).is_none_or(String::is_empty) {
            doubts.push((place, doubt));
            break;
        }
        // The rows of a roll that was left out are no doubts of their own.
        let is_an_echo = doubts.iter().any(|(earlier, it)| {
            *earlier == place
                || (it.guess.is_none() && mended[*earlier..place.max(*earlier)].iter().all(String::is_empty))
        });
        mended[place] = doubt.guess.clone().filter(|_| !is_an_echo).unwrap_or_default();
        match doubts.last_mut() {
            Some((_, earlier)) if is_an_echo => earlier.guess = None,
            _ => doubts.push((place, doubt)),
        }
    }
    (doubts.into_iter().next().map(|(_, first)| Account::of_one_doubt(first)).unwrap_or_default(), Vec::new())
}

/// Which line of the mail a line of the mended text stands for, since a guess may have several.
fn written_line(mended: &[String], line: usize) -> usize {
    let mut ends = mended.iter().scan(0, |count, it| {
        *count += it.matches('\n').count() + 1;
        Some(*count)
    });
    ends.position(|end| line < end).unwrap_or(mended.len())
}

fn lines(
    written: &[&str],
    mended: &[String],
    text: &str,
    acts: &[WrittenAct],
    doubts: Vec<(usize, Box<Diagnostic>)>,
) -> Vec<Line> {
    let line_at = |offset: usize| written_line(mended, text[..offset].matches('\n').count());
    let mut verdicts: Vec<_> = written.iter().map(|_| Some(Verdict::Remark)).collect();
    let mut texts: Vec<_> = written.iter().map(|line| line.trim().to_owned()).collect();
    for read in acts.iter().filter(|read| !matches!(read.act, Act::Note(_))) {
        let start = text.offset(read.source);
        let (first, last) = (line_at(start), line_at(start + read.source.len()).min(written.len() - 1));
        texts[first] = written[first..=last].join(" ");
        verdicts[first..=last].fill(None);
        verdicts[first] = Some(Verdict::Order(read.act.to_string()));
    }
    for (place, doubt) in doubts {
        verdicts[place] = Some(Verdict::Doubt(doubt));
    }
    let line = |(text, verdict): (String, Option<Verdict>)| {
        verdict.filter(|_| !text.is_empty()).map(|verdict| Line { text, verdict })
    };
    texts.into_iter().zip(verdicts).filter_map(line).collect()
}
