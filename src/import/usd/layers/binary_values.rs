//! Checks that each value of a binary layer lies within the file, names only what exists, and fits in memory.

use std::collections::HashMap;

use super::compression::{Bytes, damaged, item};
use crate::import::ReadError;
use crate::model::memory::MemoryBudget;

const MAX_NESTING: usize = 64;
/// What a value or a string takes, besides its contents.
const VALUE_BYTES: usize = 64;

// The format's numbers for the types that are told apart here.
const INT: u8 = 3;
const UINT64: u8 = 6;
const HALF: u8 = 7;
const DOUBLE: u8 = 9;
const STRING: u8 = 10;
const TOKEN: u8 = 11;
const ASSET_PATH: u8 = 12;
const DICTIONARY: u8 = 31;
const VARIANT_SELECTIONS: u8 = 45;
const TIME_SAMPLES: u8 = 46;
const PAYLOAD: u8 = 47;
const DOUBLE_VECTOR: u8 = 48;
const TIME_CODE: u8 = 56;
const PATH_EXPRESSION: u8 = 57;

/// The length of each entry of the tables that values refer to.
pub(super) struct Tables {
    pub tokens: Vec<usize>,
    pub strings: Vec<usize>,
    pub paths: Vec<usize>,
}

/// A value as a field stores it: its type, and the value itself or where it is.
struct Representation {
    kind: u8,
    is_array: bool,
    is_inlined: bool,
    is_compressed: bool,
    payload: usize,
}

impl From<u64> for Representation {
    fn from(bits: u64) -> Self {
        let [is_array, is_inlined, is_compressed] = [63, 62, 61].map(|bit| bits >> bit & 1 == 1);
        Self { kind: (bits >> 48) as u8, is_array, is_inlined, is_compressed, payload: (bits << 16 >> 16) as usize }
    }
}

/// What a list holds.
#[derive(Clone, Copy)]
enum Element {
    Plain(usize),
    Token,
    String,
    Path,
    StringPair,
    PathPair,
    Reference,
    Payload,
}

pub(super) struct Values<'a> {
    file: &'a mut [u8],
    /// The file's minor version.
    version: u8,
    tables: Tables,
    budget: &'a MemoryBudget,
    /// The memory of each value that has been checked. Time samples and dictionaries share values.
    sizes: HashMap<u64, usize>,
    depth: usize,
}

impl<'a> Values<'a> {
    pub fn new(file: &'a mut [u8], version: u8, tables: Tables, budget: &'a MemoryBudget) -> Self {
        Self { file, version, tables, budget, sizes: HashMap::new(), depth: 0 }
    }

    pub fn check(&mut self, bits: u64) -> Result<(), ReadError> {
        let size = self.size(bits)?;
        Ok(self.budget.require(size, 1)?)
    }

    fn size(&mut self, bits: u64) -> Result<usize, ReadError> {
        if let Some(&size) = self.sizes.get(&bits) {
            return Ok(size);
        }
        if self.depth == MAX_NESTING {
            return Err(damaged(format_args!("its values are nested more than {MAX_NESTING} deep")));
        }
        let value = Representation::from(bits);
        self.respell_for_old_version(&value);
        self.depth += 1;
        let size = self.contents_size(&value)?.saturating_add(VALUE_BYTES);
        self.depth -= 1;
        self.sizes.insert(bits, size);
        Ok(size)
    }

    /// Before version 0.7, arrays have a count of four bytes and vectors one of eight. `openusd` takes sample times
    /// for an array, and arrays of strings for vectors. Only value clips would need those, so they are emptied.
    fn respell_for_old_version(&mut self, value: &Representation) {
        let is_stored = self.version < 7 && value.payload > 0 && !value.is_inlined;
        let Some(bytes) = self.file.get_mut(value.payload..).filter(|bytes| is_stored && bytes.len() >= 8) else {
            return;
        };
        let count = Bytes(bytes).unsigned(4).unwrap_or(0);
        match value.kind {
            DOUBLE_VECTOR if self.version < 5 => bytes[..8].rotate_left(4),
            DOUBLE_VECTOR if count <= (bytes.len() - 8) / 8 => bytes.copy_within(8..8 + count * 8, 4),
            STRING | ASSET_PATH if value.is_array => bytes[..8].fill(0),
            _ => {}
        }
    }

