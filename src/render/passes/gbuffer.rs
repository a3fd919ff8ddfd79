//! Skins the opaque surfaces and writes them to the G-buffer.

use super::context::Context;
use super::mesh_draws::mesh_draws;
use crate::gpu::{Attachment, Depth, Result};
use crate::render::pipelines::{PipelineDesc, Shader};

pub fn record(context: &Context) -> Result<()> {
    let (gbuffer, depth) = (&context.targets.gbuffer, &context.targets.depth);
    let desc =
        PipelineDesc { depth: Depth::Write, ..PipelineDesc::new(Shader::Skinned, Shader::Gbuffer, gbuffer.format) };
    context.commands.pass(Some(Attachment::Clear(gbuffer)), Some(Attachment::Clear(depth)), || {
        mesh_draws(context).filter(|draw| draw.batch.in_view && draw.material.opaque).try_for_each(|draw| {
            let (features, cull) = draw.appearance();
            draw.record(PipelineDesc { cull, ..desc }, features, false)
        })
    })
}
