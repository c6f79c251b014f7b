//! Running the binary, and playing by mail against it.

// The unit tests and the benchmarks share these three, and use other parts of them.
#[allow(dead_code)]
#[path = "../../../src/testing/club.rs"]
mod club;
#[allow(dead_code)]
#[path = "../../../src/testing/draft.rs"]
mod draft;
#[allow(dead_code)]
#[path = "../../../src/testing/letter.rs"]
mod letter;

mod forgery;
mod mail_servers;
mod maildir_judge;
mod process;

pub use self::club::{ANN, BOB};
pub use self::draft::{Draft, JUDGE};
pub use self::forgery::{Forgery, sha};
pub use self::letter::Letter;
pub use self::mail_servers::MailServers;
pub use self::maildir_judge::{Club, Match};
pub use self::process::{Run, Running, check_record, eventually, finish, galloper, in_project, run, run_on};
