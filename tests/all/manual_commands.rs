//! The commands of the player's page and the operator's page, run as they are printed.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{ANN, BOB, Club, Draft, Running, eventually, finish, galloper, in_project};

fn page(name: &str) -> String {
    fs::read_to_string(in_project(name)).unwrap()
}

/// Each fenced block of this language, with the paragraph above it.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<(&'a str, &'a str)> {
    let parts: Vec<_> = page.split("```").collect();
    let with_paragraph = |pair: &[&'a str]| {
        let block = pair.get(1)?.strip_prefix(language)?.strip_prefix('\n')?;
        Some((pair[0].trim_end().rsplit("\n\n").next()?, block))
    };
    parts.chunks(2).filter_map(with_paragraph).collect()
}

#[test]
fn the_players_page_is_played_through() {
    let page = page("docs/playing.md");
    let club = Club::new();
    let mut mails = 0;
    for (above, block) in blocks(&page, "text") {
        if let Some(letter) = block.strip_prefix("Subject: ") {
            let sent = club.latest(BOB);
            let (subject, body) = letter.split_once('\n').unwrap();
            assert!(sent.subject.starts_with(subject.split('[').next().unwrap()), "{}", sent.subject);
            // The story's words and the deadline vary.
            let fixed = body.lines().filter(|line| line.starts_with("  ") || line.starts_with("Reply"));
            fixed.for_each(|line| assert!(sent.text.contains(line), "{line:?} in:\n{}", sent.text));
            continue;
        }
        let writer = if above.starts_with("**Bob") { BOB } else { ANN };
        let text = block.replace("bob@example.org", BOB);
        let mail =
            if text.starts_with("challenge") { Draft::new(writer, &text) } else { club.latest(writer).reply(&text) };
        let answers = club.exchange(&mail);
        assert!(answers.iter().all(|it| !["refusal", "help"].contains(&&*it.kind)), "{text}: {answers:?}");
        mails += 1;
    }
    assert!(mails >= 7 && club.latest(ANN).says("deploy arthur"), "{mails}");

    // Each command in a table, from whoever is to move in a game of Battle.
    let club = Club::new();
    let mut game = club.begin("battle");
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split(" | ").next());
    let commands: Vec<_> =
        first_cells.flat_map(|cell| cell.split('`').step_by(2)).filter(|it| !it.is_empty()).collect();
    for command in &commands {
        let mover = game.latest.iter().position(|letter| letter.is_waiting).unwrap_or(0);
        let answers = game.write(mover, command);
        let is_understood = |it: &crate::support::Letter| it.kind != "refusal" && !it.says("I found no order");
        assert!(!answers.is_empty() && answers.iter().all(is_understood), "{command}: {answers:?}");
    }
    assert!(commands.len() >= 15, "{commands:?}");
}

/// But for the lines that install the program or tell systemd of it.
#[test]
fn the_operators_page_is_run_from_top_to_bottom() {
    let page = page("docs/running.md");
    let club = Club::new();
    let on_a_maildir = fs::read(club.config()).unwrap();
    fs::remove_file(club.config()).unwrap();
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_galloper")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let shell = |line: &str, input: &str| {
        finish(Command::new("sh").args(["-c", line]).env("PATH", &path).current_dir(club.path("")), input.as_bytes())
            .ok();
    };

    let mut game = String::new();
    let lines = blocks(&page, "sh").into_iter().flat_map(|(_, block)| block.lines());
    let commands: Vec<_> = lines.filter(|line| line.starts_with("galloper ")).collect();
    for command in &commands {
        match *command {
            "galloper init" => {
                shell(command, "judge@club.test\ngmail\na password\n\nsecretary@club.test\n");
                assert!(club.path("judge.service").exists());
                // No test reaches a provider.
                fs::write(club.config(), &on_a_maildir).unwrap();
            }
            "galloper serve" => {
                let mut daemon =
                    Running(galloper(&[&"serve"]).current_dir(club.path("")).stderr(Stdio::null()).spawn().unwrap());
                eventually("the daemon to listen", || club.path("data/db/control").exists().then_some(()));
                club.post_draft(&Draft::new(ANN, "help"));
                club.await_mails(1)[0].expect("help", "I am Galloper");
                assert_eq!(daemon.terminate(), Some(0));
                game = club.begin("battle").latest[0].game.clone();
            }
            _ => shell(&command.replace("GAME", &game), ""),
        }
    }
    assert!(commands.len() >= 12 && club.path("site/index.html").exists(), "{commands:?}");
    club.export(&game).ok().says("Void: Both players have left the club.");
}

#[test]
fn every_command_and_option_that_the_manual_names_exists() {
    let folders = ["", "docs", "docs/rules"].map(|folder| fs::read_dir(in_project(folder)).unwrap());
    let pages = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut named = std::collections::BTreeMap::<String, Vec<String>>::new();
    for path in pages.filter(|path| path.extension().is_some_and(|ending| ending == "md")) {
        let text = fs::read_to_string(path).unwrap();
        for mention in text.split(['`', '\n']).filter_map(|piece| piece.strip_prefix("galloper ")) {
            let mut words = mention.split([' ', '[', ']']).take_while(|word| !["#", "|"].contains(word));
            let Some(command) = words.next().filter(|word| word.starts_with(char::is_lowercase)) else { continue };
            let action = words.clone().next().filter(|_| command == "referee").unwrap_or_default();
            let options = words.filter(|word| word.starts_with("--")).map(str::to_owned);
            named.entry(format!("{command} {action}")).or_default().extend(options);
        }
    }
    assert!(named.len() >= 15, "{named:?}");
    for (command, options) in named {
        let help = finish(galloper(&[]).args(command.split_whitespace()).arg("--help"), b"").ok().out;
        options.iter().for_each(|option| assert!(help.contains(option), "galloper {command} {option}"));
    }
}
