//! A model made rigid, so that another can carry it.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3};

use super::images::Images;
use super::{Code, Finding, Influence, Material, MaterialExtensions, Mesh, Model, OutsideFiles, Place, Vertices};

/// Why a prop cannot be made, attached or moved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PropError {
    /// The model that was to be the prop has nothing to show.
    #[error("it has no mesh")]
    NoMesh,
    /// The node does not exist, or belongs to another prop.
    #[error("a prop needs a joint of the model itself")]
    NotAJoint,
    /// The joint, which has this name, has a scale of zero at rest.
    #[error("joint {0:?} is scaled to nothing at rest")]
    FlatJoint(String),
    /// See [`Model::is_prop`].
    #[error("the node holds no prop, or a clip or a skin depends on it")]
    NotAProp,
    /// The offset is not finite.
    #[error("the offset is not finite")]
    NotFinite,
    /// One more would exceed [`limits::SLOTS`](super::limits::SLOTS).
    #[error("the model has as many joints and rigid meshes as it may")]
    TooManySlots,
}

/// A model's meshes as they are at rest, with their materials, for [`Model::attach`]. Clones share them.
#[derive(Clone, Debug)]
pub struct Prop {
    pub(super) name: String,
    pub(super) contents: Arc<Contents>,
    /// The file that it was read from, if any.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub(crate) path: Option<PathBuf>,
}

#[derive(Debug)]
pub(super) struct Contents {
    /// In metres, with every vertex on slot 0.
    pub meshes: Vec<Mesh>,
    pub materials: Vec<(Material, MaterialExtensions)>,
    pub images: Arc<Images>,
    pub outside: OutsideFiles,
    findings: Vec<Finding>,
    copyright: Option<String>,
}

impl Prop {
    /// The model in its rest pose, as one rigid piece whose origin is the model's.
    pub fn new(name: &str, model: &Model) -> Result<Self, PropError> {
        if model.meshes().is_empty() {
            return Err(PropError::NoMesh);
        }
        let mut world = Vec::new();
        model.skeleton().to_world(&model.rest_pose().locals, Affine3A::IDENTITY, &mut world);
        let bones: Vec<_> = model.slots().iter().map(|slot| world[slot.node.index()] * slot.node_from_mesh).collect();
        let mut materials: Vec<_> =
            model.materials().iter().cloned().zip(model.material_extensions().to_vec()).collect();
        for mesh in model.meshes() {
            // A thickness is in its mesh's units, which become metres.
            let scale = blend(&bones, mesh.vertices.influences.of(0)).matrix3.determinant().abs().cbrt();
            materials[mesh.material].1.thickness = model.material_extensions()[mesh.material].thickness * scale;
        }
        let mut findings = model.findings().to_vec();
        if !model.clips().is_empty() || !model.joints().is_empty() || !model.morph_names().is_empty() {
            let message = "as a prop it keeps its rest pose, without its joints, morphs and clips";
            findings.push(Finding::new(Code::UnsupportedFeature, Place::default(), message));
        }
        let meshes = model.meshes().iter().map(|mesh| rigid(mesh, &bones, &model.rest_pose().morph_weights)).collect();
        let copyright = model.carried().and_then(|carried| carried.document.copyright());
        let contents = Contents {
            meshes,
            materials,
            images: model.images.clone(),
            outside: model.all_outside().collect(),
            findings,
            copyright,
        };
        Ok(Self { name: name.into(), contents: contents.into(), path: None })
    }

    /// What its node and its meshes are called.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same prop under another name.
    #[cfg(feature = "window")]
    pub(crate) fn renamed(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The copyright notice of its file, if that is glTF and has one.
    pub fn copyright(&self) -> Option<&str> {
        self.contents.copyright.as_deref()
    }

    /// Those of its model, and one more if that could move.
    pub fn findings(&self) -> &[Finding] {
        &self.contents.findings
    }
}

fn blend(bones: &[Affine3A], influences: &[Influence]) -> Affine3A {
    influences.iter().fold(Affine3A::ZERO, |sum, &Influence { joint, weight }| {
        let Affine3A { matrix3, translation } = bones[joint as usize];
        Affine3A { matrix3: sum.matrix3 + matrix3 * weight, translation: sum.translation + translation * weight }
    })
}

/// The mesh, morphed and skinned once and for all.
fn rigid(mesh: &Mesh, bones: &[Affine3A], morph_weights: &[f32]) -> Mesh {
    let Mesh { mut vertices, mut triangles, mut tangents, .. } = mesh.clone();
    for (index, target) in mesh.targets.iter().enumerate() {
        let weight = morph_weights[target.morph];
        for (entry, vertex) in target.vertices.iter().map(|&vertex| vertex as usize).enumerate() {
            vertices.positions[vertex] += target.positions[entry] * weight;
            vertices.normals[vertex] += target.normals[entry] * weight;
            if let Some(deltas) = mesh.tangent_deltas.get(index) {
                tangents[vertex] += deltas[entry].extend(0.0) * weight;
            }
        }
    }
    let mut handedness = Vec::with_capacity(vertices.len());
    for (vertex, influences) in mesh.vertices.influences.iter().enumerate() {
        let bone = blend(bones, influences);
        let sign = bone.matrix3.determinant().signum();
        let normal_matrix: Mat3A = bone.matrix3.inverse().transpose();
        vertices.positions[vertex] = bone.transform_point3(vertices.positions[vertex]);
        vertices.normals[vertex] = (normal_matrix * vertices.normals[vertex]).normalize_or(Vec3::Y);
        if let Some(tangent) = tangents.get_mut(vertex) {
            *tangent = bone.transform_vector3(tangent.truncate()).normalize_or(Vec3::X).extend(tangent.w * sign);
        }
        handedness.push(sign);
    }
    let is_mirrored = |triangle: &[u32; 3]| triangle.iter().map(|&at| handedness[at as usize]).sum::<f32>() < 0.0;
    triangles.iter_mut().filter(|triangle| is_mirrored(triangle)).for_each(|triangle| triangle.swap(1, 2));

    let influences = std::iter::repeat_n([Influence { joint: 0, weight: 1.0 }], vertices.len()).collect();
    Mesh {
        name: String::new(),
        vertices: Vertices { influences, dual_quaternion_weights: Vec::new(), ..vertices },
        triangles,
        material: mesh.material,
        targets: Vec::new(),
        joint_count: 0,
        tangents,
        tangent_deltas: Vec::new(),
        flat_shaded: mesh.flat_shaded,
    }
}
