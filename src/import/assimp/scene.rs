//! Calls Assimp, and gives safe access to the scene that it returns.

use std::ffi::{CStr, CString};
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::{Mutex, PoisonError};

use glam::{Affine3A, Vec3};
use russimp_ng::sys::*;

use super::file_io::Files;
use super::log;
use crate::import::{Cause, ReadError, Source};
use crate::model::Finding;

/// The other steps lose data: they ignore weights, cut them to four, or refuse usable files.
const STEPS: u32 = (aiPostProcessSteps_aiProcess_Triangulate | aiPostProcessSteps_aiProcess_GlobalScale) as _;
const PROJECT_TEXTURES: u32 = aiPostProcessSteps_aiProcess_GenUVCoords as _;
const PROPERTIES: [(&CStr, i32); 3] = [
    (c"IMPORT_FBX_PRESERVE_PIVOTS", 0),
    (c"IMPORT_NO_SKELETON_MESHES", 1),
    (c"AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES", 0),
];

/// Assimp keeps its last error in a global.
static ASSIMP: Mutex<()> = Mutex::new(());

/// An imported scene, released on drop.
pub(super) struct Scene(NonNull<aiScene>);

impl Scene {
    /// The findings are of the files that could not be used, and of what Assimp warned of.
    pub fn import(source: &Source) -> Result<(Self, Vec<Finding>), ReadError> {
        let files = Files::new(source);
        let name = CString::new(files.main_name())?;
        let mut callbacks = files.callbacks();
        // LightWave projects textures onto meshes that have no coordinates.
        let is_lightwave = ["lwo", "lws"].contains(&source.extension().as_str());
        let steps = if is_lightwave { STEPS | PROJECT_TEXTURES } else { STEPS };
        let _lock = ASSIMP.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the strings end in NUL, and they, the store, the callbacks and the `files` behind
        // those outlive the call. Assimp uses none of them afterwards.
        let (scene, warnings) = log::capture(|| unsafe {
            let store = aiCreatePropertyStore();
            for (name, value) in PROPERTIES {
                aiSetImportPropertyInteger(store, name.as_ptr(), value);
            }
            let scene = aiImportFileExWithProperties(name.as_ptr(), steps, &mut callbacks, store);
            aiReleasePropertyStore(store);
            scene
        });
        let scene = NonNull::new(scene.cast_mut()).map(Self).ok_or_else(|| {
            // SAFETY: it points to a C string, which stays as it is while the lock is held.
            read_error(&unsafe { CStr::from_ptr(aiGetErrorString()) }.to_string_lossy())
        })?;
        Ok((scene, [files.into_findings(), warnings.findings()].concat()))
    }

    pub fn root(&self) -> Part<'_, aiScene> {
        // SAFETY: the scene lives until `self` is dropped, and nothing changes it.
        Part(unsafe { self.0.as_ref() })
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        // SAFETY: it came from an import, and no `Part` outlives `self`.
        unsafe { aiReleaseImport(self.0.as_ptr()) }
    }
}

fn read_error(message: &str) -> ReadError {
    if message.starts_with("No suitable reader") {
        Cause::UnknownFormat.into()
    } else if message.contains("bad_alloc") || message.contains("bad_array_new_length") {
        "Assimp ran out of memory on it; the file is damaged, or unpacks to more than its memory budget".into()
    } else if message.to_lowercase().contains("unexpected end of file") {
        crate::import::diagnosis::truncated(message.trim())
    } else {
        // Some messages quote all the rest of the file.
        let words = message.split_whitespace().collect::<Vec<_>>().join(" ");
        format!("Assimp refuses it: {words:.200}").into()
    }
}

/// A struct inside a live [`Scene`]. Only this module makes one, so its pointers are Assimp's own.
pub(super) struct Part<'a, T>(&'a T);

impl<T> Clone for Part<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Part<'_, T> {}

impl<T> Deref for Part<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<'a, T> Part<'a, T> {
    /// # Safety
    ///
    /// `pointer` must be null, or point to `count` items that live as long as the scene. That holds for a
    /// pointer of Assimp's and the count that it keeps for that pointer.
    unsafe fn array<Item>(self, pointer: *const Item, count: u32) -> &'a [Item] {
        if pointer.is_null() {
            return &[];
        }
        // SAFETY: the caller promises the length and the lifetime.
        unsafe { std::slice::from_raw_parts(pointer, count as usize) }
    }

    /// As [`array`](Self::array), for an array of pointers. It ends at the first that is null.
    ///
    /// # Safety
    ///
    /// As for `array`, and each pointer in it must be null or point to a struct of the scene.
    unsafe fn parts<Item>(self, pointers: *mut *mut Item, count: u32) -> Vec<Part<'a, Item>> {
        // SAFETY: the caller promises both the array and what it points to.
        unsafe { self.array(pointers, count).iter().map_while(|pointer| pointer.as_ref().map(Part)).collect() }
    }
}

/// Gives parts a method for each of their arrays: `name = kind(pointer, count) -> type`.
macro_rules! accessors {
    ($($owner:ty { $($name:ident = $kind:ident($pointer:ident, $count:ident) -> $array:ty;)* })*) => {$(
        impl<'a> Part<'a, $owner> {$(
            pub fn $name(self) -> $array {
                // SAFETY: the table below pairs each pointer with its own count.
                unsafe { self.$kind(self.$pointer, self.$count) }
            }
        )*}
    )*};
}

