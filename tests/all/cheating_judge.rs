//! A gallery of cheats by a judge that holds the real signing key. Each is caught, and named.

use crate::support::{ANN, BOB, Club, Forgery, Match, Run, check_record, run, run_on, sha};

#[track_caller]
fn caught(audit: Run, kind: &str, blame: &str) -> serde_json::Value {
    let verdict = audit.json();
    let error = &verdict["error"];
    assert_eq!((audit.code, &error["kind"], &error["blame"]), (1, &kind.into(), &blame.into()), "{error}");
    assert_eq!(verdict["valid"], false);
    error.clone()
}

/// Caught from the record alone, at the entry that was forged.
#[track_caller]
fn caught_at(forgery: &Forgery, entry: usize, kind: &str) -> serde_json::Value {
    let error = caught(run_on("audit --json", forgery.signed()), kind, "judge");
    assert_eq!(error["line"], entry + 1);
    error
}

/// A record that is sound in itself, and is exposed only by Ann's mail.
#[track_caller]
fn caught_by_mail(game: &Match, record: &str, kind: &str, blame: &str) -> serde_json::Value {
    run_on("audit", record).ok();
    caught(game.club.audit_for(ANN, record, &["--json"]), kind, blame)
}

#[test]
fn the_forger_signs_an_honest_record_just_as_the_judge_does() {
    let club = Club::new();
    let record = club.skirmish().record();
    let copy = Forgery::of(&club, &record).signed();
    assert_eq!(copy, record.replace("\n  ", " "));
    assert_eq!(club.audit_for(ANN, &copy, &["--json"]).ok().json()["throws"].as_array().unwrap().len(), 3);
    check_record(&copy).ok();
}

#[test]
fn a_changed_face() {
    let club = Club::new();
    let mut forgery = Forgery::of(&club, &club.skirmish().record());
    let honest = forgery.entry("Throw: 2").clone();
    let at = honest.find('[').unwrap() + 1;
    forgery.entry("Throw: 2").replace_range(at..=at, if &honest[at..=at] == "6" { "5" } else { "6" });
    assert_eq!(caught_at(&forgery, forgery.find("Throw: 2"), "false_dice")["expected"], honest);
    assert_eq!(check_record(&forgery.signed()).says("not the faces that the seed gives").code, 1);
    run_on("audit", forgery.signed())
        .says("FAILS its audit at line")
        .says("== What the line says == | Throw: 2")
        .says("These are not the dice that link 2 gives; the line should say")
        .says("The judge's. Its key has signed for this");
}

#[test]
fn a_skipped_link() {
    let club = Club::new();
    let mut forgery = Forgery::of(&club, &club.skirmish().record());
    *forgery.entry("Throw: 2") = forgery.entry("Throw: 3").replace("Throw: 3", "Throw: 2");
    caught_at(&forgery, forgery.find("Throw: 2"), "skipped_link");
    assert_eq!(check_record(&forgery.signed()).says("do not hash to the ones before").code, 1);
}

#[test]
fn a_rethrow() {
    let club = Club::new();
    let record = club.skirmish().record();
    let mut forgery = Forgery::of(&club, &record);
    let after = forgery.find("Throw: 2") + 1;
    let again = forgery.entries.remove(forgery.find("Throw: 3"));
    forgery.entries.insert(after, again);
    caught_at(&forgery, after, "rethrow");

    let mut forgery = Forgery::of(&club, &record);
    *forgery.entry("Throw: 3") = forgery.entry("Throw: 2").replace("Throw: 2", "Throw: 3");
    caught_at(&forgery, forgery.find("Throw: 3"), "rethrow");
    assert_eq!(check_record(&forgery.signed()).code, 1);
}

#[test]
fn a_commitment_swapped_after_the_salts() {
    let club = Club::new();
    let game = club.skirmish();
    let other = format!("Commitment: {}", sha("a kinder chain"));
    let mut forgery = Forgery::of(&club, &game.record());
    let late = forgery.find("Salt: 2");
    forgery.entries.insert(late, other.clone());
    caught_at(&forgery, late, "swapped_commitment");
    assert_eq!(check_record(&forgery.signed()).says("comes too late").code, 1);

    let mut forgery = Forgery::of(&club, &game.record());
    let honest = std::mem::replace(forgery.entry("Commitment:"), other);
    forgery.start_afresh();
    assert_eq!(caught_by_mail(&game, &forgery.signed(), "swapped_commitment", "judge")["expected"], honest);
}

#[test]
fn a_salt_substituted_afterwards() {
    let club = Club::new();
    let game = club.skirmish();
    let mut forgery = Forgery::of(&club, &game.record());
    *forgery.entry("Salt: 1") = format!("Salt: 1 phrase {}", sha("a kinder salt"));
    forgery.start_afresh();
    caught_by_mail(&game, &forgery.signed(), "substituted_salt", "judge");
}

#[test]
fn a_salt_substituted_at_the_time() {
    let club = Club::new();
    let [ann, bob] = club.send(crate::support::Draft::new(ANN, &format!("challenge {BOB} chessboard-war")));
    club.tamper(&ann, "accept my own words", "accept the judge's words");
    let game = Match { club: &club, latest: club.send::<2>(bob.reply("accept")).to_vec() };
    caught_by_mail(&game, &game.record(), "unsent_salt", "disputed");
}

#[test]
fn an_altered_order() {
    let club = Club::new();
    let game = club.battle("horse e7", "foot e12");
    club.tamper(&game.latest[0], "E7 to E9", "e7-e5");
    assert_eq!(caught_by_mail(&game, &game.record(), "altered_order", "disputed")["expected"], "white: e7-e9");
    club.audit_for(ANN, &game.record(), &[]).says("That rests on your word");
}

