//! Fetching mail from an IMAP server that misbehaves.

use super::*;

const GAME: &str = "chessboard-war as white";

#[test]
fn a_reply_that_is_filed_as_junk_is_moved_and_judged_and_other_junk_is_left() {
    for (name, attributes) in [("Rubbish", "\\Junk"), ("[Gmail]/Spam", ""), ("Courrier ind&AOk-sirable", "")] {
        let (provider, [ann, _]) = Provider::with_a_game(GAME);
        provider.add_folder(name, attributes);
        provider.operate("backup monday").ok();
        for draft in [Draft::new("pills@spam.test", "help"), ann.reply("deploy arthur")] {
            provider.state().mailbox.add(name, &draft.to_bytes(), "");
        }
        let log = provider.once().ok().err;
        assert!(log.lines().any(|line| line.contains("pills@spam.test") && line.contains("junk folder")), "{log}");
        assert!(provider.delivered::<1>()[0].says("29 horse"));
        assert_eq!(provider.state().mailbox.folder(name).unwrap().mails.len(), 1);
        assert_replayed_after_a_restore(&provider, &ann.game);
    }
}

#[track_caller]
fn assert_replayed_after_a_restore(provider: &Provider, game: &str) {
    let record = provider.operate(&format!("export {game}")).ok().out;
    provider.operate("restore monday").ok();
    provider.once().ok();
    assert_eq!(provider.operate(&format!("export {game}")).ok().out, record);
}

#[test]
fn a_mail_that_cannot_be_fetched_holds_up_no_other_and_is_judged_when_it_can_be() {
    for answer in [
        "TAG NO [UNAVAILABLE] Server error\r\n",
        "* 4 FETCH (UID 4 BODY[] NIL)\r\nTAG OK done\r\n",
        "TAG OK done\r\n",
        "",
    ] {
        let (provider, [ann, _]) = Provider::with_a_game(GAME);
        provider
            .script(move |command, usual| if command == "UID FETCH 4 BODY.PEEK[]" { answer.to_owned() } else { usual });
        provider.post(&ann.reply("deploy arthur"));
        let [told, help] = provider.send(&Draft::new(BOB, "help"));
        assert!(told.to == ANN && help.kind == "help", "{answer}");
        provider.operate("status").ok().says("cannot be fetched").says(ANN);
        provider.once().ok();
        let [] = provider.delivered();

        provider.script(|_, usual| usual);
        provider.once().ok();
        assert!(provider.delivered::<1>()[0].says("29 horse"));
        provider.operate("status").ok().never_says("cannot be fetched");
    }
}

#[test]
fn a_body_that_is_empty_once_is_asked_for_again() {
    let provider = Provider::new();
    let mut is_first = true;
    provider.script(move |command, usual| {
        if command == "UID FETCH 1 BODY.PEEK[]" && std::mem::take(&mut is_first) {
            "* 1 FETCH (UID 1 BODY[] NIL)\r\nTAG OK done\r\n".to_owned()
        } else {
            usual
        }
    });
    provider.send::<1>(&Draft::new(ANN, "help"))[0].expect("help", "I am Galloper");
}

#[test]
fn an_alert_is_passed_on_to_the_operator_and_stops_nothing() {
    let provider = Provider::new();
    provider.script(|command, usual| {
        if command.starts_with("SELECT") || command.starts_with("EXAMINE") {
            format!("* NO [ALERT] Mailbox is at 98% of quota\r\n{usual}")
        } else {
            usual
        }
    });
    provider.operate("doctor").ok().says("98% of quota");
    let [_] = provider.send(&Draft::new(ANN, "help"));
    assert_eq!(provider.operate("status --check").says("98% of quota").code, 1);
}

#[test]
fn no_line_that_a_server_adds_stops_the_reading() {
    for line in [
        "* XAPPLEPUSHSERVICE aps-version 2",
        "* OK [HIGHESTMODSEQ zero] Gr\u{fc}\u{df}e {3}",
        "* FLAGS (\\Seen Tr\u{e8}s-important [odd])",
        "* LIST (\\HasNoChildren) \"/\" \"Entw\u{fc}rfe\"",
        "* 99 FETCH (X-GM-LABELS (\"\\\\Inbox\" caf\u{e9}))",
        "* NO Disk is slow",
        "* BAD What was that",
        "* ",
        "",
        "rubbish",
    ] {
        let provider = Provider::new();
        provider.script(move |command, usual| match command {
            "" => "* OK Bienvenue \u{e0} tous\r\n".to_owned(),
            _ => format!("{line}\r\n{}", usual.replace("FLAGS () ", "FLAGS (\u{e9}t\u{e9}) X-ODD 1 ")),
        });
        provider.send::<1>(&Draft::new(ANN, "help"))[0].expect("help", "I am Galloper");
        provider.operate("doctor").ok();
    }
}

