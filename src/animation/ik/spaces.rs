//! Transforms between the spaces of nodes on one branch, found by walking up it.

use glam::Affine3A;

use super::IkError;
use crate::animation::{NodeId, Pose, Skeleton};

/// From the space of `node`'s parent to that of `ancestor`, or to model space without one.
pub(super) fn ancestor_from_parent(
    skeleton: &Skeleton,
    pose: &Pose,
    node: NodeId,
    ancestor: Option<NodeId>,
) -> Result<Affine3A, IkError> {
    // Parents come before their children, so this covers every node that is visited.
    if node.index() >= skeleton.len().min(pose.locals.len()) {
        return Err(IkError::MissingNode(node));
    }
    let mut matrix = Affine3A::IDENTITY;
    let mut next = skeleton.parent(node);
    while let Some(parent) = next.filter(|_| next != ancestor) {
        matrix = pose.locals[parent.index()].to_affine() * matrix;
        next = skeleton.parent(parent);
    }
    match ancestor {
        Some(ancestor) if next.is_none() => Err(IkError::NotAChain { node, ancestor }),
        _ => Ok(matrix),
    }
}

/// None where a scale of zero has flattened the space.
pub(super) fn inverse(matrix: Affine3A) -> Option<Affine3A> {
    (matrix.matrix3.determinant() != 0.0).then(|| matrix.inverse()).filter(Affine3A::is_finite)
}
