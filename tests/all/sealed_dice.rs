//! Sealed dice: the judge, the seconds, and what neither can be made to give away.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;

use crate::support::{
    ANN, BOB, Club, Draft, Forgery, JUDGE, Letter, MailServers, Match, Run, Running, check_record, eventually, finish,
    galloper, run, run_on, sha,
};

/// `galloper second` on a saved mail.
fn second(club: &Club, mail: &Letter, more: &[&str]) -> Run {
    finish(galloper(&[&"second", &"-", &"--state", &club.path(&mail.to)]).args(more), mail.raw.as_bytes())
}

fn answer(game: &mut Match, player: usize) -> Vec<Letter> {
    let sent = game.club.save(&game.club.written_by(&game.latest[player].to)).display().to_string();
    let line = second(game.club, &game.latest[player], &["--sent", &sent]).ok().out;
    game.write(player, &line)
}

/// White's horse stands ready to attack on e11, and it is his move.
fn face_to_face(club: &Club) -> Match<'_> {
    let invitations = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} chessboard-war sealed as white")));
    let mut game = Match { club, latest: invitations.to_vec() };
    for (player, invitation) in invitations.iter().enumerate() {
        invitation.expect("invitation", "Nobody can foresee, choose or change a die");
        game.write(player, &format!("accept words {player}\n{}", second(club, invitation, &[]).ok().out));
    }
    game.write(0, "deploy horse e7, foot a1");
    game.write(1, "deploy foot e12 r18")[0].expect("request", "I need your link");
    assert!(answer(&mut game, 0).is_empty());
    answer(&mut game, 1)[0].expect("report", "Throw 1:");
    if game.latest[1].is_waiting {
        game.write(1, "r18-r17");
    }
    game.play("e7-e9 e12-e11");
    game
}

#[test]
fn a_second_gives_its_link_for_an_order_that_was_confirmed_with_yes() {
    let club = Club::new();
    let mut game = face_to_face(&club);
    game.write(0, "My archer on e9 attacks e11")[0].expect("refusal", "e9xe11");
    game.write(0, "yes")[0].expect("request", "I need your link");
    answer(&mut game, 0);
    answer(&mut game, 1)[0].expect("report", "Throw 2:");
}

/// The request again, with a record of the dishonest judge's own in place of the true one.
fn forged(request: &Letter, forgery: &Forgery) -> Letter {
    let record = forgery.signed();
    let id = forgery.last_word("Game:");
    let key = forgery.last_word("Key:");
    let last =
        record.lines().enumerate().filter_map(|(count, line)| Some((count, line.strip_prefix("Signed: ")?))).last();
    let (count, signed) = last.unwrap();
    let mut mail = MessageBuilder::new().from(JUDGE).to(&*request.to).text_body("Your link, please.");
    for name in ["X-Galloper-Kind", "X-Galloper-Player"] {
        mail = mail.header(name, Raw::new(request.header(name)));
    }
    mail = mail.header("X-Galloper-Receipt", Raw::new(format!("{id} {count} {signed} {key}")));
    let raw = mail.attachment("text/plain", "record.txt", record.into_bytes()).write_to_string().unwrap();
    Letter { raw, ..request.clone() }
}

/// Ann's second, watching a Maildir, is run once on these new mails. Gives what it sends.
fn anns_second(club: &Club, mails: &[&Letter]) -> Vec<Letter> {
    let config = "data = \"ann\"\n[maildir]\ninbox = \"ann-in\"\noutbox = \"ann-out\"\n[second]\nsent = \"ann-sent\"";
    fs::write(club.path("ann.toml"), format!("address = {ANN:?}\n{config}\njudge = {JUDGE:?}\n")).unwrap();
    for folder in ["ann-in/new", "ann-sent"] {
        fs::create_dir_all(club.path(folder)).unwrap();
    }
    for mail in mails {
        fs::write(club.path("ann-in/new").join(sha(&mail.raw)), &mail.raw).unwrap();
    }
    run(&[&"second", &"--once", &"--config", &club.path("ann.toml")]).ok();
    let take = |file: std::io::Result<fs::DirEntry>| {
        let path = file.unwrap().path();
        let mail = Letter::parse(&fs::read(&path).unwrap());
        fs::remove_file(path).map(|()| mail).unwrap()
    };
    fs::read_dir(club.path("ann-out/new")).unwrap().map(take).collect()
}

#[track_caller]
fn warned(mails: &[Letter], words: &str) {
    assert!(matches!(mails, [mail] if mail.to == ANN && mail.says(words)), "{mails:?}");
}

