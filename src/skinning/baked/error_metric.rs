//! Decides whether an interpolated pose is within the baking tolerance of the exact one.

use glam::{Affine3A, Vec3, Vec4};

use super::layout::Layout;
use crate::animation::Player;
use crate::math::{Bounds, affine_from_rows};
use crate::model::Model;
use crate::skinning::{Poser, blend};

/// As a fraction of the model's diagonal. 1e-4 is promised; the margin is for times between probes, and for fades.
const TOLERANCE: f32 = 4e-5;
/// The part of that which is for holding columns constant that vary only by rounding.
pub(super) const ROUNDING_TOLERANCE: f32 = 2e-6;
/// The part that is for interpolating between rows.
pub(super) const INTERPOLATION_TOLERANCE: f32 = TOLERANCE - ROUNDING_TOLERANCE;
/// The most that one rotation's quaternion may be off, whatever it moves. What a scale of zero
/// hides in one clip can show during a fade.
const ROTATION_TOLERANCE: f32 = 5e-5;
/// The relative precision of a coordinate, which limits the tolerance far from the origin.
const PRECISION: f32 = 1e-6;

#[derive(Debug)]
pub(super) struct ErrorMetric {
    /// For each bone, a box in mesh space around all that it moves.
    boxes: Vec<Bounds>,
    /// For each morph, the farthest that it moves a vertex, as a fraction of the model's diagonal.
    morph_displacements: Vec<f32>,
    /// Of the model at rest.
    diagonal: f32,
}

impl ErrorMetric {
    /// Measures at the model's vertices. A blend of bones is never farther off than the worst of them.
    pub fn of_vertices(model: &Model) -> Self {
        let mut poser = Poser::default();
        let at_rest = &poser.play(model, &Player::REST, Affine3A::IDENTITY).bones;
        let boxes = model.slot_boxes(&vec![1.0; model.morph_names().len()]);
        let mut morph_displacements = vec![0.0; model.morph_names().len()];
        let mut rest_bounds = Bounds::EMPTY;
        for mesh in model.meshes() {
            let rest_from_mesh = |vertex: usize| blend::linear(at_rest, mesh.vertices.influences.of(vertex));
            for target in &mesh.targets {
                for (&vertex, &delta) in target.vertices.iter().zip(&target.positions) {
                    let distance = rest_from_mesh(vertex as usize).transform_vector3(delta).length();
                    morph_displacements[target.morph] = distance.max(morph_displacements[target.morph]);
                }
            }
            for (vertex, &position) in mesh.vertices.positions.iter().enumerate() {
                rest_bounds = rest_bounds.union(rest_from_mesh(vertex).transform_point3(position).into());
            }
        }
        let diagonal = rest_bounds.diagonal();
        for distance in &mut morph_displacements {
            *distance = if diagonal > 0.0 { *distance / diagonal } else { 1.0 };
        }
        Self { boxes, morph_displacements, diagonal }
    }

    /// Measures at the model's joints.
    pub fn of_joints(model: &Model) -> Self {
        let mut poser = Poser::default();
        poser.play(model, &Player::REST, Affine3A::IDENTITY);
        let positions = model.joints().iter().map(|joint| Vec3::from(poser.world()[joint.index()].translation));
        Self {
            boxes: vec![Vec3::ZERO.into(); model.joints().len()],
            morph_displacements: vec![1.0; model.morph_names().len()],
            diagonal: positions.collect::<Bounds>().diagonal(),
        }
    }

    /// Whether the pose in the row `approximate` is too far from that in `exact`.
    pub fn exceeds_tolerance(&self, layout: &Layout, exact: &[Vec4], approximate: &[Vec4], tolerance: f32) -> bool {
        let rotation_differs = |column: usize| {
            let (exact, approximate) = (exact[column], approximate[column].normalize());
            exact.distance(approximate).min(exact.distance(-approximate)) > ROTATION_TOLERANCE
        };
        if layout.rotation_columns().any(rotation_differs) {
            return true;
        }
        let weights = [exact, approximate].map(|row| bytemuck::cast_slice::<_, f32>(&row[layout.morph_column..]));
        let mut morph_error = 0.0;
        for (morph, displacement) in self.morph_displacements.iter().enumerate() {
            morph_error += displacement * (weights[0][morph] - weights[1][morph]).abs();
        }
        if morph_error > tolerance / 2.0 {
            return true;
        }

        let [exact, approximate] = [exact, approximate].map(|row| world_transforms(layout, row));
        let (mut error, mut farthest) = (0f32, 0f32);
        for (bone, bounds) in layout.bones.iter().zip(&self.boxes) {
            let (exact, approximate) = (&exact[bone.node as usize], &approximate[bone.node as usize]);
            let difference = Affine3A {
                matrix3: exact.matrix3 - approximate.matrix3,
                translation: exact.translation - approximate.translation,
            };
            let node_from_mesh = affine_from_rows(&bone.node_from_mesh);
            error = error.max(max_distance(bounds.transformed(&(difference * node_from_mesh))));
            farthest = farthest.max(max_distance(bounds.transformed(&(*exact * node_from_mesh))));
        }
        let allowed = ((tolerance - morph_error) * self.diagonal).max(PRECISION * farthest);
        error > allowed
    }
}

/// The transform of each of the layout's nodes.
fn world_transforms(layout: &Layout, row: &[Vec4]) -> Vec<Affine3A> {
    let mut world: Vec<Affine3A> = Vec::with_capacity(layout.nodes.len());
    for node in &layout.nodes {
        let local = node.local(row).to_affine();
        world.push(world.get(node.parent as usize).map_or(local, |parent| *parent * local));
    }
    world
}

/// How far the box's farthest corner is from the origin.
fn max_distance(bounds: Bounds) -> f32 {
    (bounds.centre().abs() + bounds.size() / 2.0).length()
}
