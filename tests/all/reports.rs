//! `galloper report`, and an operator's own wording.

use std::fs;
use std::path::Path;

use crate::support::{ANN, BOB, Club, Draft, Match, in_project, run, run_on};

const SHORT: &str = "Rules: battle\nWhite: Ann\nBlack: Bob\ne2-e3\ne7-e6\nd2-d3\nblack: resign\n";

fn write(folder: &Path, name: &str, text: &str) -> std::path::PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn a_game_resigned_after_three_moves_gets_three_sentences() {
    let folder = tempfile::tempdir().unwrap();
    let article = run(&[&"report", &"--json", &write(folder.path(), "short.txt", SHORT)]).ok().json();
    let told = "Ann and Bob met with 16 pieces a side. Between them they gave three orders, and no harm was done on \
                either side. Bob then resigned, and there is no more to be said.";
    assert_eq!(article["body"], serde_json::json!([{"kind": "paragraph", "text": told}]));
    assert_eq!(article["lessons"], serde_json::json!([]));
}

#[test]
fn the_readme_shows_an_article_as_it_is_written_today() {
    let readme = fs::read_to_string(in_project("README.md")).unwrap();
    let shown = readme.split("```text\n").find(|block| block.starts_with("== ")).unwrap().split("```").next().unwrap();
    let reports = fs::read_dir(in_project("archive")).unwrap().map(|entry| entry.unwrap().path().join("report.txt"));
    assert!(reports.filter_map(|path| fs::read_to_string(path).ok()).any(|report| report == shown));
}

#[test]
fn an_operator_may_change_one_phrase_and_keep_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let game = write(folder.path(), "short.txt", SHORT);
    let own = folder.path().join("own");
    run(&[&"templates", &own]).ok();
    run(&[&"--templates", &own, &"report", &game]).ok().says("no more to be said");
    run(&[&"templates", &own]).fails(2, "not empty");

    fs::remove_dir_all(&own).unwrap();
    write(
        &own,
        "mine.toml",
        "[battle.article.brief.end]\r\nresignation = '{{ B }} {{ phrase(\"mine.quit\") }}'\r\n[mine]\r\nquit = 'went home'",
    );
    write(&own, "mine.toml~", "{% left by an editor");
    run(&[&"report", &"--templates", &own, &game]).ok().says("Bob went home.").says("16 pieces");

    // This one compiles, but cannot be filled in.
    write(&own, "mine.toml", "article.brief.end.resignation = '{{ nobody }} went home'");
    run(&[&"report", &"--templates", &own, &game]).ok().says("Bob then resigned");
}

#[test]
fn a_broken_template_is_reported_at_start_up_with_its_line() {
    let cases = [
        ("letters/help.txt", "One\n\n{% if %}\n", "letters/help.txt:3:1: the template letters/help.txt is broken"),
        ("a.toml", "[article]\n\nlosses = '''\nfine\n{{ 1 + }}\n'''", "a.toml:5:1: the template article.losses"),
        ("a.toml", "[article]\nlosses = [\n'fine',\n'{% endif %}',\n]", "a.toml:4:1: the template article.losses"),
        ("a.toml", "\nlosses = 'unclosed", "a.toml:2:1: this is not TOML"),
        ("a.toml", "[article]\nlosses = 3", "a.toml:2:1: article.losses must be a text"),
        (
            "a.toml",
            "[article]\nloses = 'x'",
            "a.toml:2:1: nothing would ever use a template called article.loses; did you mean article.losses?",
        ),
        ("letters/halp.txt", "x", "did you mean letters/help.txt?"),
    ];
    for (name, text, complaint) in cases {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), name, text);
        run(&[&"--templates", &folder.path(), &"report", &"no-such-file"]).fails(2, complaint);
    }
    run(&[&"--templates", &"no-such-folder", &"report", &"-"]).fails(2, "no-such-folder: the templates cannot be read");
}

/// The words of a text, however it is wrapped.
fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn names_given_by_mail_are_signed_and_both_players_get_the_article_that_the_record_gives() {
    let club = Club::new();
    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war")));
    let [early] = club.send(ann.reply("name army Too Soon"));
    early.expect("refusal", "accept the invitation first");
    let [_] = club.send(ann.reply("accept\nname commander <script>\nName my army The Host of Logres"));
    let mut game = Match { club: &club, latest: club.send::<2>(bob.reply("accept")).to_vec() };
    let white = usize::from(!game.latest[0].says("You command White"));
    game.write(0, "name j7 Nobody")[0].expect("refusal", "once they are deployed");
    game.write(white, "deploy horse j7");
    game.write(1 - white, "deploy horse j12");
    let square = ["j7", "j12"][white];
    let named = game.write(0, &format!("name {square} Sir Kay"));
    assert!(named.len() == 1 && named[0].says("Sir Kay"));
    if !game.latest[0].is_waiting {
        game.write(1, ["j12-l12", "j7-l7"][white]);
    }
    game.write(0, &format!("{square}-{}", ["j5", "j14"][white]))[1].expect("report", "<script>'s horseman Sir Kay");
    game.write(1, "resign");

    let record = game.record();
    assert!(record.contains("Named: 1 army \"The Host of Logres\"") && game.audit()["valid"] == true);
    let article = words(&run_on("report", &record).ok().says("The Host of Logres").out);
    for mail in &game.latest {
        assert!(words(&mail.text).contains(&article), "{}", mail.text);
        assert!(!mail.html.contains("<script>") && mail.html.contains("&lt;script&gt;"));
    }
}

#[test]
fn the_article_tells_of_an_adjudication() {
    let club = Club::new();
    let game = club.skirmish();
    club.operate(&["end", &game.latest[0].game, "--winner", "black", "--reason", "White has emigrated"]).ok();
    let mails = club.serve();
    assert_eq!(mails.len(), 2);
    for text in mails.iter().map(|mail| &mail.text).chain([&run_on("report", game.record()).ok().out]) {
        assert!(words(text).contains("stopped the game and awarded it to"), "{text}");
        assert!(words(text).contains("giving as the reason \"White has emigrated\""), "{text}");
    }
}

#[test]
fn the_judge_takes_its_wording_from_the_configuration_and_will_not_start_with_a_broken_template() {
    let club = Club::new();
    let config = fs::read_to_string(club.config()).unwrap();
    fs::write(club.config(), format!("templates = \"wording\"\n{config}")).unwrap();
    write(&club.path("wording"), "letters/help.txt", "Ask at the bar.");
    let [help] = club.send(Draft::new(ANN, "help"));
    help.expect("help", "Ask at the bar.");

    write(&club.path("wording"), "letters/help.txt", "Ask\n{% at the bar %}");
    club.operate(&["serve", "--once"]).fails(2, "wording/letters/help.txt:2:1:");
    club.operate(&["doctor"]).fails(2, "wording/letters/help.txt:2:1:");
    club.operate(&["status"]).ok();
}
