//! One open model: its files, its edits with their history, and whether they are saved.

use std::mem::replace;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::encoding::encode;
use crate::animation::{Mix, Player};
use crate::app::error::Result;
use crate::app::loading::LoadedModel;
use crate::app::viewer::changes::{Change, ClipOrigins, History, ImportedClips, PropEdit, Step};
use crate::app::viewer::playback::live_mix;
use crate::app::viewer::recovery::format::{self, Base};
use crate::app::viewer::recovery::records::{self, absolute};
use crate::app::viewer::recovery::{Abandoned, RecoveryFolder, RecoveryLog, prop_records, steps};
use crate::app::viewer::watch::{Stamp, stamp};
use crate::app::{paths, terminal};
use crate::message::printable;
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
    origins: ClipOrigins,
    /// Layers to show, which are part of the history but not of the model.
    mix: Mix,
    history: History,
    /// The number of the present version, of the one that is on disk, and of the newest.
    revision: u64,
    saved_revision: u64,
    last_revision: u64,
}

impl Document {
    pub fn new(loaded: LoadedModel, recovery_folder: &RecoveryFolder) -> Self {
        let LoadedModel { path, source_files, clip_files, deformer, is_demo, clip_changes } = loaded;
        let model = deformer.model().authored();
        // Under a cage, the clips that were changed are the cage's.
        let changed_on_load = if deformer.cage().is_some() { Vec::new() } else { clip_changes.changed };
        let mut origins = ClipOrigins::new(model.clips().len(), &clip_files);
        changed_on_load.iter().for_each(|&clip| origins.mark_edited(clip));
        let stamp = if is_demo { None } else { stamp(&path) };
        let base = Base {
            opened: if is_demo { path.clone().into() } else { absolute(&path) },
            is_demo,
            saved_to: None,
            stamp,
            clip_files: clip_files.iter().map(|file| absolute(&file.path)).collect(),
        };
        let mut log = RecoveryLog::new(recovery_folder.clone(), base);
        log.first_steps = prop_records::from_model(model).into_iter().map(format::Step::Prop).collect();
        if !changed_on_load.is_empty() {
            let edits = changed_on_load.iter().map(|&clip| ClipEdit::Replace(clip, model.clips()[clip].clone()));
            log.first_steps.push(steps::from_change(&Change::Clips(edits.collect()), model));
        }
        Self {
            stamps: if is_demo { Vec::new() } else { vec![(path.clone(), stamp)] },
            path,
            source_files,
            saved_to: None,
            is_demo,
            recovery: Some(log),
            model: model.clone(),
            origins,
            mix: Mix::default(),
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

    pub fn origins(&self) -> &ClipOrigins {
        &self.origins
    }

    /// For restoring: gives the present version these origins.
    pub fn set_origins(&mut self, origins: ClipOrigins) {
        self.origins = origins;
    }

    pub fn mix(&self) -> &Mix {
        &self.mix
    }

    /// As one step of the history, which leaves nothing more to save.
    pub fn set_mix(&mut self, mix: Mix, player: Player) {
        let (change, mix) = (Change::Clips(Vec::new()), replace(&mut self.mix, mix));
        self.history.push(Step { change, origins: self.origins.clone(), mix, revision: self.revision, player });
    }

    /// As part of the last step.
    pub fn amend_mix(&mut self, mix: Mix) {
        self.mix = mix;
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.revision != self.saved_revision
    }

    /// Whether `path` is a file that this model was read from or saved to, and has been changed since.
    pub fn is_changed_on_disk(&self, path: &Path) -> bool {
        let latest = self.stamps.iter().rfind(|(known, _)| paths::is_same_file(path, known));
        latest.is_some_and(|(_, known)| *known != stamp(path))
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
            log.first_steps.clear();
            log.base = Base { saved_to: Some(absolute(path)), stamp, clip_files: Vec::new(), ..log.base.clone() };
        }
    }

    /// Writes what a save would, with its warnings on the terminal, and does not count as one.
    pub fn rescue(&self, path: &Path) -> Result<()> {
        let (glb, warnings) = encode(&self.model, path)?;
        warnings.iter().for_each(terminal::warn);
        Ok(glb.write(path)?)
    }

    /// Makes `edits` as one step of the history. `player` is where the user is.
    pub fn edit(&mut self, edits: Vec<ClipEdit>, player: Player) {
        if !edits.is_empty() {
            let change = Change::Clips(edits);
            self.push(self.origins.after(&change), change, player);
        }
    }

    /// The edit must have passed its check.
    pub fn edit_prop(&mut self, edit: PropEdit, player: Player) {
        self.push(self.origins.clone(), Change::Prop(edit), player);
    }

    /// Replaces clips with those that another joint map gives, as one step.
    pub fn retarget(&mut self, edits: Vec<ClipEdit>, origins: ClipOrigins, player: Player) {
        self.push(origins, Change::Clips(edits), player);
    }

    pub fn import(&mut self, ImportedClips { model, files, joint_map, .. }: ImportedClips, player: Player) {
        // The clips are on disk, so there is no more to save than before, unless the user made their map.
        let stays_saved = !self.has_unsaved_edits() && joint_map.is_none();
        if let Some(log) = self.recovery.as_mut().filter(|_| stays_saved) {
            log.base.clip_files.extend(files.iter().map(|file| absolute(&file.path)));
            self.saved_revision = self.last_revision + 1;
        }
        self.source_files.extend(files.iter().map(|file| file.path.clone()));
        let change = Change::import(files, joint_map, &self.model, model);
        self.push(self.origins.after(&change), change, player);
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

    fn push(&mut self, origins: ClipOrigins, change: Change, player: Player) {
        self.last_revision += 1;
        let mix = live_mix::after(&self.mix, &change);
        let old_skeleton = (!mix.is_empty()).then(|| self.model.skeleton().clone());
        let inverse = self.take_step(Step { change, origins, mix, revision: self.last_revision, player });
        if let Some(old) = old_skeleton {
            live_mix::renumber_joints(&mut self.mix, &old, self.model.skeleton());
        }
        self.history.push(inverse);
    }

    /// Every change to the model comes through here. Returns the step back.
    fn take_step(&mut self, Step { change, origins, mix, revision, player }: Step) -> Step {
        let mix = replace(&mut self.mix, mix);
        if revision == self.revision {
            return Step { change, origins, mix, revision, player };
        }
        let origins_follow = self.origins.after(&change) == origins;
        match &mut self.recovery {
            Some(log) if revision == self.saved_revision => log.clear(),
            Some(log) => log.append(&steps::from_change(&change, &self.model)),
            None => {}
        }
        let change = change.apply(Arc::make_mut(&mut self.model));
        if let Some(log) = self.recovery.as_mut().filter(|_| revision != self.saved_revision && !origins_follow) {
            log.append(&records::from_origins(&origins, &self.model));
        }
        let (origins, revision) = (replace(&mut self.origins, origins), replace(&mut self.revision, revision));
        Step { change, origins, mix, revision, player }
    }
}

/// The last part of `path`, to show to the user.
pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}
