//! Shades the G-buffer, and adds the ground and the background. It tone maps too, unless transparency follows.

use super::context::Context;
use crate::gpu::{Attachment, Depth, Image, Result};
use crate::render::options::View;
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{
    EXTENDED, GROUND_GRID, HIGH_RANGE, OVERLAY, VIEW_ALBEDO, VIEW_BACKGROUND, VIEW_DEPTH, VIEW_NORMAL, VIEW_SHADED,
    feature_if,
};
use crate::render::targets::PICTURE_FORMAT;

pub fn record(context: &Context, lit: &Image) -> Result<()> {
    let targets = context.targets;
    let materials = context.draws.iter().flat_map(|draw| draw.model.materials.states()).filter(|state| state.opaque);
    let features = context.prepare_shading()
        | materials.fold(0, |features, state| features | state.features & EXTENDED)
        | feature_if(context.scene.ground.is_some_and(|ground| ground.grid.is_some()), GROUND_GRID)
        | feature_if(lit.format != PICTURE_FORMAT, HIGH_RANGE);
    let overlay = features & OVERLAY;
    let constants = match context.options.view {
        View::Shaded => [VIEW_SHADED, features, 0],
        View::Albedo => [VIEW_ALBEDO, overlay, 0],
        View::Normal => [VIEW_NORMAL, overlay, 0],
        View::Depth => [VIEW_DEPTH, overlay, 0],
    };
    let extension = targets.gbuffer_extension.as_ref().unwrap_or(&targets.gbuffer);
    context.read_images([&targets.gbuffer, &targets.depth, extension]);
    if context.options.view != View::Shaded || context.has_overlay() {
        return context.full_screen_pass(lit, Shader::Lighting, constants, context.lighting_cost());
    }

    // The depth test sends empty pixels to a shader that reads no G-buffer, and whose one material is a constant.
    let Context { commands, pipelines, .. } = context;
    let background = [VIEW_BACKGROUND, features & !EXTENDED, 0];
    let depth_buffer = Attachment::ReadOnly(&targets.depth);
    commands.pass_in_bands(&[Attachment::Overwrite(lit)], Some(depth_buffer), context.lighting_cost(), || {
        for (depth, constants) in [(Depth::Test, background), (Depth::TestBehind, constants)] {
            let desc = PipelineDesc::new(Shader::Fullscreen, Shader::Lighting, lit.format);
            pipelines.graphics(commands, PipelineDesc { depth, constants, ..desc })?;
            commands.draw(0..3, 0..1);
        }
        Ok(())
    })
}