/// Every run of 64 hex digits in every file below a folder.
fn hashes_in(folder: &Path) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(hashes_in(&path));
        } else if let Ok(bytes) = fs::read(&path) {
            let runs = bytes.split(|byte| !byte.is_ascii_hexdigit()).flat_map(|run| run.windows(64));
            found.extend(runs.map(|run| String::from_utf8_lossy(run).into_owned()));
        }
    }
    found
}

#[test]
fn a_throw_waits_for_every_link_and_a_wrong_one_is_refused() {
    let club = Club::new();
    let mut game = face_to_face(&club);
    game.write(1, &format!("link 2 {}", sha("early")))[0].expect("refusal", "never send one until I ask");
    let requests = game.write(0, "e9xe11");
    assert!(requests.iter().all(|mail| mail.is_waiting && !mail.text.contains("Throw 2:")));
    requests[1].expect("request", "is to decide White's order \"e9xe11\"").expect("request", "within seven days");
    run_on("audit", game.record()).ok().says("The game is not over");

    game.write(1, &format!("link 2 {}", sha("a guess")))[0].expect("refusal", "not link 2 of your chain");
    game.write(1, &format!("link 3 {}", sha("a guess")))[0].expect("refusal", "send link 2");
    game.write(0, "e9-e7")[0].expect("refusal", "waiting for the players' links");
    // The refusals say to save this mail for the second, so they must serve.
    answer(&mut game, 1);
    answer(&mut game, 0)[1].expect("report", "Throw 2:");

    let audit = club.audit_for(BOB, &game.record(), &["--json"]).ok().json();
    assert_eq!((&audit["mode"], &audit["mail"]["commitments"]), (&"sealed".into(), &1.into()));
    assert_eq!(audit["commitments"].as_array().unwrap().len(), 3);
    check_record(&game.record()).ok().says("Throws: 2");
}

#[test]
fn a_second_answers_for_its_players_order_only_if_he_sent_it() {
    let club = Club::new();
    let mut game = face_to_face(&club);
    let folder = |mails: &[Vec<u8>]| club.save(mails).display().to_string();
    let before = folder(&club.written_by(ANN));
    let asked = game.latest[0].clone();
    let request = game.write(0, "e9xe11").remove(0);
    let to_a_friend = String::from_utf8(asked.reply("e9xe11").to_bytes()).unwrap().replacen(JUDGE, BOB, 1);
    let to_a_friend = folder(&[to_a_friend.into_bytes()]);
    for more in [&[][..], &["--confirm", "e9-e7"], &["--sent", &to_a_friend]] {
        let refusal = second(&club, &request, &[&["--sent", &before], more].concat());
        assert_eq!(refusal.fails(1, "cannot find in your sent mail: \"e9xe11\";").out, "");
    }
    // The move before it threw nothing, but could as well have been the judge's invention.
    second(&club, &request, &["--confirm", "e9xe11"]).fails(1, "cannot find in your sent mail: \"e7-e9\";");
    let mixed = folder(&[club.inbox_of(ANN), club.written_by(ANN)].concat());
    second(&club, &request, &["--sent", &mixed]).fails(2, "it is an inbox");
    let link = second(&club, &request, &["--confirm", "E9 takes E11", "--confirm", "e7 e9"]).ok().out;
    assert_eq!(second(&club, &request, &[]).ok().out, link, "the same request gets the same answer");
}

#[test]
fn a_second_gives_nothing_for_a_later_link_an_illegal_order_or_a_second_request() {
    let club = Club::new();
    let mut game = face_to_face(&club);
    let old = club.judge.sent.borrow().iter().find(|mail| mail.kind == "request" && mail.to == BOB).unwrap().clone();
    let request = game.write(0, "e9xe11").remove(1);
    let cheat = |change: &dyn Fn(&mut Forgery)| {
        let mut forgery = Forgery::of(&club, &game.record());
        change(&mut forgery);
        second(&club, &forged(&request, &forgery), &["--confirm", "e12-e11", "--confirm", "r18-r17"])
    };
    let refused = |run: Run, words| assert_eq!(run.fails(1, words).out, "");
    refused(cheat(&|it| *it.entry("Request: 2") = "Request: 500".to_owned()), "should say \"Request: 2\"");
    refused(cheat(&|it| *it.entry("white: e9xe11") = "white: e9xe12".to_owned()), "should have refused this");
    refused(
        cheat(&|it| {
            it.entries.pop();
        }),
        "fails its audit",
    );
    assert!(cheat(&|_| ()).ok().out.starts_with("link 2 "));

    // Having seen the link, the judge wants the same dice on another history.
    let offer = |it: &mut Forgery| it.entries.insert(it.find("white: e9xe11"), "white: draw".to_owned());
    refused(cheat(&offer), "could spend one link on two throws");
    refused(second(&club, &old, &[]), "a later mail of this game");
}

