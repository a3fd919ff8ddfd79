//! One frame of a scene: plans it, uploads what it reads, and records its passes in order.

use std::sync::Arc;

use glam::UVec2;

use super::actor_draw::ActorDraw;
use super::assets::{Assets, EnvironmentMaps};
use super::bones::{BoneBuffer, BoneLayout};
use super::globals::FrameGlobals;
use super::options::{RenderOptions, View};
use super::passes::culling::{ComputeContext, Counts};
use super::passes::posing::{self, PosingPass};
use super::passes::transparent::TransparentDraws;
use super::passes::{self, Context};
use super::pipelines::Pipelines;
use super::plan::{FEW_INSTANCES, FramePlan, Survey};
use super::preloader::Preloader;
use super::shader_interface::{EXTENDED, TRANSMISSION};
use super::targets::{Output, StaticResources, Targets, TargetsDesc};
use super::workers::Workers;
use crate::gpu::{Device, FRAMES_IN_FLIGHT, Frame, Image, Result, Texel, Uploader};
use crate::scene::{Actor, Scene};

/// A crowd that the device culls has room for the bones of all its instances, seen or not. Past this much for all
/// crowds, or an eighth of the device's memory, the host culls.
const MAX_UNCULLED_BYTES: u64 = 2 << 30;
/// As many as one dispatch of the culling pass takes on any device.
const MAX_DEVICE_INSTANCES: usize = 2_000_000;

pub struct SceneRenderer {
    /// What the device's own culling let through, in the latest frame that has run.
    pub device_counts: Counts,
    pub plan: FramePlan,
    pub assets: Assets,
    /// For each frame in flight.
    pub bones: Vec<BoneBuffer>,
    posing: Vec<PosingPass>,
    globals: Vec<FrameGlobals>,
    targets: Option<Targets>,
    environment: Option<EnvironmentMaps>,
    pub statics: StaticResources,
    pub pipelines: Pipelines,
    pub uploader: Uploader,
    pub workers: Workers,
    preloader: Preloader,
}

