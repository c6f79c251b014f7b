//! Loading the templates and filling them in. `templates/README.md` says how they are written.

mod diagnostics;
mod environment;
mod files;
mod grammar_filters;
mod markup;
#[cfg(test)]
mod old_templates_check;
mod overrides;
mod phrase_set;
mod render;
mod second_person;
mod variation;

pub use self::diagnostics::{diagnostic, excerpt, message, more_bad_lines, reason, saved_reason, whole_line};
pub use self::files::built_in_files;
pub use self::grammar_filters::sentence;
pub use self::markup::{Button, ButtonRow, NO_BREAK_SPACE, literal, with_text_only_parts, without_text_only_parts};
#[cfg(test)]
pub use self::overrides::broken_built_in_templates;
pub use self::overrides::override_templates;
#[cfg(test)]
pub use self::render::MISSING;
pub use self::render::{VariedRenderer, has_phrase, key_for, nearest_key, render};
