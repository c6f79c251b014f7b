//! A thief has all of Ann's mail but what shows her present position or asks for a confirmation, and can forge her `From`.

use std::collections::BTreeMap;

use super::*;
use crate::engine::registry;
use crate::record::PlayerId;
use crate::tests::SeededRng;

const REQUESTS: [&str; 12] = [
    "record",
    "help",
    "games",
    "luck",
    "plans",
    "say good day",
    "list",
    "zone Tokyo",
    "gallery",
    "rules",
    "forget me",
    "address work@ann.test",
];

struct Victim {
    club: Club,
    /// Each mail, and how many orders had been given when it came.
    inbox: Vec<(usize, Letter)>,
}

impl Victim {
    fn orders(&self) -> usize {
        self.club.game().ledger.state().orders()
    }

    fn write(&mut self, player: usize, text: &str) {
        let sent = self.club.write(player, text);
        let orders = self.orders();
        self.inbox.extend(sent.into_iter().filter(|mail| mail.to == ANN).map(|mail| (orders, mail)));
    }

    /// The headers of one mail for each code that the thief has. What he lacks is told by the words and the
    /// picture, and not by the code.
    fn stolen(&self) -> Vec<String> {
        let game = self.club.game();
        // Another's sealed order leaves the position as it was.
        let since = self.orders() - game.ledger.seals().len();
        let is_kept_from_him = |(orders, mail): &&(usize, Letter)| {
            let shows_position =
                mail.raw.contains("image/png") || mail.says("can give your orders, so do not pass it on");
            mail.says("if it was you, reply") || (*orders >= since && shows_position)
        };
        let stolen = self.inbox.iter().filter(|mail| !is_kept_from_him(mail)).map(|(_, mail)| {
            let parsed = MessageParser::default().parse(&mail.raw).unwrap();
            let thread =
                format!("<{}> {}", parsed.message_id().unwrap(), parsed.header_raw("References").unwrap_or(""));
            (mail.token(), format!("Subject: Re: {}\r\nReferences: {}", mail.subject, thread.trim()))
        });
        stolen.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Gives how many mails were tried.
    fn withstand(&mut self) -> usize {
        let game = self.club.game();
        let record = self.club.record();
        let order = game
            .ledger
            .state()
            .judged()
            .unwrap()
            .example(game.ledger.seat_of(PlayerId::CHALLENGER).unwrap())
            .unwrap_or_else(|| "hold".into());
        let mut attempts =
            ["resign", "draw", "decline", "takeback", "forget me", "stop", "publish", "end leave", "leave 1"]
                .map(String::from)
                .to_vec();
        attempts.extend(["address", "address add", "replace me with"].map(|verb| format!("{verb} {EVE}")));
        attempts.extend([format!("plan {order}"), format!("always {order}"), format!("board\nplans\n{order}")]);
        let stolen = self.stolen();
        let back = game.clock(PlayerId::CHALLENGER).leave_until;
        for (headers, text) in stolen.iter().flat_map(|headers| attempts.iter().map(move |text| (headers, text))) {
            let id = Draft::unnamed(ANN, "").message_id;
            self.club.post(format!("From: {ANN}\r\nReply-To: {EVE}\r\nMessage-ID: <{id}>\r\n{headers}\r\n\r\n{text}"));
            let sent = self.club.collect();
            let game = self.club.game();
            // Whatever secret an answer has goes to her alone.
            assert!(!sent.is_empty() && sent.iter().all(|mail| mail.to == ANN), "{headers} {text}: {sent:?}");
            assert_eq!(game.clock(PlayerId::CHALLENGER).leave_until, back, "{headers} {text}");
            assert!(
                self.club.record() == record && game.address(PlayerId::CHALLENGER).as_str() == ANN,
                "{headers} {text}"
            );
            assert!(
                game.stored_orders(PlayerId::CHALLENGER).numbered().is_empty()
                    && game.stored_orders(PlayerId::CHALLENGER).plan().is_none()
                    && game.absence(PlayerId::CHALLENGER).is_none()
                    && !game.publishes(PlayerId::CHALLENGER),
                "{headers} {text}"
            );
        }
        stolen.len() * attempts.len()
    }
}

#[test]
fn he_cannot_give_her_orders_end_or_give_away_her_game_move_her_address_or_learn_a_secret() {
    let mut tried = 0;
    for (seed, rules) in registry::judged().take(3).enumerate() {
        let mut club = Club::new();
        let mut luck = SeededRng::new(seed as u64);
        club.judge.handler.policy.mails_an_hour = u32::MAX;
        let side = if seed % 2 == 0 { "as white" } else { "" };
        let invitation = club.mail(ANN, &format!("challenge {BOB} {} {side}", rules.name)).remove(0);
        let mut victim = Victim { club, inbox: Vec::new() };
        for player in 0..2 {
            victim.write(player, "accept");
        }
        victim.write(0, "leave 20");
        victim.write(0, "board");
        // It is no longer the present one, whatever it shows.
        let invitation = Letter { raw: invitation.raw.replace("image/png", "image/old"), ..invitation };
        victim.inbox.push((0, invitation));
        for step in 0..5 {
            for _ in 0..3 {
                victim.write(0, REQUESTS[luck.below(REQUESTS.len())]);
            }
            if step % 2 == 0 {
                tried += victim.withstand();
            }
            let (player, order) = victim.club.next_order();
            victim.write(player, &order);
        }
    }
    assert!(tried > 300, "{tried}");
}
