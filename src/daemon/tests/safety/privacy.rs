use super::*;

impl Club {
    fn finish_a_game(&mut self, terms: &str) -> GameId {
        let id = self.begin_on(terms);
        self.write(1, "resign");
        id
    }

    fn both_publish(&mut self) {
        (0..2).for_each(|player| _ = self.write(player, "publish"));
    }

    fn try_to_watch(&mut self, id: &GameId) -> Sent {
        let asked = self.mail(EVE, &format!("watch {id}"));
        self.reply(EVE, &asked[0], &format!("watch {id}")).remove(0)
    }
}

#[test]
fn publish_stands_for_later_games_until_private_but_not_for_earlier_private_or_free_ones() {
    let mut club = Club::new();
    let earlier = club.finish_a_game(rules(false));
    let first = club.finish_a_game(rules(false));
    club.both_publish();
    let later = [rules(false), &format!("{} private", rules(false)), "dice"].map(|terms| club.finish_a_game(terms));
    assert_eq!([&earlier, &first].map(|id| club.is_filed(id)), [false, true]);
    assert_eq!(later.each_ref().map(|id| club.is_filed(id)), [true, false, false]);
    club.both_publish();
    assert!(club.is_filed(&later[2]));

    club.write(0, "private");
    let last = club.finish_a_game(rules(false));
    assert_eq!([&first, &later[2], &last].map(|id| club.is_filed(id)), [true, false, false]);
}

#[test]
fn forget_me_withdraws_his_games_and_puts_none_in_the_archive() {
    let mut club = Club::new();
    let published = club.finish_a_game(rules(false));
    club.both_publish();
    let in_play = club.begin_on(rules(false));
    assert!(club.is_filed(&published));
    club.confirm(1, "forget me");
    club.write(0, "publish")[0].expect("notice", "You have agreed");
    assert_eq!([&published, &in_play].map(|id| club.is_filed(id)), [false, false]);
}

#[test]
fn a_game_that_names_an_earlier_holder_of_a_seat_needs_his_word_too() {
    let mut club = Club::with_a_game();
    let (id, offer) = (club.game().id().clone(), club.write(1, &format!("replace me with {CAT}")));
    let taken = club.reply(CAT, to(&offer, CAT), &format!("take over {id}"));
    club.reply(CAT, to(&taken, CAT), "publish\nresign");
    club.write(0, "publish")[0].expect("notice", "a player who left without agreeing");
    assert!(!club.is_filed(&id));
}

#[test]
fn a_free_game_has_no_spectators_until_all_have_published_it() {
    let mut club = Club::new();
    let id = club.begin_on("dice");
    club.write(0, "publish");
    club.try_to_watch(&id).expect("refusal", "published by them all");
    club.write(1, "publish");
    club.try_to_watch(&id).expect("gallery", "You are watching");

    let sent = club.write(0, "Private.\nroll 2d6 for the ford\nMy cousin is ill.");
    to(&sent, EVE).expect("notice", "you will hear no more of it");
    to(&sent, ANN).expect("notice", "is private");
    to(&sent, BOB).expect("report", "My cousin is ill.");
    assert!(club.record().contains("roll 2d6") && !club.record().contains("Private"));
}

#[test]
fn another_command_beside_a_roll_is_not_passed_on_in_silence() {
    let mut club = Club::new();
    club.begin_on("dice");
    to(&club.write(0, "roll d6\nforget me"), ANN).expect("report", "did not act on it");
}

#[test]
fn a_rematch_keeps_the_gallery_shut_for_whoever_shut_it() {
    let mut club = Club::with_a_game();
    club.write(0, "gallery shut\nresign");
    let id = club.write(1, "rematch")[0].id();
    (0..2).for_each(|player| _ = club.write(player, "accept"));
    club.write(1, "gallery open")[0].expect("notice", "Another player has shut the gallery");
    club.try_to_watch(&id).expect("refusal", "open to spectators");
    club.write(0, "gallery open");
    club.try_to_watch(&id).expect("gallery", "You are watching");
}
