//! Lays the transparent layers over the opaque scene, and tone maps.

use super::context::Context;
use crate::gpu::{Image, Result};
use crate::render::cost;
use crate::render::pipelines::Shader;
use crate::render::shader_interface::{ALL_LAYERS, LAST_LAYER};
use crate::render::targets::TransparencyTargets;

pub fn record(context: &Context, images: &TransparencyTargets, all_layers: bool, lit: &Image) -> Result<()> {
    context.read_images(
        [&context.targets.gbuffer, &images.opaque_scene]
            .into_iter()
            .chain(&images.layers)
            .chain([&context.targets.depth]),
    );
    context.full_screen_pass(
        lit,
        Shader::Composite,
        [if all_layers { ALL_LAYERS } else { LAST_LAYER }, context.display_features(), 0],
        cost::SIMPLE_PIXEL,
    )
}
