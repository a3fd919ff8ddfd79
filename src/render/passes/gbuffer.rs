//! Skins the solid surfaces and writes them to the G-buffer.

use super::{Context, meshes};
use crate::gpu::{Attachment, Depth, Result};
use crate::render::pipelines::{Desc, Shader};

pub fn record(context: &Context) -> Result<()> {
    let (gbuffer, depth) = (&context.targets.gbuffer, &context.targets.depth);
    let desc = Desc { depth: Depth::Write, ..Desc::new(Shader::Skinned, Shader::Gbuffer, gbuffer.format) };
    context.commands.pass(Some(Attachment::Clear(gbuffer)), Some(Attachment::Clear(depth)), || {
        meshes::draws(context).filter(|draw| draw.batch.in_view && draw.style.solid).try_for_each(|draw| {
            let (features, cull) = draw.appearance();
            draw.record(Desc { cull, ..desc }, features, false)
        })
    })
}
