//! A file to start from, its check, its bad lines, its differences from the usual game, and a club's own scenarios.

use std::fs;

use mail_parser::{MessageParser, MimeHeaders};
use serde_json::Value;

use crate::support::{ANN, BOB, Club, Draft, Letter, Match, Run, finish, galloper, run, run_on};

const CAT: &str = "cat@club.test";

fn command(words: &str) -> Run {
    finish(galloper(&[]).args(words.split_whitespace()), b"")
}

fn starter(words: &str) -> String {
    command(&format!("scenario {words}")).ok().out
}

/// The first line that begins so is replaced.
#[track_caller]
fn edit(file: &str, start: &str, new: &str) -> String {
    let old = file.lines().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("no {start} in {file}"));
    file.replacen(&format!("\n{old}\n"), &format!("\n{new}\n"), 1)
}

fn line_of(file: &str, text: &str) -> u64 {
    file.lines().position(|line| line.contains(text)).unwrap() as u64 + 1
}

fn lines_refused(run: &Run) -> Vec<u64> {
    let json = run.json();
    assert_eq!((run.code, &json["error"]), (1, &json["errors"][0]));
    json["errors"].as_array().unwrap().iter().map(|error| error["line"].as_u64().unwrap()).collect()
}

fn attached(letter: &Letter) -> (String, String) {
    let mail = MessageParser::default().parse(letter.raw.as_bytes()).unwrap();
    let file = mail.attachments().find(|part| part.attachment_name().is_some_and(|it| it.ends_with(".txt"))).unwrap();
    (file.attachment_name().unwrap().to_owned(), String::from_utf8_lossy(file.contents()).replace('\r', ""))
}

#[test]
fn a_mail_fetches_the_file_that_the_command_prints_and_an_unknown_name_lists_the_known() {
    let club = Club::new();
    let [letter] = club.send(Draft::new(ANN, "scenario Range Bands ambush"));
    let (name, file) = attached(letter.expect("help", "in the scenario \"ambush\""));
    assert_eq!((&*name, &file), ("ambush.txt", &starter("range-bands ambush")));
    assert!(file.contains("\n# A d20 hits at or under"));

    command("scenario naval jutland").fails(2, "choose patrol, narrows");
    club.mail(ANN, "scenario naval jutland")[0].expect("refusal", "patrol, narrows");
    club.mail(ANN, "scenarios")[0].expect("help", "keeps no scenarios").expect("help", "patrol, narrows");
    command("scenario dice").fails(2, "dice-table");
    command("scenario naval --games 5").fails(2, "add --check FILE");
}

#[test]
fn an_unchanged_file_plays_as_the_built_in_scenario_at_the_terminal_and_under_a_referee() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("narrows.txt");
    fs::write(&path, starter("naval narrows")).unwrap();
    let play = |what: &[&str], out: &str| {
        let mut play =
            galloper(&[&"play", &"--seed", &"same", &"--level", &"easy", &"--out", &folder.path().join(out)]);
        finish(play.args(what), b"hint\nyes\nhint\nyes\n").ok();
        let mut json = run(&[&"adjudicate", &"--json", &folder.path().join(out)]).ok().json();
        json["file"].take();
        json
    };
    let played = play(&[path.to_str().unwrap()], "a.txt");
    assert!(played["orders"].as_u64() > Some(2) && played == play(&["naval", "narrows"], "b.txt"), "{played}");

    let referee = |name: &str| {
        let game = folder.path().join(name);
        run(&[&"referee", &"new", &game, &"naval", &"--white", &"Ann", &"--black", &"Bob", &"--from", &path])
    };
    referee("same").ok().never_says("House rules").never_says("of its own");
    fs::write(&path, edit(&starter("naval narrows"), "Turns:", "Turns: 7")).unwrap();
    referee("shorter").ok().says("the scenario \"narrows\", but").says("| Turns: 7 | instead of Turns: ");
    fs::write(&path, "Turns: none\nFirst: green\n").unwrap();
    referee("bad").fails(2, "narrows.txt:1:8: ").fails(2, "narrows.txt:2:8: ");
}

