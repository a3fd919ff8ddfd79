//! Carries tracks from the units and axes of one file to those of another.
//!
//! Two files of one rig agree on its joints, but not on what lies above them: one has centimetres
//! under a scaled root, another has Z up under a turned armature. So each of the model's nodes gets
//! a [`BasisChange`], which says how its space differs from its partner's.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::animation::{NodeId, NodeTracks, Skeleton};
use crate::math::Transform;
use crate::model::Model;
use crate::motion::tracks::map_values;

/// Rigs whose sizes differ by less than this are in one unit, and keep their translations exactly.
const SAME_UNIT: f32 = 1.02;

/// Takes vectors in the space of one of the source's nodes to that of the model's node.
#[derive(Clone, Copy)]
struct BasisChange {
    rotation: Quat,
    scale: f32,
}

/// For each of the model's nodes, the change of basis of its parent and its own.
pub(super) struct JointSpaces {
    changes: Vec<[BasisChange; 2]>,
    /// The model's size over the source's, where the files' units do not explain it. BVH has no unit.
    size: f32,
}

impl JointSpaces {
    /// `partners` has the source's node for each of the model's.
    pub fn new(model: &Model, source: &Model, partners: &[Option<NodeId>]) -> Self {
        let (own, from) = (Rest::new(model.skeleton()), Rest::new(source.skeleton()));
        let in_rig = in_rig(model, partners);
        let pairs = || own.skeleton.nodes().filter_map(|node| Some((node, partners[node.index()]?)));
        let parent_in_rig = |node| own.skeleton.parent(node).filter(|parent| in_rig[parent.index()]);
        let bones: Vec<_> = pairs()
            .filter(|&(node, partner)| {
                parent_in_rig(node).is_some() && own.has_length(node) && from.has_length(partner)
            })
            .collect();
        let other_axes = has_other_axes(&own, &from, &bones);

        let mut changes = vec![[BasisChange { rotation: Quat::IDENTITY, scale: 1.0 }; 2]; partners.len()];
        for node in own.skeleton.nodes() {
            let inherited = parent_in_rig(node).map(|parent| changes[parent.index()][1]);
            let Some(partner) = partners[node.index()] else {
                changes[node.index()] = inherited.map_or(changes[node.index()], |change| [change; 2]);
                continue;
            };
            let above = BasisChange::between(own.parent_world(node), from.parent_world(partner));
            let here = BasisChange::between(own.world[node.index()], from.world[partner.index()]);
            let upright =
                |change: BasisChange, world| if other_axes { change } else { change.only_if_up_differs(world) };
            let above = inherited.unwrap_or_else(|| upright(above, own.parent_world(node)));
            changes[node.index()] = if in_rig[node.index()] {
                // A clip file's rest pose may be any frame of the clip, so here only a gross difference is a unit.
                let is_unit = inherited.is_none() && !within(here.scale / above.scale, 2.5);
                let rotation = if other_axes { here.rotation } else { Quat::IDENTITY };
                [above, BasisChange { rotation, scale: if is_unit { here.scale } else { above.scale } }]
            } else {
                [above, upright(here, own.world[node.index()])]
            };
        }
        let size = size(&own, &from, &bones, &changes);
        Self { changes, size }
    }

    /// The tracks of a node's partner, for the node.
    pub fn convert(&self, tracks: &NodeTracks, node: NodeId) -> NodeTracks {
        let [parent, own] = self.changes[node.index()];
        // Exact where the axes have only changed places, as they do between tools.
        let swap_axes = Mat3::from_cols_array(&Mat3::from_quat(own.rotation).to_cols_array().map(|part| part * part));
        NodeTracks {
            node,
            translation: map_values(&tracks.translation, |offset| {
                parent.rotation * offset * (parent.scale * self.size)
            }),
            rotation: map_values(&tracks.rotation, |rotation| parent.rotation * rotation * own.rotation.inverse()),
            scale: map_values(&tracks.scale, |scale| swap_axes * scale * (parent.scale / own.scale)),
        }
    }
}

impl BasisChange {
    fn between(target_world: Affine3A, source_world: Affine3A) -> Self {
        let [own, from] = [target_world, source_world].map(Transform::from_affine);
        let scale = from.scale.length() / own.scale.length();
        Self { rotation: own.rotation.inverse() * from.rotation, scale: if scale.is_normal() { scale } else { 1.0 } }
    }

    /// A turn about the vertical is how the model was placed, and it keeps that.
    fn only_if_up_differs(self, target_world: Affine3A) -> Self {
        let up = Transform::from_affine(target_world).rotation.inverse() * Vec3::Y;
        if (self.rotation * up).dot(up) > 0.9999 { Self { rotation: Quat::IDENTITY, ..self } } else { self }
    }
}

/// A skeleton in its rest pose.
struct Rest<'a> {
    skeleton: &'a Skeleton,
    world: Vec<Affine3A>,
}

impl<'a> Rest<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, world: skeleton.rest_world() }
    }

    fn parent_world(&self, node: NodeId) -> Affine3A {
        self.skeleton.parent(node).map_or(Affine3A::IDENTITY, |parent| self.world[parent.index()])
    }

    /// From the node's parent to the node, in the parent's space.
    fn bone(&self, node: NodeId) -> Vec3 {
        self.skeleton.rest()[node.index()].translation
    }

    fn world_bone(&self, node: NodeId) -> Vec3 {
        self.parent_world(node).transform_vector3(self.bone(node))
    }

    fn has_length(&self, node: NodeId) -> bool {
        self.world_bone(node).length() > 1e-5
    }
}

/// For each node, whether it lies at or below a joint that both files have.
fn in_rig(model: &Model, partners: &[Option<NodeId>]) -> Vec<bool> {
    let joints = model.joints().iter().copied().chain(model.slots().iter().map(|slot| model.joint_of(slot)));
    model.skeleton().with_descendants(joints.filter(|joint| partners[joint.index()].is_some()))
}

/// Whether the rigs stand alike while their joints' own axes differ, as between BVH and anything else.
fn has_other_axes(own: &Rest, from: &Rest, bones: &[(NodeId, NodeId)]) -> bool {
    let mean_angle = |bone: &dyn Fn(&Rest, NodeId) -> Vec3| {
        let angles = bones.iter().map(|&(node, partner)| bone(own, node).angle_between(bone(from, partner)));
        angles.sum::<f32>() / bones.len().max(1) as f32
    };
    let local = mean_angle(&|rest, node| rest.bone(node));
    local > 30f32.to_radians() && mean_angle(&|rest, node| rest.world_bone(node)) < local / 2.0
}

/// Judged by the median bone.
fn size(own: &Rest, from: &Rest, bones: &[(NodeId, NodeId)], changes: &[[BasisChange; 2]]) -> f32 {
    let ratios = |&(node, partner): &(NodeId, NodeId)| {
        let unit = changes[node.index()][0].scale;
        (own.bone(node).length() / from.bone(partner).length() / unit, unit)
    };
    let mut ratios: Vec<(f32, f32)> = bones.iter().map(ratios).filter(|(size, _)| size.is_normal()).collect();
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    match ratios.get(ratios.len() / 2) {
        // The numbers fit as they are: whatever scales the model as a whole is no unit.
        Some(&(size, unit)) if within(size * unit, SAME_UNIT) => unit.recip(),
        Some(&(size, _)) if !within(size, SAME_UNIT) => size,
        _ => 1.0,
    }
}

fn within(ratio: f32, factor: f32) -> bool {
    (factor.recip()..=factor).contains(&ratio)
}
