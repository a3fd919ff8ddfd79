//! Draws the visible edges of all triangles into the G-buffer.

use super::context::Context;
use super::mesh_draws::mesh_draws;
use crate::gpu::{Attachment, Depth, Result};
use crate::render::cost;
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{EXTENDED, TRANSMISSION};

pub fn record(context: &Context) -> Result<()> {
    let (gbuffer, depth) = (&context.targets.gbuffer, &context.targets.depth);
    let desc = PipelineDesc {
        depth: Depth::Test,
        wireframe: true,
        ..PipelineDesc::new(Shader::Skinned, Shader::Wireframe, gbuffer.format)
    };
    context.commands.pass_in_bands(
        &[Attachment::Keep(gbuffer)],
        Some(Attachment::Keep(depth)),
        cost::SURFACE_PIXEL,
        || {
            let mut draws = mesh_draws(context).filter(|draw| draw.batch.in_view && draw.tint().is_none());
            draws.try_for_each(|draw| draw.record_for_camera(desc, 0, !(EXTENDED | TRANSMISSION)))
        },
    )
}
