//! Pairs the joints of two skeletons of any kind: by name, or by structure.

mod likeness;
mod names;
mod structure;

pub(super) use likeness::{Likeness, coverage, likeness};
pub(crate) use names::match_nodes;
pub(super) use names::{match_morphs, matching_names};
pub(super) use structure::match_structure;
