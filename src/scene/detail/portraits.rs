//! Pictures of the full model from all sides and in many poses, which simpler shapes are held against.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

use super::canvas::{self, Hit, SIDE};
use super::catalogue::Catalogue;
use super::look::Look;
use crate::animation::Player;
use crate::math::{Bounds, transform_normal};
use crate::skinning::{Poser, blend_linear};

const COUNT: usize = 20;

/// One pose from one side.
pub(super) struct Portrait {
    /// For each slot, from mesh space to the canvas.
    bones: Vec<Affine3A>,
    /// Canvas pixels in the model's diagonal.
    pub scale: f32,
    /// With normals on the canvas, towards the viewer.
    pub pixels: Vec<Option<Look>>,
}

impl Portrait {
    pub fn all(catalogue: &Catalogue) -> Vec<Self> {
        let triangles: Vec<u32> = (0..catalogue.meshes.len()).flat_map(|mesh| catalogue.triangles(mesh)).collect();
        (0..COUNT).map(|number| Self::new(catalogue, &triangles, number)).collect()
    }

    fn new(catalogue: &Catalogue, triangles: &[u32], number: usize) -> Self {
        let (model, share) = (&catalogue.model, (number as f32 + 0.5) / COUNT as f32);
        let clip = (number * 7 % COUNT) * model.clips().len() / COUNT;
        let player = model.clips().get(clip).map_or(Player::REST, |own| Player::once_at(clip, (own.duration * (number as f32 * 0.618 + 0.3).fract()).into()));
        // A Fibonacci spiral spreads the views evenly. Crowds are seen from above more than from below.
        let height = share * 1.5 - 0.55;
        let back = (Vec2::from_angle(number as f32 * 2.399_963 + 0.4) * (1.0 - height * height).sqrt()).extend(height).xzy();
        let right = back.any_orthonormal_vector();
        let turn = Affine3A::from_mat3(Mat3::from_cols(right, back.cross(right), back).transpose());
        let mut portrait = Self { bones: Poser::default().play(model, &player, turn).bones.clone(), scale: 0.0, pixels: Vec::new() };

        let mut points: Vec<Vec3> = (0..catalogue.vertex_count()).map(|vertex| portrait.place(catalogue, vertex)).collect();
        let bounds: Bounds = points.iter().copied().collect();
        let zoom = SIDE as f32 / (1.2 * bounds.size().xy().max_element()).max(0.1 * catalogue.size);
        let to_canvas = Affine3A::from_translation(SIDE as f32 / 2.0 - bounds.centre() * zoom) * Affine3A::from_scale(Vec3::splat(zoom));
        points.iter_mut().for_each(|point| *point = to_canvas.transform_point3(*point));
        portrait.bones.iter_mut().for_each(|bone| *bone = to_canvas * *bone);
        portrait.scale = zoom * catalogue.size;
        portrait.pixels = canvas::draw(&points, triangles).iter().map(|hit| hit.map(|hit| portrait.look(catalogue, triangles, &hit))).collect();
        portrait
    }

    /// From a vertex's mesh space to the canvas.
    pub fn matrix(&self, catalogue: &Catalogue, vertex: usize) -> Affine3A {
        blend_linear(&self.bones, catalogue.influences(vertex))
    }

    pub fn place(&self, catalogue: &Catalogue, vertex: usize) -> Vec3 {
        let (mesh, index) = catalogue.find(vertex);
        self.matrix(catalogue, vertex).transform_point3(mesh.vertices.positions[index])
    }

    /// The length of the silhouette's edge, in pixels.
    pub fn perimeter(&self) -> f32 {
        let edges = |step: usize| self.pixels.iter().zip(&self.pixels[step..]).filter(|(a, b)| a.is_some() != b.is_some()).count();
        // Stair steps overstate a line at a random slant by 4 / pi.
        (edges(1) + edges(SIDE)) as f32 * std::f32::consts::FRAC_PI_4
    }

    fn look(&self, catalogue: &Catalogue, triangles: &[u32], hit: &Hit) -> Look {
        let corner = hit.corners(triangles)[0];
        let (mesh, index) = catalogue.find(corner);
        let look = Look::of(&catalogue.model, mesh, |value| hit.blend(triangles, |vertex| value(vertex + index - corner)));
        let (normal, mirrored) = transform_normal(&self.matrix(catalogue, corner).matrix3, look.normal.into());
        Look { normal: if hit.clockwise != mirrored { -normal } else { normal }.into(), ..look }
    }
}
