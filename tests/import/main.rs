//! Files in: every reader, clips from other files, damaged files and `check`.

mod added_clips;
#[cfg(feature = "assimp")]
mod assimp;
#[cfg(feature = "assimp")]
mod assimp_formats;
mod bvh;
mod check;
#[cfg(all(feature = "assimp", feature = "window"))]
mod child;
mod collada;
mod collada_clips;
mod confinement;
mod corruption;
mod damage;
mod encodings;
mod fbx;
mod gltf;
mod gltf_materials;
mod human_bones;
mod ktx;
mod losses;
mod memory;
mod mtoon;
mod readers;
mod rig_folder;
mod scale_helpers;
mod support;
mod tangents;
mod textures;
#[cfg(feature = "usd")]
mod usd;
mod vrm;
