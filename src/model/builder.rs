//! Builds a model in code, from joints, meshes and clips.

use glam::{Affine3A, Quat, Vec3};

use super::raw::{Binding, Channel, RawAsset, RawClip, RawMesh, RawModel, RawMorph};
use super::{Code, Influence, Material, MaterialExtensions, Model, ModelError, MorphTarget, Vertices};
use crate::animation::{Node, Track};
use crate::math::Transform;

/// A joint of a [`ModelBuilder`]. The finished skeleton has another order; find joints there by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointHandle(usize);

impl JointHandle {
    /// This joint's influence on a vertex.
    pub fn influence(self, weight: f32) -> Influence {
        Influence { joint: self.0 as u32, weight }
    }

    /// The old name of [`influence`](Self::influence).
    #[deprecated(note = "renamed to `influence`")]
    pub fn pull(self, weight: f32) -> Influence {
        self.influence(weight)
    }

    /// A channel that translates this joint.
    pub fn translation(self, track: Track<Vec3>) -> Channel {
        Channel::Translation(self.0, track.into())
    }

    /// A channel that rotates this joint.
    pub fn rotation(self, track: Track<Quat>) -> Channel {
        Channel::Rotation(self.0, track.into())
    }

    /// A channel that scales this joint.
    pub fn scale(self, track: Track<Vec3>) -> Channel {
        Channel::Scale(self.0, track.into())
    }
}

/// Builds a [`Model`] from joints, meshes and clips. Meshes are bound in the joints' rest pose.
///
/// Where a file would be repaired with a warning, [`build`](Self::build) refuses.
///
/// ```
/// use rigview::animation::{Interpolation, Track};
/// use rigview::glam::Vec3;
/// use rigview::math::Transform;
/// use rigview::model::{Material, ModelBuilder, Vertices};
///
/// let mut builder = ModelBuilder::new();
/// let pole = builder.joint("pole", None, Transform::IDENTITY);
/// let tip = builder.joint("tip", Some(pole), Transform::from_translation(Vec3::X));
/// let vertices = Vertices {
///     positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y],
///     influences: [pole, tip, pole].map(|joint| [joint.influence(1.0)]).into_iter().collect(),
///     ..Vertices::default()
/// };
/// builder.mesh("flag", vertices, vec![[0, 1, 2]], Material::default());
/// let flutter = Track::from_keys(Interpolation::Linear, [(0.0, Vec3::X), (0.5, Vec3::ONE)]);
/// builder.clip("flutter", [tip.translation(flutter)]);
///
/// let model = builder.build()?;
/// assert_eq!(model.clips()[0].duration, 0.5);
/// # Ok::<(), rigview::model::ModelError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ModelBuilder {
    raw: RawModel,
    material_extensions: Vec<MaterialExtensions>,
    model_from_joint: Vec<Affine3A>,
}

impl ModelBuilder {
    /// An empty model.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a joint, with its rest transform relative to its parent.
    pub fn joint(&mut self, name: &str, parent: Option<JointHandle>, rest: Transform) -> JointHandle {
        let parent = parent.map(|parent| parent.0);
        let model_from_parent = parent.and_then(|parent| self.model_from_joint.get(parent)).copied();
        self.model_from_joint.push(model_from_parent.unwrap_or_default() * rest.to_affine());
        self.raw.nodes.push(Node { name: name.into(), parent, transform: rest });
        JointHandle(self.raw.nodes.len() - 1)
    }

    /// Adds a mesh in model space, and returns its index. Make its influences with
    /// [`JointHandle::influence`]. Without normals it gets smooth ones.
    pub fn mesh(&mut self, name: &str, vertices: Vertices, triangles: Vec<[u32; 3]>, material: Material) -> usize {
        self.raw.materials.push(material);
        self.material_extensions.push(MaterialExtensions::default());
        let material = Some(self.raw.materials.len() - 1);
        self.raw.meshes.push(RawMesh { name: name.into(), vertices, triangles, material, ..RawMesh::default() });
        self.raw.meshes.len() - 1
    }

    /// Gives the material of `mesh` its terms beyond metallic-roughness.
    ///
    /// # Panics
    ///
    /// If `mesh` did not come from [`mesh`](Self::mesh).
    pub fn material_extensions(&mut self, mesh: usize, extensions: MaterialExtensions) {
        self.material_extensions[mesh] = extensions;
    }

    /// Adds a morph that moves each vertex of `mesh` by its entry in `positions`, and its normal by
    /// that in `normals`, which may be empty. Returns the index that [`Channel::Weight`] takes.
    ///
    /// # Panics
    ///
    /// If `mesh` did not come from [`mesh`](Self::mesh).
    pub fn morph(
        &mut self,
        name: &str,
        default_weight: f32,
        mesh: usize,
        positions: Vec<Vec3>,
        normals: Vec<Vec3>,
    ) -> usize {
        let morph = self.raw.morphs.len();
        self.raw.morphs.push(RawMorph { name: name.into(), default_weight });
        let mesh = &mut self.raw.meshes[mesh];
        let vertices = (0..mesh.vertices.len() as u32).collect();
        mesh.targets.push(MorphTarget { morph, vertices, positions, normals });
        morph
    }

    /// Adds a clip that lasts until its last key, and returns its index.
    pub fn clip(&mut self, name: &str, channels: impl IntoIterator<Item = Channel>) -> usize {
        self.raw.clips.push(RawClip { name: name.into(), duration: None, channels: channels.into_iter().collect() });
        self.raw.clips.len() - 1
    }

    /// The model, or the first thing that is wrong with it.
    pub fn build(mut self) -> Result<Model, ModelError> {
        let bind = |(node, matrix): (usize, &Affine3A)| Binding { node, node_from_mesh: matrix.inverse() };
        let bindings: Vec<_> = self.model_from_joint.iter().enumerate().map(bind).collect();
        self.raw.meshes.iter_mut().for_each(|mesh| mesh.bindings.clone_from(&bindings));
        let model =
            Model::assemble_asset(RawAsset { material_extensions: self.material_extensions, ..self.raw.into() })?;
        match model.findings().iter().find(|finding| finding.code != Code::DuplicateJointName) {
            Some(finding) => Err(ModelError::Inconsistent(Box::new(finding.clone()))),
            None => Ok(model),
        }
    }
}
