//! The prims of a composed stage and their attributes, read within the memory budget.
//!
//! What cannot be read becomes a finding and counts as absent. So does everything once a limit has been passed,
//! which [`Stage::check`] then reports.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::iter::successors;
use std::rc::Rc;

use openusd::sdf::{self, FieldKey, Value};
use openusd::{pcp, usd};

use super::timeline::Timeline;
use super::value_clips::{self, ValueClips};
use super::values::{Numbers, Samples};
use crate::import::usd::layers::Files;
use crate::model::{Code, ModelError, limits};

pub(super) const MAX_DEPTH: usize = 256;
/// Roughly the memory of a prim, and what `openusd` keeps for each of its arcs and for each ancestor of those.
const PRIM_BYTES: usize = 512;
const ARC_BYTES: usize = 2048;
const ANCESTOR_BYTES: usize = 256;
/// A value clip is asked this long after a sample's time, which rounding could otherwise put before the sample.
const JUST_AFTER: f64 = 1e-7;

pub(super) struct Stage {
    usd: usd::Stage,
    pub files: Rc<Files>,
    pub timeline: Timeline,
    prims: RefCell<HashMap<sdf::Path, Option<Rc<PrimData>>>>,
    passed_limit: OnceCell<ModelError>,
}

/// An active prim.
#[derive(Clone)]
pub(super) struct Prim<'a> {
    pub stage: &'a Stage,
    data: Rc<PrimData>,
}

struct PrimData {
    handle: usd::Prim,
    type_name: String,
    properties: BTreeSet<String>,
    clips: ValueClips,
    parent: Option<Rc<PrimData>>,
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

