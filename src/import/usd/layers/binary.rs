//! Checks the tables of a binary layer, which Pixar calls a crate file.

use std::collections::HashMap;

use super::binary_values::{Tables, Values};
use super::compression::{Bytes, damaged, item};
use crate::import::ReadError;
use crate::model::memory::MemoryBudget;

/// The minor versions that `openusd` reads.
const VERSIONS: std::ops::RangeInclusive<u8> = 4..=12;
/// Roughly what an entry of a table takes once read, besides its text.
const ENTRY_BYTES: usize = 64;

/// Also rewrites the few values of old versions that `openusd` misreads.
pub(super) fn check(file: &mut [u8], budget: &MemoryBudget) -> Result<(), ReadError> {
    let mut header = Bytes::at(file, 8)?;
    let version = header.take(8, 1)?;
    let (major, minor) = (version[0], version[1]);
    if major != 0 || !VERSIONS.contains(&minor) {
        let (first, last) = VERSIONS.into_inner();
        return Err(format!("it is binary USD {major}.{minor}, and 0.{first} to 0.{last} are read").into());
    }
    let mut contents = Bytes::at(file, header.count()?)?;
    let mut starts = HashMap::new();
    for _ in 0..contents.count()? {
        let name = contents.take(16, 1)?.split(|&byte| byte == 0).next().unwrap_or_default();
        starts.entry(name).or_insert(contents.count()?);
        contents.take(8, 1)?;
    }
    // Each section begins with the number of its entries.
    let section = |name: &str| -> Result<(usize, Bytes), ReadError> {
        let start = starts.get(name.as_bytes()).ok_or_else(|| damaged(format_args!("it has no {name} section")))?;
        let mut bytes = Bytes::at(file, *start)?;
        let count = bytes.count()?;
        budget.reserve(count, ENTRY_BYTES)?;
        Ok((count, bytes))
    };

    let (_, mut bytes) = section("TOKENS")?;
    let size = bytes.count()?;
    let text = bytes.lz4(size, budget)?;
    let tokens: Vec<usize> = text.split_inclusive(|&byte| byte == 0).map(<[u8]>::len).collect();
    budget.require(tokens.len(), ENTRY_BYTES)?;

    let (count, mut bytes) = section("STRINGS")?;
    let strings = (0..count).map(|_| item(&tokens, bytes.unsigned(4)?)).collect::<Result<_, _>>()?;

    let (count, mut bytes) = section("FIELDS")?;
    bytes.integers(count, 4, budget)?;
    let representations = bytes.lz4(count * 8, budget)?;
    if representations.len() != count * 8 {
        return Err(damaged("some of its fields have no value"));
    }

    let (count, mut bytes) = section("FIELDSETS")?;
    bytes.integers(count, 4, budget)?;

    let (count, mut bytes) = section("SPECS")?;
    for _ in 0..3 {
        bytes.integers(count, 4, budget)?;
    }

    let (count, bytes) = section("PATHS")?;
    let paths = path_lengths(count, bytes, &tokens, budget)?;
    let mut values = Values::new(file, minor, Tables { tokens, strings, paths }, budget);
    representations.as_chunks().0.iter().try_for_each(|&bytes| values.check(u64::from_le_bytes(bytes)))
}

/// Walks the tree of paths, in which each entry says whether the next is its child, and where its sibling is.
fn path_lengths(
    count: usize,
    mut bytes: Bytes,
    tokens: &[usize],
    budget: &MemoryBudget,
) -> Result<Vec<usize>, ReadError> {
    let entries = bytes.count()?;
    let mut column = || bytes.integers(entries, 4, budget);
    let (indices, names, jumps) = (column()?, column()?, column()?);
    let mut lengths = vec![0; count];
    let mut is_visited = vec![false; entries];
    let mut pending = if entries == 0 { Vec::new() } else { vec![(0, 0)] };
    while let Some((entry, parent_length)) = pending.pop() {
        if item(&is_visited, entry)? {
            return Err(damaged("its paths form no tree"));
        }
        is_visited[entry] = true;
        let index = indices[entry].cast_unsigned() as usize;
        item(&lengths, index)?;
        let name_length = if entry == 0 { 1 } else { item(tokens, names[entry].unsigned_abs() as usize)? };
        lengths[index] = parent_length + name_length;
        budget.reserve(lengths[index], 2)?;
        let jump = jumps[entry];
        if jump >= 0 {
            pending.push((entry + jump.max(1) as usize, parent_length));
        }
        if jump > 0 || jump == -1 {
            pending.push((entry + 1, lengths[index]));
        }
    }
    Ok(lengths)
}
