//! A change to a model's props or hidden meshes, which gives the change that undoes it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::animation::NodeId;
use crate::math::Transform;
use crate::model::{Model, Prop, PropError};

#[derive(Clone)]
pub enum PropEdit {
    Attach {
        /// Among the model's attachments.
        index: usize,
        prop: Prop,
        joint: NodeId,
        offset: Transform,
    },
    Detach(NodeId),
    Move(NodeId, Transform),
    /// All that are to be hidden, among the model's own meshes.
    Hide(BTreeSet<usize>),
}

impl PropEdit {
    /// Fails if the edit cannot be applied to this model.
    pub fn check(&self, model: &Model) -> Result<(), PropError> {
        match self {
            Self::Attach { offset, .. } | Self::Move(_, offset) if !is_usable(offset) => Err(PropError::NotFinite),
            Self::Attach { joint, .. } => model.check_joint_for_prop(*joint),
            Self::Detach(node) if attachment_index(model, *node).is_none() => Err(PropError::NotAProp),
            Self::Move(node, _) if !model.is_prop(*node) => Err(PropError::NotAProp),
            _ => Ok(()),
        }
    }

    /// Returns the edit that undoes it. It must have passed [`check`](Self::check).
    pub fn apply(self, model: &mut Model) -> Self {
        const CHECKED: &str = "the edit has been checked";
        match self {
            Self::Attach { index, prop, joint, offset } => {
                Self::Detach(model.attach_at(index, prop, joint, offset).expect(CHECKED))
            }
            Self::Detach(node) => {
                let index = attachment_index(model, node).expect(CHECKED);
                let offset = model.skeleton().rest()[node.index()];
                let (prop, joint) = model.detach_at(index);
                Self::Attach { index, prop, joint, offset }
            }
            Self::Move(node, offset) => Self::Move(node, model.move_prop(node, offset).expect(CHECKED)),
            Self::Hide(hidden) => {
                let old = model.hidden_meshes().clone();
                model.set_hidden_meshes(hidden);
                Self::Hide(old)
            }
        }
    }
}

/// A prop that has been read, and is still to be attached to `joint`.
pub struct LoadedProp {
    pub prop: Prop,
    /// Every file that was read for it.
    pub files: Vec<PathBuf>,
    pub joint: NodeId,
}

pub fn attachment_index(model: &Model, node: NodeId) -> Option<usize> {
    model.attachments().iter().position(|attachment| attachment.node == node)
}

fn is_usable(offset: &Transform) -> bool {
    offset.is_finite() && offset.rotation.normalize().is_finite()
}