    /// The prim that is the parent of the topmost ones.
    pub fn root(&self) -> Option<Prim<'_>> {
        self.prim(&sdf::Path::abs_root())
    }

    pub fn prim(&self, path: &sdf::Path) -> Option<Prim<'_>> {
        let known = self.prims.borrow().get(path).cloned();
        let data = known.unwrap_or_else(|| {
            let data = self.compose(path).map(Rc::new);
            self.prims.borrow_mut().insert(path.clone(), data.clone());
            data
        });
        Some(Prim { stage: self, data: data? })
    }

    fn compose(&self, path: &sdf::Path) -> Option<PrimData> {
        let handle = self.usd.prim(path.clone());
        if path.is_abs_root() {
            let (type_name, properties, clips) = Default::default();
            return Some(PrimData { handle, type_name, properties, clips, parent: None });
        }
        self.within(limits::check("or more levels of prims", path.as_str().matches('/').count(), MAX_DEPTH))?;
        let parent = self.prim(&path.parent().filter(|parent| parent.as_str().len() < path.as_str().len())?)?;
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
        let clips = parent.data.clips.with(&handle);
        if clips.apply {
            self.declare_clip_attributes(&handle, &type_name, &mut properties)?;
        }
        Some(PrimData { handle, type_name, properties, clips, parent: Some(parent.data) })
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

    fn within(&self, limit: Result<(), ModelError>) -> Option<()> {
        limit.map_err(|error| self.passed_limit.get_or_init(|| error)).ok()
    }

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

impl<'a> Prim<'a> {
    pub fn path(&self) -> &sdf::Path {
        self.data.handle.path()
    }

    pub fn name(&self) -> &str {
        self.path().name().unwrap_or_default()
    }

    /// Empty for a prim without a type.
    pub fn type_name(&self) -> &str {
        &self.data.type_name
    }

    pub fn warn(&self, code: Code, kind: &'static str) {
        self.stage.files.faults.warn(code, kind, self.path().as_str());
    }

    pub fn parent(&self) -> Option<Self> {
        Some(Self { stage: self.stage, data: self.data.parent.clone()? })
    }

    /// Itself first.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<'a> {
        successors(Some(self.clone()), Self::parent)
    }

    /// Those that are defined, and are no classes.
    pub fn children(&self) -> Vec<Self> {
        let handles = self.stage.ok(self.data.handle.children(), self.path()).unwrap_or_default();
        let children = handles.iter().filter_map(|child| self.stage.prim(child.path()));
        let is_defined = |child: &Self| matches!(child.data.handle.specifier(), Ok(Some(sdf::Specifier::Def)));
        children
            .filter(|child| child.parent().is_some_and(|parent| parent.path() == self.path()) && is_defined(child))
            .collect()
    }

    /// The names of its attributes and relationships, sorted.
    pub fn properties(&self) -> impl Iterator<Item = &str> {
        self.data.properties.iter().map(String::as_str)
    }

    pub fn has(&self, property: &str) -> bool {
        self.data.properties.contains(property)
    }

    /// The first answer from itself or an ancestor.
    pub fn inherited<T>(&self, read: impl Fn(&Self) -> Option<T>) -> Option<T> {
        self.ancestors().find_map(|prim| read(&prim))
    }

    /// None if the relationship has no opinion, which differs from an empty list.
    pub fn targets(&self, name: &str) -> Option<Vec<sdf::Path>> {
        let relationship = self.has(name).then(|| self.data.handle.relationship(name))?;
        self.stage.ok(relationship.has_authored_targets(), relationship.path()).filter(|&yes| yes)?;
        self.stage.ok(relationship.forwarded_targets(), relationship.path())
    }

    /// The targets as they are authored, which may be properties.
    pub fn direct_targets(&self, name: &str) -> Vec<sdf::Path> {
        self.stage.ok(self.data.handle.relationship(name).targets(), self.path()).unwrap_or_default()
    }

    pub fn connection(&self, name: &str) -> Option<sdf::Path> {
        self.stage.ok(self.attribute(name)?.connections(), self.path())?.into_iter().next()
    }

    /// Of an attribute or a relationship.
    pub fn metadata(&self, property: &str, key: &str) -> Option<Value> {
        self.stage.ok(self.attribute(property)?.get_metadata(key), self.path())?
    }

    /// What each layer says for these keys of the prim's own metadata, weakest layer first.
    pub fn opinions<'k>(&self, keys: &[&'k str]) -> Vec<(&'k str, Value)> {
        let specs = self.stage.ok(self.data.handle.prim_stack(), self.path()).unwrap_or_default();
        let opinion = |layer: &str, path: &sdf::Path, key: &'k str| {
            let layer = self.stage.usd.layer(layer)?;
            let value = self.stage.ok(layer.data().try_field(path, key), path)??.into_owned();
            Some((key, value))
        };
        let mut opinions = Vec::new();
        for (layer, path) in specs.iter().rev() {
            opinions.extend(keys.iter().filter_map(|&key| opinion(layer, path, key)));
        }
        opinions
    }

    /// The time samples in order, with a blocked one as it is; or else the default value, at the start.
    pub fn raw_samples(&self, name: &str) -> Vec<(f64, Value)> {
        let Some(attribute) = self.attribute(name) else { return Vec::new() };
        let samples = self.stage.ok(self.resolve(&attribute), attribute.path());
        let mut samples = samples.filter(|_| self.stage.check().is_ok()).unwrap_or_default();
        samples.retain(|sample| sample.0.is_finite());
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        if !matches!(attribute.get_metadata::<Value>("spline"), Ok(None)) {
            self.warn(Code::UnsupportedFeature, "animation splines are not evaluated");
        }
        samples
    }

    /// Through blocked samples, the value before them is held.
    pub fn samples(&self, name: &str) -> Option<Samples> {
        let mut samples: Vec<(f64, Numbers)> = Vec::new();
        let mut is_blocked = false;
        for (time, value) in self.raw_samples(name) {
            let Some(numbers) = Numbers::new(&value) else {
                is_blocked = true;
                continue;
            };
            let end = self.stage.timeline.just_before(time);
            let held = samples.last().filter(|last| is_blocked && last.0 < end).map(|last| (end, last.1.clone()));
            for sample in held.into_iter().chain([(time, numbers)]) {
                self.stage.within(self.stage.reserve(sample.1.flat.len() + 8, size_of::<f32>()))?;
                samples.push(sample);
            }
            is_blocked = false;
        }
        Samples::new(samples)
    }

    /// The value at the start, of an attribute whose animation cannot be played.
    pub fn numbers(&self, name: &str) -> Option<Numbers> {
        let samples = self.samples(name)?;
        if samples.is_animated() {
            let kind = "an animated attribute keeps the value that it starts with";
            self.stage.files.faults.warn(Code::UnsupportedFeature, kind, &format!("{}.{name}", self.path()));
        }
        Some(samples.at(self.stage.timeline.start))
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        Some(*self.numbers(name)?.flat.first()? as f32)
    }

    /// The first value of an attribute that is not numeric.
    pub fn value(&self, name: &str) -> Option<Value> {
        self.raw_samples(name).into_iter().next().map(|sample| sample.1)
    }

    /// A token or a string.
    pub fn text(&self, name: &str) -> Option<String> {
        self.value(name)?.as_str().map(Into::into)
    }

    pub fn texts(&self, name: &str) -> Option<Vec<String>> {
        let texts: Vec<String> = match self.value(name)? {
            Value::TokenVec(tokens) => tokens.into_iter().map(Into::into).collect(),
            Value::StringVec(strings) => strings,
            _ => return None,
        };
        self.stage.within(self.stage.reserve(1, texts.iter().map(|text| size_of::<String>() + text.len()).sum()))?;
        Some(texts)
    }

    fn attribute(&self, name: &str) -> Option<usd::Attribute> {
        (self.has(name) && self.stage.check().is_ok()).then(|| self.data.handle.attribute(name))
    }

    fn resolve(&self, attribute: &usd::Attribute) -> Result<Vec<(f64, Value)>, Box<dyn std::error::Error>> {
        let times = attribute.time_sample_times()?;
        let in_layers = if times.is_empty() { None } else { attribute.time_samples()? };
        if times.is_empty() || in_layers.is_some() && self.has_stronger_default(attribute)? {
            return Ok(Vec::from_iter(attribute.get()?.map(|value| (self.stage.timeline.start, value))));
        }
        if let Some(samples) = in_layers.filter(|samples| !self.data.clips.apply && samples.len() == times.len()) {
            return Ok(samples);
        }
        let at = |time| attribute.get_at(usd::TimeCode::from(sdf::TimeCode(time)));
        let mut samples: Vec<(f64, Value)> = Vec::new();
        for time in times {
            let value = at(time + JUST_AFTER)?.unwrap_or(Value::ValueBlock);
            let end = self.stage.timeline.just_before(time);
            let may_jump = self.data.clips.jump && samples.last().is_some_and(|last| last.0 < end);
            let before = if may_jump { at(time - JUST_AFTER)? } else { None };
            let before = before.filter(|before| value_clips::is_jump(before, &value)).map(|before| (end, before));
            for sample in before.into_iter().chain([(time, value)]) {
                // Clips may repeat one large value any number of times.
                let size = Numbers::new(&sample.1).map_or(0, |numbers| numbers.flat.len());
                if self.stage.within(self.stage.reserve(size + 8, size_of::<f32>())).is_none() {
                    return Ok(samples);
                }
                samples.push(sample);
            }
        }
        Ok(samples)
    }

    /// `openusd` lets a weaker layer's samples win over a stronger one's default value. Pixar's library does not.
    fn has_stronger_default(&self, attribute: &usd::Attribute) -> Result<bool, Box<dyn std::error::Error>> {
        let strongest = attribute.property_stack()?.into_iter().find_map(|(layer, path)| {
            let layer = self.stage.usd.layer(&layer)?;
            [FieldKey::TimeSamples, FieldKey::Default]
                .into_iter()
                .find(|key| layer.data().has_field(&path, key.as_str()))
        });
        Ok(matches!(strongest, Some(FieldKey::Default)))
    }
}
