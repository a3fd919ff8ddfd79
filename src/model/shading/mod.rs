//! Generates the normals and tangents that a file lacks, and how morph targets change them.

mod corners;
pub(super) mod morph_deltas;
pub(super) mod normals;
pub(super) mod tangents;
