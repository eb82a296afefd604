//! Tabs, as the window knows them.

/// Tabs stand in the order of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TabId(u32);

impl TabId {
    /// From 1, in the order that they were opened.
    pub(super) fn number(self) -> u32 {
        self.0 + 1
    }

    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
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
    /// An empty plane under the present rule.
    New,
    /// A copy of the pattern as it stands, compared with the original.
    Fork,
    Show(TabId),
    /// Shows the tab so many places on, going round.
    Cycle(isize),
    /// Closes a tab, or with none the one in front. Its unsaved work stays in its recovery file.
    Close(Option<TabId>),
    /// Closes it although its work is held nowhere.
    Abandon(TabId),
    CompareWith(TabId),
    /// Stops comparing, or else compares with the tab that was last in front.
    ToggleComparison,
}
