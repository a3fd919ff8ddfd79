//! One frame of a scene, from its plan to its pixels.

use std::sync::Arc;

use glam::UVec2;

use super::assets::ActorAssets;
use super::bones::Bones;
use super::globals::FrameGlobals;
use super::interface::SHADOW_SIDE;
use super::passes::posing::PosingPass;
use super::passes::{self, Context};
use super::pipelines::Pipelines;
use super::targets::{Fixtures, Output, Targets};
use super::{RenderOptions, View};
use crate::gpu::{Area, Device, FRAMES_IN_FLIGHT, Frame, Image, Result, Uploader};
use crate::scene::{FramePlan, PlanOptions, Scene};

pub struct Painter {
    pub plan: FramePlan,
    pub assets: Vec<ActorAssets>,
    /// For each frame in flight.
    pub bones: Vec<Bones>,
    pub posing: Vec<PosingPass>,
    globals: Vec<FrameGlobals>,
    targets: Option<Targets>,
    pub fixtures: Fixtures,
    pub pipelines: Pipelines,
    pub uploader: Uploader,
}

impl Painter {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            plan: FramePlan::default(),
            assets: Vec::new(),
            bones: (0..FRAMES_IN_FLIGHT).map(|_| Bones::new()).collect(),
            posing: (0..FRAMES_IN_FLIGHT).map(|_| PosingPass::default()).collect(),
            globals: (0..FRAMES_IN_FLIGHT).map(|_| FrameGlobals::new(device)).collect::<Result<_>>()?,
            targets: None,
            fixtures: Fixtures::new(device)?,
            pipelines: Pipelines::new(device)?,
            uploader: Uploader::new(device)?,
        })
    }

    /// Plans a frame of this size, and brings all that it reads to the device. A scene that is too
    /// large fails here, before anything is drawn.
    pub fn prepare(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        options: &RenderOptions,
        size: UVec2,
        output: Output,
    ) -> Result<()> {
        let shadow_side = (options.shadows && options.view == View::Shaded).then_some(SHADOW_SIDE);
        self.plan.update(
            scene,
            &PlanOptions { size, shadow_side, cull: options.culling, simplify: options.level_of_detail },
        );

        ActorAssets::follow(&mut self.assets, &self.uploader, &scene.actors)?;
        for ((assets, actor), plan) in self.assets.iter_mut().zip(&scene.actors).zip(&self.plan.actors) {
            assets.load_levels(&self.uploader, plan.batches.iter().map(|batch| batch.level))?;
            assets.load_rig(&self.uploader, actor, &plan.instances, options)?;
            if actor.shows_joints(options.joints) {
                assets.load_links(&self.uploader, actor.overlay())?;
            }
        }

        let device = self.uploader.device();
        let troupes = scene.actors.iter().zip(&self.assets).zip(&self.plan.actors);
        let troupes = troupes.map(|((actor, assets), plan)| (actor, assets, &plan.instances[..]));
        let bones = &mut self.bones[frame.index];
        bones.write(device, troupes.clone(), options)?;
        if frame
            .commands
            .compute(|| self.posing[frame.index].record(device, &frame.commands, &self.pipelines, bones, troupes))?
        {
            frame.mark("posing");
        }
        self.globals[frame.index].write(device, scene, &self.plan, options, size)?;
        Targets::fit(&mut self.targets, device, size, options, output)
    }

    /// Records the frame that was prepared, into `area` of `target`.
    pub fn record(
        &self,
        frame: &Frame,
        scene: &Scene,
        options: &RenderOptions,
        target: &Image,
        area: Area,
    ) -> Result<()> {
        let Some(targets) = &self.targets else { return Ok(()) };
        let context = Context {
            commands: &frame.commands,
            pipelines: &self.pipelines,
            scene,
            plan: &self.plan,
            options,
            assets: &self.assets,
            bones: &self.bones[frame.index],
            targets,
            fixtures: &self.fixtures,
        };
        self.globals[frame.index].bind(&frame.commands, &self.pipelines.layout);
        paint(&context, frame, target, area)
    }
}

fn paint(context: &Context, frame: &Frame, target: &Image, area: Area) -> Result<()> {
    let lit = context.targets.lit.as_ref();
    if context.plan.sun.is_some() {
        passes::shadows::record(context)?;
        frame.mark("shadows");
    }
    passes::gbuffer::record(context)?;
    frame.mark("gbuffer");
    if context.bones.placements.iter().any(|placement| !placement.joint_chunks.is_empty()) {
        passes::joints::record(context)?;
        frame.mark("joints");
    }
    passes::lighting::record(context, lit.unwrap_or(target))?;
    frame.mark("lighting");
    if context.options.view == View::Shaded && context.assets.iter().any(|assets| assets.materials.any_blended()) {
        passes::transparent::record(context, lit.unwrap_or(target))?;
        frame.mark("transparent");
    }
    if let Some(lit) = lit {
        passes::resolve::record(context, lit, target, area)?;
        frame.mark("resolve");
    }
    Ok(())
}