#[test]
fn a_check_draws_the_field_lists_the_differences_and_finds_a_lopsided_scenario_out() {
    let lopsided = "Rules: range-bands\nPlay: auto\nFire: bow, range 4, 20 20 20 20\n\
        Unit: white Buffs, 20 british foot, bow\nUnit: black uVe, 1 zulu foot, spear\n";
    let checked = run_on("scenario --games 8 --level easy --check", lopsided).ok();
    let checked =
        checked.says("Buffs").says("| Play: auto | instead of Play: turns").says("of the usual \"Unit:\" lines");
    checked.says("White wins 100.0% +/- 32.4").says("White wins more often than luck");
    // Three games prove nothing.
    let json = run_on("scenario --games 3 --json check", lopsided).ok().json();
    assert_eq!((&json["balance"]["favours"], &json["balance"]["level"]), (&Value::Null, &"medium".into()));
    assert_eq!(json["house_rules"]["added"][0], "Fire: bow, range 4, 20 20 20 20");

    run_on("scenario naval --games 0 --check", "Turns: 3\n").ok().says("| Turns: 3").never_says("Balance");
    run_on("scenario --check", "Turns: 3\n").fails(1, "no \"Rules:\" header");
    run_on("scenario --check", "Rules: naval\n\nwhite: resign\n").fails(1, "-:3:1: a scenario has only headers");
}

const FAULTY: &str = "Rules: range-bands\nTurns: soon\nWorks centre\nFire: bow, range 3, 20 20 21 20\n\
    Unit: white Buffs, 3 british foot, bow\nUnit: white Rifles, 3 british foot, rifle\n\
    Unit: black uVe, 1 martian foot, spear\nUnit: black uDloko, 1 zulu foot, spear\nWeather: foul\nReef: 10 10, 20 20\n";
/// The Buffs have only lost the row for their bow.
const FAULTY_LINES: [u64; 6] = [2, 3, 4, 7, 9, 10];

#[test]
fn every_bad_line_is_told_but_none_that_only_follows_from_another() {
    assert_eq!(lines_refused(&run_on("adjudicate --json", FAULTY)), FAULTY_LINES);
    assert_eq!(lines_refused(&run_on("adjudicate --json", format!("{FAULTY}\nuVe: advance\n"))), FAULTY_LINES);
    run_on("adjudicate", FAULTY).fails(1, "-:2:8: ").fails(1, "\n-:10:1: there is no header called \"Reef\"");

    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game.txt");
    fs::write(folder.path().join("own.txt"), FAULTY).unwrap();
    fs::write(&game, "Rules: range-bands\nInclude: own.txt\n").unwrap();
    assert_eq!(lines_refused(&run(&[&"adjudicate", &"--json", &game])), FAULTY_LINES);

    // With the table's size gone, much of the ground would be off a table of the usual size.
    let file = edit(&edit(&starter("charge"), "Table:", "Table: 84 by sixty"), "Turns:", "Turns: many");
    let expected = [line_of(&file, "by sixty"), line_of(&file, "Turns: many")];
    assert_eq!(lines_refused(&run_on("adjudicate --json", &file)), expected);

    // Nor is White told that it has no units, when its one line is bad.
    let file = "Rules: range-bands\nUnit: white Buffs, 3 martian foot, rifle\nUnit: black uVe, 1 zulu foot, spear\n";
    assert_eq!(lines_refused(&run_on("adjudicate --json", file)), [2]);

    // Nor is a piece blamed for its kind's line.
    let file = "Rules: chessboard-war\nTroops: pikemen, lettr P\nPlace: white pikemen a1\nPlace: black foot a9\n";
    assert_eq!(lines_refused(&run_on("adjudicate --json", file)), [2]);

    let many = format!("Rules: naval\n{}", "Shoal: nowhere\n".repeat(400));
    let refused = run_on("adjudicate --json", &many);
    assert_eq!((lines_refused(&refused).len(), &refused.json()["more_errors"]), (20, &true.into()));
    run_on("adjudicate", many).fails(1, "no more than 20 are told");
}

#[test]
fn every_bad_line_is_told_by_mail_but_a_forger_has_only_one_sent_back() {
    let club = Club::new();
    let draft = || Draft::new(ANN, &format!("challenge {BOB} range-bands")).attach("own.txt", FAULTY);
    let [refusal] = club.send(draft());
    refusal
        .expect("refusal", "line 2 of the file")
        .expect("refusal", "Line 10 of the file is wrong too: | Reef: 10 10");
    assert_eq!(refusal.one_line().matches("is wrong too").count(), FAULTY_LINES.len() - 1);
    let [refusal] = club.send(Draft { is_vouched_for: false, ..draft() });
    assert!(!refusal.expect("refusal", "Line 10 of the file is wrong too").says("Reef: 10 10"));
}

#[test]
fn an_unknown_header_is_no_order_and_a_slip_in_a_first_order_is_no_header() {
    for rules in ["naval", "range-bands", "charge", "chessboard-war"] {
        for lines in
            ["Canal: 0 20, 72 20", "Canal: 0 20, 72 20\nWeather: fine\nSeed: s", "Reserves: hold\nWhite: A\nRules:"]
        {
            let lines = lines.replace("White: A\nRules:", "Version: 1");
            run_on("adjudicate", format!("Rules: {rules}\n{lines}\n")).fails(1, "-:2:1: there is no header called");
        }
    }
    for order in ["Ajx: ahead 4", "Ajax: ahed 4", "Ajax: ahed 4\nSeed: s", "Ajax: ahead 99\nTurns: 3"] {
        let refused = run_on("adjudicate", format!("Rules: naval\nFirst: white\n{order}\n")).fails(1, "-:3:");
        assert!(!refused.err.contains("header"), "{}", refused.err);
    }
}

