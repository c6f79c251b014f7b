//! What providers, firms and mail programs add to a player's words, in a game in prose.

use super::{Party, everything_in};
use crate::testing::Draft;

const PAIR: [&str; 2] = ["ann", "bob"];
const SIGNATURE: &str = "Ann Example\n12 High Street, Winchester SO23 9AB\nTel. 01234 567890";

#[test]
fn a_command_between_a_banner_and_a_footer_is_obeyed() {
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    let banner = "CAUTION: This email originated from outside of the organization.";
    let footer = "This e-mail is confidential. If you have it in error, notify the sender.";
    let record = party.club.record();
    for (command, kind) in [("record", "record"), ("stop", "notice")] {
        let post = party.write("ann", &format!("{banner}\n\n{command}\n\n{SIGNATURE}\n\n{footer}"));
        assert_eq!(post.to("ann").kind, kind, "{post:?}");
        assert!(!party.club.record()[record.len()..].contains(command));
    }
}

#[test]
fn a_signature_reaches_neither_the_umpire_nor_the_record_and_its_writer_is_told() {
    let party = Party::with_an_umpire("");
    party.write("ann", "next turn");
    let signature = SIGNATURE.replace("Ann", "Bob");
    let post = party.write("bob", &format!("Guard to 1204 1305.\n\n-- \n{signature}\n\nPS Horse to 0304."));
    post.to("bob").expect("report", "I took the three lines below your words for a signature");
    let post = party.write("ann", &format!("close orders\nTo Blue: Rain.\n\n{SIGNATURE}"));
    post.to("ann").expect("report", "| Guard to 1204 1305. | | PS Horse to 0304.");
    let mut seen: String = post.0.iter().map(everything_in).collect();
    party.write("ann", "end game");
    seen += &party.club.record();
    assert!(!seen.contains("567890") && !seen.contains("High Street"), "{seen}");
}

#[test]
fn an_umpire_who_answers_his_own_mail_does_not_rule_twice() {
    let party = Party::with_an_umpire("");
    let write = |body: &str| {
        let draft = Draft { body: body.to_owned(), ..party.club.next_mail("ann@club.test", "") };
        party.note_codes(party.club.exchange(&draft))
    };
    let attribution = "On 3 May 2026 10:00, Ann <ann@club.test> wrote:";
    write(&format!("To Red: Rain falls.\n\n{attribution}\nTo Blue: Fog."))
        .is_refused("cannot tell whether you wrote it");
    let headers = "From: Ann <ann@club.test>\nSent: 3 May 2026 10:00\nTo: judge@club.test";
    let post = write(&format!("To Red: Rain falls.\n\n{headers}\n\nTo Blue: Fog."));
    assert_eq!(post.readers(), ["ann", "di", "ed"]);
    post.to("ann").expect("report", "I read only what you wrote above it");
}
