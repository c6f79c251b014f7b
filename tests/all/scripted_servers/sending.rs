//! Sending mail through an SMTP server that refuses it.

use super::*;

const GAME: &str = "chessboard-war as white";

#[test]
fn the_judges_own_trouble_keeps_the_mail_blames_no_reader_and_is_shown() {
    let (provider, [ann, _]) = Provider::with_a_game(GAME);
    for (stage, answer) in [
        ("RCPT", "550 Failure sending mail. Try again later"),
        ("RCPT", "550 Sender verify failed"),
        ("RCPT", "550 relay not permitted"),
        ("RCPT", "553 5.7.1 Something that nobody has seen before"),
        (".", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException"),
        (".", "554 5.2.252 SendAsDenied"),
        (".", "550 5.4.5 Daily user sending limit exceeded"),
        ("MAIL", "550 5.1.8 Access denied, bad outbound sender"),
        ("EHLO", "550 Bad HELO - Host impersonating domain name"),
    ] {
        let words = answer.rsplit(' ').next().unwrap();
        provider.refuse(move |command, _| command.starts_with(stage).then_some(answer));
        provider.post(&ann.reply(&format!("say {words}")));
        provider.once().fails(2, words).fails(2, "mail kept for the next run");
        provider.operate("status --games").ok().says(words).never_says("bounced");
        assert_eq!(provider.operate("status --check").says("clocks are stopped").code, 1);

        provider.refuse(|_, _| None);
        provider.once().ok();
        let mails = std::mem::take(&mut provider.state().delivered);
        assert_eq!(mails.iter().filter(|mail| mail.to == BOB && mail.says(words)).count(), 1, "{answer}");
        assert!(mails.iter().all(|mail| !mail.says("unreachable")));
        provider.operate("status --check").ok();
    }
}

#[test]
fn a_reader_who_is_plainly_named_is_unreachable() {
    let (provider, [ann, _]) = Provider::with_a_game(GAME);
    provider.refuse(|command, _| command.contains(BOB).then_some("550 5.1.1 User unknown"));
    provider.post(&ann.reply("say Are you there?"));
    provider.once().ok();
    assert!(provider.state().delivered.iter().any(|mail| mail.says(&format!("{BOB} is unreachable"))));
    provider.operate("status --check").ok();
}

#[test]
fn the_greeting_gives_this_machines_address_or_the_name_that_is_configured() {
    let provider = Provider::new();
    provider
        .refuse(|command, _| (command == "EHLO club.test").then_some("550 Bad HELO - Host impersonating domain name"));
    let [_] = provider.send(&Draft::new(ANN, "help"));
    provider.configure("[smtp]", "helo = \"pi.club.test\"");
    let [_] = provider.send(&Draft::new(BOB, "help"));
    assert_eq!(["EHLO [127.0.0.1]", "EHLO pi.club.test"].map(|greeting| provider.times_heard(greeting)), [1, 1]);
}

#[test]
fn a_mail_that_is_refused_for_its_file_goes_without_it_and_both_players_are_told() {
    for answer in ["552 5.7.0 This message was blocked", "552 5.3.4 Error: message file too big"] {
        let (provider, [ann, _]) = Provider::with_a_game("dice-table");
        provider.refuse(move |_, mail| mail.contains("name=\"turn.vlog\"").then_some(answer));
        provider.post(&ann.reply("Here is my move.").attach("turn.vlog", vec![7; 100_000]));
        provider.once().ok();
        let mails = std::mem::take(&mut provider.state().delivered);
        let bobs = mails.iter().find(|mail| mail.to == BOB).unwrap();
        assert!(
            bobs.says("Here is my move.") && bobs.says("left that out") && bobs.attachments.is_empty(),
            "{}",
            bobs.text
        );
        mails.iter().rfind(|mail| mail.to == ANN).unwrap().expect("notice", "turn.vlog");
        provider.operate("status").ok().says("gone without its attachments");
    }
}

#[test]
fn a_mail_that_is_refused_in_every_form_holds_up_no_other() {
    let (provider, [ann, _]) = Provider::with_a_game(GAME);
    provider.refuse(|_, mail| {
        (mail.contains("Bombard") && mail.contains(&format!("To: <{BOB}>"))).then_some("552 5.7.0 blocked")
    });
    provider.post(&ann.reply("say Bombard"));
    provider.post(&Draft::new(BOB, "help"));
    provider.once().fails(2, "mail kept for the next run: 1");
    let mails = std::mem::take(&mut provider.state().delivered);
    let bobs: Vec<_> = mails.iter().filter(|mail| mail.to == BOB).collect();
    bobs[0].expect("notice", "board");
    bobs[1].expect("help", "I am Galloper");

    // The answer to that shows him the position, and so takes its place.
    let [_] = provider.send(&bobs[0].reply("board"));
    assert_eq!(provider.operate("status --json").json()["queue"]["mails"], 0);
}

#[test]
fn a_password_that_is_revoked_is_tried_once_and_then_not_for_ten_minutes() {
    let provider = Provider::new();
    let _judge = provider.start();
    provider.post(&Draft::new(ANN, "help"));
    provider.await_mail();
    provider.refuse(|command, _| match command.split(' ').next() {
        Some("MAIL") => Some("421 closing"),
        Some("AUTH") => Some("535 5.7.8 Username and Password not accepted"),
        _ => None,
    });
    provider.post(&Draft::new(BOB, "help"));
    provider.await_log("start the judge again; trying again in 600 s");
    provider.post(&Draft::new("cat@club.test", "help"));
    provider.await_log("from=cat@club.test");
    assert_eq!(provider.times_heard("AUTH"), 2);

    provider.script(|command, _| match command {
        "" => "* OK ready\r\n".to_owned(),
        _ if command.starts_with("LOGIN") => "TAG NO [AUTHENTICATIONFAILED] Invalid credentials\r\n".to_owned(),
        _ => String::new(),
    });
    provider.post(&Draft::new("dan@club.test", "help"));
    provider.await_log("under [imap], and start the judge again; trying again in 600 s");
}

#[test]
fn the_operator_is_mailed_once_about_trouble_that_lasts() {
    let (provider, [ann, _]) = Provider::with_a_game(GAME);
    provider.configure("\"judge@club.test\"", "operator = [\"sec@club.test\"]");
    provider.refuse(|command, _| command.contains(BOB).then_some("550 5.7.1 Blocked by policy"));
    provider.post(&ann.reply("say Hello"));
    for _ in 0..2 {
        provider.once().fails(2, "Blocked by policy");
    }
    let mails = std::mem::take(&mut provider.state().delivered);
    let alerts: Vec<_> = mails.iter().filter(|mail| mail.to == "sec@club.test").collect();
    assert!(alerts.len() == 1 && alerts[0].expect("alert", "Blocked by policy").says("galloper status"));
}

#[test]
fn a_players_mail_proves_the_record_whatever_a_provider_does_to_its_headers() {
    for transit in [keep_one_of_each, strip_x_headers] {
        let provider = Provider::new();
        provider.state().transit = transit;
        let mut inbox = Vec::new();
        let mut send = |draft: Draft| {
            provider.post(&draft);
            provider.once().ok();
            let mails = std::mem::take(&mut provider.state().delivered);
            inbox.extend(mails.iter().filter(|mail| mail.to == ANN).map(|mail| mail.raw.clone()));
            mails
        };
        let invitations = send(Draft::new(ANN, &format!("challenge {BOB} dice-table")));
        send(invitations[0].reply("accept"));
        let begun = send(invitations[1].reply("accept"));
        send(begun[0].reply("roll 2d6 fire\nroll d10 morale"));
        let folder = provider.folder.path().join("ann");
        fs::create_dir(&folder).unwrap();
        for (raw, n) in inbox.iter().zip(0..) {
            fs::write(folder.join(format!("{n}.eml")), raw).unwrap();
        }

        let record = provider.operate(&format!("export {}", &begun[0].token()[..6])).ok().out;
        fs::write(provider.folder.path().join("record"), record).unwrap();
        provider.operate("audit record --mail ann").ok();
        assert_eq!(provider.operate("audit --mail ann --json").ok().json()["throws"].as_array().unwrap().len(), 2);

        // With the copy in the HTML spoilt as well, less is proved, and nobody is accused.
        for (raw, n) in inbox.iter().zip(0..) {
            fs::write(folder.join(format!("{n}.eml")), raw.replace("X-Galloper-Proof", "")).unwrap();
        }
        assert_ne!(provider.operate("audit record --mail ann").code, 1);
        provider.operate("audit --mail ann").never_says("cheated");
    }
}

#[test]
fn large_files_for_many_readers_let_other_peoples_mail_by() {
    let provider = Provider::new();
    let invitations: [Letter; 3] = provider.send(&Draft::new(ANN, &format!("challenge {BOB}, cy@club.test dice")));
    for mail in &invitations {
        provider.post(&mail.reply("accept"));
    }
    provider.once().ok();
    let anns = std::mem::take(&mut provider.state().delivered).into_iter().rfind(|mail| mail.to == ANN).unwrap();
    provider.state().transit = |raw| raw.replace("application/octet-stream", "text/plain");
    provider.post(&anns.reply("My turn.").attach("map", vec![7; 5 << 20]));
    let readers = provider.send::<4>(&Draft::new("dan@club.test", "help")).map(|mail| mail.to);
    assert_eq!(readers[2..], ["dan@club.test", "cy@club.test"]);
}
