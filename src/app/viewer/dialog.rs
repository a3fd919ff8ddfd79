//! The questions about files that can be waiting for the user's answer.

use std::path::PathBuf;

use crate::app::loading::LoadedModel;

/// Why the open documents are to be closed, which would lose their unsaved edits.
#[derive(Clone)]
pub enum CloseReason {
    Quit,
    Reload,
    /// Other models have been loaded from these paths.
    Replace(Vec<PathBuf>, Vec<LoadedModel>),
}

/// `then_close` follows once the save has succeeded.
pub enum Dialog {
    Open { path: String },
    SaveAs { path: String, then_close: Option<CloseReason> },
    ConfirmOverwrite { path: PathBuf, is_source: bool, then_close: Option<CloseReason> },
    UnsavedEdits(CloseReason),
}
