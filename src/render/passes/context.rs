//! All that a pass may need of the frame.

use crate::gpu::{Access, Commands, Resource};
use crate::render::actor_draw::ActorDraw;
use crate::render::bones::BoneBuffer;
use crate::render::options::RenderOptions;
use crate::render::pipelines::Pipelines;
use crate::render::plan::FramePlan;
use crate::render::shader_interface::{POINT_LIGHTS, SHADOWS, SLOT_GBUFFER, SLOT_SHADOW, feature_if};
use crate::render::targets::{StaticResources, Targets};
use crate::scene::Camera;

pub struct Context<'a> {
    pub commands: &'a Commands,
    pub pipelines: &'a Pipelines,
    pub camera: &'a Camera,
    pub plan: &'a FramePlan,
    pub options: &'a RenderOptions,
    /// For each actor.
    pub draws: &'a [ActorDraw<'a>],
    pub bones: &'a BoneBuffer,
    pub targets: &'a Targets,
    pub statics: &'a StaticResources,
}

impl Context<'_> {
    pub(super) fn bind<const N: usize>(&self, resources: [(u32, Resource); N]) {
        self.commands.bind(&self.pipelines.layout, resources);
    }

    /// Readies what a pass that shades will read, and says which kinds of light there are.
    pub(super) fn prepare_shading(&self) -> u32 {
        let (gbuffer, statics) = (&self.targets.gbuffer, self.statics);
        self.commands.transition(gbuffer, Access::Read);
        self.commands.transition(&statics.shadow_map, Access::Read);
        self.bind([
            (SLOT_GBUFFER, Resource::Image(gbuffer, &statics.nearest_sampler)),
            (SLOT_SHADOW, Resource::Image(&statics.shadow_map, &statics.shadow_sampler)),
        ]);
        feature_if(self.plan.shadow.is_some(), SHADOWS) | feature_if(!self.plan.lights.is_empty(), POINT_LIGHTS)
    }
}
