//! `galloper archive`, and its pages in a real browser.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{ANN, BOB, Club, Draft, Forgery, Letter, Match, Run, finish, in_project, run, run_on};

const MARKUP: &str = "<script>alert('x')</script><img src=x onerror=alert(1)></pre>&amp;";

fn build(records: &Path, site: &Path) -> Run {
    run(&[&"archive", &records, &"--out", &site])
}

fn read(path: PathBuf) -> String {
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"))
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn everything_in(folder: &Path) -> String {
    names_in(folder).into_iter().map(|name| read(folder.join(name))).collect()
}

/// The ID and the record of a short game with dice.
fn finished(club: &Club) -> (String, String) {
    let mut game = club.skirmish();
    game.write(0, "resign");
    (game.latest[0].game.clone(), game.record())
}

/// A mail's own name for its sender is tidied, but a record need not come from this judge.
fn renamed(club: &Club, record: &str, name: &str) -> String {
    let mut forgery = Forgery::of(club, record);
    *forgery.entry("Name: 1") = format!("Name: 1 \"{name}\"");
    forgery.signed()
}

fn shelve(club: &Club, name: &str, record: &str) -> PathBuf {
    fs::create_dir_all(club.path("records")).unwrap();
    fs::write(club.path("records").join(name), record).unwrap();
    club.path("records")
}

#[test]
fn the_projects_own_games_make_a_site_that_says_who_played_them() {
    let folder = tempfile::tempdir().unwrap();
    let site = folder.path().join("site");
    let again = folder.path().join("again");
    build(&in_project("archive"), &site).ok().says("games in the archive");
    build(&in_project("archive"), &again).ok();
    assert!(everything_in(&site) == everything_in(&again));
    assert!(!everything_in(&site).contains("words missing"));

    let contents = read(site.join("index.html"));
    let games: Vec<_> = names_in(&in_project("archive")).into_iter().filter(|name| !name.ends_with(".md")).collect();
    let labels = ["\"label\">Played by the built-in player", "\"label\">The worked game of the manual"];
    let labelled = |page: &str| labels.iter().map(|label| page.matches(label).count()).sum::<usize>();
    assert_eq!(labelled(&contents), games.len());
    for game in games {
        let record = read(in_project("archive").join(game).join("record.txt"));
        let id = run_on("audit --json", &record).json()["game"].as_str().unwrap().to_owned();
        assert!(contents.contains(&format!("href=\"{id}.html\"")));
        assert_eq!(labelled(&read(site.join(format!("{id}.html")))), 1);
        assert_eq!(read(site.join(format!("{id}.txt"))), record);
    }
}

#[test]
fn no_address_is_published_and_a_name_stays_text() {
    let club = Club::new();
    let site = tempfile::tempdir().unwrap();
    let (id, record) = finished(&club);
    let quoted: String = record.lines().map(|line| format!("> {line}\r\n")).collect();
    let records = shelve(&club, "saved.txt", &format!("From: {ANN}\r\nTo: {BOB}\r\n\r\n{quoted}# ask {ANN}\r\n"));
    shelve(&club, "copy.txt", &record);
    build(&records, site.path()).ok().says("One game");
    assert_eq!(read(site.path().join(format!("{id}.txt"))), record);
    assert!(!everything_in(site.path()).contains("club.test") && !everything_in(site.path()).contains("built-in"));

    shelve(&club, "markup.txt", &renamed(&club, &record, MARKUP));
    shelve(&club, "address.txt", &renamed(&club, &record, &format!("Write to <{ANN}>.")));
    build(&records, site.path()).fails(1, "looks like a mail address").says("Two games");
    let everything = everything_in(site.path());
    assert!(!everything.contains("club.test") && everything.contains("&lt;script&gt;alert"));
    for name in names_in(site.path()).into_iter().filter(|name| !name.ends_with(".txt")) {
        assert!(!read(site.path().join(&name)).contains("<script>"), "{name}");
    }
}

#[test]
fn a_false_or_unfinished_record_is_left_out_and_the_rest_are_published() {
    let club = Club::new();
    let site = tempfile::tempdir().unwrap();
    let (_, record) = finished(&club);
    shelve(&club, "true.txt", &record);
    shelve(&club, "notes.txt", "Tea at four.");
    shelve(&club, "false.txt", &record.replace("e7-e9", "e7-g7"));
    let records = shelve(&club, "unfinished.txt", &club.begin("battle").record());
    let built = build(&records, site.path()).fails(1, "false.txt:").fails(1, "not played to a result").says("One game");
    assert!(!built.err.contains("notes.txt"), "{}", built.err);
    build(&records.join("notes.txt"), &club.path("other")).fails(1, "notes.txt");
}

#[test]
fn the_judges_games_are_published_until_a_player_makes_one_private() {
    let club = Club::new();
    // Even here, among the records, the site's own copy must not keep the game up.
    let site = club.path("data/archive/site");
    let build = || run(&[&"archive", &"--config", &club.config(), &"--out", &site, &"--title", &"Fife & Drum"]).ok();
    let mut game = club.skirmish();
    build().says("No games");
    game.write(0, "resign");
    let id = game.latest[0].game.clone();
    build().says("No games");
    assert!(!everything_in(&site).contains("Ann"));
    game.publish();
    build().says("One game");
    assert!(read(site.join(format!("{id}.html"))).contains("Fife &amp; Drum"));

    fs::write(site.join("CNAME"), "the secretary's own").unwrap();
    game.write(1, "private");
    build().says("No games");
    let left = [".galloper-site", "CNAME", "dice.js", "index.html", "replay.js", "standings.html", "style.css"];
    assert_eq!(names_in(&site), left);
    assert_eq!(read(site.join("standings.html")).matches("(unnamed)").count(), 2);
    assert!(!everything_in(&site).contains(&id));
}

#[test]
fn a_page_has_the_article_that_was_mailed_and_a_chart() {
    let site = tempfile::tempdir().unwrap();
    let record = in_project("archive/naval/record.txt");
    build(&record, site.path()).ok();
    let id = run(&[&"audit", &"--json", &record]).json()["game"].as_str().unwrap().to_owned();
    let page = read(site.path().join(format!("{id}.html")));
    let text = page.replace("&#x27;", "'").replace("&quot;", "\"");
    let article = run(&[&"report", &"--json", &record]).ok().json();
    let parts = article["body"].as_array().unwrap().iter().map(|part| part.get("text").unwrap_or(&part["caption"]));
    for words in parts.chain(article["lessons"].as_array().unwrap()).chain([&article["title"], &article["note"]]) {
        assert!(text.contains(words.as_str().unwrap()), "{words} in:\n{text}");
    }
    assert_eq!(page.matches("<polyline").count(), 4);
}

#[test]
fn a_battle_settled_at_a_stroke_is_replayed_turn_by_turn() {
    let club = Club::new();
    let site = tempfile::tempdir().unwrap();
    let game = club.begin("range-bands square auto");
    build(&shelve(&club, "game.txt", &game.record()), site.path()).ok();
    let page = read(site.path().join(format!("{}.html", game.latest[0].game)));
    let frames: Vec<_> = page.split("data-marks=\"").skip(1).map(|frame| frame.split_once('"').unwrap()).collect();
    assert!(frames[0].1.contains("as they were drawn up") && frames[2].1.contains("The end of turn 2."), "{page}");
    assert!(frames[0].0 != frames[1].0 && frames[1].0 != frames[2].0);
}

#[test]
fn a_game_resigned_at_once_has_a_page_and_keeps_its_secrets() {
    let club = Club::new();
    let site = tempfile::tempdir().unwrap();
    for rules in ["chessboard-war", "battle", "naval", "range-bands"] {
        let mut game = club.begin(rules);
        if rules == "chessboard-war" {
            game.write(0, "deploy horse q7");
        }
        game.write(1, "resign");
        shelve(&club, &format!("{rules}.txt"), &game.record());
    }
    build(&club.path("records"), site.path()).ok().says("Four games");
    let everything = everything_in(site.path());
    assert_eq!(everything.matches("id=\"step-1\"").count(), 4);
    for flaw in ["words missing", ",NaN", "horse q7", ">H<"] {
        assert!(!everything.contains(flaw), "{flaw}");
    }
}

#[test]
fn the_pages_take_the_judges_own_wording() {
    let club = Club::new();
    fs::write(club.config(), format!("templates = \"words\"\n{}", read(club.config()))).unwrap();
    fs::create_dir(club.path("words")).unwrap();
    fs::write(club.path("words/site.toml"), "site.magazine = \"The Bugle\"").unwrap();
    club.serve();
    run(&[&"archive", &"--config", &club.config(), &"--out", &club.path("site")]).ok();
    assert!(read(club.path("site/index.html")).contains("<h1>The Bugle</h1>"));
}

#[test]
fn a_slip_of_the_finger_harms_no_folder() {
    let club = Club::new();
    let games = in_project("archive/battle");
    let site = club.path("site");
    build(&games, &site).ok();
    let before = everything_in(&site);
    build(&club.path("mislaid"), &site).fails(2, "the site is as it was");
    build(&club.path("in"), &site).fails(2, "holds no record");
    run(&[&"archive", &"--config", &club.config(), &"--out", &site]).fails(2, "data cannot be read");
    run(&[&"archive"]).fails(2, "PATH");
    assert!(everything_in(&site) == before);

    build(&games, &club.path("")).fails(2, "files that galloper did not write");
    fs::write(site.join(".galloper-site"), "../judge.toml\n..\n").unwrap();
    build(&games, &site).ok();
    assert!(club.config().exists());
}

fn save_as_page(mail: &Letter, folder: &Path, name: &str) {
    fs::write(folder.join(format!("{name}.html")), mail.html.replace("src=\"cid:", "src=\"./")).unwrap();
    for (id, png) in &mail.pictures {
        fs::write(folder.join(id), png).unwrap();
    }
}

/// For each rule set, a letter that awaits an answer, and a list of the words that a phone must show at once.
fn write_first_screens(club: &Club) {
    let folder = club.path("screens");
    fs::create_dir(&folder).unwrap();
    let mut screens = Vec::new();
    let mut add = |rules: &str, letter: &Letter, words: &[&str]| {
        save_as_page(letter, &folder, rules);
        screens.push(serde_json::json!({"rules": rules, "words": words}));
    };
    for rules in ["chessboard-war", "battle", "naval", "range-bands", "junior-general", "charge", "hundred-years"] {
        let mut game = club.begin(rules);
        let awaited = |game: &Match| game.latest.iter().position(|mail| mail.is_waiting).unwrap();
        let mut last_orders = [String::new(), String::new()];
        for _ in 0..4 {
            let mover = awaited(&game);
            let legal = run_on("moves", game.record()).ok().out;
            let longest = legal.lines().max_by_key(|order| order.len()).unwrap();
            game.write(mover, longest);
            last_orders[mover] = longest.to_owned();
        }
        let reader = awaited(&game);
        let last = if game.record().contains("\nHidden: ") { "orders hidden" } else { &last_orders[1 - reader] };
        add(rules, &game.latest[reader], &[last, "Reply with", "Tap to fill in a reply"]);
    }

    let mut table = Match { club, latest: club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} dice"))).into() };
    table.write(0, "accept one");
    table.write(1, "accept two");
    table.write(0, "The Guards go in.\nroll 2d6 attack on Smolensk\nover");
    add("dice-table", &table.latest[1], &["attack on Smolensk", "To roll, reply with"]);

    let opening = format!("umpire a game\nSide Blue: {BOB}\nSide Red: cyd@club.test");
    let mut umpired = Match { club, latest: club.send::<3>(Draft::new(ANN, &opening)).into() };
    for player in 0..3 {
        umpired.write(player, "accept");
    }
    umpired.write(0, "To Blue: The enemy has crossed at the mill.\nnext turn");
    add("umpired", &umpired.latest[1], &["The enemy has crossed at the mill.", "Reply with your orders"]);
    fs::write(folder.join("list.json"), serde_json::to_string(&screens).unwrap()).unwrap();
}

/// Makes what `web/tests/` looks at. With `SCREENSHOTS=DIR`, they leave pictures of it there.
#[test]
#[ignore = "needs Chromium and Node.js: run scripts/test"]
fn the_site_and_the_mail_work_in_chromium() {
    let club = Club::new();
    let (id, record) = finished(&club);
    let records = shelve(&club, "markup.txt", &renamed(&club, &record, MARKUP));
    run(&[&"archive", &in_project("archive"), &records, &"--out", &club.path("site")]).ok();

    fs::create_dir(club.path("mail")).unwrap();
    let fight = club.judge.sent.borrow().iter().rfind(|mail| mail.says("Throw 2:")).unwrap().clone();
    let closing = club.judge.sent.borrow().last().unwrap().clone();
    let others = ["battle", "naval", "range-bands"].map(|rules| (rules, club.begin(rules).latest.remove(0)));
    for (name, mail) in [("chessboard-war", fight), ("closing", closing)].into_iter().chain(others) {
        save_as_page(&mail, &club.path("mail"), name);
    }

    write_first_screens(&club);

    let mut node = Command::new(std::env::var_os("NODE").unwrap_or("node".into()));
    node.arg(in_project("web/tests/pages.mjs"))
        .env("PAGES", club.path(""))
        .env("MARKUP", MARKUP)
        .env("MARKUP_GAME", id);
    finish(&mut node, b"").ok().says("fail 0").says("skipped 0");
}
