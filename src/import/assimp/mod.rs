//! The reader for every format without one of its own.

mod child;
mod clips;
mod files;
mod materials;
mod mend;
mod meshes;
mod nodes;
mod scene;

use std::path::PathBuf;

pub(super) use child::serve as serve_child;

use super::{ReadError, Reader, Source, damage, text};
use crate::model::raw::{RawAsset, RawModel};
use nodes::Hierarchy;
use scene::Scene;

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
        check_whole(source)?;
        match &self.child_program {
            Some(program) => child::ask(program, source),
            None => read_here(source),
        }
    }
}

/// Assimp reads some truncated files without complaint, and of others names only a symptom.
fn check_whole(source: &Source) -> Result<(), ReadError> {
    let bytes = source.bytes();
    let has = |tag: &[u8]| text::find(bytes, tag).is_some();
    match source.extension().as_str() {
        "dae" if has(b"<COLLADA") && !has(b"</COLLADA") => Err(damage::truncated("<COLLADA> is never closed")),
        "x" if bytes.get(8..11) == Some(b"txt") => damage::check_braces(bytes, &[b"//", b"#"]),
        "md5mesh" | "md5anim" => damage::check_braces(bytes, &[b"//"]),
        "bvh" => damage::check_braces(bytes, &[]),
        _ => Ok(()),
    }
}

fn read_here(source: &Source) -> Result<RawAsset, ReadError> {
    let scene = Scene::import(source)?;
    let scene = scene.root();
    let extension = source.extension();
    let is_gltf = super::gltf::Gltf.extensions().contains(&extension.as_str());

    let mut raw = RawModel::default();
    let hierarchy = Hierarchy::read(scene, &mut raw)?;
    let morphs = meshes::read(scene, &hierarchy, is_gltf, &mut raw)?;
    // Assimp makes up a mesh for this format, even when told not to.
    if extension == "md5anim" {
        raw.meshes.clear();
    }
    materials::read(scene, is_gltf, &mut raw);
    clips::read(scene, &hierarchy, &morphs, &mut raw);
    if ["dae", "zae"].contains(&extension.as_str()) {
        let xml = source.text();
        raw.findings.extend(mend::collada_losses(&xml));
        if !mend::has_several_clips(&xml) {
            clips::join_parts_of_one_action(&mut raw.clips);
        }
    }
    // Assimp makes a few nodes even of text that means nothing to it, and those are no skeleton.
    let is_bare = raw.clips.is_empty() && raw.meshes.iter().all(|mesh| mesh.triangles.is_empty());
    if is_bare { Err("it holds no triangles and no clips".into()) } else { Ok(raw.into()) }
}