accessors! {
    aiScene {
        meshes = parts(mMeshes, mNumMeshes) -> Vec<Part<'a, aiMesh>>;
        materials = parts(mMaterials, mNumMaterials) -> Vec<Part<'a, aiMaterial>>;
        textures = parts(mTextures, mNumTextures) -> Vec<Part<'a, aiTexture>>;
        animations = parts(mAnimations, mNumAnimations) -> Vec<Part<'a, aiAnimation>>;
    }
    aiNode {
        children = parts(mChildren, mNumChildren) -> Vec<Part<'a, aiNode>>;
        meshes = array(mMeshes, mNumMeshes) -> &'a [u32];
    }
    aiMesh {
        positions = array(mVertices, mNumVertices) -> &'a [aiVector3D];
        normals = array(mNormals, mNumVertices) -> &'a [aiVector3D];
        bones = parts(mBones, mNumBones) -> Vec<Part<'a, aiBone>>;
        targets = parts(mAnimMeshes, mNumAnimMeshes) -> Vec<Part<'a, aiAnimMesh>>;
    }
    aiAnimMesh {
        positions = array(mVertices, mNumVertices) -> &'a [aiVector3D];
        normals = array(mNormals, mNumVertices) -> &'a [aiVector3D];
    }
    aiBone {
        weights = array(mWeights, mNumWeights) -> &'a [aiVertexWeight];
    }
    aiMaterial {
        properties = parts(mProperties, mNumProperties) -> Vec<Part<'a, aiMaterialProperty>>;
    }
    aiAnimation {
        node_channels = parts(mChannels, mNumChannels) -> Vec<Part<'a, aiNodeAnim>>;
        morph_channels = parts(mMorphMeshChannels, mNumMorphMeshChannels) -> Vec<Part<'a, aiMeshMorphAnim>>;
    }
    aiNodeAnim {
        translations = array(mPositionKeys, mNumPositionKeys) -> &'a [aiVectorKey];
        rotations = array(mRotationKeys, mNumRotationKeys) -> &'a [aiQuatKey];
        scales = array(mScalingKeys, mNumScalingKeys) -> &'a [aiVectorKey];
    }
}

impl<'a> Part<'a, aiScene> {
    pub fn root_node(self) -> Option<Part<'a, aiNode>> {
        // SAFETY: it is null, or a node that lives as long as the scene.
        unsafe { self.mRootNode.as_ref() }.map(Part)
    }
}

impl<'a> Part<'a, aiMesh> {
    pub fn uvs(self, set: usize) -> &'a [aiVector3D] {
        // SAFETY: each set is null, or has an entry for each vertex.
        unsafe { self.array(self.mTextureCoords[set], self.mNumVertices) }
    }

    pub fn colors(self) -> &'a [aiColor4D] {
        // SAFETY: each set is null, or has an entry for each vertex.
        unsafe { self.array(self.mColors[0], self.mNumVertices) }
    }

    /// Points and lines are left out.
    pub fn triangles(self) -> Vec<[u32; 3]> {
        // SAFETY: `mNumFaces` counts `mFaces`.
        let faces = unsafe { self.array(self.mFaces, self.mNumFaces) };
        // SAFETY: a face's `mNumIndices` counts its `mIndices`.
        let polygons = faces.iter().map(|face| unsafe { self.array(face.mIndices, face.mNumIndices) });
        polygons.filter_map(|corners| corners.try_into().ok()).collect()
    }
}

impl<'a> Part<'a, aiMeshMorphAnim> {
    /// The time, target and weight of each key.
    pub fn keys(self) -> impl Iterator<Item = (f64, u32, f64)> {
        // SAFETY: `mNumKeys` counts `mKeys`.
        let keys = unsafe { self.array(self.mKeys, self.mNumKeys) };
        keys.iter().flat_map(move |key| {
            let count = key.mNumValuesAndWeights;
            // SAFETY: that count is of both arrays.
            let (targets, weights) = unsafe { (self.array(key.mValues, count), self.array(key.mWeights, count)) };
            targets.iter().zip(weights).map(|(&target, &weight)| (key.mTime, target, weight))
        })
    }
}

impl<'a> Part<'a, aiMaterialProperty> {
    pub fn bytes(self) -> &'a [u8] {
        // SAFETY: `mDataLength` counts the bytes of `mData`.
        unsafe { self.array(self.mData.cast(), self.mDataLength) }
    }
}

impl<'a> Part<'a, aiTexture> {
    /// An image file if the height is zero; else BGRA pixels.
    pub fn bytes(self) -> &'a [u8] {
        let pixel_bytes = self.mWidth.checked_mul(self.mHeight).and_then(|pixels| pixels.checked_mul(4));
        let length = if self.mHeight == 0 { self.mWidth } else { pixel_bytes.unwrap_or(0) };
        // SAFETY: `pcData` holds `mWidth` bytes of a file, or four bytes for each pixel.
        unsafe { self.array(self.pcData.cast(), length) }
    }
}

/// Names are compared as bytes: two that are not UTF-8 could become the same text.
pub(super) fn name_bytes(name: &aiString) -> &[u8] {
    bytemuck::cast_slice(&name.data[..name.data.len().min(name.length as usize)])
}

pub(super) fn name(name: &aiString) -> String {
    String::from_utf8_lossy(name_bytes(name)).into()
}

pub(super) fn vec3(vector: &aiVector3D) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub(super) fn affine(m: &aiMatrix4x4) -> Affine3A {
    Affine3A::from_cols_array(&[m.a1, m.b1, m.c1, m.a2, m.b2, m.c2, m.a3, m.b3, m.c3, m.a4, m.b4, m.c4])
}
