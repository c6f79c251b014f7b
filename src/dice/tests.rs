//! The scheme against its published vectors, and the fairness of its faces.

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

    let genesis = seed_derivation::genesis(v["game"].as_str().unwrap(), &[chain.commitment()], &salts);
    assert_eq!(genesis, digest(&v["genesis"]));

    let throws = v["throws"].as_array().unwrap();
    assert_eq!(throws.len(), 2);
    for throw in throws {
        let n = throw["n"].as_u64().unwrap() as u32;
        let link = chain.link(n).unwrap();
        assert_eq!(link, digest(&throw["link"]));
        assert_faces(seed_derivation::throw(genesis, n, &[link]), throw);
    }
}

#[test]
fn a_seeded_file_follows_its_vector() {
    let v = &vectors()["file_seed"];
    assert_faces(seed_derivation::from_text(1, v["text"].as_str().unwrap()), v);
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
fn dice_that_are_not_thrown_ask_for_no_seed() {
    let mut asked = 0;
    let mut seed = || {
        asked += 1;
        Digest::default()
    };
    assert!(LazyDice::new(&mut seed).fallen().is_empty());
    let mut dice = LazyDice::new(&mut seed);
    dice.roll(6);
    dice.roll(20);
    assert_eq!(dice.fallen().len(), 2);
    assert_eq!(asked, 1);
}

#[test]
fn every_face_is_as_likely_as_any_other() {
    const THROWS: u32 = 6_000;
    const DICE: u32 = 20;
    // Chi-squared at 0.1% and 99.9%, for one degree of freedom fewer than the sides.
    let limits =
        [(2, 0.000_001_6, 10.83), (6, 0.21, 20.52), (10, 1.15, 27.88), (20, 5.41, 43.82), (100, 61.14, 148.23)];
    for (sides, low, high) in limits {
        let mut counts = vec![0.0; sides.into()];
        for n in 1..=THROWS {
            let mut stream =
                Stream::new(seed_derivation::throw(Digest::of("uniform"), n, &[Digest::of(n.to_string())]));
            for _ in 0..DICE {
                counts[usize::from(stream.roll(sides) - 1)] += 1.0;
            }
        }
        let expected = f64::from(THROWS * DICE) / f64::from(sides);
        let chi_squared: f64 = counts.iter().map(|count: &f64| (count - expected).powi(2) / expected).sum();
        assert!((low..high).contains(&chi_squared), "d{sides}: {chi_squared}");
    }
}

#[test]
fn hex_is_read_and_written_as_the_hex_crate_does() {
    for byte in 0..=u8::MAX {
        assert_eq!(Digest([byte; 32]).to_string(), hex::encode([byte; 32]));
        for place in [0, 63] {
            let mut text = "9".repeat(63);
            text.insert(place, char::from(byte));
            assert_eq!(text.parse().ok().map(|digest: Digest| digest.0.to_vec()), hex::decode(&text).ok(), "{text}");
        }
    }
    assert!(["", &"9".repeat(62), &"9".repeat(66)].iter().all(|text| text.parse::<Digest>().is_err()));
}
