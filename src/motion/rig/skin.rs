//! How much of a model's surface each joint moves, and where that lies.

use glam::{Affine3A, Vec3};

use super::similarity::Similarity;
use super::tree::Tree;
use crate::math::Bounds;
use crate::model::Model;

/// From this weight on, a vertex counts towards a joint's bounds.
const MIN_WEIGHT: f32 = 0.3;

/// The surface that one joint moves, in world space.
#[derive(Clone, Copy, Default)]
pub(crate) struct JointSkin {
    /// Its share of the model's area, by weight.
    pub share: f32,
    pub centroid: Vec3,
    pub bounds: Bounds,
    /// Its point furthest from the joint; none if the joint moves no vertex by much.
    pub furthest: Option<Vec3>,
}

/// One for each node, in the pose `world`. A rigid mesh counts for the nearest joint above it.
pub(super) fn measure_skin(model: &Model, tree: &Tree, world: &[Similarity]) -> Vec<JointSkin> {
    let is_joint = |node: &usize| model.joints().binary_search_by_key(node, |joint| joint.index()).is_ok();
    let mut owners: Vec<Option<usize>> = vec![None; tree.len()];
    for &node in tree.order() {
        owners[node] = Some(node).filter(is_joint).or_else(|| owners[tree.parent(node)?]);
    }
    let slots = model.slots().iter();
    let owners: Vec<usize> = slots.clone().map(|slot| owners[slot.node.index()].unwrap_or(slot.node.index())).collect();
    let bones: Vec<Affine3A> = slots.map(|slot| world[slot.node.index()].to_affine() * slot.node_from_mesh).collect();

    let mut skins = vec![JointSkin::default(); tree.len()];
    for mesh in model.meshes() {
        let vertices = mesh.vertices.positions.iter().zip(mesh.vertices.influences.iter());
        let points: Vec<Vec3> = vertices
            .map(|(&position, influences)| bones[influences[0].joint as usize].transform_point3(position))
            .collect();
        let mut areas = vec![0.0; points.len()];
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| points[vertex as usize]);
            let area = (b - a).cross(c - a).length();
            triangle.iter().for_each(|&vertex| areas[vertex as usize] += area);
        }
        for ((&point, area), influences) in points.iter().zip(areas).zip(mesh.vertices.influences.iter()) {
            for influence in influences.iter().filter(|_| area.is_finite() && point.is_finite()) {
                let owner = owners[influence.joint as usize];
                let (skin, joint) = (&mut skins[owner], world[owner].translation);
                skin.share += area * influence.weight;
                skin.centroid += point * (area * influence.weight);
                if influence.weight >= MIN_WEIGHT {
                    skin.bounds = skin.bounds.union(point.into());
                    if skin
                        .furthest
                        .is_none_or(|furthest| furthest.distance_squared(joint) < point.distance_squared(joint))
                    {
                        skin.furthest = Some(point);
                    }
                }
            }
        }
    }

    let total: f32 = skins.iter().map(|skin| skin.share).sum();
    for (skin, joint) in skins.iter_mut().zip(world) {
        (skin.centroid, skin.share) =
            if skin.share > 0.0 { (skin.centroid / skin.share, skin.share / total) } else { (joint.translation, 0.0) };
    }
    skins
}
