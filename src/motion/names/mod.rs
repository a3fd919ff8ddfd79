//! The names of joints and meshes: pairing those of two files, finding what a user means, splitting and listing them.

mod listing;
mod lookup;
mod matching;
mod words;

pub(super) use listing::listed;
pub(crate) use listing::listed_up_to;
pub(crate) use lookup::first_joint;
pub use lookup::{NameError, find_joint, find_mesh, joint_label, mesh_label};
pub(super) use matching::match_morphs;
pub(crate) use matching::match_nodes;
pub(super) use words::without_namespace;
pub(crate) use words::words;
