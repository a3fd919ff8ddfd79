//! Looks for a body in each pose and hierarchy that might show one, and takes the best.

use super::body::Body;
use super::detached::attach_loose_parts;
use super::hints::Hint;
use super::map::{Humanoid, NotHumanoid};
use super::roles::assign_roles;
use super::shape::Shape;
use crate::model::Model;
use crate::motion::rig::{Rig, mean_pose};

/// Past this cost a body is too unlike a person's. Stout cartoons without names cost about 20.
const MAX_COST: f32 = 36.0;
/// In radians. A trunk further out of line with the legs does not stand, and a level one is a bird's or a dog's.
const MAX_STOOP: f32 = 1.1;
/// How much better a hierarchy of our own making must fit than the file's.
const ATTACHMENT_COST: f32 = 1.0;

impl Humanoid {
    /// The model's own map if its file has one, as a VRM does. Otherwise shape and skin weights decide, and names help.
    pub fn find(model: &Model) -> Result<Self, NotHumanoid> {
        find_in(&Rig::new(model))
    }
}

pub(in crate::motion) fn find_in(rig: &Rig) -> Result<Humanoid, NotHumanoid> {
    let declared = Humanoid { joints: rig.model.human_bones().clone(), attachments: Vec::new() };
    if declared.check_complete().is_ok() {
        return Ok(declared);
    }
    let hints: Vec<Hint> = (0..rig.tree.len()).map(|node| Hint::of(rig.name(node))).collect();
    let attached = attach_loose_parts(rig);
    let mut shapes = vec![(Shape::new(rig, &rig.joint_tree, &hints, &rig.reference), 0.0)];
    shapes.extend(attached.iter().map(|(tree, _)| (Shape::new(rig, tree, &hints, &rig.reference), ATTACHMENT_COST)));
    let mut at_rest = best_body(&shapes);
    if let Some((_, body)) = at_rest.filter(|(_, body)| body.is_on_all_fours()) {
        // The straight limbs of a zero pose may all point one way. Then only the clips tell what the body is.
        if rig.is_skinned() || !rig.animated.contains(&true) || !body.has_straight_legs() {
            return Err(NotHumanoid::FourLegged);
        }
        at_rest = None;
        shapes.clear();
    }

    // A zero pose need not stand, and its straight limbs hide where the knees and elbows are.
    if !rig.is_skinned() || at_rest.is_none_or(|(_, body)| body.stoop() > MAX_STOOP) {
        let moving: Vec<usize> = (0..rig.tree.len()).filter(|&node| rig.animated[node]).collect();
        let pose = mean_pose(rig, &moving).filter(|_| !moving.is_empty());
        shapes.extend(pose.map(|pose| (Shape::new(rig, &rig.joint_tree, &hints, &pose), 0.0)));
    }
    let (index, mut body) = best_body(&shapes).ok_or(NotHumanoid::NoLimbs)?;
    let stands_at_rest = at_rest.is_some_and(|(_, body)| body.stoop() <= MAX_STOOP);
    if !stands_at_rest && body.is_on_all_fours() {
        return Err(NotHumanoid::FourLegged);
    }
    if body.cost > MAX_COST
        || body.stoop() > MAX_STOOP && !stands_at_rest
        || body.trunk().length() < 0.15 * body.legs.length()
    {
        return Err(NotHumanoid::NoTrunk);
    }

    let (shape, extra_cost) = &shapes[index];
    if body.left_evidence(shape) < 0.0 {
        body.swap_sides();
    }
    let mut humanoid = assign_roles(shape, &body);
    if let Some((_, attachments)) = attached.as_ref().filter(|_| *extra_cost > 0.0) {
        humanoid.attachments.clone_from(attachments);
    }
    humanoid.check_complete().map(|()| humanoid)
}

/// With the index of its shape. Each shape comes with a cost of its own.
fn best_body(shapes: &[(Shape, f32)]) -> Option<(usize, Body)> {
    let bodies = shapes.iter().enumerate().filter_map(|(index, (shape, cost))| Some((index, Body::find(shape)?, cost)));
    bodies.min_by(|a, b| (a.1.cost + a.2).total_cmp(&(b.1.cost + b.2))).map(|(index, body, _)| (index, body))
}
