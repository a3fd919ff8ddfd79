//! Which materials can really be seen through. Files often mark a whole character as blended or cut out.

use crate::model::{AlphaMode, Model};

/// From this alpha on, a blended surface counts as opaque and goes to the G-buffer. Exporters mark whole
/// characters as blended for the sake of an eyelash, and those must still hide their own far side.
pub const OPAQUE_ALPHA: f32 = 0.99;
/// From this alpha on, a blended surface casts a shadow.
pub const SHADOW_ALPHA: f32 = 0.5;

/// Whether the material's factor, texture and vertex colours can give an alpha at which it is not opaque.
pub fn is_see_through(model: &Model, material: usize) -> bool {
    let meshes = model.meshes().iter().filter(|mesh| mesh.material == material);
    let material = &model.materials()[material];
    let opaque_from = match material.alpha {
        AlphaMode::Opaque => return false,
        AlphaMode::Mask(cutoff) => cutoff,
        AlphaMode::Blend => OPAQUE_ALPHA,
    };
    let of_vertices = meshes.flat_map(|mesh| &mesh.vertices.colors).map(|color| color.w).fold(1.0, f32::min);
    let texels = material.base_color_map.map_or(&[][..], |map| model.images()[map.image].rgba.as_chunks::<4>().0);
    let of_texels = texels.iter().map(|texel| texel[3]).min().unwrap_or(u8::MAX);
    material.base_color.w * of_vertices * (f32::from(of_texels) / 255.0) < opaque_from
}
