//! Pieces as glTF meshes, on the nodes that show them.

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::document::{Document, Target};
use super::nodes::Nodes;
use super::pieces::Piece;
use super::skins::Skin;
use crate::math::Bounds;
use crate::model::{Model, MorphTarget};

/// A node whose mesh has morph targets.
pub(super) struct Morphed {
    pub node: usize,
    /// The model's morph behind each target.
    pub morphs: Vec<usize>,
}

pub(super) fn add(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    pieces: &[Piece],
    skins: &[Option<Skin>],
) -> Vec<Morphed> {
    // Neighbours that differ only in material are primitives of one mesh, as in most sources.
    let identity = |(piece, skin): &(&Piece, &Option<Skin>)| {
        let morphs: Vec<usize> = piece.mesh.targets.iter().map(|target| target.morph).collect();
        (piece.mesh.name.clone(), piece.carrier, skin.as_ref().map_or(0, |skin| skin.index), morphs)
    };
    let mut morphed = Vec::new();
    for group in pieces.iter().zip(skins).collect::<Vec<_>>().chunk_by(|a, b| identity(a) == identity(b)) {
        let (name, carrier, skin, morphs) = identity(&group[0]);
        let primitives: Value =
            group.iter().map(|(piece, skin)| primitive(document, model, piece, skin.as_ref())).collect();
        let mut mesh = json!({ "name": name, "primitives": primitives });
        if !morphs.is_empty() {
            mesh["weights"] = morphs.iter().map(|&morph| model.rest_pose().morph_weights[morph]).collect();
            mesh["extras"]["targetNames"] = morphs.iter().map(|&morph| &*model.morph_names()[morph]).collect();
        }
        let mesh = document.push("meshes", mesh);
        let node = match carrier {
            Some(carrier) => nodes.place(&name, mesh, carrier),
            None => nodes.place_skinned(&name, mesh, skin),
        };
        morphed.extend((!morphs.is_empty()).then_some(Morphed { node, morphs }));
    }
    morphed
}

fn primitive(document: &mut Document, model: &Model, piece: &Piece, skin: Option<&Skin>) -> Value {
    let mut attributes = attributes(document, model, piece);
    if let Some(skin) = skin {
        add_weights(document, piece, skin, &mut attributes);
    }
    let corners = piece.triangles.as_flattened();
    // The highest index of a type would restart the strip.
    let indices = if piece.vertices.len() <= usize::from(u16::MAX) {
        document.accessor(&corners.iter().map(|&corner| corner as u16).collect::<Vec<_>>(), 1, Some(Target::Indices))
    } else {
        document.accessor(corners, 1, Some(Target::Indices))
    };
    let mut primitive = json!({ "attributes": attributes, "indices": indices, "material": piece.mesh.material });
    if !piece.mesh.targets.is_empty() {
        primitive["targets"] = piece.mesh.targets.iter().map(|source| target(document, piece, source)).collect();
    }
    primitive
}

fn attributes(document: &mut Document, model: &Model, piece: &Piece) -> Value {
    let (name, vertices) = (&piece.mesh.name, &piece.mesh.vertices);
    let mut attributes = json!({
        "POSITION": bounded(document, &pick(piece, &vertices.positions), Document::attribute),
        "NORMAL": document.attribute(&pick(piece, &vertices.normals)),
    });
    // Sets may not skip a number, and one that the material samples must be there.
    let sampled = model.materials()[piece.mesh.material].maps().into_iter().flatten().map(|map| map.uv_set);
    let present = (0..vertices.uvs.len()).filter(|&set| !vertices.uvs[set].is_empty());
    for set in 0..sampled.chain(present).max().map_or(0, |last| last + 1) {
        attributes[format!("TEXCOORD_{set}")] = document.attribute(&pick(piece, &vertices.uvs[set])).into();
    }
    if !vertices.colors.is_empty() {
        let colors = pick(piece, &vertices.colors);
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

/// As many sets of four as the busiest vertex needs.
fn add_weights(document: &mut Document, piece: &Piece, skin: &Skin, attributes: &mut Value) {
    for set in 0..piece.influences.max_len().div_ceil(4) {
        let pulls = piece.influences.iter().flat_map(|list| (4 * set..4 * set + 4).map(|rank| list.get(rank)));
        let joint = |slot: u32| skin.slots.partition_point(|&other| other < slot) as u16;
        let (joints, weights): (Vec<u16>, Vec<f32>) =
            pulls.map(|pull| pull.map_or((0, 0.0), |pull| (joint(pull.joint), pull.weight))).unzip();
        attributes[format!("JOINTS_{set}")] = document.accessor(&joints, 4, Some(Target::Vertices)).into();
        attributes[format!("WEIGHTS_{set}")] = document.accessor(&weights, 4, Some(Target::Vertices)).into();
    }
}

fn target(document: &mut Document, piece: &Piece, source: &MorphTarget) -> Value {
    let dense = |deltas: &[Vec3]| -> Vec<Vec3> {
        let delta = |vertex| source.vertices.binary_search(vertex).map_or(Vec3::ZERO, |entry| deltas[entry]);
        piece.vertices.iter().map(delta).collect()
    };
    let mut target = json!({ "POSITION": bounded(document, &dense(&source.positions), Document::deltas) });
    if source.normals.iter().any(|&delta| delta != Vec3::ZERO) {
        target["NORMAL"] = document.deltas(&dense(&source.normals)).into();
    }
    target
}

/// The piece's share of one of its mesh's arrays; zeros if that is empty.
fn pick<T: Copy + Default>(piece: &Piece, values: &[T]) -> Vec<T> {
    piece.vertices.iter().map(|&vertex| values.get(vertex as usize).copied().unwrap_or_default()).collect()
}

fn bounded(document: &mut Document, points: &[Vec3], store: fn(&mut Document, &[Vec3]) -> usize) -> usize {
    let (accessor, Bounds { min, max }) = (store(document, points), points.iter().copied().collect());
    document.bound(accessor, &min.to_array(), &max.to_array());
    accessor
}
