//! What mail programs put above a quotation: "On ... wrote:", a banner, a rule, a block of headers.
//!
//! These are known by their shape, so that any language will do. The lists of words are for the
//! forms that have too little shape, such as "Ann wrote:".

use super::vocabulary_trait::{is_meant_as_order, is_order};
use crate::notation::lex::is_dash;

pub const OUTLOOKS_RULE: &str = "________________________________";
/// In bytes. No line of an attribution is longer.
const LONGEST: usize = 400;
const WROTE: &str = "wrote writes quoting quoth schrieb zitat écrit escribió escreveu scritto schreef skrev skreiv \
    kirjoitti napisał pisze napsal napísal írta scris yazdı rašė kirjutas menulis viết escriure написал написа \
    писал пишет пише έγραψε כתב كتب نوشت लिखा เขียนว่า 写道 寫道 書きました のメール 작성";
const ORIGINAL: &str = "origin forward reply replied ursprüng weitergeleitet transféré reenviado inoltrato \
    encaminhada oorspronkelijk doorgestuurd oprindelig opprinnelig ursprungligt alkuperäinen oryginal původní pôvodná \
    eredeti orijinal исходное пересылаемое оригінальне αρχικό الأصلية מקורית 原始 原邮件 原郵件 元のメ オリジナル 원본";
const FROM: &str =
    "from von de da van fra från od от від από kimden lähettäjä feladó من מאת 发件人 寄件者 寄件人 差出人 送信者";
const SENT: &str = "sent date gesendet datum envoyé enviado fecha inviato data verzonden skickat sendt отправлено дата";
/// How an attribution begins, which matters when it is glued to the writer's last word.
pub const OPENINGS: [&str; 10] = ["On ", "Am ", "Le ", "El ", "Il ", "Op ", "Em ", "Den ", "W dniu ", "Dne "];

pub struct Attribution<'a> {
    /// The writer's own words, on its first line.
    pub before: &'a str,
    pub lines: usize,
}

/// The one that begins on the first of these lines.
pub fn find<'a>(lines: &[&'a str]) -> Option<Attribution<'a>> {
    let first = *lines.first()?;
    let whole = |lines| Attribution { before: "", lines };
    let bare = first.trim();
    if bare.starts_with('>') {
        // GroupWise: `>>> Ann <ann@example.org> 3/5/2026 10:00 >>>`
        return (bare.starts_with(">>> ") && bare.ends_with(" >>>") && Signs::of(bare).date).then(|| whole(1));
    }
    if bare.is_empty() {
        return None;
    }
    let is_rule = bare.len() >= 10 && bare.chars().all(|c| c == '_' || is_dash(c));
    let title = bare.trim_matches(|c| is_dash(c) || c == ' ');
    let is_title = ["original message", "forwarded message"].iter().any(|known| known.eq_ignore_ascii_case(title));
    if is_title
        || (is_rule && bare.starts_with(OUTLOOKS_RULE))
        || (is_rule && headers(skip_blanks(&lines[1..])).is_some())
    {
        return Some(whole(1));
    }
    let banner = banner(first).map(|before| Attribution { before, lines: 1 });
    banner.or_else(|| headers(lines).map(whole)).or_else(|| sentence(lines))
}

fn skip_blanks<'a, 'b>(lines: &'a [&'b str]) -> &'a [&'b str] {
    &lines[lines.iter().take(3).take_while(|line| line.trim().is_empty()).count()..]
}

/// `----- Original Message -----`. Samsung runs it together with all that is before and after it.
fn banner(line: &str) -> Option<&str> {
    let is_stroke = |c: char| is_dash(c) || c == '=';
    let mut strokes = line.match_indices(is_stroke).map(|(at, _)| at);
    let start = strokes.find(|at| line[*at..].chars().take(3).filter(|c| is_stroke(*c)).count() == 3)?;
    let (title, after) = line[start..].trim_start_matches(is_stroke).split_once(is_stroke)?;
    // "Původní e-mail" has a stroke of its own.
    let after = after.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ');
    let is_closed = after.starts_with(is_stroke) && title.len() <= 80 && title.contains(char::is_alphabetic);
    let is_known = || has_word(&title.to_lowercase(), ORIGINAL) || label(after.trim_start_matches(is_stroke)).is_some();
    (is_closed && is_known()).then(|| &line[..start])
}

/// How many lines there are in a block of `From:`, `Sent:`, `To:` and `Subject:`.
fn headers(lines: &[&str]) -> Option<usize> {
    let name = label(lines.first()?)?.to_lowercase();
    let mut block = vec![(0, lines[0])];
    // A long header is wrapped, and some programs leave a blank line after each.
    for (index, line) in lines.iter().enumerate().take(12).skip(1) {
        if index > block[block.len() - 1].0 + 2 || line.trim_start().starts_with('>') {
            break;
        }
        if label(line).is_some() {
            block.push((index, line));
        }
    }
    let signs: Vec<_> = block.iter().map(|(_, line)| Signs::of(line)).collect();
    let has_address = signs.iter().any(|it| it.address);
    let has_date = signs.iter().any(|it| it.date);
    let is_block = if FROM.split(' ').any(|word| word == name) {
        let is_sent = |line| label(line).is_some_and(|name| SENT.split(' ').any(|word| word == name.to_lowercase()));
        signs[0].address || block.get(1).is_some_and(|(_, second)| has_address || has_date || is_sent(second))
    } else {
        // Its first line must be of the block, and not a ship's order that stands just above it.
        let is_stamp = |it: &Signs| it.date && it.time;
        block.len() >= 3 && has_address && signs.iter().any(is_stamp) && (signs[0].address || is_stamp(&signs[0]))
    };
    (is_block && !is_meant_as_order(&lines[0][..lines[0].floor_char_boundary(LONGEST)]))
        .then(|| block[block.len() - 1].0 + 1)
}

