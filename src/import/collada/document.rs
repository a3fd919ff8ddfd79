//! A Collada document as it is read: its elements by id, its budget of memory, and its findings.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use percent_encoding::percent_decode_str;

use super::xml::{Element, Tree};
use crate::import::ReadError;
use crate::import::faults::Faults;
use crate::model::memory::MemoryBudget;
use crate::model::{Code, Finding};

pub(super) struct Document<'a> {
    pub root: Element<'a>,
    /// By id and tag, since exporters give one id to things of different kinds.
    by_id: HashMap<(&'a str, &'a str), Element<'a>>,
    /// The arrays that have been parsed, by element.
    numbers: RefCell<HashMap<usize, Rc<[f32]>>>,
    budget: &'a MemoryBudget,
    faults: Faults,
}

impl<'a> Document<'a> {
    pub fn new(tree: &'a Tree<'a>, budget: &'a MemoryBudget) -> Result<Self, ReadError> {
        let root = tree.root();
        if root.tag() != "COLLADA" {
            return Err(root.error("stands where <COLLADA> should"));
        }
        let mut by_id = HashMap::new();
        for element in root.subtree() {
            if let Some(id) = element.attribute("id") {
                by_id.entry((id, element.tag())).or_insert(element);
            }
        }
        Ok(Self { root, by_id, numbers: RefCell::default(), budget, faults: Faults::default() })
    }

    /// The items of every library with this tag.
    pub fn library(&self, library: &'static str, item: &'static str) -> impl Iterator<Item = Element<'a>> + use<'a> {
        self.root.children(library).flat_map(move |library| library.children(item))
    }

    /// The element that a URL or a bare id names, if it has one of these tags.
    pub fn get(&self, url: &str, tags: &[&str]) -> Option<Element<'a>> {
        let find = |id: &str| tags.iter().find_map(|&tag| self.by_id.get(&(id, tag)).copied());
        let id = url.strip_prefix('#').unwrap_or(url);
        find(id).or_else(|| find(&percent_decode_str(id).decode_utf8_lossy()))
    }

    /// The element that an attribute of `from` names. If there is none, that is a finding.
    pub fn follow(&self, from: Element, attribute: &str, tags: &[&str]) -> Option<Element<'a>> {
        let url = from.label(&[attribute]);
        let target = self.get(url, tags);
        if target.is_none() && url.find('#').is_some_and(|hash| hash > 0) {
            self.warn(Code::UnsupportedFeature, "parts in other files are not read", url);
        } else if target.is_none() {
            self.warn(Code::InconsistentData, "the file names a part that it does not hold", url);
        }
        target
    }

    /// The numbers of an array, parsed once.
    pub fn numbers(&self, array: Element) -> Result<Rc<[f32]>, ReadError> {
        if let Some(numbers) = self.numbers.borrow().get(&array.index()) {
            return Ok(numbers.clone());
        }
        let numbers: Rc<[f32]> = array.numbers()?.into();
        self.numbers.borrow_mut().insert(array.index(), numbers.clone());
        Ok(numbers)
    }

    /// Counts memory that is about to be filled. Instancing lets a small file ask for any amount.
    pub fn reserve(&self, count: usize, item_bytes: usize) -> Result<(), ReadError> {
        Ok(self.budget.reserve(count, item_bytes)?)
    }

    /// As [`Faults::warn`].
    pub fn warn(&self, code: Code, kind: &'static str, subject: &str) {
        self.faults.warn(code, kind, subject);
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.faults.take_findings()
    }
}
