//! Conditional orders, plans, standing orders and previews, by mail and with dice that repeat.

mod conditionals;
mod fewer_mails;
mod plans;
mod previews;

use super::checked_game::CheckedGame;
use super::{SeededRng, samples};
use crate::engine::registry;
use crate::evidence::{MailFolder, PlayerEvidence, SentMailWitness};
use crate::judge::Game;
use crate::record::{Audit, Entry, PlayerId, Transcript};
use crate::rules::{Detail, RuleSet};
use crate::testing::{BOB, PLAYERS};

/// White is player 0.
struct Match {
    checked: CheckedGame,
    /// What each player has sent since the invitation.
    sent: [PlayerEvidence; 2],
    mails: usize,
}

impl Match {
    fn of(rules: &RuleSet, options: &str, salt: &str) -> Self {
        let mut checked = CheckedGame::new();
        checked.write(0, &format!("challenge bob@club.test {} as white {options}", rules.name));
        checked.write(0, &format!("accept {salt}"));
        checked.write(1, "accept the ford");
        assert!(checked.game().ledger.has_begun(), "{:?}", checked.told);
        Self { checked, sent: Default::default(), mails: 0 }
    }

    /// On the big board, with White to move. Another salt gives other dice.
    fn salted(white: &str, black: &str, salt: usize) -> Self {
        let scenario = format!("\nFirst: white\nPlace: white {white}\nPlace: black {black}");
        Self::of(registry::judged().next().unwrap(), &scenario, &format!("salt {salt}"))
    }

    fn placed(white: &str, black: &str) -> Self {
        Self::salted(white, black, 0)
    }

    fn game(&self) -> Game {
        self.checked.game()
    }

    fn record(&self) -> String {
        self.checked.club.record_of(self.game().id())
    }

    /// Gives the kinds of the answers.
    fn mail(&mut self, player: usize, text: &str) -> Vec<String> {
        self.mails += 1;
        self.sent[player].add_mail(MailFolder::Sent, &self.checked.draft(player, text).to_bytes());
        self.checked.write(player, text)
    }

    /// Gives the orders that the mail added to the record, with a star before each stored one.
    #[track_caller]
    fn write(&mut self, player: usize, text: &str) -> String {
        let before = self.orders().len();
        assert!(!self.mail(player, text).iter().any(|kind| kind == "refusal"), "{text}: {:?}", self.checked.told);
        let orders = self.orders().into_iter().skip(before);
        orders
            .map(|(_, order, is_stored)| format!("{}{order}", if is_stored { "*" } else { "" }))
            .collect::<Vec<_>>()
            .join("; ")
    }

    #[track_caller]
    fn refuse(&mut self, player: usize, text: &str, words: &str) {
        assert!(self.mail(player, text).iter().any(|kind| kind == "refusal"), "{text}: {:?}", self.checked.told);
        self.expect(player, words);
    }

    #[track_caller]
    fn expect(&self, player: usize, words: &str) {
        let told = &self.checked.told;
        assert!(
            told.iter().any(|letter| letter.to == PLAYERS[player] && letter.says(words)),
            "{words:?} is not in {told:?}"
        );
    }

    /// Each with its seat, and whether it was stored.
    fn orders(&self) -> Vec<(String, String, bool)> {
        let record = self.record();
        let transcript = Transcript::of(&record);
        let mut is_stored = false;
        let entries = (0..).map_while(|index| transcript.entry(index)).filter_map(Entry::parse);
        let order = |entry| match (std::mem::replace(&mut is_stored, matches!(entry, Entry::Stored { .. })), entry) {
            (is_stored, Entry::Order { seat, order }) => Some((seat, order, is_stored)),
            _ => None,
        };
        entries.filter_map(order).collect()
    }

    /// The player's orders that his second would not find in his mail. The record must be sound.
    fn unproved(&self, player: usize) -> Vec<String> {
        let game = self.game();
        let judge = "judge@club.test".parse().unwrap();
        let mut witness = SentMailWitness::for_second(
            &self.sent[player],
            (game.id(), Some(&judge)),
            PlayerId::from_index(player),
            0,
            &[],
        );
        assert_eq!(
            Audit::with_witness(&mut witness, &Transcript::of(&self.record()), None, Detail::Rulings).error,
            None
        );
        witness.findings.missing
    }

    #[track_caller]
    fn assert_proved(&self) {
        assert_eq!([self.unproved(0), self.unproved(1)].concat(), Vec::<String>::new(), "{}", self.record());
    }
}

/// Each player stores what the built-in player would do next, if the game went as he imagines.
#[test]
fn in_every_game_stored_orders_fire_and_their_owners_mail_accounts_for_each() {
    let open = samples().filter(|(rules, _)| !rules.is_simultaneous);
    for (rules, options) in open.filter(|(rules, options)| rules.sample_options[0] == *options || *options == "double")
    {
        let mut game = Match::of(rules, options, "dawn");
        let mut luck = SeededRng::new(rules.name);
        for mail in 0..12 {
            let Game { ledger, .. } = game.game();
            let Some(seat) = ledger.state().waiting().first() else { break };
            let player = ledger.player_at(seat).unwrap();
            let mut state = ledger.state().clone();
            let mut own = Vec::new();
            while let Some(next) = state.waiting().first().filter(|_| own.len() < 3) {
                let order = state.judged().unwrap().advise(next, &mut luck.0).unwrap();
                let before = state.orders();
                state = state.copy_after(next, &order, &mut luck.0);
                if ledger.player_at(next) == Some(player) {
                    own.push(order);
                }
                if state.orders() == before {
                    break;
                }
            }
            let text = match (&own[..], mail % 3) {
                ([now, later @ ..], _) if later.is_empty() || later.concat().len() > 1_000 => now.clone(),
                ([now, later @ ..], 0) => format!("{now}\n\nplan {}", later.join(" then ")),
                ([now, later @ ..], _) => format!("{now}\ncancel all\nif any then {}", later.join(", if any then ")),
                ([], _) => ledger.state().judged().unwrap().advise(seat, &mut luck.0).unwrap(),
            };
            game.write(player.index(), &text);
        }
        // Orders that are hidden can be held against the mail only when the game is over.
        if game.record().contains("\nHidden: ") && !game.record().contains("\nResult: ") {
            game.write(0, "resign");
        }
        assert!(game.record().contains("\nStored: "), "{}", game.record());
        game.assert_proved();
    }
}
