//! Random games, in which every secret has a word of its own and a list of those who may read it.

use std::collections::BTreeSet;

use super::{EVERYBODY, Party, everything_in, name_of};
use crate::dice::Digest;
use crate::tests::SeededRng;

const ADDRESSEES: [(&str, &[&str]); 7] = [
    ("Blue", &["bob", "cy"]),
    ("Red", &["di", "ed"]),
    ("Ney", &["bob"]),
    ("red-2", &["ed"]),
    ("di@club.test", &["di"]),
    ("Reille and Red", &["cy", "di", "ed"]),
    ("all", &["bob", "cy", "di", "ed"]),
];

struct Secret {
    word: String,
    readers: Vec<&'static str>,
    /// A courier's is nobody's but the umpire's before this turn.
    from_turn: u32,
}

#[test]
fn until_the_end_nobody_is_shown_what_is_anothers_or_a_link_of_a_secret_throw() {
    for seed in 0..3 {
        let party = Party::with_an_umpire("");
        let mut luck = SeededRng::new(seed);
        for name in super::EVERYBODY {
            party.write(name, "publish");
        }
        let watch = format!("watch {}", party.club.game().id());
        party.write("fay", &watch);
        party.write("fay", &watch).to("fay").expect("gallery", "You are watching");
        let mut secrets = Vec::<Secret>::new();
        let mut shown = String::new();
        let mut reached = BTreeSet::new();
        party.write("ann", "unit Scouts: Blue\nsecret roll d6 Rain?");

        for step in 0..45 {
            let outline = party.club.game().ledger.state().free().unwrap().outline();
            let turn = outline["turn"].as_u64().unwrap() as u32;
            let is_ordering = outline["is_ordering"] == true;
            let word = format!("zq{step}x");
            let player = *luck.pick(&EVERYBODY[1..]);
            let &(whom, readers) = luck.pick(&ADDRESSEES);
            let due = turn + 2 - u32::from(is_ordering);
            let (writer, text, readers, from_turn) = match luck.below(14) {
                0 => ("ann", format!("To {whom}: {word}"), readers, 0),
                1 => ("ann", format!("Brief {whom}: {word}"), readers, 0),
                2 => ("ann", format!("To {whom} in 1 turn: {word}"), readers, due),
                3 => ("ann", format!("Truth: {word}"), &[][..], 0),
                4 => (
                    "ann",
                    format!("unit {word}: Blue\nshow {word} to {whom} as: called Dust\nhide {word} from all"),
                    &[][..],
                    0,
                ),
                5 => ("ann", format!("unit U{step}: Red; at {word}\nshow U{step} to {whom}"), readers, 0),
                6 => (
                    "ann",
                    format!("secret table t d2: 1 {word}; 2 {word}\nsecret roll t\noverride secret 1: {word}"),
                    &[][..],
                    0,
                ),
                7 => ("ann", format!("send {word}.png to {whom}\nroll d6 Stand? 1-3 no; else yes"), readers, 0),
                8 | 9 => ("ann", if is_ordering { "close orders" } else { "next turn" }.to_owned(), &[][..], 0),
                10 => (player, "board\nmoves\nrecord\nluck\nhelp\ngames\ndispute 1".to_owned(), &[][..], 0),
                11 => (player, format!("Question: {word}"), &[player][..], 0),
                _ => (player, format!("say {word}\nresign"), &[player][..], 0),
            };
            let name = format!("{word}.png");
            let files = Vec::from_iter(text.starts_with("send").then_some((&*name, word.as_bytes())));
            let post = party.send(writer, &text, &files);
            assert!(post.0.iter().all(|mail| mail.kind != "refusal" || text.starts_with("board")), "{text}: {post:#?}");
            if text.contains(&word) {
                secrets.push(Secret { word, readers: readers.to_vec(), from_turn });
            }

            let turn = party.club.game().ledger.state().free().unwrap().turn_number();
            let exported = ("anybody", party.club.record());
            for (reader, seen) in post.0.iter().map(|mail| (name_of(mail), everything_in(mail))).chain([exported]) {
                for Secret { word, readers, from_turn } in secrets.iter().filter(|it| seen.contains(&it.word)) {
                    let is_his =
                        reader == "ann" || readers.contains(&reader) || (readers.len() == 4 && *from_turn == 0);
                    assert!(
                        is_his && (reader == "ann" || turn >= *from_turn),
                        "{reader} has {word}, from {text:?}:\n{seen}"
                    );
                    reached.insert((word.clone(), reader.to_owned()));
                }
                shown += &seen;
            }
        }

        let turn = party.club.game().ledger.state().free().unwrap().turn_number();
        for Secret { word, readers, .. } in secrets.iter().filter(|secret| turn >= secret.from_turn) {
            assert!(readers.iter().all(|it| reached.contains(&(word.clone(), (*it).to_owned()))), "{word} went astray");
        }
        let closing = party.write("ann", "end game");
        for reader in EVERYBODY.into_iter().chain(["fay"]) {
            let seen = everything_in(closing.to(reader)).replace("\n  ", " ");
            assert!(secrets.iter().all(|secret| seen.contains(&secret.word)), "{reader} is not told everything");
        }
        // A nonce would let a short secret be guessed, and any link gives away all before it.
        let audit = party.audit();
        let record = party.club.record().replace("\n  ", " ");
        assert!(!audit.secret_throws.is_empty());
        let mut nonces = record.lines().filter(|line| line.starts_with("Opened:")).map(|line| &line[line.len() - 64..]);
        assert!(nonces.all(|nonce| !shown.contains(nonce)));
        let commitment = audit.ledger.unwrap().opening().secret_commitment.unwrap();
        let hashes: BTreeSet<_> = shown.split(|c: char| !c.is_ascii_hexdigit()).filter(|it| it.len() == 64).collect();
        for hash in hashes.into_iter().map(|hash| hash.parse::<Digest>().unwrap()) {
            let mut below = std::iter::successors(Some(hash), |link| Some(link.previous_link())).skip(1).take(100);
            assert!(below.all(|link| link != commitment), "{hash} is a secret link");
        }
    }
}
