//! Every letter of a whole game of each rule set.

use super::checked_game::CheckedGame;
use super::{SeededRng, samples};

/// Long games are resigned after this many mails.
const MAILS: usize = 60;

#[test]
fn every_letter_is_plain_narrow_and_harmless_when_quoted_back() {
    for (rules, options) in samples() {
        let mut checked = CheckedGame::new();
        let mut luck = SeededRng::new(options);
        assert_eq!(
            checked.write(0, &format!("rules\nrules {}\ngames\nhelp", rules.name)),
            ["help", "help", "notice", "help"]
        );
        assert_eq!(checked.write(0, &format!("challenge bob@club.test {} {options}", rules.name)), ["invitation"; 2]);
        assert_eq!(checked.write(1, "accept\nboard\nmoves"), ["invitation", "refusal"]);
        assert_eq!(checked.write(0, "accept resign"), ["report"; 2]);
        for mail in 0.. {
            let game = checked.game();
            let Some(player) = game.players().find(|player| game.ledger.waits_for(*player)) else { break };
            let order = game
                .ledger
                .state()
                .judged()
                .unwrap()
                .advise(game.ledger.seat_of(player).unwrap(), &mut luck.0)
                .unwrap();
            if mail % 20 == 2 {
                assert_eq!(
                    checked.write(player.index(), "board\nmoves\nrecord\ngames"),
                    ["report", "notice", "record", "notice"]
                );
                assert_eq!(checked.write(player.index(), "Nothing to report."), ["help"]);
                assert_eq!(checked.write(1 - player.index(), "say resign"), ["notice"; 2]);
                assert_eq!(checked.write(player.index(), "name army \"Draw\"\nname commander \"Resign\""), ["report"]);
            }
            let kinds = checked.write(player.index(), if mail < MAILS { &order } else { "resign" });
            assert!(!kinds.is_empty() && kinds.iter().all(|kind| *kind == "report"), "{order}: {kinds:?}");
        }
        assert_eq!(checked.write(0, "draw"), ["refusal"]);
        assert_eq!(checked.write(1, "rematch"), ["invitation"; 2]);
    }
}
