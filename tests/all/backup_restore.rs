//! A database that goes back in time must never throw a revealed die for another order.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{ANN, BOB, Club, Draft, Letter, Match};

/// White may attack on either wing.
fn on_the_brink(club: &Club) -> Match<'_> {
    let mut game = club.battle("foot e7 n7", "foot e12 n12");
    game.play("e7-e8 e12-e11 e8-e9 e11-e10 n7-n8 n12-n11 n8-n9 n11-n10");
    game
}

/// The mails that put the game on hold, or ended the hold.
fn catch_up(game: &mut Match, words: &str) {
    game.latest = game.club.serve();
    assert_eq!(game.latest.len(), 2);
    for mail in &game.latest {
        assert!(mail.says(words), "{}", mail.text);
    }
}

fn both_resume(game: &mut Match) {
    game.write(0, "resume")[0].expect("notice", "goes on when every player has");
    assert!(game.write(1, "resume").iter().map(|mail| &mail.kind).eq(["report"; 2]));
}

#[test]
fn a_backup_of_a_running_judge_restores_and_the_mailbox_gives_the_same_dice_again() {
    let club = Club::new();
    let mut game = on_the_brink(&club);
    let mut daemon = club.start();
    club.operate(&["backup", "judge.toml"]).fails(2, "is not a backup");
    club.operate(&["backup", "monday"]).ok();
    club.operate(&["restore", "monday"]).fails(2, "stop it first");
    assert_eq!(daemon.terminate(), Some(0));
    assert_eq!(club.path("monday").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let before = game.latest[0].clone();
    game.write(0, "e9xe10")[0].expect("report", "Throw 2:");
    let [_, _] = club.send(Draft::new("cat@club.test", "challenge dan@club.test battle"));
    let record = game.record();

    // The machine is lost, keys and all. Meanwhile the loser tries the other wing.
    fs::remove_dir_all(club.path("data")).unwrap();
    club.operate(&["restore", "monday"]).ok();
    club.operate(&["resume", "--all"]).fails(1, "has not read its mailbox");
    club.post_draft(&before.reply("n9xn10"));
    let [cat, _, dan, ann, bob, refusal]: [Letter; 6] = club.serve().try_into().unwrap();
    cat.expect("refusal", "send the challenge again");
    assert_eq!(dan.expect("notice", "is lost").to, "dan@club.test");
    refusal.expect("refusal", "on hold");
    assert_eq!(game.record(), record);
    club.operate(&["status"]).ok().says("0 in play, 1 on hold");

    game.latest = vec![ann, bob];
    both_resume(&mut game);
    assert_eq!(club.send::<1>(before.reply("n9xn10"))[0].kind, "refusal");
    game.write(1, "resign");
    club.audit_for(BOB, &game.record(), &[]).ok();
    club.audit_for(ANN, &game.record(), &[]).not_proved().says("something else as well as \"white: e9xe10\"");
}

#[test]
fn an_old_copy_of_the_data_folder_is_found_out_from_the_mailbox() {
    let club = Club::new();
    let mut game = on_the_brink(&club);
    club.copy("data", "copy");
    game.write(0, "e9xe10");
    let record = game.record();
    club.copy("copy", "data");
    catch_up(&mut game, "is on hold");
    assert!(club.judge.log.borrow().contains("that is an old copy"));
    assert_eq!(game.record(), record);
    club.operate(&["resume", "--all"]).ok().says("goes on");
    catch_up(&mut game, "Head of the record");
}

#[test]
fn with_the_mailbox_gone_a_players_token_stops_the_game_and_his_mail_or_record_recovers_it() {
    for is_by_mail in [true, false] {
        let club = Club::new();
        let mut game = on_the_brink(&club);
        club.operate(&["backup", "monday"]).ok();
        let id = game.latest[0].game.clone();
        let stale = game.record();
        game.write(0, "e9xe10");
        let record = game.record();
        let bobs_latest = game.latest[1].clone();
        club.empty_the_mailbox();
        club.operate(&["restore", "monday"]).ok().says("is kept as");
        catch_up(&mut game, "is on hold");

        // One player's word is not enough, and the other's proof outweighs it.
        game.write(0, "resume");
        game.write(0, "n9xn10")[0].expect("refusal", "on hold");
        game.latest[1] = bobs_latest;
        assert!(game.write(1, "board").iter().any(|mail| mail.to == ANN && mail.says("is stopped")));
        game.write(1, "resume")[0].expect("refusal", "part of it is missing");
        club.operate(&["resume", &id]).fails(1, "galloper recover");
        club.operate(&["status"]).ok().says("needs `galloper recover`");

        for (copy, words) in [(stale.clone(), "nothing new"), (record.replace("e9xe10", "n9xn10"), "fails its audit")] {
            fs::write(club.path("copy.txt"), copy).unwrap();
            club.operate(&["recover", &id, "--record", "copy.txt"]).fails(1, words);
        }
        assert_eq!(game.record(), stale);
        fs::write(club.path("copy.txt"), &record).unwrap();
        let mail = club.save(&club.inbox_of(ANN));
        let source = if is_by_mail { ["--mail", mail.to_str().unwrap()] } else { ["--record", "copy.txt"] };
        club.operate(&["recover", &id, source[0], source[1]]).ok();
        assert_eq!(game.record(), record);
        catch_up(&mut game, "is on hold");
        both_resume(&mut game);
        game.write(1, "resign");
        assert_eq!(game.audit()["finished"], true);
    }
}

#[test]
fn a_damaged_backup_is_refused_and_the_database_is_left_alone() {
    let club = Club::new();
    let game = club.begin("battle");
    club.operate(&["backup", "whole"]).ok();
    let whole = fs::read(club.path("whole")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for (bytes, words) in [
        (whole[..whole.len() / 2].to_vec(), "damaged or cut short"),
        (whole[..whole.len() - 69].to_vec(), "damaged or cut short"),
        (flipped, "damaged or cut short"),
        (b"galloper/2 backup\n".to_vec(), "needs a newer galloper"),
        (Vec::new(), "not a file made by"),
    ] {
        fs::write(club.path("broken"), bytes).unwrap();
        club.operate(&["restore", "broken"]).fails(2, "broken:1:1: ").fails(2, words);
    }
    club.operate(&["restore", "absent"]).fails(2, "cannot be read");
    assert!(club.serve().is_empty());
    club.operate(&["resume", "--all"]).ok().says("no game is on hold");
    club.operate(&["retry", "--all"]).ok().says("no mail is set aside");
    assert_eq!((game.audit()["valid"].clone(), fs::read_dir(club.path("data")).unwrap().count()), (true.into(), 4));
}

#[test]
fn an_order_that_was_refused_is_not_carried_out_by_a_later_restore() {
    let club = Club::new();
    let mut game = on_the_brink(&club);
    club.operate(&["backup", "monday"]).ok();
    club.operate(&["restore", "monday"]).ok();
    catch_up(&mut game, "is on hold");
    club.send::<1>(game.latest[0].reply("n9xn10"))[0].expect("refusal", "on hold");
    both_resume(&mut game);
    game.write(0, "e9xe10")[0].expect("report", "Throw 2:");
    let record = game.record();

    club.operate(&["restore", "monday"]).ok();
    catch_up(&mut game, "is on hold");
    assert_eq!(game.record(), record);
}

#[test]
fn a_replay_brings_back_what_was_confirmed_and_uses_up_no_limit() {
    let club = Club::new();
    let mut game = on_the_brink(&club);
    club.operate(&["backup", "monday"]).ok();
    let [asked] = club.send(game.latest[0].reply("address add work@ann.test"));
    let [asked, _] = club.send(asked.reply("address add work@ann.test"));
    let [_, _] = club.send(asked.reply("address add work@ann.test"));
    let [_, _] = club.send(Draft { from: "work@ann.test".to_owned(), ..game.latest[0].reply("e9xe10") });
    let [asked] = club.send(Draft::new("cat@club.test", "stop"));
    let [_] = club.send(asked.reply("stop"));
    // It opened no game, so it is owed no apology.
    let [_] = club.send(Draft::new("dan@club.test", "challenge cat@club.test battle"));
    for _ in 0..5 {
        let [_] = club.send(Draft::new("dan@club.test", "help"));
    }
    let record = game.record();

    club.operate(&["restore", "monday"]).ok();
    catch_up(&mut game, "is on hold");
    assert_eq!(game.record(), record);
    club.send::<1>(Draft::new("dan@club.test", "help"))[0].expect("help", "I am Galloper");
    club.send::<1>(Draft::new(ANN, "challenge cat@club.test battle"))[0].expect("refusal", "has asked for no mail");
}
