//! Gives each line of a mail's body a role, and so finds the writer's own text.
//!
//! The stages run in this order: `glued_words`, `notices`, `quoted_lines`, `private_lines`. `layout` runs them, and
//! `pictures` reads its result. The other files serve the stages.

mod banners;
mod contact_details;
mod fenced_signatures;
mod footers;
mod glued_words;
mod introduction;
pub mod layout;
mod line;
mod notice_text;
mod notices;
pub mod pictures;
mod private_lines;
mod quoted_lines;
mod signature_shapes;
#[cfg(test)]
mod tests;
pub mod writer;
