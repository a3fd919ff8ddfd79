//! Reads the keys of a TOML table one by one, and names the line of whatever is wrong.

use std::fmt::Display;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::app::error::{Error, Result};
use crate::app::model_source::{Located, error_in_line};
use crate::app::value_parsers::Parsed;

/// A key, and its value.
pub type Pair<T> = (String, Located<T>);

/// The file that tables are in.
pub struct Lines<'a> {
    path: &'a Path,
    /// The offset of each line's end.
    ends: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(path: &'a Path, text: &str) -> Self {
        Self { path, ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.ends.partition_point(|&end| end < offset) + 1
    }

    pub fn error(&self, line: usize, cause: impl Display) -> Error {
        error_in_line(self.path, line, cause)
    }
}

pub struct Table<'a> {
    lines: &'a Lines<'a>,
    /// None if the file leaves the table out.
    entries: Option<&'a DeTable<'a>>,
    /// As its header has it; empty for the top level.
    name: String,
    pub line: usize,
}

impl<'a> Table<'a> {
    pub fn top(lines: &'a Lines, entries: &'a DeTable<'a>) -> Self {
        Self { lines, entries: Some(entries), name: String::new(), line: 1 }
    }

    /// Fails at the first key that is not among `known`, which has spaces between them.
    pub fn allow_only(&self, known: &str) -> Result<()> {
        let keys = self.entries.into_iter().flat_map(|entries| entries.keys());
        let unknown = keys.filter(|key| known.split(' ').all(|own| own != key.get_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
        let place = if self.name.is_empty() { "at the top".into() } else { format!("in [{}]", self.name) };
        let cause = format!("there is no key {:?} {place}; the keys are: {}", key.get_ref(), known.replace(' ', ", "));
        Err(self.lines.error(self.lines.line_at(key.span().start), cause))
    }

    pub fn get<T>(&self, key: &str, parse: impl Fn(&DeValue) -> Parsed<T>) -> Result<Option<T>> {
        Ok(self.located(key, parse)?.map(|located| located.value))
    }

    /// Leaves `target` as it is if the key is left out.
    pub fn set<T>(&self, key: &str, parse: impl Fn(&DeValue) -> Parsed<T>, target: &mut T) -> Result<()> {
        self.get(key, parse)?.into_iter().for_each(|value| *target = value);
        Ok(())
    }

    pub fn located<T>(&self, key: &str, parse: impl Fn(&DeValue) -> Parsed<T>) -> Result<Option<Located<T>>> {
        self.value(key).map(|value| self.parse(key, value, &parse)).transpose()
    }

    pub fn required<T>(&self, key: &str, parse: impl Fn(&DeValue) -> Parsed<T>) -> Result<Located<T>> {
        self.located(key, parse)?.ok_or_else(|| self.error(key, format_args!("[{}] needs `{key}`", self.name)))
    }

    /// The items of an array, or a single value as the only one.
    pub fn list<T>(&self, key: &str, parse: impl Fn(&DeValue) -> Parsed<T>) -> Result<Vec<Located<T>>> {
        self.items(key).iter().map(|value| self.parse(key, value, &parse)).collect()
    }

    /// The names and the values of a table with any keys, in the file's order. None if the value is no table.
    pub fn pairs<T>(&self, key: &str, parse: impl Fn(&DeValue) -> Parsed<T>) -> Option<Result<Vec<Pair<T>>>> {
        let mut entries: Vec<_> = self.value(key)?.get_ref().as_table()?.iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        let pair = |name: &str, value| Ok((name.into(), self.parse(name, value, &parse)?));
        Some(entries.into_iter().map(|(name, value)| pair(name.get_ref(), value)).collect())
    }

    /// An empty one if it is left out.
    pub fn table(&self, key: &str, known: &str) -> Result<Self> {
        let absent = || Ok(Self { entries: None, name: key.into(), ..*self });
        self.value(key).map_or_else(absent, |value| self.inner(key, value, known, ["[", "]"]))
    }

    /// Those of an array of tables.
    pub fn tables(&self, key: &str, known: &str, most: usize) -> Result<Vec<Self>> {
        if let Some(extra) = self.items(key).get(most) {
            let cause = format!("there may be at most {most} of [[{key}]]");
            return Err(self.lines.error(self.lines.line_at(extra.span().start), cause));
        }
        self.items(key).iter().map(|value| self.inner(key, value, known, ["[[", "]]"])).collect()
    }

    pub fn has(&self, key: &str) -> bool {
        self.value(key).is_some()
    }

    /// Fails if both keys are given.
    pub fn exclude(&self, first: &str, second: &str) -> Result<()> {
        if self.has(first) && self.has(second) {
            return Err(self.error(second, format_args!("`{second}` cannot be given with `{first}`")));
        }
        Ok(())
    }

    /// In the line of this key, or else in the table's first.
    pub fn error(&self, key: &str, cause: impl Display) -> Error {
        self.lines.error(self.value(key).map_or(self.line, |value| self.lines.line_at(value.span().start)), cause)
    }

    fn value(&self, key: &str) -> Option<&'a Spanned<DeValue<'a>>> {
        self.entries?.get(key)
    }

    fn items(&self, key: &str) -> &'a [Spanned<DeValue<'a>>] {
        let Some(value) = self.value(key) else { return &[] };
        value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
    }

    fn parse<T>(
        &self,
        key: &str,
        value: &Spanned<DeValue>,
        parse: impl Fn(&DeValue) -> Parsed<T>,
    ) -> Result<Located<T>> {
        let line = self.lines.line_at(value.span().start);
        let value = parse(value.get_ref()).map_err(|cause| self.lines.error(line, format_args!("`{key}`: {cause}")))?;
        Ok(Located { value, line })
    }

    fn inner(&self, key: &str, value: &'a Spanned<DeValue>, known: &str, [open, close]: [&str; 2]) -> Result<Self> {
        let line = self.lines.line_at(value.span().start);
        let name = if self.name.is_empty() { key.into() } else { format!("{}.{key}", self.name) };
        let wrong = || self.lines.error(line, format_args!("`{key}`: expected a table, as under {open}{name}{close}"));
        let table =
            Self { lines: self.lines, entries: Some(value.get_ref().as_table().ok_or_else(wrong)?), name, line };
        table.allow_only(known)?;
        Ok(table)
    }
}
