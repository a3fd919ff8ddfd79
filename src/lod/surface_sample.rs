//! A material's values at a point of a surface, sampled on the CPU.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::opacity::SHADOW_ALPHA;
use super::rasteriser::interpolate;
use crate::math::linear_from_srgb;
use crate::model::{AlphaMode, Mesh, Model, Texture, TextureWrap};

/// One sample, or a sum of them. Its colour, metalness and roughness are multiplied by its alpha.
#[derive(Clone, Copy, Default)]
pub(super) struct SurfaceSample {
    /// The square root of the base colour, so that a mean is what the eye would make of the parts.
    pub color: Vec3,
    pub normal: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub alpha: f32,
    /// 1 where the surface casts a shadow.
    pub shadow: f32,
}

/// One sample, with a byte for each number.
#[derive(Clone, Copy)]
pub(super) struct PackedSample {
    unsigned: [u8; 7],
    normal: [i8; 3],
}

impl SurfaceSample {
    /// At the point with these barycentric coordinates among these vertices of the mesh.
    pub fn new(
        model: &Model,
        mesh: &Mesh,
        corners: [usize; 3],
        weights: Vec3,
        normal: Vec3,
        see_through: bool,
    ) -> Self {
        let (material, vertices) = (&model.materials()[mesh.material], &mesh.vertices);
        let sample = |map: Texture| {
            let uv = at_corners(&vertices.uvs[map.uv_set], corners).map_or(Vec2::ZERO, |uvs| interpolate(uvs, weights));
            texel(model, &map, uv)
        };
        let vertex_color =
            at_corners(&vertices.colors, corners).map_or(Vec4::ONE, |colors| interpolate(colors, weights));
        let color =
            material.base_color * vertex_color * material.base_color_map.map(sample).map_or(Vec4::ONE, decode_color);
        let [_, roughness, metallic, _] = material.metallic_roughness_map.map_or([255; 4], sample);
        let alpha = match material.alpha {
            AlphaMode::Mask(cutoff) if see_through => f32::from(color.w * 1.0001 >= cutoff),
            AlphaMode::Blend if see_through => color.w.clamp(0.0, 1.0),
            _ => 1.0,
        };
        Self {
            color: color.xyz().clamp(Vec3::ZERO, Vec3::ONE).map(f32::sqrt) * alpha,
            normal,
            metallic: material.metallic * f32::from(metallic) / 255.0 * alpha,
            roughness: material.roughness * f32::from(roughness) / 255.0 * alpha,
            alpha,
            shadow: f32::from(alpha * 1.0001 >= SHADOW_ALPHA),
        }
    }

    /// Adds all of `other` but its normal, times `weight`.
    pub fn add(&mut self, other: &Self, weight: f32) {
        self.color += other.color * weight;
        self.metallic += other.metallic * weight;
        self.roughness += other.roughness * weight;
        self.alpha += other.alpha * weight;
        self.shadow += other.shadow * weight;
    }

    /// What shows where this lies in front of `behind`.
    pub fn over(mut self, behind: &Self) -> Self {
        let shadow = self.shadow.max(behind.shadow);
        // A mean of two normals would catch more light than either does, so the one that shows more is kept.
        let normal = if self.alpha >= behind.alpha * (1.0 - self.alpha) { self.normal } else { behind.normal };
        self.add(behind, 1.0 - self.alpha);
        Self { shadow, normal, ..self }
    }

    pub fn pack(&self) -> PackedSample {
        let Self { color, normal, metallic, roughness, alpha, shadow } = *self;
        let unsigned = [color.x, color.y, color.z, metallic, roughness, alpha, shadow];
        PackedSample {
            unsigned: unsigned.map(|value| (value * 255.0 + 0.5) as u8),
            normal: normal.to_array().map(|value| (value * 127.0) as i8),
        }
    }
}

impl PackedSample {
    pub fn unpack(&self) -> SurfaceSample {
        let [red, green, blue, metallic, roughness, alpha, shadow] = self.unsigned.map(|byte| f32::from(byte) / 255.0);
        let normal = Vec3::from(self.normal.map(f32::from)) / 127.0;
        SurfaceSample { color: Vec3::new(red, green, blue), normal, metallic, roughness, alpha, shadow }
    }
}

/// An attribute's values at the corners of a triangle. None if the mesh lacks it.
fn at_corners<T: Copy>(attribute: &[T], corners: [usize; 3]) -> Option<[T; 3]> {
    (!attribute.is_empty()).then(|| corners.map(|corner| attribute[corner]))
}

/// Alpha is linear already.
fn decode_color([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    static LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0)));
    Vec3::from([red, green, blue].map(|byte| LINEAR[usize::from(byte)])).extend(f32::from(alpha) / 255.0)
}

fn texel(model: &Model, map: &Texture, uv: Vec2) -> [u8; 4] {
    let (image, uv) = (&model.images()[map.image], map.transform.transform_point2(uv));
    let [x, y] = [(0, image.width), (1, image.height)].map(|(axis, side)| {
        let wrapped = match map.wrap[axis] {
            TextureWrap::Repeat => uv[axis].rem_euclid(1.0),
            TextureWrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            TextureWrap::Clamp => uv[axis],
        };
        ((wrapped * side as f32) as usize).min(side as usize - 1)
    });
    image.rgba.as_chunks::<4>().0[y * image.width as usize + x]
}
