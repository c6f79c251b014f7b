//! What the writer put in a mail's body, from the better of its plain text and its HTML.

use super::first_edition_prose;
use super::own_text::layout::Layout;
use super::quotation::{SortedText, sort_lines};
use super::vocabulary_trait::is_meant_as_order;
use crate::mail::limits;
use crate::notation::MailTexts;
use crate::reason::Reason;

/// `has_deletion`: only the HTML shows that the writer crossed something out.
pub fn read(plain: &Layout, rich: Option<&Layout>, has_deletion: bool) -> Result<MailTexts, Reason> {
    let mut chosen = (checked(plain.sorted())?, plain);
    if let Some(rich) = rich {
        let second = checked(rich.sorted())?;
        // The HTML shows whether what stands below an attribution is quoted.
        if has_deletion || plain.has_lone_answer() || rich.has_same_words(plain) || is_better(&second, &chosen.0) {
            chosen = (second, rich);
        }
    }
    let (sorted, layout) = chosen;
    Ok(MailTexts {
        doubtful_prose: layout.doubtful_prose(),
        left_out: layout.left_out(),
        ..texts(sorted, layout.prose())
    })
}

/// As release 0.1.0 read it. Both have been cleaned.
pub fn read_first_edition(plain: &str, rich: Option<&str>, has_deletion: bool) -> Result<MailTexts, Reason> {
    let mut chosen = (checked(sort_lines(plain, None))?, plain);
    if let Some(rich) = rich {
        let second = checked(sort_lines(rich, None))?;
        if has_deletion || is_better(&second, &chosen.0) {
            chosen = (second, rich);
        }
    }
    Ok(texts(chosen.0, first_edition_prose::whole(chosen.1)))
}

pub fn checked(sorted: SortedText) -> Result<SortedText, Reason> {
    limits::check_own([&sorted.own].into_iter())?;
    Ok(sorted)
}

fn texts(SortedText { own, doubtful, passed_over, .. }: SortedText, (prose, signature): (String, String)) -> MailTexts {
    MailTexts { body: own, doubtful, passed_over, prose, signature, ..MailTexts::default() }
}

/// Where both have the same words, the HTML has the writer's own line ends: programs wrap the plain text,
/// and Samsung runs it together. Or the plain text may be only a note that the mail is in HTML.
fn is_better(rich: &SortedText, plain: &SortedText) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    letters(&rich.own) == letters(&plain.own) || !(plain.has_quotation || is_meant_as_order(&plain.own))
}
