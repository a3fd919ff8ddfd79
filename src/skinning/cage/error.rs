//! The errors of binding a cage, and the limit on its size.

use glam::Vec3;

/// The most vertices times cage corners. Each such pair takes 16 bytes.
pub(super) const MAX_COORDINATES: usize = 64 << 20;

/// Why a model cannot serve as a cage.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CageError {
    /// It has no triangles with any area.
    #[error("the cage has no triangles")]
    Empty,
    /// It has a hole.
    #[error("the cage is open: {edges} edges have a face on one side only, the first near {near}")]
    Open {
        /// How many edges border a hole.
        edges: usize,
        /// The middle of one of them.
        near: Vec3,
    },
    /// Some faces point in and others out.
    #[error("some of the cage's faces point in and others out, the first near {near}; recalculate its normals")]
    MixedWinding {
        /// The middle of an edge between two such faces.
        near: Vec3,
    },
    /// The model lies elsewhere.
    #[error("the cage surrounds none of the model; both must be in the same place and units at rest")]
    Elsewhere,
    /// The coordinates would not fit in memory.
    #[error(
        "{corners} cage corners times {vertices} vertices is past the limit of {MAX_COORDINATES}; use a coarser cage"
    )]
    TooFine {
        /// The cage's distinct corners.
        corners: usize,
        /// The model's vertices.
        vertices: usize,
    },
}
