//! Imports a file with Assimp in this process, and converts the scene to a raw asset.

use super::nodes::Hierarchy;
use super::scene::Scene;
use super::{clips, materials, meshes, workarounds};
use crate::import::gltf::Gltf;
use crate::import::{ReadError, Reader, Source};
use crate::model::raw::{RawAsset, RawModel};

pub(super) fn read(source: &Source) -> Result<RawAsset, ReadError> {
    let scene = Scene::import(source)?;
    let scene = scene.root();
    let extension = source.extension();
    let is_gltf = Gltf.extensions().contains(&extension.as_str());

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
        raw.findings.extend(workarounds::collada_losses(&xml));
        if !workarounds::has_several_clips(&xml) {
            clips::merge_disjoint(&mut raw.clips);
        }
    }
    // Assimp makes a few nodes even of text that means nothing to it, and those are no skeleton.
    let is_empty = raw.clips.is_empty() && raw.meshes.iter().all(|mesh| mesh.triangles.is_empty());
    if is_empty { Err("it holds no triangles and no clips".into()) } else { Ok(raw.into()) }
}