#[test]
fn a_judge_cannot_take_a_link_and_then_deny_that_it_asked() {
    let club = Club::new();
    let mut game = face_to_face(&club);
    let before = game.latest.clone();
    let inbox = club.inbox_of(BOB);
    club.copy("data", "twin");
    let request = game.write(0, "e9xe11").remove(1);
    let sly = forged(&request, &Forgery::of(&club, &game.record()));
    let sly = sly.with_header("X-Galloper-Receipt", &before[1].header("X-Galloper-Receipt"));
    assert_eq!(second(&club, &sly, &[]).fails(1, "is not the last signature").out, "");

    // Had Bob answered it by hand, the attachment would still give the judge away.
    club.roll_back("twin");
    game.latest = before;
    let kept = [inbox.clone(), vec![sly.raw.into_bytes()]].concat();
    club.audit_with(&kept, &[], &game.record(), &[]).fails(1, "it is cut short");
    game.write(0, "e9-e7");
    club.audit_by(&inbox, &game.record()).ok();
    let error = club.audit_with(&kept, &[], &game.record(), &["--json"]).json()["error"].clone();
    assert_eq!((&error["blame"], &error["expected"]), (&"judge".into(), &"white: e9xe11".into()));
}

#[test]
fn a_commitment_put_in_by_the_judge_is_noticed_by_a_watching_second_and_by_the_audit() {
    let club = Club::new();
    let invitations = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} chessboard-war sealed")));
    let mut game = Match { club: &club, latest: invitations.to_vec() };
    assert!(anns_second(&club, &[&invitations[0]])[0].says("commit "));
    game.write(0, "accept the ford");
    game.write(1, "accept the bridge");
    answer(&mut game, 1);

    // The judge answers for Ann, with a chain of its own.
    let mut answer_for_ann = || {
        let line = second(&club, &game.latest[0], &[]).ok().out;
        let told = game.write(0, &line);
        club.judge.received.borrow_mut().pop();
        told
    };
    let request = answer_for_ann().remove(0);
    answer_for_ann();
    warned(&anns_second(&club, &[&request]), "the judge has put in its own");
    assert!(anns_second(&club, &[&request.with_header("Received", "again")]).is_empty(), "she is told once");
    let report = answer(&mut game, 1).remove(0);
    warned(&anns_second(&club, &[&report]), "link that the judge has entered for you");

    let record = game.record();
    let chains = club.path("ann/chains").display().to_string();
    club.audit_for(ANN, &record, &[]).not_proved().says("That the dice were sealed").never_says("nobody could foresee");
    club.audit_for(ANN, &record, &["--state", &chains]).fails(1, "not the commitment that you made");
    run_on(&format!("audit --state {}", club.path(BOB).display()), &record).ok().says("The dice were sealed");
    run_on(&format!("audit --state {}", club.path("in").display()), &record).fails(2, "holds no chain");
}

#[test]
fn a_watching_second_tells_its_player_why_it_gives_no_answer() {
    let club = Club::new();
    let mut game = face_to_face(&club);
    let request = game.write(0, "e9xe11").remove(0);
    warned(&anns_second(&club, &[&request.with_header("Received", "early")]), "I have no chain");
    warned(&anns_second(&club, &[&request.without("X-Galloper-").without_comment()]), "without its X-Galloper headers");
    club.copy(ANN, "ann/chains");
    let mut forgery = Forgery::of(&club, &game.record());
    *forgery.entry("Request: 2") = "Request: 500".to_owned();
    warned(&anns_second(&club, &[&forged(&request, &forgery)]), "fails its audit");

    // The copy in the HTML is enough.
    let request = request.without("X-Galloper-");
    assert!(anns_second(&club, &[&request]).is_empty(), "her mail program may not have filed its copy yet");
    warned(&anns_second(&club, &[]), "cannot find in your sent mail");
    assert!(anns_second(&club, &[]).is_empty());
    fs::rename(club.save(&club.written_by(ANN)), club.path("ann-sent/cur")).unwrap();
    assert!(matches!(&anns_second(&club, &[])[..], [mail] if mail.to == JUDGE && mail.says("link 2 ")));
}

