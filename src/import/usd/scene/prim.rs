//! A prim of a stage: its place in the hierarchy, its relationships and its metadata.

use std::iter::successors;
use std::rc::Rc;

use openusd::sdf::{self, Value};
use openusd::usd;

use super::stage::{PrimData, Stage};
use super::value_clips::ValueClips;
use crate::model::Code;

/// An active prim.
#[derive(Clone)]
pub(super) struct Prim<'a> {
    pub stage: &'a Stage,
    data: Rc<PrimData>,
}

impl Stage {
    /// The prim that is the parent of the topmost ones.
    pub fn root(&self) -> Option<Prim<'_>> {
        self.prim(&sdf::Path::abs_root())
    }

    pub fn prim(&self, path: &sdf::Path) -> Option<Prim<'_>> {
        Some(Prim { stage: self, data: self.prim_data(path)? })
    }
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
            let layer = self.stage.usd().layer(layer)?;
            let value = self.stage.ok(layer.data().try_field(path, key), path)??.into_owned();
            Some((key, value))
        };
        let mut opinions = Vec::new();
        for (layer, path) in specs.iter().rev() {
            opinions.extend(keys.iter().filter_map(|&key| opinion(layer, path, key)));
        }
        opinions
    }

    /// None once a limit has been passed.
    pub fn attribute(&self, name: &str) -> Option<usd::Attribute> {
        (self.has(name) && self.stage.check().is_ok()).then(|| self.data.handle.attribute(name))
    }

    pub fn value_clips(&self) -> ValueClips {
        self.data.clips
    }
}
