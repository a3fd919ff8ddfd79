//! The reader that uses Assimp, for every format without an exact reader.

mod axes;
mod blend;
mod child;
mod clips;
mod convert;
mod damage;
mod file_io;
mod half_life;
mod log;
mod losses;
mod materials;
mod memory_limit;
mod meshes;
mod nodes;
mod scene;
mod three_mf;
mod timing;
mod workarounds;

use std::path::PathBuf;

pub(super) use child::serve as serve_child;

use super::{ReadError, Reader, Source};
use crate::model::raw::{RawAsset, RawModel};

/// Reads through Assimp, in a child of `child_program` if there is one.
pub(super) struct Assimp {
    pub child_program: Option<PathBuf>,
}

impl Reader for Assimp {
    /// Assimp knows more, such as `xml` and `raw`, but in a folder those are seldom models.
    fn extensions(&self) -> &[&str] {
        &[
            "3ds", "3mf", "ac", "ase", "b3d", "blend", "bvh", "csm", "dae", "dxf", "iqm", "lwo", "lws", "md2", "md3",
            "md5anim", "md5mesh", "mdl", "ms3d", "obj", "off", "ogex", "ply", "pmx", "smd", "stl", "x", "x3d", "zae",
        ]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        Ok(self.read_asset(source)?.model)
    }

    fn read_asset(&self, source: &Source) -> Result<RawAsset, ReadError> {
        damage::check(&source.extension(), source.text_bytes())?;
        match &self.child_program {
            Some(program) => child::read(program, source),
            None => convert::read(source),
        }
    }
}
