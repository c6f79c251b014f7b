//! `help COMMAND`, and misspelt commands.

use super::*;
use crate::notation::vocabulary;

#[test]
fn every_page_can_be_had_and_they_come_in_one_letter() {
    let club = Club::with_a_game();
    let all: String = vocabulary::commands().map(|command| format!("help {command}\nHelp on {command}?\n")).collect();
    for sent in [club.mail("cat@club.test", &all), club.write(0, &all)] {
        assert_eq!(sent.len(), 1);
        for command in vocabulary::commands() {
            assert_eq!(sent[0].one_line().matches(&format!("== Help on \"{command}\" ==")).count(), 1, "{command}");
        }
    }
    let sent = club.write(1, "help resign");
    sent[0].expect("help", "gives it up at once");
    assert!(!sent[0].says("rematch") && !club.game().ledger.is_finished());
}

#[test]
fn a_misspelt_command_is_suggested_and_never_obeyed() {
    let club = Club::with_a_game();
    let before = club.record();
    club.write(0, "resing")[0].expect("refusal", "did you mean \"resign\"?");
    assert_eq!(summary(&club.write(0, "say farewell\nresing")), ["ann refusal"]);
    assert_eq!(club.record(), before);

    let sent = club.mail("cat@club.test", &challenge(PLAYERS[1]).replace("ll", "l"));
    assert_eq!(summary(&sent), ["cat help"]);
    sent[0].expect("help", &challenge(PLAYERS[1]));

    let (player, order) = club.next_order();
    club.write(player, &format!("{order}\n\nbord"))[0].expect("refusal", "did you mean \"board\"?");
    assert_eq!(club.record(), before);
    club.write(player, "yes");
    assert_ne!(club.record(), before);
}
