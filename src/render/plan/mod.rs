//! Decides on the host what one frame draws: which instances, at which level of detail, and under which lights.

mod actor;
mod culler;
mod frustum;
mod light_grid;
mod shadow_view;

use glam::{Mat4, UVec2};

pub use self::actor::{ActorPlan, Batch, SuppliedInstance};
use self::culler::Culler;
use self::frustum::Frustum;
use self::light_grid::LightGrid;
use self::shadow_view::ShadowView;
use super::assets::Assets;
use super::options::{RenderOptions, View};
use super::shader_interface::SHADOW_SIDE;
use crate::math::Bounds;
use crate::scene::Scene;

/// Kept from frame to frame for its memory.
#[derive(Default)]
pub struct FramePlan {
    pub clip_from_world: Mat4,
    /// None without shadows.
    pub shadow: Option<ShadowView>,
    pub bounds: Bounds,
    pub actors: Vec<ActorPlan>,
    pub lights: LightGrid,
}

impl FramePlan {
    /// `size` is the picture's, in pixels.
    pub fn update(&mut self, scene: &Scene, assets: &Assets, options: &RenderOptions, size: UVec2) {
        self.clip_from_world = scene.camera.clip_from_world(size.x as f32 / size.y as f32);
        self.bounds = scene.bounds();
        let has_shadows = options.shadows && options.view == View::Shaded;
        self.shadow =
            if has_shadows { ShadowView::new(scene.lighting.to_sun, self.bounds, &scene.camera) } else { None };
        self.lights.update(&scene.lighting.points, scene.ground.map(|ground| ground.centre.y), self.bounds);

        let culler = Culler {
            cull: options.culling,
            simplify: options.level_of_detail,
            eye: scene.camera.eye,
            view: Frustum::new(&self.clip_from_world),
            shadow: self.shadow.map(|shadow| Frustum::new(&shadow.shadow_from_world)),
            pixel_size: 2.0 * scene.camera.tan_half_fov() / size.y as f32,
            shadow_texel_size: self.shadow_texel_size(),
        };
        self.actors.resize_with(scene.actors.len(), ActorPlan::default);
        for (index, (plan, actor)) in self.actors.iter_mut().zip(&scene.actors).enumerate() {
            let (model, rig) = assets.of(index);
            plan.update(actor, model, rig, &culler);
        }
    }

    /// In metres; zero without shadows.
    pub fn shadow_texel_size(&self) -> f32 {
        self.shadow.map_or(0.0, |shadow| shadow.width / SHADOW_SIDE as f32)
    }
}
