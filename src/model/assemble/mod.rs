//! The one step from raw data to a [`Model`]: check, repair and flatten.

mod clips;
mod geometry;
mod materials;
mod nodes;
mod packing;
mod skins;

use super::raw::{RawAsset, RawModel};
use super::{Code, Finding, Mesh, Model, Place, limits, normals};
use crate::animation::{HierarchyError, Pose, Skeleton};

/// Why data cannot become a [`Model`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The nodes form no hierarchy.
    #[error(transparent)]
    Hierarchy(#[from] HierarchyError),
    /// There is nothing to show.
    #[error("it holds no triangles and no skeleton")]
    Empty,
    /// One of the [`limits`] is passed.
    #[error("it has {count} {what}, and the limit is {limit}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// The builder was given data that a file would have had repaired.
    #[error("{0}")]
    Inconsistent(Box<Finding>),
}

impl Model {
    /// Checks and flattens `raw`. What can be repaired is, and is listed in [`Model::findings`].
    pub fn assemble(raw: RawModel) -> Result<Self, ModelError> {
        Self::assemble_asset(raw.into())
    }

    /// As [`assemble`](Self::assemble), and also checks and renumbers the data beside the raw model.
    pub fn assemble_asset(asset: RawAsset) -> Result<Self, ModelError> {
        let RawAsset { model, scale_helpers } = asset;
        let RawModel { mut nodes, meshes: raw_meshes, morphs, mut materials, images, clips, mut findings } = model;
        limits::check("nodes", nodes.len(), limits::NODES)?;
        limits::check("vertices", raw_meshes.iter().map(|mesh| mesh.vertices.len()).sum(), limits::VERTICES)?;

        nodes::repair(&mut nodes, &mut findings);
        let (skeleton, ids) = Skeleton::flatten(&nodes)?;
        let scale_helpers = nodes::scale_helpers(&scale_helpers, &skeleton, &ids, &mut findings);
        let mut palette = skins::Palette::new(&skeleton, &ids, &scale_helpers);
        let mut meshes = Vec::new();
        let default_material = materials.len();
        for mut mesh in raw_meshes {
            geometry::repair(&mut mesh, morphs.len(), default_material, &mut findings);
            if mesh.triangles.is_empty() || !palette.bind(&mut mesh, &mut findings) {
                continue;
            }
            if mesh.vertices.normals.is_empty() {
                normals::generate(&mut mesh);
            }
            meshes.push(Mesh {
                joint_count: mesh.bindings.len(),
                name: mesh.name,
                vertices: mesh.vertices,
                triangles: mesh.triangles,
                material: mesh.material.unwrap_or(default_material),
                targets: mesh.targets.into_iter().map(geometry::in_order).collect(),
            });
        }
        if meshes.iter().any(|mesh| mesh.material == default_material) {
            materials.push(Default::default());
        }

        let (slots, mut joints) = palette.finish();
        limits::check("bound joints and rigid meshes", slots.len(), limits::SLOTS)?;
        if meshes.is_empty() {
            if skeleton.levels().len() < 2 {
                return Err(ModelError::Empty);
            }
            joints = nodes::bare_joints(&skeleton, &scale_helpers);
        }
        nodes::check_names(&skeleton, &joints, &mut findings);

        let morph_weights = nodes::default_weights(&morphs, &mut findings);
        let clips = (clips.into_iter().enumerate())
            .map(|(index, clip)| clips::assemble(clip, index, &skeleton, &ids, morphs.len(), &mut findings))
            .collect();
        let images = materials::assemble(&mut materials, images, &mut findings);
        Ok(Self {
            rest_pose: Pose { locals: skeleton.rest().to_vec(), morph_weights },
            morph_names: morphs.into_iter().map(|morph| morph.name).collect(),
            skeleton,
            joints,
            scale_helpers,
            slots,
            meshes: meshes.into(),
            materials,
            images: images.into(),
            clips,
            findings,
        })
    }
}

/// Gathers the faults of one mesh or clip, so that a thousand of a kind make one finding.
#[derive(Default)]
struct Tally(Vec<(Finding, usize)>);

impl Tally {
    /// `describe` is called only for the first fault of its kind.
    fn add(&mut self, code: Code, describe: impl FnOnce() -> (Place, String)) {
        match self.0.iter_mut().find(|(finding, _)| finding.code == code) {
            Some((_, more)) => *more += 1,
            None => {
                let (place, message) = describe();
                self.0.push((Finding::new(code, place, message), 0));
            }
        }
    }

    fn report(self, findings: &mut Vec<Finding>) {
        findings.extend(self.0.into_iter().map(|(mut finding, more)| {
            if more > 0 {
                finding.message += &format!(" (and {more} more like it)");
            }
            finding
        }));
    }
}
