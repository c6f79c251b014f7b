//! From a mail's bytes to what its writer wrote. `incoming` is the way in.

pub mod attribution;
pub mod authentication;
pub mod automatic;
pub mod body_and_files;
pub mod bounce;
pub mod disclaimer;
pub mod free_text;
pub mod headers;
pub mod html;
pub mod incoming;
pub mod lookalike_characters;
pub mod quotation;
pub mod rtf;
pub mod signature;
pub mod subject;
#[cfg(test)]
mod tests;
pub mod tnef;
pub mod vocabulary;
