//! What a player's own mail is, and is not, allowed to prove.

use std::fs;

use serde_json::{Value, json};

use crate::support::{ANN, BOB, Club, Draft, Forgery, JUDGE, Letter, Match, run};

fn anns_inbox(club: &Club, change: impl Fn(&Letter) -> Letter) -> Vec<Vec<u8>> {
    club.judge.sent.borrow().iter().filter(|mail| mail.to == ANN).map(|mail| change(mail).raw.into_bytes()).collect()
}

/// The judge has entered e7-e5 for Ann, who wrote e7-e9 in answer to the mail that is given.
fn altered(club: &Club) -> (String, Letter) {
    let game = club.battle("horse e7", "foot e12");
    club.tamper(&game.latest[0], "e7-e9", "e7-e5");
    (game.record(), game.latest[0].clone())
}

#[test]
fn the_mark_says_which_player_i_am_whatever_a_header_says() {
    let club = Club::new();
    let (record, _) = altered(&club);
    let audit = |inbox: Vec<_>, more| club.audit_with(&inbox, &club.written_by(ANN), &record, more);
    let seat = |mail: &Letter, seat: &str| mail.with_header("X-Galloper-Player", seat);
    let as_bob = anns_inbox(&club, |mail| seat(mail, &mail.header("X-Galloper-Player").replace("1 ", "2 ")));
    let blinded = anns_inbox(&club, |mail| if mail.kind == "invitation" { mail.clone() } else { seat(mail, "2 00") });
    for inbox in [as_bob, blinded] {
        assert_eq!(audit(inbox, &["--json"]).json()["error"]["kind"], "altered_order");
    }
    audit(anns_inbox(&club, |mail| seat(mail, "2 00")), &[])
        .not_proved()
        .says("Which player you are")
        .never_says("Your own orders");
}

#[test]
fn a_reply_is_mine_by_its_token_and_counts_only_if_i_sent_it_to_the_judge() {
    let club = Club::new();
    let mut game = club.battle("horse e7", "foot e12");
    let asked = game.latest[0].clone();
    let bobs = game.latest[1].clone();
    let earlier = club.written_by(ANN);
    game.write(0, "e7-e9");
    let record = game.record();
    let inbox = club.inbox_of(ANN);
    let missing = |inbox: &[Vec<u8>], last: Vec<u8>| -> Value {
        let sent = [earlier.clone(), vec![last]].concat();
        let verdict = club.audit_with(inbox, &sent, &record, &["--json"]).json();
        assert_eq!(verdict["proved"], verdict["mail"]["missing"] == json!([]));
        verdict["mail"]["missing"].clone()
    };
    let reply = String::from_utf8(asked.reply("e7-e9").to_bytes()).unwrap();
    let code = asked.token().rsplit('-').next().unwrap();
    let made_up = Draft { subject: asked.subject.replace(code, "0123456789ab"), ..Draft::new(ANN, "e7-e9") };
    for other in [
        reply.replacen(JUDGE, "friend@club.test", 1).into_bytes(),
        made_up.to_bytes(),
        Draft { from: ANN.to_owned(), ..bobs.reply("e7-e9") }.to_bytes(),
    ] {
        assert_eq!(missing(&inbox, other), json!(["white: e7-e9"]));
    }
    let planted = [inbox.clone(), vec![reply.into_bytes()]].concat();
    assert_eq!(missing(&planted, Vec::new()), json!(["white: e7-e9"]));

    // She has moved house: the judge wrote to her new address, and she answered from a third.
    let moved = anns_inbox(&club, |mail| {
        if mail.kind == "invitation" { mail.clone() } else { mail.with_header("To", "ann@new.test") }
    });
    assert_eq!(
        missing(&moved, Draft { from: "ann@work.test".to_owned(), ..asked.reply("e7-e9") }.to_bytes()),
        json!([])
    );

    club.audit_with(&inbox, &planted, &record, &[]).not_proved().says("so it is an inbox");
}

#[test]
fn a_mail_that_agrees_does_not_hide_one_that_does_not() {
    let club = Club::new();
    let (record, asked) = altered(&club);
    let planted = asked.reply("e7-e5").to_bytes();
    let inbox = [club.inbox_of(ANN), vec![planted.clone()]].concat();
    club.audit_with(&inbox, &club.written_by(ANN), &record, &[]).fails(1, "not the order that you sent");
    let sent = [vec![planted], club.written_by(ANN)].concat();
    club.audit_with(&inbox, &sent, &record, &[]).not_proved().says("something else as well as \"white: e7-e5\"");

    let club = Club::new();
    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war")));
    club.tamper(&ann, "accept my own words", "accept the judge's words");
    let game = Match { club: &club, latest: club.send::<2>(bob.reply("accept")).to_vec() };
    let sent = [club.written_by(ANN), vec![ann.reply("accept the judge's words").to_bytes()]].concat();
    club.audit_with(&club.inbox_of(ANN), &sent, &game.record(), &[])
        .not_proved()
        .says("something else as well as \"Salt: 1");
}

