//! Cells in main memory, and the file formats that hold them.

mod apgcode;
mod backlog;
mod builder;
mod cells;
mod chunk;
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
mod mcell;
mod plaintext;
mod rle;
mod runs;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use apgcode::{apgcode_of, is_apgcode};
pub(crate) use cells::Cells;
pub(crate) use chunk::{CHUNK, CHUNK_ROWS, Plane};
pub use contents::Pattern;
pub(crate) use draft::Draft;
pub use error::PatternError;
pub(crate) use file::FileKind;
pub use file::Format;
pub(crate) use info::Info;
pub(crate) use limits::{
    Footprint, MAX_AREA, MAX_COORDINATE, MAX_SIDE, ReadContext, is_too_far, is_too_large,
};
pub(crate) use text::one_line;
