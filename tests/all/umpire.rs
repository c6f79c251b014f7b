//! A game under an umpire: over real mail servers, and with a judge that helps him to cheat.

use std::fs;

use crate::support::{
    ANN, BOB, Club, Draft, Forgery, Letter, MailServers, Match, Running, check_record, run, run_on, sha,
};

const PEOPLE: [&str; 5] = [ANN, BOB, "cy@club.test", "di@club.test", "ed@club.test"];
const ALL: &[usize] = &[0, 1, 2, 3, 4];

struct Party {
    servers: MailServers,
    latest: Vec<Letter>,
}

impl Party {
    /// Exactly these must be written to, or a later mail will be found out of its turn.
    #[track_caller]
    fn send(&mut self, draft: &Draft, readers: &[usize]) -> &[Letter] {
        self.servers.send(draft);
        for reader in readers {
            self.latest[*reader] = self.servers.receive(PEOPLE[*reader]);
        }
        assert!(readers.iter().all(|it| self.latest[*it].kind != "refusal" || readers.len() == 1), "{:?}", self.latest);
        &self.latest
    }

    #[track_caller]
    fn write(&mut self, writer: usize, text: &str, readers: &[usize]) -> &[Letter] {
        self.send(&self.latest[writer].reply(text), readers)
    }
}

#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn an_umpire_runs_two_sides_of_two_with_every_command() {
    let servers = MailServers::start();
    let _daemon = Running(servers.judge(&servers.configuration("tls")).stderr(servers.log("judge")).spawn().unwrap());
    let [_, ney, reille, picton, kempt] = PEOPLE;
    let sides = format!("Side Blue: Ney {ney}, Reille {reille}\nSide Red: Picton {picton},\nKempt <{kempt}>");
    servers.send(&Draft::new(ANN, &format!("umpire a game clock 5 days a turn\nTitle: Quatre Bras\n{sides}")));
    let mut party = Party { latest: PEOPLE.map(|address| servers.receive(address)).into(), servers };
    for player in 0..4 {
        party.write(player, &format!("accept phrase {player}"), &[player]);
    }
    party.write(4, "accept", ALL)[0].expect("report", "\"Ney\", who is Bob");

    let opening = "To all: Noon, 16 June.\nBrief Blue: Take the crossroads.\nBrief Red: Hold it.\n\
        unit Lancers: Blue; at Frasnes; strength 800\nunit Highlanders: Red; in the rye\nshow own\n\
        table weather d6: 1-2 rain; 3-6 fair\nsecret table help d2: 1 soon; 2 late\nsend map.txt to Blue\nnext turn";
    let draft = party.latest[0].reply(opening).attach("map.txt", b"x marks it");
    let mails = party.send(&draft, ALL);
    mails[0].expect("report", "The briefing for Blue (Ney and Reille): | Take the crossroads.");
    assert_eq!((mails[1].attachments[0].1.as_str(), mails[3].attachments.len()), ("x marks it", 0));
    assert!(mails[1].says(&sha("x marks it")) && mails[3].says("Highlanders") && !mails[3].says("Lancers"));

    party.write(1, "Question: How high is the rye?", &[0, 1])[0].expect("report", "How high is the rye?");
    party.write(0, "To Ney: Over a man's head.", &[0, 1]);
    // Each from another mail program.
    for (player, orders) in [(1, "Lancers to charge.\nresign"), (2, "Follow Ney."), (3, "Form square.")] {
        party.send(&party.latest[player].reply_in_program([2, 1, 3][player - 1], orders), &[player]);
    }
    let digest = &party.write(4, "Stand fast.", &[0, 4])[0];
    digest.expect(
        "report",
        "| Lancers to charge. | resign From Reille, of Blue: | FOLLOW NEY. From Picton, of Red: | Form square.",
    );
    digest.expect("report", "From Kempt, of Red: | Stand fast. == The roster");

    party.write(0, "To Blue: Fine.\nTo Pickton: Hold.", &[0])[0].expect("refusal", "did you mean \"Picton\"");
    let dice = "roll d6 Does the square hold? 1-4 it holds; 5-6 it breaks\nroll weather\nsecret roll help\nsecret roll wounds Kempt";
    assert!(!party.write(0, dice, ALL)[3].expect("report", "No. 2. The umpire rolled d6 on the table").says("Secret"));
    let ruling = "override 1: it bends\noverride secret 2: a scratch\nunit Lancers: withdraws for two moves\n\
        show Lancers to Red as: called Cuirassiers; near the farm\nshow Highlanders to Ney in 1 turn\n\
        To Reille in 1 turn: Come quickly.\nTruth: They were lancers.\nexcuse Kempt\nnext turn";
    party.write(0, ruling, ALL)[3].expect("report", "Cuirassiers, near the farm");
    assert!(!party.latest[2].says("quickly"));
    let mails = party.write(0, "close orders\nhide Lancers from Picton\nrecall Kempt\nnext turn", ALL);
    mails[2].expect("report", "A courier arrives, who set out in turn 1: | Come quickly.");
    mails[3].expect("report", "You have lost sight of: - Cuirassiers.");
    party.write(2, "board", &[2])[2].expect("report", "== Your briefing == | Take the crossroads.");

    for mail in party.write(0, "end game, Red wins: The crossroads held.", ALL) {
        for words in ["Red believed: Cuirassiers", "They were lancers.", "a scratch", "Form square."] {
            mail.expect("report", words);
        }
    }
    let record = &party.latest[3].attachments[0].1;
    let audit = run_on("audit --json", record).ok().json();
    assert_eq!((audit["overrides"].as_u64(), audit["secret_throws"].as_array().map(Vec::len)), (Some(2), Some(2)));
    check_record(record).ok().says("Secret throws opened: 2");
    assert_eq!(run_on("adjudicate --json", record).ok().json()["result"], "red");
}

