//! Pairs the joints of two skeletons of any kind: by name, or by structure.

mod likeness;
mod names;
mod structure;

pub(super) use likeness::{Likeness, coverage, likeness};
pub use names::{find_joint, joint_label};
pub(super) use names::{match_morphs, match_nodes};
pub(super) use structure::match_structure;
