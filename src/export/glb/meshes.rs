//! Writes submeshes as glTF meshes, and attaches them to nodes.

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::document::{Document, Target};
use super::nodes::Nodes;
use super::skins::Skin;
use super::submeshes::Submesh;
use crate::math::Bounds;
use crate::model::{Model, MorphTarget};

/// A node whose mesh has morph targets.
pub(super) struct MorphNode {
    pub node: usize,
    /// The model's morph behind each target.
    pub morphs: Vec<usize>,
}

/// Which of a mesh's directions are written, with their morph deltas, if it has them.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub normals: bool,
    pub tangents: bool,
}

impl Wanted {
    const ALL: Self = Self { normals: true, tangents: true };
}

/// `material_index` gives the document's index for one of the model's materials.
pub(super) fn add(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    submeshes: &[Submesh],
    skins: &[Option<Skin>],
    material_index: &dyn Fn(usize) -> usize,
) -> Vec<MorphNode> {
    // Neighbours that differ only in material are primitives of one mesh, as in most sources.
    let mesh_key = |(submesh, skin): &(&Submesh, &Option<Skin>)| {
        let morphs: Vec<usize> = submesh.mesh.targets.iter().map(|target| target.morph).collect();
        (submesh.mesh.name.clone(), submesh.rigid_node, skin.as_ref().map_or(0, |skin| skin.index), morphs)
    };
    let mut morph_nodes = Vec::new();
    for group in submeshes.iter().zip(skins).collect::<Vec<_>>().chunk_by(|a, b| mesh_key(a) == mesh_key(b)) {
        let (name, rigid_node, skin, morphs) = mesh_key(&group[0]);
        let primitives: Value = group
            .iter()
            .map(|(submesh, skin)| {
                primitive(document, model, submesh, skin.as_ref(), material_index(submesh.mesh.material))
            })
            .collect();
        let mut mesh = json!({ "name": name, "primitives": primitives });
        if !morphs.is_empty() {
            mesh["weights"] = morphs.iter().map(|&morph| model.rest_pose().morph_weights[morph]).collect();
            mesh["extras"]["targetNames"] = morphs.iter().map(|&morph| &*model.morph_names()[morph]).collect();
        }
        let mesh = document.push("meshes", mesh);
        let node = match rigid_node {
            Some(rigid_node) => nodes.place(&name, mesh, rigid_node),
            None => nodes.place_skinned(&name, mesh, skin),
        };
        if !morphs.is_empty() {
            morph_nodes.push(MorphNode { node, morphs });
        }
    }
    morph_nodes
}

fn primitive(document: &mut Document, model: &Model, submesh: &Submesh, skin: Option<&Skin>, material: usize) -> Value {
    let mut primitive = geometry(document, model, submesh, skin, Wanted::ALL);
    primitive["material"] = material.into();
    if !submesh.mesh.targets.is_empty() {
        primitive["targets"] =
            (0..submesh.mesh.targets.len()).map(|index| target(document, submesh, Some(index), Wanted::ALL)).collect();
    }
    primitive
}

/// A primitive with only attributes and indices.
pub(super) fn geometry(
    document: &mut Document,
    model: &Model,
    submesh: &Submesh,
    skin: Option<&Skin>,
    wanted: Wanted,
) -> Value {
    let mut attributes = attributes(document, model, submesh, wanted);
    if let Some(skin) = skin {
        add_weights(document, submesh, skin, &mut attributes);
    }
    let corners = submesh.triangles.as_flattened();
    // The highest index of a type would restart the strip.
    let indices = if submesh.vertices.len() <= usize::from(u16::MAX) {
        document.accessor(&corners.iter().map(|&corner| corner as u16).collect::<Vec<_>>(), 1, Some(Target::Indices))
    } else {
        document.accessor(corners, 1, Some(Target::Indices))
    };
    json!({ "attributes": attributes, "indices": indices })
}

