//! Poses crowds from clips that are baked into tables.

mod cache;
mod cursor;
mod error_metric;
mod instance;
mod kernel;
mod layout;
mod masks;
mod mixer;
mod table;
#[cfg(test)]
mod tests;
mod traversal;

use std::sync::Arc;

use glam::{Affine3A, Vec4};

use self::cache::TableCache;
use self::error_metric::ErrorMetric;
pub use self::instance::Instance;
use self::kernel::PosingJob;
#[cfg(feature = "vulkan")]
pub(crate) use self::{layout::Layout, table::Table};
use super::Palette;
use crate::animation::Mix;
use crate::math::simd::InstructionSet;
use crate::math::{Simd, affine_from_rows};
use crate::model::{Model, Slot};

/// For no more instances than this, a long clip is not worth baking.
const MAX_FEW_INSTANCES: usize = 8;

/// More bones than this would not stay in the cache until they are read, so they are written past it.
const MAX_CACHED_BYTES: usize = 16 << 20;

/// Poses many instances of one model, several to a SIMD register and on all cores.
///
/// A clip is baked on its first use, finely enough that no vertex is more than 1e-4 of the model's
/// diagonal from where a [`Poser`](super::Poser) puts it. A clip whose table would pass 64 MiB, or
/// bring the rig past 256 MiB, is sampled from its keys instead. So is one with more than 4,096 keys in a
/// track, for up to eight instances. After editing clips, make a new rig.
///
/// ```
/// # let model = std::sync::Arc::new(rigview::import::load("assets/humanoid.glb")?);
/// use rigview::animation::Player;
/// use rigview::glam::{Affine3A, Vec3, Vec4};
/// use rigview::skinning::{BakedRig, Instance};
///
/// let rig = BakedRig::new(model);
/// let crowd: Vec<_> = (0..1000)
///     .map(|index| Instance {
///         player: Player { time: f64::from(index) * 0.37, ..Player::new(0) },
///         world_from_model: Affine3A::from_translation(Vec3::X * index as f32),
///     })
///     .collect();
/// let mut bones = vec![[Vec4::ZERO; 3]; crowd.len() * rig.bone_count()];
/// let mut morph_weights = vec![0.0; crowd.len() * rig.morph_count()];
/// rig.pose(&crowd, &mut bones, &mut morph_weights);
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
#[derive(Debug)]
pub struct BakedRig {
    tables: TableCache,
    instructions: InstructionSet,
}

impl BakedRig {
    /// Its bones are the model's [`slots`](Model::slots), as skinning needs them.
    pub fn new(model: Arc<Model>) -> Self {
        Self {
            tables: TableCache::new(&model, model.slots(), ErrorMetric::of_vertices),
            instructions: InstructionSet::detect(Simd::Best),
        }
    }

    /// Its bones are the world transforms of the model's [`joints`](Model::joints).
    pub fn of_joints(model: Arc<Model>) -> Self {
        let slots: Vec<_> =
            model.joints().iter().map(|&node| Slot { node, node_from_mesh: Affine3A::IDENTITY }).collect();
        Self {
            tables: TableCache::new(&model, &slots, ErrorMetric::of_joints),
            instructions: InstructionSet::detect(Simd::Best),
        }
    }

    /// The same rig, posing with these instructions.
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { instructions: InstructionSet::detect(simd), ..self }
    }

    /// The model that it poses.
    pub fn model(&self) -> &Arc<Model> {
        &self.tables.model
    }

    /// The matrices that each instance gets.
    pub fn bone_count(&self) -> usize {
        self.tables.bone_count()
    }

    /// The morph weights that each instance gets.
    pub fn morph_count(&self) -> usize {
        self.tables.morph_count()
    }

    /// The memory taken by the clips that have been baked so far.
    pub fn baked_bytes(&self) -> usize {
        self.tables.bytes()
    }

    /// Fills `bones` with 3x4 matrices by rows, and `morph_weights`, instance after instance.
    ///
    /// It runs on the current rayon pool, and allocates only when a clip or a thread is first used.
    /// The outputs are written in order and never read, so they may be mapped device memory.
    ///
    /// # Panics
    ///
    /// Unless the outputs hold [`bone_count`](Self::bone_count) and
    /// [`morph_count`](Self::morph_count) items for each instance.
    pub fn pose(&self, instances: &[Instance], bones: &mut [[Vec4; 3]], morph_weights: &mut [f32]) {
        self.pose_mixed(instances, &[], bones, morph_weights);
    }

    /// As [`pose`](Self::pose), with the layers and the blend that `mixes` has at each instance's index.
    ///
    /// # Panics
    ///
    /// As `pose` does, and unless `mixes` is empty or as long as `instances`.
    pub fn pose_mixed(
        &self,
        instances: &[Instance],
        mixes: &[Option<&Mix>],
        bones: &mut [[Vec4; 3]],
        morph_weights: &mut [f32],
    ) {
        assert!(mixes.is_empty() || mixes.len() == instances.len(), "each instance needs its mix, or none");
        assert_eq!(bones.len(), instances.len() * self.bone_count(), "each instance needs its bones");
        assert_eq!(morph_weights.len(), instances.len() * self.morph_count(), "each instance needs its weights");
        let is_crowd = instances.len() > MAX_FEW_INSTANCES;
        let streams = size_of_val(bones) > MAX_CACHED_BYTES;
        PosingJob { tables: &self.tables, is_crowd, streams, instances, mixes, bones, morph_weights }
            .run_in_parallel(self.instructions);
    }

    /// One instance, posed in the same way.
    pub fn palette(&self, instance: &Instance) -> Palette {
        self.mixed_palette(instance, None)
    }

    pub(crate) fn mixed_palette(&self, instance: &Instance, mix: Option<&Mix>) -> Palette {
        let (mut bones, mut morph_weights) = (vec![[Vec4::ZERO; 3]; self.bone_count()], vec![0.0; self.morph_count()]);
        self.pose_mixed(&[*instance], &[mix], &mut bones, &mut morph_weights);
        Palette { bones: bones.iter().map(affine_from_rows).collect(), morph_weights }
    }

    /// Whether posing a crowd, or a few instances, would first have to bake this clip.
    #[cfg(feature = "vulkan")]
    pub(crate) fn needs_baking(&self, clip: Option<usize>, is_crowd: bool) -> bool {
        self.tables.needs_baking(clip, is_crowd)
    }

    /// How to read the tables.
    #[cfg(feature = "vulkan")]
    pub(crate) fn layout(&self) -> &Layout {
        &self.tables.layout
    }

    /// The table of a player's clip, baked now if it has not been; none if it is too large.
    #[cfg(feature = "vulkan")]
    pub(crate) fn table(&self, clip: Option<usize>) -> Option<&Table> {
        self.tables.table(clip)
    }
}
