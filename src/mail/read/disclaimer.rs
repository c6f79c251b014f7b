//! The legal footers that firms put below their people's mail, with no dashes above.
//!
//! One comes with every mail, so a line in it that reads like an order would keep its writer from playing.

/// In lower case, as are the signs.
const OPENINGS: [&str; 20] = [
    "this e",
    "this message",
    "this communication",
    "this transmission",
    "the information",
    "the content",
    "if you are not",
    "if you have received",
    "any views",
    "confidential",
    "disclaimer",
    "notice",
    "important",
    "legal",
    "diese e-mail",
    "diese nachricht",
    "ce message",
    "ce courriel",
    "este mensaje",
    "este correo",
];
const SIGNS: [&str; 20] = [
    "confiden",
    "privileged",
    "intended recipient",
    "intended solely",
    "intended only",
    "addressee",
    "notify",
    "in error",
    "liability",
    "prohibited",
    "virus",
    "views ",
    "registered in",
    "vertraulich",
    "adressat",
    "irrt\u{fc}mlich",
    "destinataire",
    "par erreur",
    "destinatario",
    "por error",
];
const LONGEST: usize = 20;

/// How many lines a footer has that begins with the first of these. It ends with its paragraph.
pub fn length(lines: &[&str]) -> Option<usize> {
    if !has_opening(lines.first()?) {
        return None;
    }
    let is_prose = |line: &&&str| !line.trim().is_empty() && !line.starts_with('>');
    let paragraph: Vec<_> = lines.iter().take(LONGEST).take_while(is_prose).map(|line| line.trim()).collect();
    // An order that is typed close below it does not end as a sentence does.
    let count = 1 + paragraph.iter().rposition(|line| line.ends_with('.'))?;
    let text = paragraph[..count].join(" ").to_lowercase();
    (SIGNS.iter().filter(|sign| text.contains(*sign)).count() >= 2).then_some(count)
}

pub fn has_opening(line: &str) -> bool {
    let start = line.trim_start_matches([' ', '*', '_']).chars().take(30).collect::<String>().to_lowercase();
    OPENINGS.iter().any(|opening| start.starts_with(opening))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footer_ends_with_its_last_sentence_and_talk_is_none() {
        let length = |text: &str| length(&text.lines().collect::<Vec<_>>());
        let footer = "This e-mail is confidential. We do not\naccept liability for it.";
        assert_eq!([footer, &format!("{footer}\nresign"), &format!("{footer}\n\nresign.")].map(length), [Some(2); 3]);
        assert_eq!(["This message is confidential.\nresign.", &format!("say {footer}")].map(length), [None; 2]);
    }
}
