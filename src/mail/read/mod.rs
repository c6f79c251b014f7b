//! From a mail's bytes to what its writer wrote. `incoming` is the way in.

pub mod authentication;
pub mod body_and_files;
pub mod body_texts;
pub mod bounce;
pub mod disclaimer;
pub mod first_edition_prose;
pub mod html;
pub mod incoming;
pub mod lookalike_characters;
pub mod own_text;
pub mod quotation;
pub mod quote_headers;
pub mod robot_detection;
pub mod rtf;
pub mod signature;
pub mod subject_order;
#[cfg(test)]
mod tests;
pub mod tnef;
pub mod vocabulary_trait;
pub mod zone_and_recipients;
