//! One open model: its files, its edits with their history, and whether they are saved.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::history::{Change, History, Step};
use super::recovery::format::{self, Base};
use super::recovery::{Abandoned, RecoveryFolder, RecoveryLog, records};
use super::watch::{Stamp, stamp};
use crate::animation::Player;
use crate::app::loading::LoadedModel;
use crate::app::output_path;
use crate::import::printable;
use crate::model::Model;
use crate::motion::ClipEdit;

pub struct Document {
    pub path: PathBuf,
    /// Every file that was read for it.
    pub source_files: Vec<PathBuf>,
    /// Where the user has saved it, and need not be asked again.
    pub saved_to: Option<PathBuf>,
    pub is_demo: bool,
    /// None while edits are being restored from it.
    pub recovery: Option<RecoveryLog>,
    /// Of its own file and those that it was saved to, as they were last read or written.
    stamps: Vec<(PathBuf, Stamp)>,
    model: Arc<Model>,
    history: History,
    /// The number of the present version, of the one that is on disk, and of the newest.
    revision: u64,
    saved_revision: u64,
    last_revision: u64,
}

impl Document {
    pub fn new(loaded: LoadedModel, recovery_folder: &RecoveryFolder) -> Self {
        let LoadedModel { path, source_files, clip_files, deformer, is_demo } = loaded;
        let stamp = if is_demo { None } else { stamp(&path) };
        let base = Base {
            opened: if is_demo { path.clone().into() } else { absolute(&path) },
            is_demo,
            saved_to: None,
            stamp,
            clip_files: clip_files.iter().map(|file| absolute(&file.path)).collect(),
        };
        Self {
            stamps: if is_demo { Vec::new() } else { vec![(path.clone(), stamp)] },
            path,
            source_files,
            saved_to: None,
            is_demo,
            recovery: Some(RecoveryLog::new(recovery_folder.clone(), base)),
            model: deformer.model().clone(),
            history: History::default(),
            revision: 0,
            saved_revision: 0,
            last_revision: 0,
        }
    }

    pub fn name(&self) -> String {
        file_name(&self.path)
    }

    pub fn file_stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// With all its edits.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.revision != self.saved_revision
    }

    /// Whether `path` is a file that this model was read from or saved to, and has been changed since.
    pub fn is_changed_on_disk(&self, path: &Path) -> bool {
        let is_same = |known: &PathBuf| output_path::is_source(path, std::slice::from_ref(known));
        self.stamps.iter().rfind(|(known, _)| is_same(known)).is_some_and(|(_, known)| *known != stamp(path))
    }

    /// Whether these edits were made to this model's file, or after saving to it.
    pub fn is_subject_of(&self, Abandoned { base, .. }: &Abandoned) -> bool {
        if self.is_demo {
            return base.is_demo && base.opened == self.path;
        }
        let path = absolute(&self.path);
        base.opened == path || base.saved_to == Some(path)
    }

    /// `stamp` is that of the file as it was written.
    pub fn mark_saved(&mut self, path: &Path, stamp: Stamp) {
        self.saved_revision = self.revision;
        self.saved_to = Some(path.into());
        self.stamps.push((path.into(), stamp));
        if let Some(log) = &mut self.recovery {
            log.clear();
            log.base = Base { saved_to: Some(absolute(path)), stamp, clip_files: Vec::new(), ..log.base.clone() };
        }
    }

    /// Makes `edits` as one step of the history. `player` is where the user is.
    pub fn edit(&mut self, edits: Vec<ClipEdit>, player: Player) {
        if !edits.is_empty() {
            self.push(Change::Clips(edits), player);
        }
    }

    /// Takes a version of the model that has gained the clips of `files`.
    pub fn import(&mut self, model: Model, files: Vec<PathBuf>, player: Player) {
        // The clips are on disk, so there is no more to save than before.
        if let (false, Some(log)) = (self.has_unsaved_edits(), &mut self.recovery) {
            log.base.clip_files.extend(files.iter().map(|file| absolute(file)));
            self.saved_revision = self.last_revision + 1;
        }
        self.source_files.extend_from_slice(&files);
        self.push(Change::import(files, &self.model, model), player);
    }

    pub fn can_undo(&self) -> bool {
        !self.history.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    /// Returns where the user was at that edit; none if there is nothing to undo.
    pub fn undo(&mut self) -> Option<Player> {
        let step = self.history.undo.pop_back()?;
        let (player, inverse) = (step.player, self.take_step(step));
        self.history.redo.push(inverse);
        Some(player)
    }

    /// Returns where the user was at that edit; none if there is nothing to redo.
    pub fn redo(&mut self) -> Option<Player> {
        let step = self.history.redo.pop()?;
        let (player, inverse) = (step.player, self.take_step(step));
        self.history.undo.push_back(inverse);
        Some(player)
    }

    fn push(&mut self, change: Change, player: Player) {
        self.last_revision += 1;
        let inverse = self.take_step(Step { change, revision: self.last_revision, player });
        self.history.push(inverse);
    }

    /// Every change to the model comes through here. Returns the step back.
    fn take_step(&mut self, Step { change, revision, player }: Step) -> Step {
        match &mut self.recovery {
            Some(log) if revision == self.saved_revision => log.clear(),
            Some(log) => log.append(&record(&change, &self.model)),
            None => {}
        }
        let change = change.apply(Arc::make_mut(&mut self.model));
        Step { change, revision: std::mem::replace(&mut self.revision, revision), player }
    }
}

/// What a recovery file keeps of a change to `current`.
fn record(change: &Change, current: &Model) -> format::Step {
    let edits = |edits: &[ClipEdit]| edits.iter().map(|edit| records::from_edit(edit, current)).collect();
    match change {
        Change::Clips(changes) => format::Step::Edits(edits(changes)),
        Change::Import { files, model, shared_clips } => {
            let surplus = shared_clips + model.clips().len()..current.clips().len();
            if surplus.is_empty() {
                return format::Step::AddClipFiles(files.iter().map(|file| absolute(file)).collect());
            }
            format::Step::Edits(edits(&surplus.rev().map(ClipEdit::Remove).collect::<Vec<_>>()))
        }
    }
}

/// The last part of `path`, to show to the user.
pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// The same for every name of a file, from any current folder.
fn absolute(path: &Path) -> OsString {
    // Only the folder's links are followed: a file's own name gives its format and names its clips.
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name)).into()
}
