//! What goes with the user from tab to tab.

use super::PasteMode;
use crate::rule::Tables;

#[derive(Clone)]
pub(in crate::editor) struct Habits {
    /// With those that have been opened or pasted.
    pub tables: Tables,
    pub paste_mode: PasteMode,
    /// The name that the user gives as an author. Editing leaves such a pattern theirs.
    pub author: Option<String>,
}

impl Default for Habits {
    fn default() -> Self {
        Self { tables: Tables::usual(), paste_mode: PasteMode::default(), author: None }
    }
}
