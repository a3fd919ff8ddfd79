//! Why an IK problem makes no sense.

use crate::animation::NodeId;

/// Why a solver left the pose untouched. A target that is merely out of reach is no error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IkError {
    /// The skeleton or the pose lacks this node.
    #[error("node {} is not in the skeleton and the pose", .0.0)]
    MissingNode(NodeId),
    /// The joints are not in order down one branch of the skeleton.
    #[error("node {} does not descend from node {}", .node.0, .ancestor.0)]
    NotAChain {
        /// The joint that should be the lower.
        node: NodeId,
        /// The joint that should be above it.
        ancestor: NodeId,
    },
    /// The field with this name is infinite or NaN.
    #[error("the IK's {0} is not finite")]
    NotFinite(&'static str),
}

/// Takes each field's name, and whether it is finite.
pub(super) fn check_finite(fields: &[(&'static str, bool)]) -> Result<(), IkError> {
    fields.iter().find(|(_, finite)| !finite).map_or(Ok(()), |(name, _)| Err(IkError::NotFinite(name)))
}