#[test]
fn a_watching_second_answers_once_however_many_mails_ask_the_same() {
    let club = Club::new();
    let invitations = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} chessboard-war sealed")));
    let mut game = Match { club: &club, latest: invitations.to_vec() };
    let notice = game.write(0, "accept the ford").remove(0);
    assert!(matches!(&anns_second(&club, &[&invitations[0], &notice])[..], [mail] if mail.says("commit ")));
    assert!(anns_second(&club, &[&notice.with_header("Received", "crossed with the answer")]).is_empty());
}

#[test]
fn a_watching_second_is_quiet_during_a_hold_and_answers_again_when_it_is_lifted() {
    let club = Club::new();
    let mut game = face_to_face(&club);
    fs::create_dir_all(club.path("ann-sent")).unwrap();
    fs::create_dir(club.path("ann")).unwrap();
    club.copy(ANN, "ann/chains");
    let request = game.write(0, "e9xe11").remove(0);
    fs::rename(club.save(&club.written_by(ANN)), club.path("ann-sent/cur")).unwrap();
    club.operate(&["backup", "monday"]).ok();
    club.operate(&["restore", "monday"]).ok();
    club.serve();

    club.post(anns_second(&club, &[&request])[0].raw.as_bytes());
    let refusal = club.serve().remove(0);
    assert!(anns_second(&club, &[refusal.expect("refusal", "on hold")]).is_empty());
    club.operate(&["resume", "--all"]).ok();
    let again = club.serve().into_iter().find(|mail| mail.to == ANN).unwrap();
    assert!(matches!(&anns_second(&club, &[&again])[..], [mail] if mail.says("link 2 ")));
}

#[test]
fn a_watching_second_lets_go_of_a_request_once_the_game_has_moved_on() {
    let club = Club::new();
    let mut game = face_to_face(&club);
    fs::create_dir(club.path("ann")).unwrap();
    club.copy(ANN, "ann/chains");
    assert!(anns_second(&club, &[&game.write(0, "e9xe11")[0]]).is_empty());
    assert!(anns_second(&club, &[&game.write(1, "resign")[0]]).is_empty());
    fs::rename(club.save(&club.written_by(ANN)), club.path("ann-sent/cur")).unwrap();
    assert!(anns_second(&club, &[]).is_empty());
}

#[test]
fn what_was_refused_before_a_throw_cannot_be_entered_after_it() {
    let club = Club::new();
    let mut game = face_to_face(&club);
    game.write(0, "e9xe11");
    for player in 0..2 {
        game.write(player, "draw")[0].expect("refusal", "waiting for the players' links");
    }
    for player in 0..2 {
        answer(&mut game, player);
    }
    let mover = game.latest.iter().find(|mail| mail.is_waiting).unwrap();
    club.tamper(mover, "say good shot", "draw");
    let missing =
        club.audit_for(&mover.to, &game.record(), &["--json"]).not_proved().json()["mail"]["missing"].to_string();
    assert!(missing.ends_with(": draw\"]"), "{missing}");
}

#[test]
fn a_second_wants_the_invited_address_only_for_its_first_answer() {
    let club = Club::new();
    club.introduce(BOB);
    let moved = |mail: &Letter| mail.with_header("To", "bob@new.test");
    let [_, invitation] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war sealed")));
    second(&club, &moved(&invitation), &[]).fails(1, "does not show that this mail's address was invited");
    let request = face_to_face(&club).write(0, "e9xe11").remove(1);
    let sent = club.save(&club.written_by(BOB)).display().to_string();
    second(&club, &request.with_header("X-Galloper-Player", "1 00"), &[]).fails(1, "not addressed to the seat");
    second(&club, &moved(&request), &["--sent", &sent]).ok().says("link 2 ");
}

#[test]
fn a_chain_made_by_hand_as_the_manual_says_is_accepted() {
    let club = Club::new();
    let [make, link] = &crate::manual_examples::steps("docs/sealed.md", "By hand")[..] else {
        panic!("the manual has changed")
    };
    // A short chain is as good as a long one until it runs out.
    let shell = |script: &str| {
        finish(Command::new("sh").current_dir(club.path("")), script.replace("10000", "20").as_bytes()).ok().out
    };
    let invitations = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} chessboard-war sealed")));
    let mut game = Match { club: &club, latest: invitations.to_vec() };
    game.write(0, "accept by hand")[0].expect("notice", "need your commitment");
    game.write(0, &shell(make))[0].expect("notice", "Your commitment for game");
    // The answer to an acceptance serves the second as well as the invitation does.
    game.write(1, "accept");
    answer(&mut game, 1)[0].expect("request", "is to decide the sides");
    game.write(0, &shell(link));
    answer(&mut game, 1)[0].expect("report", "has begun");
}

