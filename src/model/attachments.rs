//! Attaches props to a model's joints, moves them and takes them off again.

use std::borrow::Cow;

use glam::{Affine3A, Vec3};

use super::names::unique_name;
use super::prop::{Prop, PropError};
use super::{Model, limits};
use crate::animation::{Node, NodeId};
use crate::math::Transform;

/// A prop on a joint.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attachment {
    /// Under a name that no other node has.
    pub prop: Prop,
    /// The joint that it follows.
    pub joint: NodeId,
    /// The node that holds its meshes, whose rest transform is its offset.
    pub node: NodeId,
    /// Between the two where the joint is scaled, to undo that scale.
    pub(super) unscaling_node: Option<NodeId>,
}

impl Model {
    /// The props that have been attached, in order.
    pub fn attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    /// The nodes that are no prop's. They keep their order when props come and go.
    #[cfg(feature = "window")]
    pub(crate) fn own_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.skeleton.nodes().filter(|&node| self.attachments.iter().flat_map(Attachment::nodes).all(|own| own != node))
    }

    /// For measuring the character alone. The props' nodes stay, so all nodes keep their numbers.
    pub(crate) fn without_prop_meshes(&self) -> Cow<'_, Self> {
        if self.attachments.is_empty() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self { meshes: self.meshes[..self.shown.len()].into(), ..self.clone() })
    }

    /// Has `prop` follow `joint`, and returns the new node that holds it. All nodes are numbered anew.
    ///
    /// `offset` is along the joint's axes and in metres: the prop keeps its true size however the joint is scaled at rest.
    ///
    /// ```
    /// use rigview::math::Transform;
    /// use rigview::model::Prop;
    /// use rigview::{import, motion};
    ///
    /// let mut model = import::load("assets/humanoid.glb")?;
    /// let pet = Prop::new("pet", &import::load("assets/insect.glb")?)?;
    /// let head = motion::find_joint(&model, "Head")?;
    /// let node = model.attach(pet, head, Transform::from_translation([0.0, 0.3, 0.0].into()))?;
    /// assert_eq!(model.skeleton().parent(node), Some(head));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn attach(&mut self, prop: Prop, joint: NodeId, offset: Transform) -> Result<NodeId, PropError> {
        self.attach_at(self.attachments.len(), prop, joint, offset)
    }

    /// As [`attach`](Self::attach), at this index among the attachments. It undoes a `detach` exactly.
    pub(crate) fn attach_at(
        &mut self,
        index: usize,
        mut prop: Prop,
        joint: NodeId,
        offset: Transform,
    ) -> Result<NodeId, PropError> {
        let joint = self.scale_helper_owner(joint).unwrap_or(joint);
        let unscaling = self.unscaling(joint)?;
        let offset = checked(offset)?;
        let wanted = if prop.name.is_empty() { "prop" } else { &prop.name };
        prop.name = unique_name(wanted, |name| self.skeleton.find(name).is_some());

        let mut nodes = self.nodes();
        let mut add = |name, parent: NodeId, transform| {
            nodes.push(Node { name, parent: Some(parent.index()), transform });
            NodeId(nodes.len() as u32 - 1)
        };
        let unscaling_node = unscaling.map(|transform| add(format!("{} (metres)", prop.name), joint, transform));
        let node = add(prop.name.clone(), unscaling_node.unwrap_or(joint), offset);
        self.attachments.insert(index, Attachment { prop, joint, node, unscaling_node });
        self.order_prop_nodes(&nodes, &[]);
        Ok(self.attachments[index].node)
    }

    /// Takes off the prop that this node holds, and returns it; none if it is no attachment's. All nodes are numbered anew.
    pub fn detach(&mut self, node: NodeId) -> Option<Prop> {
        let index = self.attachments.iter().position(|attachment| attachment.node == node)?;
        Some(self.detach_at(index).0)
    }

    /// Takes off the attachment of this index. Returns its prop and its joint.
    pub(crate) fn detach_at(&mut self, index: usize) -> (Prop, NodeId) {
        let attachment = self.attachments.remove(index);
        // Breadth first, a joint comes before its prop's nodes, and so keeps its number.
        self.order_prop_nodes(&self.nodes(), &Vec::from_iter(attachment.nodes()));
        (attachment.prop, attachment.joint)
    }

    /// Whether [`move_prop`](Self::move_prop) can move this node: it holds an attachment, or a rigid mesh of the file's own
    /// while no clip keys it and no joint is at or below it.
    pub fn is_prop(&self, node: NodeId) -> bool {
        if self.attachments.iter().any(|attachment| attachment.node == node) {
            return true;
        }
        let leads_to = |&joint: &NodeId| self.skeleton.ancestors(joint).any(|at| at == node);
        let mut tracks = self.clips.iter().flat_map(|clip| &clip.nodes).filter(|tracks| tracks.node == node);
        self.own.slots.iter().any(|slot| slot.node == node)
            && self.scale_helper_owner(node).is_none()
            && !self.joints.iter().any(leads_to)
            && tracks
                .all(|tracks| tracks.translation.is_empty() && tracks.rotation.is_empty() && tracks.scale.is_empty())
    }

    /// Gives a prop's node another rest transform, and returns the one that it had.
    pub fn move_prop(&mut self, node: NodeId, offset: Transform) -> Result<Transform, PropError> {
        if !self.is_prop(node) {
            return Err(PropError::NotAProp);
        }
        let mut nodes = self.nodes();
        let old = std::mem::replace(&mut nodes[node.index()].transform, checked(offset)?);
        self.set_nodes(&nodes, &Vec::from_iter((0..nodes.len()).map(Some)));
        if let Some(carried) = &mut self.carried {
            carried.moved_nodes.extend(carried.nodes[node.index()]);
        }
        Ok(old)
    }

    /// Fails if no prop can be attached to this joint.
    #[cfg(feature = "window")]
    pub(crate) fn check_joint_for_prop(&self, joint: NodeId) -> Result<(), PropError> {
        self.unscaling(self.scale_helper_owner(joint).unwrap_or(joint)).map(drop)
    }

    /// What undoes the joint's scale at rest, if it has one.
    fn unscaling(&self, joint: NodeId) -> Result<Option<Transform>, PropError> {
        let is_of_prop = self.attachments.iter().flat_map(Attachment::nodes).any(|node| node == joint);
        if is_of_prop || self.is_facing_root(joint) || joint.index() >= self.skeleton.len() {
            return Err(PropError::NotAJoint);
        }
        if self.own.slots.len() + self.attachments.len() >= limits::SLOTS {
            return Err(PropError::TooManySlots);
        }
        let mut world = Vec::new();
        self.skeleton.to_world(self.skeleton.rest(), Affine3A::IDENTITY, &mut world);
        let scale = Transform::from_affine(world[joint.index()]).scale.recip();
        if !scale.is_finite() || !world[joint.index()].inverse().is_finite() {
            return Err(PropError::FlatJoint(self.skeleton.name(joint).into()));
        }
        Ok((!scale.abs_diff_eq(Vec3::ONE, 1e-4)).then_some(Transform { scale, ..Transform::IDENTITY }))
    }

    /// Makes `nodes` the skeleton, without `removed`. The props' nodes come after the others and in the order of the
    /// attachments, so that the same props always give the same numbers.
    fn order_prop_nodes(&mut self, nodes: &[Node], removed: &[NodeId]) {
        let of_props: Vec<NodeId> = self.attachments.iter().flat_map(Attachment::nodes).collect();
        let others =
            (0..nodes.len() as u32).map(NodeId).filter(|node| !of_props.contains(node) && !removed.contains(node));
        let order: Vec<NodeId> = others.chain(of_props.iter().copied()).collect();
        let mut places = vec![None; nodes.len()];
        order.iter().enumerate().for_each(|(place, node)| places[node.index()] = Some(place));
        let placed = |node: &NodeId| {
            let node = &nodes[node.index()];
            Node { parent: node.parent.and_then(|parent| places[parent]), ..node.clone() }
        };
        // Some may be on a node that goes, and all are made again.
        self.slots.clear();
        self.set_nodes(&order.iter().map(placed).collect::<Vec<_>>(), &places);
        self.compose();
    }
}

impl Attachment {
    fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.unscaling_node.into_iter().chain([self.node])
    }
}

fn checked(offset: Transform) -> Result<Transform, PropError> {
    let rotation = if offset.rotation.is_normalized() { offset.rotation } else { offset.rotation.normalize() };
    Some(Transform { rotation, ..offset }).filter(|offset| offset.is_finite()).ok_or(PropError::NotFinite)
}
