//! The board as a picture: in the mail, and from `galloper board`.

use std::fs;

use mail_parser::{MessageParser, MimeHeaders};
use tiny_skia::Pixmap;

use crate::support::{ANN, BOB, Club, Draft, Letter, in_project, run, run_on};

const LIGHT: [u8; 3] = [0xff, 0xfd, 0xf5];
const DARK: [u8; 3] = [0x23, 0x25, 0x2d];
const YELLOW: [u8; 3] = [0xff, 0xdf, 0x4d];
const BLUE: [u8; 3] = [0x12, 0x4f, 0xc4];
const RED: [u8; 3] = [0xc4, 0x16, 0x1c];

struct Image(Vec<[u8; 3]>);

impl Image {
    fn of(png: &[u8]) -> Self {
        let pixmap = Pixmap::decode_png(png).unwrap();
        assert_eq!(pixmap.width(), 720);
        Self(pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect())
    }

    fn has(&self, colour: [u8; 3]) -> bool {
        self.0.contains(&colour)
    }

    /// The percentage of a square that has a colour. Columns and rows count from the top left.
    fn share(&self, files: usize, (column, row): (usize, usize), colour: [u8; 3]) -> usize {
        let size = 648 / files;
        let line = |y: usize| &self.0[(36 + row * size + y) * 720 + 36 + column * size..][..size];
        100 * (0..size).flat_map(line).filter(|pixel| **pixel == colour).count() / (size * size)
    }
}

fn drawn(file: &str, options: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.png");
    run_on(format!("board --out {} {options}", path.display()).trim_end(), file).ok();
    fs::read(path).unwrap()
}

#[track_caller]
fn picture_in(mail: &Letter) -> &[u8] {
    let [(id, png)] = &mail.pictures[..] else { panic!("{} pictures in:\n{}", mail.pictures.len(), mail.text) };
    assert!(mail.html.contains(&format!("src=\"cid:{id}\"")), "{}", mail.html);
    png
}

#[test]
fn every_man_is_drawn_on_his_square_from_either_side() {
    for (rules, files) in [("battle", 8), ("chessboard-war", 18)] {
        let record = fs::read_to_string(in_project(&format!("archive/{rules}/record.txt"))).unwrap();
        let pieces = &run_on("adjudicate --json", &record).ok().json()["pieces"];
        let [white, black] = ["--side white", "--side Black"].map(|side| Image::of(&drawn(&record, side)));
        for (file, rank) in (0..files).flat_map(|file| (0..files).map(move |rank| (file, rank))) {
            let square = format!("{}{}", char::from(b'a' + file as u8), rank + 1);
            let expected = pieces[&square].as_str().map(|man| man == man.to_uppercase());
            for (image, at) in [(&white, (file, files - 1 - rank)), (&black, (files - 1 - file, rank))] {
                let (light, dark) = (image.share(files, at, LIGHT), image.share(files, at, DARK));
                assert_eq!((light + dark > 25).then_some(light > dark), expected, "{rules} {square}");
            }
        }
    }
}

#[test]
fn the_last_move_and_its_casualty_are_marked_and_older_ones_are_not() {
    let file = "Rules: battle\nf2-f4\nd7-d6\nc2-c5\na7xc5\n";
    let [start, moved, taken] = ["--after 0", "--after 1", ""].map(|when| Image::of(&drawn(file, when)));
    let (f2, f4, a7, c5) = ((5, 6), (5, 4), (0, 1), (2, 3));
    assert!(![YELLOW, BLUE, RED].into_iter().any(|colour| start.has(colour)));
    assert!(moved.share(8, f2, YELLOW) > 80 && moved.share(8, f4, YELLOW) > 20 && moved.has(BLUE) && !moved.has(RED));
    assert!(taken.share(8, f2, YELLOW) == 0 && taken.share(8, a7, YELLOW) > 80 && taken.share(8, c5, RED) > 2);
}

