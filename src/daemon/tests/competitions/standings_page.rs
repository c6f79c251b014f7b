//! The archive's standings as a page of the site.

use super::*;
use crate::site::Site;

#[test]
fn the_filed_standings_make_a_page_whose_results_lead_to_their_games() {
    let club = Club::new();
    organise(&club, &["Ann", "Bob", "Cy"], "3");
    let game = game_between(&club, "Ann", "Bob");
    play_first_orders(&club, &game, ["Ann", "Bob"]);
    write_in_game(&club, &game, "Bob", "resign");
    write_in_game(&club, &game_between(&club, "Bob", "Cy"), "Cy", "decline");
    assert!(["Ann", "Bob", "Cy"].iter().all(|name| !archived_standings(&club).contains(name)));
    write_in_game(&club, &game_between(&club, "Ann", "Cy"), "Cy", "accept\npublish");
    let filed = archived_standings(&club);

    let mut magazine = Site::new(None);
    magazine.add_game(&run_as_operator(&club, AdminRequest::Export(game.clone()))).unwrap();
    magazine.add_standings(&filed.replace("Cy", "<b>Cy")).unwrap();
    let (name, page) = magazine.shared_files().pop().unwrap();
    assert_eq!(name, "standings.html");
    for wanted in ["<td>1662</td>", "still in play", &format!("<a href=\"{game}.html\">1</a>"), "&lt;b&gt;Cy"] {
        assert!(page.contains(wanted), "{wanted} in {page}");
    }
    assert!(page.matches(".html\">").count() == 3 && !page.contains("<b>") && !page.contains('@'), "{page}");

    for spoilt in [filed.replace("Cy", "cy@club.test"), filed.replace(some_rules(), "x"), filed[1..].to_owned()] {
        let error = Site::new(None).add_standings(&spoilt).unwrap_err();
        assert!(crate::report::message(&error).contains("left out"));
    }
}