#[test]
fn every_game_can_be_played_with_sealed_dice() {
    for (rules, options) in [("chessboard-war", "skirmish"), ("battle", ""), ("naval", ""), ("range-bands", "")] {
        let folder = tempfile::tempdir().unwrap();
        let options = format!("sealed {options}");
        let demo = run(&[&"demo", &"--rules", &rules, &"--options", &options, &"--out", &folder.path()]);
        demo.ok();
        run(&[&"audit", &folder.path().join("record.txt")]).ok().says("That the dice were sealed");
        check_record(&fs::read_to_string(folder.path().join("record.txt")).unwrap()).ok();
    }
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn a_sealed_game_is_played_over_real_servers_with_a_second_watching_for_each_player() {
    let servers = MailServers::start();
    let _judge = Running(servers.judge(&servers.configuration("tls")).stderr(servers.log("judge")).spawn().unwrap());
    let watch = |player: &str| {
        let _ = servers.mailbox(player).create("Sent");
        let own = servers.configuration("tls").replace(JUDGE, player).replace("\"data\"", &format!("{player:?}"));
        let config = servers.path(&format!("{player}.toml"));
        fs::write(&config, format!("{own}[second]\njudge = {JUDGE:?}\nsent = \"Sent\"\n")).unwrap();
        let mut command = galloper(&[&"second", &"--config", &config]);
        command.env("IMAP_SECRET", servers.password()).env("SMTP_SECRET", servers.password());
        Running(command.stderr(servers.log(player)).spawn().unwrap())
    };
    let file = |draft: &Draft| {
        servers.mailbox(&draft.from).append("Sent", &draft.to_bytes()).finish().unwrap();
    };
    let send = |draft: Draft| {
        file(&draft);
        servers.send(&draft);
    };
    let until = |words: &str| {
        [ANN, BOB]
            .map(|player| std::iter::repeat_with(|| servers.receive(player)).find(|mail| mail.says(words)).unwrap())
    };
    let mut seconds = [watch(ANN), watch(BOB)];

    send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war sealed as white")));
    for mail in &until("Why you can trust") {
        send(mail.reply("accept and ride"));
    }
    let begun = until("has begun");
    send(begun[0].reply("deploy horse e7, foot a1"));
    send(begun[1].reply("deploy foot e12 r18"));
    let mut latest = until("Throw 1:");
    let opening = if latest[1].is_waiting { &[(1, "r18-r17")][..] } else { &[] };
    for (player, order) in opening.iter().chain(&[(0, "e7-e9"), (1, "e12-e11")]) {
        send(latest[*player].reply(order));
        latest = until("The proof");
    }

    // An order that is not in Ann's Sent folder might be the judge's invention, and gets no link.
    assert_eq!(seconds[1].terminate(), Some(0));
    let attack = latest[0].reply("e9xe11");
    servers.send(&attack);
    eventually("a refusal", || servers.logged(ANN).contains("cannot find in your sent mail").then_some(()));
    let export = || run(&[&"export", &"--config", &servers.path("judge.toml"), &latest[0].game]).ok().out;
    assert_eq!(export().matches("\nLink: ").count(), 2);

    // With Bob's second away, the judge gets all but one part of the seed.
    file(&attack);
    eventually("Ann's link", || (export().matches("\nLink: ").count() == 3).then_some(()));
    // Games are stored compressed, but a backup has them plain.
    fs::create_dir(servers.path("plain")).unwrap();
    run(&[&"backup", &"--config", &servers.path("judge.toml"), &servers.path("plain/backup")]).ok();
    let known = &hashes_in(&servers.path("data")) | &hashes_in(&servers.path("plain"));
    seconds[1] = watch(BOB);
    let thrown = until("Throw 2:");

    let audit = run_on("audit --json", export()).ok().json();
    let link = |player: usize| audit["throws"][1]["links"][player].as_str().unwrap();
    assert!(known.contains(link(1)), "the search finds a link that is there");
    // Neither Bob's link, nor the seed, nor any later link that his second keeps.
    assert!(!known.contains(link(2)) && !known.contains(thrown[0].proof("Seed of throw 2")));
    let bobs = hashes_in(&servers.path(&format!("{BOB}/chains")));
    let public = export();
    assert!(bobs.len() > 20 && bobs.intersection(&known).all(|hash| public.contains(hash)));

    send(thrown[1].reply("resign"));
    until("by resignation");
    let chains = servers.path(&format!("{BOB}/chains"));
    run_on(&format!("audit --state {}", chains.display()), export())
        .ok()
        .says("The game is over")
        .says("The dice were sealed");
    check_record(&export()).ok();
}
