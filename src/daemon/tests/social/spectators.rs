//! What a spectator sees, and who may turn him out.

use super::*;
use crate::engine::registry;
use crate::judge::Token;
use crate::rules::Detail;
use crate::tests::SeededRng;

/// Long games are resigned after this many orders.
const ORDERS: usize = 12;

#[test]
fn a_spectator_sees_every_position_of_any_game_and_nothing_secret() {
    let mut secrets = 0;
    for rules in registry::judged() {
        let club = Club::new();
        let mut luck = SeededRng::new(rules.name);
        club.mail(ANN, &format!("challenge {BOB} {} {}", rules.name, rules.sample_options[0]));
        club.write(0, "accept");
        club.write(1, "accept");
        let mut seen = watch(&club, CAT);
        seen[0].expect("gallery", "You are watching");
        for turn in 0.. {
            let game = club.game();
            let Some(player) = game.players().find(|player| game.ledger.waits_for(*player)) else { break };
            let order = game
                .ledger
                .state()
                .judged()
                .unwrap()
                .advise(game.ledger.seat_of(player).unwrap(), &mut luck.0)
                .unwrap();
            let mut sent =
                club.write(player.index(), &format!("say xyzzy\n\n{}", if turn < ORDERS { &order } else { "resign" }));
            assert!(sent.iter().all(|mail| mail.kind != "refusal"), "{sent:?}");
            sent.retain(|mail| mail.to == CAT);
            let after = club.game();
            if after.ledger.seals().is_empty() || after.ledger.is_finished() {
                assert_eq!(summary(&sent), ["cat gallery"], "{}: {order}", rules.name);
            } else {
                // Somebody who comes in now is shown just what he would have been before the order.
                assert!(sent.is_empty(), "{sent:?}");
                let late = watch(&club, &format!("late{turn}@club.test"));
                let board = crate::report::draw_diagram(&game.ledger.state().judged().unwrap().view(None).diagram);
                late[0].expect("gallery", &crate::notation::text::one_line(&board));
                assert!(!all_of(&late[0]).contains(&crate::notation::text::one_line(&order)), "{order}");
                club.reply(&late[0].to, &late[0], "unwatch")[0].expect("notice", "no longer watching");
                secrets += 1;
            }
            seen.extend(sent);
        }
        for text in seen.iter().map(all_of) {
            assert!([ANN, BOB, "xyzzy"].iter().all(|secret| !text.contains(secret)), "{text}");
            assert_eq!(Token::find_in(&text).count(), 0, "{text}");
        }
        let last = seen.last().unwrap();
        last.expect("gallery", "my last mail");
        let mail = MessageParser::default().parse(last.raw.as_bytes()).unwrap();
        let record = mail.attachments().find_map(|part| part.text_contents().filter(|it| it.contains("Record:")));
        assert!(crate::record::Audit::of(record.unwrap(), None, Detail::Rulings).error.is_none());
        assert_eq!(club.game().private.gallery.size(), 0);
    }
    assert!(secrets > 0);
}

#[test]
fn the_players_see_who_is_watching_and_can_turn_him_out() {
    let club = Club::with_a_game();
    club.mail(CAT, &format!("watch {}", club.game().id()));
    club.write(0, "gallery")[0].expect("notice", "Nobody is watching");
    watch(&club, ANN)[0].expect("refusal", "ou are playing in");
    let watching = watch(&club, CAT);
    club.write(0, "gallery")[0].expect("notice", "watched by cat@club.test");
    club.write(1, "board")[0].expect("report", "one spectator");
    assert_eq!(summary(&club.reply(CAT, &watching[0], "resign")), ["cat refusal"]);

    first_to(&club.write(0, "gallery shut"), CAT).expect("notice", "have shut the gallery");
    club.write(1, "gallery open")[0].expect("notice", "only that player can open it");
    watch(&club, CAT)[0].expect("refusal", "open to spectators");
    club.write(0, "gallery open");
    watch(&club, CAT)[0].expect("gallery", "You are watching");

    let stopping = watch(&club, DAN);
    club.reply(DAN, &stopping[0], "stop");
    assert_eq!(summary(&club.write(1, "private")), ["bob notice", "cat notice"]);
    watch(&club, CAT)[0].expect("refusal", "open to spectators");
    assert_eq!(summary(&club.write(1, "resign")), ["ann report", "bob report"]);
}

#[test]
fn a_spectator_sees_a_stored_order_only_when_it_is_played() {
    let (club, _) = super::super::clocks::begin("");
    let mut seen = watch(&club, CAT);
    seen.extend(club.write(0, "a1-a2\nif r18-r17 then e5-f5\nif r18-q18 then e5-d5\nplans"));
    seen.extend(club.write(1, "r18-r17"));
    seen.extend(club.write(1, "resign"));
    let his: Vec<_> = seen.iter().filter(|mail| mail.to == CAT).map(all_of).collect();
    assert!(his.len() >= 3 && club.record().contains("e5-f5"), "{his:?}");
    assert!(his.iter().all(|mail| !mail.contains("e5-d5") && !mail.contains("r18-q18")), "{his:?}");
}
