//! The judge's side of a free game: it keeps what is behind the screen, and gives each reader his share.

mod missive;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(super) use self::missive::{Missive, is_all_commands};
pub use self::missive::{take_privacy_lines, text_of};
use super::sitting::links;
use super::{Game, Pass, Token, Topic, TurnReport};
use crate::dice::{Chain, Digest};
use crate::free::{Act, FreeGame};
use crate::notation::{Address, Attachment};
use crate::reason::Reason;
use crate::record::{Backstage, Pending, SecretEntry, Step};
use crate::rules::{Conduct, Seat};

/// Stored as it stands, so a field that is added needs a default.
#[derive(Serialize, Deserialize)]
pub(super) struct Screen {
    chain: Chain,
    /// One for each secret in the record, in its order.
    confidences: Vec<SecretEntry>,
}

/// All that one letter tells its reader of a free game, beyond what anybody may know.
#[derive(Clone, Default, Serialize)]
pub struct Packet {
    pub passages: Vec<Value>,
    pub situation: Value,
    pub recital: Recital,
    /// What the judge made of his own mail.
    pub remarks: Remarks,
    #[serde(skip)]
    pub files: Vec<Attachment>,
}

/// How far back a letter goes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Recital {
    #[default]
    News,
    /// This turn and the last, with his briefing.
    Situation,
    History,
}

#[derive(Clone, Default, Serialize)]
pub struct Remarks {
    /// Lines of his prose that would have been commands in a mail of their own.
    pub look_alikes: Vec<String>,
    /// His orders answered an earlier turn, and so were passed on as a message.
    pub was_stale: bool,
    /// The umpire's attachments that he sent to nobody.
    pub unsent: Vec<String>,
    /// How many lines were taken for his signature.
    pub left_out: Option<usize>,
    /// His note speaks of a roll.
    pub unthrown: bool,
}

impl Screen {
    pub fn new(last_link: Digest) -> Self {
        Self { chain: Chain::new(last_link), confidences: Vec::new() }
    }

    pub fn commitment(&self) -> Digest {
        self.chain.commitment()
    }

    pub fn forget_addresses(&mut self) {
        self.confidences.iter_mut().for_each(|confidence| confidence.verbatim = None);
    }
}

/// Text as a record may have it: with no reply code, and unless `keeps_addresses` with no address.
pub fn blot(text: &str, keeps_addresses: bool) -> String {
    let mut blotted = String::new();
    // Latin, Greek and Cyrillic. Other scripts may run on into an address with no space.
    let is_inside = |c: char| (c.is_alphanumeric() && c < '\u{530}') || "@.-_+".contains(c);
    for piece in text.split_inclusive(|c| !is_inside(c)) {
        let word = piece.trim_end_matches(|c| !is_inside(c) || c == '.');
        let is_address = word.trim_matches('.').parse::<Address>().is_ok_and(|it| it.domain().contains('.'));
        let is_code = Token::find_in(word).next().is_some() || (word.starts_with("pass-") && is_pass(word));
        let shown = if is_code { "[code]" } else { ["[address]", word][usize::from(keeps_addresses || !is_address)] };
        blotted.extend([shown, &piece[word.len()..]]);
    }
    blotted
}

fn is_pass(word: &str) -> bool {
    Pass::find_in(word).any(|pass| pass.to_string().bytes().skip("pass-".len()).all(|byte| byte.is_ascii_hexdigit()))
}

impl Game {
    pub fn is_umpire(&self, player: usize) -> bool {
        self.ledger.state().rules().conduct == Conduct::Umpire && player == 0
    }

    /// Whether the game goes on without him when his time runs out.
    pub(super) fn can_do_without(&self, player: usize) -> bool {
        self.is_umpire(0) && player > 0
    }

    pub(super) fn backstage(&self) -> Option<Backstage> {
        self.ledger.backstage(&self.private.screen.as_ref()?.confidences)
    }

    /// The affair as it really is, and how many secret throws it has had.
    pub(super) fn truth(&self) -> Option<(FreeGame, usize)> {
        match self.private.screen {
            Some(_) => self.backstage().map(|stage| (stage.affair, stage.throws.len())),
            None => self.ledger.state().affair().map(|affair| (affair.clone(), 0)),
        }
    }