    fn contents_size(&mut self, value: &Representation) -> Result<usize, ReadError> {
        let mut position = value.payload;
        let at = &mut position;
        match value.kind {
            STRING | ASSET_PATH | PATH_EXPRESSION if value.is_array && value.payload == 0 => Ok(0),
            STRING | ASSET_PATH | PATH_EXPRESSION if value.is_array => self.list(at, Element::String),
            DOUBLE_VECTOR => self.array(value),
            ..DICTIONARY | TIME_CODE if value.is_array => self.array(value),
            STRING | TOKEN | ASSET_PATH | PATH_EXPRESSION => {
                let is_token = value.kind == TOKEN || value.kind != STRING && value.is_inlined;
                let size = if value.kind == TOKEN { 8 } else { 4 };
                let index = if value.is_inlined { value.payload as u32 as usize } else { self.unsigned(at, size)? };
                item(if is_token { &self.tables.tokens } else { &self.tables.strings }, index)
            }
            DICTIONARY if value.is_inlined => Ok(0),
            DICTIONARY => self.dictionary(at),
            TIME_SAMPLES => self.time_samples(at),
            PAYLOAD => self.element(at, Element::Payload),
            VARIANT_SELECTIONS => self.list(at, Element::StringPair),
            kind => match (list_edit_element(kind), list_element(kind)) {
                (Some(element), _) => self.list_edit(at, element),
                (_, Some(element)) => self.list(at, element),
                _ => Ok(0),
            },
        }
    }

    fn array(&mut self, value: &Representation) -> Result<usize, ReadError> {
        if value.payload == 0 {
            return Ok(0);
        }
        let mut bytes = Bytes::at(self.file, value.payload)?;
        if self.version < 5 {
            bytes.take(4, 1)?;
        }
        let count = bytes.unsigned(if self.version < 7 { 4 } else { 8 })?;
        let size = number_size(value.kind);
        let is_compressed = value.is_compressed && count >= 4;
        match value.kind {
            INT..=UINT64 if is_compressed && self.version >= 5 => drop(bytes.integers(count, size, self.budget)?),
            HALF..=DOUBLE | DOUBLE_VECTOR | TIME_CODE if is_compressed && self.version >= 6 => {
                let has_table = bytes.unsigned(1)? == usize::from(b't');
                let table_length = if has_table { bytes.unsigned(4)? } else { 0 };
                bytes.take(table_length, size)?;
                let integers = bytes.integers(count, 4, self.budget)?;
                if has_table && integers.iter().any(|&index| index.cast_unsigned() as usize >= table_length) {
                    return Err(damaged("an index is out of range"));
                }
            }
            TOKEN => {
                let token = |_| Ok(VALUE_BYTES + item(&self.tables.tokens, bytes.unsigned(4)?)?);
                return (0..count).map(token).sum();
            }
            _ => drop(bytes.take(count, size)?),
        }
        Ok(count * size)
    }

    fn unsigned(&self, at: &mut usize, size: usize) -> Result<usize, ReadError> {
        let number = Bytes::at(self.file, *at)?.unsigned(size)?;
        *at += size;
        Ok(number)
    }

    /// Moves by the distance that is stored here, past nested values.
    fn jump(&self, at: &mut usize) -> Result<(), ReadError> {
        let distance = Bytes::at(self.file, *at)?.signed(8)?;
        *at = at
            .checked_add_signed(distance as isize)
            .filter(|_| distance >= 8)
            .ok_or_else(|| damaged("an offset points backwards"))?;
        Ok(())
    }

    fn nested_value(&mut self, at: &mut usize) -> Result<usize, ReadError> {
        let bits = Bytes::at(self.file, *at)?.signed(8)?;
        *at += 8;
        self.size(bits.cast_unsigned())
    }

