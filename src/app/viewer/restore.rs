//! Restores the edits of a recovery file: loads the model that they were made to, and makes them again.

use std::path::{Path, PathBuf};

use super::document::Document;
use super::recovery::format::Step;
use super::recovery::records::Resolver;
use super::recovery::{Abandoned, RecoveryFolder, RecoveryLog};
use crate::animation::Player;
use crate::app::error::{Result, quoted_list};
use crate::app::loading::{self, LoadOptions, LoadedModel, ProgressFn};
use crate::model::Model;
use crate::motion::ClipEdit;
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
    let mut losses = Vec::new();
    let (mut clip_files, gone): (Vec<_>, Vec<_>) =
        abandoned.base.clip_files.iter().map(PathBuf::from).partition(|file| file.exists());
    losses.extend(gone.iter().map(|file| format!("{} is gone", file.display())));
    let loaded = load_base(abandoned, &LoadOptions { clip_files: clip_files.clone(), ..options.clone() }, progress)?;
    let deformer = loaded.deformer.clone();
    let mut document = Document::new(loaded, &folder);
    if let Some(path) = abandoned.base.saved_to.as_ref().map(Path::new) {
        document.mark_saved(path, super::watch::stamp(path));
    }
    document.recovery = None;

    let (mut missing, mut clip) = (Vec::new(), None);
    let replay = |step: Step| match step {
        Step::Edits(records) => {
            let mut resolver = Resolver { model: document.model(), missing: &mut missing };
            let mut edits: Vec<_> = records.into_iter().filter_map(|record| resolver.edit(record)).collect();
            order_removals(&mut edits);
            clip = edits.last().map_or(clip, |edit| edited_clip(edit, document.model()));
            document.edit(edits, Player { clip, ..Player::REST });
        }
        Step::AddClipFiles(files) => {
            let files: Vec<_> = files.into_iter().map(PathBuf::from).collect();
            let start = Model::clone(document.model());
            match files.iter().try_fold(start, |model, file| options.importer.add_clips(&model, file)) {
                Ok(model) => {
                    clip_files.extend_from_slice(&files);
                    document.import(model, files, Player { clip, ..Player::REST });
                }
                Err(error) => losses.push(error.to_string()),
            }
        }
    };
    let (log, is_cut_off) = RecoveryLog::resume(folder, abandoned, replay)
        .map_err(|error| format!("cannot restore the edits in {}: {error}", abandoned.path.display()))?;
    document.recovery = Some(log);
    if !missing.is_empty() {
        losses.push(format!("the model no longer has {}", quoted_list(missing.iter().map(String::as_str))));
    }
    if is_cut_off {
        losses.push("the last edit was not written whole".into());
    }
    let deformer = deformer.with_edits(document.model().clone()).ok_or("the edits changed the model's meshes")?;
    Ok(Restored { document, deformer, clip_files, clip, losses })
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
