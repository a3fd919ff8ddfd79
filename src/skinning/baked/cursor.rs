//! Reads the tables for a batch of instances, each at its own time in its own clip.

use glam::Vec4;

use super::cache::TableCache;
use super::layout::NONE;
use crate::animation::{Player, Pose};
use crate::math::simd::{Lanes, MAX_LANES, wide};

/// Scratch memory for the rows of clips that have no table.
#[derive(Default)]
pub(super) struct UnbakedRows {
    pose: Pose,
    rows: [Vec<Vec4>; MAX_LANES],
}

/// For each lane, two neighbouring rows and how far it is from the first to the second.
pub(super) struct Cursor<'a, L> {
    /// Each is two rows long.
    rows: [&'a [Vec4]; MAX_LANES],
    width: usize,
    /// Broadcast within each quad, since rows are interpolated before they are transposed.
    fractions: [L; 4],
}

impl<'a, L: Lanes> Cursor<'a, L> {
    /// The players' fades are ignored.
    #[inline(always)]
    pub fn new(
        tables: &'a TableCache,
        is_crowd: bool,
        unbaked: &'a mut UnbakedRows,
        player_of_lane: impl Fn(usize) -> Player,
    ) -> Self {
        let (layout, width) = (&tables.layout, tables.layout.width);
        let mut rows = [&tables.rest.rows[..2 * width]; MAX_LANES];
        let mut fractions = [0.0; MAX_LANES];
        for (lane, sampled) in unbaked.rows[..L::WIDTH].iter_mut().enumerate() {
            let Player { clip: index, time, wrap, .. } = player_of_lane(lane);
            let Some(clip) = index.and_then(|index| tables.model.clips().get(index)) else { continue };
            let time = wrap.apply(time, clip.duration);
            if let Some(table) = tables.table_if_worthwhile(index, is_crowd) {
                let (row, fraction) = table.locate(time);
                (rows[lane], fractions[lane]) = (&table.rows[row * width..][..2 * width], fraction);
            } else {
                clip.sample(time, tables.model.rest_pose(), &mut unbaked.pose);
                sampled.clear();
                sampled.resize(2 * width, Vec4::ZERO);
                layout.write_row(&unbaked.pose, sampled);
                rows[lane] = sampled;
            }
        }
        Self { rows, width, fractions: L::load(&fractions).broadcast_in_quads() }
    }

    /// The value in a column, for each lane.
    #[inline(always)]
    pub fn column(&self, column: usize) -> [L; 4] {
        assert!(column < self.width);
        let mut values = self.fractions;
        for (offset, value) in values.iter_mut().enumerate() {
            // SAFETY: `new` made every entry of `rows` twice `width` long, and both indices are below that.
            let read = |first: usize, index: usize| unsafe { *self.rows[first + offset].get_unchecked(index) };
            let from = L::from_quads(|first| read(first, column));
            let to = L::from_quads(|first| read(first, column + self.width));
            *value = (to - from).mul_add(self.fractions[offset], from);
        }
        L::transpose(values)
    }
}

/// Where a batch's local transforms and morph weights come from.
pub(super) trait PoseSource<L: Lanes> {
    fn vector(&self, column: usize) -> [L; 4];

    /// Not of unit length.
    fn rotation(&self, column: usize) -> [L; 4];

    #[inline(always)]
    fn vector_or(&self, column: u32, rest: &Vec4) -> [L; 4] {
        if column == NONE { wide::splat(rest) } else { self.vector(column as usize) }
    }

    #[inline(always)]
    fn rotation_or(&self, column: u32, rest: &Vec4) -> [L; 4] {
        if column == NONE { wide::splat(rest) } else { self.rotation(column as usize) }
    }
}

impl<L: Lanes> PoseSource<L> for Cursor<'_, L> {
    #[inline(always)]
    fn vector(&self, column: usize) -> [L; 4] {
        self.column(column)
    }

    #[inline(always)]
    fn rotation(&self, column: usize) -> [L; 4] {
        self.column(column)
    }
}

/// A batch in which some instances are leaving one clip for another.
pub(super) struct CrossFade<'a, L> {
    pub new: Cursor<'a, L>,
    pub old: Cursor<'a, L>,
    /// How much of the old clip shows.
    pub weight: L,
}

impl<L: Lanes> PoseSource<L> for CrossFade<'_, L> {
    #[inline(always)]
    fn vector(&self, column: usize) -> [L; 4] {
        wide::lerp(self.new.column(column), self.old.column(column), self.weight)
    }

    #[inline(always)]
    fn rotation(&self, column: usize) -> [L; 4] {
        let new = self.new.column(column);
        let mut blended = wide::slerp(new, self.old.column(column), self.weight);
        // An instance that is not fading gets the very bits that it would in a batch where none is.
        for index in 0..4 {
            blended[index] = self.weight.select_less(L::splat(f32::MIN_POSITIVE), new[index], blended[index]);
        }
        blended
    }
}
