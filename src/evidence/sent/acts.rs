//! What a player's own mail says in a free game, to be held against the acts that are entered as his.

use super::{Errand, Testimony};
use crate::dice::Digest;
use crate::free::{Act, FreeGame, Reader};
use crate::judge::{blot, take_privacy_lines, text_of};
use crate::notation::MailTexts;
use crate::record::Ledger;
use crate::rules::Seat;

impl Testimony<'_> {
    /// Any token will do for an act, so no mail can gainsay one. Each thing that he wrote serves once.
    pub(super) fn find_act(&mut self, ledger: &Ledger, affair: &FreeGame, seat: Seat, order: &str) {
        let Some(player) = ledger.player_at(seat).filter(|player| self.players.contains(player)) else { return };
        let mut wanted = Act::parse(order).map(|act| act.gists()).unwrap_or_default();
        let is_written = !wanted.is_empty();
        for sent in self.mails.iter_mut().filter(|sent| sent.player == player && sent.prompt <= ledger.head().0) {
            let texts = sent.mail.texts.iter();
            let his = sent.gists.get_or_insert_with(|| texts.flat_map(|texts| gists(texts, affair, seat)).collect());
            wanted.retain(|gist| his.iter().position(|it| it == gist).map(|place| his.remove(place)).is_none());
        }
        match &mut self.errand {
            // A link is given for a roll, and for nothing else.
            Some(Errand { since, confirmed }) if ledger.head().0 >= *since && order.starts_with("roll ") => {
                let typed = |prose: String| match Act::parse(&prose) {
                    Some(act) => act.gists(),
                    None => gists(&MailTexts { prose, ..MailTexts::default() }, affair, seat),
                };
                let mut his: Vec<_> = confirmed.drain(..).flat_map(typed).collect();
                wanted.retain(|gist| his.iter().position(|it| it == gist).map(|place| his.remove(place)).is_none());
                let spelt = his.iter().map(|gist| format!("roll {gist}"));
                confirmed.extend(spelt.filter(|roll| Act::parse(roll).is_some()));
                self.found.missing.extend(wanted.iter().map(|gist| format!("roll {gist}")));
            }
            Some(_) => {}
            None if wanted.is_empty() => self.found.orders += usize::from(is_written),
            None => self.found.missing.push(format!("{}: {order:.60}", ledger.state().name(seat))),
        }
    }
}

/// Each piece of his prose, and each roll. The judge may have read it with his signature, or without.
fn gists(texts: &MailTexts, affair: &FreeGame, seat: Seat) -> Vec<String> {
    let signed = format!("{}\n{}", texts.prose, texts.signature);
    // Records of 0.1.0 have such a line among the prose.
    let trimmed = [&texts.prose, &signed].map(|text| take_privacy_lines(text).0);
    let mut versions = vec![&texts.prose, &signed];
    versions.extend(trimmed.iter().filter(|text| **text != texts.prose && **text != signed));
    let readings = versions.into_iter().map(|text| {
        let is_link = |line: &&str| line.split(' ').any(|word| word.parse::<Digest>().is_ok());
        let text = text.lines().filter(|line| !is_link(line)).collect::<Vec<_>>().join("\n");
        let acts = Reader::new(affair, seat).read(&text, &text).unwrap_or_default();
        let gists = acts.into_iter().flat_map(|mut direction| {
            direction.act.reword(|text| blot(text, false));
            direction.act.gists()
        });
        gists.collect::<Vec<_>>()
    });
    let mut prose: Vec<String> = Vec::new();
    for mut reading in readings {
        reading.retain(|gist| !prose.contains(gist));
        prose.append(&mut reading);
    }
    let tables = texts.attachments.iter().map(text_of).flat_map(|text| {
        let mut reader = Reader::new(affair, seat);
        reader.is_file = true;
        let tables = reader.is_of_tables(&text).then(|| reader.read(&text, &text).ok()).flatten();
        tables.into_iter().flatten().flat_map(|direction| direction.act.gists()).collect::<Vec<_>>()
    });
    prose.into_iter().chain(tables).collect()
}
