//! Restores the edits of a recovery file: loads the model that they were made to, and makes them again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::document::Document;
use crate::animation::Player;
use crate::app::error::Result;
use crate::app::loading::{self, LoadOptions, LoadedModel, ProgressFn};
use crate::app::viewer::changes::ImportedClips;
use crate::app::viewer::recovery::format::Step;
use crate::app::viewer::recovery::records::Resolver;
use crate::app::viewer::recovery::{Abandoned, RecoveryFolder, RecoveryLog, prop_records};
use crate::app::viewer::watch::stamp;
use crate::app::vrm_baking;
use crate::import::Importer;
use crate::message::quoted_list;
use crate::model::Model;
use crate::motion::{ClipEdit, JointMap};
use crate::skinning::Deformer;

pub struct Restored {
    /// Each restored edit is a step of its history.
    pub document: Document,
    pub deformer: Deformer,
    /// The files whose clips it has.
    pub clip_files: Vec<PathBuf>,
    /// The clip that was edited last.
    pub clip: Option<usize>,
    /// What could not be restored.
    pub losses: Vec<String>,
}

pub fn restore(
    abandoned: &Abandoned,
    folder: RecoveryFolder,
    options: &LoadOptions,
    progress: ProgressFn,
) -> Result<Restored> {
    let (clip_files, gone): (Vec<_>, Vec<_>) =
        abandoned.base.clip_files.iter().map(PathBuf::from).partition(|file| file.exists());
    let loaded = load_base(abandoned, &LoadOptions { clip_files: clip_files.clone(), ..options.clone() }, progress)?;
    let mut restored = Restored {
        deformer: loaded.deformer.clone(),
        document: Document::new(loaded, &folder),
        clip_files,
        clip: None,
        losses: gone.iter().map(|file| format!("{} is gone", file.display())).collect(),
    };
    if let Some(path) = abandoned.base.saved_to.as_ref().map(Path::new) {
        restored.document.mark_saved(path, stamp(path));
    }
    restored.document.recovery = None;

    let mut missing = Vec::new();
    let replay = |step| restored.replay(step, &options.importer, &mut missing);
    let (log, is_cut_off) = RecoveryLog::resume(folder, abandoned, replay)
        .map_err(|error| format!("cannot restore the edits in {}: {error}", abandoned.path.display()))?;
    restored.document.recovery = Some(log);
    if !missing.is_empty() {
        restored.losses.push(format!("the model no longer has {}", quoted_list(missing.iter().map(String::as_str))));
    }
    if is_cut_off {
        restored.losses.push("the last edit was not written whole".into());
    }
    let model = vrm_baking::for_playing(restored.document.model(), Some(restored.deformer.model()));
    restored.deformer = restored.deformer.with_model(model);
    Ok(restored)
}

impl Restored {
    /// `missing` gains the names that the model lacks.
    fn replay(&mut self, step: Step, importer: &Importer, missing: &mut Vec<String>) {
        let mut resolver = Resolver { model: self.document.model(), missing };
        let imported = match step {
            Step::Edits(records) => {
                let mut edits: Vec<_> = records.into_iter().filter_map(|record| resolver.edit(record)).collect();
                order_removals(&mut edits);
                self.clip = edits.last().map_or(self.clip, |edit| edited_clip(edit, self.document.model()));
                return self.document.edit(edits, self.player());
            }
            Step::SetOrigins(records) => {
                let origins = resolver.origins(records);
                return self.document.set_origins(origins);
            }
            Step::Prop(record) => {
                let mut files = Vec::new();
                let edit = prop_records::to_edit(record, &mut resolver, importer, &mut files);
                self.document.source_files.extend(files);
                edit.map(|edit| edit.into_iter().for_each(|edit| self.document.edit_prop(edit, self.player())))
            }
            Step::AddClipFiles(files) => self.import(files, None, importer),
            Step::AddMappedClipFiles(files, joint_map) => self.import(files, Some(&joint_map), importer),
        };
        self.losses.extend(imported.err().map(|error| error.to_string()));
    }

    fn import(&mut self, files: Vec<OsString>, joint_map: Option<&str>, importer: &Importer) -> Result<()> {
        let paths = files.into_iter().map(PathBuf::from).collect();
        let joint_map = joint_map.map(JointMap::from_toml).transpose()?;
        let imported = ImportedClips::new(self.document.model(), paths, importer, joint_map)?;
        self.losses.extend(imported.failures.iter().map(ToString::to_string));
        self.clip_files.extend(imported.reloadable_files());
        if let Some(first) = imported.files.first().map(|file| file.clips.start) {
            self.document.import(imported, self.player());
            self.clip = Some(first);
        }
        Ok(())
    }

    fn player(&self) -> Player {
        Player { clip: self.clip, ..Player::REST }
    }
}

fn load_base(abandoned: &Abandoned, options: &LoadOptions, progress: ProgressFn) -> Result<LoadedModel> {
    let path = abandoned.model_path();
    let is_demo = abandoned.base.is_demo && abandoned.base.saved_to.is_none();
    let paths = if is_demo { Vec::new() } else { vec![path.to_owned()] };
    let models = loading::load(&paths, options, progress)?;
    let model = models.into_iter().find(|model| model.path == path);
    Ok(model.ok_or_else(|| format!("the demo has no {}", path.display()))?)
}

/// A step that removes several clips does nothing else. In a file that has changed, they may be in another order.
fn order_removals(edits: &mut Vec<ClipEdit>) {
    if edits.iter().any(|edit| matches!(edit, ClipEdit::Remove(_))) {
        let index = |edit: &ClipEdit| if let ClipEdit::Remove(index) = edit { Some(*index) } else { None };
        edits.sort_by_key(|edit| std::cmp::Reverse(index(edit)));
        edits.dedup();
    }
}

/// The index, after the edit, of the clip that it makes or changes in `model`.
fn edited_clip(edit: &ClipEdit, model: &Model) -> Option<usize> {
    match *edit {
        ClipEdit::Remove(_) => None,
        ClipEdit::Duplicate(..) => Some(model.clips().len()),
        ClipEdit::Insert(index, _)
        | ClipEdit::Replace(index, _)
        | ClipEdit::Rename(index, _)
        | ClipEdit::SetDuration(index, _)
        | ClipEdit::Keys(index, _) => Some(index),
    }
}
