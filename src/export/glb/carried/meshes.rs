//! Writes anew those of a document's meshes that were repaired, are hidden in part, or are over a limit on joints or influences.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Affine3A, Mat4};
use serde_json::{Value, json};

use super::accessors;
use super::morph_links::{self, Move};
use super::primitives::{self, DRACO, Part};
use crate::export::Cause;
use crate::export::glb::document::Document;
use crate::export::glb::json::{copy_keys, index, item, items};
use crate::export::glb::nodes::Nodes;
use crate::export::glb::options::GlbOptions;
use crate::export::glb::skins::{self, Skin};
use crate::export::glb::submeshes::{self, Submesh};
use crate::model::carried::{GltfDocument, SourcePrimitive};
use crate::model::{Mesh, Model};

/// `hidden` holds the primitives that each node is to lose. Returns the nodes whose meshes had to be spread over several.
pub(super) fn rewrite(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    source: &GltfDocument,
    hidden: &BTreeMap<usize, BTreeSet<usize>>,
    options: GlbOptions,
) -> Result<Vec<Move>, Cause> {
    let mut by_node = BTreeMap::<usize, Vec<(&Mesh, &SourcePrimitive)>>::new();
    for (mesh, &own) in model.meshes().iter().zip(model.shown_meshes()) {
        let origin = source.primitives.get(own).and_then(Option::as_ref);
        origin.into_iter().for_each(|origin| by_node.entry(origin.node).or_default().push((mesh, origin)));
    }
    let mut mesh_users = HashMap::<usize, usize>::new();
    nodes.iter().filter_map(|node| index(&node["mesh"])).for_each(|mesh| *mesh_users.entry(mesh).or_default() += 1);

    let mut moves = Vec::new();
    for (node, meshes) in by_node {
        let Some(mesh) = nodes.get(node).and_then(|node| index(&node["mesh"])) else { continue };
        let must_change = |(mesh, origin): &(&Mesh, &SourcePrimitive)| {
            origin.repaired || options.max_influences.is_some_and(|limit| mesh.vertices.influences.max_len() > limit)
        };
        let hidden = hidden.get(&node);
        if !(hidden.is_some() || meshes.iter().any(must_change) || is_over_limit(document, &nodes[node], options)) {
            continue;
        }
        let first_morph = source.node_morphs.get(&node).map_or(0, |morphs| morphs.start);
        let groups = primitives_by_skin(document, nodes, model, node, (&meshes, first_morph), hidden, options)?;
        let users = mesh_users.entry(mesh).or_default();
        *users -= 1;
        moves.push(place(document, nodes, node, mesh, *users == 0, groups));
    }

    for node in nodes.iter() {
        if is_over_limit(document, node, options) {
            let name = node["name"].as_str().unwrap_or_default();
            document
                .warn(format!("node {name:?} stays over the limits: its mesh is not shown, or has lines or points"));
        }
    }
    let mut primitives = items(&document.json["meshes"]).iter().flat_map(|mesh| items(&mesh["primitives"]));
    if !moves.is_empty() && primitives.all(|primitive| primitive["extensions"][DRACO].is_null()) {
        document.undeclare_extensions(|name| name == DRACO);
    }
    moves.retain(|moved| moved.to.len() > 1);
    Ok(moves)
}

/// Whether the node's skin has too many joints, or its mesh too many sets of four influences.
fn is_over_limit(document: &Document, node: &Value, options: GlbOptions) -> bool {
    let joints = items(&item(&document.json["skins"], &node["skin"])["joints"]).len();
    let primitives = items(&item(&document.json["meshes"], &node["mesh"])["primitives"]);
    let has_set =
        |set| primitives.iter().any(|primitive| primitive["attributes"].get(format!("JOINTS_{set}")).is_some());
    options.max_joints.is_some_and(|limit| joints > limit)
        || (joints > 0 && options.max_influences.is_some_and(|limit| has_set(limit.div_ceil(4))))
}

/// A skin, or none for a rigid mesh, and its primitives.
type Group = (Option<usize>, Vec<Value>);