#[test]
fn a_sent_folder_with_any_one_mail_missing_accuses_nobody() {
    let club = Club::new();
    let mut game = club.battle("horse e7", "foot e12");
    for (player, text) in [(0, "e7-e10"), (0, "draw"), (0, "e7-e9"), (0, "e9-e7"), (1, "e12-e11"), (0, "resign")] {
        game.write(player, text);
    }
    let record = game.record();
    let inbox = club.inbox_of(ANN);
    let all = club.written_by(ANN);
    let whole = club.audit_with(&inbox, &all, &record, &["--json"]).ok().json();
    assert_eq!((&whole["mail"]["missing"], &whole["mail"]["doubled"]), (&json!([]), &json!([])));
    let verdicts: Vec<_> = (0..all.len())
        .map(|lost| club.audit_with(&inbox, &[&all[..lost], &all[lost + 1..]].concat(), &record, &[]))
        .collect();
    assert!(verdicts.iter().all(|verdict| [0, 3].contains(&verdict.code)));
    let doubted = verdicts.into_iter().find(|verdict| verdict.out.contains("e7-e9")).unwrap();
    let unsent_resignation = club.audit_with(&inbox, &all[..all.len() - 1], &record, &[]);
    unsent_resignation.not_proved().says("That you sent \"white: resign\".").never_says("is sound");
    club.audit_with(&inbox, &[], &record, &["--json"]).not_proved();
    club.audit_by(&inbox[..inbox.len() - 1], &record).not_proved().says("the game's last mail is not in this mail");
    assert_eq!((&whole["proved"], &game.audit()["proved"]), (&json!(true), &json!(true)));
    doubted.not_proved().says("That you sent \"white: e7-e9\".").never_says("Your own orders in it");

    let club = Club::new();
    let record = club.skirmish().record();
    club.audit_with(&club.inbox_of(ANN), &club.written_by(ANN)[..2], &record, &[])
        .not_proved()
        .says("That you sent \"white: deploy");
    club.audit_with(&club.inbox_of(ANN)[..2], &[], &record, &[]).not_proved().says("at the time, as far as entry");
}

#[test]
fn a_mail_that_has_lost_its_headers_still_binds_the_judge() {
    let club = Club::new();
    let game = club.skirmish();
    let mut cut = Forgery::of(&club, &game.record());
    cut.stop_after("Throw: 2");
    for lost in ["X-Galloper-Receipt", "X-Galloper-"] {
        club.audit_by(&anns_inbox(&club, |mail| mail.without(lost)), &game.record()).ok();
        let inbox = anns_inbox(&club, |mail| mail.without(lost).without_comment());
        club.audit_by(&inbox, &game.record()).not_proved().says("that had lost the judge's headers");
        club.audit_with(&inbox, &[], &cut.signed(), &[]).fails(1, "it is cut short");
    }
    let mut inbox = club.inbox_of(ANN);
    let unsigned =
        Draft { headers: vec![("X-Galloper-Game", game.latest[0].game.clone())], ..Draft::new(JUDGE, "Hm.") };
    inbox.push(unsigned.to_bytes());
    club.audit_by(&inbox, &game.record()).ok().says("Anything by one mail with no signature");
}

#[test]
fn receipts_speak_only_for_another_player_and_only_as_far_as_they_go() {
    let club = Club::new();
    let mut game = club.battle("horse e7", "foot e12");
    let [anns, bobs] = [ANN, BOB].map(|player| {
        fs::write(club.path(player), run(&[&"receipts", &"--mail", &club.save(&club.inbox_of(player))]).ok().out)
            .unwrap();
        club.path(player).display().to_string()
    });
    game.write(0, "e7-e9");
    let audit = |receipts| club.audit_for(ANN, &game.record(), &["--receipts", receipts]);
    audit(&anns).not_proved().says("they are your own").never_says("told that player the same game");
    audit(&bobs).ok().says("told that player the same game, as far as entry").never_says("That your opponent was told");
}

#[test]
fn a_draft_or_a_deleted_mail_is_no_order_however_its_program_marks_it() {
    let club = Club::new();
    let mut game = club.battle("horse e7", "foot e12");
    let draft = String::from_utf8(game.latest[0].reply("e7-e5").to_bytes()).unwrap();
    game.write(0, "e7-e9\n\nFrom here I can reach him.");
    fs::write(club.path("record"), game.record()).unwrap();
    let inbox = club.save(&club.inbox_of(ANN));
    let sent = club.written_by(ANN);
    let audit = |sent: &std::path::Path| run(&[&"audit", &club.path("record"), &"--mail", &inbox, &"--sent", &sent]);

    let mbox = |header: &str| {
        let mails =
            sent.iter().map(|raw| String::from_utf8_lossy(raw).into_owned()).chain([format!("{header}\r\n{draft}")]);
        let text: String = mails.map(|raw| format!("\nFrom ann Sun May  3 10:00:00 2026\n{raw}\n")).collect();
        fs::write(club.path("mbox"), text).unwrap();
        audit(&club.path("mbox"))
    };
    mbox("Status: RO").not_proved().says("something else as well");
    for header in [
        "Status: D",
        "X-Status: T",
        "X-Mozilla-Status: 0009",
        "X-Gmail-Labels: Drafts,Opened",
        "X-Gmail-Labels: Sent,Trash",
    ] {
        mbox(header).ok();
    }
    for name in ["cur/9:2,DS", "cur/9:2,ST", ".Drafts/cur/9:2,S", "Drafts-1", "Utkast", "tmp/9"] {
        let maildir = club.save(&[]);
        fs::rename(club.save(&sent), maildir.join("cur")).unwrap();
        fs::create_dir_all(maildir.join(name).parent().unwrap()).unwrap();
        fs::write(maildir.join(name), &draft).unwrap();
        audit(&maildir).ok();
    }
}

