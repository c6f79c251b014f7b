//! A record that was ever good audits for ever.

use std::fs;

use crate::support::{check_record, in_project, run};

#[test]
fn every_game_in_the_archive_audits_has_its_report_and_passes_the_shell_checker() {
    let games: Vec<_> = fs::read_dir(in_project("archive"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(!games.is_empty());
    for game in games {
        let audit = run(&[&"audit", &"--json", &game.join("record.txt")]).ok().json();
        assert_eq!((&audit["valid"], &audit["finished"]), (&true.into(), &true.into()), "{game:?}");
        let byline = if game.ends_with("umpired") || game.ends_with("dice-table") {
            "This is the worked game of the manual, played from its script."
        } else {
            "Both sides were played by the built-in player."
        };
        let article = run(&[&"report", &"--byline", &byline, &game.join("record.txt")]).ok().out;
        assert_eq!(fs::read_to_string(game.join("report.txt")).unwrap(), article, "see archive/README.md");

        let throws = audit["throws"].as_array().unwrap().len();
        let checked = check_record(&fs::read_to_string(game.join("record.txt")).unwrap()).ok();
        checked.says(audit["head"].as_str().unwrap()).says(&format!("are true. Throws: {throws}"));
    }
}
