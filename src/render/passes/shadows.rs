//! The sun's shadow map.

use super::{Context, meshes};
use crate::gpu::{Attachment, Depth, Result};
use crate::render::interface::{BASE_COLOR_MAP, CUTOUT};
use crate::render::pipelines::{Desc, Shader};

pub fn record(context: &Context) -> Result<()> {
    let shadow_map = &context.fixtures.shadow_map;
    let holed = Desc {
        color: None,
        depth: Depth::WriteBiased,
        ..Desc::new(Shader::ShadowCutout, Shader::ShadowHoles, shadow_map.format)
    };
    let solid = Desc { vertex: Shader::Shadow, fragment: None, ..holed };
    context.commands.pass(None, Some(Attachment::Clear(shadow_map)), || {
        meshes::draws(context).try_for_each(|draw| match draw.style.features {
            features if features & CUTOUT != 0 => draw.record(holed, features & BASE_COLOR_MAP, false),
            _ => draw.record(solid, 0, false),
        })
    })
}
