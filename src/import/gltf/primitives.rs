//! Reads glTF primitives: vertices, triangles and morph targets.

use std::collections::HashMap;

use ::gltf::json::mesh::{Mesh, Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked;
use ::gltf::json::{Accessor, Index};
use glam::{Vec2, Vec3, Vec4};

use super::accessors::{Layout, Numbers};
use super::buffers::Buffers;
use super::draco::Draco;
use super::lookup::{get, known};
use super::materials::Needs;
use crate::import::ReadError;
use crate::model::carried::SourcePrimitive;
use crate::model::raw::{RawMesh, RawTangents};
use crate::model::{Influence, Influences, MorphTarget, Vertices};

/// None if a primitive has no tangents, or its material needs none. A mesh can do without those that cannot be read.
type Tangents = Result<Option<RawTangents>, ReadError>;

/// A raw mesh, not yet named or placed, for each primitive of the node's mesh that has triangles.
pub(super) fn read(
    node: usize,
    mesh: &Mesh,
    first_morph: usize,
    needs: &[Needs],
    buffers: &Buffers,
) -> Result<Vec<(RawMesh, Tangents, SourcePrimitive)>, ReadError> {
    let mut use_counts = HashMap::<_, usize>::new();
    for primitive in &mesh.primitives {
        *use_counts.entry(accessor(primitive, Semantic::Positions)).or_default() += 1;
    }
    let mut meshes = Vec::new();
    for (index, primitive) in mesh.primitives.iter().enumerate() {
        let mode = known(&primitive.mode).ok_or("a primitive has an unknown mode")?;
        let positions = accessor(primitive, Semantic::Positions);
        if positions.is_none() || ![Mode::Triangles, Mode::TriangleStrip, Mode::TriangleFan].contains(&mode) {
            continue;
        }
        let attributes = Attributes { primitive, buffers, draco: Draco::decode(primitive, buffers)? };
        let material = primitive.material.map(|material| material.value());
        let needs = material.and_then(|index| needs.get(index).copied()).unwrap_or_default();
        let vertices = attributes.vertices(needs.uv_sets)?;
        let mut tangents = if needs.tangents { attributes.tangents(first_morph) } else { Ok(None) };
        // Without indices, or as a strip, there may be a triangle for each vertex.
        buffers.budget.require(vertices.len(), size_of::<[u32; 4]>())?;
        let triangles = match (&attributes.draco, primitive.indices) {
            (Some(draco), _) => draco.triangles(),
            (None, Some(indices)) => triangles(mode, &buffers.integers(indices)?),
            (None, None) => triangles(mode, &(0..vertices.len() as u32).collect::<Vec<_>>()),
        };
        let targets = targets(primitive, first_morph, buffers)?;
        let mut raw_mesh = RawMesh { vertices, triangles, material, targets, flat_shaded: true, ..RawMesh::default() };
        // Some exporters give all of a mesh's primitives the same vertices.
        let vertices = if use_counts[&positions] > 1 { raw_mesh.drop_unused_vertices() } else { Vec::new() };
        if !vertices.is_empty() {
            tangents.iter_mut().flatten().for_each(|tangents| tangents.keep_vertices(&vertices));
        }
        meshes.push((raw_mesh, tangents, SourcePrimitive { node, index, vertices, repaired: false }));
    }
    Ok(meshes)
}

fn accessor(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

fn triangles(mode: Mode, corners: &[u32]) -> Vec<[u32; 3]> {
    let triples = corners.array_windows();
    let all: Vec<[u32; 3]> = match mode {
        Mode::TriangleStrip => {
            triples.enumerate().map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        Mode::TriangleFan => triples.map(|&[_, b, c]| [b, c, corners[0]]).collect(),
        _ => return corners.as_chunks().0.to_vec(),
    };
    // Repeated corners only stitch one strip to the next.
    all.into_iter().filter(|[a, b, c]| a != b && b != c && a != c).collect()
}

fn targets(primitive: &Primitive, first_morph: usize, buffers: &Buffers) -> Result<Vec<MorphTarget>, ReadError> {
    let deltas = |accessor: Option<Index<Accessor>>| match accessor {
        Some(accessor) => buffers.numbers(accessor)?.into_elements("morph offset", Vec3::from_array),
        None => Ok(Vec::new()),
    };
    (primitive.targets.iter().flatten().zip(first_morph..))
        .map(|(target, morph)| Ok(MorphTarget::from_dense(morph, &deltas(target.positions)?, &deltas(target.normals)?)))
        .collect()
}

struct Attributes<'a> {
    primitive: &'a Primitive,
    buffers: &'a Buffers<'a>,
    draco: Option<Draco>,
}

impl Attributes<'_> {
    fn vertices(&self, [first_uvs, second_uvs]: [u32; 2]) -> Result<Vertices, ReadError> {
        let uvs = |set| self.elements(Semantic::TexCoords(set), Vec2::from_array);
        let colors = match self.numbers(Semantic::Colors(0))? {
            Some(colors) if colors.width == 3 => {
                colors.into_elements("colour", |rgb| Vec3::from_array(rgb).extend(1.0))?
            }
            Some(colors) => colors.into_elements("colour", Vec4::from_array)?,
            None => Vec::new(),
        };
        Ok(Vertices {
            positions: self.elements(Semantic::Positions, Vec3::from_array)?,
            normals: self.elements(Semantic::Normals, Vec3::from_array)?,
            uvs: [uvs(first_uvs)?, uvs(second_uvs)?],
            colors,
            influences: self.influences()?,
            ..Vertices::default()
        })
    }

    fn tangents(&self, first_morph: usize) -> Tangents {
        let mut tangents = RawTangents::from(self.elements(Semantic::Tangents, Vec4::from_array)?);
        if tangents.vertices.is_empty() {
            return Ok(None);
        }
        for (target, morph) in self.primitive.targets.iter().flatten().zip(first_morph..) {
            let Some(accessor) = target.tangents else { continue };
            let deltas = self.buffers.numbers(accessor)?.into_elements("morph offset", Vec3::from_array)?;
            tangents.deltas.insert(morph, (0..).zip(deltas).filter(|&(_, delta)| delta != Vec3::ZERO).collect());
        }
        Ok(Some(tangents))
    }

    /// From all sets of joints and weights.
    fn influences(&self) -> Result<Influences, ReadError> {
        let mut sets = Vec::new();
        for set in (0..).take_while(|&set| accessor(self.primitive, Semantic::Joints(set)).is_some()) {
            let joints = self.elements(Semantic::Joints(set), |four: [f32; 4]| four.map(|joint| joint as u32))?;
            sets.push((joints, self.elements(Semantic::Weights(set), |four: [f32; 4]| four)?));
        }
        let count = sets.iter().map(|(joints, weights)| joints.len().min(weights.len())).min().unwrap_or(0);
        let list = |vertex: usize| {
            let pairs = sets.iter().flat_map(move |(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
            pairs.filter(|&(_, weight)| weight != 0.0).map(|(joint, weight)| Influence { joint, weight })
        };
        Ok((0..count).map(list).collect())
    }

    /// Empty if the primitive lacks the attribute.
    fn elements<const N: usize, T>(&self, semantic: Semantic, make: fn([f32; N]) -> T) -> Result<Vec<T>, ReadError> {
        let name = semantic.to_string();
        self.numbers(semantic)?.map_or(Ok(Vec::new()), |numbers| numbers.into_elements(&name, make))
    }

    fn numbers(&self, semantic: Semantic) -> Result<Option<Numbers>, ReadError> {
        let name = semantic.to_string();
        let Some(index) = accessor(self.primitive, semantic) else { return Ok(None) };
        let layout = Layout::of(get(&self.buffers.root.accessors, index, "accessor")?)?;
        let compressed = self.draco.as_ref().and_then(|draco| draco.attribute(&name, layout));
        compressed.unwrap_or_else(|| self.buffers.numbers(index)).map(Some)
    }
}
