//! The tables of a model's clips, each baked on first use within a memory budget.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::error_metric::ErrorMetric;
use super::layout::Layout;
use super::masks::Masks;
use super::table::Table;
use super::traversal::Traversal;
use crate::animation::Clip;
use crate::model::{Model, Slot};

/// The most that one clip's table takes.
const MAX_CLIP_BYTES: usize = 64 << 20;
/// The most that all tables of a rig take.
const MAX_RIG_BYTES: usize = 256 << 20;
/// A clip with more keys than this in one track takes many frames' time to bake.
const LONG_CLIP_KEYS: usize = 4096;

#[derive(Debug)]
pub(super) struct TableCache {
    pub model: Arc<Model>,
    pub layout: Layout,
    /// For any pose.
    pub traversal: Traversal,
    pub rest: Table,
    pub masks: Masks,
    /// One for each clip. It holds none if the clip is too large.
    tables: Vec<OnceLock<Option<Table>>>,
    /// For each clip, whether it is long.
    is_long: Vec<bool>,
    /// For each clip, whether it is one pose.
    is_still: Vec<OnceLock<bool>>,
    bytes: AtomicUsize,
    /// Made with the first table, since it reads every vertex.
    metric: OnceLock<ErrorMetric>,
    make_metric: fn(&Model) -> ErrorMetric,
}

impl TableCache {
    /// Tables for the nodes that `slots` need.
    pub fn new(model: &Arc<Model>, slots: &[Slot], make_metric: fn(&Model) -> ErrorMetric) -> Self {
        let layout = Layout::new(model, slots);
        let rest = Table::constant(&layout, model.rest_pose());
        let tables = model.clips().iter().map(|_| OnceLock::new()).collect();
        let is_long = model.clips().iter().map(is_long).collect();
        Self {
            model: model.clone(),
            traversal: Traversal::new(&layout, &[], |_| false),
            masks: Masks::new(model, &layout),
            layout,
            rest,
            tables,
            is_long,
            is_still: vec![OnceLock::new(); model.clips().len()],
            bytes: 0.into(),
            metric: OnceLock::new(),
            make_metric,
        }
    }

    pub fn bone_count(&self) -> usize {
        self.layout.bones.len()
    }

    pub fn morph_count(&self) -> usize {
        self.model.morph_names().len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// The table of a player's clip, baked now if it has not been; none if it is too large.
    pub fn table(&self, clip: Option<usize>) -> Option<&Table> {
        match clip.filter(|&clip| clip < self.tables.len()) {
            Some(clip) => self.tables[clip].get_or_init(|| self.bake(clip)).as_ref(),
            None => Some(&self.rest),
        }
    }

    /// The same, but none for a long clip unless it is for a crowd. Each edit would otherwise bake it again.
    pub fn table_if_worthwhile(&self, clip: Option<usize>, is_crowd: bool) -> Option<&Table> {
        let is_long = clip.is_some_and(|clip| self.is_long.get(clip) == Some(&true));
        if is_long && !is_crowd { None } else { self.table(clip) }
    }

    /// Whether this clip, which must exist, is one pose.
    pub fn is_still(&self, clip: usize) -> bool {
        *self.is_still[clip].get_or_init(|| self.model.clips()[clip].is_still())
    }

    /// Whether [`table_if_worthwhile`](Self::table_if_worthwhile) would bake.
    #[cfg(feature = "vulkan")]
    pub fn needs_baking(&self, clip: Option<usize>, is_crowd: bool) -> bool {
        let clip = clip.filter(|&clip| clip < self.tables.len());
        clip.is_some_and(|clip| self.tables[clip].get().is_none() && (is_crowd || !self.is_long[clip]))
    }

    /// It must not use rayon: a worker that stole more of the crowd meanwhile would deadlock on this table.
    fn bake(&self, clip: usize) -> Option<Table> {
        let metric = self.metric.get_or_init(|| (self.make_metric)(&self.model));
        let max_bytes = MAX_CLIP_BYTES.min(MAX_RIG_BYTES - self.bytes());
        let table = Table::bake(&self.layout, metric, self.model.rest_pose(), &self.model.clips()[clip], max_bytes)?;
        // Another thread may have used up the budget meanwhile.
        let add = |bytes: usize| Some(bytes + table.bytes()).filter(|&sum| sum <= MAX_RIG_BYTES);
        self.bytes.fetch_update(Relaxed, Relaxed, add).ok()?;
        Some(table)
    }
}

fn is_long(clip: &Clip) -> bool {
    let nodes =
        clip.nodes.iter().flat_map(|tracks| [tracks.translation.len(), tracks.rotation.len(), tracks.scale.len()]);
    nodes.chain(clip.morphs.iter().map(|track| track.weight.len())).any(|keys| keys > LONG_CLIP_KEYS)
}
