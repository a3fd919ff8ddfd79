//! One file for each pass of a frame.

pub mod gbuffer;
pub mod joints;
pub mod lighting;
mod meshes;
pub mod posing;
pub mod resolve;
pub mod shadows;
pub mod transparent;
#[cfg(feature = "window")]
pub mod ui;

use super::RenderOptions;
use super::assets::ActorAssets;
use super::bones::Bones;
use super::interface::{POINT_LIGHTS, SHADOWS, SLOT_GBUFFER, SLOT_SHADOW};
use super::pipelines::Pipelines;
use super::targets::{Fixtures, Targets};
use crate::gpu::{Access, Commands, Resource};
use crate::scene::{FramePlan, Scene};

/// All that a pass may need.
pub struct Context<'a> {
    pub commands: &'a Commands,
    pub pipelines: &'a Pipelines,
    pub scene: &'a Scene,
    pub plan: &'a FramePlan,
    pub options: &'a RenderOptions,
    /// For each actor.
    pub assets: &'a [ActorAssets],
    pub bones: &'a Bones,
    pub targets: &'a Targets,
    pub fixtures: &'a Fixtures,
}

impl Context<'_> {
    fn bind<const N: usize>(&self, resources: [(u32, Resource); N]) {
        self.commands.bind(&self.pipelines.layout, resources);
    }

    /// Readies what a pass that shades will read, and says which kinds of light there are.
    fn prepare_shading(&self) -> u32 {
        let (gbuffer, fixtures) = (&self.targets.gbuffer, self.fixtures);
        self.commands.prepare(gbuffer, Access::Read);
        self.commands.prepare(&fixtures.shadow_map, Access::Read);
        self.bind([
            (SLOT_GBUFFER, Resource::Image(gbuffer, &fixtures.exact)),
            (SLOT_SHADOW, Resource::Image(&fixtures.shadow_map, &fixtures.compare)),
        ]);
        feature_if(self.plan.sun.is_some(), SHADOWS) | feature_if(!self.plan.lights.is_empty(), POINT_LIGHTS)
    }
}

pub fn feature_if(wanted: bool, feature: u32) -> u32 {
    if wanted { feature } else { 0 }
}
