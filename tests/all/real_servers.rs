//! The daemon on real Postfix and Dovecot. These need root, so `scripts/test` runs them.

use std::process::Command;

use crate::support::{ANN, BOB, Draft, JUDGE, Letter, MailServers, Running, eventually, finish, run, run_on};

fn start(servers: &MailServers, security: &str) -> Running {
    Running(servers.judge(&servers.configuration(security)).stderr(servers.log("judge")).spawn().unwrap())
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
    let servers = MailServers::start();
    let mut daemon = start(&servers, "tls");
    let both = || [ANN, BOB].map(|player| servers.receive(player));
    servers.send(&Draft::new(ANN, &format!("challenge {BOB} chessboard-war as white")));
    let invitations = both();
    servers.send(&invitations[0].reply("accept for the king"));
    servers.receive(ANN).expect("notice", "for the king");
    servers.send(&invitations[1].reply("accept"));
    let begun = both();
    servers.send(&begun[0].reply("deploy arthur"));
    servers.receive(ANN).expect("report", "29 horse, 35 foot and 15 archers");
    servers.send(&begun[1].reply("deploy modred"));

    let mut latest: [Letter; 2] = both();
    let game = latest[0].game.clone();
    let export = || run(&[&"export", &"--config", &servers.path("judge.toml"), &game]).ok().out;
    let mut orders = 0;
    while let Some(player) = latest.iter().position(|mail| mail.is_waiting) {
        let order = charge(&export(), [(9, 18), (10, 1)][player]);
        let reply = latest[player].reply_in_program(orders, &order);
        match orders {
            // The order arrives while the judge is down.
            2 => {
                assert_eq!(daemon.terminate(), Some(0));
                servers.send(&reply);
                daemon = start(&servers, "starttls");
            }
            // Both servers go away under a running judge.
            4 => {
                servers.control("stop");
                servers.control("start");
                servers.send(&reply);
            }
            // With nothing owed, so that no report is sent twice.
            6 => {
                servers.send(&Draft { headers: vec![("Precedence", "bulk".to_owned())], ..Draft::new(ANN, "help") });
                eventually("the judge to catch up", || {
                    (servers.count(JUDGE, "SEEN HEADER Precedence bulk") == 1).then_some(())
                });
                drop(daemon);
                daemon = start(&servers, "tls");
                servers.send(&reply);
            }
            _ => servers.send(&reply),
        }
        latest = both();
        latest[player].expect("report", &format!("You: {order}"));
        orders += 1;
    }

    // The dice are the judge's own, and now and then the charges peter out.
    let has_ended = latest[0].says("won the battle") || latest[0].says("the battle is drawn");
    assert!(orders > 6 && has_ended, "{}", latest[0].text);
    let record = &latest[0].attachments[0].1;
    assert_eq!(record, &export());
    let audit = run_on(&format!("audit --json --key {}", invitations[1].proof("The judge's key")), record).ok().json();
    assert_eq!((&audit["finished"], &audit["head"]), (&true.into(), &latest[1].proof("Head of the record").into()));
    assert_eq!(audit["commitments"][0], invitations[1].proof("Commitment"));
    assert_eq!(run_on("adjudicate --json", record).ok().json()["orders"], orders + 2);

    assert_eq!(daemon.terminate(), Some(0));
    assert_eq!([ANN, BOB, JUDGE].map(|address| servers.count(address, "UNSEEN")), [0; 3]);
    assert!(!servers.logged("judge").contains(servers.password()));
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn a_wrong_password_or_an_untrusted_certificate_stops_the_judge_and_loses_nothing() {
    let servers = MailServers::start();
    servers.send(&Draft::new(ANN, "help"));
    eventually("the mail to arrive", || (servers.count(JUDGE, "ALL") == 1).then_some(()));
    for security in ["tls", "starttls"] {
        let good = servers.configuration(security);
        for (section, server) in [("imap", "IMAP"), ("smtp", "SMTP")] {
            let run =
                once(servers.judge(&good).env(format!("{server}_SECRET"), "hunter2")).fails(2, "refused the login");
            assert!(run.err.contains(&format!("[{section}]")) && !run.err.contains("hunter2"), "{}", run.err);

            let (before, after) = good.split_once(&format!("{server}_SECRET\"\nca_file")).unwrap();
            once(&mut servers.judge(&format!("{before}{server}_SECRET\"\n#{after}")))
                .fails(2, "certificate that cannot be trusted")
                .fails(2, server);
        }
        // The daemon proper gives up too, instead of trying a bad password for ever.
        finish(servers.judge(&good).env("IMAP_SECRET", "hunter2"), b"").fails(2, "refused the login");
    }
    once(&mut servers.judge(&servers.configuration("starttls").replace("starttls", "tls")))
        .fails(2, "does not speak TLS");
    assert_eq!(servers.count(JUDGE, "UNSEEN"), 1);

    once(&mut servers.judge(&servers.configuration("none"))).ok();
    servers.receive(ANN).expect("help", "I am Galloper");
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn replies_keep_while_smtp_is_down_and_a_refused_recipient_holds_up_nobody() {
    let servers = MailServers::start();
    let good = servers.configuration("tls");
    servers
        .send(&Draft::new(ANN, &format!("challenge nobody@club.test chessboard-war\nchallenge {BOB} chessboard-war")));
    eventually("the mail to arrive", || (servers.count(JUDGE, "ALL") == 1).then_some(()));

    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (imap, smtp) = good.split_once("[smtp]").unwrap();
    let port = smtp.lines().find(|line| line.starts_with("port")).unwrap();
    let down = format!("{imap}[smtp]{}", smtp.replace(port, &format!("port = {closed}")));
    once(&mut servers.judge(&down)).fails(2, "mail kept for the next run: 4");

    let anonymous = format!("{imap}[smtp]{}", smtp.replace("user =", "#").replace("password_env", "#"));
    once(&mut servers.judge(&anonymous)).fails(2, "[smtp] may need a password");

    assert!(once(&mut servers.judge(&good)).ok().err.contains("mail to nobody@club.test cannot be delivered"));
    servers.receive(BOB).expect("invitation", "challenges you");
    once(&mut servers.judge(&good)).ok();
    eventually("both invitations, and word of the refusal", || (servers.count(ANN, "ALL") == 3).then_some(()));
    assert_eq!(servers.count(BOB, "ALL"), 1);
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn a_mailboxs_old_mail_is_left_alone_but_new_mail_is_judged_even_if_somebody_has_read_it() {
    let servers = MailServers::start();
    let append = |from: &str, flags: &[imap::types::Flag<'static>], date: Option<&str>| {
        let mut mailbox = servers.mailbox(JUDGE);
        let raw = Draft::new(from, "help").to_bytes();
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
    once(&mut servers.judge(&servers.configuration("tls"))).ok();
    append(ANN, &seen, None);
    let log = once(&mut servers.judge(&servers.configuration("tls"))).ok().err;
    servers.receive(ANN).expect("help", "I am Galloper");
    assert_eq!((log.matches("judged a mail").count(), servers.count(BOB, "ALL")), (1, 0));
}
