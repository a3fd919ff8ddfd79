//! A model as a reader found it: plain, serialisable data that may be faulty.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

pub use super::carried::GltfDocument;
pub use super::vrm::VrmData;
use super::{Finding, Image, Material, MaterialExtensions, MorphTarget, Vertices};
use crate::animation::{HumanBone, Interpolation, Keyable, Node, Track};

/// A [`RawModel`], and the data that it has no field for, which refers to its parts by index.
///
/// Later versions add fields. Make one from a `RawModel`, and set those that the format has:
///
/// ```
/// use rigview::animation::Node;
/// use rigview::model::Model;
/// use rigview::model::raw::{RawAsset, RawModel};
///
/// let node = |name: &str, parent| Node { name: name.into(), parent, ..Node::default() };
/// let nodes = vec![node("arm", None), node("arm's scale", Some(0)), node("hand", Some(0))];
/// let mut asset = RawAsset::from(RawModel { nodes, ..RawModel::default() });
/// asset.scale_helpers.push(1);
/// assert_eq!(Model::assemble_asset(asset)?.joints().len(), 2);
/// # Ok::<(), rigview::model::ModelError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RawAsset {
    /// The nodes, meshes, materials and clips.
    pub model: RawModel,
    /// The nodes that only hold their parent's scale, so that the parent's other children can ignore it.
    pub scale_helpers: Vec<usize>,
    /// The humanoid map that the file declares: each bone, and its node.
    pub human_bones: Vec<(HumanBone, usize)>,
    /// For each material, its terms beyond metallic-roughness. Those past the end have the defaults.
    pub material_extensions: Vec<MaterialExtensions>,
    /// The materials that state glossiness, each with its factor, which takes the place of its roughness.
    /// The `metallic_roughness_map` of such a material multiplies the factor by its alpha, and holds no metalness.
    pub glossiness_factors: BTreeMap<usize, f32>,
    /// The meshes whose tangents the file gives. Other meshes get MikkTSpace's, if their materials need any.
    pub tangents: BTreeMap<usize, RawTangents>,
    /// What a VRM adds to its glTF.
    pub vrm: VrmData,
    /// The file itself, if it is glTF, so that an export can keep what a model has no place for.
    pub document: Option<GltfDocument>,
}

impl From<RawModel> for RawAsset {
    fn from(model: RawModel) -> Self {
        Self { model, ..Self::default() }
    }
}

/// The nodes, meshes, materials and clips of a file, in metres with Y up. Parts refer to each other by index.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RawModel {
    /// The hierarchy, in any order.
    pub nodes: Vec<Node>,
    /// One for each time that a mesh is placed.
    pub meshes: Vec<RawMesh>,
    /// The weights that drive morph targets.
    pub morphs: Vec<RawMorph>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The images that materials use.
    pub images: Vec<RawImage>,
    /// The clips.
    pub clips: Vec<RawClip>,
    /// What the reader found wrong.
    pub findings: Vec<Finding>,
}

/// Triangles with one material, placed on a node or bound to joints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RawMesh {
    /// Its name in the file.
    pub name: String,
    /// The node that carries it. Only vertices without influences follow it.
    pub node: usize,
    /// The vertices.
    pub vertices: Vertices,
    /// Vertex indices, anticlockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// None for the default material.
    pub material: Option<usize>,
    /// The skin, which the vertices' influences index. Empty for a rigid mesh.
    pub bindings: Vec<Binding>,
    /// The morph targets.
    pub targets: Vec<MorphTarget>,
    /// Whether normals, if they are missing, are made flat rather than smooth.
    pub flat_shaded: bool,
}

/// The tangents that a file gives one mesh. They count only if it gives the normals too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RawTangents {
    /// For each vertex, as in [`Mesh::tangents`](super::Mesh::tangents).
    pub vertices: Vec<Vec4>,
    /// By morph, the vertices whose tangents it changes, each with what it adds. Those of other morphs are worked out.
    pub deltas: BTreeMap<usize, Vec<(u32, Vec3)>>,
}

