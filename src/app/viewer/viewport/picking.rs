//! Finds the joint, or the instance and its vertex, under the pointer.

use egui::Pos2;
use glam::Vec3;

use super::picked_vertex::PickedVertex;
use super::projection::Projection;
use crate::animation::NodeId;
use crate::app::viewer::selection::{Selected, Selection};
use crate::math::Bounds;
use crate::scene::Scene;

/// How near to a joint's centre a click counts, in points.
const JOINT_PICK_RADIUS: f32 = 10.0;
/// Of the instances whose bounds the ray hits, only the nearest are posed and tested.
const MAX_CANDIDATES: usize = 64;

#[derive(Clone, Copy)]
struct Ray {
    origin: Vec3,
    direction: Vec3,
}

/// What a click selects.
pub struct Pick {
    pub selection: Selection,
    /// If it was on the skin.
    pub vertex: Option<PickedVertex>,
}

/// Joints show through meshes, so they come first.
pub fn pick(scene: &Scene, projection: &Projection, point: Pos2, joints_shown: bool) -> Option<Pick> {
    let (origin, direction) = projection.ray(point);
    let ray = Ray { origin, direction };
    let candidates = candidates(scene, ray);
    let with_joints = candidates.iter().filter(|candidate| candidate.actor.shows_joints(joints_shown));
    let joint_hits = with_joints.filter_map(|&candidate| {
        let (distance, joint) = nearest_joint(candidate, projection, point)?;
        Some((distance, Pick { selection: Selection { joint: Some(joint), ..candidate.selection }, vertex: None }))
    });
    let mesh_hits = candidates.iter().filter_map(|&candidate| {
        let hit = candidate.actor.deformer().cast_ray(candidate.poser().palette(), ray.origin, ray.direction)?;
        let model = candidate.actor.deformer().model();
        let is_attached = hit.mesh >= model.shown_meshes().len() && candidate.actor.deformer().cage().is_none();
        let prop = model.skeleton().find(&model.meshes()[hit.mesh].name).filter(|_| is_attached);
        let vertex = prop.is_none().then(|| PickedVertex::new(candidate, hit));
        Some((hit.distance, Pick { selection: Selection { joint: prop, ..candidate.selection }, vertex }))
    });
    nearest(joint_hits).or_else(|| nearest(mesh_hits)).map(|(_, pick)| pick)
}

/// The nearest instances whose bounds, with a margin, the ray hits.
fn candidates(scene: &Scene, ray: Ray) -> Vec<Selected<'_>> {
    let mut hits = Vec::new();
    for (actor_index, actor) in scene.actors.iter().enumerate() {
        for index in 0..actor.instances.len() {
            let bounds = actor.instance_bounds(index);
            if let Some(distance) = hit_box(bounds.grown(bounds.diagonal() * 0.25), ray) {
                hits.push((
                    distance,
                    Selection { instance: index, is_picked: true, ..Selection::of_actor(actor_index) },
                ));
            }
        }
    }
    hits.sort_by(|a, b| a.0.total_cmp(&b.0));
    hits.into_iter().take(MAX_CANDIDATES).map(|(_, selection)| selection.resolve(scene)).collect()
}

fn nearest<T>(hits: impl IntoIterator<Item = (f32, T)>) -> Option<(f32, T)> {
    hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
}

/// With its distance from `point` on screen.
fn nearest_joint(candidate: Selected, projection: &Projection, point: Pos2) -> Option<(f32, NodeId)> {
    let poser = candidate.poser();
    let instance_scale = candidate.instance().world_from_model.matrix3.y_axis.length();
    let mut hits = Vec::new();
    for (&joint, sphere) in candidate.model().joints().iter().zip(candidate.actor.joint_spheres()) {
        let position = poser.world()[joint.index()].translation.into();
        let Some(on_screen) = projection.project(position) else { continue };
        // Close up, a sphere is wider than the pick radius.
        let sphere_radius = sphere.radius * instance_scale / projection.metres_per_point(position);
        let distance = on_screen.distance(point);
        if distance <= sphere_radius.max(JOINT_PICK_RADIUS) {
            hits.push((distance, joint));
        }
    }
    nearest(hits)
}

/// The slab test: how far along the ray it enters the box.
fn hit_box(bounds: Bounds, Ray { origin, direction }: Ray) -> Option<f32> {
    let to_min = (bounds.min - origin) / direction;
    let to_max = (bounds.max - origin) / direction;
    let entry = to_min.min(to_max).max_element().max(0.0);
    let exit = to_min.max(to_max).min_element();
    (entry <= exit && !bounds.is_empty()).then_some(entry)
}
