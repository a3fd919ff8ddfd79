//! Finds the joint or the instance under the pointer.

use egui::Pos2;
use glam::Vec3;

use super::projection::Projection;
use super::selection::{Selected, Selection};
use crate::animation::NodeId;
use crate::math::Bounds;
use crate::scene::Scene;
use crate::skinning::Poser;

/// How near to a joint's centre a click counts, in points.
const JOINT_PICK_RADIUS: f32 = 10.0;
/// Of the instances whose bounds the ray hits, only the nearest are posed and tested.
const MAX_CANDIDATES: usize = 64;

#[derive(Clone, Copy)]
struct Ray {
    origin: Vec3,
    direction: Vec3,
}

/// Joints show through meshes, so they come first.
pub fn pick(scene: &Scene, projection: &Projection, point: Pos2, joints_shown: bool) -> Option<Selection> {
    let ray = Ray { origin: projection.camera.eye, direction: projection.ray_direction(point) };
    let candidates = candidates(scene, ray);
    let with_joints = candidates.iter().filter(|candidate| candidate.actor.shows_joints(joints_shown));
    let joint_hits = with_joints.filter_map(|&candidate| {
        let (distance, joint) = nearest_joint(candidate, projection, point)?;
        Some((distance, Selection { joint: Some(joint), ..candidate.selection }))
    });
    let mesh_hits = candidates.iter().filter_map(|&candidate| Some((hit_meshes(candidate, ray)?, candidate.selection)));
    nearest(joint_hits).or_else(|| nearest(mesh_hits)).map(|(_, selection)| selection)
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

/// How far along the ray it first hits the deformed meshes.
fn hit_meshes(candidate: Selected, ray: Ray) -> Option<f32> {
    let deformer = candidate.actor.deformer();
    let vertices = deformer.deformed(candidate.actor.sample(candidate.selection.instance, &mut Poser::default()));
    let mut distances = Vec::new();
    let mut first_vertex = 0;
    for mesh in deformer.model().meshes() {
        for triangle in &mesh.triangles {
            let corners = triangle.map(|index| vertices[first_vertex + index as usize].position);
            distances.extend(hit_triangle(corners, ray));
        }
        first_vertex += mesh.vertices.len();
    }
    distances.into_iter().reduce(f32::min)
}

/// The slab test: how far along the ray it enters the box.
fn hit_box(bounds: Bounds, Ray { origin, direction }: Ray) -> Option<f32> {
    let to_min = (bounds.min - origin) / direction;
    let to_max = (bounds.max - origin) / direction;
    let entry = to_min.min(to_max).max_element().max(0.0);
    let exit = to_min.max(to_max).min_element();
    (entry <= exit && !bounds.is_empty()).then_some(entry)
}

/// The Möller-Trumbore test, for either side of the triangle.
fn hit_triangle([a, b, c]: [Vec3; 3], Ray { origin, direction }: Ray) -> Option<f32> {
    let (edge_b, edge_c, from_a) = (b - a, c - a, origin - a);
    let p = direction.cross(edge_c);
    let q = from_a.cross(edge_b);
    let determinant = edge_b.dot(p);
    let u = from_a.dot(p) / determinant;
    let v = direction.dot(q) / determinant;
    let distance = edge_c.dot(q) / determinant;
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
}