    /// The sum of `size_of_next` over as many items as the count at `at` says.
    fn each(
        &mut self,
        at: &mut usize,
        size_of_next: impl Fn(&mut Self, &mut usize) -> Result<usize, ReadError>,
    ) -> Result<usize, ReadError> {
        let count = self.unsigned(at, 8)?;
        (0..count).try_fold(0usize, |sum, _| {
            // Charged, so that lists which overlap cannot take for ever.
            self.budget.reserve(1, 8)?;
            Ok(sum.saturating_add(size_of_next(self, at)?).saturating_add(VALUE_BYTES))
        })
    }

    fn dictionary(&mut self, at: &mut usize) -> Result<usize, ReadError> {
        self.each(at, |values, at| {
            let key = values.element(at, Element::String)?;
            values.jump(at)?;
            Ok(values.nested_value(at)?.saturating_add(key))
        })
    }

    fn time_samples(&mut self, at: &mut usize) -> Result<usize, ReadError> {
        self.jump(at)?;
        let times = self.nested_value(at)?;
        self.jump(at)?;
        Ok(self.each(at, Self::nested_value)?.saturating_add(times))
    }

    /// A byte says which of six lists follow: explicit, added, deleted, ordered, prepended and appended.
    fn list_edit(&mut self, at: &mut usize, element: Element) -> Result<usize, ReadError> {
        let lists = (self.unsigned(at, 1)? & 0b111_1110).count_ones();
        (0..lists).try_fold(0usize, |sum, _| Ok(sum.saturating_add(self.list(at, element)?)))
    }

    fn list(&mut self, at: &mut usize, element: Element) -> Result<usize, ReadError> {
        self.each(at, |values, at| values.element(at, element))
    }

    fn element(&mut self, at: &mut usize, element: Element) -> Result<usize, ReadError> {
        const LAYER_OFFSET: Element = Element::Plain(16);
        let parts: &[Element] = match element {
            Element::Plain(size) => {
                Bytes::at(self.file, *at)?.take(1, size)?;
                *at += size;
                return Ok(size);
            }
            Element::Token => return item(&self.tables.tokens, self.unsigned(at, 4)?),
            Element::String => return item(&self.tables.strings, self.unsigned(at, 4)?),
            Element::Path => return item(&self.tables.paths, self.unsigned(at, 4)?),
            Element::StringPair => &[Element::String; 2],
            Element::PathPair => &[Element::Path; 2],
            Element::Payload if self.version < 8 => &[Element::String, Element::Path],
            Element::Payload | Element::Reference => &[Element::String, Element::Path, LAYER_OFFSET],
        };
        let size: usize = parts.iter().map(|&part| self.element(at, part)).sum::<Result<_, _>>()?;
        let custom_data = if matches!(element, Element::Reference) { self.dictionary(at)? } else { 0 };
        Ok(size.saturating_add(custom_data))
    }
}

/// The bytes of one element of an array, by the number of its type.
fn number_size(kind: u8) -> usize {
    // From 0: none, bool, uchar, int, uint, int64, uint64, half, float, double, string, token and asset; matrices
    // of 2, 3 and 4; quaternions of doubles, floats and halves; then vectors of 2, 3 and 4 in those and in ints.
    const SIZES: [usize; 31] =
        [1, 1, 1, 4, 4, 8, 8, 2, 4, 8, 4, 4, 4, 32, 72, 128, 32, 16, 8, 16, 8, 4, 8, 24, 12, 6, 12, 32, 16, 8, 16];
    SIZES.get(usize::from(kind)).copied().unwrap_or(size_of::<f64>())
}

fn list_edit_element(kind: u8) -> Option<Element> {
    Some(match kind {
        32 => Element::Token,
        33 | 54 => Element::String,
        34 => Element::Path,
        35 => Element::Reference,
        36 | 38 => Element::Plain(4),
        37 | 39 => Element::Plain(8),
        55 => Element::Payload,
        _ => return None,
    })
}

fn list_element(kind: u8) -> Option<Element> {
    Some(match kind {
        40 => Element::Path,
        41 => Element::Token,
        49 => Element::Plain(16),
        50 => Element::String,
        58 => Element::PathPair,
        _ => return None,
    })
}
