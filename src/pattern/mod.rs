//! Patterns, and the file formats that hold them.

mod apgcode;
mod archive;
mod backlog;
mod builder;
mod contents;
mod detect;
mod draft;
mod error;
mod file;
mod gzip;
mod info;
mod life;
mod limits;
mod lines;
mod macrocell;
mod markup;
mod mcell;
mod plaintext;
mod rle;
mod rule_text;
mod runs;
mod script;
mod summary;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use apgcode::{apgcode_of, is_apgcode};
pub use contents::Pattern;
pub(crate) use draft::Draft;
pub use error::PatternError;
pub use file::Format;
pub(crate) use file::{FileKind, choices_in};
pub(crate) use info::Info;
pub(crate) use limits::{MAX_AREA, MAX_SIDE, is_too_large};
pub(crate) use script::Label;
pub(crate) use summary::Summary;
pub(crate) use text::one_line;
