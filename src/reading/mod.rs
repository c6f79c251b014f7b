//! The one reading of a player's mail, for the judge, `read`, `audit --sent` and `second`.
//!
//! Every line of his own text is accounted for: it is an order, a remark that could not be one, or a doubt. With any
//! doubt nothing is done, and there may be a best guess, which `yes` carries out.
//!
//! Each module imports only from those before it in this order: `game_titles`, `choose_dialect`, `account`, `reader`,
//! `own_words`, `stray_lines`, `invitation`, `read_mail`, `answer`, `wish`; and for free games `command_or_prose`,
//! `prose`.

mod account;
mod answer;
mod choose_dialect;
mod command_or_prose;
mod game_titles;
mod invitation;
mod own_words;
mod prose;
mod read_mail;
mod reader;
mod stray_lines;
mod wish;

pub use self::account::{Account, Line, MailReading, Verdict};
pub use self::answer::Answer;
pub use self::choose_dialect::NoOrders;
pub use self::command_or_prose::{ProseWriter, find_link, is_all_commands, look_alikes, take_privacy_lines};
pub use self::game_titles::with_names_for_titles;
pub use self::prose::{account_for_prose, check_quotation, is_signed, read_acts};
pub use self::read_mail::read_mail;
pub use self::reader::Reader;
pub use self::wish::Wish;
