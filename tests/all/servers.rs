//! The daemon on real Postfix and Dovecot. These need root, so `scripts/test` runs them.

use std::process::Command;

use crate::support::{ANN, BOB, Draft, JUDGE, Mail, Running, Stack, eventually, finish, run, run_on};

fn start(stack: &Stack, security: &str) -> Running {
    Running(stack.judge(&stack.configuration(security)).stderr(stack.log("judge")).spawn().unwrap())
}

fn once(command: &mut Command) -> crate::support::Run {
    finish(command.arg("--once"), b"")
}

/// From the list that `galloper moves` gives, the move that ends nearest the enemy King.
fn charge(record: &str, king: (i32, i32)) -> String {
    let distance = |order: &&str| {
        let (file, rank) = order.rsplit(['-', 'x']).next().unwrap().split_at(1);
        let rank = rank.parse::<i32>().ok().filter(|_| !order.starts_with("fire"));
        rank.map_or(i32::MAX, |rank| {
            (i32::from(file.as_bytes()[0] - b'a') + 1 - king.0).pow(2) + (rank - king.1).pow(2)
        })
    };
    run_on("moves", record).ok().out.lines().min_by_key(distance).unwrap().to_owned()
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn two_players_play_a_whole_game_over_tls_through_restarts() {
    let stack = Stack::start();
    let mut daemon = start(&stack, "tls");
    let both = || [ANN, BOB].map(|player| stack.receive(player));
    stack.send(&Draft::new(ANN, &format!("challenge {BOB} chessboard-war as white")));
    let invitations = both();
    stack.send(&invitations[0].reply("accept for the king"));
    stack.receive(ANN).expect("notice", "for the king");
    stack.send(&invitations[1].reply("accept"));
    let begun = both();
    stack.send(&begun[0].reply("deploy arthur"));
    stack.receive(ANN).expect("report", "29 horse, 35 foot and 15 archers");
    stack.send(&begun[1].reply("deploy modred"));

    let mut latest: [Mail; 2] = both();
    let game = latest[0].game.clone();
    let export = || run(&[&"export", &"--config", &stack.path("judge.toml"), &game]).ok().out;
    let mut orders = 0;
    while let Some(player) = latest.iter().position(|mail| mail.is_waiting) {
        let order = charge(&export(), [(9, 18), (10, 1)][player]);
        let reply = latest[player].reply_from(orders, &order);
        match orders {
            // The order arrives while the judge is down.
            2 => {
                assert_eq!(daemon.terminate(), Some(0));
                stack.send(&reply);
                daemon = start(&stack, "starttls");
            }
            // Both servers go away under a running judge.
            4 => {
                stack.control("stop");
                stack.control("start");
                stack.send(&reply);
            }
            // With nothing owed, so that no report is sent twice.
            6 => {
                stack.send(&Draft { headers: vec![("Precedence", "bulk".to_owned())], ..Draft::new(ANN, "help") });
                eventually("the judge to catch up", || {
                    (stack.count(JUDGE, "SEEN HEADER Precedence bulk") == 1).then_some(())
                });
                drop(daemon);
                daemon = start(&stack, "tls");
                stack.send(&reply);
            }
            _ => stack.send(&reply),
        }
        latest = both();
        latest[player].expect("report", &format!("I read your order as \"{order}\""));
        orders += 1;
    }

    assert!(orders > 6 && latest[0].says("has won the battle"), "{}", latest[0].text);
    let record = &latest[0].attachments[0].1;
    assert_eq!(record, &export());
    let audit = run_on(&format!("audit --json --key {}", invitations[1].proof("The judge's key")), record).ok().json();
    assert_eq!((&audit["finished"], &audit["head"]), (&true.into(), &latest[1].proof("Head of the record").into()));
    assert_eq!(audit["commitments"][0], invitations[1].proof("Commitment"));
    assert_eq!(run_on("adjudicate --json", record).ok().json()["orders"], orders + 2);

    assert_eq!(daemon.terminate(), Some(0));
    assert_eq!([ANN, BOB, JUDGE].map(|address| stack.count(address, "UNSEEN")), [0; 3]);
    assert!(!stack.logged("judge").contains(stack.password()));
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn a_wrong_password_or_an_untrusted_certificate_stops_the_judge_and_loses_nothing() {
    let stack = Stack::start();
    stack.send(&Draft::new(ANN, "help"));
    eventually("the mail to arrive", || (stack.count(JUDGE, "ALL") == 1).then_some(()));
    for security in ["tls", "starttls"] {
        let good = stack.configuration(security);
        for (section, server) in [("imap", "IMAP"), ("smtp", "SMTP")] {
            let run = once(stack.judge(&good).env(format!("{server}_SECRET"), "hunter2")).fails(2, "refused the login");
            assert!(run.err.contains(&format!("[{section}]")) && !run.err.contains("hunter2"), "{}", run.err);

            let (before, after) = good.split_once(&format!("{server}_SECRET\"\nca_file")).unwrap();
            once(&mut stack.judge(&format!("{before}{server}_SECRET\"\n#{after}")))
                .fails(2, "certificate that cannot be trusted")
                .fails(2, server);
        }
        // The daemon proper gives up too, instead of trying a bad password for ever.
        finish(stack.judge(&good).env("IMAP_SECRET", "hunter2"), b"").fails(2, "refused the login");
    }
    once(&mut stack.judge(&stack.configuration("starttls").replace("starttls", "tls"))).fails(2, "does not speak TLS");
    assert_eq!(stack.count(JUDGE, "UNSEEN"), 1);

    once(&mut stack.judge(&stack.configuration("none"))).ok();
    stack.receive(ANN).expect("help", "I am Galloper");
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn replies_keep_while_smtp_is_down_and_a_refused_recipient_holds_up_nobody() {
    let stack = Stack::start();
    let good = stack.configuration("tls");
    stack.send(&Draft::new(ANN, &format!("challenge nobody@club.test chessboard-war\nchallenge {BOB} chessboard-war")));
    eventually("the mail to arrive", || (stack.count(JUDGE, "ALL") == 1).then_some(()));

    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (imap, smtp) = good.split_once("[smtp]").unwrap();
    let port = smtp.lines().find(|line| line.starts_with("port")).unwrap();
    let down = format!("{imap}[smtp]{}", smtp.replace(port, &format!("port = {closed}")));
    once(&mut stack.judge(&down)).fails(2, "mail kept for the next run: 4");

    let anonymous = format!("{imap}[smtp]{}", smtp.replace("user =", "#").replace("password_env", "#"));
    once(&mut stack.judge(&anonymous)).fails(2, "[smtp] may need a password");

    assert!(once(&mut stack.judge(&good)).ok().err.contains("mail to nobody@club.test cannot be delivered"));
    stack.receive(BOB).expect("invitation", "challenges you");
    once(&mut stack.judge(&good)).ok();
    eventually("both invitations, and word of the refusal", || (stack.count(ANN, "ALL") == 3).then_some(()));
    assert_eq!(stack.count(BOB, "ALL"), 1);
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn a_mailboxs_old_mail_is_left_alone_but_new_mail_is_judged_even_if_somebody_has_read_it() {
    let stack = Stack::start();
    let append = |from: &str, flags: &[imap::types::Flag<'static>], date: Option<&str>| {
        let (mut mailbox, raw) = (stack.mailbox(JUDGE), Draft::new(from, "help").to_bytes());
        let mut command = mailbox.append("INBOX", &raw);
        command.flags(flags.iter().cloned());
        if let Some(date) = date {
            command.internal_date(date.parse().unwrap());
        }
        command.finish().unwrap();
    };
    let seen = [imap::types::Flag::Seen];
    append(BOB, &seen, Some("2020-01-01T00:00:00Z"));
    append(BOB, &[], Some("2020-01-01T00:00:00Z"));
    once(&mut stack.judge(&stack.configuration("tls"))).ok();
    append(ANN, &seen, None);
    let log = once(&mut stack.judge(&stack.configuration("tls"))).ok().err;
    stack.receive(ANN).expect("help", "I am Galloper");
    assert_eq!((log.matches("judged a mail").count(), stack.count(BOB, "ALL")), (1, 0));
}
