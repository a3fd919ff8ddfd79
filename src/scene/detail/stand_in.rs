//! One untextured mesh that stands in for all of a distant model's plain surfaces.
//!
//! It is simplified without regard to seams, swollen until it covers as much as the model does, and
//! given the colours and normals that the model shows at the same pixels.

use std::collections::HashMap;

use glam::{Mat3A, Vec2, Vec3, Vec4};
use meshopt::SimplifyOptions;

use super::canvas::{self, Hit};
use super::source::Source;
use crate::model::{AlphaMode, Mesh, Model, Texture, TextureWrap};
use crate::scene::PackedVertex;
use crate::scene::shape::pack_color;

/// A stand-in whose back faces fill less of its pictures than this is drawn one-sided.
const UNSEEN: f32 = 0.01;

/// A weighted sum of what a surface looks like.
#[derive(Clone, Copy, Default)]
struct Look {
    color: Vec3,
    normal: Vec3,
    /// Metalness and roughness.
    finish: Vec2,
    weight: f32,
}

impl Look {
    fn add(&mut self, other: &Self, weight: f32) {
        self.color += other.color * weight;
        self.normal += other.normal * weight;
        self.finish += other.finish * weight;
        self.weight += other.weight * weight;
    }
}

pub(super) struct StandIn {
    /// For each mesh.
    replaced: Vec<bool>,
    /// The replaced triangles, with vertices that lie and move together made one.
    welded: Vec<u32>,
    /// What each pixel of each view shows of them.
    pictures: Vec<Option<Look>>,
    /// For vertices that no view sees.
    own_looks: HashMap<u32, Look>,
}

/// A stand-in at one level of detail.
pub(super) struct Fitted {
    /// The model's vertex that each of these is a copy of.
    pub sources: Vec<u32>,
    pub indices: Vec<u32>,
    pub double_sided: bool,
    /// With an offset, both in the mesh's own space.
    looks: Vec<(Look, Vec3)>,
}

impl StandIn {
    pub fn new(model: &Model, source: &Source) -> Self {
        let plain = |material: &crate::model::Material| {
            material.alpha == AlphaMode::Opaque && !material.unlit && material.emissive == Vec3::ZERO
        };
        let mut replaced = Vec::new();
        let mut owners: Vec<(&Mesh, usize)> = Vec::new();
        let mut indices = Vec::new();
        for mesh in model.meshes() {
            let base = owners.len();
            owners.resize(base + mesh.vertices.len(), (mesh, base));
            let replace = plain(&model.materials()[mesh.material]) && source.is_sound(base..owners.len());
            replaced.push(replace);
            indices.extend(mesh.triangles.as_flattened().iter().filter(|_| replace).map(|corner| base as u32 + corner));
        }
        source.flip_mirrored(&mut indices, |vertex| vertex);

        let look_at = |hit: &Hit| look_at(model, source, owners[hit.corners[0] as usize], hit);
        let pictures = canvas::look(&source.positions, &indices).iter().map(|hit| hit.as_ref().map(look_at)).collect();
        let mut known = HashMap::new();
        let place = |vertex: u32| {
            [source.positions[vertex as usize], source.motions[vertex as usize]].map(|v| (v * 1e4).round().as_ivec3())
        };
        let welded = indices.iter().map(|&vertex| *known.entry(place(vertex)).or_insert(vertex)).collect();
        let own_looks = known.into_values().map(|vertex| (vertex, look_at(&Hit::at_vertex(vertex)))).collect();
        Self { replaced, welded, pictures, own_looks }
    }

    pub fn replaces(&self, mesh: usize) -> bool {
        self.replaced[mesh]
    }

