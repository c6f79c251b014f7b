//! Runs `grammar/free.examples`.

use crate::dice::TableDice;
use crate::free::{self, Act, FreeGame, Reader};
use crate::notation::Diagnostic;
use crate::report;
use crate::rules::Seat;
use crate::tests::{assert_well_worded, play};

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
        let checked = free::check(&after, Seat(0), &written_act.act, &[])
            .map_err(|it| Diagnostic::at(mail, written_act.source, it))?;
        assert_eq!(
            Act::parse(&checked.to_string()).as_ref(),
            Some(&checked.act),
            "{mail:?} reads back from the record"
        );
        spelt.push(checked.to_string());
        free::apply(&mut after, checked, &mut TableDice::new(&[]));
    }
    Ok(spelt)
}

#[test]
fn an_umpires_mail_reads_as_its_examples() {
    let game = game();
    let wrong = examples().filter_map(|(written, meant)| {
        let found =
            read(&game, &written).map(|acts| acts.join(" ; ").replace("\\n\\n", "\\n")).unwrap_or_else(|diagnostic| {
                assert_well_worded(&report::message(&diagnostic));
                format!("refused {}", diagnostic.reason.key.rsplit('.').next().unwrap())
            });
        (found != meant).then(|| format!("{written:?} gives {found}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}
