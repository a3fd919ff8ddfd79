//! Finds ambient occlusion from the depth buffer, and blurs its pattern away.

use super::context::Context;
use crate::gpu::{Image, Result};
use crate::render::pipelines::Shader;
use crate::render::shader_interface::SLOT_OCCLUSION;

pub fn record(context: &Context, [patterned, blurred]: &[Image; 2]) -> Result<()> {
    context.read_images([&context.targets.gbuffer, &context.targets.depth]);
    context.full_screen_pass(patterned, Shader::Occlusion, [0; 3])?;
    context.read(SLOT_OCCLUSION, patterned);
    context.full_screen_pass(blurred, Shader::OcclusionBlur, [0; 3])
}
