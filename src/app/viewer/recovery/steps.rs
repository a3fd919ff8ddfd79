//! Turns a change to a model into a step of its recovery file.

use super::format::Step;
use super::prop_records;
use super::records::{absolute, from_edit};
use crate::app::viewer::changes::Change;
use crate::model::Model;
use crate::motion::ClipEdit;

/// `current` is the model before the change.
pub fn from_change(change: &Change, current: &Model) -> Step {
    match change {
        Change::Clips(edits) => Step::Edits(edits.iter().map(|edit| from_edit(edit, current)).collect()),
        Change::Prop(edit) => Step::Prop(prop_records::from_edit(edit, current)),
        Change::Import { files, joint_map, model, shared_clips } => {
            let surplus = shared_clips + model.clips().len()..current.clips().len();
            if !surplus.is_empty() {
                return Step::Edits(surplus.rev().map(|clip| from_edit(&ClipEdit::Remove(clip), current)).collect());
            }
            let paths = files.iter().map(|file| absolute(&file.path)).collect();
            match joint_map {
                Some(joint_map) => Step::AddMappedClipFiles(paths, joint_map.to_toml()),
                None => Step::AddClipFiles(paths),
            }
        }
    }
}
