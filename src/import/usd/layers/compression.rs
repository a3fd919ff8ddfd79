//! A cursor over a binary layer, with the two kinds of compression that the format has.

use crate::import::{ReadError, diagnosis};
use crate::model::memory::MemoryBudget;

#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn at(file: &'a [u8], offset: usize) -> Result<Self, ReadError> {
        file.get(offset..).map(Self).ok_or_else(past_the_end)
    }

    /// The next `count` items of `size` bytes.
    pub fn take(&mut self, count: usize, size: usize) -> Result<&'a [u8], ReadError> {
        self.0.split_off(..count.saturating_mul(size)).ok_or_else(past_the_end)
    }

    /// An unsigned number of `size` bytes.
    pub fn unsigned(&mut self, size: usize) -> Result<usize, ReadError> {
        let number = self.take(1, size)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
        Ok(usize::try_from(number)?)
    }

    pub fn count(&mut self) -> Result<usize, ReadError> {
        self.unsigned(8)
    }

    pub fn signed(&mut self, size: usize) -> Result<i64, ReadError> {
        let bytes = self.take(1, size)?;
        let sign = i64::from(bytes[size - 1].cast_signed() >> 7);
        Ok(bytes.iter().rev().fold(sign, |number, &byte| number << 8 | i64::from(byte)))
    }

    /// A size, and an LZ4 block of that size that unpacks to at most `max_size` bytes.
    pub fn lz4(&mut self, max_size: usize, budget: &MemoryBudget) -> Result<Vec<u8>, ReadError> {
        budget.require(max_size, 2)?;
        let size = self.count()?;
        // The first byte counts chunks, which only data of more than 2 GiB has.
        let [0, block @ ..] = self.take(size, 1)? else { return Err(corrupt()) };
        lz4_flex::block::decompress(block, max_size).map_err(|_| corrupt())
    }

    /// Compressed integers of `size` bytes: the commonest difference between neighbours, two bits for each integer
    /// that say how its difference is stored, and the other differences.
    pub fn integers(&mut self, count: usize, size: usize, budget: &MemoryBudget) -> Result<Vec<i32>, ReadError> {
        budget.require(count, 4 * size)?;
        let block = self.lz4(size + count.div_ceil(4) + count * size, budget);
        if count == 0 {
            return Ok(Vec::new());
        }
        let block = block?;
        let mut block = Bytes(&block);
        let common = block.signed(size).map_err(|_| corrupt())?;
        let codes = block.take(count.div_ceil(4), 1).map_err(|_| corrupt())?;
        let mut integer = 0i64;
        let next = |index: usize| {
            let difference = match codes[index / 4] >> (index % 4 * 2) & 3 {
                0 => common,
                code => block.signed(size >> (3 - code)).map_err(|_| corrupt())?,
            };
            integer = integer.wrapping_add(difference);
            Ok(integer as i32)
        };
        (0..count).map(next).collect()
    }
}

fn past_the_end() -> ReadError {
    diagnosis::truncated("some of its data lies past its end")
}

fn corrupt() -> ReadError {
    damaged("compressed data does not unpack")
}

pub(super) fn damaged(symptom: impl std::fmt::Display) -> ReadError {
    format!("the file is damaged: {symptom}").into()
}

/// The item of a table that the file's `index` names.
pub(super) fn item<T: Copy>(table: &[T], index: usize) -> Result<T, ReadError> {
    table.get(index).copied().ok_or_else(|| damaged("an index is out of range"))
}
