//! Puts the lit picture on the target, with its samples averaged or its edges filtered.

use super::context::Context;
use crate::gpu::{Access, Attachment, Image, Resource, Result};
use crate::render::cost;
use crate::render::options::Antialiasing;
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{ResolveConstants, SLOT_IMAGES};
use crate::render::targets::Output;

pub fn record(context: &Context, lit: &Image, target: &Image) -> Result<()> {
    let Context { commands, pipelines, .. } = context;
    let quarter_pixel = if lit.size == target.size { glam::Vec2::ZERO } else { 0.25 / target.size.as_vec2() };
    let is_filtered = context.targets.desc.antialiasing == Some(Antialiasing::EdgeFilter);
    let shader = if is_filtered { Shader::EdgeFilter } else { Shader::Resolve };
    commands.transition(lit, Access::Read);
    commands.pass_in_bands(&[Attachment::Clear(target)], None, cost::SIMPLE_PIXEL, || {
        pipelines.graphics(commands, PipelineDesc::new(Shader::Fullscreen, shader, target.format))?;
        context.bind([(SLOT_IMAGES, Resource::Image(lit, &context.statics.linear_sampler))]);
        commands.push_constants(
            &pipelines.layout,
            &ResolveConstants { quarter_pixel, keeps_alpha: (context.targets.desc.output == Output::Picture).into() },
        );
        commands.draw(0..3, 0..1);
        Ok(())
    })
}
