//! `galloper referee`, and the audit of a player's pasted chat.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::support::{Run, check_record, finish, galloper, run};

struct Referee {
    scratch: tempfile::TempDir,
    /// Each player's side of the chat, as a chat program would export it.
    chats: BTreeMap<String, String>,
}

impl Referee {
    fn opened(words: &str) -> Self {
        let mut referee = Self { scratch: tempfile::tempdir().unwrap(), chats: BTreeMap::new() };
        let opened = finish(galloper(&[&"referee", &"--json", &"new", &referee.folder()]).args(words.split(' ')), b"");
        referee.paste(&opened.ok());
        referee
    }

    fn begun(words: &str) -> Self {
        let mut referee = Self::opened(words);
        for name in referee.chats.clone().keys() {
            referee.pass_on(name, &format!("accept the phrase of {name}")).ok();
        }
        referee
    }

    fn folder(&self) -> PathBuf {
        self.scratch.path().join("game")
    }

    fn pass_on(&mut self, name: &str, text: &str) -> Run {
        let answer = finish(&mut galloper(&[&"referee", &"order", &"--json", &self.folder(), &name]), text.as_bytes());
        *self.chats.entry(name.to_owned()).or_default() += &format!("[31/12/2026, 12:00] {name}: {text}\r\n");
        self.paste(&answer);
        answer
    }

    fn paste(&mut self, printed: &Run) {
        for message in printed.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            let text = message["text"].as_str().unwrap();
            assert!(text.chars().count() <= 2_000 && text.lines().last().unwrap().starts_with("Receipt: "), "{text}");
            assert!(
                message["files"].as_array().unwrap().iter().all(|file| Path::new(file.as_str().unwrap()).is_file())
            );
            let chat = self.chats.entry(message["to"].as_str().unwrap().to_owned()).or_default();
            *chat += &format!("[31/12/2026, 12:01] Referee: {text}").replace('\n', "\r\n");
        }
    }

    fn record(&self) -> String {
        run(&[&"referee", &"record", &self.folder()]).ok().out
    }

    fn audit(&self, chat: &str) -> Run {
        let file = self.scratch.path().join("chat.txt");
        fs::write(&file, chat).unwrap();
        run(&[&"audit", &self.folder().join("record.txt"), &"--receipts", &file])
    }

    fn secret(&self) -> PathBuf {
        self.folder().join("secret.json")
    }
}

#[test]
fn a_hidden_deployment_stays_hidden_and_the_game_audits_from_one_chat_and_is_archived() {
    let mut referee = Referee::opened("chessboard-war skirmish --white Ann --black Bob");
    assert!(referee.chats["Bob"].contains("The referee could still look at the dice"));
    assert_eq!(referee.pass_on("Ann", "accept").says("nobody could guess").never_says("ford at dawn").code, 1);
    referee.pass_on("Ann", "accept the ford\ndeploy horse c7, foot k3").ok();
    referee.pass_on("Bob", "accept two swans").ok().says("board.png");
    assert!(
        !referee.chats["Bob"].contains("k3") && !referee.record().contains("k3") && referee.chats["Ann"].contains("k3")
    );
    referee.pass_on("Bob", "deploy skirmish").ok();
    for name in ["Ann", "Bob"] {
        referee.pass_on(name, "correct: move k3 to k5").ok();
    }
    referee.pass_on("Bob", "resign").ok().says("article.txt");

    let verdict =
        referee.audit(&referee.chats["Bob"]).ok().says("is sound").says("three orders, one throw and one phrase");
    verdict.says("the correction \"move k3 to k5\"");
    let rewrapped =
        textwrap::fill(&referee.chats["Ann"].replace("\r\n", "\n"), textwrap::Options::new(70).break_words(false));
    referee.audit(&rewrapped).ok();
    check_record(&referee.record()).ok();
    let site = referee.scratch.path().join("site");
    run(&[&"archive", &referee.folder().join("record.txt"), &"--out", &site]).ok();
    assert!(fs::read_to_string(site.join("index.html")).unwrap().contains("Ann"));

    let chat = &referee.chats["Bob"];
    referee.audit(&chat[chat.find("two swans").unwrap()..]).not_proved().says("first message is not in this chat");
    referee.audit(&chat[..chat.find("resign").unwrap()]).not_proved().says("last message is not in this chat");
    Referee::opened("battle --white Ann --black Bob").audit(chat).fails(1, "no message in that chat");
}

