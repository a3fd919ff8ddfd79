//! The outermost vertices that each node moves. A blend of nodes is never farther off than the worst of them.

use glam::{Affine3A, Vec3, Vec3A};

use crate::math::{Bounds, largest_scale};
use crate::model::Model;
use crate::motion::rig::Tree;
use crate::motion::tools::size::model_size;
use crate::motion::tracks::TrackTable;

/// Half the side of the prop that a joint without vertices is taken to hold, as a share of the model's size.
const PROP: f32 = 0.02;

pub(super) struct Probes {
    pub tree: Tree,
    /// For each node, the outermost of them, in its own space.
    pub corners: Vec<Vec<Vec3A>>,
    /// For each node, the keyed morphs that move its vertices, each with how far at most, in its own space.
    pub morphs: Vec<Vec<(usize, f32)>>,
}

impl Probes {
    pub fn new(model: &Model, table: &TrackTable) -> Self {
        let (tree, world) = (Tree::of(model.skeleton()), model.skeleton().rest_world());
        let mut corners = extreme_vertices(model, table);
        let in_world =
            |node: usize| corners[node].iter().map(|&own| world[node].transform_point3a(own)).collect::<Vec<_>>();
        let surface = (0..tree.len()).flat_map(in_world).map(|point| Bounds::from(Vec3::from(point)));
        let size = model_size(model, |joint| world[joint].translation.into(), surface);
        let leads_to_vertices = tree.with_ancestors((0..tree.len()).filter(|&node| !corners[node].is_empty()));
        for node in (0..tree.len()).filter(|&node| !leads_to_vertices[node]) {
            if table.nodes[node].has_keys() {
                let half_side = PROP * size / largest_scale(&world[node]).max(1e-6);
                corners[node].extend(Bounds::around(Vec3::ZERO, Vec3::splat(half_side)).corners().map(Vec3A::from));
            } else if model.meshes().is_empty() {
                corners[node].push(Vec3A::ZERO);
            }
        }
        Self { tree, corners, morphs: morph_reaches(model, table) }
    }

    /// How far the node's vertices can be from where `exact` and `exact_weights` put them.
    pub fn error(&self, node: usize, [exact, own]: [&Affine3A; 2], [exact_weights, weights]: [&[f32]; 2]) -> f32 {
        let (matrix, shift) = (own.matrix3 - exact.matrix3, own.translation - exact.translation);
        let squares = self.corners[node].iter().map(|&corner| (matrix * corner + shift).length_squared());
        let rigid = squares.fold(0.0, f32::max).sqrt();
        if self.morphs[node].is_empty() {
            return rigid;
        }
        let morphs =
            self.morphs[node].iter().map(|&(morph, reach)| (weights[morph] - exact_weights[morph]).abs() * reach);
        rigid + morphs.sum::<f32>() * largest_scale(own)
    }
}

/// For each node, in its own space, those of the vertices that it moves which lie farthest in each of many directions.
fn extreme_vertices(model: &Model, table: &TrackTable) -> Vec<Vec<Vec3A>> {
    // An index's three digits in base 5 give a direction towards the surface of a cube.
    let direction = |index: usize| Vec3A::from([index, index / 5, index / 25].map(|digit| (digit % 5) as f32 - 2.0));
    let directions: Vec<Vec3A> = (0..125).map(direction).filter(|own| own.abs().max_element() == 2.0).collect();
    let mut points: Vec<Vec<Vec3A>> = vec![Vec::new(); model.slots().len()];
    for mesh in model.meshes() {
        let positions = &mesh.vertices.positions;
        let morphed = mesh.targets.iter().flat_map(|target| {
            let weights = table.morphs[target.morph].values().iter().copied();
            let weight = weights.max_by(|a, b| a.abs().total_cmp(&b.abs()));
            let weight = weight.unwrap_or(model.rest_pose().morph_weights[target.morph]);
            let deltas = target.vertices.iter().zip(&target.positions).filter(move |_| weight != 0.0);
            deltas.map(move |(&vertex, delta)| (vertex as usize, positions[vertex as usize] + delta * weight))
        });
        for (vertex, position) in positions.iter().copied().enumerate().chain(morphed) {
            mesh.vertices.influences.of(vertex).iter().for_each(|own| points[own.joint as usize].push(position.into()));
        }
    }
    let mut extremes: Vec<Vec<Vec3A>> = vec![Vec::new(); model.skeleton().len()];
    for (slot, points) in model.slots().iter().zip(points) {
        let farthest = |direction: &Vec3A| points.iter().max_by(|a, b| a.dot(*direction).total_cmp(&b.dot(*direction)));
        for point in directions.iter().filter_map(farthest).map(|&own| slot.node_from_mesh.transform_point3a(own)) {
            if !extremes[slot.node.index()].contains(&point) {
                extremes[slot.node.index()].push(point);
            }
        }
    }
    extremes
}

fn morph_reaches(model: &Model, table: &TrackTable) -> Vec<Vec<(usize, f32)>> {
    let mut reaches: Vec<Vec<(usize, f32)>> = vec![Vec::new(); model.skeleton().len()];
    for mesh in model.meshes() {
        for target in mesh.targets.iter().filter(|target| table.morphs[target.morph].len() > 2) {
            for (&vertex, &delta) in target.vertices.iter().zip(&target.positions) {
                for influence in mesh.vertices.influences.of(vertex as usize) {
                    let slot = &model.slots()[influence.joint as usize];
                    let (list, reach) =
                        (&mut reaches[slot.node.index()], slot.node_from_mesh.transform_vector3(delta).length());
                    match list.iter_mut().rfind(|(morph, _)| *morph == target.morph) {
                        Some((_, known)) => *known = known.max(reach),
                        None => list.push((target.morph, reach)),
                    }
                }
            }
        }
    }
    reaches
}
