//! `galloper odds`, on positions whose odds are known.

use crate::support::{finish, galloper, run_on};

/// White's only man challenges the King at once. Black has none, so a failure is a draw.
const ONE_THROW: &str = "Rules: chessboard-war\nFirst: white\nSeed: known\nPlace: white foot i16\n";

#[test]
fn the_chances_and_losses_of_one_challenge_are_one_in_six_within_their_errors() {
    let odds = run_on("odds --json --games 1200", ONE_THROW).ok().json();
    let figure = |row: &serde_json::Value, name: &str| (row[name].as_f64().unwrap(), row["error"].as_f64().unwrap());
    let [(white, error), (black, unseen), (draw, _)] = [0, 1, 2].map(|row| figure(&odds["chances"][row], "chance"));
    assert!((white - 1.0 / 6.0).abs() < error && (0.020..0.024).contains(&error), "{odds}");
    assert!(black == 0.0 && (0.003..0.0033).contains(&unseen) && (white + draw - 1.0).abs() < 1e-9, "{odds}");

    let foot =
        odds["losses"].as_array().unwrap().iter().find(|row| row["side"] == "white" && row["what"] == "foot").unwrap();
    let (mean, error) = figure(foot, "mean");
    assert!((mean - draw).abs() < 1e-9 && (0.019..0.023).contains(&error), "{odds}");
}

#[test]
fn the_figures_depend_on_the_seed_and_not_on_the_cores() {
    let on = |threads, file: &str| {
        finish(galloper(&[&"odds", &"--games", &"200", &"-"]).env("RAYON_NUM_THREADS", threads), file.as_bytes())
            .ok()
            .out
    };
    let report = on("1", ONE_THROW);
    assert!(report.contains("White wins") && report.contains("+/-"), "{report}");
    assert_eq!(on("3", ONE_THROW), report);
    assert_ne!(on("1", &ONE_THROW.replace("known", "other")).replace("other", "known"), report);
}

#[test]
fn a_sealed_order_in_the_file_is_played_and_a_bad_file_is_refused() {
    let odds =
        run_on("odds --json --games 5", "Rules: chessboard-war\nArmy: skirmish\nwhite: deploy archer a1").ok().json();
    assert_eq!(odds["losses"][0], serde_json::json!({"side": "white", "what": "horse", "mean": 0.0, "error": 0.0}));
    run_on("odds", format!("{ONE_THROW}i16-i19")).fails(1, "-:5:");
    run_on("odds --games 0", ONE_THROW).fails(2, "--games");
}

#[test]
fn a_game_that_is_over_is_said_to_be_and_its_result_has_no_error() {
    let file = format!("{ONE_THROW}resign");
    run_on("odds --games 2", &file).ok().says("already over: Black has won");
    let odds = run_on("odds --games 2 --json", &file).ok().json();
    assert_eq!(odds["finished"], true);
    assert_eq!(odds["chances"][1], serde_json::json!({"result": "black", "chance": 1.0, "error": 0.0}));
}
