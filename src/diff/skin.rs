//! Pairs the vertices of two models by position, and measures how far apart they come.

use std::cell::LazyCell;

use glam::Vec3;

use super::point_tree::PointTree;
use crate::math::Bounds;
use crate::model::Model;

/// As a share of the model's diagonal. Vertices this near together are at one position, as at a seam or closed lips.
const SAME_POSITION: f32 = 2e-5;
/// A vertex with more partners than this, as in a part that is scaled to nothing, is paired anew in each pose.
const MAX_PARTNERS: usize = 48;

/// The positions of all vertices of each model, with its meshes end to end.
pub(super) type Positions = [Vec<Vec3>; 2];

pub(super) struct VertexPairs {
    /// For each model, the vertices that its triangles use, each with the other model's at its position.
    partners: [Vec<(usize, Option<Vec<usize>>)>; 2],
    /// The mean distance between partners, as a share of the model's diagonal.
    misfit: f32,
}

impl VertexPairs {
    /// In the first of these poses in which the two agree, or else in the one where they come nearest to that.
    /// None if either has no triangles.
    pub fn new(models: [&Model; 2], poses: impl Iterator<Item = Positions>) -> Option<Self> {
        let used = models.map(used_vertices);
        if used.iter().any(Vec::is_empty) {
            return None;
        }
        let mut best: Option<Self> = None;
        for positions in poses {
            let pairs = Self::in_pose(&used, &positions);
            if pairs.misfit < SAME_POSITION {
                return Some(pairs);
            }
            best = best.filter(|best| best.misfit <= pairs.misfit).or(Some(pairs));
        }
        best
    }

    fn in_pose(used: &[Vec<usize>; 2], positions: &Positions) -> Self {
        let diagonal = positions[0].iter().copied().collect::<Bounds>().diagonal().max(f32::MIN_POSITIVE);
        let mut misfit = 0.0;
        let partners = [0, 1].map(|side| {
            let tree = PointTree::new(used[1 - side].iter().map(|&vertex| (vertex, positions[1 - side][vertex])));
            let pair = |&vertex: &usize| {
                let position = positions[side][vertex];
                let distance = tree.distance(position);
                misfit += distance / diagonal / used[side].len() as f32;
                (vertex, tree.within(position, distance * 1.001 + SAME_POSITION * diagonal, MAX_PARTNERS))
            };
            used[side].iter().map(pair).collect()
        });
        Self { partners, misfit }
    }

    /// The vertex that is furthest from the nearest of its partners: its distance, its model and its index.
    pub fn furthest(&self, positions: &Positions) -> (f32, usize, usize) {
        let mut furthest = (0.0, 0, self.partners[0][0].0);
        for side in [0, 1] {
            let others = &positions[1 - side];
            let tree = LazyCell::new(|| PointTree::new(others.iter().copied().enumerate()));
            for (vertex, partners) in &self.partners[side] {
                let position = positions[side][*vertex];
                let distance = match partners {
                    Some(partners) => {
                        partners.iter().map(|&other| others[other].distance(position)).fold(f32::MAX, f32::min)
                    }
                    None => tree.distance(position),
                };
                // The first model's vertex is named where both are as far.
                if distance > furthest.0 {
                    furthest = (distance, side, *vertex);
                }
            }
        }
        furthest
    }
}

/// Some formats keep vertices that no triangle uses, and others drop them.
fn used_vertices(model: &Model) -> Vec<usize> {
    let (mut used, mut base) = (Vec::new(), 0);
    for mesh in model.meshes() {
        used.extend(mesh.triangles.iter().flatten().map(|&vertex| base + vertex as usize));
        base += mesh.vertices.len();
    }
    used.sort_unstable();
    used.dedup();
    used
}
