use super::*;
use crate::site::Site;

#[test]
fn the_filed_standings_make_a_page_whose_results_lead_to_their_games() {
    let mut club = Club::new();
    club.organise(&["Ann", "Bob", "Cy"], "3");
    let game = club.between("Ann", "Bob");
    club.skirmish(&game, ["Ann", "Bob"]);
    club.in_game(&game, "Bob", "resign");
    club.in_game(&club.between("Bob", "Cy"), "Cy", "decline");
    assert!(["Ann", "Bob", "Cy"].iter().all(|name| !club.filed().contains(name)));
    club.in_game(&club.between("Ann", "Cy"), "Cy", "accept\npublish");
    let filed = club.filed();

    let mut magazine = Site::new(None);
    magazine.add(&club.run(Errand::Export(game.clone()))).unwrap();
    magazine.add_honours(&filed.replace("Cy", "<b>Cy")).unwrap();
    let (name, page) = magazine.covers().pop().unwrap();
    assert_eq!(name, "standings.html");
    for wanted in ["<td>1662</td>", "still in play", &format!("<a href=\"{game}.html\">1</a>"), "&lt;b&gt;Cy"] {
        assert!(page.contains(wanted), "{wanted} in {page}");
    }
    assert!(page.matches(".html\">").count() == 3 && !page.contains("<b>") && !page.contains('@'), "{page}");

    for spoilt in [filed.replace("Cy", "cy@club.test"), filed.replace(rules(), "x"), filed[1..].to_owned()] {
        let slip = Site::new(None).add_honours(&spoilt).unwrap_err();
        assert!(crate::report::message(&slip).contains("left out"));
    }
}
