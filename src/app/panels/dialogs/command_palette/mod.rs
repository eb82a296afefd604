//! The command palette, which finds any action, pattern or rule by typing.

mod form;
mod search;

pub(super) use form::CommandPalette;
