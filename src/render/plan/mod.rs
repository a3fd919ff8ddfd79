<<<<<<< Updated upstream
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
=======
//! Decides what one frame draws: which instances, at which level of detail, and in what order.

use std::ops::Range;

use glam::{Mat4, UVec2};
use rayon::prelude::*;

use super::detail::LEVELS;
use super::volume::{SunView, Volume};
use super::{Actor, Camera, LightGrid, Scene};
use crate::math::Bounds;
use crate::skinning::Instance;

/// So few instances are drawn whole and in full: finding out what to leave out would take longer.
const FEW: usize = 8;
/// A pose can be this much wider than the rest pose without being scaled up.
const ROOMIER: f32 = 1.5;

pub(crate) struct PlanOptions {
    /// Of the picture, in pixels.
    pub size: UVec2,
    /// The side of the shadow map; none without shadows.
    pub shadow_side: Option<u32>,
    pub cull: bool,
    pub simplify: bool,
}

/// Instances that are drawn together.
pub(crate) struct Batch {
    pub level: usize,
    /// False for those of which only the shadow shows.
    pub in_view: bool,
    pub instances: Range<usize>,
}

#[derive(Default)]
pub(crate) struct ActorPlan {
    /// Those that show, batch after batch. An instance's place here is its place in the bone buffer.
    pub instances: Vec<Instance>,
    /// Finest first.
    pub batches: Vec<Batch>,
    /// For each of `instances`, its verdict and its index in the actor.
    pub order: Vec<(Verdict, u32)>,
    /// Whether some placement is a mirror.
    pub mirrored: bool,
}

/// Sorts as instances are drawn: by batch, and then from near to far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Verdict {
    culled: bool,
    level: u8,
    shadow_only: bool,
    /// The bits of a distance, which sort as the distance does.
    distance: u32,
}

/// Kept from frame to frame for its memory.
#[derive(Default)]
pub(crate) struct FramePlan {
    pub clip_from_world: Mat4,
    pub sun: Option<SunView>,
>>>>>>> Stashed changes
    pub bounds: Bounds,
    pub actors: Vec<ActorPlan>,
    pub lights: LightGrid,
}

impl FramePlan {
<<<<<<< Updated upstream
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
=======
    pub fn update(&mut self, scene: &Scene, options: &PlanOptions) {
        self.clip_from_world = scene.camera.clip_from_world(options.size.x as f32 / options.size.y as f32);
        self.bounds = scene.bounds();
        self.sun = options.shadow_side.and_then(|_| SunView::new(scene.lighting.to_sun, self.bounds, &scene.camera));
        self.lights.update(&scene.lighting.points, scene.ground.map(|ground| ground.centre.y), self.bounds);

        let judge = Judge {
            options,
            camera: &scene.camera,
            view: Volume::new(&self.clip_from_world),
            shadow: self.sun.map(|sun| Volume::new(&sun.shadow_from_world)),
            pixel: 2.0 * scene.camera.slope() / options.size.y as f32,
            shadow_texel: self.sun.zip(options.shadow_side).map_or(0.0, |(sun, side)| sun.width / side as f32),
        };
        self.actors.resize_with(scene.actors.len(), ActorPlan::default);
        for (plan, actor) in self.actors.iter_mut().zip(&scene.actors) {
            plan.update(actor, &judge);
        }
    }
}

impl ActorPlan {
    fn update(&mut self, actor: &Actor, judge: &Judge) {
        if actor.instances.len() > FEW {
            // The model and each clip are measured here, once, rather than by all cores at a time below.
            actor.detail();
            actor.instances.iter().for_each(|instance| _ = actor.reach(instance.player.clip));
        }
        let verdicts = actor.instances.par_iter().enumerate().with_min_len(1024);
        verdicts
            .map(|(index, instance)| (judge.verdict(actor, instance), index as u32))
            .collect_into_vec(&mut self.order);
        self.order.retain(|(verdict, _)| !verdict.culled);
        self.order.par_sort_unstable();

        self.instances.clear();
        self.instances.extend(self.order.iter().map(|&(_, index)| actor.instances[index as usize]));
        self.mirrored = self.instances.iter().any(|instance| instance.world_from_model.matrix3.determinant() < 0.0);
        self.batches.clear();
        for batch in self.order.chunk_by(|(a, _), (b, _)| (a.level, a.shadow_only) == (b.level, b.shadow_only)) {
            let (Verdict { level, shadow_only, .. }, _) = batch[0];
            let start = self.batches.last().map_or(0, |last| last.instances.end);
            self.batches.push(Batch {
                level: level.into(),
                in_view: !shadow_only,
                instances: start..start + batch.len(),
            });
        }
    }
}

struct Judge<'a> {
    options: &'a PlanOptions,
    camera: &'a Camera,
    view: Volume,
    shadow: Option<Volume>,
    /// The size of a pixel at a distance of 1.
    pixel: f32,
    shadow_texel: f32,
}

impl Judge<'_> {
    fn verdict(&self, actor: &Actor, instance: &Instance) -> Verdict {
        if actor.instances.len() <= FEW {
            let distance = actor.bounds_of(instance).centre().distance(self.camera.eye).to_bits();
            return Verdict { culled: false, level: 0, shadow_only: false, distance };
        }
        let player = &instance.player;
        let reach = actor.reach(player.clip);
        let (mut bounds, mut cull) = (reach.at(player, player.time), self.options.cull && reach.is_certain);
        if let Some(fade) = player.fade {
            // A blend of two poses can reach where neither does, and a fade is soon over.
            bounds = bounds.union(actor.reach(fade.clip).at(player, fade.time));
            cull = false;
        }
        let bounds = bounds.transformed(&instance.world_from_model);
        let in_view = !cull || self.view.touches(bounds);
        let culled = !in_view && !self.shadow.as_ref().is_some_and(|shadow| shadow.touches(bounds));

        let distance = bounds.distance_to(self.camera.eye);
        let allowed = if in_view { distance * self.pixel } else { self.shadow_texel };
        let matrix = instance.world_from_model.matrix3;
        let scale = matrix
            .x_axis
            .length_squared()
            .max(matrix.y_axis.length_squared())
            .max(matrix.z_axis.length_squared())
            .sqrt();
        // A cage bends a mesh in ways that simplifying cannot foresee.
        let simplify = self.options.simplify && actor.deformer().cage().is_none();
        let size = actor.detail().size().max(actor.extent(player.clip).pose_size.length() / ROOMIER) * scale;
        let level = if simplify { LEVELS.iter().rposition(|error| error * size <= allowed).unwrap_or(0) } else { 0 };
        Verdict { culled, level: level as u8, shadow_only: !in_view, distance: distance.to_bits() }
>>>>>>> Stashed changes
    }
}