impl SceneRenderer {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            device_counts: Counts::default(),
            plan: FramePlan::default(),
            assets: Assets::default(),
            bones: (0..FRAMES_IN_FLIGHT).map(|_| BoneBuffer::new()).collect(),
            posing: (0..FRAMES_IN_FLIGHT).map(|_| PosingPass::default()).collect(),
            globals: (0..FRAMES_IN_FLIGHT).map(|_| FrameGlobals::new(device)).collect::<Result<_>>()?,
            targets: None,
            environment: None,
            statics: StaticResources::new(device)?,
            pipelines: Pipelines::new(device)?,
            uploader: Uploader::new(device)?,
            workers: Workers::default(),
            preloader: Preloader::default(),
        })
    }

    /// Comes first in each frame.
    pub fn begin_frame(&mut self, waits: bool) -> Result<()> {
        self.workers.begin_frame(waits);
        self.pipelines.begin_scene(&self.workers)
    }

    /// Whether the scene can be prepared at once. If not, what it lacks is under way, and the frame goes without it.
    pub fn preload(&mut self, scene: &Scene) -> Result<bool> {
        let Self { preloader, workers, uploader, assets, environment, .. } = self;
        let mut is_ready = preloader.load_assets(workers, uploader.device(), scene, assets, environment);
        if is_ready {
            self.update_assets(&scene.actors)?;
            is_ready = self.preloader.prepare_clips(&self.workers, &scene.actors, &self.assets);
        }
        if !is_ready {
            self.plan.actors.clear();
        }
        Ok(is_ready)
    }

    /// Comes after the scene's last pass. False if a pipeline was missing, so that the picture is incomplete.
    pub fn end_scene(&mut self, frame: &Frame) -> bool {
        self.pipelines.end_scene(&self.workers, &frame.commands)
    }

    /// Plans a frame of this size, and brings all that it reads to the device. A scene that is too
    /// large fails here, before anything is drawn. It must have been preloaded.
    pub fn prepare(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        options: &RenderOptions,
        size: UVec2,
        output: Output,
    ) -> Result<()> {
        self.assets.load_textures(&self.uploader).inspect_err(|_| self.plan.actors.clear())?;
        let surveys = self.survey_crowds(&scene.actors, options).inspect_err(|_| self.plan.actors.clear())?;
        self.plan.update(scene, &self.assets, surveys, options, size, self.workers.waits());
        self.preloader.measure_clips(&self.workers, &self.plan.actors, &self.assets);
        for (index, plan) in self.plan.actors.iter().enumerate() {
            self.assets.of_mut(index).0.request_levels(&self.workers, plan.batches.iter().map(|batch| batch.level));
        }
        let loaded = self.plan.actors.iter().enumerate().try_for_each(|(index, plan)| {
            let (model, _) = self.assets.of_mut(index);
            model.load_levels(&self.uploader, &self.workers, plan.batches.iter().map(|batch| batch.level))
        });
        loaded.inspect_err(|_| self.plan.actors.clear())?;
        let device = self.uploader.device();
        self.statics.reserve_cascades(device, self.plan.shadows.cascades.len() as u32)?;
        EnvironmentMaps::fit(&mut self.environment, &self.uploader, scene.lighting.environment.as_ref())?;
        if options.wireframe && !device.adapter.has_wireframes {
            self.assets.note("this device cannot draw wireframes".into());
        }

        let is_shaded = options.view == View::Shaded;
        let materials = || self.assets.models().iter().flat_map(|model| model.materials.states());
        let is_tinted = scene.actors.iter().any(|actor| actor.tint().is_some());
        let desc = TargetsDesc {
            output,
            picture: size,
            antialiasing: options.antialias.then_some(options.antialiasing),
            background: options.background,
            extended_materials: is_shaded && materials().any(|state| state.opaque && state.features & EXTENDED != 0),
            occlusion: is_shaded && options.occlusion,
            transparency: is_shaded && (is_tinted || materials().any(|state| state.transparent)),
            transmission: is_shaded && materials().any(|state| state.features & TRANSMISSION != 0),
        };
        let targets = Targets::fit(&mut self.targets, device, desc)?;
        let globals = &mut self.globals[frame.index];
        globals.write(device, scene, &self.plan, options, targets)?;
        frame.commands.compute(|| globals.bind(&frame.commands, &self.pipelines.layout));
        if self.pose(frame, &scene.actors, options)? {
            frame.mark("posing");
        }
        Ok(())
    }

    /// Must be called when a frame has run, before its resources are used again.
    pub fn frame_has_run(&mut self, index: usize) {
        self.device_counts = self.posing[index].take_counts();
    }

    /// Must be called for a frame that was prepared and not submitted, since the device has counted nothing in it.
    #[cfg(feature = "window")]
    pub fn frame_was_dropped(&mut self, index: usize) {
        self.posing[index].forget_counts();
    }

    /// For each actor, its survey if the device is to cull it. Its clips are then on the device.
    fn survey_crowds(&mut self, actors: &[Actor], options: &RenderOptions) -> Result<Vec<Option<Survey>>> {
        let device = self.uploader.device();
        let (mut surveys, mut bytes) = (Vec::new(), 0);
        let max_bytes = MAX_UNCULLED_BYTES.min(device.adapter.memory_bytes / 8) as usize;
        for (index, actor) in actors.iter().enumerate() {
            let (model, rig) = self.assets.of_mut(index);
            let (count, mut layout) = (actor.instances.len(), BoneLayout::new(actor, model, options.backend));
            layout.culled_on_device = true;
            let own_bytes = count * layout.stride() * size_of::<Texel>();
            // The host poses the joint overlay and supplied poses, and should do so only for what shows.
            let is_wanted = device.adapter.has_indirect_instances
                && (FEW_INSTANCES + 1..=MAX_DEVICE_INSTANCES).contains(&count)
                && bytes + own_bytes <= max_bytes
                && posing::is_wanted(device, actor, [count, 0], &layout, options)
                && !actor.shows_joints(options.joints)
                && actor.follows_players();
            let mut survey = is_wanted.then(|| Survey::new(&actor.instances, actor.baked_rig().model().clips()));
            match &survey {
                Some(own) if rig.load_clips(&self.uploader, actor, &model.morphs, &own.played)? => bytes += own_bytes,
                _ => survey = None,
            }
            surveys.push(survey);
        }
        Ok(surveys)
    }

    /// A failure leaves no plan, since the old one is of other actors than the assets are.
    pub fn update_assets(&mut self, actors: &[Actor]) -> Result<()> {
        self.assets.update(&self.uploader, actors).inspect_err(|_| self.plan.actors.clear())
    }

    /// Fills the frame's bone buffer with the planned instances, and says whether that took the posing pass.
    pub fn pose(&mut self, frame: &Frame, actors: &[Actor], options: &RenderOptions) -> Result<bool> {
        let (device, bones) = (self.uploader.device(), &mut self.bones[frame.index]);
        bones.layouts.clear();
        for (index, (actor, plan)) in actors.iter().zip(&self.plan.actors).enumerate() {
            let (model, rig) = self.assets.of_mut(index);
            let mut layout = BoneLayout::new(actor, model, options.backend);
            if plan.on_device.is_some() {
                (layout.posed_on_device, layout.culled_on_device) = (true, true);
            } else if posing::is_wanted(device, actor, [plan.instances.len(), plan.supplied.len()], &layout, options) {
                let Survey { played, .. } = Survey::new(&plan.instances, actor.baked_rig().model().clips());
                layout.posed_on_device = rig.load_clips(&self.uploader, actor, &model.morphs, &played)?;
            }
            if actor.shows_joints(options.joints) {
                rig.load_overlay(&self.uploader, actor)?;
            }
            bones.layouts.push(layout);
        }
        let draws = ActorDraw::all(actors, &self.assets, &self.plan.actors);
        bones.write(device, &draws, options)?;
        let context = ComputeContext { device, commands: &frame.commands, pipelines: &self.pipelines, bones };
        frame.commands.compute(|| self.posing[frame.index].record(&context, &draws))
    }

    /// Records the frame that was prepared, into a `target` of the size that it was prepared for.
    pub fn record(&self, frame: &Frame, scene: &Scene, options: &RenderOptions, target: &Image) -> Result<()> {
        let (Some(targets), Some(environment)) = (&self.targets, &self.environment) else { return Ok(()) };
        let context = &Context {
            commands: &frame.commands,
            splitter: &frame.splitter,
            pipelines: &self.pipelines,
            scene,
            environment,
            plan: &self.plan,
            options,
            draws: &ActorDraw::all(&scene.actors, &self.assets, &self.plan.actors),
            indirect_draws: &self.posing[frame.index].indirect_draws,
            bones: &self.bones[frame.index],
            targets,
            statics: &self.statics,
        };
        self.globals[frame.index].bind(&frame.commands, &self.pipelines.layout);

        let lit = targets.lit.as_ref().unwrap_or(target);
        if !self.plan.shadows.cascades.is_empty() {
            passes::shadows::record(context)?;
            frame.mark("shadows");
        }
        passes::gbuffer::record(context)?;
        frame.mark("gbuffer");
        if let Some(occlusion) = &targets.occlusion {
            passes::occlusion::record(context, occlusion)?;
            frame.mark("occlusion");
        }
        if options.wireframe && self.uploader.device().adapter.has_wireframes {
            passes::wireframe::record(context)?;
            frame.mark("wireframe");
        }
        if context.bones.has_joints() {
            passes::joints::record(context)?;
            frame.mark("joints");
        }
        let transparency =
            targets.transparency.as_ref().and_then(|images| Some((images, TransparentDraws::of(context)?)));
        passes::lighting::record(context, transparency.as_ref().map_or(lit, |(images, _)| &images.opaque_scene))?;
        frame.mark("lighting");
        if let Some((images, draws)) = transparency {
            draws.record(context, images)?;
            passes::composite::record(context, images, draws.fills_all_layers(), lit)?;
            frame.mark("transparent");
        }
        if targets.lit.is_some() {
            passes::resolve::record(context, lit, target)?;
            frame.mark("resolve");
        }
        Ok(())
    }
}
