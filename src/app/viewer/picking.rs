//! Finds the joint or the instance under the pointer.

use egui::Pos2;
use glam::Vec3;

use super::viewport::Lens;
use crate::animation::NodeId;
use crate::math::Bounds;
use crate::scene::{Actor, Scene};
use crate::skinning::{Instance, Poser};

/// How near to a joint's centre a click counts, in points.
const JOINT_REACH: f32 = 10.0;
/// Of the instances whose bounds the ray meets, only the nearest are posed and looked at.
const MOST_CANDIDATES: usize = 64;

#[derive(Clone, Copy)]
pub struct Pick {
    pub actor: usize,
    pub instance: usize,
    pub joint: Option<NodeId>,
}

/// Joints show through bodies, so they come first.
pub fn pick(scene: &Scene, lens: &Lens, point: Pos2, joints_shown: bool) -> Option<Pick> {
    let (eye, ray) = (lens.camera.eye, lens.ray(point));
    let mut candidates = Vec::new();
    for (index, actor) in scene.actors.iter().enumerate() {
        for (number, instance) in actor.instances.iter().enumerate() {
            let bounds = actor.bounds_of(instance);
            let entry = enters(bounds.grown(bounds.diagonal() * 0.25), eye, ray);
            candidates.extend(
                entry.map(|distance| {
                    (distance, (actor, instance, Pick { actor: index, instance: number, joint: None }))
                }),
            );
        }
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let candidates = || candidates.iter().take(MOST_CANDIDATES).map(|(_, candidate)| *candidate);

    let joints =
        candidates().filter(|(actor, ..)| actor.shows_joints(joints_shown)).filter_map(|(actor, instance, pick)| {
            nearest_joint(actor, instance, lens, point)
                .map(|(distance, joint)| (distance, Pick { joint: Some(joint), ..pick }))
        });
    let bodies = candidates().filter_map(|(actor, instance, pick)| Some((hits_skin(actor, instance, eye, ray)?, pick)));
    least(joints).or_else(|| least(bodies)).map(|(_, pick)| pick)
}

fn least<T>(items: impl Iterator<Item = (f32, T)>) -> Option<(f32, T)> {
    items.min_by(|a, b| a.0.total_cmp(&b.0))
}

fn enters(bounds: Bounds, eye: Vec3, ray: Vec3) -> Option<f32> {
    let (a, b) = ((bounds.min - eye) / ray, (bounds.max - eye) / ray);
    let (entry, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
    (entry <= exit && !bounds.is_empty()).then_some(entry)
}

fn nearest_joint(actor: &Actor, instance: &Instance, lens: &Lens, point: Pos2) -> Option<(f32, NodeId)> {
    let (rig, mut poser) = (actor.deformer().posed_model(), Poser::default());
    poser.play(rig, &instance.player, instance.world_from_model);
    // Close up, a sphere is wider than the reach.
    let distances = rig.joints().iter().zip(actor.joint_spheres()).filter_map(|(&joint, link)| {
        let place = poser.world()[joint.index()].translation.into();
        let radius = link.radius * instance.world_from_model.matrix3.y_axis.length() / lens.metres_per_point(place);
        Some((lens.project(place)?.distance(point), joint)).filter(|(distance, _)| *distance <= radius.max(JOINT_REACH))
    });
    least(distances)
}

/// How far along the ray it first meets a triangle (Möller and Trumbore).
fn hits_skin(actor: &Actor, instance: &Instance, eye: Vec3, ray: Vec3) -> Option<f32> {
    let vertices = actor.deformer().deformed(&actor.baked_rig().palette(instance));
    let (mut base, mut nearest) = (0, f32::INFINITY);
    for mesh in actor.deformer().model().meshes() {
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|corner| vertices[base + corner as usize].position);
            let (across, along) = (ray.cross(c - a), (eye - a).cross(b - a));
            let [u, v, distance] =
                [(eye - a).dot(across), ray.dot(along), (c - a).dot(along)].map(|value| value / (b - a).dot(across));
            if u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0 {
                nearest = nearest.min(distance);
            }
        }
        base += mesh.vertices.len();
    }
    nearest.is_finite().then_some(nearest)
}