/// Ann umpires, and Bob is the one player.
fn finished(club: &Club) -> Match<'_> {
    let mut game = Match { club, latest: club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} umpired"))).into() };
    game.write(0, "accept one");
    game.write(1, "accept two");
    game.write(0, "next turn");
    game.write(1, "Charge!");
    game.write(0, "roll d6 Stand? 1-3 no; 4-6 yes\nsecret roll d6 Fog? 1-3 thick; 4-6 thin\nsecret roll d6 Rain?");
    game.write(0, "roll d6 Rally?\noverride secret 1: none");
    game.write(0, "override 1: perhaps");
    game.write(0, "end game");
    game
}

#[test]
fn changed_stakes_a_dropped_throw_and_a_hidden_override_all_fail_the_audit() {
    let club = Club::new();
    let record = finished(&club).record();
    club.audit_for(BOB, &record, &[]).ok().says("overruled the dice twice").says("are those that you sent");
    club.audit_for(ANN, &record, &[]).ok().says("are those that you sent");

    let forge = |change: &dyn Fn(&mut Forgery)| {
        let mut forgery = Forgery::of(&club, &record);
        change(&mut forgery);
        forgery.signed()
    };
    let swap = |forgery: &mut Forgery, start: &str, [one, other]: [&str; 2]| {
        let entry = forgery.entry(start);
        *entry = entry.replace(one, "~").replace(other, one).replace('~', other);
    };
    let cut = |forgery: &mut Forgery, start: &str, above: usize, count: usize| {
        let at = forgery.find(start) - above;
        forgery.entries.drain(at..at + count);
    };
    let nth_secret =
        |forgery: &Forgery, n| (0..).filter(|at| forgery.entries[*at].starts_with("Secret: umpire")).nth(n).unwrap();
    type Change<'a> = &'a dyn Fn(&mut Forgery);
    let alone: [(Change, &str); 6] = [
        (&|it| swap(it, "umpire: roll d6 \"Stand", ["\"no\"", "\"yes\""]), "false_ruling"),
        (&|it| swap(it, "umpire: secret roll d6 \"Fog", ["thick", "thin"]), "broken_secret"),
        (&|it| cut(it, "umpire: roll d6 \"Stand", 0, 3), "skipped_link"),
        (&|it| cut(it, "umpire: secret roll d6 \"Fog", 1, 4), "broken_secret"),
        (&|it| cut(it, "umpire: secret override", 1, 3), "unopened"),
        (
            &|it| {
                cut(it, "umpire: secret roll d6 \"Fog", 1, 4);
                it.entries.remove(nth_secret(it, 0));
            },
            "false_secret_link",
        ),
    ];
    for (change, kind) in alone {
        let error = &run_on("audit --json", forge(change)).json()["error"];
        assert_eq!((&error["kind"], &error["blame"]), (&kind.into(), &"judge".into()), "{error}");
    }
    assert_eq!(check_record(&forge(alone[4].0)).code, 1);
    assert_eq!(check_record(&forge(alone[5].0)).code, 1);

    // A story that is rewritten so as to hang together is at odds with what the judge signed at the time.
    let rewritten: [Change; 3] = [
        &|it| cut(it, "umpire: override 1", 0, 2),
        &|it| {
            cut(it, "umpire: secret override", 1, 3);
            it.entries.remove(nth_secret(it, 2));
        },
        &|it| {
            ["umpire: roll d6 \"Stand", "Ruling: roll 1 makes", "Ruling: roll 1 is"]
                .iter()
                .for_each(|start| swap(it, start, ["\"no\"", "\"yes\""]))
        },
    ];
    for change in rewritten {
        run_on("audit", forge(change)).ok();
        let error = &club.audit_for(BOB, &forge(change), &["--json"]).json()["error"];
        assert_eq!(error["blame"], "judge", "{error}");
    }
}

