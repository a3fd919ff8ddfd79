//! Reads spring bones and their colliders, which version 0.x calls secondary animation.

use ::gltf::json::Root;
use glam::Vec3;
use serde_json::Value;

use super::fields::Fields;
use crate::model::vrm::{Collider, ColliderShape, Spring, SpringJoint, SpringSettings};

pub(super) const EXTENDED_COLLIDER: &str = "VRMC_springBone_extended_collider";

/// For one spring. An avatar has a few dozen, and groups could name each any number of times.
const MAX_COLLIDERS: usize = 1024;

pub(super) fn read(extension: &Value, fields: &mut Fields) -> (Vec<Spring>, Vec<Collider>) {
    fields.enter("VRMC_springBone".into());
    let [collider_objects, group_objects, spring_objects] =
        ["colliders", "colliderGroups", "springs"].map(|key| fields.list(extension, key));

    // For each of the file's colliders, its index among those that could be read.
    let (mut colliders, mut places) = (Vec::new(), Vec::new());
    for (index, object) in collider_objects.iter().enumerate() {
        fields.enter(format!("collider {index}"));
        let collider = read_collider(object, fields);
        places.push(collider.map(|_| colliders.len()));
        colliders.extend(collider);
    }
    let mut groups = Vec::new();
    for (index, object) in group_objects.iter().enumerate() {
        fields.enter(format!("collider group {index}"));
        let members = fields.list(object, "colliders").iter();
        groups.push(members.filter_map(|member| places[fields.index(member, places.len(), "collider")?]).collect());
    }

    let mut springs = Vec::new();
    for (index, object) in spring_objects.iter().enumerate() {
        fields.enter(format!("spring {index}"));
        let listed = fields.list(object, "joints").iter();
        let chain: Vec<_> = listed.filter_map(|joint| Some((fields.node(&joint["node"])?, joint))).collect();
        // The last of the chain only marks the end of the bone before it.
        let joint = |&[(node, object), (tail, _)]: &[(usize, &Value); 2]| SpringJoint {
            node,
            tail: Some(tail),
            settings: read_settings(object, "stiffness", fields),
        };
        let joints = chain.array_windows().map(joint).collect();
        springs.push(read_spring(object, joints, &groups, fields));
    }
    (springs, colliders)
}

/// Its vectors are in Unity's left-handed axes.
pub(super) fn read_version_0(animation: &Value, root: &Root, fields: &mut Fields) -> (Vec<Spring>, Vec<Collider>) {
    fields.enter("secondaryAnimation".into());
    let [group_objects, spring_objects] = ["colliderGroups", "boneGroups"].map(|key| fields.list(animation, key));

    let (mut colliders, mut groups) = (Vec::new(), Vec::new());
    for (index, object) in group_objects.iter().enumerate() {
        fields.enter(format!("collider group {index}"));
        let first = colliders.len();
        if let Some(node) = fields.node(&object["node"]) {
            for sphere in fields.list(object, "colliders") {
                let centre = fields.vector(sphere, "offset", Vec3::ZERO) * Vec3::new(1.0, 1.0, -1.0);
                let radius = fields.number(sphere, "radius", 0.0);
                let shape = ColliderShape::Capsule { ends: [centre; 2], radius, keeps_inside: false };
                colliders.push(Collider { node, shape });
            }
        }
        groups.push((first..colliders.len()).collect());
    }

    let mut springs = Vec::new();
    let mut is_taken = vec![false; root.nodes.len()];
    for (index, object) in spring_objects.iter().enumerate() {
        fields.enter(format!("spring {index}"));
        let mut settings = read_settings(object, "stiffiness", fields);
        // Gravity is in the world, where the avatar has been turned to face +Z as it does in Unity.
        settings.gravity.x = -settings.gravity.x;
        // Every node at or below one of these swings, with its first child for a tail.
        let mut pending: Vec<_> =
            fields.list(object, "bones").iter().filter_map(|own| fields.optional_node(own)).collect();
        let mut joints = Vec::new();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_taken[node], true) {
                let children = root.nodes[node].children.iter().flatten().map(|child| child.value());
                joints.push(SpringJoint { node, tail: children.clone().next(), settings });
                pending.extend(children);
            }
        }
        springs.push(read_spring(object, joints, &groups, fields));
    }
    (springs, colliders)
}

/// `groups` holds the colliders of each group.
fn read_spring(object: &Value, joints: Vec<SpringJoint>, groups: &[Vec<usize>], fields: &mut Fields) -> Spring {
    let listed = fields.list(object, "colliderGroups").iter();
    let listed = listed.filter_map(|group| fields.index(group, groups.len(), "collider group"));
    let mut colliders: Vec<usize> = listed.flat_map(|group| &groups[group]).copied().take(MAX_COLLIDERS + 1).collect();
    if colliders.len() > MAX_COLLIDERS {
        fields.fault(format_args!("only its first {MAX_COLLIDERS} colliders are used"));
        colliders.truncate(MAX_COLLIDERS);
    }
    Spring { joints, colliders, centre: fields.optional_node(&object["center"]) }
}

fn read_settings(object: &Value, stiffness_key: &str, fields: &mut Fields) -> SpringSettings {
    SpringSettings {
        stiffness: fields.number(object, stiffness_key, 1.0),
        gravity: fields.vector(object, "gravityDir", Vec3::NEG_Y) * fields.number(object, "gravityPower", 0.0),
        drag: fields.fraction(object, "dragForce", 0.5),
        radius: fields.number(object, "hitRadius", 0.0),
    }
}

fn read_collider(object: &Value, fields: &mut Fields) -> Option<Collider> {
    let node = fields.node(&object["node"])?;
    // The plain shape is only a fallback where there is an extended one.
    let shapes = [&object["extensions"][EXTENDED_COLLIDER]["shape"], &object["shape"]];
    let shape = shapes.into_iter().find_map(|shape| read_shape(shape, fields));
    if shape.is_none() {
        fields.fault("it has no known shape, and is left out");
    }
    Some(Collider { node, shape: shape? })
}

fn read_shape(shape: &Value, fields: &mut Fields) -> Option<ColliderShape> {
    let kind = ["sphere", "capsule", "plane"].into_iter().find(|kind| shape[kind].is_object())?;
    let object = &shape[kind];
    let offset = fields.vector(object, "offset", Vec3::ZERO);
    if kind == "plane" {
        return Some(ColliderShape::Plane { point: offset, normal: fields.vector(object, "normal", Vec3::Z) });
    }
    let tail = if kind == "capsule" { fields.vector(object, "tail", Vec3::ZERO) } else { offset };
    let (radius, keeps_inside) = (fields.number(object, "radius", 0.0), fields.flag(object, "inside"));
    Some(ColliderShape::Capsule { ends: [offset, tail], radius, keeps_inside })
}
