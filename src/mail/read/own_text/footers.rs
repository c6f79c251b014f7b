//! A firm's small print, below its people's mail.
//!
//! It must speak of mail, for "Important: notify Ney that looting is prohibited" is an order.

use super::line::{Line, Role, has_quote_mark, is_among, is_rule, words};
use super::notice_text::{LONGEST, count, is_personal, lower, paragraph, set, wrapped_length};
use super::signature_shapes::is_site;
use crate::mail::read::disclaimer;
use crate::mail::read::vocabulary_trait::is_order;

const SMALL_PRINT: &str = "registered in england|registered in scotland|registered office|company number|company no.|\
    registered number|registered no.|views expressed|to unsubscribe from this|\
    registered charity|vat no|vat number|vat reg|authorised and regulated by|\
    environment before printing|before printing this|checked for viruses|scanned for viruses|virus-free|\
    virus free.|has been scanned by|amtsgericht|geschäftsführer:|sitz der gesellschaft|ust-id|our privacy policy|\
    our privacy notice|limited liability partnership";
const LEGAL: &str = "confiden|privileged|intended recipient|intended solely|intended only|intended for the|addressee|\
    individual or entity|named recipient|destroy|\
    notify|in error|by mistake|liability|prohibited|virus|views |opinions|delete|disclos|unauthori|monitor|copying|\
    vertraulich|adressat|irrtümlich|destinataire|par erreur|destinatario|por error|vertrouwelijk|geadresseerde";
const OF_LEGAL_MAIL: &str = "email|e-mail|attachment|intended recipient|in error|addressee|the sender|courriel|\
    information contained in|named recipient|irrtümlich|par erreur|por error|correo";
const LEGAL_HEADINGS: &str = "confidentiality confidential disclaimer notice legal important statement email note";

/// How many lines a firm's footer has that begins here.
pub fn footer(lines: &[Line], is_top: bool, begins_paragraph: bool, follows_one: bool) -> Option<usize> {
    let first = lines[0].text;
    let opening = first[..first.floor_char_boundary(LONGEST)].to_lowercase();
    let has_opening = disclaimer::has_opening(first);
    let is_long_paragraph = begins_paragraph && opening.len() >= 60;
    if !(has_opening || follows_one || is_long_paragraph || count(&opening, SMALL_PRINT) > 0) {
        return None;
    }
    let lines = paragraph(lines);
    // An order that is typed close below it does not end as a sentence does.
    let sentences = lines.iter().rposition(|line| line.text.trim_end_matches([' ', '*', '_']).ends_with('.'));
    let length = sentences.map_or(0, |last| last + 1).max(wrapped_length(lines));
    // Nor is a last sentence the footer's that has none of its words.
    let is_apart = |at: &usize| {
        let rest = lower(&lines[*at..length]);
        lines[at - 1].text.trim_end().ends_with('.')
            && [LEGAL, OF_LEGAL_MAIL, SMALL_PRINT, "thank you|message"].iter().all(|it| count(&rest, it) == 0)
    };
    let length = (1..length).find(is_apart).unwrap_or(length);
    let text = lower(&lines[..length]);
    let least = match (follows_one, has_opening) {
        (true, _) => 1,
        (_, true) if !is_top => 2,
        _ if count(&opening, LEGAL) + count(&opening, OF_LEGAL_MAIL) > 0 => 3,
        _ => usize::MAX,
    };
    let length =
        if count(&text, OF_LEGAL_MAIL) > 0 && count(&text, LEGAL) >= least { length } else { wrapped_length(lines) };
    let text = lower(&lines[..length]);
    let is_legal = count(&text, OF_LEGAL_MAIL) > 0 && count(&text, LEGAL) >= least;
    ((is_legal || count(&text, SMALL_PRINT) > 0) && !is_personal(&text) && !is_order(first)).then_some(length)
}

/// With its heading, the rules that box it in, and the firm's site.
pub fn take_footer(lines: &mut [Line], start: usize, end: usize) {
    let is_heading = |text: &str| words(text).all(|word| is_among(word, LEGAL_HEADINGS));
    let is_trim =
        |line: &&Line| line.is_blank() || is_rule(line.text) || (is_heading(line.text) && !has_quote_mark(line.text));
    let first = start - lines[..start].iter().rev().take(5).take_while(is_trim).count();
    let rule = lines[first..start].iter().map(|line| line.text.trim()).find(|text| is_rule(text));
    set(&mut lines[first..start], Role::Added, |_| true);
    set(&mut lines[start..end], Role::Private, |_| true);
    if let Some(below) = lines[end..].iter_mut().take(3).find(|line| !line.is_blank())
        && (Some(below.text.trim()) == rule || is_site(below.text.trim()))
    {
        below.role = Role::Added;
    }
}