#[test]
fn the_worked_games_of_the_manual_are_played_in_both_dice_modes() {
    for (rules, options, words) in [
        ("umpired", "", "Blue believed: A brigade"),
        ("umpired", "sealed", "overruled them once"),
        ("dice-table", "", "Five rolls were made"),
        ("dice", "sealed", "Five rolls were made"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        run(&[&"demo", &"--rules", &rules, &"--options", &options, &"--out", &folder.path()])
            .ok()
            .never_says("words missing");
        let report = fs::read_to_string(folder.path().join("report.txt")).unwrap();
        assert!(report.split_whitespace().collect::<Vec<_>>().join(" ").contains(words), "{report}");
        check_record(&fs::read_to_string(folder.path().join("record.txt")).unwrap()).ok();
    }
}

#[test]
fn the_newer_dice_are_proved_in_the_open_and_in_secret() {
    let club = Club::new();
    let opened = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} umpired")));
    let mut game = Match { club: &club, latest: opened.into() };
    game.write(0, "accept one");
    game.write(1, "accept two");
    game.write(0, "roll 30d6! damage\nroll 2#2d6 +1 leader -2 woods\nsecret roll 20d6r1x10+4dF supply");
    game.write(0, "end game");
    let record = game.record();
    assert!(record.contains("Version: 2"));
    club.audit_for(ANN, &record, &[]).ok().says("are those that you sent");
    check_record(&record).ok().says("Secret throws opened: 1");

    let mut forgery = Forgery::of(&club, &record);
    *forgery.entry("Version:") = "Version: 1".to_owned();
    run_on("audit", forgery.signed()).fails(1, "version 1");
}

#[test]
fn a_roll_is_proved_whether_its_table_was_attached_or_came_after_the_letter_that_it_answers() {
    let club = Club::new();
    let opened = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} dice")));
    let mut game = Match { club: &club, latest: opened.into() };
    game.write(0, "accept one");
    game.write(1, "accept two");
    let first = game.latest[0].clone();
    let with_tables = first.reply("roll weather +1").attach("tables.txt", b"table weather d6: 1-3 clear; 4-7 mud");
    game.latest = club.send::<2>(with_tables).into();
    game.write(1, "table fog d2: 1 thick; 2 thin");
    club.send::<2>(first.reply("roll fog dawn"));
    game.write(1, "roll d6 a");
    game.write(1, "end game");
    club.audit_for(ANN, &game.record(), &[]).ok().says("are those that you sent");
}
