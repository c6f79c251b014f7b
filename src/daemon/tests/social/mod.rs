//! Open challenges, spectators, partners, and `forget me`.

mod forget_me;
mod open_challenges;
mod spectators;

use super::*;
use crate::rules::RuleSet;

const DAN: &str = "dan@club.test";

/// Headers, text, HTML and enclosures, each decoded, and on one line.
fn all_of(mail: &Letter) -> String {
    let parsed = MessageParser::default().parse(mail.raw.as_bytes()).unwrap();
    let parts: Vec<_> = parsed.parts.iter().filter_map(|part| part.text_contents()).collect();
    let headers = mail.raw.split("\r\n\r\n").next().unwrap();
    crate::notation::text::one_line(&format!("{headers} {} {}", mail.subject, parts.join(" ")))
}

fn watch(club: &Club, from: &str) -> Vec<Letter> {
    club.confirm_by_reply(from, &format!("watch {}", club.game().id()))
}

#[test]
fn a_whisper_reaches_a_partner_and_nobody_else() {
    let four = |(rules, options): (&RuleSet, &str)| {
        let club = Club::new();
        let sent = club.mail(ANN, &format!("challenge {BOB} and {DAN} {} with {CAT} {options}", rules.name));
        (sent.len() == 4).then_some((club, sent))
    };
    let (club, invitations) = crate::tests::samples().find_map(four).unwrap();
    club.write(0, "whisper too soon")[0].expect("refusal", "only to people who have accepted");
    for mail in &invitations {
        club.reply(&mail.to, mail, "accept");
    }
    watch(&club, "eve@club.test");
    let before = club.record();
    let sent = club.write(0, "whisper feint left\nwhisper then right");
    assert_eq!(summary(&sent), ["ann notice", "cat notice"]);
    sent[1].expect("notice", "whispers, unheard by the other side: | feint left | then right");

    let sent = club.write(1, "whisper a trap\nsay good day");
    let hearers: Vec<_> = sent.iter().filter(|mail| all_of(mail).contains("a trap")).map(|mail| &*mail.to).collect();
    assert!(hearers.contains(&DAN) && hearers.iter().all(|reader| [BOB, DAN].contains(reader)), "{hearers:?}");
    first_to(&sent, CAT).expect("notice", "good day");
    assert_eq!(club.record(), before);

    let sent = Club::with_a_game().write(0, "whisper anybody there?");
    assert_eq!(summary(&sent), ["ann refusal"]);
}
