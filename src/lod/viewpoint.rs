//! One pose of a model, seen from one side and fitted to the rasteriser's screen.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

use super::rasteriser::SIDE;
use super::vertex_pool::VertexPool;
use crate::animation::Player;
use crate::math::Bounds;
use crate::skinning::{Poser, blend_linear};

pub(super) struct Viewpoint {
    /// For each slot, from mesh space to the screen.
    bones: Vec<Affine3A>,
    /// Pixels in the model's diagonal.
    pub scale: f32,
}

impl Viewpoint {
    /// One of `count` that are spread over all clips, and over all directions down to the height `min_height`,
    /// which is -1 for straight from below. With it, where `vertices` are on the screen.
    pub fn new(
        pool: &VertexPool,
        number: usize,
        count: usize,
        min_height: f32,
        vertices: &[usize],
    ) -> (Self, Vec<Vec3>) {
        let (model, step) = (&pool.model, number as f32);
        // Irrational steps spread the views evenly over the clips and their times.
        let clip = ((step * 0.754_878).fract() * model.clips().len() as f32) as usize;
        let phase = (step * 0.569_84 + 0.3).fract();
        let player = match model.clips().get(clip) {
            Some(keys) => Player::once_at(clip, (keys.duration * phase).into()),
            None => Player::REST,
        };
        // A Fibonacci spiral.
        let height = min_height + (1.0 - min_height) * (step + 0.5) / count as f32;
        let back = (Vec2::from_angle(step * 2.399_963 + 0.4) * (1.0 - height * height).sqrt()).extend(height).xzy();
        let right = back.any_orthonormal_vector();
        let view_from_model = Affine3A::from_mat3(Mat3::from_cols(right, back.cross(right), back).transpose());
        let mut viewpoint =
            Self { bones: Poser::default().play(model, &player, view_from_model).bones.clone(), scale: 0.0 };

        let mut points: Vec<Vec3> = vertices.iter().map(|&vertex| viewpoint.project(pool, vertex)).collect();
        let bounds: Bounds = points.iter().copied().collect();
        let zoom = SIDE as f32 / (1.2 * bounds.size().xy().max_element()).max(0.1 * pool.diagonal);
        let screen_from_view = Affine3A::from_translation(SIDE as f32 / 2.0 - bounds.centre() * zoom)
            * Affine3A::from_scale(Vec3::splat(zoom));
        points.iter_mut().for_each(|point| *point = screen_from_view.transform_point3(*point));
        viewpoint.bones.iter_mut().for_each(|bone| *bone = screen_from_view * *bone);
        (Self { scale: zoom * pool.diagonal, ..viewpoint }, points)
    }

    pub fn screen_from_mesh(&self, pool: &VertexPool, vertex: usize) -> Affine3A {
        blend_linear(&self.bones, pool.influences(vertex))
    }

    pub fn project(&self, pool: &VertexPool, vertex: usize) -> Vec3 {
        let (mesh, index) = pool.find(vertex);
        self.screen_from_mesh(pool, vertex).transform_point3(mesh.vertices.positions[index])
    }
}
