//! Reads FBX meshes and their skins, split by material.

use glam::{Vec2, Vec4};

use super::convert::{affine, index, vec3, vec4};
use super::morphs::Morphs;
use super::nodes;
use super::visibility::NodeVisibility;
use crate::import::ReadError;
use crate::import::welder::{CornerAttributes, Welder};
use crate::model::memory::MemoryBudget;
use crate::model::raw::{Binding, RawAsset, RawMesh};
use crate::model::{Influence, Vertices, limits};

pub(super) fn read(
    scene: &ufbx::Scene,
    morphs: &Morphs,
    visibility: &NodeVisibility,
    budget: &MemoryBudget,
    asset: &mut RawAsset,
) -> Result<(), ReadError> {
    let raw = &mut asset.model;
    let mut vertex_count = 0;
    for node in scene.nodes.iter().filter(|node| !visibility.of(index(&node.element)).is_always(false)) {
        let Some(mesh) = &node.mesh else { continue };
        budget.require(morphs.offset_count(mesh), size_of::<(u32, [f32; 6])>())?;
        let points = control_points(node, mesh, morphs);
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let slot = part.index as usize;
            let material = node.materials.get(slot).or(mesh.materials.get(slot));
            let material = material.map(|material| index(&material.element));
            let normal_map = material
                .and_then(|index| asset.material_extensions.get(index)?.tangent_space_map(&raw.materials[index]));
            let (part, tangents) = material_part(mesh, part, &points, normal_map.map(|map| map.uv_set));
            let part = RawMesh { material, ..part };
            vertex_count += part.vertices.len();
            limits::check("vertices", vertex_count, limits::VERTICES)?;
            budget.reserve(1, part.bytes() + size_of_val(&tangents[..]))?;
            if !tangents.is_empty() {
                asset.tangents.insert(raw.meshes.len(), tangents.into());
            }
            raw.meshes.push(part);
        }
    }
    Ok(())
}

/// What FBX keeps for each point, rather than for each corner of a face: position, weights and shapes.
fn control_points(node: &ufbx::Node, mesh: &ufbx::Mesh, morphs: &Morphs) -> RawMesh {
    let mut points = RawMesh {
        name: nodes::authored(node).element.name.to_string(),
        node: index(&node.element),
        vertices: Vertices { positions: mesh.vertices.iter().copied().map(vec3).collect(), ..Vertices::default() },
        targets: morphs.targets(mesh),
        ..RawMesh::default()
    };
    if let Some(skin) = mesh.skin_deformers.first() {
        bind(skin, &mut points);
    }
    points
}

fn bind(skin: &ufbx::SkinDeformer, mesh: &mut RawMesh) {
    let binding = |cluster: &ufbx::SkinCluster| Binding {
        node: cluster.bone_node.as_ref().map_or(usize::MAX, |bone| index(&bone.element)),
        node_from_mesh: affine(&cluster.geometry_to_bone),
    };
    mesh.bindings = skin.clusters.into_iter().map(binding).collect();

    let points = || (0..mesh.vertices.positions.len()).map(|point| skin.vertices.get(point));
    let list = |point: Option<&ufbx::SkinVertex>| {
        let weights =
            point.and_then(|point| skin.weights.get(point.weight_begin as usize..)?.get(..point.num_weights as usize));
        weights.into_iter().flatten().map(|entry| Influence { joint: entry.cluster_index, weight: entry.weight as f32 })
    };
    mesh.vertices.influences = points().map(list).collect();
    if skin.vertices.iter().any(|point| point.dq_weight > 0.0) {
        mesh.vertices.dual_quaternion_weights =
            points().map(|point| point.map_or(0.0, |point| point.dq_weight as f32)).collect();
    }
}

/// The faces of one material, with a vertex for each distinct set of corner attributes, and the tangents
/// that the file has for `tangent_set`.
fn material_part(
    mesh: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    points: &RawMesh,
    tangent_set: Option<usize>,
) -> (RawMesh, Vec<Vec4>) {
    let normal = |corner: usize| mesh.vertex_normal.exists.then(|| vec3(mesh.vertex_normal[corner]));
    let color = |corner: usize| mesh.vertex_color.exists.then(|| vec4(mesh.vertex_color[corner]));
    let uv = |set: usize, corner: usize| {
        let uv = Some(&mesh.uv_sets.get(set)?.vertex_uv).filter(|uvs| uvs.exists)?[corner];
        Some(Vec2::new(uv.x as f32, 1.0 - uv.y as f32))
    };
    let tangent = |corner: usize| {
        let set =
            mesh.uv_sets.get(tangent_set?).filter(|set| set.vertex_tangent.exists && set.vertex_bitangent.exists)?;
        let [tangent, bitangent] = [&set.vertex_tangent, &set.vertex_bitangent].map(|layer| vec3(layer[corner]));
        Some(tangent.extend(normal(corner)?.cross(tangent).dot(bitangent).signum()))
    };
    let attributes = |corner: usize| CornerAttributes {
        point: mesh.vertex_indices[corner],
        normal: normal(corner),
        uvs: [0, 1].map(|set| uv(set, corner)),
        color: color(corner),
        tangent: tangent(corner),
    };

    let mut welder = Welder::default();
    let mut vertex_at = |corner: u32| welder.add(attributes(corner as usize));
    let mut triangles = Vec::with_capacity(part.num_triangles);
    let mut scratch = vec![0; mesh.max_face_triangles * 3];
    for &face in &part.face_indices {
        let count = mesh.triangulate_face(&mut scratch, mesh.faces[face as usize]) as usize;
        triangles.extend(scratch.as_chunks::<3>().0[..count].iter().map(|triangle| triangle.map(&mut vertex_at)));
    }
    welder.into_mesh(points, triangles)
}
