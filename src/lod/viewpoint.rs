//! One pose of a model, seen from one side and fitted to the rasteriser's screen.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

use super::rasteriser::{SIDE, is_clockwise};
use super::vertex_pool::VertexPool;
use crate::animation::Player;
use crate::math::Bounds;
use crate::skinning::{Palette, Poser, blend_linear};

pub(super) struct Viewpoint {
    /// Its bones go from mesh space to the screen.
    palette: Palette,
    /// Pixels in the model's diagonal.
    pub scale: f32,
}

/// Vertices as a viewpoint sees them.
pub(super) struct Projection {
    pub points: Vec<Vec3>,
    /// Whether each one's transform turns triangles inside out.
    pub mirrored: Vec<bool>,
}

impl Viewpoint {
    /// One of `count` that are spread over all clips, and over all directions down to the height `min_height`,
    /// which is -1 for straight from below. It frames these vertices at these positions in their meshes.
    pub fn new(
        pool: &VertexPool,
        number: usize,
        count: usize,
        min_height: f32,
        vertices: &[usize],
        positions: &[Vec3],
    ) -> (Self, Projection) {
        // Sets of different sizes have no pose in common.
        let (model, step) = (&pool.model, (number + count * count) as f64);
        // Irrational steps spread the views evenly over the clips and their times.
        let clip = ((step * 0.754_877_666).fract() * model.clips().len() as f64) as usize;
        let phase = (step * 0.569_840_291).fract();
        let player = match model.clips().get(clip) {
            Some(keys) => Player::once_at(clip, f64::from(keys.duration) * phase),
            None => Player::REST,
        };
        // A Fibonacci spiral.
        let height = min_height + (1.0 - min_height) * (number as f32 + 0.5) / count as f32;
        let heading = Vec2::from_angle((step * 2.399_963_23 % std::f64::consts::TAU) as f32);
        let back = (heading * (1.0 - height * height).sqrt()).extend(height).xzy();
        let right = back.any_orthonormal_vector();
        let view_from_model = Affine3A::from_mat3(Mat3::from_cols(right, back.cross(right), back).transpose());
        let mut viewpoint =
            Self { palette: Poser::default().play(model, &player, view_from_model).clone(), scale: 0.0 };

        let mut projection = viewpoint.project(pool, vertices, positions);
        let bounds: Bounds = projection.points.iter().copied().collect();
        let zoom = SIDE as f32 / (1.2 * bounds.size().xy().max_element()).max(0.1 * pool.diagonal);
        let screen_from_view = Affine3A::from_translation(SIDE as f32 / 2.0 - bounds.centre() * zoom)
            * Affine3A::from_scale(Vec3::splat(zoom));
        projection.points.iter_mut().for_each(|point| *point = screen_from_view.transform_point3(*point));
        viewpoint.palette.bones.iter_mut().for_each(|bone| *bone = screen_from_view * *bone);
        (Self { scale: zoom * pool.diagonal, ..viewpoint }, projection)
    }

    pub fn screen_from_mesh(&self, pool: &VertexPool, vertex: usize) -> Affine3A {
        blend_linear(&self.palette.bones, pool.influences(vertex))
    }

    /// What this pose's morphs add to a vertex's position and to its normal.
    pub fn morph_deltas(&self, pool: &VertexPool, vertex: usize) -> (Vec3, Vec3) {
        pool.morph_deltas(vertex, &self.palette.morph_weights)
    }

    /// `positions` are those of the vertices in their meshes, before morphing.
    pub fn project(&self, pool: &VertexPool, vertices: &[usize], positions: &[Vec3]) -> Projection {
        let project = |(&vertex, &position): (&usize, &Vec3)| {
            let screen_from_mesh = self.screen_from_mesh(pool, vertex);
            let point = screen_from_mesh.transform_point3(position + self.morph_deltas(pool, vertex).0);
            (point, screen_from_mesh.matrix3.determinant() < 0.0)
        };
        let (points, mirrored) = vertices.iter().zip(positions).map(project).unzip();
        Projection { points, mirrored }
    }
}

impl Projection {
    /// Whether the viewer sees the back of this triangle.
    pub fn is_back(&self, triangle: [u32; 3]) -> bool {
        is_clockwise(self.corners(triangle)) != self.mirrored[triangle[0] as usize]
    }

    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        [self.points[a as usize], self.points[b as usize], self.points[c as usize]]
    }
}
