//! Runs `grammar/free.examples`.

use crate::dice::TableDice;
use crate::free::{Act, FreeGame, Reader};
use crate::notation::Diagnostic;
use crate::report;
use crate::rules::Seat;
use crate::tests::{Luck, assert_well_worded, play};

fn game() -> FreeGame {
    let sides = "Side: Blue: Ney, Reille\nSide: Red: Duke of Wellington, Duke of Brunswick";
    play(&format!("Rules: umpired\n{sides}\nunit Uhlans: Blue")).state.free().unwrap().clone()
}

fn examples() -> impl Iterator<Item = (String, &'static str)> {
    let lines = include_str!("../../../grammar/free.examples").lines();
    let pairs =
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|it| it.split_once(" => ").unwrap());
    pairs.map(|(written, meant)| (written.replace("\\n", "\n"), meant))
}

fn read(game: &FreeGame, mail: &str) -> Result<Vec<String>, Box<Diagnostic>> {
    let mut after = game.clone();
    let mut spelt = Vec::new();
    for written_act in Reader::new(game, Seat(0)).read(mail, mail)? {
        let deed =
            after.check(Seat(0), &written_act.act, &[]).map_err(|it| Diagnostic::at(mail, written_act.source, it))?;
        assert_eq!(Act::parse(&deed.to_string()).as_ref(), Some(&deed.act), "{mail:?} reads back from the record");
        spelt.push(deed.to_string());
        after.apply(deed, &mut TableDice::new(&[]), &mut Vec::new());
    }
    Ok(spelt)
}

#[test]
fn an_umpires_mail_reads_as_its_examples() {
    let game = game();
    let wrong = examples().filter_map(|(written, meant)| {
        let found =
            read(&game, &written).map(|acts| acts.join(" ; ").replace("\\n\\n", "\\n")).unwrap_or_else(|slip| {
                assert_well_worded(&report::message(&slip));
                format!("refused {}", slip.reason.key.rsplit('.').next().unwrap())
            });
        (found != meant).then(|| format!("{written:?} gives {found}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn mangled_examples_never_panic_and_always_read_back() {
    let game = game();
    let all = examples().map(|(written, _)| written).collect::<Vec<_>>();
    let marks: Vec<char> = "\n ;#\"[]:,.?+-d9\\\u{e9}\u{212a}\u{130}\u{2014}\u{201c}\u{1f3b2}".chars().collect();
    let mut luck = Luck::new("mangle");
    for _ in 0..10_000 {
        let mangled = luck.mangle(&all, &marks);
        if let Err(slip) = read(&game, &mangled) {
            assert!(!report::diagnostic("mail", &slip).contains(report::MISSING), "{mangled:?}");
        }
    }
}
