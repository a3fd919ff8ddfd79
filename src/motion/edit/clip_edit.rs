//! [`ClipEdit`], a change to a model's clips that can be kept, applied and undone.

use std::mem::replace;

use super::key_edit::KeyEdit;
use crate::animation::Clip;
use crate::model::Model;

/// A change to a list of clips. The number in each is the index of the clip that it concerns.
///
/// Applying an edit gives its inverse, which holds only what the edit took away.
///
/// ```
/// use rigview::animation::{Interpolation, Track};
/// use rigview::glam::Quat;
/// use rigview::motion::{ClipEdit, KeyEdit, KeySpan};
///
/// let mut model = rigview::import::load("assets/humanoid.glb")?;
/// let original = model.clips().to_vec();
/// let head = model.skeleton().find("Head").unwrap();
/// let nod = Track::from_keys(Interpolation::Linear, [(0.5, Quat::from_rotation_x(0.4))]);
///
/// let edit = ClipEdit::Keys(0, KeyEdit::Rotation(head, KeySpan::new(0.3..=0.7, nod)));
/// let undo = edit.apply(model.clips_mut());
/// assert_ne!(model.clips(), original);
/// undo.apply(model.clips_mut());
/// assert_eq!(model.clips(), original);
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClipEdit {
    /// Adds a clip, which gets this index.
    Insert(usize, Clip),
    /// Adds a copy of the clip at the end, under this name.
    Duplicate(usize, String),
    /// Takes the clip out.
    Remove(usize),
    /// Puts another clip in its place.
    Replace(usize, Clip),
    /// Gives it another name.
    Rename(usize, String),
    /// Gives it another duration, in seconds. Its keys stay where they are.
    SetDuration(usize, f32),
    /// Changes keys of one of its tracks.
    Keys(usize, KeyEdit),
}

impl ClipEdit {
    /// Changes `clips`, and returns the edit that changes them back.
    ///
    /// # Panics
    ///
    /// If there is no such clip, or an insertion is past the end.
    pub fn apply(self, clips: &mut Vec<Clip>) -> Self {
        match self {
            Self::Insert(index, clip) => {
                clips.insert(index, clip);
                Self::Remove(index)
            }
            Self::Duplicate(index, name) => {
                clips.push(Clip { name, ..clips[index].clone() });
                Self::Remove(clips.len() - 1)
            }
            Self::Remove(index) => Self::Insert(index, clips.remove(index)),
            Self::Replace(index, clip) => Self::Replace(index, replace(&mut clips[index], clip)),
            Self::Rename(index, name) => Self::Rename(index, replace(&mut clips[index].name, name)),
            Self::SetDuration(index, seconds) => Self::SetDuration(index, replace(&mut clips[index].duration, seconds)),
            Self::Keys(index, edit) => Self::Keys(index, edit.apply(&mut clips[index])),
        }
    }

    /// As [`apply`](Self::apply) on the model's clips, but it renames through [`Model::rename_clip`].
    pub fn apply_to(self, model: &mut Model) -> Self {
        let Self::Rename(index, name) = self else { return self.apply(model.clips_mut()) };
        let old_name = model.clips()[index].name.clone();
        model.rename_clip(index, &name);
        Self::Rename(index, old_name)
    }

    /// The number of keys that it holds, which its size in memory follows.
    pub fn key_count(&self) -> usize {
        match self {
            Self::Insert(_, clip) | Self::Replace(_, clip) => clip.key_count(),
            Self::Keys(_, edit) => edit.key_count(),
            Self::Duplicate(..) | Self::Remove(_) | Self::Rename(..) | Self::SetDuration(..) => 0,
        }
    }
}
