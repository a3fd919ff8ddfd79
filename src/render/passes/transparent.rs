//! Lights blended and transmissive surfaces, and sorts their fragments into layers by depth.
//!
//! Two passes of depth peeling find each pixel's two nearest surfaces, and a third shades every fragment once. So
//! three surfaces blend exactly, those behind the second are averaged, and the order of the draws plays no part.

use super::context::Context;
use super::mesh_draws::{MeshDraw, mesh_draws};
use crate::gpu::{Access, Attachment, Blend, Depth, Resource, Result};
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{
    CUTOUT, ONE_SIDED_MIRROR, SECOND_LAYER, SHOW_WEIGHTS, SLOT_IMAGES, TINT, TOON, TRANSMISSION,
};
use crate::render::targets::TransparencyTargets;

fn transparent_draws<'a>(context: &'a Context) -> impl Iterator<Item = MeshDraw<'a>> {
    mesh_draws(context).filter(|draw| draw.batch.in_view && (draw.material.transparent || draw.tint().is_some()))
}

/// Whether the frame draws any such surface.
pub fn is_needed(context: &Context) -> bool {
    transparent_draws(context).next().is_some()
}

pub fn record(context: &Context, images: &TransparencyTargets) -> Result<()> {
    let (commands, TransparencyTargets { opaque_scene, behind_glass, peeled_depths, layers }) =
        (context.commands, images);
    let draws: Vec<_> =
        transparent_draws(context).map(MeshDraw::in_file_order).flat_map(MeshDraw::with_outline).collect();

    let [first, second] = peeled_depths;
    let peel = PipelineDesc {
        colors: Default::default(),
        depth: Depth::Write,
        ..PipelineDesc::new(Shader::Skinned, Shader::Peel, first.format)
    };
    // The first pass reads no depth, but its slot must hold an image.
    for (nearer, peeled, layer) in [(opaque_scene, first, 0), (first, second, SECOND_LAYER)] {
        context.read_images([nearer]);
        commands.pass(&[], Some(Attachment::Clear(peeled)), || {
            let coverage = CUTOUT | ONE_SIDED_MIRROR | SHOW_WEIGHTS | TRANSMISSION | TINT | TOON;
            draws.iter().try_for_each(|draw| draw.record_for_camera(peel, layer, coverage))
        })?;
    }

    if let Some(behind_glass) = behind_glass {
        context.read_images([opaque_scene, &context.targets.depth, first]);
        context.full_screen_pass(behind_glass, Shader::BehindGlass, [0; 3])?;
        commands.generate_mipmaps(behind_glass);
        commands.transition(behind_glass, Access::Read);
    }
    context.read_images(peeled_depths);
    let behind_glass = behind_glass.as_ref().unwrap_or(opaque_scene);
    context.bind([(SLOT_IMAGES + 2, Resource::Image(behind_glass, &context.statics.trilinear_sampler))]);
    let lights = context.prepare_shading();
    let desc = PipelineDesc {
        colors: (layers[0].format, layers.len()),
        depth: Depth::Test,
        blend: Blend::Add,
        ..PipelineDesc::new(Shader::Skinned, Shader::Transparent, layers[0].format)
    };
    commands.pass(&layers.each_ref().map(Attachment::Clear), Some(Attachment::Keep(&context.targets.depth)), || {
        draws.iter().try_for_each(|draw| draw.record_for_camera(desc, lights, !0))
    })
}
