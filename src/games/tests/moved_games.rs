//! A game that comes to the judge in a file.

use crate::engine::registry;
use crate::record::Audit;
use crate::rules::Detail;
use crate::testing::{ANN, BOB, Club, Letter};
use crate::tests::{SeededRng, fields, play};

fn challenge(club: &Club, terms: &str, file: &str) -> Vec<Letter> {
    club.exchange(&club.next_mail(ANN, &format!("challenge {BOB} {terms}")).attach("game.txt", file))
}

fn moved(rules: &str, file: &str) -> Club {
    let club = Club::seeded();
    challenge(&club, &format!("{rules} as white"), file)[0].expect("invitation", "The game began elsewhere");
    club.write(0, "accept the ford");
    club.write(1, "accept two swans");
    club
}

#[test]
fn a_file_and_then_its_record_go_on_from_the_same_position() {
    for rules in registry::judged() {
        let mut random = SeededRng::new(rules.name);
        let mut file = format!("Rules: {}\nSeed: moving\n", rules.name);
        for _ in 0..6 {
            let state = play(&file).state;
            let seat = state.waiting().first().unwrap();
            file +=
                &format!("{}: {}\n", state.name(seat), state.judged().unwrap().advise(seat, &mut random.0).unwrap());
        }
        let first = moved(rules.name, &file);
        assert_eq!(fields(&first.record()), fields(&file));
        assert!(first.record().contains("\nMoved: from a file\n") && !first.record().contains("moving"));
        first.play_on();
        first.play_on();

        let second = moved(rules.name, &first.record());
        assert_eq!(fields(&second.record()), fields(&first.record()));
        assert!(second.record().contains(&format!("\nMoved: from game {}\n", first.game().id())));
        second.play_on();
        assert!(Audit::of(&second.record(), None, Detail::Rulings).error.is_none());
    }
}

#[test]
fn outcomes_and_corrections_move_with_it() {
    let file = "Rules: chessboard-war\nFirst: white\nPlace: white horse c3, foot a1\nPlace: black foot c5 r9\n\
                c3xc5 kills\ncorrect: move a1 to a4\n";
    assert_eq!(fields(&moved("chessboard-war", file).record()), fields(file));
}

#[test]
fn a_game_that_cannot_move_says_why() {
    let battle = "Rules: battle\nd2-d4\n";
    for (terms, file, words) in [
        ("battle", battle, "say which side"),
        ("naval as white", battle, "the attached game is of battle"),
        ("battle as white double", battle, "keeps its own terms"),
        ("battle as white", "Rules: battle\nd2-d4\nblack: resign\n", "that game is over"),
        ("battle as white", "Rules: battle\nd2-d4\nd4-d5\n", "line 3 of the file"),
        ("hundred-years as white", "Rules: hundred-years\nwhite: continue\n", "middle of a sealed turn"),
        ("chessboard-war as white", "Rules: chessboard-war\ndeploy arthur\ndeploy modred\n", "how its dice fell"),
    ] {
        let letter = challenge(&Club::seeded(), terms, file).remove(0);
        assert!(letter.kind == "refusal" && letter.one_line().to_lowercase().contains(words), "{}", letter.text);
    }
}
