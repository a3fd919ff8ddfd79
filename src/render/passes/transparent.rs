//! Lights blended and transmissive surfaces, and sorts their fragments into layers by depth.
//!
//! Two passes of depth peeling find each pixel's two nearest surfaces, and a third shades every fragment once. So
//! three surfaces blend exactly, those behind the second are averaged, and the order of the draws plays no part.
//! A distant instance is not peeled: it joins the layer that its depth falls in, or the last if there are no others.

use super::context::Context;
use super::mesh_draws::{MeshDraw, mesh_draws};
use crate::gpu::{Access, Attachment, Blend, Depth, Nanoseconds, Resource, Result};
use crate::lod::LEVEL_ERRORS;
use crate::render::cost;
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{
    CUTOUT, ONE_SIDED_MIRROR, SECOND_LAYER, SHOW_WEIGHTS, SLOT_IMAGES, TINT, TOON, TRANSMISSION, UNLIT, VOXEL_SURFACE,
};
use crate::render::targets::TransparencyTargets;

/// An instance that is no more pixels across than this is distant.
const DISTANT_PIXELS: f32 = 33.0;

pub struct TransparentDraws<'a> {
    sorted: Vec<MeshDraw<'a>>,
    distant: Vec<MeshDraw<'a>>,
}

impl<'a> TransparentDraws<'a> {
    /// None if the frame has no such surface.
    pub fn of(context: &'a Context) -> Option<Self> {
        let is_transparent = |draw: &MeshDraw| draw.material.transparent || draw.tint().is_some();
        // Glass needs its depth for what it shows, and an unlit surface needs a second target.
        let is_distant = |draw: &MeshDraw| {
            LEVEL_ERRORS[draw.batch.level] * DISTANT_PIXELS >= 1.0 && draw.appearance().0 & (TRANSMISSION | UNLIT) == 0
        };
        let draws = mesh_draws(context).filter(|draw| draw.batch.in_view && is_transparent(draw));
        let (distant, sorted): (Vec<_>, Vec<_>) =
            draws.map(MeshDraw::in_file_order).flat_map(MeshDraw::with_outline).partition(is_distant);
        (!sorted.is_empty() || !distant.is_empty()).then_some(Self { sorted, distant })
    }

    /// Otherwise only the last layer is drawn to.
    pub fn fills_all_layers(&self) -> bool {
        !self.sorted.is_empty()
    }

    pub fn record(&self, context: &Context, images: &TransparencyTargets) -> Result<()> {
        if self.fills_all_layers() {
            peel(context, images, &self.sorted)?;
            return shade_layers(context, images, self);
        }
        let [_, _, last_layer, _] = &images.layers;
        let lights = context.prepare_shading();
        let desc = additive(Shader::TransparentDistant, last_layer.format, 1);
        let proxy = PipelineDesc { vertex: Shader::ProxyVertex, fragment: Some(Shader::TransparentProxy), ..desc };
        let record = |draw: &MeshDraw| draw.record_for_camera(if draw.is_proxy() { proxy } else { desc }, lights, !0);
        let depth = Attachment::ReadOnly(&context.targets.depth);
        context.commands.pass_in_bands(&[Attachment::Clear(last_layer)], Some(depth), shading_cost(context), || {
            self.distant.iter().try_for_each(record)
        })
    }
}

fn peel(context: &Context, images: &TransparencyTargets, draws: &[MeshDraw]) -> Result<()> {
    let [first, second] = &images.peeled_depths;
    let desc = PipelineDesc {
        colors: Default::default(),
        depth: Depth::Write,
        ..PipelineDesc::new(Shader::Skinned, Shader::Peel, first.format)
    };
    // The first pass reads no depth, but its slot must hold an image.
    for (nearer, peeled, layer) in [(&images.opaque_scene, first, 0), (first, second, SECOND_LAYER)] {
        context.read_images([nearer]);
        context.commands.pass_in_bands(&[], Some(Attachment::Clear(peeled)), cost::SURFACE_PIXEL, || {
            let coverage = CUTOUT | ONE_SIDED_MIRROR | SHOW_WEIGHTS | TRANSMISSION | TINT | TOON | VOXEL_SURFACE;
            draws.iter().try_for_each(|draw| draw.record_for_camera(desc, layer, coverage))
        })?;
    }
    Ok(())
}

fn shade_layers(context: &Context, images: &TransparencyTargets, draws: &TransparentDraws) -> Result<()> {
    let (commands, TransparencyTargets { opaque_scene, behind_glass, peeled_depths, layers }) =
        (context.commands, images);
    if let Some(behind_glass) = behind_glass {
        context.read_images([opaque_scene, &context.targets.depth, &peeled_depths[0]]);
        context.full_screen_pass(behind_glass, Shader::BehindGlass, [0; 3], cost::SIMPLE_PIXEL)?;
        commands.generate_mipmaps(behind_glass)?;
        commands.transition(behind_glass, Access::Read);
    }
    context.read_images(peeled_depths);
    let behind_glass = behind_glass.as_ref().unwrap_or(opaque_scene);
    context.bind([(SLOT_IMAGES + 2, Resource::Image(behind_glass, &context.statics.trilinear_sampler))]);
    let lights = context.prepare_shading();
    let desc = additive(Shader::Transparent, layers[0].format, layers.len());
    let depth = Attachment::ReadOnly(&context.targets.depth);
    commands.pass_in_bands(&layers.each_ref().map(Attachment::Clear), Some(depth), shading_cost(context), || {
        draws.sorted.iter().chain(&draws.distant).try_for_each(|draw| draw.record_for_camera(desc, lights, !0))
    })
}

fn shading_cost(context: &Context) -> Nanoseconds {
    cost::TRANSPARENT_OVERDRAW * context.lighting_cost()
}

fn additive(shader: Shader, format: ash::vk::Format, layers: usize) -> PipelineDesc {
    PipelineDesc {
        colors: (format, layers),
        depth: Depth::Test,
        blend: Blend::Add,
        ..PipelineDesc::new(Shader::Skinned, shader, format)
    }
}