#[test]
fn orders_in_english_and_a_yes_to_a_guess_are_proved_by_the_mail() {
    let club = Club::new();
    let invitations = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} charge as white")));
    let mut game = Match { club: &club, latest: invitations.to_vec() };
    for (player, text) in [
        (0, "accept the ford"),
        (1, "accept the mill"),
        (0, "Everyone but the gun will advance half a move."),
        (1, "continue"),
        (0, "Kemptons charge"),
        (0, "Esendales form line\nSend the gun to the hill"),
        (0, "Yes"),
        (1, "resign"),
    ] {
        game.write(player, text);
    }
    let record = game.record();
    assert!(record.contains("essendales: form line. gun: advance to knoll"), "{record}");
    let audit = |sent: &[Vec<u8>]| club.audit_with(&club.inbox_of(ANN), sent, &record, &["--json"]).json();
    let sent = club.written_by(ANN);
    let whole = audit(&sent);
    assert_eq!((&whole["proved"], &whole["mail"]["orders"]), (&json!(true), &json!(2)), "{whole}");

    // Neither the yes nor the mail that was guessed at proves the order alone.
    for words in ["Yes", "Esendales"] {
        let rest: Vec<_> = sent
            .iter()
            .filter(|mail| !String::from_utf8_lossy(mail).contains(&format!("\n{words}")))
            .cloned()
            .collect();
        let verdict = audit(&rest);
        assert_eq!((&verdict["valid"], &verdict["proved"]), (&json!(true), &json!(false)), "{verdict}");
    }
}

#[test]
fn an_order_that_is_only_part_of_its_mail_is_pointed_out() {
    let club = Club::new();
    let invitations = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} charge open orders as white")));
    let mut game = Match { club: &club, latest: invitations.to_vec() };
    game.write(0, "accept the ford");
    game.write(1, "accept the mill");
    club.tamper(&game.latest[0], "All advance\nKempstons stay where they are", "all advance");
    let verdict = club.audit_with(&club.inbox_of(ANN), &club.written_by(ANN), &game.record(), &[]);
    verdict.says("That the judge obeyed the whole of your mail");
}

#[test]
fn a_roll_that_was_confirmed_with_yes_is_proved() {
    let club = Club::new();
    let invitations = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} dice")));
    let mut game = Match { club: &club, latest: invitations.to_vec() };
    for (player, text) in
        [(0, "accept the ford"), (1, "accept the mill"), (0, "2d6 for the attack on Minsk"), (0, "yes")]
    {
        game.write(player, text);
    }
    let verdict = club.audit_with(&club.inbox_of(ANN), &club.written_by(ANN), &game.record(), &["--json"]).json();
    assert_eq!((&verdict["proved"], &verdict["mail"]["orders"]), (&json!(true), &json!(1)), "{verdict}");
}

/// The judge is made to enter what that release did, for a mail that is now read otherwise.
#[test]
fn what_the_first_release_took_from_a_mail_is_still_proved() {
    let club = Club::new();
    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} dice")));
    let [_] = club.send(ann.reply("accept one"));
    let table = Match { club: &club, latest: club.send::<2>(bob.reply("accept two")).into() };
    let signed = "My turn.\nroll d6 mill\n\nAnn\nTel. 01234 567890";
    club.tamper(&table.latest[0], signed, &signed.replace("Tel", "+ Tel"));
    assert!(table.record().contains("567890"));
    assert_eq!(club.audit_for(ANN, &table.record(), &["--json"]).ok().json()["mail"]["missing"], json!([]));

    let club = Club::new();
    let mut game = club.begin("chessboard-war");
    let glued = "deploy horse c7\narcher i3On Tue, 2026-12-29 at 04:14 +0000, Galloper wrote:\n> Your move";
    club.tamper(&game.latest[0], glued, "deploy horse c7");
    game.write(1, "deploy foot r18");
    assert_eq!(club.audit_for(ANN, &game.record(), &["--json"]).ok().json()["mail"]["missing"], json!([]));
}

#[test]
fn a_yes_is_proved_though_the_enemy_sealed_his_order_after_the_guess() {
    let club = Club::new();
    let mut game = club.begin("chessboard-war");
    let [doubt] = club.send(game.latest[0].reply("I think I will deploy arthur today"));
    game.write(1, "deploy foot r18");
    club.send::<2>(doubt.reply("yes"));
    let verdict = club.audit_for(ANN, &game.record(), &["--json"]).ok().json();
    assert_eq!(verdict["mail"]["orders"], json!(1), "{verdict}");
}