#[test]
fn a_line_before_the_go_ahead_or_a_refusal_does_not_stop_the_waiting() {
    for answer in ["* OK Still here\r\n+ idling\r\n", "* 1 EXISTS\r\n* 1 RECENT\r\n+\r\n", "TAG BAD Not now\r\n"] {
        let provider = Provider::new();
        provider.script(move |command, usual| if command == "IDLE" { answer.to_owned() } else { usual });
        let mut judge = provider.start();
        eventually("the judge to wait", || (provider.times_heard("IDLE") > 0).then_some(()));
        provider.post(&Draft::new(ANN, "help"));
        provider.await_mail().expect("help", "I am Galloper");
        assert_eq!((judge.terminate(), provider.times_heard("LOGIN")), (Some(0), 2), "{answer}");
    }
}

#[test]
fn a_server_that_wants_an_id_is_given_one() {
    let provider = Provider::new();
    let mut has_id = false;
    provider.script(move |command, usual| {
        has_id = command.starts_with("ID ") || (has_id && !command.is_empty());
        let is_refused = !has_id && (command.starts_with("SELECT") || command.starts_with("EXAMINE"));
        if is_refused { "TAG NO Unsafe Login\r\n".to_owned() } else { usual }
    });
    let [_] = provider.send(&Draft::new(ANN, "help"));
    provider.operate("doctor").ok();
}

#[test]
fn a_folder_is_named_as_people_write_it() {
    for (written, encoded) in
        [("Envoy\u{e9}s", "Envoy&AOk-s"), ("Sword & Spear", "Sword &- Spear"), ("A &- B", "A &- B")]
    {
        let provider = Provider::new();
        provider.add_folder(encoded, "");
        provider.configure("[imap]", &format!("folder = \"{written}\""));
        provider.state().mailbox.add(encoded, &Draft::new(ANN, "help").to_bytes(), "");
        provider.once().ok();
        let [_] = provider.delivered();
    }
}

#[test]
fn mail_is_read_though_the_uids_have_gone_back() {
    for later_mails in [1, 5] {
        let (provider, [ann, _]) = Provider::with_a_game(GAME);
        let mut state = provider.state();
        let inbox = state.mailbox.folder("INBOX").unwrap();
        inbox.mails.truncate(1);
        inbox.last_uid = 1;
        drop(state);
        provider.post(&ann.reply("deploy arthur"));
        for n in 1..later_mails {
            provider.post(&Draft::new(&format!("p{n}@club.test"), "help"));
        }
        provider.once().ok();
        let mails = &provider.state().delivered;
        assert!(mails.len() == later_mails && mails[0].says("29 horse"));
    }
}

#[test]
fn a_keyword_that_comes_back_in_capitals_is_known_after_a_restore() {
    let (provider, [ann, bob]) = Provider::with_a_game(GAME);
    provider.script(|_, usual| usual.replace("$Galloper", "$GALLOPER").replace("$GALLOPERIdle", "$GALLOPERIDLE"));
    provider.operate("backup monday").ok();
    let [_] = provider.send(&ann.reply("deploy arthur"));
    let [_, _] = provider.send(&bob.reply("deploy modred"));
    assert_replayed_after_a_restore(&provider, &ann.game);
}

