//! Secrets in a judged game. Those of umpired games are tested by mail.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::SecretStore;
use crate::dice::{Chain, Dice, Digest};
use crate::engine::{CheckedOrder, registry};
use crate::notation::{Header, Timing};
use crate::orders_file::{FileInputs, adjudicate};
use crate::reason::Reason;
use crate::record::{
    Acceptance, Audit, Blame, Camp, DiceMode, Format, Invited, Ledger, Opening, Pending, SaltSource, SealedOrder,
    SigningKey,
};
use crate::report::Article;
use crate::rules::picture::{Picture, Sketch};
use crate::rules::seat::Colour;
use crate::rules::{
    Advisor, Detail, Diagram, Events, HeaderError, Outcome, Recorded, Reporter, RuleSet, Rules, Seat, SeatName,
    SecretKind, Turn, View,
};

/// White marches a secret die's distance by a road that he names in secret. Black then ends the game.
#[derive(Clone, Default, Serialize, Deserialize)]
struct NightMarch {
    orders: u8,
    march: Option<(String, u16)>,
}

#[derive(Serialize)]
struct Marched(u16);

impl Recorded for Marched {
    fn ruling(&self) -> Option<String> {
        Some(format!("marches {}", self.0))
    }
}

impl Rules for NightMarch {
    const NAME: &'static str = "night-march";
    const VERSION: u32 = 1;
    const MANUAL: &'static str = "";
    const HAS_SECRETS: bool = true;

    type Order = String;
    type Legal = String;
    type Event = Marched;

    fn parse(text: &str) -> Option<String> {
        Some(text.to_owned())
    }

    fn set_up(_: &[Header]) -> Result<Self, HeaderError> {
        Ok(Self::default())
    }

    fn seats(&self) -> &[SeatName] {
        Colour::SEATS
    }

    fn turn(&self) -> Turn {
        if self.orders < 2 { Turn::Open(Seat(self.orders)) } else { Turn::Over(Outcome::drawn("agreement")) }
    }

    fn check(&self, _: Seat, order: &String) -> Result<String, Reason> {
        Ok(order.clone())
    }

    fn apply(&mut self, order: String, dice: &mut dyn Dice, events: &mut Events<Marched>) {
        self.orders += 1;
        if let Some(road) = order.strip_prefix("march by ") {
            let distance = dice.roll(6);
            self.march = Some((road.to_owned(), distance));
            events.push(Marched(distance));
        }
    }

    fn secret_kind(order: &String) -> Option<SecretKind> {
        order.starts_with("march").then_some(SecretKind::Orders)
    }

    fn conceal(&mut self, _: Seat, _: SecretKind) {
        self.orders += 1;
    }

    fn legal(&self, _: Seat) -> Vec<String> {
        vec!["wait".to_owned()]
    }

    fn view(&self, _: Option<Seat>) -> View {
        let sketch = Sketch::of(&(), |()| Picture { height: 0.0, marks: Vec::new() });
        View { diagram: Diagram::default(), sketch, facts: Value::Null }
    }

    fn fields(&self) -> Map<String, Value> {
        Map::from_iter([("march".to_owned(), json!(self.march))])
    }
}

impl Advisor for NightMarch {}
impl Reporter for NightMarch {}

#[test]
fn a_judged_games_secret_is_a_hash_until_the_end_and_then_audits() {
    static RULES: RuleSet = RuleSet::of::<NightMarch>();
    registry::TEST_RULES.set(Some(&RULES));
    let key = SigningKey::new(Digest::of("key"));
    let chain = Chain::new(Digest::of("chain"));
    let links = &mut |n| chain.link(n).unwrap();
    let mut secrets = SecretStore::new(Digest::of("secret chain"));
    let opening = Opening {
        format: Format::NEWEST,
        prologue: None,
        game: "abc123".parse().unwrap(),
        key: key.public(),
        rules: RULES.name.to_owned(),
        version: 1,
        terms: Vec::new(),
        dice: DiceMode::Judge,
        invited: [Camp::Challenger, Camp::Opponent].map(|camp| Invited { camp, mark: Digest::of("mark") }).into(),
        bot: None,
        challenger_side: Some("white".to_owned()),
        timing: Timing::None,
        commitment: chain.commitment(),
        secret_commitment: Some(secrets.commitment()),
    };
    let pending = &mut Pending::new(Detail::Story);
    let mut ledger = Ledger::open(opening, pending).unwrap();
    ledger.sign(&key, pending);
    for player in ledger.opening().players() {
        let answer = Acceptance { source: SaltSource::Phrase, salt: Digest::of("salt"), name: None };
        ledger.accept(player, answer, links, pending).unwrap();
    }

    assert!(matches!(ledger.check_order(Seat(0), "march by the ford"), Ok(CheckedOrder::Secret(_))));
    let order = SealedOrder { seat: Seat(0), nonce: Digest::of("nonce"), order: "march by the ford".to_owned() };
    let mut truth = secrets.true_game(&ledger).unwrap();
    secrets.enter(&mut ledger, &mut truth, order, None, pending).unwrap();
    secrets.open_if_due(&mut ledger, pending).unwrap();
    ledger.sign(&key, pending);
    let march = secrets.true_game(&ledger).unwrap().state.fields()["march"].clone();
    assert_eq!(march[0], "the ford");
    assert_eq!(ledger.state().fields()["march"], Value::Null);
    assert!(!pending.text().contains("ford"));
    assert_eq!(Audit::of(&pending.text(), None, Detail::Rulings).error, None);

    let Ok(CheckedOrder::Open(order)) = ledger.check_order(Seat(1), "wait") else { panic!("Black may wait") };
    ledger.play_order(order, links, pending);
    secrets.open_if_due(&mut ledger, pending).unwrap();
    ledger.sign(&key, pending);
    let record = pending.text();
    assert!(record.contains("white: march by the ford\n") && record.contains(&format!("Ruling: marches {}", march[1])));
    let audit = Audit::of(&record, None, Detail::Rulings);
    assert_eq!((audit.error, audit.secret_throws.len()), (None, 1));
    assert_eq!(audit.ledger.unwrap().state().fields()["march"], march);

    // Its `Reporter` is empty, so its article has the result and nothing else.
    let article = Article::of(&adjudicate(&record, &FileInputs::NOTHING, Detail::Story).unwrap());
    let keys: Vec<_> = article.claims.iter().map(|(key, ..)| key).filter(|key| key.starts_with("brief.")).collect();
    assert!(matches!(keys[..], [only] if only.starts_with("brief.end.")), "{keys:?}");

    let altered = Audit::of(&record.replace("the ford", "the bridge"), None, Detail::Rulings);
    assert_eq!((altered.error.unwrap().reason.key, altered.blame), ("audit.broken_secret", Blame::Copy));
}
