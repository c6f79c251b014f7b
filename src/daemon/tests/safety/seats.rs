use super::*;

const REPLACE: &str = "replace opponent with bob.two@club.test";
const SECOND: &str = "bob.two@club.test";

/// Only Ann is awaited.
fn anns_move(terms: &str) -> Club {
    let mut club = Club::new();
    let sent = club.mail(ANN, &format!("{} {terms}", challenge(BOB)));
    club.reply_with(&format!("From: Ann Smith <{ANN}>"), &sent[0], "accept");
    club.write(1, "accept");
    while club.game().ledger.waits_for(1) {
        club.play_on();
    }
    club
}

#[test]
fn a_seat_is_offered_only_once_its_time_is_out_and_its_holder_has_a_week_to_come_back() {
    let mut club = anns_move("clock 22 a move");
    club.wait(14 * DAY);
    club.write(1, REPLACE)[0].expect("refusal", "only once his time has run out");
    club.wait(8 * DAY);
    let sent = club.write(1, REPLACE);
    to(&sent, ANN).expect("notice", "Nothing changes before");
    let take_over = format!("take over {}", club.game().id());
    club.wait(7 * DAY - 1);
    club.reply(SECOND, to(&sent, SECOND), &take_over)[0].expect("refusal", "to come back");

    club.play_on();
    club.wait(1);
    club.reply(SECOND, to(&sent, SECOND), &take_over)[0].expect("refusal", "the offer may have lapsed");
}

#[test]
fn with_no_clock_it_takes_a_month_and_the_substitute_cannot_take_her_name() {
    let mut club = anns_move("no clock");
    club.wait(29 * DAY);
    club.write(1, REPLACE)[0].expect("refusal", "after a month's silence");
    club.wait(DAY);
    let sent = club.write(1, REPLACE);
    club.wait(7 * DAY);
    let id = sent[1].id();
    let taken = club.reply_with(&format!("From: ann SMITH <{SECOND}>"), to(&sent, SECOND), &format!("take over {id}"));
    assert_eq!((club.game_called(&id).address(0).as_str(), club.game_called(&id).ledger.name(0)), (SECOND, None));
    club.reply(SECOND, to(&taken, SECOND), "name commander Ann Smith")[0].expect("refusal", "plays under his own");
}

#[test]
fn in_a_tournament_nobody_offers_anothers_seat() {
    let mut club = Club::new();
    let rules = crate::rules::RuleSet::judged().next().unwrap().name;
    let mut confirmed = |from: &str, command: &str| {
        let asked = club.mail(from, command);
        club.reply(from, &asked[0], command)
    };
    let opened = confirmed(ANN, &format!("tournament {rules} for 3"));
    let id = opened[0].text.split([' ', '"', '.', ',', ':']).find_map(|word| word.parse::<GameId>().ok()).unwrap();
    confirmed(BOB, &format!("enter {id}"));
    let sent = confirmed(CAT, &format!("enter {id}"));
    let is_theirs = |mail: &&Sent| mail.kind == "invitation" && !mail.text.contains(CAT);
    let begun: Vec<_> = sent.iter().filter(is_theirs).flat_map(|mail| club.reply(&mail.to, mail, "accept")).collect();
    club.wait(11 * DAY);
    club.reply(BOB, to(&begun, BOB), REPLACE)[0].expect("refusal", "tournament nobody can offer");
}
