//! Meshes a body's capsules, and weights them to its joints.

use std::f32::consts::TAU;

use rigview::glam::{Affine3A, Vec3};
use rigview::model::Influence;
use rigview::model::raw::RawMesh;

use super::body::{Body, Capsule};

const SIDES: u32 = 8;

/// The skin of some joints, whose influences index the body's joints. `mesh_from_t_pose` has a matrix for each.
pub fn mesh(body: &Body, joints: impl Iterator<Item = usize>, mesh_from_t_pose: &[Affine3A]) -> RawMesh {
    let mut mesh = RawMesh::default();
    for joint in joints {
        let skinned_parent = body.joints[joint].parent.filter(|&parent| !body.joints[parent].capsules.is_empty());
        for capsule in &body.joints[joint].capsules {
            let first = mesh.vertices.len() as u32;
            let rings = rings(capsule);
            for point in rings.as_flattened() {
                // The skin round a joint is shared with its parent.
                let is_shared = point.distance(body.joints[joint].position) < 1.1 * capsule.radius;
                let weights = match skinned_parent.filter(|_| is_shared) {
                    Some(parent) => vec![(joint, 0.6), (parent, 0.4)],
                    None => vec![(joint, 1.0)],
                };
                let moved =
                    weights.iter().map(|&(joint, weight)| mesh_from_t_pose[joint].transform_point3(*point) * weight);
                mesh.vertices.positions.push(moved.sum());
                let influences = weights.iter().map(|&(joint, weight)| Influence { joint: joint as u32, weight });
                mesh.vertices.influences.push(influences);
            }
            for (ring, side) in (0..rings.len() as u32 - 1).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
                let [a, b] = [side, (side + 1) % SIDES].map(|side| first + ring * SIDES + side);
                mesh.triangles.extend([[a, b, b + SIDES], [a, b + SIDES, a + SIDES]]);
            }
        }
    }
    mesh
}

/// Rings of points from one cap to the other. A level capsule has a point at the very bottom of each.
fn rings(&Capsule { start, end, radius }: &Capsule) -> [[Vec3; SIDES as usize]; 5] {
    let along = (end - start).normalize();
    let u = along.cross(Vec3::Y).normalize_or(Vec3::X);
    let v = along.cross(u);
    let cap = along * 0.7 * radius;
    let centres = [(start - cap, 0.4), (start, 1.0), (start.midpoint(end), 1.0), (end, 1.0), (end + cap, 0.4)];
    centres.map(|(centre, width)| {
        std::array::from_fn(|side| {
            let (sine, cosine) = (TAU * side as f32 / SIDES as f32).sin_cos();
            centre + (u * cosine + v * sine) * radius * width
        })
    })
}
