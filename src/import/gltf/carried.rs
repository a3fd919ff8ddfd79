//! Gathers the document and all its data, also what no mesh or clip needs, for the exporter.

use ::gltf::json::Root;

use super::buffers::Buffers;
use super::scene::NodeMorphs;
use crate::model::carried::{GltfDocument, GltfKind, SourcePrimitive};

pub(super) fn read(
    json: String,
    buffers: Buffers,
    morphs: Vec<NodeMorphs>,
    primitives: Vec<Option<SourcePrimitive>>,
) -> GltfDocument {
    let root = buffers.root;
    let linked = root.images.iter().enumerate().filter(|(_, image)| image.uri.is_some() && image.buffer_view.is_none());
    let linked_images = linked.map(|(index, _)| (index, Vec::new())).collect();
    let with_morphs = |(node, morphs): (usize, NodeMorphs)| Some((node, morphs.filter(|range| !range.is_empty())?));
    let node_morphs = morphs.into_iter().enumerate().filter_map(with_morphs).collect();
    let (buffers, decompressed_views) = buffers.into_contents();
    GltfDocument { json, kind: kind(root), buffers, decompressed_views, linked_images, node_morphs, primitives }
}

fn kind(root: &Root) -> GltfKind {
    let has = |name| root.extensions.as_ref().is_some_and(|extensions| extensions.others.contains_key(name));
    if has("VRMC_vrm") || has("VRM") {
        GltfKind::Vrm
    } else if has("VRMC_vrm_animation") {
        GltfKind::VrmAnimation
    } else {
        GltfKind::Plain
    }
}
