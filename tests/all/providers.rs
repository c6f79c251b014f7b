//! What providers ask of a judge, on real Postfix and Dovecot: OAuth2, quotas, bounces, and `doctor`.

use std::fs;

use crate::support::{ANN, BOB, Draft, JUDGE, MailServers, Run, Running, eventually, finish, galloper};

fn operate(servers: &MailServers, words: &[&str]) -> Run {
    finish(&mut servers.operator(words), b"")
}

fn await_mail(servers: &MailServers, address: &str, count: usize) {
    eventually("the mail to arrive", || (servers.count(address, "ALL") == count).then_some(()));
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn a_token_command_logs_in_to_both_servers_by_xoauth2_and_no_token_is_logged() {
    let servers = MailServers::start();
    let with = |command: &str| {
        let key = format!("token_command = {command:?} #");
        fs::write(servers.path("judge.toml"), servers.configuration("tls").replace("password_env", &key)).unwrap();
        operate(&servers, &["serve", "--once"])
    };
    servers.send(&Draft::new(ANN, "help"));
    await_mail(&servers, JUDGE, 1);
    for (command, words) in [
        ("echo hunter2", "refused the login of judge@club.test"),
        ("echo hunter2; echo hunter2 >&2; exit 3", "gave no token (exit status: 3)"),
        ("echo Token: hunter2", "the token and nothing else"),
    ] {
        assert!(!with(command).fails(2, words).fails(2, "`token_command`").err.contains("hunter2"));
    }
    fs::write(servers.path("token"), "hunter2").unwrap();
    assert!(operate(&servers, &["doctor"]).out.matches("FIX ").count() == 2);

    fs::write(servers.path("token"), servers.password()).unwrap();
    assert!(!with("cat token").ok().err.contains(servers.password()));
    servers.receive(ANN).expect("help", "I am Galloper");
    // A new judge looks at its mailbox first. Only one that has run begins with SMTP.
    let refused =
        with("echo hunter2").fails(2, "refused the login of judge@club.test (it would not take what was offered)");
    assert!(!refused.fails(2, "`token_command`").err.contains("hunter2"));
    for (log, proof) in
        [("dovecot", format!("Login: user=<{JUDGE}>, method=XOAUTH2")), ("postfix", "sasl_method=XOAUTH2".to_owned())]
    {
        eventually(&proof, || servers.logged(&format!("stack/log/{log}")).contains(&proof).then_some(()));
    }
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn what_init_writes_passes_doctor_and_each_mistake_is_named() {
    let servers = MailServers::start();
    let imap = servers.port("IMAPS");
    let smtp = servers.port("SMTPS");
    let answers = format!("{JUDGE}\nimap\nlocalhost:{imap}\nlocalhost:{smtp}\n\n{}\n\n", servers.password());
    finish(galloper(&[&"init"]).current_dir(servers.path("")), answers.as_bytes()).ok();
    let written = fs::read_to_string(servers.path("judge.toml")).unwrap();
    let good = written.replace("\nhost", "\nca_file = \"stack/ca.pem\"\nhost");
    let doctor = |configuration: &str, wait: &str| {
        fs::write(servers.path("judge.toml"), configuration).unwrap();
        operate(&servers, &["doctor", "--wait", wait])
    };
    for (configuration, words) in [
        (written.clone(), "name that in `ca_file`"),
        (good.replace("[imap]", "[imap]\nfolder = \"Orders\""), r#"set `folder` under [imap] to one of ["INBOX"]"#),
        (good.replace("[smtp]", "[smtp]\nuser = \"me@elsewhere.test\""), "refused the login of me@elsewhere.test"),
        (
            good.replace("[imap]", "[imap]\nuser = \"cat@club.test\""),
            "check that [imap] is the mailbox of judge@club.test",
        ),
    ] {
        assert_eq!(doctor(&configuration, "0").says(words).says("Mend what is marked FIX").code, 2);
    }
    servers.send(&Draft::new(ANN, "help"));
    await_mail(&servers, JUDGE, 2);
    doctor(&good, "100").ok().says("has unread mail (1)").says("has arrived in INBOX");
    assert_eq!(servers.count(JUDGE, "SEEN"), 0);
    assert_eq!(operate(&servers, &["serve", "--once"]).ok().err.matches("judged a mail").count(), 1);
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn a_refusal_and_a_real_bounce_each_tell_the_challenger_and_the_operator_can_retry() {
    let servers = MailServers::start();
    let _daemon = Running(servers.judge(&servers.configuration("tls")).stderr(servers.log("judge")).spawn().unwrap());
    for absent in ["nobody@club.test", "gone@club.test"] {
        servers.send(&Draft::new(ANN, &format!("challenge {absent} battle")));
        assert_eq!(servers.receive(ANN).kind, "invitation");
        servers.receive(ANN).expect("notice", &format!("{absent} is unreachable"));
    }
    let kept = || operate(&servers, &["status", "--json"]).ok().json()["undeliverable"].as_array().unwrap().clone();
    let id = kept()[0]["id"].as_str().unwrap().to_owned();
    operate(&servers, &["status", "--games"]).ok().says("No such user").says("gone@club.test, awaited, bounced");

    // The judge is in IDLE, and must be woken for this.
    operate(&servers, &["retry", &id]).ok().says("is back in the queue");
    eventually("another refusal", || kept().first().filter(|again| again["id"] != *id).map(drop));
    operate(&servers, &["retry", "--all", "--discard"]).ok();
    assert!(kept().is_empty());
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn an_oversized_mail_is_refused_without_being_downloaded_and_a_spent_quota_keeps_the_rest() {
    let servers = MailServers::start();
    finish(servers.judge(&servers.configuration("tls")).arg("--once"), b"").ok();
    let huge = Draft::new(ANN, "help").attach("film", vec![0; 27 << 20]);
    servers.mailbox(JUDGE).append("INBOX", &huge.to_bytes()).finish().unwrap();
    servers.mailbox(JUDGE).append("INBOX", &Draft::new(BOB, "help").to_bytes()).finish().unwrap();
    let once = |quota: u32| {
        finish(servers.judge(&format!("{}mails_a_day = {quota}", servers.configuration("tls"))).arg("--once"), b"")
    };
    once(1).fails(2, "as `mails_a_day` allows; mail kept for the next run: 1");
    servers.receive(ANN).expect("refusal", "25 MB");
    let downloaded: usize = eventually("Dovecot's count", || {
        let log = servers.logged("stack/log/dovecot");
        let sessions = log.split("body_bytes=").skip(1).filter_map(|rest| rest.split_whitespace().next()?.parse().ok());
        sessions.max().filter(|bytes| *bytes > 60_000)
    });
    assert!(downloaded < 70_000, "{downloaded}");

    once(1).fails(2, "mail kept for the next run: 1");
    once(2).ok();
    servers.receive(BOB).expect("help", "I am Galloper");
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn an_old_database_is_found_out_from_the_imap_mailbox() {
    let servers = MailServers::start();
    fs::write(servers.path("judge.toml"), servers.configuration("tls")).unwrap();
    let mut posted = 0;
    let mut post = |draft: Draft| {
        servers.send(&draft);
        posted += 1;
        await_mail(&servers, JUDGE, posted);
        operate(&servers, &["serve", "--once"]).ok();
    };
    post(Draft::new(ANN, &format!("challenge {BOB} chessboard-war")));
    let [ann, bob] = [ANN, BOB].map(|player| servers.receive(player));
    finish(std::process::Command::new("cp").args(["-a", "data", "old"]).current_dir(servers.path("")), b"").ok();
    // A stand-in for a hold: the mail is refused for a cause that the old copy does not know.
    let configuration = servers.configuration("tls");
    fs::write(servers.path("judge.toml"), format!("openers = []\n{configuration}")).unwrap();
    post(Draft::new("cat@club.test", &format!("challenge {BOB} battle")));
    fs::write(servers.path("judge.toml"), configuration).unwrap();
    servers.receive("cat@club.test").expect("refusal", "not on the list");
    post(ann.reply("accept"));
    post(bob.reply("accept"));
    servers.receive(BOB).expect("report", "Head of the record");
    let record = operate(&servers, &["export", &ann.game]).ok().out;

    fs::remove_dir_all(servers.path("data")).unwrap();
    fs::rename(servers.path("old"), servers.path("data")).unwrap();
    let log = operate(&servers, &["serve", "--once"]).ok().err;
    assert!(log.contains("that is an old copy") && !log.contains("refusal"), "{log}");
    servers.receive(BOB).expect("notice", "is on hold");
    assert_eq!(operate(&servers, &["export", &ann.game]).ok().out, record);
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn the_notes_on_the_server_outlive_the_data_and_a_tidied_inbox_and_stop_a_second_judge() {
    let servers = MailServers::start();
    let configuration = servers.configuration("tls");
    fs::write(servers.path("judge.toml"), &configuration).unwrap();
    servers.send(&Draft::new(ANN, &format!("challenge {BOB} battle")));
    await_mail(&servers, JUDGE, 1);
    operate(&servers, &["serve", "--once"]).ok();
    let game = servers.receive(ANN).game;
    let backup = servers.path("monday").display().to_string();
    operate(&servers, &["backup", &backup]).ok();
    operate(&servers, &["end", &game, "--void", "--reason", "Spam \u{2014} again"]).ok();
    operate(&servers, &["serve", "--once"]).ok();
    let record = operate(&servers, &["export", &game]).ok().out;

    let mut mailbox = servers.mailbox(JUDGE);
    mailbox.store("1:*", "+FLAGS (\\Deleted)").unwrap();
    mailbox.expunge().unwrap();
    fs::remove_dir_all(servers.path("data")).unwrap();
    operate(&servers, &["serve", "--once"]).fails(2, "a judge has run here or on this mailbox");
    operate(&servers, &["restore", &backup]).ok();
    operate(&servers, &["serve", "--once"]).ok();
    assert_eq!(operate(&servers, &["export", &game]).ok().out, record);

    let log = fs::File::create(servers.path("first.log")).unwrap();
    let mut first = Running(servers.operator(&["serve"]).stderr(log).spawn().unwrap());
    eventually("the first judge to listen", || servers.path("data/db/control").exists().then_some(()));
    finish(servers.judge(&configuration.replace("\"data\"", "\"other\"")).args(["--once", "--afresh"]), b"").ok();
    servers.send(&Draft::new(ANN, "help"));
    assert_eq!(eventually("the first judge to stop", || first.0.try_wait().unwrap()).code(), Some(2));
    assert!(servers.logged("first").contains("another judge has been reading this mailbox"));
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn a_running_judge_finds_a_reply_in_dovecots_junk_folder() {
    let servers = MailServers::start();
    servers.mailbox(JUDGE).create("Junk").unwrap();
    let _daemon = Running(servers.judge(&servers.configuration("tls")).stderr(servers.log("judge")).spawn().unwrap());
    servers.send(&Draft::new(ANN, &format!("challenge {BOB} battle")));
    for draft in [Draft::new("pills@spam.test", "help"), servers.receive(ANN).reply("accept Tally ho")] {
        servers.mailbox(JUDGE).append("Junk", &draft.to_bytes()).finish().unwrap();
    }
    servers.receive(ANN).expect("notice", "Tally ho");
    assert_eq!(
        (servers.count(JUDGE, "KEYWORD $Galloper"), servers.mailbox(JUDGE).select("Junk").unwrap().exists),
        (2, 1)
    );
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn a_bridges_own_certificate_is_trusted_and_no_other() {
    let servers = MailServers::start();
    // Like Proton Bridge's, it is signed by itself, and calls itself an authority.
    let certify = |name: &str| {
        let command = format!(
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 \
             -addext basicConstraints=critical,CA:TRUE -keyout {name}.key -out {name}.pem"
        );
        finish(std::process::Command::new("sh").args(["-c", &command]).current_dir(servers.path("")), b"").ok();
    };
    certify("stack/server");
    certify("another");
    servers.control("start");
    let answers = format!("{JUDGE}\nproton\n\nstack/server.pem\n{}\n\n", servers.password());
    finish(galloper(&[&"init"]).current_dir(servers.path("")), answers.as_bytes()).ok().says("Export TLS certificates");
    let mut written = fs::read_to_string(servers.path("judge.toml")).unwrap();
    for (bridges, name) in [(1143, "IMAP"), (1025, "SMTP")] {
        written = written.replace(&format!("port = {bridges}\n"), &format!("port = {}\n", servers.port(name)));
    }
    fs::write(servers.path("judge.toml"), written.replace("stack/server.pem", "another.pem")).unwrap();
    assert_eq!(operate(&servers, &["doctor"]).out.matches("FIX ").count(), 2);
    fs::write(servers.path("judge.toml"), written).unwrap();
    operate(&servers, &["doctor"]).ok().says("has arrived in INBOX");
}
