//! Skins the opaque surfaces and writes them to the G-buffer.

use super::context::Context;
use super::mesh_draws::{MeshDraw, mesh_draws};
use crate::gpu::{Attachment, Depth, Result};
use crate::render::cost;
use crate::render::options::View;
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{ENVIRONMENT, EXTENDED, TOON, TRANSMISSION, feature_if};

pub fn record(context: &Context) -> Result<()> {
    let (commands, targets) = (context.commands, context.targets);
    let (gbuffer, depth) = (&targets.gbuffer, &targets.depth);
    let is_shaded = context.options.view == View::Shaded;
    // The views of the G-buffer's channels show glass as the surface that it is.
    let is_opaque =
        |draw: &MeshDraw| draw.material.opaque || (!is_shaded && draw.material.features & TRANSMISSION != 0);
    let draws = mesh_draws(context).filter(|draw| draw.batch.in_view && draw.tint().is_none() && is_opaque(draw));
    let is_extended = |draw: &MeshDraw| targets.gbuffer_extension.is_some() && draw.appearance().0 & EXTENDED != 0;
    let (extended, plain): (Vec<_>, Vec<_>) = draws.flat_map(MeshDraw::with_outline).partition(is_extended);

    let reflects = feature_if(is_shaded && context.scene.lighting.environment.is_some(), ENVIRONMENT);
    let desc =
        PipelineDesc { depth: Depth::Write, ..PipelineDesc::new(Shader::Skinned, Shader::Gbuffer, gbuffer.format) };
    let proxy = PipelineDesc { vertex: Shader::ProxyVertex, fragment: Some(Shader::GbufferProxy), ..desc };
    let color = if context.has_overlay() { Attachment::Clear(gbuffer) } else { Attachment::Overwrite(gbuffer) };
    commands.pass_in_bands(&[color], Some(Attachment::Clear(depth)), cost::SURFACE_PIXEL, || {
        plain.iter().try_for_each(|draw| {
            draw.record_for_camera(
                if draw.is_proxy() { proxy } else { desc },
                reflects,
                !(EXTENDED | TRANSMISSION) | TOON,
            )
        })
    })?;

    // A pass of their own, so that plain materials never write the second texel.
    let Some(extension) = &targets.gbuffer_extension else { return Ok(()) };
    let desc = PipelineDesc { fragment: Some(Shader::GbufferExtended), colors: (gbuffer.format, 2), ..desc };
    let colors = [Attachment::Keep(gbuffer), Attachment::Overwrite(extension)];
    commands.pass_in_bands(&colors, Some(Attachment::Keep(depth)), cost::SURFACE_PIXEL, || {
        extended.iter().try_for_each(|draw| draw.record_for_camera(desc, reflects, !0))
    })
}
