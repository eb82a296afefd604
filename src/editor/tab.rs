//! The parts of tabs that the window sees: their identifiers, titles and commands.

use crate::script::LayerId;

/// A tab's identifier. Identifiers increase as tabs are opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TabId(u32);

impl TabId {
    /// The number for the tab's title, counting from 1.
    pub(super) fn number(self) -> u32 {
        self.0 + 1
    }

    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// The layer that a tab is when a script starts.
impl From<TabId> for LayerId {
    fn from(tab: TabId) -> Self {
        Self(tab.0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tab {
    pub id: TabId,
    pub title: String,
    pub is_unsaved: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum TabCommand {
    /// Opens a tab with an empty plane under the current rule.
    New,
    /// Opens a tab with a copy of the current cells, and compares it with the original.
    Fork,
    Show(TabId),
    /// Shows the tab that is this many places to the right, wrapping around.
    Cycle(isize),
    /// Closes a tab, by default the front one. Its unsaved work stays in its recovery file.
    Close(Option<TabId>),
    /// Closes a tab even if its unsaved work has no recovery file.
    ForceClose(TabId),
    CompareWith(TabId),
    /// Stops comparing, or else compares with the tab that was last in front.
    ToggleComparison,
}