impl From<Vec<Vec4>> for RawTangents {
    fn from(vertices: Vec<Vec4>) -> Self {
        Self { vertices, ..Self::default() }
    }
}

/// One joint of a skin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The joint's node.
    pub node: usize,
    /// The inverse bind matrix.
    pub node_from_mesh: Affine3A,
}

/// A weight that drives one or more morph targets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RawMorph {
    /// Its name in the file.
    pub name: String,
    /// Its value when no clip keys it.
    pub default_weight: f32,
}

/// An image, not yet decoded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RawImage {
    /// What the file calls it; for an image in a file of its own, the path as written.
    pub name: String,
    /// Where its pixels are.
    pub data: ImageData,
}

/// The forms that an image comes in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ImageData {
    /// In a file of its own, which importing looks for. If it stays so, the texture is missing.
    External,
    /// The bytes of a PNG, JPEG or other image file.
    Encoded(Vec<u8>),
    /// Ready pixels.
    Decoded(Image),
    /// Red, green, blue and alpha, each taken from another image, or at full value.
    /// For formats that keep opacity, roughness and metalness in images of their own.
    Packed([Option<PlaneSource>; 4]),
}

/// Where one plane of a packed image comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaneSource {
    /// The index of an image that is not itself packed.
    pub image: usize,
    /// What is taken from it.
    pub plane: Plane,
    /// The value, from 0 to 1, if that image is missing.
    pub fallback: f32,
}

/// One value for each pixel of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Plane {
    /// Its red.
    Red,
    /// Its green.
    Green,
    /// Its blue.
    Blue,
    /// One minus its green, which makes roughness of glossiness.
    InverseGreen,
    /// Its alpha; or its green, if it is opaque all over and gives the packed image no colour.
    Opacity,
}

/// One action. Its time starts at 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RawClip {
    /// It may be empty.
    pub name: String,
    /// In seconds; none to end at the last key.
    pub duration: Option<f32>,
    /// The tracks.
    pub channels: Vec<Channel>,
}

/// A track, and the index of the node or morph that it moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Channel {
    /// A node's translation.
    Translation(usize, RawTrack<Vec3>),
    /// A node's rotation.
    Rotation(usize, RawTrack<Quat>),
    /// A node's scale.
    Scale(usize, RawTrack<Vec3>),
    /// A morph's weight.
    Weight(usize, RawTrack<f32>),
}

impl Channel {
    /// The index of the node or morph that it moves.
    pub fn target(&self) -> usize {
        let (Self::Translation(target, _)
        | Self::Rotation(target, _)
        | Self::Scale(target, _)
        | Self::Weight(target, _)) = self;
        *target
    }

    /// The times of its keys.
    pub(crate) fn times_mut(&mut self) -> &mut [f32] {
        match self {
            Self::Translation(_, track) | Self::Scale(_, track) => &mut track.times,
            Self::Rotation(_, track) => &mut track.times,
            Self::Weight(_, track) => &mut track.times,
        }
    }
}

/// Keys in the file's order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RawTrack<T> {
    /// How values between keys are found.
    pub interpolation: Interpolation,
    /// In seconds.
    pub times: Vec<f32>,
    /// One for each time.
    pub values: Vec<T>,
    /// Empty, or the in-tangent and out-tangent at each time, in units for each second.
    pub tangents: Vec<[T; 2]>,
}

impl<T> RawTrack<T> {
    /// A track of `(time, value)` pairs, without tangents.
    pub fn new(interpolation: Interpolation, keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        let (times, values) = keys.into_iter().unzip();
        Self { interpolation, times, values, tangents: Vec::new() }
    }
}

impl<T: Keyable> From<Track<T>> for RawTrack<T> {
    fn from(track: Track<T>) -> Self {
        let tangents = track.keys().map(|key| key.tangents).collect::<Option<_>>().unwrap_or_default();
        Self { tangents, ..Self::new(track.interpolation, track.keys().map(|key| (key.time, key.value))) }
    }
}
