//! What a surface looks like at a point, worked out on the CPU.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::model::{Mesh, Model, Texture, TextureWrap};

/// A weighted sum.
#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    /// The square root of the base colour, so that a mean is what the eye would make of the parts.
    pub color: Vec3,
    pub normal: Vec3,
    /// Metalness and roughness.
    pub finish: Vec2,
    pub weight: f32,
}

impl Look {
    /// `blend` mixes a value of the mesh's vertices for the point in question.
    pub fn of(model: &Model, mesh: &Mesh, blend: impl Fn(&dyn Fn(usize) -> Vec4) -> Vec4) -> Self {
        let (material, vertices) = (&model.materials()[mesh.material], &mesh.vertices);
        let uv = |set: usize| {
            blend(&|vertex| vertices.uvs[set].get(vertex).map_or(Vec4::ZERO, |uv| uv.extend(0.0).extend(0.0))).xy()
        };
        let sample = |map: Option<Texture>| map.map_or(Vec4::ONE, |map| texel(model, &map, uv(map.uv_set)));
        let tint = material.base_color * blend(&|vertex| vertices.colors.get(vertex).copied().unwrap_or(Vec4::ONE));
        let linear = |srgb: f32| if srgb < 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) };
        let finish = sample(material.metallic_roughness_map);
        Self {
            color: (tint * sample(material.base_color_map).map(linear)).xyz().max(Vec3::ZERO).map(f32::sqrt),
            normal: blend(&|vertex| vertices.normals[vertex].extend(0.0)).xyz(),
            finish: Vec2::new(material.metallic * finish.z, material.roughness * finish.y),
            weight: 1.0,
        }
    }

    pub fn add(&mut self, other: &Self, weight: f32) {
        self.color += other.color * weight;
        self.normal += other.normal * weight;
        self.finish += other.finish * weight;
        self.weight += other.weight * weight;
    }
}

fn texel(model: &Model, map: &Texture, uv: Vec2) -> Vec4 {
    let (image, uv) = (&model.images()[map.image], map.transform.transform_point2(uv));
    let [x, y] = [(0, image.width), (1, image.height)].map(|(axis, side)| {
        let wrapped = match map.wrap[axis] {
            TextureWrap::Repeat => uv[axis].rem_euclid(1.0),
            TextureWrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            TextureWrap::Clamp => uv[axis],
        };
        ((wrapped * side as f32) as usize).min(side as usize - 1)
    });
    Vec4::from(image.rgba.as_chunks::<4>().0[y * image.width as usize + x].map(f32::from)) / 255.0
}
