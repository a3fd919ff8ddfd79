//! Reads the tables for a batch of instances, each at its own time in its own clip.

use glam::Vec4;

use super::cache::TableCache;
use super::traversal::Traversal;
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
    /// For each column, whether it is one constant in all lanes. Empty unless they all read one table.
    is_constant: &'a [bool],
    /// One that suits the poses of all lanes.
    pub traversal: &'a Traversal,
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
        let (first_clip, mut is_one_clip) = (player_of_lane(0).clip, true);
        let mut fractions = [0.0; MAX_LANES];
        for (lane, sampled) in unbaked.rows[..L::WIDTH].iter_mut().enumerate() {
            let Player { clip: index, time, wrap, .. } = player_of_lane(lane);
            is_one_clip &= index == first_clip;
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
        let table = tables.table_if_worthwhile(first_clip, is_crowd).filter(|_| is_one_clip);
        let is_constant = table.map_or(&[][..], |table| &table.is_constant);
        let traversal = table.map_or(&tables.traversal, |table| &table.traversal);
        Self { rows, width, is_constant, traversal, fractions: L::load(&fractions).broadcast_in_quads() }
    }
}

impl<L: Lanes> PoseSource<L> for Cursor<'_, L> {
    #[inline(always)]
    fn column(&self, column: usize) -> [L; 4] {
        assert!(column < self.width);
        if self.is_constant.get(column) == Some(&true) {
            return wide::splat(&self.rows[0][column]);
        }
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
    /// The value in a column, for each lane. A rotation is not of unit length.
    fn column(&self, column: usize) -> [L; 4];
}

/// A pose that has been worked out ahead, column by column.
impl<L: Lanes> PoseSource<L> for [[L; 4]] {
    #[inline(always)]
    fn column(&self, column: usize) -> [L; 4] {
        self[column]
    }
}
