//! The Library: the built-in patterns, the user's own, any folder, and recovered drawings.

mod catalogue;
mod classics;
mod page;
mod previews;
mod query;
mod recovered;
mod tree;

pub(in crate::app::panels) use catalogue::Catalogue;
pub(super) use page::{LibraryPage, LibrarySource};
pub(in crate::app::panels) use query::LibraryQuery;