#[test]
fn a_good_code_excuses_a_lists_headers_and_no_other_sign_of_a_robot() {
    let (provider, [ann, _]) = Provider::with_a_game(GAME);
    let with = |draft: Draft, headers: &[(&'static str, &str)]| {
        provider.post(&Draft {
            headers: headers.iter().map(|(name, value)| (*name, value.to_string())).collect(),
            ..draft
        });
        (provider.once().ok().err, std::mem::take(&mut provider.state().delivered).len())
    };
    let group =
        [("List-Id", "<club.groups.test>"), ("List-Unsubscribe", "<mailto:x@groups.test>"), ("Precedence", "list")];
    assert_eq!(with(ann.reply("board"), &group).1, 1);
    assert_eq!(with(ann.reply("moves"), &group[1..2]).1, 1);
    let forged = Draft { subject: ann.subject.replace(&ann.token()[10..], "x"), parent: None, ..ann.reply("board") };
    for (draft, headers) in [
        (Draft::new(ANN, "help"), &group[..]),
        (forged, &group),
        (ann.reply("board"), &[group[0], ("Auto-Submitted", "auto-replied")]),
        (ann.reply("board"), &[group[0], ("Precedence", "bulk")]),
    ] {
        let (log, answers) = with(draft, headers);
        assert!(
            answers == 0 && log.lines().any(|line| line.contains("passed over a mail: it") && line.contains(ANN)),
            "{log}"
        );
    }
}

#[test]
fn a_failure_of_dmarc_that_asks_for_no_action_is_answered_with_a_question() {
    let provider = Provider::new();
    let challenge = |result: &str| Draft {
        is_vouched_for: false,
        headers: vec![("Authentication-Results", format!("club.test; dmarc=fail {result} header.from=club.test"))],
        ..Draft::new(ANN, &format!("challenge {BOB} battle"))
    };
    provider.post(&challenge("(p=REJECT sp=NONE dis=NONE)"));
    assert!(provider.once().ok().err.lines().any(|line| line.contains("passed over") && line.contains(ANN)));
    let [asked] = provider.send(&challenge("(p=NONE sp=NONE dis=NONE)"));
    assert_eq!(asked.to, ANN);
    assert!(provider.send::<2>(&asked.reply("accept")).iter().any(|mail| mail.to == BOB));
}

#[test]
fn an_address_with_an_accent_is_answered() {
    let provider = Provider::new();
    for (from, to) in
        [("jos\u{e9}@club.test", "jos\u{e9}@club.test"), ("ann@m\u{fc}ller.test", "ann@xn--mller-kva.test")]
    {
        provider.state().mailbox.add("INBOX", format!("From: {from}\r\nSubject: Hello\r\n\r\nhelp\r\n").as_bytes(), "");
        provider.once().ok();
        assert_eq!(
            (provider.delivered::<1>()[0].to.as_str(), provider.times_heard(&format!("RCPT TO:<{to}>"))),
            (to, 1)
        );
    }
}

#[test]
fn apples_three_names_are_one_mailbox() {
    let provider = Provider::new();
    let [ann, _] = provider.send(&Draft::new("ann@mac.com", &format!("challenge {BOB} battle")));
    let [accepted] = provider.send(&Draft { from: "ann@icloud.com".to_owned(), ..ann.reply("accept Tally ho") });
    accepted.expect("notice", "Tally ho");
}

#[test]
fn a_firms_banner_and_footer_are_not_taken_for_orders_or_slips() {
    let (provider, [ann, bob]) = Provider::with_a_game("chessboard-war as white");
    let banners = [
        "[You don't often get email from ann@club.test. Learn why this is important at https://aka.ms/LearnAboutSenderIdentification ]",
        "CAUTION: This email originated from outside of the organization. Do not click links or open attachments\nunless you recognize the sender and know the content is safe.",
    ];
    let footer = "This message is confidential. If you are not the intended recipient, please notify the sender and\n\
                  delete it. Any views are those of the author. We do not\naccept liability for viruses.\n\nRegistered in England, no. 1234567.";
    let [told] = provider.send(&ann.reply(&format!("{}\n\ndeploy arthur\n\n{footer}", banners[0])));
    told.expect("report", "29 horse");
    let mut below = bob.reply(&format!("{}\n\ndeploy modred", banners[1]));
    below.body += &format!("\n\n{footer}");
    provider.send::<2>(&below)[1].expect("report", "deploy");
}

#[test]
fn a_first_start_with_the_clock_fast_reads_its_mail_and_says_what_is_wrong() {
    let provider = Provider::new();
    provider.state().mailbox.ahead = -400 * 24 * 60 * 60;
    assert_eq!(provider.operate("doctor").says("400 days fast").code, 2);
    let [ann, _] = provider.begin(GAME);
    let year = (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(400 * 24)).strftime("%Y").to_string();
    assert!(ann.header("Date").contains(&year));
    assert_eq!(provider.operate("status --check").says("400 days fast").code, 1);
}

#[test]
fn a_junk_folder_that_fails_is_named_and_stops_no_other_mail() {
    for failing in [&["SELECT \"Junk", "EXAMINE \"Junk"][..], &["UID COPY"]] {
        let (provider, [ann, _]) = Provider::with_a_game(GAME);
        provider.add_folder("Junk", "");
        provider.state().mailbox.is_full = true;
        provider.state().mailbox.add("Junk", &ann.reply("deploy arthur").to_bytes(), "");
        provider.script(move |command, usual| {
            if failing.iter().any(|start| command.starts_with(start)) {
                "TAG NO [UNAVAILABLE] Try later\r\n".to_owned()
            } else {
                usual
            }
        });
        provider.post(&Draft::new(BOB, "help"));
        provider.once().ok();
        assert!(provider.state().delivered.iter().any(|mail| mail.kind == "help"));
        assert_eq!(provider.operate("status --check").says("the junk folder Junk").says("Try later").code, 1);
        assert_eq!(provider.operate("doctor").out.contains("will not open the folder \"Junk\""), failing.len() == 2);
    }
}

#[test]
fn a_bounce_with_no_code_is_shown_to_the_operator() {
    let provider = Provider::new();
    provider.once().ok();
    let bounce =
        "From: MAILER-DAEMON@club.test\r\nSubject: Failure\r\n\r\nYou have reached a limit for sending mail.\r\n";
    provider.state().mailbox.add("INBOX", bounce.as_bytes(), "");
    provider.once().ok();
    assert_eq!(provider.operate("status --check").says("reached a limit").code, 1);
}
