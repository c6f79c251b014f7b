//! Games played from mutt, Thunderbird and Roundcube, by their own Reply, over real Postfix and Dovecot.

mod games;
mod loopback_only;
mod marionette;
mod mutt;
mod program;
mod roundcube;
mod thunderbird;

use self::games::play_from;
use self::loopback_only::with_only_loopback;
use self::mutt::Mutt;
use self::roundcube::Roundcube;
use self::thunderbird::Thunderbird;

#[test]
#[ignore = "needs root, Postfix, Dovecot and mutt: run scripts/test"]
fn mutt_plays_turns_and_rolls() {
    with_only_loopback("mail_programs::mutt_plays_turns_and_rolls", play_from::<Mutt>);
}

#[test]
#[ignore = "needs root, Postfix, Dovecot and Thunderbird: run scripts/test"]
fn thunderbird_plays_turns_and_rolls() {
    with_only_loopback("mail_programs::thunderbird_plays_turns_and_rolls", play_from::<Thunderbird>);
}

#[test]
#[ignore = "needs root, Postfix, Dovecot, Roundcube and Chromium: run scripts/test"]
fn roundcube_plays_turns_and_rolls() {
    with_only_loopback("mail_programs::roundcube_plays_turns_and_rolls", play_from::<Roundcube>);
}