#[test]
fn sealed_orders_are_told_to_nobody_else_and_an_altered_order_is_caught() {
    let mut referee = Referee::begun("hundred-years --white Ann --black Bob");
    let copy = fs::read(referee.secret()).unwrap();
    referee.pass_on("Ann", "Archers: advance 5.5").ok();
    assert!(!referee.chats["Bob"].contains("5.5"));
    referee.pass_on("Bob", "Crossbows: advance 15").ok();
    let chat = referee.chats["Bob"].clone();
    referee.audit(&chat).ok().says("two orders");
    assert!(!chat.contains("advance 5.5"));
    referee.audit(&chat.replace("phrase: the phrase", "phrase: a phrase")).not_proved().says("a phrase of yours");
    referee.pass_on("Ann", "resign").ok();
    let whole = referee.chats["Bob"].clone();
    referee.audit(&whole).ok();
    referee.audit(&whole.replace("advance 15", "advance 6")).not_proved().says("a message shows the order");

    fs::write(referee.secret(), copy).unwrap();
    referee.pass_on("Ann", "Archers: advance 5.5").ok();
    referee.pass_on("Bob", "Crossbows: advance 1").ok();
    referee.audit(&chat).fails(1, "").says("FAILS its audit");
    referee.pass_on("Bob", "resign").ok();
    referee.audit(&chat).fails(1, "").says("FAILS its audit").says("The judge's. Its key has signed");
}

#[test]
fn at_a_dice_table_a_slip_throws_nothing_and_a_die_thrown_again_is_caught() {
    let mut referee = Referee::begun("dice --white Ann --black Bob --black Cy");
    let (before, copy) = (referee.record(), fs::read(referee.secret()).unwrap());
    assert_eq!(referee.pass_on("Ann", "roll 2d for Kiev").code, 1);
    referee.pass_on("Anne", "roll 2d6 Kiev").fails(2, "did you mean \"Ann\"");
    assert_eq!(referee.pass_on("Ann", "pause").says("for a judge by mail").code, 1);
    assert_eq!(referee.record(), before);

    referee.pass_on("Ann", "roll 2d6 Kiev").ok();
    referee.pass_on("Bob", &"A long account of the advance on Kiev.\n\n".repeat(80)).ok().says("in-full.txt");
    let chat = referee.chats["Cy"].clone();
    referee.audit(&chat).ok().says("one throw");
    referee.audit(&chat.replace("Throw 1: ", "Throw 1: 6 ")).not_proved().says("other faces for throw 1");
    referee.audit(&chat.replacen("  | ", "  | 2", 1)).not_proved().says("another total for roll 1");

    // The next link, for the same roll.
    fs::write(referee.secret(), copy).unwrap();
    for text in ["roll 1d6 weather", "roll 2d6 Kiev", "roll 1d6 supply"] {
        referee.pass_on("Ann", text).ok();
    }
    referee.audit(&chat).fails(1, "").says("FAILS its audit");
}

#[test]
fn an_umpire_keeps_each_sides_secrets() {
    let mut referee = Referee::begun("umpired --side Blue:Ann --side Red:Bob");
    referee.pass_on("Umpire", "To Blue: dust on the Metz road\n\nnext turn").ok();
    referee.pass_on("Ann", "March on Gravelotte").ok();
    referee.pass_on("Umpire", "roll 2d6 the weather").ok();
    referee.pass_on("Umpire", "history").ok();
    referee.audit(&referee.chats["Umpire"]).ok();
    let bobs = &referee.chats["Bob"];
    assert!(
        !bobs.contains("Metz") && !bobs.contains("Gravelotte") && referee.chats["Umpire"].contains("Metz"),
        "{bobs}"
    );
    referee.pass_on("Umpire", "end game").ok();
    referee.audit(&referee.chats["Bob"]).ok().says("Every secret is opened");
    referee.audit(&referee.chats["Umpire"]).ok();
}

#[test]
fn a_guess_is_confirmed_and_a_game_moves_in_from_a_file() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("night.txt");
    fs::write(&file, "Rules: battle\nd2-d4\n").unwrap();
    let mut referee = Referee::begun(&format!("battle --white Ann --black Bob --from {}", file.display()));
    assert_eq!(referee.pass_on("Bob", "resgin").code, 1);
    referee.pass_on("Bob", "yes").ok().says("Order 2 (black)");
    referee.audit(&referee.chats["Ann"]).ok().says("before the game was moved here");

    let new = |words: &str| finish(galloper(&[&"referee", &"new", &referee.folder()]).args(words.split(' ')), b"");
    new("battle --white Ann --black Bob").fails(2, "has a game in it already");
    new("battle --white Ann --black ann").fails(2, "two players are called");
    new("naval sealed --white Ann --black Bob").fails(2, "no sealed dice");
    run(&[&"referee", &"show", &scratch.path()]).fails(2, "no refereed game");
}

#[test]
fn a_command_that_is_killed_has_done_all_of_its_work_or_none() {
    let mut referee = Referee::begun("dice --white Ann --black Bob");
    for wait in 0..12 {
        let throws = referee.record().matches("\nThrow:").count();
        let mut command: Command = galloper(&[&"referee", &"order", &referee.folder(), &"Ann", &"roll 2d6 Kiev"]);
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(wait * wait * 2));
        child.kill().unwrap();
        child.wait().unwrap();
        let shown = run(&[&"referee", &"show", &"--json", &referee.folder()]).ok();
        referee.paste(&shown);
        let thrown = referee.record().matches("\nThrow:").count();
        assert!(thrown == throws || (thrown == throws + 1 && shown.out.contains(&format!("Throw {thrown}:"))));
    }
    referee.audit(&referee.chats["Bob"]).ok();
}
