//! `publish` and `private`: which games the archive and spectators may see.

use super::*;

fn finish_a_game(club: &Club, terms: &str) -> GameId {
    let id = begin_on(club, terms);
    club.write(1, "resign");
    id
}

fn both_publish(club: &Club) {
    for player in 0..2 {
        club.write(player, "publish");
    }
}

fn try_to_watch(club: &Club, id: &GameId) -> Letter {
    let asked = club.mail(EVE, &format!("watch {id}"));
    club.reply(EVE, &asked[0], &format!("watch {id}")).remove(0)
}

#[test]
fn publish_stands_for_later_games_until_private_but_not_for_earlier_private_or_free_ones() {
    let club = Club::new();
    let earlier = finish_a_game(&club, rules(false));
    let first = finish_a_game(&club, rules(false));
    both_publish(&club);
    let later = [rules(false), &format!("{} private", rules(false)), "dice"].map(|terms| finish_a_game(&club, terms));
    assert_eq!([&earlier, &first].map(|id| is_archived(&club, id)), [false, true]);
    assert_eq!(later.each_ref().map(|id| is_archived(&club, id)), [true, false, false]);
    both_publish(&club);
    assert!(is_archived(&club, &later[2]));

    club.write(0, "private");
    let last = finish_a_game(&club, rules(false));
    assert_eq!([&first, &later[2], &last].map(|id| is_archived(&club, id)), [true, false, false]);
}

#[test]
fn forget_me_withdraws_his_games_and_puts_none_in_the_archive() {
    let club = Club::new();
    let published = finish_a_game(&club, rules(false));
    both_publish(&club);
    let in_play = begin_on(&club, rules(false));
    assert!(is_archived(&club, &published));
    club.confirm(1, "forget me");
    club.write(0, "publish")[0].expect("notice", "You have agreed");
    assert_eq!([&published, &in_play].map(|id| is_archived(&club, id)), [false, false]);
}

#[test]
fn a_game_that_names_an_earlier_holder_of_a_seat_needs_his_word_too() {
    let club = Club::with_a_game();
    let id = club.game().id().clone();
    let offer = club.write(1, &format!("replace me with {CAT}"));
    let taken = club.reply(CAT, last_to(&offer, CAT), &format!("take over {id}"));
    club.reply(CAT, last_to(&taken, CAT), "publish\nresign");
    club.write(0, "publish")[0].expect("notice", "a player who left without agreeing");
    assert!(!is_archived(&club, &id));
}

#[test]
fn a_free_game_has_no_spectators_until_all_have_published_it() {
    let club = Club::new();
    let id = begin_on(&club, "dice");
    club.write(0, "publish");
    try_to_watch(&club, &id).expect("refusal", "published by them all");
    club.write(1, "publish");
    try_to_watch(&club, &id).expect("gallery", "You are watching");

    let sent = club.write(0, "Private.\nroll 2d6 for the ford\nMy cousin is ill.");
    last_to(&sent, EVE).expect("notice", "you will hear no more of it");
    last_to(&sent, ANN).expect("notice", "is private");
    last_to(&sent, BOB).expect("report", "My cousin is ill.");
    assert!(club.record().contains("roll 2d6") && !club.record().contains("Private"));
}

#[test]
fn another_command_beside_a_roll_is_not_passed_on_in_silence() {
    let club = Club::new();
    begin_on(&club, "dice");
    last_to(&club.write(0, "roll d6\nforget me"), ANN).expect("refusal", "in a mail of their own");
    last_to(&club.write(0, "Help!\nroll d6 attack"), ANN).expect("report", "did not act on it");
}

#[test]
fn a_rematch_keeps_the_gallery_shut_for_whoever_shut_it() {
    let club = Club::with_a_game();
    club.write(0, "gallery shut\nresign");
    let id = game_id(&club.write(1, "rematch")[0]);
    for player in 0..2 {
        club.write(player, "accept");
    }
    club.write(1, "gallery open")[0].expect("notice", "Another player has shut the gallery");
    try_to_watch(&club, &id).expect("refusal", "open to spectators");
    club.write(0, "gallery open");
    try_to_watch(&club, &id).expect("gallery", "You are watching");
}