    pub fn fit(&self, source: &Source, error: f32) -> Fitted {
        // Too large an error leaves nothing at all.
        let options = SimplifyOptions::Permissive | SimplifyOptions::Prune;
        let mut tries =
            (0..8).map(|halvings| source.simplify(&self.welded, error * 0.7f32.powi(halvings), options, false));
        let mut indices = tries.find(|indices| indices.len() >= 18).unwrap_or_else(|| self.welded.clone());
        let sources = super::compact(&mut indices, []);
        let positions: Vec<Vec3> = sources.iter().map(|&vertex| source.positions[vertex as usize]).collect();
        let (offsets, hits) = self.swell(&positions, &indices, error);

        let mut looks = vec![Look::default(); sources.len()];
        looks.iter_mut().zip(&sources).for_each(|(look, vertex)| look.add(&self.own_looks[vertex], 0.01));
        for (hit, seen) in hits.iter().zip(&self.pictures).filter_map(|(hit, seen)| hit.zip(*seen)) {
            let seen = Look { normal: if hit.from_behind { -seen.normal } else { seen.normal }, ..seen };
            // Squared, so that a vertex takes most from what is nearest to it and patterns blur less.
            hit.corners
                .iter()
                .zip(hit.shares.to_array())
                .for_each(|(&corner, share)| looks[corner as usize].add(&seen, share * share));
        }
        let in_mesh_space = |((look, offset), &vertex): ((Look, Vec3), &u32)| {
            let from_mesh: Mat3A = source.from_mesh[vertex as usize];
            (Look { normal: from_mesh.transpose() * look.normal, ..look }, from_mesh.inverse() * offset)
        };
        source.flip_mirrored(&mut indices, |index| sources[index as usize]);
        let behind = hits.iter().flatten().filter(|hit| hit.from_behind).count();
        Fitted {
            double_sided: behind as f32 > UNSEEN * hits.iter().flatten().count() as f32,
            looks: looks.into_iter().zip(offsets).zip(&sources).map(in_mesh_space).collect(),
            sources,
            indices,
        }
    }

    /// Dropping vertices shrinks a body. These offsets along the normals give it back its silhouette's area.
    fn swell(&self, positions: &[Vec3], indices: &[u32], error: f32) -> (Vec<Vec3>, Vec<Option<Hit>>) {
        let mut normals = vec![Vec3::ZERO; positions.len()];
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
            triangle.iter().for_each(|&corner| normals[corner as usize] += (b - a).cross(c - a).normalize_or_zero());
        }
        let wanted = self.pictures.iter().flatten().count();
        let (mut amount, mut step) = (0.25 * error, 0.375 * error);
        loop {
            let offsets: Vec<Vec3> = normals.iter().map(|normal| normal.normalize_or_zero() * amount).collect();
            let hits = canvas::look(&positions.iter().zip(&offsets).map(|(a, b)| a + b).collect::<Vec<_>>(), indices);
            let covered = hits.iter().flatten().count();
            if covered.abs_diff(wanted) * 300 <= wanted || step < error / 500.0 {
                return (offsets, hits);
            }
            amount += if covered < wanted { step } else { -step };
            step /= 2.0;
        }
    }
}

impl Fitted {
    /// The copy of a model's vertex, moved and coloured.
    pub fn dress(&self, index: usize, mut vertex: PackedVertex) -> PackedVertex {
        let (look, offset) = self.looks[index];
        vertex.position += offset;
        vertex.normal = look.normal.normalize_or(vertex.normal);
        vertex.color = pack_color((look.color / look.weight).extend(1.0));
        vertex.uvs[0] = look.finish / look.weight;
        vertex
    }
}

/// What the full model shows at a pixel, with the normal towards the viewer.
fn look_at(model: &Model, source: &Source, (mesh, base): (&Mesh, usize), hit: &Hit) -> Look {
    let (material, vertices) = (&model.materials()[mesh.material], &mesh.vertices);
    let sample = |map: Option<Texture>| {
        let uv = |map: &Texture| {
            hit.blend(|vertex| vertices.uvs[map.uv_set].get(vertex - base).copied().unwrap_or_default())
        };
        map.map_or(Vec4::ONE, |map| texel(model, &map, uv(&map)))
    };
    let tint =
        material.base_color * hit.blend(|vertex| vertices.colors.get(vertex - base).copied().unwrap_or(Vec4::ONE));
    let linear = |srgb: f32| if srgb < 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) };
    let finish = sample(material.metallic_roughness_map);
    Look {
        color: (tint * sample(material.base_color_map).map(linear)).truncate(),
        normal: hit.blend(|vertex| source.normals[vertex]) * if hit.from_behind { -1.0 } else { 1.0 },
        finish: Vec2::new(material.metallic * finish.z, material.roughness * finish.y),
        weight: 1.0,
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
