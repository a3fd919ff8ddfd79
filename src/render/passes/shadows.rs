//! The sun's shadow map.

use super::context::Context;
use super::mesh_draws::mesh_draws;
use crate::gpu::{Attachment, Depth, Result};
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{BASE_COLOR_MAP, CUTOUT};

pub fn record(context: &Context) -> Result<()> {
    let shadow_map = &context.statics.shadow_map;
    let cutout = PipelineDesc {
        color: None,
        depth: Depth::WriteBiased,
        ..PipelineDesc::new(Shader::ShadowCutoutVertex, Shader::ShadowCutoutFragment, shadow_map.format)
    };
    let opaque = PipelineDesc { vertex: Shader::Shadow, fragment: None, ..cutout };
    context.commands.pass(None, Some(Attachment::Clear(shadow_map)), || {
        mesh_draws(context).try_for_each(|draw| match draw.material.features {
            features if features & CUTOUT != 0 => draw.record(cutout, features & BASE_COLOR_MAP, false),
            _ => draw.record(opaque, 0, false),
        })
    })
}
