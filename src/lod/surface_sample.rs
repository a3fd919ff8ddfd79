//! A material's values at a point of a surface, sampled on the CPU.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::math::linear_from_srgb;
use crate::model::{Mesh, Model, Texture, TextureWrap};

/// One sample, or the sum of `weight` of them.
#[derive(Clone, Copy, Default)]
pub(super) struct SurfaceSample {
    /// The square root of the base colour, so that a mean is what the eye would make of the parts.
    pub color: Vec3,
    pub normal: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub weight: f32,
}

impl SurfaceSample {
    /// `interpolate` gives the value of a vertex attribute at the point in question.
    pub fn new(model: &Model, mesh: &Mesh, interpolate: impl Fn(&dyn Fn(usize) -> Vec4) -> Vec4) -> Self {
        let (material, vertices) = (&model.materials()[mesh.material], &mesh.vertices);
        let uv = |set: usize| {
            let attribute =
                |vertex| vertices.uvs[set].get(vertex).map_or(Vec4::ZERO, |uv: &Vec2| uv.extend(0.0).extend(0.0));
            interpolate(&attribute).xy()
        };
        let sample = |map: Option<Texture>| map.map_or(Vec4::ONE, |map| texel(model, &map, uv(map.uv_set)));
        let vertex_color = interpolate(&|vertex| vertices.colors.get(vertex).copied().unwrap_or(Vec4::ONE));
        let color = material.base_color * vertex_color * sample(material.base_color_map).map(linear_from_srgb);
        let metallic_roughness = sample(material.metallic_roughness_map);
        Self {
            color: color.xyz().max(Vec3::ZERO).map(f32::sqrt),
            normal: interpolate(&|vertex| vertices.normals[vertex].extend(0.0)).xyz(),
            metallic: material.metallic * metallic_roughness.z,
            roughness: material.roughness * metallic_roughness.y,
            weight: 1.0,
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.color += other.color;
        self.normal += other.normal;
        self.metallic += other.metallic;
        self.roughness += other.roughness;
        self.weight += other.weight;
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
