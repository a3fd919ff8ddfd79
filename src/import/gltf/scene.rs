//! Places glTF meshes on their nodes, with their skins and morphs.

use std::collections::HashMap;
use std::ops::Range;

use ::gltf::json::{self, Accessor, Index};
use glam::{Affine3A, Mat4, Quat, Vec3};
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use super::lookup::get;
use super::materials::Needs;
use super::{nodes, primitives};
use crate::animation::Node;
use crate::import::ReadError;
use crate::math::Transform;
use crate::model::carried::SourcePrimitive;
use crate::model::raw::{Binding, RawAsset, RawMesh, RawMorph};
use crate::model::{Code, Finding, Place, limits};

/// The morphs of a node's mesh; none for a node that is not visible.
pub(super) type NodeMorphs = Option<Range<usize>>;

/// Adds the meshes of the scene, and returns the morphs of each node and the primitive of each mesh.
pub(super) fn place_meshes(
    buffers: &Buffers,
    needs: &[Needs],
    asset: &mut RawAsset,
) -> Result<(Vec<NodeMorphs>, Vec<Option<SourcePrimitive>>), ReadError> {
    let (root, raw) = (buffers.root, &mut asset.model);
    let visible = nodes::visible(root, &raw.nodes)?;
    let mut morphs_of_node: Vec<NodeMorphs> = visible.iter().map(|visible| visible.then_some(0..0)).collect();
    let mut vertex_count = 0;
    let mut origins = Vec::new();
    for (index, node) in root.nodes.iter().enumerate().filter(|&(index, _)| visible[index]) {
        let Some(mesh_index) = node.mesh else { continue };
        let mesh = get(&root.meshes, mesh_index, "mesh")?;
        let name = mesh_name(node, mesh, mesh_index.value());
        let first_morph = raw.morphs.len();
        for morph in morphs(node, mesh, &name) {
            buffers.reserve(1, size_of::<RawMorph>() + morph.name.len())?;
            raw.morphs.push(morph);
        }
        morphs_of_node[index] = Some(first_morph..raw.morphs.len());
        let skin = node.skin.map(|skin| bindings(get(&root.skins, skin, "skin")?, buffers)).transpose()?;
        let instance_nodes = instance_nodes(index, buffers, &mut raw.nodes)?;

        for (mut primitive, tangents, origin) in primitives::read(index, mesh, first_morph, needs, buffers)? {
            let tangents = tangents.unwrap_or_else(|why| {
                let message = format!("its tangents cannot be read, and are generated: {why}");
                raw.findings.push(Finding::new(Code::SkippedData, Place::mesh(&name), message));
                None
            });
            if let Some(tangents) = tangents {
                buffers.reserve(instance_nodes.len(), tangents.bytes())?;
                asset.tangents.extend((raw.meshes.len()..).zip(std::iter::repeat_n(tangents, instance_nodes.len())));
            }
            primitive.name.clone_from(&name);
            match &skin {
                Some(skin) if !primitive.vertices.influences.is_empty() => primitive.bindings.clone_from(skin),
                _ => primitive.vertices.influences = Default::default(),
            }
            vertex_count += primitive.vertices.len().saturating_mul(instance_nodes.len());
            limits::check("vertices", vertex_count, limits::VERTICES)?;
            buffers.reserve(instance_nodes.len(), primitive.bytes())?;
            let copies = std::iter::repeat_n(primitive, instance_nodes.len()).zip(instance_nodes.clone());
            raw.meshes.extend(copies.map(|(copy, node)| RawMesh { node, ..copy }));
            origins.resize(raw.meshes.len(), Some(origin).filter(|_| instance_nodes.contains(&index)));
        }
    }
    Ok((morphs_of_node, origins))
}

/// The mesh's own, or else its node's, or else one from its index.
pub(super) fn mesh_name(node: &json::Node, mesh: &json::Mesh, index: usize) -> String {
    mesh.name.as_ref().or(node.name.as_ref()).cloned().unwrap_or_else(|| format!("mesh {index}"))
}

fn morphs<'a>(node: &'a json::Node, mesh: &'a json::Mesh, mesh_name: &'a str) -> impl Iterator<Item = RawMorph> {
    let count = mesh.primitives.iter().map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len)).max();
    let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
    // Not in the specification. Most exporters put the names in the mesh's extras, and VRM 0 in each primitive's.
    let all_extras = std::iter::once(&mesh.extras).chain(mesh.primitives.iter().map(|primitive| &primitive.extras));
    let mut all_extras = all_extras.flatten().filter_map(|text| serde_json::from_str::<Value>(text.get()).ok());
    let extras = all_extras.find(|extras| extras["targetNames"].is_array()).unwrap_or_default();
    let morph = move |target: usize| RawMorph {
        name: extras["targetNames"][target].as_str().map_or_else(|| format!("{mesh_name} {target}"), Into::into),
        default_weight: weights.get(target).copied().unwrap_or(0.0),
    };
    (0..count.unwrap_or(0)).map(morph)
}

fn bindings(skin: &json::Skin, buffers: &Buffers) -> Result<Vec<Binding>, ReadError> {
    let affine = |numbers| Affine3A::from_mat4(Mat4::from_cols_array(&numbers));
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => buffers.numbers(accessor)?.into_elements("inverse bind matrix", affine)?,
        None => vec![Affine3A::IDENTITY; skin.joints.len()],
    };
    if matrices.len() < skin.joints.len() {
        let (joints, matrices) = (skin.joints.len(), matrices.len());
        return Err(format!("a skin has {joints} joints and {matrices} inverse bind matrices").into());
    }
    let pairs = skin.joints.iter().zip(matrices);
    Ok(pairs.map(|(joint, node_from_mesh)| Binding { node: joint.value(), node_from_mesh }).collect())
}

/// The nodes that carry a node's mesh: itself, or a new child for each of its GPU instances.
fn instance_nodes(parent: usize, buffers: &Buffers, nodes: &mut Vec<Node>) -> Result<Range<usize>, ReadError> {
    let Some(object) = nodes::extension(&buffers.root.nodes[parent], "EXT_mesh_gpu_instancing") else {
        return Ok(parent..parent + 1);
    };
    let attributes = HashMap::<String, Index<Accessor>>::deserialize(&object["attributes"])?;
    let numbers = |name: &str| attributes.get(name).map(|&accessor| buffers.numbers(accessor)).transpose();
    let vectors = |name| numbers(name)?.map_or(Ok(Vec::new()), |all| all.into_elements(name, Vec3::from_array));
    let (translations, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let rotations =
        numbers("ROTATION")?.map_or(Ok(Vec::new()), |all| all.into_elements("ROTATION", Quat::from_array))?;

    let (first, count) = (nodes.len(), translations.len().max(rotations.len()).max(scales.len()));
    limits::check("nodes", first + count, limits::NODES)?;
    buffers.reserve(count, size_of::<Node>())?;
    nodes.extend((0..count).map(|instance| {
        let transform = Transform {
            translation: translations.get(instance).copied().unwrap_or_default(),
            rotation: rotations.get(instance).copied().unwrap_or_default(),
            scale: scales.get(instance).copied().unwrap_or(Vec3::ONE),
        };
        Node { name: String::new(), parent: Some(parent), transform }
    }));
    Ok(first..nodes.len())
}
