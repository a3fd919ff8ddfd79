//! Fits the cascades of the sun's shadow map to what the camera sees.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

use crate::math::Bounds;
use crate::render::shader_interface::{CASCADE_EXCLUSIVE_PERCENT, MAX_CASCADES, SHADOW_SIDE};
use crate::scene::{Camera, CameraView};

/// One cascade serves depths up to this many times its nearest.
const DEPTH_RATIO: f32 = 3.0;
/// The share of a cascade's width that it serves alone. Outside that, `shaders/shadow.glsl` fades into the next.
const INNER_SHARE: f32 = 0.85;

/// Wider than any scene, and still finite in a sum.
const MAX_MARGIN: f32 = 1e30;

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
    pub reach: ShadowReach,
}

/// How far a shadow goes from its caster.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShadowReach {
    /// The light's way for each metre that it falls.
    pub fall: Vec3,
    /// Nothing below this height takes a shadow.
    pub floor: f32,
    /// Room for the penumbra. Under a sun so low that shadows have no end, it takes in the whole scene.
    pub margin: f32,
}

impl ShadowPlan {
    /// None for a scene that has no size.
    pub(super) fn new(
        to_sun: Vec3,
        scene: Bounds,
        ground: Option<f32>,
        model_size: f32,
        view: &CameraView,
        aspect: f32,
    ) -> Option<Self> {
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
        let texel_size = cascades.iter().map(Cascade::texel_size).fold(0.0, f32::max);
        let is_high = to_sun.normalize().y > 0.05;
        let reach = ShadowReach {
            fall: if is_high { -to_sun / to_sun.y } else { Vec3::ZERO },
            floor: (scene.min.y - 0.5 * model_size).min(ground.unwrap_or(f32::INFINITY)),
            margin: if is_high { 0.05 * model_size + 5.0 * texel_size } else { MAX_MARGIN },
        };
        (!scene.is_empty() && sun_from_world.is_finite()).then_some(Self { sun_from_world, depth, cascades, reach })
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
            if (offset + half_size).max_element() < cascade.half_width * (CASCADE_EXCLUSIVE_PERCENT as f32 / 100.0) {
                break;
            }
        }
        bits
    }
}

impl ShadowReach {
    /// A box round the shadow of what fills `caster`.
    pub(super) fn of(&self, caster: Bounds) -> Bounds {
        let way = self.fall * (caster.max.y - self.floor).max(0.0);
        caster.union(Bounds { min: caster.min + way, max: caster.max + way }).grown(self.margin)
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
