//! The manuals, man pages and completions that the binary has built in; and many files or mails at once.

use std::fs;
use std::process::Command;

use crate::support::{Club, Draft, finish, galloper, in_project, run};

fn commands() -> Vec<String> {
    let help = run(&[&"-h"]).ok().out;
    let lines = help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
}

#[test]
fn every_rule_set_is_listed_and_has_its_manual() {
    let names = run(&[&"rules"]).ok().out;
    assert!(names.lines().any(|name| name == "battle"));
    for name in names.lines() {
        assert!(run(&[&"rules", &name]).ok().out.starts_with("# "), "{name}");
    }
    run(&[&"rules", &"batle"]).fails(2, "battle");
}

#[test]
fn bash_completes_commands_and_options_and_other_shells_have_scripts() {
    let script = run(&[&"completions", &"bash"]).ok().out;
    for (words, expected) in [("adj", "adjudicate"), ("audit --se", "--sent")] {
        let ask = format!(
            "{script}\nCOMP_WORDS=(galloper {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n\
             _galloper galloper \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[@]}}\""
        );
        assert_eq!(finish(&mut Command::new("bash"), ask.as_bytes()).ok().out.trim(), expected);
    }
    for shell in ["zsh", "fish"] {
        run(&[&"completions", &shell]).ok().says("adjudicate");
    }
    run(&[&"completions", &"csh"]).fails(2, "bash");
}

#[test]
fn every_command_has_a_man_page() {
    let folder = tempfile::tempdir().unwrap();
    let pages = folder.path().join("man1");
    run(&[&"man", &pages]).ok();
    let main = run(&[&"man"]).ok().says("Exit codes").out;
    let commands = commands();
    assert!(commands.len() > 20);
    for name in commands {
        assert!(main.contains(&format!("galloper\\-{name}(1)")), "{name}");
        assert!(fs::read_to_string(pages.join(format!("galloper-{name}.1"))).unwrap().contains(".SH SYNOPSIS"));
    }
    run(&[&"man", &pages.join("galloper.1")]).fails(2, "cannot be written");
}

#[test]
fn records_that_are_audited_on_several_cores_are_told_of_in_their_order() {
    let files = ["archive/battle/record.txt", "no-such-file", "README.md", "archive/range-bands/record.txt"];
    let audit = |files: &[&str], threads| {
        let mut command = galloper(&[&"audit"]);
        finish(command.args(files).current_dir(in_project("")).env("RAYON_NUM_THREADS", threads), b"")
    };
    let alone = files.map(|file| audit(&[file], "1"));
    let together = audit(&files, "3");
    assert_eq!(together.out, alone.iter().map(|run| &*run.out).collect::<String>());
    assert_eq!(together.err, alone.iter().map(|run| &*run.err).collect::<String>());
    assert_eq!((alone.map(|run| run.code), together.code), ([0, 2, 1, 0], 2));
}

/// The answers to one round of mail are sent while the next is judged.
#[test]
fn a_full_mailbox_is_answered_once_and_in_order() {
    let club = Club::new();
    let writers: Vec<_> = (0..80).map(|n| format!("p{n}@club.test")).collect();
    for from in &writers {
        club.post_draft(&Draft::new(from, "games"));
    }
    assert_eq!(club.serve().into_iter().map(|mail| mail.to).collect::<Vec<_>>(), writers);
    assert!(club.serve().is_empty());
}
