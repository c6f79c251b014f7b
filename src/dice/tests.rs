use serde_json::Value;

use super::*;

fn vectors() -> Value {
    serde_json::from_str(include_str!("../../tests/cases/dice.json")).unwrap()
}

fn digest(value: &Value) -> Digest {
    value.as_str().unwrap().parse().unwrap()
}

fn assert_faces(seed: Digest, vector: &Value) {
    assert_eq!(seed, digest(&vector["seed"]));
    for sides in [2, 6, 20, 100] {
        let mut stream = Stream::new(seed);
        let faces: Vec<_> = (0..40).map(|_| stream.roll(sides).to_string()).collect();
        assert_eq!(faces.join(" "), vector[format!("d{sides}")], "d{sides}");
    }
}

#[test]
fn a_game_follows_the_vectors_from_commitment_to_faces() {
    let v = vectors();
    let chain = Chain::new(digest(&v["link_10000"]));
    assert_eq!(chain.commitment(), digest(&v["commitment"]));

    let phrases = v["salted_with"].as_array().unwrap();
    let salts: Vec<_> = phrases.iter().map(|phrase| Digest::of(phrase.as_str().unwrap())).collect();
    assert_eq!(serde_json::json!(salts), v["salts"]);

    let genesis = seed::genesis(v["game"].as_str().unwrap(), &[chain.commitment()], &salts);
    assert_eq!(genesis, digest(&v["genesis"]));

    let throws = v["throws"].as_array().unwrap();
    assert_eq!(throws.len(), 2);
    for throw in throws {
        let n = throw["n"].as_u64().unwrap() as u32;
        let link = chain.link(n).unwrap();
        assert_eq!(link, digest(&throw["link"]));
        assert_faces(seed::throw(genesis, n, &[link]), throw);
    }
}

#[test]
fn a_seeded_file_follows_its_vector() {
    let v = &vectors()["file_seed"];
    assert_faces(seed::from_text(1, v["text"].as_str().unwrap()), v);
}

#[test]
fn each_link_hashes_to_the_one_before_and_the_chain_ends() {
    let last = Digest::of("last");
    let chain = Chain::new(last);
    for n in [1, 2, 499, 500, 501, 9_999, 10_000] {
        assert_eq!(chain.link(n).unwrap().previous_link(), chain.link(n - 1).unwrap(), "link {n}");
    }
    assert_eq!(chain.link(CHAIN_LENGTH), Some(last));
    assert_eq!(chain.link(CHAIN_LENGTH + 1), None);
}

#[test]
fn a_cup_that_is_not_thrown_asks_for_no_seed() {
    let mut asked = 0;
    let mut seed = || {
        asked += 1;
        Digest::default()
    };
    assert!(Cup::new(&mut seed).fallen().is_empty());
    let mut cup = Cup::new(&mut seed);
    cup.roll(6);
    cup.roll(20);
    assert_eq!(cup.fallen().len(), 2);
    assert_eq!(asked, 1);
}