#[test]
fn an_illegal_order() {
    let club = Club::new();
    let mut forgery = Forgery::of(&club, &club.skirmish().record());
    let at = forgery.find("white: e7-e9");
    forgery.entries[at] = "white: e7-e10".to_owned();
    assert!(caught_at(&forgery, at, "illegal")["message"].as_str().unwrap().contains("a horse moves"));
}

#[test]
fn a_wrong_ruling_on_true_dice() {
    let club = Club::new();
    let mut forgery = Forgery::of(&club, &club.skirmish().record());
    let at = forgery.find("Throw: 2") + 1;
    let honest = std::mem::replace(&mut forgery.entries[at], "Ruling: black foot on a1 slain".to_owned());
    assert_eq!(caught_at(&forgery, at, "false_ruling")["expected"], honest);
}

#[test]
fn a_deployment_changed_after_commitment() {
    let club = Club::new();
    let game = club.skirmish();
    let mut forgery = Forgery::of(&club, &game.record());
    let at = forgery.find("black: deploy");
    forgery.entries[at] = forgery.entries[at].replace("e12", "f12");
    caught_at(&forgery, at, "broken_seal");

    // A cleverer judge changes the seal to match, but it had already signed the old one.
    let id = forgery.last_word("Game:");
    let nonce = forgery.last_word("Opened: black");
    let seal = sha(&format!("galloper/1 sealed {id} black {nonce} {}", &forgery.entries[at]["black: ".len()..]));
    *forgery.entry("Sealed: black") = format!("Sealed: black {seal}");
    forgery.stop_after("black: deploy");
    caught_by_mail(&game, &forgery.signed(), "broken_seal", "judge");
}

#[test]
fn a_forked_history() {
    let club = Club::new();
    let mut game = club.battle("horse e7", "foot e12");
    let before = game.latest.clone();
    let told = club.judge.sent.borrow().len();
    club.copy("data", "twin");
    game.write(0, "e7-e9");
    let receipts = run(&[&"receipts", &"--mail", &club.save(&club.inbox_of(BOB))]).ok().out;
    assert!(club.judge.sent.borrow().iter().all(|mail| !receipts.contains(mail.token())) && !receipts.contains('@'));
    std::fs::write(club.path("bob.txt"), &receipts).unwrap();
    let bobs = club.path("bob.txt").display().to_string();
    club.audit_for(ANN, &game.record(), &["--receipts", &bobs])
        .ok()
        .says("player 2 gave you, the judge told that player the same game.");

    // Ann is told another game, and her own mail agrees with it.
    club.roll_back("twin");
    club.judge.sent.borrow_mut().truncate(told);
    club.judge.received.borrow_mut().pop();
    game.latest = before;
    game.write(0, "e7-e5");
    club.audit_for(ANN, &game.record(), &[]).ok();
    caught(club.audit_for(ANN, &game.record(), &["--json", "--receipts", &bobs]), "fork", "judge");
}

#[test]
fn a_record_cut_short() {
    let club = Club::new();
    let game = club.skirmish();
    let mut forgery = Forgery::of(&club, &game.record());
    forgery.stop_after("Throw: 2");
    run_on("audit", forgery.signed()).says("The game is not over");
    caught_by_mail(&game, &forgery.signed(), "cut_short", "supplier");
}

#[test]
fn a_game_made_up_under_another_key() {
    let club = Club::new();
    let impostor = Club::new();
    let game = club.skirmish();
    impostor.serve();
    let mut forgery = Forgery::of(&impostor, &game.record());
    *forgery.entry("Key:") = format!("Key: {}", run(&[&"key", &"--config", &impostor.config()]).ok().out.trim());
    caught_by_mail(&game, &forgery.signed(), "other_key", "supplier");
}

#[test]
fn a_renewal_before_the_chain_is_spent() {
    let club = Club::new();
    let mut forgery = Forgery::of(&club, &club.skirmish().record());
    let at = forgery.find("white: e9xe11");
    forgery.entries.splice(at..at, ["Renewal: 2".to_owned(), format!("Commitment: {}", sha("again"))]);
    caught_at(&forgery, at, "early_renewal");
    assert_eq!(check_record(&forgery.signed()).says("too early").code, 1);
}

#[test]
fn the_shell_checker_wants_one_id_and_one_salt_for_each_player_before_the_genesis() {
    let club = Club::new();
    let record = club.skirmish().record();
    let salt = format!("Salt: 2 phrase {}", sha("more"));
    let commit = format!("Commit: 1 {}", sha("more"));
    for (before, entry, words) in [
        ("Throw: 1", &*salt, "between commitment and genesis"),
        ("Throw: 1", &commit, "between commitment and genesis"),
        ("Commitment:", &salt, "between commitment and genesis"),
        ("Genesis:", &salt, "each player must have one salt"),
        ("Genesis:", &commit, "each player must have one salt"),
        ("Commitment:", "Invited: 3 opponent 0", "each player must have one salt"),
        ("Commitment:", "Dice: sealed", "each player must have one salt"),
        ("Commitment:", "Game: zzz999", "has an ID already"),
        ("Genesis:", "Game: zzz999", "above the commitment"),
    ] {
        let mut forgery = Forgery::of(&club, &record);
        forgery.entries.insert(forgery.find(before), entry.to_owned());
        assert_eq!(check_record(&forgery.signed()).says("FAILS").says(words).code, 1);
        assert_eq!(run_on("audit", forgery.signed()).code, 1);
    }
    let mut forgery = Forgery::of(&club, &record);
    forgery.entries.remove(forgery.find("Salt: 2"));
    assert_eq!(check_record(&forgery.signed()).says("each player must have one salt").code, 1);
}
