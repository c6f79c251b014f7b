//! The manual's own steps, run as they are printed.

use std::fs;
use std::process::Command;

use crate::support::{Club, finish, in_project};

/// The shell blocks under a heading.
pub fn steps(page: &str, heading: &str) -> Vec<String> {
    let page = fs::read_to_string(in_project(page)).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    section.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap().to_owned()).collect()
}

fn shell(script: &str) -> Vec<String> {
    finish(Command::new("sh").arg("-e"), script.as_bytes())
        .ok()
        .out
        .lines()
        .map(|line| line.trim_end_matches([' ', '-']).to_owned())
        .collect()
}

#[test]
fn a_die_from_a_real_report_is_checked_with_sha256sum_and_openssl() {
    let club = Club::new();
    let mut game = club.battle("horse e7", "foot e12");
    game.play("e7-e9 e12-e11 e9xe11");
    let sent = club.judge.sent.borrow();
    let with = |label: &str| sent.iter().find(|mail| mail.text.contains(label)).unwrap();
    let invitation = &sent[0];
    let start = with("Salt of player");
    let toss = with("Link 1,");
    let fight = &game.latest[1];

    let [example, check] = &steps("docs/dice.md", "Check a throw")[..] else {
        panic!("the manual has changed its shape")
    };
    let from_the_mail = format!("GENESIS={}\nN=2\nLINK={}\nSIDES=6\n", fight.proof("Genesis"), fight.proof("Link 2,"));
    let printed = shell(&format!("{from_the_mail}{check}"));
    assert_eq!((&*printed[0], &*printed[1]), (toss.proof("Link 1,"), fight.proof("Seed of throw 2")));
    let faces = fight.text.split("Throw 2: ").nth(1).unwrap().split('.').next().unwrap();
    assert!(faces.len() >= 3 && printed[2].starts_with(faces), "{faces} against {printed:?}");

    let page = fs::read_to_string(in_project("docs/dice.md")).unwrap();
    let printed = shell(&format!("{example}{check}"));
    assert!(printed.iter().all(|line| page.contains(line)), "the manual should show {printed:?}");

    let [_, check] = &steps("docs/dice.md", "Check the genesis")[..] else {
        panic!("the manual has changed its shape")
    };
    let from_the_mail = format!(
        "GAME={}\nCOMMITMENT={}\nPHRASE='for the king'\nSALTS='{} {}'\n",
        start.game,
        invitation.proof("Commitment"),
        start.proof("Salt of player 1"),
        start.proof("Salt of player 2"),
    );
    assert_eq!(shell(&format!("{from_the_mail}{check}")), [start.proof("Salt of player 1"), fight.proof("Genesis")]);
}

#[test]
fn the_orders_files_in_the_manual_are_accepted() {
    let mut pages: Vec<_> = ["docs", "docs/rules"]
        .iter()
        .flat_map(|folder| fs::read_dir(in_project(folder)).unwrap())
        .map(|entry| entry.unwrap().path())
        .collect();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    let mut count = 0;
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix('\n'));
        for file in blocks.filter(|block| {
            block.lines().any(|line| line.starts_with("Rules:"))
                && !block.contains("Record:")
                && !block.contains("Include:")
        }) {
            crate::support::run_on("adjudicate", file).ok();
            count += 1;
        }
    }
    assert!(count > 0);
}
