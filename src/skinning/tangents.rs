//! Morphs and skins tangents, for drawing what the CPU has deformed.

use glam::Vec3;

use super::blend::DecomposedBone;
use super::deformer::Deformer;
use super::poser::Palette;
use crate::model::Mesh;

impl Deformer {
    /// For the vertices of all meshes, end to end: the tangent, which is zero in a mesh that has none and is not
    /// normalised, and how much the deformation scales lengths there.
    pub(crate) fn tangents_and_scales(&self, palette: &Palette) -> impl Iterator<Item = (Vec3, f32)> {
        let decomposed: Vec<_> = palette.bones.iter().map(DecomposedBone::new).collect();
        let cage = self.cage().map(|cage| (cage, cage.corners(palette)));
        // A cage's palette has the morph weights of another model.
        let weights = if cage.is_some() { &[][..] } else { &palette.morph_weights };
        let mut results = Vec::with_capacity(self.model().vertex_count());
        for mesh in self.model().meshes() {
            let base = results.len();
            for (index, tangent) in morphed_tangents(mesh, weights).into_iter().enumerate() {
                let jacobian = match &cage {
                    Some((cage, corners)) => cage.jacobian(corners, base + index),
                    None => self.vertex_transform(palette, &decomposed, mesh, base, index).matrix3,
                };
                let squares: f32 = jacobian.to_cols_array().iter().map(|element| element * element).sum();
                results.push((jacobian * tangent, (squares / 3.0).sqrt()));
            }
        }
        results.into_iter()
    }
}

fn morphed_tangents(mesh: &Mesh, weights: &[f32]) -> Vec<Vec3> {
    let mut tangents: Vec<_> = mesh.tangents.iter().map(|tangent| tangent.truncate()).collect();
    tangents.resize(mesh.vertices.len(), Vec3::ZERO);
    for (target, deltas) in mesh.targets.iter().zip(&mesh.tangent_deltas) {
        let Some(&weight) = weights.get(target.morph).filter(|&&weight| weight != 0.0) else { continue };
        for (&vertex, &delta) in target.vertices.iter().zip(deltas) {
            tangents[vertex as usize] += delta * weight;
        }
    }
    tangents
}