#[test]
fn only_the_edit_is_shown_and_it_is_told_again_with_the_rules_and_the_result() {
    let club = Club::new();
    let file = edit(&starter("range-bands"), "Fire: carbine", "Fire: carbine, range 2, 9 9 9 9");
    let file =
        edit(&edit(&file, "Unit: white Sappers", ""), "Unit: white Buffs", "unit:  WHITE Buffs british foot rifle");
    let challenge = Draft::new(ANN, &format!("challenge {BOB} range-bands as white"));
    let [ann, bob] = club.send(challenge.attach("own.txt", format!("{file}\nFire: sling, range 1, 2 2 2 2\n")));
    assert!(!bob.expect("invitation", "house rules").raw.contains("sling"));
    let [bob] = club.send(bob.reply("board"));
    let differences = "Changed: | Fire: carbine, range 2, 9 9 9 9 | instead of Fire: carbine, range 2, 6 4 4 2 \
        Added: | Fire: sling, range 1, 2 2 2 2 Removed: | Unit: white Sappers, british foot, rifle";
    assert!(!bob.expect("invitation", differences).expect("invitation", "not rated").says("jezail"));

    let mut game = Match { club: &club, latest: vec![ann, bob] };
    game.write(0, "accept one");
    game.write(1, "accept two");
    game.write(1, "rules range-bands")[0].expect("help", differences);
    let result = game.write(0, "resign").remove(1);
    result.expect("report", differences).expect("report", "with house rules for \"Fire\" and \"Unit\"");
    club.exchange(&result.reply("rematch"))[1].expect("invitation", differences);
}

fn club_with(files: &[(&str, &str)]) -> Club {
    let club = Club::new();
    fs::create_dir(club.path("scenarios")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(club.path("scenarios").join(name), text).unwrap());
    let config = fs::read_to_string(club.config()).unwrap();
    fs::write(club.config(), format!("scenarios = \"scenarios\"\n{config}")).unwrap();
    club
}

const DASH: &str = "A dash for the open sea\nRules: naval\nTurns: 4\nFirst: black\n";

#[test]
fn a_clubs_scenario_is_challenged_by_name_and_its_game_outlives_the_file() {
    let club = club_with(&[("Dash.txt", DASH), ("notes.doc", "")]);
    club.operate(&["doctor"]).ok().says("can challenge to dash").says("notes.doc is not offered");
    club.mail(ANN, "scenarios")[0].expect("help", "\"dash\", for ").expect("help", "A dash for the open sea");
    let (_, file) = attached(club.mail(ANN, "scenario dash")[0].expect("help", "| Turns: 4"));
    assert!(file.contains("Rules: naval\nVersion: "), "{file}");

    for (words, shown) in [
        ("judge DASH easy", "| Turns: 4 | instead of Turns: 20"),
        ("judge naval scenario dash, 9 turns", "after nine turns"),
        ("judge dash\nTurns: 6", "| Turns: 6 | instead of Turns: 20 Added: | First: black"),
    ] {
        let opened = club.mail(ANN, &format!("challenge {words}"));
        club.reply(ANN, &opened[0], "board")[0].expect("invitation", shown).expect("invitation", "\"dash\"");
    }
    club.mail(ANN, "challenge judge dsah")[0].expect("refusal", "the club's scenario \"dash\"?");
    club.mail(ANN, "challenge judge battle dash")[0].expect("refusal", "is for naval");

    // The operator wrote it, so a newcomer is sent it.
    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} dash")));
    bob.expect("invitation", "| First: black").expect("invitation", "since it has the club's house rules");
    fs::write(club.path("scenarios/Dash.txt"), DASH.replace('4', "5")).unwrap();
    let mut game = Match { club: &club, latest: vec![ann, bob] };
    game.write(0, "accept one");
    game.write(1, "accept two");
    game.write(0, "rules dash")[0].expect("help", "| Turns: 4");
    let record = club.export(&game.latest[0].game).ok().out;
    assert!(record.contains("\nTurns: 4\n") && !record.contains("dash"), "{record}");
}

