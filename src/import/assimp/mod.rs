//! The reader that uses Assimp, for every format without an exact reader.

mod child;
mod clips;
mod convert;
mod file_io;
mod materials;
mod meshes;
mod nodes;
mod scene;
mod workarounds;

use std::path::PathBuf;

use memchr::memmem;

pub(super) use child::serve as serve_child;

use super::{ReadError, Reader, Source, diagnosis};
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
        check_truncation(source)?;
        match &self.child_program {
            Some(program) => child::read(program, source),
            None => convert::read(source),
        }
    }
}

/// Assimp reads some truncated files without complaint, and of others names only a symptom.
fn check_truncation(source: &Source) -> Result<(), ReadError> {
    let has = |tag: &[u8]| memmem::find(source.text_bytes(), tag).is_some();
    match source.extension().as_str() {
        "dae" if has(b"<COLLADA") && !has(b"</COLLADA") => Err(diagnosis::truncated("<COLLADA> is never closed")),
        "x" if source.bytes().get(8..11) == Some(b"txt") => {
            diagnosis::check_braces(source.text_bytes(), &[b"//", b"#"])
        }
        "md5mesh" | "md5anim" => diagnosis::check_braces(source.text_bytes(), &[b"//"]),
        "bvh" => diagnosis::check_braces(source.text_bytes(), &[]),
        _ => Ok(()),
    }
}
