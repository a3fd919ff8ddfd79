//! The cascades of the sun's shadow map.

use glam::UVec2;

use super::context::Context;
use super::mesh_draws::mesh_draws;
use crate::gpu::{Area, Attachment, Depth, Result};
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{CUTOUT, SHADOW_SIDE, TOON, TRANSMISSION, VOXEL_SURFACE};

pub fn record(context: &Context) -> Result<()> {
    let shadow_map = &context.statics.shadow_map;
    let cutout = PipelineDesc {
        colors: Default::default(),
        depth: Depth::WriteBiased,
        ..PipelineDesc::new(Shader::ShadowCutoutVertex, Shader::ShadowCutoutFragment, shadow_map.format)
    };
    let opaque = PipelineDesc { vertex: Shader::Shadow, fragment: None, ..cutout };
    context.commands.pass(&[], Some(Attachment::Clear(shadow_map)), || {
        for cascade in 0..context.plan.shadows.cascades.len() as u32 {
            let corner = UVec2::new(cascade % 2, cascade / 2) * SHADOW_SIDE;
            context.commands.viewport(Area { corner, size: UVec2::splat(SHADOW_SIDE) });
            for draw in
                mesh_draws(context).filter(|draw| draw.batch.cascades & 1 << cascade != 0 && draw.tint().is_none())
            {
                match draw.material.features & (CUTOUT | TRANSMISSION | TOON | VOXEL_SURFACE) {
                    0 | TOON | VOXEL_SURFACE => draw.record(opaque, 0, 0, Some(cascade))?,
                    features => draw.record(cutout, features, draw.material.maps, Some(cascade))?,
                }
            }
        }
        Ok(())
    })
}
