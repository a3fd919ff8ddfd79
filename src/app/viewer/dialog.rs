//! The questions about files that can be waiting for the user's answer.

use std::path::PathBuf;

use super::recovery::Abandoned;
use crate::app::loading::LoadedModel;
use crate::app::setup::Setup;
use crate::scene::SceneDescription;

/// Why the open documents are to be closed, which would lose their unsaved edits.
#[derive(Clone)]
pub enum CloseReason {
    Quit,
    Reload,
    /// Other models have been loaded from these paths.
    Replace(Vec<PathBuf>, Vec<LoadedModel>),
    OpenScene(Box<OpenedScene>),
}

/// A scene file that has been read, with all that it names.
#[derive(Clone)]
pub struct OpenedScene {
    pub setup: Setup,
    pub description: SceneDescription,
    pub models: Vec<LoadedModel>,
    /// Whether it is a new version of the scene file that is open.
    pub is_reload: bool,
}

/// Why the user is asked before a file is replaced.
#[derive(Clone, Copy)]
pub enum Conflict {
    Exists,
    IsSource,
    ChangedOnDisk,
}

/// A save that has stopped before it replaced a file, because of its warnings.
#[derive(Clone)]
pub struct PendingSave {
    pub actor: usize,
    pub path: PathBuf,
    pub warnings: Vec<String>,
    pub then_close: Option<CloseReason>,
}

/// `then_close` follows once the save has succeeded.
pub enum Dialog {
    Open {
        path: String,
    },
    /// `problem` is what was wrong with the name given before.
    SaveAs {
        path: String,
        problem: Option<String>,
        then_close: Option<CloseReason>,
    },
    ConfirmOverwrite {
        path: PathBuf,
        conflict: Conflict,
        then_close: Option<CloseReason>,
    },
    ConfirmWarnings(PendingSave),
    UnsavedEdits(CloseReason),
    /// For files that have both meshes and clips.
    ModelOrClips(Vec<PathBuf>, Vec<LoadedModel>),
    /// For a file without joints or clips that is dropped while a joint is selected.
    ModelOrProp(Vec<PathBuf>, Vec<LoadedModel>),
    Attach {
        path: String,
    },
    SaveMap {
        path: String,
    },
    ConfirmMapOverwrite(PathBuf),
    SaveScene {
        path: String,
    },
    ConfirmSceneOverwrite(PathBuf),
    Recover {
        actor: usize,
        edits: Abandoned,
        is_file_changed: bool,
    },
}
