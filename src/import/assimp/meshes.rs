//! Converts Assimp's meshes, with their bones and morph targets.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};
use russimp_ng::sys::{aiAnimMesh, aiMesh, aiMorphingMethod_aiMorphingMethod_MORPH_RELATIVE, aiScene, aiVector3D};

use super::nodes::Hierarchy;
use super::scene::{Part, affine, name, name_bytes, vec3};
use crate::import::ReadError;
use crate::model::memory::MemoryBudget;
use crate::model::raw::{Binding, RawMesh, RawModel, RawMorph};
use crate::model::{Code, Finding, FindingGroups, Influence, MorphTarget, Place, Vertices, limits};

/// The morphs of the meshes on each node, by the node's name, in the order of their targets.
pub(super) type Morphs = HashMap<Vec<u8>, Vec<usize>>;

pub(super) fn read(
    scene: Part<aiScene>,
    hierarchy: &Hierarchy,
    is_gltf: bool,
    budget: &MemoryBudget,
    raw: &mut RawModel,
) -> Result<Morphs, ReadError> {
    let meshes = scene.meshes();
    let mut morphs = Morphs::new();
    let mut faults = FindingGroups::default();
    let mut vertex_count = 0;
    for (index, node) in hierarchy.nodes.iter().enumerate() {
        for &source in node.meshes().iter().filter_map(|&mesh| meshes.get(mesh as usize)) {
            vertex_count += source.positions().len();
            limits::check("vertices", vertex_count, limits::VERTICES)?;
            let mut mesh = RawMesh {
                name: name(if source.mName.length == 0 { &node.mName } else { &source.mName }),
                node: index,
                vertices: vertices(source),
                triangles: source.triangles(),
                material: Some(source.mMaterialIndex as usize),
                flat_shaded: is_gltf,
                ..RawMesh::default()
            };
            bind(source, hierarchy, &mut mesh, &mut raw.findings);
            for (target_index, shape) in source.targets().into_iter().enumerate() {
                let node_morphs = morphs.entry(name_bytes(&node.mName).to_vec()).or_default();
                if target_index == node_morphs.len() {
                    node_morphs.push(raw.morphs.len());
                    // For FBX and Collada, Assimp says 1 where the file says 0.
                    let default_weight = if is_gltf || shape.mWeight != 1.0 { shape.mWeight } else { 0.0 };
                    raw.morphs.push(RawMorph { name: name(&shape.mName), default_weight });
                }
                mesh.targets.push(target(source, shape, node_morphs[target_index]));
            }
            mesh.weld();
            budget.reserve(1, mesh.bytes())?;
            if mesh.triangles.len() < source.mNumFaces as usize
                || mesh.triangles.is_empty() && !mesh.vertices.is_empty()
            {
                faults.add(Code::UnsupportedFeature, || {
                    (Place::mesh(&mesh.name), "its points and lines are not drawn".into())
                });
            }
            raw.meshes.push(mesh);
        }
    }
    faults.report(&mut raw.findings);
    Ok(morphs)
}

fn vertices(mesh: Part<aiMesh>) -> Vertices {
    Vertices {
        positions: mesh.positions().iter().map(vec3).collect(),
        normals: mesh.normals().iter().map(vec3).collect(),
        uvs: [0, 1].map(|set| mesh.uvs(set).iter().map(|uv| Vec2::new(uv.x, 1.0 - uv.y)).collect()),
        colors: mesh.colors().iter().map(|color| Vec4::new(color.r, color.g, color.b, color.a)).collect(),
        ..Vertices::default()
    }
}

/// Turns each bone's list of vertices into each vertex's list of bones.
fn bind(source: Part<aiMesh>, hierarchy: &Hierarchy, mesh: &mut RawMesh, findings: &mut Vec<Finding>) {
    let mut lists = vec![Vec::new(); mesh.vertices.len()];
    for bone in source.bones() {
        let Some(node) = hierarchy.find(name_bytes(&bone.mName)) else {
            let place = Place::mesh(&mesh.name).at_joint(&name(&bone.mName));
            findings.push(Finding::new(
                Code::MissingJoint,
                place,
                "the skin names this joint, and no node has the name",
            ));
            continue;
        };
        let joint = mesh.bindings.len() as u32;
        mesh.bindings.push(Binding { node, node_from_mesh: affine(&bone.mOffsetMatrix) });
        for entry in bone.weights().iter().filter(|entry| entry.mWeight != 0.0) {
            if let Some(list) = lists.get_mut(entry.mVertexId as usize) {
                list.push(Influence { joint, weight: entry.mWeight });
            }
        }
    }
    mesh.vertices.influences = lists.into_iter().collect();
}

fn target(mesh: Part<aiMesh>, shape: Part<aiAnimMesh>, morph: usize) -> MorphTarget {
    let relative = mesh.mMethod == aiMorphingMethod_aiMorphingMethod_MORPH_RELATIVE;
    let deltas = |shape: &[aiVector3D], base: &[aiVector3D]| -> Vec<Vec3> {
        shape.iter().zip(base).map(|(to, from)| if relative { vec3(to) } else { vec3(to) - vec3(from) }).collect()
    };
    MorphTarget::from_dense(
        morph,
        &deltas(shape.positions(), mesh.positions()),
        &deltas(shape.normals(), mesh.normals()),
    )
}
