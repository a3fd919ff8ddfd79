//! Imports a file with Assimp in this process, and converts the scene to a raw asset.

use super::nodes::Hierarchy;
use super::scene::Scene;
use super::{axes, clips, half_life, losses, materials, meshes, three_mf, workarounds};
use crate::import::gltf::Gltf;
use crate::import::{ReadError, Reader, Source};
use crate::model::memory::MemoryBudget;
use crate::model::raw::{RawAsset, RawModel};

pub(super) fn read(source: &Source) -> Result<RawAsset, ReadError> {
    let (scene, findings) = Scene::import(source)?;
    let scene = scene.root();
    let extension = source.extension();
    let is_gltf = Gltf.extensions().contains(&extension.as_str());

    let mut raw = RawModel { findings, ..RawModel::default() };
    raw.findings.extend(losses::findings(source));
    let budget = MemoryBudget::new(source.bytes_read());
    let hierarchy = Hierarchy::read(scene, &mut raw)?;
    let morphs = meshes::read(scene, &hierarchy, is_gltf, &budget, &mut raw)?;
    // Assimp makes up a mesh for this format, even when told not to.
    if extension == "md5anim" {
        raw.meshes.clear();
    }
    half_life::choose_body_parts(&mut raw);
    let material_extensions = materials::read(scene, &extension, is_gltf, &mut raw);
    clips::read(scene, &extension, &hierarchy, &morphs, &mut raw);
    if ["dae", "zae"].contains(&extension.as_str()) {
        let xml = source.text();
        raw.findings.extend(workarounds::collada_losses(&xml));
        if !workarounds::has_several_clips(&xml) {
            clips::merge_disjoint(&mut raw.clips);
        }
    }
    axes::convert(source, &mut raw);

    // Assimp makes a few nodes even of text that means nothing to it, and those are no skeleton.
    let has_skeleton = extension == "smd" || !raw.clips.is_empty();
    if has_skeleton || raw.meshes.iter().any(|mesh| !mesh.triangles.is_empty()) {
        Ok(RawAsset { material_extensions, ..raw.into() })
    } else if raw.meshes.iter().any(|mesh| !mesh.vertices.is_empty()) {
        Err("it holds no triangles and no clips, only points or lines".into())
    } else if extension == "3mf" && three_mf::has_several_parts(source.raw_bytes()) {
        Err("its meshes lie in several parts, by 3MF's production extension, which is not supported".into())
    } else {
        Err("it holds no triangles and no clips".into())
    }
}
