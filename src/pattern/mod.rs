//! Patterns, and the file formats that hold them.
//!
//! A file becomes a [`Pattern`] by way of a [`Draft`]. `file.rs` opens the file, `lines.rs` turns
//! its bytes into lines, and `detect.rs` picks a format by what the first lines look like. That
//! format's `read` returns a draft: the cells, comments and rule name as the file gives them. The
//! rule is looked up only then, because its table may come at the end of the file. Last,
//! [`Draft::fit_to`] checks the cells' states against a rule and places them on its grid.
//!
//! To read a new text format, add a module with a `read` function (`life.rs` is a short example).
//! In `detect.rs`, add an arm to `recognise`, before any that its first line would match, and name
//! the format in the error for an unknown file. Add its extension to [`PATTERN_EXTENSIONS`] in
//! `archive.rs`, a sample to `tests/`, a target to `.fuzz/`, and a row to the manual's formats.
//!
//! To write the format too, add a `write` function and a [`Format`] variant, and handle that variant
//! in `FileKind::of`, `Pattern::write_with` and the methods of `Format`, all in `file.rs`.

mod apgcode;
mod archive;
mod backlog;
mod builder;
mod catagolue;
mod contents;
mod detect;
mod draft;
mod error;
mod file;
mod gzip;
mod info;
mod label_origin;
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
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod viewer;

pub(crate) use apgcode::{apgcode_of, is_apgcode};
pub(crate) use archive::PATTERN_EXTENSIONS;
pub(crate) use catagolue::{catagolue_soup, is_soup_id};
pub use contents::Pattern;
pub(crate) use contents::check_cell;
pub(crate) use draft::{Draft, RawCells};
pub use error::PatternError;
pub(crate) use error::Result;
pub use file::Format;
pub(crate) use file::{FileKind, paths_in_archive, summaries_in_archive};
pub(crate) use info::Info;
pub(crate) use limits::{MAX_AREA, MAX_SIDE, is_too_large};
pub(crate) use rle::rle_of_rect;
pub(crate) use summary::FileSummary;
pub(crate) use text::one_line;
pub(crate) use viewer::{Label, LabelAlignment, LabelStyle, ViewSetup};
