//! What drawing needs of each model, apart from its instances. Each part is made when a frame first needs it.

mod albedo_table;
mod clip_bounds;
mod clip_table;
mod environment;
mod joint_overlay;
mod levels;
mod material_constants;
mod materials;
mod mesh;
mod model;
mod morphs;
mod packed_mesh;
mod rig;
mod store;
mod textures;

pub use clip_bounds::RigBounds;
pub use clip_table::{ClipTable, clip_number};
pub use environment::EnvironmentMaps;
pub use materials::MaterialState;
pub use mesh::GpuMesh;
pub use model::ModelAssets;
pub use morphs::MorphRange;
pub use packed_mesh::PackedMesh;
pub use rig::RigAssets;
pub use store::Assets;
