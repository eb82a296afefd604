//! How a script has asked for a tab to be shown. None of it is saved with the pattern.

use std::sync::Arc;

use crate::editor::history::Revision;
use crate::script::LayerView;

#[derive(Clone, Default)]
pub(crate) struct ScriptedLook {
    pub title: Option<String>,
    /// The colour of each state.
    pub colours: Option<Arc<[[u8; 3]]>>,
    /// The last view that the script has set. The window moves there once for each revision.
    pub view: Option<(Revision, LayerView)>,
}
