//! The exact reader for FBX, binary and ASCII, through `ufbx`.
//!
//! FBX has pivots, geometry transforms and children that ignore their parent's scale. `ufbx` turns
//! these into plain nodes, adding helper nodes where it must, and bakes each take into plain tracks.

mod clips;
mod convert;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod span;
mod whole;

use super::{ReadError, Reader, Source, damage};
use crate::model::raw::{RawAsset, RawModel};
use crate::model::{Code, Finding, Place, limits};
use morphs::Morphs;

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";
const TOO_LARGE: &str = "it unpacks to far more data than a file of its size should";

pub(super) struct Fbx;

impl Fbx {
    pub fn has_signature(bytes: &[u8]) -> bool {
        bytes.starts_with(BINARY_MAGIC) || bytes.starts_with(b"; FBX")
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
        let bytes = source.bytes();
        whole::check(bytes)?;
        let scene = ufbx::load_memory(bytes, options(bytes.len())).map_err(explain)?;
        let mut raw = RawModel { nodes: nodes::read(&scene)?, findings: repairs(&scene), ..RawModel::default() };
        let morphs = Morphs::read(&scene, &mut raw);
        materials::read(&scene, &mut raw);
        meshes::read(&scene, &morphs, &mut raw)?;
        raw.clips = clips::read(&scene, &morphs, limits::unpacked_bytes(bytes.len()))?;
        Ok(RawAsset { model: raw, scale_helpers: nodes::scale_helpers(&scene) })
    }
}

/// What `ufbx` has mended or left out while loading.
fn repairs(scene: &ufbx::Scene) -> Vec<Finding> {
    let out_of_range =
        scene.metadata.warnings.iter().filter(|warning| warning.type_ == ufbx::WarningType::IndexClamped);
    let out_of_range = out_of_range.map(|warning| {
        let node = scene.elements.get(warning.element_id as usize).and_then(|mesh| mesh.instances.first());
        let mesh = node.map_or(Place::default(), |node| Place::mesh(&nodes::authored(node).element.name));
        Finding::new(Code::InconsistentData, mesh, "an index is out of range")
    });
    let boneless = scene.skin_clusters.iter().filter(|cluster| cluster.bone_node.is_none() && cluster.num_weights > 0);
    let boneless = boneless.map(|cluster| {
        Finding::new(
            Code::MissingJoint,
            Place::default().at_joint(&cluster.element.name),
            "a skin has weights for this joint, and no node",
        )
    });
    out_of_range.chain(boneless).collect()
}

fn options(file_bytes: usize) -> ufbx::LoadOpts<'static> {
    let memory = limits::unpacked_bytes(file_bytes);
    ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        use_blender_pbr_material: true,
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        ..Default::default()
    }
}

fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

fn explain(error: ufbx::Error) -> ReadError {
    match error.type_ {
        ufbx::ErrorType::TruncatedFile => damage::truncated("it ends inside a record"),
        ufbx::ErrorType::MemoryLimit => TOO_LARGE.into(),
        ufbx::ErrorType::Unknown => "its FBX data is damaged".into(),
        _ => format!("its FBX data cannot be used: {}", error.description.to_lowercase()).into(),
    }
}
