//! A record that was ever good audits for ever.

use std::fs;

use crate::support::{in_project, run};

#[test]
fn every_game_in_the_archive_audits_and_has_its_report() {
    let games: Vec<_> = fs::read_dir(in_project("archive"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(!games.is_empty());
    for game in games {
        let audit = run(&[&"audit", &"--json", &game.join("record.txt")]).ok().json();
        assert_eq!((&audit["valid"], &audit["finished"]), (&true.into(), &true.into()), "{game:?}");
        assert!(fs::read_to_string(game.join("report.txt")).unwrap().contains("built-in player"), "{game:?}");
    }
}
