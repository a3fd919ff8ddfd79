//! All that a pass may need of the frame.

use glam::Vec3;

use super::culling::IndirectDraws;
use crate::gpu::{Access, Attachment, Commands, Constants, DrawSplitter, Image, Nanoseconds, Resource, Result};
use crate::render::actor_draw::ActorDraw;
use crate::render::assets::EnvironmentMaps;
use crate::render::bones::BoneBuffer;
use crate::render::cost;
use crate::render::options::{RenderOptions, ToneMap};
use crate::render::pipelines::{PipelineDesc, Pipelines, Shader};
use crate::render::plan::FramePlan;
use crate::render::shader_interface::{
    ACES, AMBIENT_OCCLUSION, COLOR_BACKGROUND, ENVIRONMENT, ENVIRONMENT_BACKGROUND, OVERLAY, POINT_LIGHTS, SHADOWS,
    SLOT_IMAGES, SLOT_LIGHTING_ATLAS, SLOT_OCCLUSION, SLOT_PANORAMA, SLOT_SHADOW, SUN, SUPERSAMPLED, feature_if,
};
use crate::render::targets::{StaticResources, Targets};
use crate::scene::{Background, Scene};

pub struct Context<'a> {
    pub commands: &'a Commands,
    pub splitter: &'a DrawSplitter,
    pub pipelines: &'a Pipelines,
    pub scene: &'a Scene,
    pub plan: &'a FramePlan,
    pub options: &'a RenderOptions,
    /// For each actor.
    pub draws: &'a [ActorDraw<'a>],
    /// For each actor.
    pub indirect_draws: &'a [IndirectDraws],
    pub bones: &'a BoneBuffer,
    pub environment: &'a EnvironmentMaps,
    pub targets: &'a Targets,
    pub statics: &'a StaticResources,
}

impl Context<'_> {
    pub(super) fn bind<const N: usize>(&self, resources: [(u32, Resource); N]) {
        self.commands.bind(&self.pipelines.layout, resources);
    }

    /// Readies an image for `texelFetch`. Comes before the pass that reads it.
    pub(super) fn read(&self, slot: u32, image: &Image) {
        self.commands.transition(image, Access::Read);
        self.bind([(slot, Resource::Image(image, &self.statics.nearest_sampler))]);
    }

    /// As [`read`](Self::read), into a pass's own slots.
    pub(super) fn read_images<'a>(&self, images: impl IntoIterator<Item = &'a Image>) {
        (SLOT_IMAGES..).zip(images).for_each(|(slot, image)| self.read(slot, image));
    }

    /// A pass that runs `shader` once for each pixel of `target`.
    pub(super) fn full_screen_pass(
        &self,
        target: &Image,
        shader: Shader,
        constants: Constants,
        per_pixel: Nanoseconds,
    ) -> Result<()> {
        self.commands.pass_in_bands(&[Attachment::Overwrite(target)], None, per_pixel, || {
            let desc = PipelineDesc { constants, ..PipelineDesc::new(Shader::Fullscreen, shader, target.format) };
            self.pipelines.graphics(self.commands, desc)?;
            self.commands.draw(0..3, 0..1);
            Ok(())
        })
    }

    /// Readies what a pass that shades will read, and gives its features.
    pub(super) fn prepare_shading(&self) -> u32 {
        let Self { targets, statics, environment, plan, .. } = self;
        self.read(SLOT_SHADOW, &statics.shadow_map);
        // A slot that a shader names must hold an image of its type, even where it is never read.
        self.read(SLOT_OCCLUSION, targets.occlusion.as_ref().map_or(&targets.gbuffer, |[result, _]| result));
        self.bind([
            (SLOT_PANORAMA, Resource::Image(&environment.panorama, &statics.panorama_sampler)),
            (SLOT_LIGHTING_ATLAS, Resource::Image(&environment.atlas, &statics.panorama_sampler)),
        ]);
        let lighting = &self.scene.lighting;
        feature_if(lighting.sun_color != Vec3::ZERO, SUN)
            | feature_if(!plan.shadows.cascades.is_empty(), SHADOWS)
            | feature_if(!plan.lights.is_empty(), POINT_LIGHTS)
            | feature_if(lighting.environment.is_some(), ENVIRONMENT)
            | feature_if(targets.occlusion.is_some(), AMBIENT_OCCLUSION)
            | self.display_features()
    }

    /// Of a pixel under the most lights.
    pub(super) fn lighting_cost(&self) -> Nanoseconds {
        cost::lit_pixel(self.plan.lights.longest_list)
    }

    /// Whether a pass writes to the G-buffer where the depth buffer is empty.
    pub(super) fn has_overlay(&self) -> bool {
        self.bones.has_joints() || self.options.wireframe
    }

    /// The tone map, the background, the overlay and the sampling, as features.
    pub(super) fn display_features(&self) -> u32 {
        let background = match self.scene.background {
            Background::Gradient => 0,
            Background::Color(_) => COLOR_BACKGROUND,
            Background::Environment => ENVIRONMENT_BACKGROUND,
        };
        background
            | feature_if(self.has_overlay(), OVERLAY)
            | feature_if(self.options.tone_map == ToneMap::Aces, ACES)
            | feature_if(self.targets.gbuffer.size == 2 * self.targets.desc.picture, SUPERSAMPLED)
    }
}