#[test]
fn a_board_is_ascii_unless_a_picture_is_asked_for() {
    let file = "Rules: battle\nf2-f4\n";
    let ascii = run_on("board", file).ok().says("a b c d e f g h").says("[I]").says("Capitals are White").out;
    assert!(run_on("adjudicate", file).ok().out.contains(&ascii));
    run_on("board --side black", file).ok().says("h g f e d c b a");
    let svg = run_on("board --format svg", file).ok().out;
    assert!(svg.starts_with("<svg xmlns=") && svg.contains("<title>Battle: "), "{svg}");

    run_on("board --side green", file).fails(2, "give --side white or black");
    run_on("board --after 2", file).fails(2, "give --after 0 to 1");
    run_on("board --out /dev/null/a.png", file).fails(2, "cannot be written");
    run_on("board --out board.jpg", file).fails(2, "--format");
    run_on("board", "Rules: battle\nf2-f8\n").fails(1, ":2:4:");
    run(&[&"board", &"no-such-file"]).fails(2, "no-such-file");
}

#[test]
fn a_report_of_every_game_shows_the_readers_board_and_loads_nothing() {
    for rules in ["chessboard-war", "battle", "naval", "range-bands", "junior-general", "charge", "hundred-years"] {
        let club = Club::new();
        let game = club.begin(rules);
        for (mail, side) in game.latest.iter().zip(["--side white", "--side black"]) {
            assert!(picture_in(mail) == drawn(&game.record(), side), "{rules} {side}");
            assert!(!mail.html.contains("http") && mail.html.matches("src=").count() == 1, "{}", mail.html);
            let ascii = run_on(&format!("board {side}"), game.record()).ok().out;
            let grid = ascii.split("\n\n").next().unwrap();
            assert!(
                mail.text.contains(grid) && mail.text.chars().all(|c| c == '\n' || !c.is_control()),
                "{}",
                mail.text
            );
            assert!(mail.html.contains(grid.lines().next().unwrap().trim()), "{}", mail.html);

            let parts = MessageParser::default().parse(&mail.raw).unwrap().parts;
            let kinds: Vec<_> = parts.iter().filter_map(|part| part.content_type()?.subtype()).collect();
            assert_eq!(kinds, ["alternative", "plain", "related", "html", "png"]);
        }
    }
}

#[test]
fn the_closing_mail_has_a_picture_for_each_board_and_still_encloses_the_record() {
    let club = Club::new();
    let mut game = club.begin("battle");
    let record = fs::read_to_string(in_project("archive/battle/record.txt")).unwrap();
    let orders = record.lines().filter_map(|line| line.strip_prefix("white: ").or(line.strip_prefix("black: ")));
    game.play(&orders.take(16).collect::<Vec<_>>().join(" "));
    let closing = &game.write(0, "resign")[1];
    let shown: Vec<_> = closing.html.split("src=\"cid:").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(shown.len() >= 2 && shown.iter().all(|id| closing.pictures.iter().any(|(own, _)| own == id)), "{shown:?}");
    assert_eq!(closing.attachments, [(format!("{}.txt", closing.game), game.record())]);
}

#[test]
fn a_mail_with_no_board_has_no_picture() {
    let club = Club::new();
    let [help] = club.send(Draft::new(ANN, "help"));
    let [_, invitation] = club.send(Draft::new(ANN, &format!("challenge {BOB} battle")));
    for mail in [help, invitation] {
        assert!(mail.pictures.is_empty() && !mail.html.contains("<img") && !mail.raw.contains("related"));
    }
}

#[test]
fn a_sealed_deployment_is_in_its_owners_picture_and_no_other() {
    let pictures = ["deploy foot a1", "deploy horse c7 r7, archer h3"].map(|order| {
        let club = Club::new();
        let mut game = club.begin("chessboard-war");
        game.write(0, order);
        game.write(0, "board");
        game.write(1, "board");
        [
            picture_in(&game.latest[0]).to_vec(),
            picture_in(&game.latest[1]).to_vec(),
            drawn(&game.record(), "--side white"),
        ]
    });
    let is_same = |reader: usize| pictures[0][reader] == pictures[1][reader];
    assert_eq!([0, 1, 2].map(is_same), [false, true, true]);
}
