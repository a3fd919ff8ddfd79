//! A composed stage, whose prims are read within the memory budget.
//!
//! What cannot be read becomes a finding and counts as absent. So does everything once a limit has been passed,
//! which [`Stage::check`] then reports.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::rc::Rc;

use openusd::sdf::{self, Value};
use openusd::{pcp, usd};

use super::timeline::Timeline;
use super::value_clips::{self, ValueClips};
use super::values::Numbers;
use crate::import::usd::layers::Files;
use crate::model::{Code, ModelError, limits};

pub(super) const MAX_DEPTH: usize = 256;
/// Roughly the memory of a prim, and what `openusd` keeps for each of its arcs and for each ancestor of those.
const PRIM_BYTES: usize = 512;
const ARC_BYTES: usize = 2048;
const ANCESTOR_BYTES: usize = 256;

pub(super) struct Stage {
    usd: usd::Stage,
    pub files: Rc<Files>,
    pub timeline: Timeline,
    prims: RefCell<HashMap<sdf::Path, Option<Rc<PrimData>>>>,
    passed_limit: OnceCell<ModelError>,
}

pub(super) struct PrimData {
    pub handle: usd::Prim,
    pub type_name: String,
    pub properties: BTreeSet<String>,
    pub clips: ValueClips,
    pub parent: Option<Rc<PrimData>>,
}

impl Stage {
    pub fn new(usd: usd::Stage, files: Rc<Files>) -> Self {
        // Older files give their range as frames.
        let time = |keys: [&str; 2]| {
            let stated = keys.into_iter().find_map(|key| Numbers::new(&usd.stage_metadata(key).ok()??));
            stated.map_or(0.0, |time| time.scalar(0))
        };
        let [start, end] = [["startTimeCode", "startFrame"], ["endTimeCode", "endFrame"]].map(time);
        let rate = usd.time_codes_per_second();
        let mut timeline = Timeline { start, end: Some(end).filter(|&end| end > start), codes_per_second: rate };
        if !(rate > 0.0 && [start, end, rate].iter().all(|number| number.is_finite())) {
            let stated = format!("{start} to {end} at {rate} a second");
            files.faults.warn(Code::InvalidTiming, "its time codes are unusable, and play at 24 a second", &stated);
            timeline = Timeline { start: 0.0, end: None, codes_per_second: 24.0 };
        }
        Self { usd, files, timeline, prims: RefCell::default(), passed_limit: OnceCell::new() }
    }

    pub fn usd(&self) -> &usd::Stage {
        &self.usd
    }

    /// Fails if anything was left unread because of a limit.
    pub fn check(&self) -> Result<(), ModelError> {
        self.passed_limit.get().cloned().map_or(Ok(()), Err)
    }

    pub fn reserve(&self, count: usize, size: usize) -> Result<(), ModelError> {
        self.check()?;
        self.files.budget.reserve(count, size)
    }

    pub fn metadata(&self, key: &str) -> Option<Value> {
        self.ok(self.usd.stage_metadata(key), &key)?
    }

    /// Composed when first asked for. None if the prim does not exist or is not active.
    pub fn prim_data(&self, path: &sdf::Path) -> Option<Rc<PrimData>> {
        let known = self.prims.borrow().get(path).cloned();
        known.unwrap_or_else(|| {
            let data = self.compose(path).map(Rc::new);
            self.prims.borrow_mut().insert(path.clone(), data.clone());
            data
        })
    }

    fn compose(&self, path: &sdf::Path) -> Option<PrimData> {
        let handle = self.usd.prim(path.clone());
        if path.is_abs_root() {
            let (type_name, properties, clips) = Default::default();
            return Some(PrimData { handle, type_name, properties, clips, parent: None });
        }
        self.within(limits::check("or more levels of prims", path.as_str().matches('/').count(), MAX_DEPTH))?;
        let parent = self.prim_data(&path.parent().filter(|parent| parent.as_str().len() < path.as_str().len())?)?;
        self.within(self.reserve(1, PRIM_BYTES + path.as_str().len()))?;
        let indexed = self.usd.indexed_count();
        let index = self.ok(handle.prim_index().graph(), path)?;
        // Instances share the indices of their prototype.
        if self.usd.indexed_count() > indexed {
            let depth = path.prim_element_count();
            self.within(self.reserve(index.all_nodes().count(), ARC_BYTES + depth * ANCESTOR_BYTES))?;
        }
        if index.all_nodes().any(|node| is_dangling_reference(&index, node)) {
            self.files.faults.warn(Code::SkippedData, "a reference names a prim that does not exist", path.as_str());
        }
        if !self.ok(handle.is_valid(), path)? || !self.ok(handle.is_active(), path)? {
            return None;
        }
        let mut properties: BTreeSet<String> =
            self.ok(handle.property_names(), path)?.into_iter().map(Into::into).collect();
        self.within(self.reserve(1, properties.iter().map(|name| size_of::<String>() + name.len()).sum()))?;
        let type_name: String = self.ok(handle.type_name(), path)?.unwrap_or_default().into();
        let clips = parent.clips.with(&handle);
        if clips.apply {
            self.declare_clip_attributes(&handle, &type_name, &mut properties)?;
        }
        Some(PrimData { handle, type_name, properties, clips, parent: Some(parent) })
    }

    /// `openusd` looks in value clips only for an attribute that a layer declares, so the root layer in memory does.
    fn declare_clip_attributes(&self, prim: &usd::Prim, type_name: &str, known: &mut BTreeSet<String>) -> Option<()> {
        let is_in_instance = self.ok(prim.is_instance_proxy(), prim.path())?;
        for &(name, value_type) in value_clips::moving_attributes(type_name) {
            if known.contains(name) {
                continue;
            }
            self.within(self.reserve(1, PRIM_BYTES + prim.path().as_str().len()))?;
            let declared = if is_in_instance { None } else { prim.create_attribute(name, value_type).ok() };
            if let Some(attribute) = declared {
                if self.ok(attribute.time_sample_times(), attribute.path()).is_some_and(|times| !times.is_empty()) {
                    known.insert(name.into());
                }
            } else if ["translations", "rotations", "points", "positions"].contains(&name) {
                let kind = "value clips are not read for an attribute that an instance does not declare";
                self.files.faults.warn(Code::UnsupportedFeature, kind, &format!("{}.{name}", prim.path()));
            }
        }
        Some(())
    }

    /// None if a limit is passed, which [`check`](Self::check) reports from then on.
    pub fn within(&self, limit: Result<(), ModelError>) -> Option<()> {
        limit.map_err(|error| self.passed_limit.get_or_init(|| error)).ok()
    }

    /// None, with a finding that names `subject`, for an error of `openusd`.
    pub fn ok<T>(&self, result: Result<T, impl Display>, subject: &dyn Display) -> Option<T> {
        let kind = "a prim or a value cannot be read, and is left out";
        result.inspect_err(|_| self.files.faults.warn(Code::InconsistentData, kind, &subject.to_string())).ok()
    }
}

/// Whether it is a reference of the prim itself, and not of an ancestor, that brings nothing.
fn is_dangling_reference(index: &pcp::PrimIndex, node: &pcp::Node) -> bool {
    let is_own = |parent| index.node(parent).path().prim_element_count() == usize::from(node.namespace_depth());
    let is_empty = !node.has_specs() && node.children().is_empty();
    node.arc() == pcp::ArcType::Reference && is_empty && node.parent().is_some_and(is_own)
}
