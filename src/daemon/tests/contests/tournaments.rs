use super::*;

const FOUR: [&str; 4] = ["Ann", "Bob", "Cy", "Di"];

impl Club {
    /// From somebody with no code, who is asked whether it was he.
    #[track_caller]
    pub(super) fn confirmed(&mut self, name: &str, text: &str) -> Vec<Sent> {
        let asked = self.sign(name, "Hello", text);
        assert_eq!(asked.len(), 1);
        to(&asked, name).expect("notice", "I have done nothing yet");
        self.sign(name, &asked[0].subject, text)
    }

    /// The first opens it, and the others enter. Gives its ID and the last mail.
    pub(super) fn organise(&mut self, names: &[&str], terms: &str) -> (String, Vec<Sent>) {
        let mut sent = self.confirmed(names[0], &format!("tournament {} for {terms}", rules()));
        let id = sent[0].subject.rsplit(' ').next().unwrap().to_owned();
        for name in &names[1..] {
            sent = self.confirmed(name, &format!("enter {id}"));
        }
        (id, sent)
    }

    fn games_of(&self, name: &str) -> Vec<GameId> {
        self.office.store.games_of(&address(name).parse().unwrap()).unwrap().into_iter().map(|(id, _)| id).collect()
    }

    pub(super) fn between(&self, one: &str, other: &str) -> GameId {
        self.games_of(one).into_iter().find(|id| self.games_of(other).contains(id)).unwrap()
    }

    /// How many of his games he has the first side in.
    fn firsts(&self, name: &str) -> usize {
        self.games_of(name).iter().filter(|id| self.stored(id).address(0).as_str() == address(name)).count()
    }
}

#[test]
fn four_play_a_tournament_by_mail_from_start_to_standings() {
    let mut club = Club::new();
    let (id, sent) = club.organise(&FOUR[..3], "4");
    assert_eq!(summary(&sent), ["cy notice"]);
    club.mail(&address("Di"), "tournaments")[0].expect("notice", "organised by Ann; one place left of four");

    let sent = club.confirmed("Di", &format!("enter {id}"));
    for name in FOUR {
        let his: Vec<_> = sent.iter().filter(|mail| mail.to == address(name)).collect();
        assert_eq!(his.len(), 4);
        his[..3].iter().for_each(|mail| mail.expect("invitation", &format!("in tournament {id}")));
        his[3].expect("notice", "has begun");
        assert!((1..=2).contains(&club.firsts(name)));
    }

    // Ann and Bob end level, and Ann beat the stronger players.
    let mut sent = Vec::new();
    for (winner, loser) in [("Ann", "Bob"), ("Ann", "Cy"), ("Di", "Ann"), ("Bob", "Cy"), ("Bob", "Di")] {
        let game = club.between(winner, loser);
        club.skirmish(&game, [winner, loser]);
        sent = club.in_game(&game, loser, "resign");
        assert_eq!(sent.len(), 2);
    }
    to(&sent, "Bob").expect("report", &format!("The result counts in tournament {id}"));
    let game = club.between("Cy", "Di");
    club.in_game(&game, "Cy", "standings")[0].expect("notice", "3 1 2 2 Di 4 0 2 0 Cy (you)");

    club.skirmish(&game, ["Cy", "Di"]);
    club.in_game(&game, "Cy", "draw");
    let sent = club.in_game(&game, "Di", "draw");
    assert_eq!(sent.len(), 6);
    for name in FOUR {
        let last = to(&sent, name);
        let table = "Tie-break Player 1 2 3 2.5 Ann 2 2 3 2 Bob 3 1.5 3 2.25 Di 4 0.5 3 0.75 Cy";
        assert!(last.text.replace(" (you)", "").contains(table), "{last:?}");
        last.expect("notice", if name == "Ann" { "You have won it" } else { "It is won by Ann" });
        assert!(!last.text.contains('@') && !last.subject.contains('['));
    }
    assert_eq!(club.ladder().len(), 4);
    let filed = club.filed();
    assert!(filed.contains(&id) && filed.contains("finished") && !filed.contains('@'));
    // The end is told once.
    assert_eq!(summary(&club.in_game(&game, "Di", "private")), ["di notice"]);
}

