//! `galloper doctor`, against scripted servers.

use super::*;

#[test]
fn doctor_says_what_the_provider_has_done_to_its_mail() {
    let another_sender: fn(&str) -> String = |raw| raw.replacen(JUDGE, "owner@club.test", 1);
    let another_id: fn(&str) -> String = |raw| raw.replace("Message-ID: <", "Message-ID: <provider.");
    for (transit, filing, code, words) in [
        (str::to_owned as fn(&str) -> String, "INBOX", 0, "its headers are as they were sent"),
        (str::to_owned, "Spam", 2, "was filed as junk, in Spam"),
        (another_sender, "INBOX", 2, "rewrote its From to owner@club.test"),
        (another_id, "INBOX", 0, "rewrote its Message-ID"),
        (keep_one_of_each, "INBOX", 0, "kept only one X-Galloper header of each name"),
        (strip_x_headers, "INBOX", 0, "removed its X-Galloper headers"),
    ] {
        let provider = Provider::new();
        provider.add_folder("Spam", "");
        provider.state().transit = transit;
        provider.state().filing = filing;
        assert_eq!(provider.operate("doctor").says(words).code, code, "{words}");
        // Its own mail is not answered, whatever has become of it.
        provider.once().ok();
        let [] = provider.delivered();
    }
}
