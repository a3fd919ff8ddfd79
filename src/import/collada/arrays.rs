//! Reads the `<source>` of an `<input>` through its accessor.

use std::rc::Rc;

use super::document::Document;
use super::xml::Element;
use crate::import::ReadError;

const NUMBER_ARRAYS: [&str; 2] = ["float_array", "int_array"];
const NAME_ARRAYS: [&str; 3] = ["Name_array", "IDREF_array", "SIDREF_array"];

/// The `<input>` of `parent` with this semantic.
pub(super) fn input<'a>(parent: Element<'a>, semantic: &str) -> Option<Element<'a>> {
    parent.children("input").find(|input| input.attribute("semantic") == Some(semantic))
}

pub(super) fn required_input<'a>(parent: Element<'a>, semantic: &str) -> Result<Element<'a>, ReadError> {
    input(parent, semantic).ok_or_else(|| parent.error(format_args!("has no {semantic} input")))
}

/// The `<source>` that an input names, and the array that holds its values.
fn source<'a>(document: &Document<'a>, input: Element<'a>, tags: &[&str]) -> Result<[Element<'a>; 2], ReadError> {
    let url = input.label(&["source"]);
    // Some exporters repeat ids from one mesh or animation to the next.
    let owner = input.parent().and_then(Element::parent);
    let is_in_owner = |source: &Element| source.parent().map(Element::index) == owner.map(Element::index);
    let first = document.get(url, &["source"]);
    let own = || owner?.children("source").find(|source| source.attribute("id") == url.strip_prefix('#'));
    let source = first.filter(is_in_owner).or_else(own).or(first);
    let source = source.ok_or_else(|| input.error(format_args!("names {url:?}, which is no <source> in the file")))?;
    let shared = || document.get(source.find("accessor")?.attribute("source")?, tags);
    let array = source.all_children().find(|child| tags.contains(&child.tag())).or_else(shared);
    Ok([source, array.ok_or_else(|| source.error(format_args!("has no <{}>", tags[0])))?])
}

pub(super) fn names<'a>(document: &Document<'a>, input: Element<'a>) -> Result<Vec<&'a str>, ReadError> {
    let [_, array] = source(document, input, &NAME_ARRAYS)?;
    document.reserve(array.text().len(), 8)?;
    Ok(array.text().split_ascii_whitespace().collect())
}

/// Rows of numbers.
pub(super) struct Table<'a> {
    pub source: Element<'a>,
    pub array: Element<'a>,
    numbers: Rc<[f32]>,
    offset: usize,
    stride: usize,
    /// Where in a row each value is that the accessor gives a name.
    columns: Vec<usize>,
}

impl<'a> Table<'a> {
    pub fn read(document: &Document<'a>, input: Element<'a>) -> Result<Self, ReadError> {
        let [source, array] = source(document, input, &NUMBER_ARRAYS)?;
        let accessor = source.find("accessor").unwrap_or(source);
        let stride = accessor.count("stride").unwrap_or(1).max(1);
        let is_named: Vec<bool> = accessor.children("param").map(|param| param.attribute("name").is_some()).collect();
        let skips_some = is_named.contains(&true) && is_named.contains(&false);
        let columns = (0..stride).filter(|&column| !skips_some || is_named.get(column) != Some(&false));
        let columns = columns.take(4).collect();
        let offset = accessor.count("offset").unwrap_or(0);
        Ok(Self { source, array, numbers: document.numbers(array)?, offset, stride, columns })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.values().len() / self.stride
    }

    /// Every row, end to end.
    pub fn values(&self) -> &[f32] {
        self.numbers.get(self.offset..).unwrap_or_default()
    }

    /// The first values of a row. Those that it lacks are taken from `vector`.
    pub fn row<const N: usize>(&self, index: usize, mut vector: [f32; N]) -> Result<[f32; N], ReadError> {
        if index >= self.len() {
            return Err(self.array.error(format_args!(
                "has {} items, and item {} is used",
                self.len(),
                index as isize
            )));
        }
        for (value, column) in vector.iter_mut().zip(&self.columns) {
            *value = self.values()[index * self.stride + column];
        }
        Ok(vector)
    }
}
