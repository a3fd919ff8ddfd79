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
mod time_range;

use super::{ReadError, Reader, Source};
use crate::model::limits;
use crate::model::raw::{RawAsset, RawModel};
use morphs::Morphs;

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
        let scene = load::scene(bytes)?;
        let mut raw = RawModel { nodes: nodes::read(&scene)?, findings: findings::read(&scene), ..RawModel::default() };
        let morphs = Morphs::read(&scene, &mut raw);
        materials::read(&scene, &mut raw);
        meshes::read(&scene, &morphs, &mut raw)?;
        raw.clips = clips::read(&scene, &morphs, limits::unpacked_bytes(bytes.len()))?;
        Ok(RawAsset { scale_helpers: nodes::scale_helpers(&scene), ..raw.into() })
    }
}
