//! Decides on the host what one frame draws: which instances, at which level of detail, and under which lights.

mod actor;
mod culler;
mod frustum;
mod light_grid;
mod shadows;
mod small_scenes;
mod survey;

use glam::{UVec2, Vec3};

pub use self::actor::{ActorPlan, Batch, DeviceCulling};
use self::culler::Culler;
pub use self::culler::{FEW_INSTANCES, shown_diagonal};
use self::frustum::Frustum;
use self::light_grid::LightGrid;
use self::shadows::ShadowPlan;
pub use self::survey::Survey;
use super::assets::Assets;
use super::options::{RenderOptions, View};
use crate::math::{Bounds, largest_scale};
use crate::scene::{Actor, CameraView, Scene};

/// Kept from frame to frame for its memory.
#[derive(Default)]
pub struct FramePlan {
    pub view: CameraView,
    pub shadows: ShadowPlan,
    pub bounds: Bounds,
    /// The longest side of the largest model, as it is shown. Occlusion and softness go by it, so that a model looks
    /// the same in any unit and in any crowd.
    pub model_size: f32,
    pub actors: Vec<ActorPlan>,
    pub lights: LightGrid,
}

impl FramePlan {
    /// `size` is the picture's, in pixels. Each actor that has a survey is left to the device to cull.
    /// A frame that does not `wait` measures no clip.
    pub fn update(
        &mut self,
        scene: &Scene,
        assets: &Assets,
        surveys: Vec<Option<Survey>>,
        options: &RenderOptions,
        size: UVec2,
        waits: bool,
    ) {
        let aspect = size.x as f32 / size.y as f32;
        self.bounds = scene.bounds();
        self.view = scene.view(|| self.bounds);
        self.model_size = scene.actors.iter().filter_map(shown_size).fold(1e-12, f32::max);
        let ground = scene.ground.map(|ground| ground.centre.y);
        let has_shadows = options.shadows && options.view == View::Shaded && scene.lighting.sun_color != Vec3::ZERO;
        let shadows = has_shadows
            .then(|| ShadowPlan::new(scene.lighting.to_sun, self.bounds, ground, self.model_size, &self.view, aspect));
        self.shadows = shadows.flatten().unwrap_or_default();
        self.lights.update(&scene.lighting.points, ground, self.bounds);

        // Ghosts come and go, and must not change how the others are drawn.
        let solid_actors = scene.actors.iter().filter(|actor| actor.tint().is_none());
        let culler = Culler {
            cull: options.culling,
            waits,
            simplify: options.level_of_detail
                && small_scenes::levels_pay(solid_actors.map(|actor| (&**actor.lod_source(), actor.instances.len()))),
            view: &self.view,
            frustum: Frustum::new(&self.view.clip_from_world(aspect)),
            shadows: &self.shadows,
            scene: self.bounds,
            pixel_share: 2.0 / size.y as f32,
        };
        self.actors.resize_with(scene.actors.len(), ActorPlan::default);
        for (index, ((plan, actor), survey)) in self.actors.iter_mut().zip(&scene.actors).zip(surveys).enumerate() {
            let (model, rig) = assets.of(index);
            match survey {
                Some(survey) => plan.leave_to_device(actor, model, rig, survey, &culler),
                None => plan.update(actor, model, rig, &culler),
            }
        }
    }
}

/// The longest side of the actor's first instance.
fn shown_size(actor: &Actor) -> Option<f32> {
    let first = actor.instances.first().filter(|_| actor.tint().is_none())?;
    Some(actor.extent(first.player.clip).pose_size.max_element() * largest_scale(&first.world_from_model))
}
