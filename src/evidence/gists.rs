//! What a player's own mail says in a free game, to be held against the acts that are entered as his.

use crate::judge::blot;
use crate::notation::Texts;
use crate::rules::Seat;
use crate::rules::free::{Affair, Reader};

/// Each piece of his prose, and each roll. The judge may have read it with his signature, or without.
pub fn gists(texts: &Texts, affair: &Affair, seat: Seat) -> Vec<String> {
    let signed = format!("{}\n{}", texts.prose, texts.signature);
    let mut readings = [&texts.prose, &signed].map(|text| {
        let is_link = |line: &&str| line.split(' ').any(|word| word.parse::<crate::dice::Digest>().is_ok());
        let text = text.lines().filter(|line| !is_link(line)).collect::<Vec<_>>().join("\n");
        let acts = Reader::new(affair, seat).read(&text, &text).unwrap_or_default();
        let gists = acts.into_iter().flat_map(|mut direction| {
            direction.act.reword(|text| blot(text, false));
            direction.act.gists()
        });
        gists.collect::<Vec<_>>()
    });
    let [unsigned, signed] = &mut readings;
    signed.retain(|gist| !unsigned.contains(gist));
    readings.concat()
}
