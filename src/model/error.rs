//! The error for raw data that cannot become a model.

use super::Finding;
use crate::animation::HierarchyError;

/// Why data cannot become a [`Model`](super::Model).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The nodes form no hierarchy.
    #[error(transparent)]
    Hierarchy(#[from] HierarchyError),
    /// There is nothing to show.
    #[error("it holds no triangles and no skeleton")]
    Empty,
    /// One of the [`limits`](super::limits) is exceeded.
    #[error("it has {count} {what}, and the limit is {limit}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// The builder was given data that a file would have had repaired.
    #[error("{0}")]
    Inconsistent(Box<Finding>),
}
