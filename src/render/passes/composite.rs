//! Lays the transparent layers over the opaque scene, and tone maps.

use super::context::Context;
use crate::gpu::{Image, Result};
use crate::render::pipelines::Shader;
use crate::render::targets::TransparencyTargets;

pub fn record(context: &Context, images: &TransparencyTargets, lit: &Image) -> Result<()> {
    context.read_images(
        [&context.targets.gbuffer, &images.opaque_scene]
            .into_iter()
            .chain(&images.layers)
            .chain([&context.targets.depth]),
    );
    context.full_screen_pass(lit, Shader::Composite, [0, context.display_features(), 0])
}