#[test]
fn a_game_that_never_begins_is_lost_by_whoever_kept_it_from_beginning() {
    let mut club = Club::new();
    club.organise(&FOUR[..3], "3");
    let sent = club.in_game(&club.between("Ann", "Bob"), "Bob", "decline");
    to(&sent, "Ann").expect("notice", "it is lost by whoever kept it from beginning");
    to(&club.end(&club.between("Ann", "Cy"), None), "Cy").expect("notice", "gives neither player a point");

    // He who stops his mail declines what is open, and is not sent the standings.
    let sent = club.in_game(&club.between("Bob", "Cy"), "Bob", "stop");
    assert_eq!(sent.iter().filter(|mail| mail.to == address("Bob")).count(), 1);
    to(&sent, "Ann").expect("notice", "First place is shared by two players");
    to(&sent, "Ann").expect("notice", "1 1 2 0 Ann (you)");
    to(&sent, "Ann").expect("notice", "3 0 2 0 Bob");
    assert!(club.ladder().is_empty());
}

#[test]
fn an_invitation_that_lapses_is_lost_by_each_who_did_not_answer() {
    let mut club = Club::new();
    club.organise(&FOUR[..3], "3");
    club.in_game(&club.between("Ann", "Bob"), "Ann", "accept");
    to(&club.wait(14 * DAY), "Cy").expect("invitation", "leave it unanswered, you lose it");
    let sent = club.wait(2 * DAY);
    to(&sent, "Cy").expect("notice", "It is won by Ann");
    to(&sent, "Cy").expect("notice", "2 0 2 0 Cy (you)");
}

#[test]
fn players_level_on_the_tie_break_are_parted_by_their_own_game() {
    let mut club = Club::new();
    club.organise(&FOUR, "4");
    // Ann beat only Bob, and Bob only Cy, who has a point too.
    for (winner, loser) in [("Ann", "Bob"), ("Bob", "Cy"), ("Cy", "Di")] {
        club.in_game(&club.between(winner, loser), loser, "decline");
    }
    club.mail(&address("Di"), "standings")[0].expect("notice", "1 1 1 1 Ann 2 1 2 1 Bob 3 1 2 0 Cy");
}

#[test]
fn nobody_is_entered_withdrawn_or_written_to_on_anothers_word() {
    let mut club = Club::new();
    club.sign("Ann", "Hello", &format!("tournament {} for 3", rules()));
    assert!(club.office.store.tournaments().unwrap().is_empty());
    let (id, _) = club.organise(&FOUR[..2], "3");
    let anns = club.sign("Ann", "Hello", &format!("cancel {id}")).remove(0);
    for (name, verb) in [("Cy", "enter"), ("Bob", "withdraw")] {
        let sent = club.sign(name, &anns.subject, &format!("{verb} {id}"));
        assert!(sent.len() == 1 && to(&sent, name).text.contains("I have done nothing yet"));
    }
    club.sign("Bob", "Hello", &format!("cancel {id}"))[0].expect("refusal", "Only its organiser");
    club.sign("Bob+2", "Hello", &format!("enter {id}"))[0].expect("refusal", "entered in");
    club.sign("Cy", "Hello", "enter abc123")[0].expect("refusal", "no tournament abc123");
    club.sign("Ann", &anns.subject, &format!("start {id}"))[0]
        .expect("refusal", "needs three players, and this has two");

    club.confirmed("Bob", &format!("withdraw {id}"))[0].expect("notice", "You have withdrawn");
    club.confirmed("Cy", &format!("enter {id}"));
    assert_eq!(summary(&club.sign("Ann", &anns.subject, &format!("cancel {id}"))), ["ann notice", "cy notice"]);
    assert!(club.office.store.tournaments().unwrap().is_empty());
}

