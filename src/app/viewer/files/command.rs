//! What the user can ask to be done with files.

use std::path::PathBuf;

use crate::app::viewer::dialog::{CloseReason, PendingSave};
use crate::app::viewer::recovery::Abandoned;

/// Those that save apply to the selected model.
#[derive(Clone)]
pub enum FileCommand {
    ShowOpenDialog,
    ShowSaveDialog,
    ShowSaveSceneDialog,
    ShowAttachDialog,
    /// To the selected joint.
    Attach(PathBuf),
    Open(Vec<PathBuf>, OpenAs),
    /// To where it was last saved; the first time, asks where.
    Save {
        then_close: Option<CloseReason>,
    },
    /// Asks before it replaces a file, unless that is still as this model was last saved.
    SaveAs {
        path: PathBuf,
        then_close: Option<CloseReason>,
    },
    Overwrite {
        path: PathBuf,
        then_close: Option<CloseReason>,
    },
    SaveDespiteWarnings(PendingSave),
    Restore {
        actor: usize,
        edits: Abandoned,
    },
    DeleteRecoveryFile(Abandoned),
}

/// What to do with files that have both meshes and clips.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OpenAs {
    Model,
    Clips,
    #[default]
    Ask,
}
