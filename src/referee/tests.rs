//! A referee and a judge by mail, given the same game and the same words.

use super::challenge::address_of;
use super::{Relayed, SavedGame, relay};
use crate::dice::Digest;
use crate::engine::registry;
use crate::record::PlayerId;
use crate::store;
use crate::testing::{Club, Draft};
use crate::tests::{SeededRng, assert_well_worded};

const NAMES: [&str; 2] = ["Ann", "Bob"];

#[test]
fn the_same_orders_and_dice_give_the_same_record_as_by_mail() {
    for rules in registry::judged() {
        let club = Club::seeded();
        let [ann, bob] = [0, 1].map(|player| address_of(PlayerId::from_index(player)));
        club.mail(&ann, &format!("challenge {bob} {} as white no clock {}", rules.name, rules.sample_options[0]));
        let (id, _) = store::games::of_player(club.store(), &ann.parse().unwrap()).unwrap().remove(0);
        let mut saved = SavedGame {
            key: Digest::default(),
            record: club.record_of(&id),
            private: serde_json::to_value(&club.game_called(&id).private).unwrap(),
            ..SavedGame::new(NAMES.map(str::to_owned).to_vec()).unwrap()
        };
        let mut random = SeededRng::new(rules.name);
        for _ in 0..12 {
            let game = club.game_called(&id);
            let Some(player) = game.players().find(|player| game.ledger.waits_for(*player)) else { break };
            let order =
                game.ledger.seat_of(player).and_then(|seat| game.ledger.state().judged()?.advise(seat, &mut random.0));
            let text = order.unwrap_or_else(|| format!("accept for player {}", player.number()));
            let name = NAMES[player.index()];
            club.exchange(&Draft { name: name.to_owned(), ..club.mail_in_game(&id, player.index(), &text) });
            assert!(relay(&mut saved, name, &text, &[]).unwrap() == Relayed::Obeyed, "{text}");
            assert_eq!(saved.record, club.record_of(&id));
            for message in &saved.latest {
                assert_well_worded(&message.text);
                assert!(message.text.chars().count() <= 2_000 && !message.text.contains('@'), "{}", message.text);
            }
        }
        assert_eq!(saved.record.contains("\nThrow:"), rules.has_dice, "{}", rules.name);
    }
}
