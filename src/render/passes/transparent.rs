//! Lays blended surfaces over the lit picture, from far to near.

use ash::vk::CullModeFlags;

use super::{Context, meshes};
use crate::gpu::{Attachment, Blend, Depth, Image, Result};
use crate::render::pipelines::{Desc, Shader};

pub fn record(context: &Context, lit: &Image) -> Result<()> {
    let lights = context.prepare_shading();
    let desc = Desc {
        depth: Depth::Test,
        blend: Blend::Premultiplied,
        ..Desc::new(Shader::Skinned, Shader::Transparent, lit.format)
    };
    let mut draws: Vec<_> = meshes::draws(context).filter(|draw| draw.batch.in_view && draw.style.blended).collect();
    // Stable, so that parts at one distance keep the file's order, in which layers are usually meant.
    draws.sort_by(|a, b| b.distance().total_cmp(&a.distance()));
    context.commands.pass(Some(Attachment::Keep(lit)), Some(Attachment::Keep(&context.targets.depth)), || {
        for draw in draws {
            let (features, cull) = draw.appearance();
            // The inside of a shell lies behind its outside.
            let sides = if draw.is_double_sided() { &[CullModeFlags::FRONT, CullModeFlags::BACK][..] } else { &[cull] };
            sides.iter().try_for_each(|&cull| draw.record(Desc { cull, ..desc }, features | lights, true))?;
        }
        Ok(())
    })
}
