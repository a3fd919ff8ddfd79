//! Cuts long work into parts that each fit one submission. No pixel changes by that.

use std::ops::Range;

use glam::UVec2;

use super::{Area, Attachment, Commands, Nanoseconds, Result};

impl Commands {
    /// How many items that each take this long fit the budget; at least 1.
    pub fn items_in_budget(&self, each: Nanoseconds) -> u32 {
        (self.device.submission_budget / each.max(1)).clamp(1, u32::MAX.into()) as u32
    }

    /// Cuts `items` into the fewest ranges that fit the budget.
    pub fn ranges_in_budget(&self, items: Range<u32>, each: Nanoseconds) -> impl Iterator<Item = Range<u32>> {
        let (length, end) = (self.items_in_budget(each), items.end);
        items.step_by(length as usize).map(move |start| start..start.saturating_add(length).min(end))
    }

    /// As [`pass`](Self::pass), for one that spends this long on each pixel. If that is too long in all, `draw` runs
    /// once for each of several bands, and must leave the viewport and the scissor alone.
    pub fn pass_in_bands(
        &self,
        colors: &[Attachment],
        depth: Option<Attachment>,
        per_pixel: Nanoseconds,
        draw: impl Fn() -> Result<()>,
    ) -> Result<()> {
        let size = depth.unwrap_or_else(|| colors[0]).image().size;
        let per_row = per_pixel * u64::from(size.x);
        self.pass(colors, depth, || {
            // A band ends on an even row, so that it cuts no quad of fragments. It takes at most half of the budget,
            // which leaves room for the vertices.
            for row_pairs in self.ranges_in_budget(0..size.y.div_ceil(2), 4 * per_row) {
                let (top, bottom) = (2 * row_pairs.start, size.y.min(2 * row_pairs.end));
                self.spend(per_row * u64::from(bottom - top))?;
                self.scissor(Area { corner: UVec2::new(0, top), size: UVec2::new(size.x, bottom - top) });
                draw()?;
            }
            Ok(())
        })
    }
}
