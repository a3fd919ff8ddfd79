//! Fits the cascades of the sun's shadow map to what the camera sees.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

use crate::math::Bounds;
use crate::render::shader_interface::{MAX_CASCADES, SHADOW_SIDE};
use crate::scene::{Camera, CameraView};

/// One cascade serves depths up to this many times its nearest.
const DEPTH_RATIO: f32 = 3.0;
/// The share of a cascade's width that it serves alone. Outside that, `shaders/shadow.glsl` fades into the next.
const INNER_SHARE: f32 = 0.85;

/// A square of the sun's view.
#[derive(Clone, Copy, Debug)]
pub struct Cascade {
    pub centre: Vec2,
    pub half_width: f32,
}

/// The default has no shadows.
#[derive(Clone, Debug, Default)]
pub struct ShadowPlan {
    /// To X and Y in metres, and a depth from 1 on the sun's side to 0.
    pub sun_from_world: Affine3A,
    /// The metres that the depth spans.
    pub depth: f32,
    /// Nearest first.
    pub cascades: Vec<Cascade>,
}

impl ShadowPlan {
    /// None for a scene that has no size.
    pub(super) fn new(to_sun: Vec3, scene: Bounds, model_size: f32, view: &CameraView, aspect: f32) -> Option<Self> {
        let axes = Camera { eye: to_sun, target: Vec3::ZERO, ..view.camera }.axes();
        let turn = Affine3A::from_mat3(Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)) * axes.transpose());
        // The margins are for limbs that swing out further than they were seen to.
        let casters = scene.transformed(&turn).grown(0.05 * model_size.min(scene.diagonal()));
        let along_sun = casters.grown(0.25 * scene.diagonal());
        let depth = along_sun.size().z;
        let to_depth = Affine3A::from_scale(Vec3::new(1.0, 1.0, depth.recip()))
            * Affine3A::from_translation(Vec3::NEG_Z * along_sun.min.z);

        // Inside a crowd, the nearest that matters is about as near as a model is large.
        let [near, far] = view.depth_range(scene);
        let near = near.max(0.5 * model_size.min(view.camera.distance()));
        let ratio = if view.far.is_some() { 1.0 } else { (far / near).max(1.0) };
        let count = (ratio.log(DEPTH_RATIO).ceil() as u32).clamp(1, MAX_CASCADES);
        let split = |index: u32| match index {
            0 => 0.0,
            // Shadows fall on the ground past the models too.
            _ if index == count => far + 2.0 * scene.diagonal(),
            _ => near * ratio.powf(index as f32 / count as f32),
        };
        let cascade = |index: u32| {
            let corners =
                Bounds { min: Vec3::new(-1.0, -1.0, split(index)), max: Vec3::new(1.0, 1.0, split(index + 1)) };
            let in_sun_view = |corner: Vec3| turn.transform_point3(view.point_at(corner.xy(), aspect, corner.z));
            let slice: Bounds = corners.corners().into_iter().map(in_sun_view).collect();
            Cascade::around(slice.min.max(casters.min).xy(), slice.max.min(casters.max).xy())
        };
        let cascades: Vec<_> = (0..count).filter_map(cascade).collect();
        let sun_from_world = to_depth * turn;
        (!scene.is_empty() && sun_from_world.is_finite()).then_some(Self { sun_from_world, depth, cascades })
    }

    /// A bit for each cascade in which what fills `bounds` can cast a shadow that is looked up.
    pub(super) fn cascades_of(&self, bounds: Bounds) -> u8 {
        if self.cascades.is_empty() {
            return 0;
        }
        let seen = bounds.transformed(&self.sun_from_world);
        let (centre, half_size) = (seen.centre().xy(), seen.size().xy() / 2.0);
        let mut bits = 0;
        for (index, cascade) in self.cascades.iter().enumerate() {
            let offset = (centre - cascade.centre).abs();
            if (offset - half_size).max_element() < cascade.half_width {
                bits |= 1 << index;
            }
            // With room for the next cascade's penumbra.
            if (offset + half_size).max_element() < cascade.half_width * (INNER_SHARE - 0.1) {
                break;
            }
        }
        bits
    }
}

impl Cascade {
    /// None for an empty rectangle. The width goes in steps and the centre in texels, so that shadows do not crawl
    /// as the camera moves.
    fn around(min: Vec2, max: Vec2) -> Option<Self> {
        let needed = (max - min).max_element() / 2.0 / INNER_SHARE;
        let half_width = ((needed.log2() * 4.0).ceil() / 4.0).exp2();
        let texel_size = Self { centre: Vec2::ZERO, half_width }.texel_size();
        let centre = (min.midpoint(max) / texel_size).round() * texel_size;
        (min.cmplt(max).all() && centre.is_finite()).then_some(Self { centre, half_width })
    }

    /// In metres.
    pub fn texel_size(&self) -> f32 {
        2.0 * self.half_width / SHADOW_SIDE as f32
    }
}
