//! The values of a prim's attributes over time, from its layers and its value clips.

use openusd::sdf::{self, FieldKey, Value};
use openusd::usd;

use super::prim::Prim;
use super::value_clips;
use super::values::{Numbers, Samples};
use crate::model::Code;

/// A value clip is asked this long after a sample's time, which rounding could otherwise put before the sample.
const JUST_AFTER: f64 = 1e-7;

impl Prim<'_> {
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

    fn resolve(&self, attribute: &usd::Attribute) -> Result<Vec<(f64, Value)>, Box<dyn std::error::Error>> {
        let times = attribute.time_sample_times()?;
        let in_layers = if times.is_empty() { None } else { attribute.time_samples()? };
        if times.is_empty() || in_layers.is_some() && self.has_stronger_default(attribute)? {
            return Ok(Vec::from_iter(attribute.get()?.map(|value| (self.stage.timeline.start, value))));
        }
        if let Some(samples) = in_layers.filter(|samples| !self.value_clips().apply && samples.len() == times.len()) {
            return Ok(samples);
        }
        let at = |time| attribute.get_at(usd::TimeCode::from(sdf::TimeCode(time)));
        let mut samples: Vec<(f64, Value)> = Vec::new();
        for time in times {
            let value = at(time + JUST_AFTER)?.unwrap_or(Value::ValueBlock);
            let end = self.stage.timeline.just_before(time);
            let may_jump = self.value_clips().jump && samples.last().is_some_and(|last| last.0 < end);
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
            let layer = self.stage.usd().layer(&layer)?;
            [FieldKey::TimeSamples, FieldKey::Default]
                .into_iter()
                .find(|key| layer.data().has_field(&path, key.as_str()))
        });
        Ok(matches!(strongest, Some(FieldKey::Default)))
    }
}
