//! The exact reader for FBX, binary and ASCII, through `ufbx`.
//!
//! FBX has pivots, geometry transforms and children that ignore their parent's scale. `ufbx` turns
//! these into plain nodes, adding helper nodes where it must, and bakes each take into plain tracks.

mod clips;
mod container;
mod convert;
mod findings;
mod load;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod texture_transform;
mod time_range;
mod visibility;

use super::{ReadError, Reader, Source, hiding};
use crate::model::memory::MemoryBudget;
use crate::model::raw::{RawAsset, RawModel};
use morphs::Morphs;
use visibility::NodeVisibility;

pub(super) struct Fbx;

impl Fbx {
    pub fn has_signature(bytes: &[u8]) -> bool {
        container::has_signature(bytes)
    }
}

impl Reader for Fbx {
    fn extensions(&self) -> &[&str] {
        &["fbx"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        Ok(self.read_asset(source)?.model)
    }

    fn read_asset(&self, source: &Source) -> Result<RawAsset, ReadError> {
        let bytes = container::open(source)?;
        let budget = MemoryBudget::new(bytes.len());
        let scene = load::scene(&bytes, &budget)?;
        let mut asset = RawAsset::from(RawModel { nodes: nodes::read(&scene)?, ..RawModel::default() });
        let morphs = Morphs::read(&scene, &mut asset.model);
        materials::read(&scene, &mut asset);
        let takes = clips::read(&scene, &morphs, &budget)?;
        let visibility = NodeVisibility::new(&scene, &Vec::from_iter(takes.iter().map(|take| &take.visibility)));
        meshes::read(&scene, &morphs, &visibility, &budget, &mut asset)?;
        let raw = &mut asset.model;
        raw.clips = takes.into_iter().map(|take| take.clip).collect();
        hiding::apply(|node| visibility.of(node), raw, &budget)?;
        raw.findings = findings::read(&scene, &visibility, &raw.clips);
        Ok(RawAsset { scale_helpers: nodes::scale_helpers(&scene), ..asset })
    }
}
