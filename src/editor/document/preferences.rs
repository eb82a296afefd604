//! The settings that follow the user from tab to tab.

use super::{LatestCopy, PasteMode};
use crate::rule::TableSources;

#[derive(Clone)]
pub(in crate::editor) struct Preferences {
    /// The places where rule tables are looked up, including tables that were opened or pasted.
    pub tables: TableSources,
    pub paste_mode: PasteMode,
    /// The latest copy or cut, unless that failed.
    pub latest_copy: Option<LatestCopy>,
    /// The user's name as an author. Editing a pattern by this author keeps the credit.
    pub author: Option<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        let tables = TableSources::usual();
        Self { tables, paste_mode: PasteMode::default(), latest_copy: None, author: None }
    }
}
