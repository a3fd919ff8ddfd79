//! Reads how an FBX texture is tiled, turned and offset.

use glam::{Affine2, Vec2, Vec3};

use super::convert::vec4;

/// From this version on, Blender writes the reciprocal of a texture's tiling, and the opposite of its angle in radians.
const BLENDER_INVERTS_FROM: u32 = 2_080_000;

/// Takes a mesh's coordinates to the image's, both with their origin at the bottom left.
///
/// A `Scaling` of 2 repeats the image twice, as in 3ds Max and Unity. `ufbx`'s `uv_to_texture` is the inverse of that.
pub(super) fn read(texture: &ufbx::Texture, metadata: &ufbx::Metadata) -> Affine2 {
    let prop = |name| texture.element.props.find_prop(name);
    let vector = |name, default| prop(name).map_or(default, |prop| vec4(prop.value_vec4).truncate());
    let (scale, angle) = (vector("Scaling", Vec3::ONE).truncate(), vector("Rotation", Vec3::ZERO).z);
    let is_inverted =
        metadata.exporter == ufbx::Exporter::BlenderBinary && metadata.exporter_version >= BLENDER_INVERTS_FROM;
    let (scale, angle) = if is_inverted { (scale.recip(), -angle) } else { (scale, angle.to_radians()) };
    let translation = |name| Affine2::from_translation(vector(name, Vec3::ZERO).truncate());
    let about = |pivot, transform: Affine2| translation(pivot) * transform * translation(pivot).inverse();
    let swap = match prop("UVSwap").is_some_and(|prop| prop.value_int != 0) {
        true => Affine2::from_cols(Vec2::Y, Vec2::X, Vec2::ZERO),
        false => Affine2::IDENTITY,
    };
    let rotation = about("TextureRotationPivot", Affine2::from_angle(angle));
    translation("Translation") * rotation * about("TextureScalingPivot", Affine2::from_scale(scale)) * swap
}