/// The node's primitives, with those that became `meshes` written anew, and without the `hidden`.
fn primitives_by_skin(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    node: usize,
    (meshes, first_morph): (&[(&Mesh, &SourcePrimitive)], usize),
    hidden: Option<&BTreeSet<usize>>,
    options: GlbOptions,
) -> Result<Vec<Group>, Cause> {
    let (mut submeshes, mut origins) = (Vec::new(), Vec::new());
    for &(mesh, origin) in meshes {
        submeshes.extend(submeshes::split(model, mesh, options)?);
        origins.resize(submeshes.len(), origin);
    }
    let old_skin = index(&nodes[node]["skin"]);
    let skins = match old_skin {
        Some(old_skin) => bind(document, nodes, model, &mut submeshes, old_skin, options.max_joints),
        None => submeshes.iter().map(|_| None).collect(),
    };

    let sources = item(&document.json["meshes"], &nodes[node]["mesh"])["primitives"].clone();
    let mut parts = submeshes.iter().zip(origins).zip(&skins).peekable();
    let mut groups: Vec<Group> = Vec::new();
    let mut add = |skin, primitive| match groups.iter_mut().find(|group| group.0 == skin) {
        Some(group) => group.1.push(primitive),
        None => groups.push((skin, vec![primitive])),
    };
    for (number, source) in items(&sources).iter().enumerate() {
        if hidden.is_some_and(|hidden| hidden.contains(&number)) {
            continue;
        }
        if parts.peek().is_none_or(|((_, origin), _)| origin.index != number) {
            add(old_skin, source.clone());
        }
        while let Some(((submesh, origin), skin)) = parts.next_if(|((_, origin), _)| origin.index == number) {
            let part = Part { submesh, origin, first_morph };
            add(
                skin.as_ref().map(|skin| skin.index),
                primitives::rewrite(document, model, source, part, skin.as_ref()),
            );
        }
    }
    Ok(groups)
}

/// Each submesh's skin: the old one if that will do, or else new ones with its name and extras.
fn bind(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    submeshes: &mut [Submesh],
    old_skin: usize,
    max_joints: Option<usize>,
) -> Vec<Option<Skin>> {
    let old = document.json["skins"][old_skin].clone();
    if max_joints.is_none_or(|limit| items(&old["joints"]).len() <= limit)
        && let Some(joints) = joints_of_slots(document, nodes, model, submeshes, &old)
    {
        return submeshes.iter().map(|_| Some(Skin { index: old_skin, joints: joints.clone() })).collect();
    }
    // The node has a skin, so even a part that follows one joint needs weights.
    submeshes.iter_mut().for_each(|submesh| submesh.rigid_node = None);
    let skins = skins::add(document, nodes, model, submeshes, max_joints);
    for skin in skins.iter().flatten() {
        copy_keys(&old, &mut document.json["skins"][skin.index], &["name", "extras", "extensions"]);
    }
    skins
}

/// The skin's joint for each slot that the submeshes use; none if it lacks one.
fn joints_of_slots(
    document: &Document,
    nodes: &Nodes,
    model: &Model,
    submeshes: &[Submesh],
    skin: &Value,
) -> Option<BTreeMap<u32, u16>> {
    let joints = items(&skin["joints"]);
    let matrices: Vec<Mat4> = match skin.get("inverseBindMatrices") {
        Some(accessor) => {
            let all: Vec<u32> = (0..joints.len() as u32).collect();
            let bytes = accessors::elements(document, item(&document.json["accessors"], accessor), &all)?;
            bytes.chunks_exact(size_of::<Mat4>()).map(bytemuck::pod_read_unaligned).collect()
        }
        None => vec![Mat4::IDENTITY; joints.len()],
    };
    let key = |node: Option<usize>, matrix: Affine3A| (node, matrix.to_cols_array().map(f32::to_bits));
    let keys = joints.iter().zip(matrices).map(|(node, matrix)| key(index(node), Affine3A::from_mat4(matrix)));
    let numbers: HashMap<_, u16> = keys.zip(0..=u16::MAX).collect();
    let joint = |&number: &u32| {
        let slot = model.slots()[number as usize];
        Some((number, *numbers.get(&key(nodes.index(slot.node), slot.node_from_mesh))?))
    };
    submeshes.iter().flat_map(|submesh| &submesh.slots).map(joint).collect()
}

/// Gives the first group to `node` and each other to a new node. The old mesh is replaced if no other node has it.
fn place(
    document: &mut Document,
    nodes: &mut Nodes,
    node: usize,
    old_mesh: usize,
    replace: bool,
    groups: Vec<Group>,
) -> Move {
    let mut moved = Move { from: node, to: Vec::new() };
    let mut mesh_moved = Move { from: old_mesh, to: vec![old_mesh] };
    for (number, (skin, primitives)) in groups.into_iter().enumerate() {
        let mut mesh = json!({ "primitives": primitives });
        copy_keys(&document.json["meshes"][old_mesh], &mut mesh, &["name", "weights", "extras", "extensions"]);
        let holder = if number == 0 { node } else { nodes.add_part_of(node) };
        if number == 0 && replace {
            document.json["meshes"][old_mesh] = mesh;
        } else {
            let mesh = document.push("meshes", mesh);
            nodes[holder]["mesh"] = mesh.into();
            mesh_moved.to.push(mesh);
        }
        if let Some(skin) = skin {
            nodes[holder]["skin"] = skin.into();
        }
        moved.to.push(holder);
    }
    morph_links::follow_mesh(&mut document.json, &mesh_moved);
    moved
}
