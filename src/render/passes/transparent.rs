//! Blends transparent surfaces over the lit picture, from far to near.

use ash::vk::CullModeFlags;

use super::context::Context;
use super::mesh_draws::mesh_draws;
use crate::gpu::{Attachment, Blend, Depth, Image, Result};
use crate::render::pipelines::{PipelineDesc, Shader};

pub fn record(context: &Context, lit: &Image) -> Result<()> {
    let lights = context.prepare_shading();
    let desc = PipelineDesc {
        depth: Depth::Test,
        blend: Blend::Premultiplied,
        ..PipelineDesc::new(Shader::Skinned, Shader::Transparent, lit.format)
    };
    let mut draws: Vec<_> = mesh_draws(context).filter(|draw| draw.batch.in_view && draw.material.blended).collect();
    // Stable, so that submeshes at one distance keep the file's order, in which layers are usually meant.
    draws.sort_by(|a, b| b.distance().total_cmp(&a.distance()));
    context.commands.pass(Some(Attachment::Keep(lit)), Some(Attachment::Keep(&context.targets.depth)), || {
        for draw in draws {
            let (features, cull) = draw.appearance();
            // The inside of a shell lies behind its outside.
            let sides = if draw.is_double_sided() { &[CullModeFlags::FRONT, CullModeFlags::BACK][..] } else { &[cull] };
            sides.iter().try_for_each(|&cull| draw.record(PipelineDesc { cull, ..desc }, features | lights, true))?;
        }
        Ok(())
    })
}
