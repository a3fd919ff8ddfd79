//! Tells whether two poses put any vertex in places that can be told apart.

use glam::{Affine3A, Vec3, Vec4};

use super::layout::Layout;
use crate::animation::Player;
use crate::math::{Bounds, affine_from_rows};
use crate::model::Model;
use crate::skinning::{Poser, blend};

/// Of the model's diagonal. 1e-4 is promised; the rest is for times between probes, and for fades.
const TOLERANCE: f32 = 4e-5;
/// The most that one rotation's quaternion may be off, whatever it moves. What a scale of zero
/// hides in one clip can show during a fade.
const ROTATION_TOLERANCE: f32 = 5e-5;
/// Of a coordinate. Far from the origin, floats tell no more apart than this.
const PRECISION: f32 = 1e-6;

#[derive(Debug)]
pub(super) struct Gauge {
    /// For each bone, a box in mesh space around all that it moves.
    boxes: Vec<Bounds>,
    /// For each morph, the farthest that it moves a vertex, as a share of the model's diagonal.
    morph_reach: Vec<f32>,
    /// Of the model at rest.
    diagonal: f32,
}

impl Gauge {
    /// Measures at the model's vertices. A blend of bones is never farther off than the worst of them.
    pub fn of_vertices(model: &Model) -> Self {
        let mut poser = Poser::default();
        let at_rest = &poser.play(model, &Player::REST, Affine3A::IDENTITY).bones;
        let boxes = model.slot_boxes(&vec![1.0; model.morph_names().len()]);
        let mut morph_reach = vec![0.0; model.morph_names().len()];
        let mut whole = Bounds::EMPTY;
        for mesh in model.meshes() {
            let rest_from_mesh = |vertex: usize| blend::linear(at_rest, mesh.vertices.influences.of(vertex));
            for target in &mesh.targets {
                for (&vertex, &delta) in target.vertices.iter().zip(&target.positions) {
                    let reach = rest_from_mesh(vertex as usize).transform_vector3(delta).length();
                    morph_reach[target.morph] = reach.max(morph_reach[target.morph]);
                }
            }
            for (vertex, &position) in mesh.vertices.positions.iter().enumerate() {
                whole = whole.union(rest_from_mesh(vertex).transform_point3(position).into());
            }
        }
        let diagonal = whole.diagonal();
        morph_reach.iter_mut().for_each(|reach| *reach = if diagonal > 0.0 { *reach / diagonal } else { 1.0 });
        Self { boxes, morph_reach, diagonal }
    }

    /// Measures at the model's joints.
    pub fn of_joints(model: &Model) -> Self {
        let mut poser = Poser::default();
        poser.play(model, &Player::REST, Affine3A::IDENTITY);
        let places = model.joints().iter().map(|joint| Vec3::from(poser.world()[joint.index()].translation));
        Self {
            boxes: vec![Vec3::ZERO.into(); model.joints().len()],
            morph_reach: vec![1.0; model.morph_names().len()],
            diagonal: places.collect::<Bounds>().diagonal(),
        }
    }

    /// Whether the poses in two rows are too far apart for one to stand for the other.
    pub fn differs(&self, layout: &Layout, exact: &[Vec4], near: &[Vec4]) -> bool {
        let turned = |column: usize| {
            let (exact, near) = (exact[column], near[column].normalize());
            exact.distance(near).min(exact.distance(-near)) > ROTATION_TOLERANCE
        };
        if layout.rotation_columns().any(turned) {
            return true;
        }
        let weights = [exact, near].map(|row| bytemuck::cast_slice::<_, f32>(&row[layout.morph_column..]));
        let morphed: f32 = (self.morph_reach.iter().enumerate())
            .map(|(morph, reach)| reach * (weights[0][morph] - weights[1][morph]).abs())
            .sum();
        if morphed > TOLERANCE / 2.0 {
            return true;
        }

        let [exact, near] = [exact, near].map(|row| world(layout, row));
        let (mut error, mut farthest) = (0f32, 0f32);
        for (bone, bounds) in layout.bones.iter().zip(&self.boxes) {
            let (exact, near) = (&exact[bone.node as usize], &near[bone.node as usize]);
            let gap =
                Affine3A { matrix3: exact.matrix3 - near.matrix3, translation: exact.translation - near.translation };
            let node_from_mesh = affine_from_rows(&bone.node_from_mesh);
            error = error.max(reach(bounds.transformed(&(gap * node_from_mesh))));
            farthest = farthest.max(reach(bounds.transformed(&(*exact * node_from_mesh))));
        }
        error > ((TOLERANCE - morphed) * self.diagonal).max(PRECISION * farthest)
    }
}

/// The transform of each of the layout's nodes.
fn world(layout: &Layout, row: &[Vec4]) -> Vec<Affine3A> {
    let mut world: Vec<Affine3A> = Vec::with_capacity(layout.nodes.len());
    for node in &layout.nodes {
        let local = node.local(row).to_affine();
        world.push(world.get(node.parent as usize).map_or(local, |parent| *parent * local));
    }
    world
}

/// How far the box's farthest corner is from the origin.
fn reach(bounds: Bounds) -> f32 {
    (bounds.centre().abs() + bounds.size() / 2.0).length()
}