    /// Enters an act that has been rehearsed. `secret_throws` is kept up to date. Says whether the act was open.
    pub(super) fn enter(
        &mut self,
        seat: Seat,
        (act, verbatim): (&Act, &Act),
        secret_throws: &mut usize,
        minutes: &mut Pending,
    ) -> Result<bool, Reason> {
        let Self { private: dossier, ledger } = self;
        let nonce = dossier.keyed_hash(format_args!("nonce {} {act}", ledger.head().0));
        let Some((cover, screen)) = act.cover().zip(dossier.screen.as_mut()) else {
            let played = ledger.play(seat, &act.to_string(), &mut links(&dossier.chain), minutes);
            return played.map(|_| true).map_err(|fault| fault.reason);
        };
        let is_throw = matches!(act, Act::Rolls { .. });
        *secret_throws += usize::from(is_throw);
        let link = is_throw.then(|| screen.chain.link(*secret_throws as u32)).flatten();
        let verbatim = (act != verbatim).then(|| verbatim.to_string());
        let confidence = SecretEntry { nonce, act: act.to_string(), link, verbatim };
        ledger.conceal(seat, cover, ledger.hash_of(seat, &confidence), minutes)?;
        screen.confidences.push(confidence);
        Ok(false)
    }

    pub(super) fn open_the_secrets(&mut self, minutes: &mut Pending) {
        let Self { private: dossier, ledger } = self;
        let Some((mut stage, screen)) = ledger.stage_for_the_opening().zip(dossier.screen.as_mut()) else { return };
        screen.forget_addresses();
        // Each was checked when it was entered.
        let opened = screen.confidences.iter().try_for_each(|it| ledger.open_secret(&mut stage, it, minutes).map(drop));
        let _ = opened.and_then(|()| ledger.take_down_the_screen(stage, minutes));
    }

    /// Whether every secret in a later copy of the record is one that the judge still has.
    pub(super) fn has_the_secrets_of(&self, later: &crate::record::Ledger) -> bool {
        later.unopened().iter().all(|secret| self.ledger.unopened().contains(secret))
    }

    /// Each player's share of all that came after so many `acts`; at a dice table, of `steps`. It is empty
    /// for any other game. `asked` is a player who wants to go further back.
    pub(super) fn packets(&self, acts: usize, steps: &[Step], asked: Option<(usize, Recital)>) -> Vec<Packet> {
        let Some(public) = self.ledger.state().affair().filter(|_| self.ledger.has_begun()) else { return Vec::new() };
        let stage = self.backstage();
        let affair = stage.as_ref().map_or(public, |stage| &stage.affair);
        let packet = |player: usize| {
            let seat = Seat(player as u8);
            let recital = asked.filter(|(asker, _)| *asker == player).map(|(_, recital)| recital).unwrap_or_default();
            let passages = match &stage {
                Some(stage) => {
                    let his = stage.passages.iter().filter(|(act, passage)| {
                        let is_recent = passage.turn + 1 >= affair.turn_number() && recital == Recital::Situation;
                        passage.readers.contains(seat) && (*act >= acts || is_recent || recital == Recital::History)
                    });
                    his.map(|(_, passage)| json!(passage)).collect()
                }
                // Where nothing is secret, all but the sender's own receipt is for everybody.
                None => Step::public_passages(steps),
            };
            Packet { passages, situation: affair.situation(seat), recital, ..Packet::default() }
        };
        self.players().map(packet).collect()
    }

    /// For a player who needs a free game again.
    pub fn situation(&self, player: usize) -> Option<Packet> {
        self.recite(player, Recital::Situation)
    }

    pub(super) fn recite(&self, player: usize, recital: Recital) -> Option<Packet> {
        self.packets(self.ledger.acts(), &[], Some((player, recital))).into_iter().nth(player)
    }

    /// The umpire gets his digest without these players' orders.
    pub(super) fn go_on_without(&mut self, late: &[usize], minutes: &mut Pending) -> Vec<(usize, Topic)> {
        let acts = self.ledger.acts();
        for player in late {
            self.private.players[*player].was_late = true;
            // He is awaited.
            let _ = self.enter(Seat(*player as u8), (&Act::Late, &Act::Late), &mut 0, minutes);
        }
        let steps: std::rc::Rc<[Step]> = std::mem::take(&mut minutes.steps).into();
        let report =
            |packet| Topic::Report(TurnReport { packet: Some(packet), steps: steps.clone(), ..TurnReport::default() });
        self.packets(acts, &steps, None).into_iter().map(report).enumerate().collect()
    }

    /// The names by which the umpire may know each player.
    pub(super) fn aliases(&self) -> Vec<Vec<String>> {
        let aliases = |player| {
            let address = Some(self.address(player)).filter(|address| !address.is_nobody()).map(Address::to_string);
            self.ledger.name(player).map(str::to_owned).into_iter().chain(address).collect()
        };
        self.players().map(aliases).collect()
    }
}