#[test]
fn a_clubs_scenario_serves_a_seek_and_a_tournament() {
    let club = club_with(&[("dash.txt", DASH)]);
    let id_after = |letter: &Letter, word: &str| letter.one_line().split(word).nth(1).unwrap()[..6].to_owned();
    let confirmed = |from: &str, line: &str| club.reply(from, &club.mail(from, line)[0], line);
    let seek = id_after(confirmed(ANN, "seek dash")[0].expect("notice", "dash"), "unseek ");
    confirmed(BOB, &format!("join {seek}"))[1].expect("invitation", "| Turns: 4");

    let tournament = id_after(&confirmed(ANN, "tournament dash for 3")[0], "enter ");
    confirmed(BOB, &format!("enter {tournament}"));
    let letters = confirmed(CAT, &format!("enter {tournament}"));
    assert_eq!(letters.iter().filter(|it| it.kind == "invitation" && it.says("| Turns: 4")).count(), 6);

    let seek = id_after(&confirmed(ANN, "seek naval dash")[0], "unseek ");
    fs::remove_file(club.path("scenarios/dash.txt")).unwrap();
    confirmed(BOB, &format!("join {seek}"))[0].expect("refusal", "scenarios have changed");
}

#[test]
fn a_bad_file_or_a_name_that_is_taken_keeps_the_judge_from_starting() {
    let taken = ["battle.txt", "narrows.txt", "private.txt", "hard.txt", "two words.txt", "Twin.txt", "twin.txt"];
    let mut files: Vec<_> = taken.map(|name| (name, DASH)).into();
    files.extend([("faulty.txt", FAULTY), ("played.txt", "Rules: naval\nwhite: resign\n"), ("bare.txt", "Turns: 3")]);
    let club = club_with(&files);
    let refused = club.operate(&["serve", "--once"]).fails(2, "faulty.txt:10:1: ").fails(2, "rename the file");
    for (name, _) in files {
        assert_eq!(refused.err.contains(&format!("/{name}:")), name != "Twin.txt", "{name}: {}", refused.err);
    }
    assert!(!club.path("data").exists());
    assert_eq!(club.operate(&["doctor"]).says("FIX").says("faulty.txt:2:8: ").code, 2);
}

#[test]
fn a_report_names_its_version_and_play_pins_it() {
    for version in [1, 2] {
        let file = format!("Rules: dice\nVersion: {version}\nSeed: s\nroll 2d6 rally\n");
        run_on("adjudicate", &file).ok().says(&format!("version {version} of the rules"));
        assert_eq!(run_on("adjudicate --json", &file).ok().json()["version"], version);
    }
    let newest = run_on("adjudicate --json", "Rules: naval").json()["version"].clone();
    run_on("adjudicate", "Rules: naval").ok().says(&format!("Played by version {newest} of the rules."));

    let folder = tempfile::tempdir().unwrap();
    let [scenario, game] = ["dash.txt", "game.txt"].map(|name| folder.path().join(name));
    fs::write(&scenario, DASH).unwrap();
    finish(&mut galloper(&[&"play", &scenario, &"--level", &"easy", &"--out", &game]), b"hint\nyes\n").ok();
    assert!(fs::read_to_string(&game).unwrap().contains(&format!("Rules: naval\nVersion: {newest}\n")));
}

#[test]
fn an_included_file_brings_its_version() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game.txt");
    fs::write(folder.path().join("old.txt"), "Rules: dice\nVersion: 1\nTitle: Old\n").unwrap();
    fs::write(&game, "Rules: dice\nInclude: old.txt\n").unwrap();
    assert_eq!(run(&[&"adjudicate", &"--json", &game]).ok().json()["version"], 1);
    fs::write(&game, "Rules: dice\nVersion: 2\nInclude: old.txt\n").unwrap();
    run(&[&"adjudicate", &game]).fails(1, "old.txt:2:10: this is for version 1 of the rules");
}

#[test]
fn a_challenge_is_played_in_the_version_of_its_scenario_and_says_so() {
    let club = club_with(&[("old.txt", "Rules: battle\nVersion: 1\n")]);
    let challenge = |terms: &str| Draft::new(ANN, &format!("challenge {BOB} {terms}"));
    for draft in [
        challenge("battle").attach("own.txt", "Rules: battle\nVersion: 1\n"),
        challenge("battle\nVersion: 1"),
        challenge("old"),
    ] {
        let ann = club.exchange(&draft).remove(0);
        ann.expect("invitation", "is played by version 1 of the rules").expect("invitation", "not rated");
        club.export(&ann.game).ok().says("Version: 1");
    }
    let later = edit(&starter("battle"), "Version:", "Version: 1");
    club.exchange(&challenge("battle").attach("own.txt", later))[0]
        .expect("refusal", "Version 1 of these rules has no");
    club.exchange(&challenge("old\nVersion: 2"))[0].expect("refusal", "is for version 1");
}
