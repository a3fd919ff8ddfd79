//! Poses crowds from clips that are baked into tables.

mod cursor;
mod gauge;
mod kernel;
mod layout;
mod table;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec4};

use self::gauge::Gauge;
use self::kernel::Crowd;
pub(crate) use self::layout::Layout;
pub(crate) use self::table::Table;
use super::Palette;
use crate::animation::Player;
use crate::math::{Simd, affine_from_rows};
use crate::model::{Model, Slot};

/// The most that one clip's table takes.
const CLIP_BYTES: usize = 64 << 20;
/// The most that all tables of a rig take.
const RIG_BYTES: usize = 256 << 20;

/// One member of a crowd.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Instance {
    /// What it plays.
    pub player: Player,
    /// Where it stands.
    pub world_from_model: Affine3A,
}

/// Poses many instances of one model, several to a SIMD register and on all cores.
///
/// A clip is baked on its first use, finely enough that no vertex is more than 1e-4 of the model's
/// diagonal from where a [`Poser`](super::Poser) puts it. A clip whose table would pass 64 MiB, or
/// bring the rig past 256 MiB, is sampled from its keys instead. After editing clips, make a new rig.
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
    model: Arc<Model>,
    layout: Layout,
    rest: Table,
    /// One for each clip. It holds none if the clip is too large.
    tables: Vec<OnceLock<Option<Table>>>,
    bytes: AtomicUsize,
    /// Made with the first table, since it reads every vertex.
    gauge: OnceLock<Gauge>,
    make_gauge: fn(&Model) -> Gauge,
    simd: Simd,
}

impl BakedRig {
    /// Its bones are the model's [`slots`](Model::slots), as skinning needs them.
    pub fn new(model: Arc<Model>) -> Self {
        Self::with_layout(Layout::new(&model, model.slots()), model, Gauge::of_vertices)
    }

    /// Its bones are the world transforms of the model's [`joints`](Model::joints).
    pub fn of_joints(model: Arc<Model>) -> Self {
        let slots: Vec<_> =
            model.joints().iter().map(|&node| Slot { node, node_from_mesh: Affine3A::IDENTITY }).collect();
        Self::with_layout(Layout::new(&model, &slots), model, Gauge::of_joints)
    }

    fn with_layout(layout: Layout, model: Arc<Model>, make_gauge: fn(&Model) -> Gauge) -> Self {
        let rest = Table::still(&layout, model.rest_pose());
        let tables = model.clips().iter().map(|_| OnceLock::new()).collect();
        Self { model, layout, rest, tables, bytes: 0.into(), gauge: OnceLock::new(), make_gauge, simd: Simd::Best }
    }

    /// The same rig, posing with these instructions.
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// The model that it poses.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The matrices that each instance gets.
    pub fn bone_count(&self) -> usize {
        self.layout.bones.len()
    }

    /// The morph weights that each instance gets.
    pub fn morph_count(&self) -> usize {
        self.model.morph_names().len()
    }

    /// The memory taken by the clips that have been baked so far.
    pub fn baked_bytes(&self) -> usize {
        self.bytes.load(Relaxed)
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
        assert_eq!(bones.len(), instances.len() * self.bone_count(), "each instance needs its bones");
        assert_eq!(morph_weights.len(), instances.len() * self.morph_count(), "each instance needs its weights");
        Crowd { rig: self, instances, bones, morph_weights }.pose();
    }

    /// One instance, posed in the same way.
    pub fn palette(&self, instance: &Instance) -> Palette {
        let (mut bones, mut morph_weights) = (vec![[Vec4::ZERO; 3]; self.bone_count()], vec![0.0; self.morph_count()]);
        self.pose(&[*instance], &mut bones, &mut morph_weights);
        Palette { bones: bones.iter().map(affine_from_rows).collect(), morph_weights }
    }

    /// How to read the tables.
    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The table of a [`Player::clip`], baked now if it has not been; none if it is too large.
    pub(crate) fn table(&self, clip: Option<usize>) -> Option<&Table> {
        match clip.filter(|&clip| clip < self.tables.len()) {
            Some(clip) => self.tables[clip].get_or_init(|| self.bake(clip)).as_ref(),
            None => Some(&self.rest),
        }
    }

    /// It must not use rayon: a worker that took up more of the crowd meanwhile would wait for itself.
    fn bake(&self, clip: usize) -> Option<Table> {
        let gauge = self.gauge.get_or_init(|| (self.make_gauge)(&self.model));
        let room = CLIP_BYTES.min(RIG_BYTES - self.baked_bytes());
        let table = Table::bake(&self.layout, gauge, self.model.rest_pose(), &self.model.clips()[clip], room)?;
        let add = |bytes: usize| Some(bytes + table.bytes()).filter(|&sum| sum <= RIG_BYTES);
        self.bytes.fetch_update(Relaxed, Relaxed, add).ok().map(|_| table)
    }
}
