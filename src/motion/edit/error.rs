//! Why an edit cannot be worked out.

use crate::animation::{Clip, IkError};
use crate::model::Model;

/// Why an edit cannot be worked out. A target that is merely out of reach is no error.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The model has no clip with this index.
    #[error("the model has no clip {0}")]
    NoClip(usize),
    /// The range is backwards or outside the clip, or its ease is negative.
    #[error("the range must run forwards and meet the clip, and its ease cannot be negative")]
    BadRange,
    /// The argument with this name is infinite or NaN.
    #[error("the {0} is not finite")]
    NotFinite(&'static str),
    /// The argument with this name has nodes or morphs that the model lacks.
    #[error("the {0} belongs to another model")]
    OtherModel(&'static str),
    /// Keys would come before the clip's start.
    #[error("keys cannot go before the start of the clip")]
    BeforeStart,
    /// The limb cannot be solved.
    #[error(transparent)]
    Ik(#[from] IkError),
}

pub(super) fn clip_of(model: &Model, clip: usize) -> Result<&Clip, EditError> {
    model.clips().get(clip).ok_or(EditError::NoClip(clip))
}

pub(super) fn require_finite(name: &'static str, is_finite: bool) -> Result<(), EditError> {
    if is_finite { Ok(()) } else { Err(EditError::NotFinite(name)) }
}
