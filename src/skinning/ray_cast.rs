//! Finds where a ray meets a deformed model.

use glam::Vec3;

use super::{Deformer, Palette};

/// Where a ray first meets a model's triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// From the ray's origin, in lengths of its direction.
    pub distance: f32,
    /// An index into the model's meshes.
    pub mesh: usize,
    /// An index into that mesh's triangles.
    pub triangle: usize,
    /// The triangle's corner that is nearest to the hit, as an index into that mesh's vertices.
    pub vertex: usize,
}

impl Deformer {
    /// Casts a ray in world space at the model as `palette` deforms it. Both sides of a triangle count.
    ///
    /// ```
    /// use rigview::animation::Player;
    /// use rigview::glam::{Affine3A, Vec3};
    /// use rigview::skinning::{Deformer, Method, Poser};
    ///
    /// let deformer = Deformer::new(rigview::import::load("assets/humanoid.glb")?, Method::Auto);
    /// let (model, mut poser) = (deformer.model(), Poser::default());
    /// let palette = poser.play(model, &Player::REST, Affine3A::IDENTITY);
    /// let hit = deformer.cast_ray(palette, Vec3::new(0.0, 1.2, 5.0), Vec3::NEG_Z).ok_or("a miss")?;
    /// for (joint, weight) in model.vertex_weights(hit.mesh, hit.vertex) {
    ///     println!("{}: {weight}", model.skeleton().name(joint));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cast_ray(&self, palette: &Palette, origin: Vec3, direction: Vec3) -> Option<RayHit> {
        let vertices = self.deformed(palette);
        let mut nearest: Option<RayHit> = None;
        let mut first_vertex = 0;
        for (mesh_index, mesh) in self.model().meshes().iter().enumerate() {
            for (triangle, indices) in mesh.triangles.iter().enumerate() {
                let corners = indices.map(|index| vertices[first_vertex + index as usize].position);
                let Some(distance) = hit_triangle(corners, origin, direction) else { continue };
                if nearest.is_none_or(|nearest| distance < nearest.distance) {
                    let gaps = corners.map(|corner| corner.distance(origin + direction * distance));
                    let vertex = indices[Vec3::from(gaps).min_position()] as usize;
                    nearest = Some(RayHit { distance, mesh: mesh_index, triangle, vertex });
                }
            }
            first_vertex += mesh.vertices.len();
        }
        nearest
    }
}

/// The Möller-Trumbore test, for either side of the triangle.
fn hit_triangle([a, b, c]: [Vec3; 3], origin: Vec3, direction: Vec3) -> Option<f32> {
    let (edge_b, edge_c, from_a) = (b - a, c - a, origin - a);
    let p = direction.cross(edge_c);
    let q = from_a.cross(edge_b);
    let determinant = edge_b.dot(p);
    let u = from_a.dot(p) / determinant;
    let v = direction.dot(q) / determinant;
    let distance = edge_c.dot(q) / determinant;
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
}
