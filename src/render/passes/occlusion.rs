//! Finds ambient occlusion from the depth buffer, and blurs its pattern away.

use super::context::Context;
use crate::gpu::{Image, Result};
use crate::render::cost;
use crate::render::pipelines::Shader;
use crate::render::shader_interface::{PATTERN_BLUR, SLOT_OCCLUSION, WIDE_BLUR};

pub fn record(context: &Context, [result, scratch]: &[Image; 2]) -> Result<()> {
    context.read_images([&context.targets.gbuffer, &context.targets.depth]);
    context.full_screen_pass(result, Shader::Occlusion, [0; 3], cost::OCCLUSION_TEXEL)?;
    context.read(SLOT_OCCLUSION, result);
    context.full_screen_pass(scratch, Shader::OcclusionBlur, [PATTERN_BLUR, 0, 0], cost::OCCLUSION_TEXEL)?;
    context.read(SLOT_OCCLUSION, scratch);
    context.full_screen_pass(result, Shader::OcclusionBlur, [WIDE_BLUR, 0, 0], cost::OCCLUSION_TEXEL)
}