/// The name in `Name: value`, which may be in bold.
pub fn label(line: &str) -> Option<&str> {
    let (name, _) = line[..line.floor_char_boundary(80)].split_once([':', '\u{ff1a}'])?;
    let name = name.trim_matches([' ', '*']);
    let is_plain = name.chars().all(|c| !c.is_numeric() && (!c.is_ascii_punctuation() || "-.".contains(c)));
    (is_plain && (1..=3).contains(&name.split_whitespace().count())).then_some(name)
}

/// "On Sunday Ann wrote:", on up to three lines.
fn sentence<'a>(lines: &[&'a str]) -> Option<Attribution<'a>> {
    let first = lines[0];
    let count = length_of_sentence(first, &lines[1..])?;
    let mut openings = OPENINGS.iter().flat_map(|opening| first.match_indices(opening)).map(|(at, _)| at).take(3);
    let glued = openings.find(|at| is_order(&first[..*at]) && length_of_sentence(&first[*at..], &lines[1..]).is_some());
    let is_prose = |line: &&str| !is_meant_as_order(line);
    let before = match glued {
        Some(at) => &first[..at],
        None if is_prose(&first) => "",
        None => return None,
    };
    let has_no_order = lines[1..count].iter().all(|line| is_prose(line) || ends_with_colon(line));
    has_no_order.then_some(Attribution { before, lines: count })
}

fn length_of_sentence(first: &str, below: &[&str]) -> Option<usize> {
    if first.len() > LONGEST {
        return None;
    }
    let opening = Signs::of(first);
    let may_run_on = opening.date || opening.time || opening.address;
    let mut joined = first.trim().to_owned();
    for count in 1..=3 {
        if ends_with_colon(&joined) {
            return Signs::of(&joined).make_an_attribution(&joined).then_some(count);
        }
        // The bracket that closes an address may be wrapped to the head of a line.
        let is_in_address = joined.rfind('<') > joined.rfind('>');
        let next = below.get(count - 1).map(|line| line.trim()).filter(|line| (1..=LONGEST).contains(&line.len()));
        match next.filter(|next| may_run_on && (is_in_address || !next.starts_with('>'))) {
            Some(next) => joined.extend([" ", next]),
            None => break,
        }
    }
    // Zoho ends with a rule, and Notes puts the date on a line of its own.
    let is_stamp = |line: &&str| line.trim().len() <= 24 && Signs::of(line).date && Signs::of(line).time;
    match opening {
        Signs { address: true, date: true, time: true } => Some(1),
        Signs { address: true, .. } => below.first().copied().filter(is_stamp).map(|_| 2),
        Signs { date: true, time: true, .. } => has_word(&first.to_lowercase(), WROTE).then_some(1),
        _ => None,
    }
}

fn ends_with_colon(line: &str) -> bool {
    line.trim_end_matches([' ', '*']).ends_with([':', '\u{ff1a}'])
}

/// What an attribution has in any language.
#[derive(Clone, Copy)]
struct Signs {
    address: bool,
    date: bool,
    time: bool,
}

impl Signs {
    fn of(text: &str) -> Self {
        let text = &text[..text.floor_char_boundary(3 * LONGEST)];
        let shape = text.replace(char::is_numeric, "9");
        let has_year = shape.split(|c| c != '9').any(|digits| digits.len() == 4);
        Self {
            address: text.split_whitespace().any(|word| word.split_once('@').is_some_and(|(_, at)| at.contains('.'))),
            date: has_year || ["9/9/9", "9/99/9", "9.9.9", "9.99.9", "9-99-9"].iter().any(|date| shape.contains(date)),
            time: shape.contains("9:99"),
        }
    }

    /// `text` ends with a colon, as "Here is my move for 3 May 2026:" also does.
    fn make_an_attribution(self, text: &str) -> bool {
        let Self { address, date, time } = self;
        let is_short = text.split_whitespace().count() <= 5;
        let has_opening = OPENINGS.iter().any(|opening| text.starts_with(opening));
        let says_wrote = has_word(&text.to_lowercase(), WROTE) && (address || date || time || is_short || has_opening);
        let is_forward = is_short && text.to_lowercase().contains("forwarded message");
        says_wrote || is_forward || (date && time) || (address && (date || time || text.contains(['>', ']'])))
    }
}

pub fn says_wrote(text: &str) -> bool {
    has_word(&text.to_lowercase(), WROTE)
}

pub fn is_from_header(line: &str) -> bool {
    label(line).is_some_and(|name| FROM.split(' ').any(|word| word == name.to_lowercase()))
}

fn has_word(text: &str, words: &str) -> bool {
    words.split(' ').any(|word| text.contains(word))
}
