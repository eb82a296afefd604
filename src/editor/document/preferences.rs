//! What goes with the user from tab to tab.

use std::sync::Arc;

use super::PasteMode;
use crate::rule::TableSources;

#[derive(Clone)]
pub(in crate::editor) struct Preferences {
    /// With those that have been opened or pasted.
    pub tables: TableSources,
    pub paste_mode: PasteMode,
    /// The text of the latest copy or cut, unless that failed.
    pub latest_copy: Option<Arc<str>>,
    /// The name that the user gives as an author. Editing leaves such a pattern theirs.
    pub author: Option<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            tables: TableSources::usual(),
            paste_mode: PasteMode::default(),
            latest_copy: None,
            author: None,
        }
    }
}