fn attributes(document: &mut Document, model: &Model, submesh: &Submesh, wanted: Wanted) -> Value {
    let (name, vertices) = (&submesh.mesh.name, &submesh.mesh.vertices);
    let mut attributes = json!({
        "POSITION": with_bounds(document, &gather(submesh, &vertices.positions), Document::attribute),
    });
    if wanted.normals {
        attributes["NORMAL"] = document.attribute(&gather(submesh, &vertices.normals)).into();
    }
    if wanted.tangents && !submesh.mesh.tangents.is_empty() {
        attributes["TANGENT"] = document.attribute(&gather(submesh, &submesh.mesh.tangents)).into();
    }
    // Sets may not skip a number, and one that the material samples must be there.
    let material = submesh.mesh.material;
    let sampled =
        model.material_extensions()[material].all_maps(&model.materials()[material]).flatten().map(|map| map.uv_set);
    let present = (0..vertices.uvs.len()).filter(|&set| !vertices.uvs[set].is_empty());
    for set in 0..sampled.chain(present).max().map_or(0, |last| last + 1) {
        attributes[format!("TEXCOORD_{set}")] = document.attribute(&gather(submesh, &vertices.uvs[set])).into();
    }
    if !vertices.colors.is_empty() {
        let colors = gather(submesh, &vertices.colors);
        let clamped: Vec<Vec4> = colors.iter().map(|color| color.clamp(Vec4::ZERO, Vec4::ONE)).collect();
        if clamped != colors {
            document.warn(format!("mesh {name:?} has vertex colours outside 0 to 1, which are clamped"));
        }
        attributes["COLOR_0"] = document.attribute(&clamped).into();
    }
    if vertices.dual_quaternion_weights.iter().any(|&share| share > 0.0) {
        document.warn(format!("mesh {name:?} asks for dual-quaternion skinning, and glTF has only linear blending"));
    }
    attributes
}

/// As many sets of four as the vertex with the most influences needs.
fn add_weights(document: &mut Document, submesh: &Submesh, skin: &Skin, attributes: &mut Value) {
    for set in 0..submesh.influences.max_len().div_ceil(4) {
        let influences = submesh.influences.iter().flat_map(|list| (4 * set..4 * set + 4).map(|rank| list.get(rank)));
        let (joints, weights): (Vec<u16>, Vec<f32>) = influences
            .map(|influence| influence.map_or((0, 0.0), |influence| (skin.joints[&influence.joint], influence.weight)))
            .unzip();
        attributes[format!("JOINTS_{set}")] = document.accessor(&joints, 4, Some(Target::Vertices)).into();
        attributes[format!("WEIGHTS_{set}")] = document.accessor(&weights, 4, Some(Target::Vertices)).into();
    }
}

/// The mesh's target of this index; without one, a target that moves nothing.
pub(super) fn target(document: &mut Document, submesh: &Submesh, index: Option<usize>, wanted: Wanted) -> Value {
    let unmoved = MorphTarget::default();
    let source = index.map_or(&unmoved, |index| &submesh.mesh.targets[index]);
    let tangents = index.and_then(|index| submesh.mesh.tangent_deltas.get(index)).map_or(&[][..], Vec::as_slice);
    let dense = |deltas: &[Vec3]| -> Vec<Vec3> {
        let delta = |vertex| source.vertices.binary_search(vertex).map_or(Vec3::ZERO, |entry| deltas[entry]);
        submesh.vertices.iter().map(delta).collect()
    };
    let mut target = json!({ "POSITION": with_bounds(document, &dense(&source.positions), Document::deltas) });
    for (name, deltas, is_wanted) in
        [("NORMAL", &source.normals[..], wanted.normals), ("TANGENT", tangents, wanted.tangents)]
    {
        if is_wanted && deltas.iter().any(|&delta| delta != Vec3::ZERO) {
            target[name] = document.deltas(&dense(deltas)).into();
        }
    }
    target
}

/// The submesh's share of one of its mesh's arrays; zeros if that is empty.
fn gather<T: Copy + Default>(submesh: &Submesh, values: &[T]) -> Vec<T> {
    submesh.vertices.iter().map(|&vertex| values.get(vertex as usize).copied().unwrap_or_default()).collect()
}

fn with_bounds(document: &mut Document, points: &[Vec3], store: fn(&mut Document, &[Vec3]) -> usize) -> usize {
    let (accessor, Bounds { min, max }) = (store(document, points), points.iter().copied().collect());
    document.set_bounds(accessor, &min.to_array(), &max.to_array());
    accessor
}