#[test]
fn entries_close_and_it_begins_with_those_who_still_want_mail_or_not_at_all() {
    let mut club = Club::new();
    let (id, _) = club.organise(&FOUR, "6 twice");
    club.organise(&["Ed", "Flo"], "3");
    let asked = club.mail(&address("Di"), "stop");
    club.reply(&address("Di"), &asked[0], "stop");
    assert!(club.wait(14 * DAY - 1).is_empty());

    let sent = club.wait(1);
    to(&sent, "Flo").expect("notice", "fewer than three players");
    assert!(club.games_of("Di").is_empty() && sent.iter().all(|mail| mail.to != address("Di")));
    for name in &FOUR[..3] {
        assert_eq!((club.games_of(name).len(), club.firsts(name)), (4, 2));
    }
    club.sign("Ed", "Hello", &format!("enter {id}"))[0].expect("refusal", "its entries are closed");
    assert!(club.wait(HOUR).is_empty());
}

#[test]
fn a_tournament_keeps_to_the_clubs_limits() {
    let mut club = Club::new();
    club.office.policy.openers = Some(vec![address("Ann").try_into().unwrap()]);
    let mut refused = |name: &str, terms: &str, words: &str| {
        club.sign(name, "Hello", &format!("tournament {} for {terms}", rules()))[0].expect("refusal", words);
    };
    refused("Bob", "4", "Only the club's members");
    refused("Ann", "2", "three to ten");
    refused("Ann", "4000000000", "three to ten");
    refused("Ann", "8 twice", "56 games");
    refused("Ann", "4 as white", "I deal the sides");
    refused("Ann", "4 cheap watches", "cheap");
    refused("Ann", "4\n\nFirst: black", "without headers");

    let ids = ["3", "4", "5"].map(|size| club.organise(&["Ann"], size).0);
    club.sign("Ann", "Hello", &format!("tournament {} for 6", rules()))[0].expect("refusal", "which is the limit");
    // A guest sees no list, but may enter if he is told the ID.
    club.mail(&address("Bob"), "tournaments")[0].expect("notice", "no tournament to show you");
    club.confirmed("Bob", &format!("enter {}", ids[0]))[0].expect("notice", "You are entered");
}

#[test]
fn a_private_tournament_is_for_its_entrants_and_follows_them_to_a_new_address() {
    let mut club = Club::new();
    let (id, _) = club.organise(&FOUR[..3], "5 private unrated");
    club.mail(&address("Di"), "tournaments")[0].expect("notice", "no tournament to show you");
    let sent = club.confirmed("Ann", &format!("start {id}"));
    sent[0].expect("invitation", "The game is not rated");
    sent[0].expect("invitation", "The game is private");
    club.mail(&address("Di"), &format!("standings {id}"))[0].expect("refusal", "no tournament");
    assert!(club.filed().is_empty());

    let asked = club.insist(&club.between("Ann", "Bob"), "Bob", "address rob@club.test");
    club.sign("Rob", &to(&asked, "Rob").subject, "address rob@club.test");
    club.mail(&address("Rob"), &format!("standings {id}"))[0].expect("notice", "Bob (you)");
    club.mail(&address("Bob"), &format!("standings {id}"))[0].expect("refusal", "no tournament");
}

#[test]
fn an_entry_replayed_after_a_restore_opens_no_game_in_silence() {
    let mut club = Club::new();
    let (id, _) = club.organise(&FOUR[..2], "3");
    let asked = club.sign("Cy", "Hello", &format!("enter {id}"));
    let raw = format!("From: cy@club.test\r\nSubject: {}\r\n\r\nenter {id}\r\n", asked[0].subject).into_bytes();
    let arrival = Arrival { raw, mark: Some(crate::mail::Mark::Judged), ..Arrival::default() };
    club.office.handle(&arrival, club.now).unwrap();
    club.deliver()[0].expect("refusal", "put back from a backup");
    assert!(club.games_of("Cy").is_empty());
}

#[test]
fn a_player_on_leave_loses_no_game_that_begins_while_he_is_away() {
    let mut club = Club::new();
    let own = club.invite(["Cy", "Eve"], "no clock");
    club.skirmish(&own, ["Cy", "Eve"]);
    club.in_game(&own, "Cy", "leave 30");
    club.organise(&FOUR[..3], "3");
    let game = club.between("Ann", "Cy");
    club.in_game(&game, "Ann", "accept");
    let is_lost = |_: &u64| !club.wait(DAY).is_empty() && club.stored(&game).ledger.is_finished();
    assert_eq!((1..60).find(is_lost), Some(30 + 14 + 2));
}
