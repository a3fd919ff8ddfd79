//! The glTF document that a model was read from, and where each part of the model lies in it.
//!
//! The document keeps its own indices, so whatever refers to them stays right, known to rigview or not.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use serde::{Deserialize, Serialize};

use super::Model;
use crate::animation::{Clip, Interpolation, Keyable, NodeId, Track};

/// A glTF or VRM file as it was read, for the exporter to write back. Only the built-in reader makes one.
///
/// Raw nodes, images and clips have the indices of its nodes, images and animations. Whoever changes a
/// [`RawAsset`](super::raw::RawAsset) must remove it, or an export will not show the change.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GltfDocument {
    /// Empty if Assimp read the file.
    pub(crate) json: String,
    pub(crate) kind: GltfKind,
    /// Each buffer; empty if it could not be read.
    pub(crate) buffers: Vec<Vec<u8>>,
    /// The contents of each buffer view that meshoptimizer had compressed.
    pub(crate) decompressed_views: BTreeMap<usize, Vec<u8>>,
    /// The images that have a URI. Assembly adds the bytes of those that were found.
    pub(crate) linked_images: BTreeMap<usize, Vec<u8>>,
    /// The morphs of each visible node that has some.
    pub(crate) node_morphs: BTreeMap<usize, Range<usize>>,
    /// For each raw mesh and, once assembled, for each of the model's. None for a GPU instance.
    pub(crate) primitives: Vec<Option<SourcePrimitive>>,
}

impl GltfDocument {
    pub(super) fn copyright(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct Root {
            asset: serde_json::Value,
        }
        let Root { asset } = serde_json::from_str(&self.json).ok()?;
        asset["copyright"].as_str().map(String::from)
    }

    /// The raw indices of the joints of the skins that no node uses.
    pub(super) fn joints_of_unused_skins(&self) -> Vec<usize> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Root {
            nodes: Vec<Node>,
            skins: Vec<Skin>,
        }
        #[derive(Deserialize)]
        struct Node {
            skin: Option<usize>,
        }
        #[derive(Deserialize)]
        struct Skin {
            joints: Vec<usize>,
        }
        let Root { nodes, skins } = serde_json::from_str(&self.json).unwrap_or_default();
        let used: BTreeSet<usize> = nodes.iter().filter_map(|node| node.skin).collect();
        skins
            .into_iter()
            .enumerate()
            .filter(|(index, _)| !used.contains(index))
            .flat_map(|(_, skin)| skin.joints)
            .collect()
    }
}

impl fmt::Debug for GltfDocument {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("GltfDocument").field("kind", &self.kind).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum GltfKind {
    #[default]
    Plain,
    Vrm,
    VrmAnimation,
}

/// The primitive that a mesh was read from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SourcePrimitive {
    pub node: usize,
    /// Among those of the node's mesh.
    pub index: usize,
    /// The primitive's vertex behind each of the mesh's; empty if they are the same.
    pub vertices: Vec<u32>,
    /// Whether assembly found a fault in it.
    pub repaired: bool,
}

impl SourcePrimitive {
    /// The primitive's vertex behind one of the mesh's.
    pub fn vertex(&self, vertex: u32) -> u32 {
        self.vertices.get(vertex as usize).copied().unwrap_or(vertex)
    }
}

/// The clip that an animation became. Clips can be edited, moved and removed at will, so it is known by these.
#[derive(Clone, Debug)]
pub(crate) struct SourceClip {
    pub name: String,
    pub duration: f32,
    pub fingerprint: u64,
    /// Whether assembly found a fault in it.
    pub repaired: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Carried {
    pub document: Arc<GltfDocument>,
    /// The raw index of each of the model's nodes; none for one that was added since.
    pub nodes: Vec<Option<usize>>,
    /// The raw indices of the nodes that have been given another rest transform.
    pub moved_nodes: BTreeSet<usize>,
    /// For each animation.
    pub clips: Vec<SourceClip>,
}

impl Carried {
    /// `ids` holds the new id of each node so far that stays, among `count`.
    pub fn renumber_nodes(&mut self, ids: &[Option<NodeId>], count: usize) {
        let old = std::mem::replace(&mut self.nodes, vec![None; count]);
        for (raw, id) in old.into_iter().zip(ids) {
            id.iter().for_each(|id| self.nodes[id.index()] = raw);
        }
    }

    /// A hash of the clip's length and keys, which stays the same when nodes are numbered anew.
    pub fn fingerprint(&self, clip: &Clip) -> u64 {
        let nodes = clip.nodes.iter().flat_map(|tracks| {
            let node = self.nodes.get(tracks.node.index()).copied().flatten();
            [
                hash_track((node, "translation"), &tracks.translation),
                hash_track((node, "rotation"), &tracks.rotation),
                hash_track((node, "scale"), &tracks.scale),
            ]
        });
        let morphs = clip.morphs.iter().map(|track| hash_track((Some(track.morph), "weight"), &track.weight));
        nodes.chain(morphs).fold(clip.duration.to_bits().into(), u64::wrapping_add)
    }
}

/// Zero for an empty track.
fn hash_track<T: Keyable + Pod>(target: (Option<usize>, &str), track: &Track<T>) -> u64 {
    if track.is_empty() {
        return 0;
    }
    let mut hasher = DefaultHasher::new();
    (target, track.interpolation as u8).hash(&mut hasher);
    hasher.write(cast_slice(track.times()));
    hasher.write(cast_slice(track.values()));
    if track.interpolation == Interpolation::Cubic {
        track.keys().for_each(|key| cast_slice::<_, u8>(key.tangents.as_slice()).hash(&mut hasher));
    }
    hasher.finish()
}

impl Model {
    pub(crate) fn carried(&self) -> Option<&Carried> {
        self.carried.as_ref()
    }

    /// Renames a clip, so that an export keeps what its glTF animation held beside the keys, even once those are edited.
    ///
    /// # Panics
    ///
    /// If there is no such clip.
    pub fn rename_clip(&mut self, index: usize, name: &str) {
        let old = std::mem::replace(&mut self.clips[index].name, name.into());
        let namesakes_before = self.clips[..index].iter().filter(|clip| clip.name == old).count();
        let sources = self.carried.iter_mut().flat_map(|carried| &mut carried.clips);
        if let Some(source) = sources.filter(|source| source.name == old).nth(namesakes_before) {
            source.name = name.into();
        }
    }
}
