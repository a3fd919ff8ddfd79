//! Reads single values of VRM's JSON, and notes those that are faulty.

use glam::Vec3;
use serde_json::Value;

use crate::import::gltf::lookup::index_below;
use crate::model::{Code, Finding, FindingGroups, Place};

pub(super) struct Fields {
    node_count: usize,
    /// What is being read, as a finding names it.
    subject: String,
    faults: FindingGroups,
}

/// Empty if the value is no object.
pub(super) fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

impl Fields {
    pub fn new(node_count: usize) -> Self {
        Self { node_count, subject: String::new(), faults: FindingGroups::default() }
    }

    /// Names what the next faults are in.
    pub fn enter(&mut self, subject: String) {
        self.subject = subject;
    }

    pub fn fault(&mut self, message: impl std::fmt::Display) {
        self.faults.add(Code::SkippedData, || (Place::default(), format!("{}: {message}", self.subject)));
    }

    pub fn report(self, findings: &mut Vec<Finding>) {
        self.faults.report(findings);
    }

    /// What `parse` makes of a field, or `default` if that is missing or faulty.
    pub fn field<'a, T>(
        &mut self,
        owner: &'a Value,
        key: &str,
        default: T,
        parse: impl Fn(&'a Value) -> Option<T>,
    ) -> T {
        let parsed = parse(&owner[key]);
        if parsed.is_none() && !owner[key].is_null() {
            self.fault(format_args!("its {key} is not valid, so the default is used"));
        }
        parsed.unwrap_or(default)
    }

    pub fn list<'a>(&mut self, owner: &'a Value, key: &str) -> &'a [Value] {
        self.field(owner, key, &[], |value| value.as_array().map(Vec::as_slice))
    }

    pub fn flag(&mut self, owner: &Value, key: &str) -> bool {
        self.field(owner, key, false, Value::as_bool)
    }

    pub fn number(&mut self, owner: &Value, key: &str, default: f32) -> f32 {
        self.field(owner, key, default, finite)
    }

    /// A number from 0 to 1.
    pub fn fraction(&mut self, owner: &Value, key: &str, default: f32) -> f32 {
        let number = self.number(owner, key, default);
        if !(0.0..=1.0).contains(&number) {
            self.fault(format_args!("its {key} of {number} is brought into the range from 0 to 1"));
        }
        number.clamp(0.0, 1.0)
    }

    /// A list of three numbers, or the object that version 0.x has in its place.
    pub fn vector(&mut self, owner: &Value, key: &str, default: Vec3) -> Vec3 {
        self.field(owner, key, default, |value| {
            let [x, y, z] = match value {
                Value::Array(numbers) => numbers.as_array()?.each_ref().map(finite),
                Value::Object(axes) => ["x", "y", "z"].map(|axis| axes.get(axis).map_or(Some(0.0), finite)),
                _ => return None,
            };
            Some(Vec3::new(x?, y?, z?))
        })
    }

    /// An index into a list of `count` things, which `what` names.
    pub fn index(&mut self, value: &Value, count: usize, what: &str) -> Option<usize> {
        let index = index_below(value, count);
        match value {
            _ if index.is_some() => {}
            Value::Number(number) => self.fault(format_args!("{what} {number} does not exist, and is left out")),
            _ => self.fault(format_args!("it lacks the index of a {what}, which is left out")),
        }
        index
    }

    pub fn node(&mut self, value: &Value) -> Option<usize> {
        self.index(value, self.node_count, "node")
    }

    /// Exporters write -1 for no node.
    pub fn optional_node(&mut self, value: &Value) -> Option<usize> {
        if value.is_null() || value.as_f64() == Some(-1.0) { None } else { self.node(value) }
    }
}

fn finite(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}
