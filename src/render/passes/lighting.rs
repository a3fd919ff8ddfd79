//! Shades the G-buffer, adds the ground and the background, and tone maps.

use super::context::Context;
use crate::gpu::{Access, Attachment, Image, Resource, Result};
use crate::render::options::View;
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{SLOT_IMAGE, VIEW_ALBEDO, VIEW_DEPTH, VIEW_NORMAL, VIEW_SHADED};

pub fn record(context: &Context, lit: &Image) -> Result<()> {
    let Context { commands, pipelines, targets, .. } = context;
    let lights = context.prepare_shading();
    let constants = match context.options.view {
        View::Shaded => [VIEW_SHADED, lights],
        View::Albedo => [VIEW_ALBEDO, 0],
        View::Normal => [VIEW_NORMAL, 0],
        View::Depth => [VIEW_DEPTH, 0],
    };
    commands.transition(&targets.depth, Access::Read);
    commands.pass(Some(Attachment::Overwrite(lit)), None, || {
        pipelines.graphics(
            commands,
            PipelineDesc { constants, ..PipelineDesc::new(Shader::Fullscreen, Shader::Lighting, lit.format) },
        )?;
        context.bind([(SLOT_IMAGE, Resource::Image(&targets.depth, &context.statics.nearest_sampler))]);
        commands.draw(0..3, 0..1);
        Ok(())
    })
}
