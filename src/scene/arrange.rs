//! Stands the instances of all actors on one floor, side by side.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::{Actor, Ground, Scene};
use crate::math::Bounds;

/// A model this many times smaller than the largest would be a speck beside it.
const TOO_SMALL: f32 = 12.0;

/// How far the default camera is to the right, for each metre that it is in front.
const CAMERA_SLANT: f32 = 0.38;

/// One actor's grid of instances.
struct Block {
    /// Of the clips in use, at the size shown.
    extent: Bounds,
    scale: f32,
    /// The size of one instance's place on the floor.
    cell: Vec2,
    columns: usize,
    rows: usize,
    /// How far along X each row is from the one before it.
    stagger: f32,
}

impl Scene {
    /// Places every instance in a grid for its actor, the grids in a row along X, and the ground under them.
    /// `spacing` is the distance between neighbours; without it, their size decides.
    ///
    /// Models keep their true sizes unless one would be too small to see. Then all are shown about as large
    /// as the first, and the result is true.
    pub fn arrange(&mut self, spacing: Option<f32>) -> bool {
        let measures: Vec<_> = self.actors.iter().map(measure).collect();
        let sizes = || measures.iter().map(|(_, size)| size.max_element()).filter(|&size| size > 0.0);
        let resized = sizes().fold(0.0, f32::max) > TOO_SMALL * sizes().fold(f32::INFINITY, f32::min);
        let like = sizes().next().unwrap_or(1.0);
        let shared = self.actors.len() > 1;
        let blocks: Vec<Block> = (self.actors.iter().zip(&measures))
            .map(|(actor, &(extent, size))| {
                let scale = if resized && size != Vec3::ZERO { like / size.max_element() } else { 1.0 };
                Block::new(actor.instances.len(), extent, size, scale, spacing, shared)
            })
            .collect();

        // The first model stays where its file put it, and the others come to its floor.
        let anchor = blocks.first().map_or(Vec3::ZERO, Block::foot);
        let mut left = -blocks.iter().map(Block::width).sum::<f32>() / 2.0;
        for (actor, block) in self.actors.iter_mut().zip(&blocks) {
            let centre = anchor - block.foot() + Vec3::X * (left + block.width() / 2.0);
            let count = actor.instances.len();
            for (index, instance) in actor.instances.iter_mut().enumerate() {
                let place = Affine3A::from_translation(centre + block.place(index, count));
                instance.world_from_model = place * Affine3A::from_scale(Vec3::splat(block.scale));
            }
            left += block.width();
        }

        let bounds = self.bounds();
        let grid = 10f32.powf((like / 3.0).log10().round());
        let radius = bounds.size().xz().length() * 0.95 + bounds.size().y * 1.2;
        self.ground = Some(Ground { centre: bounds.centre().with_y(anchor.y), radius, grid: Some(grid) });
        resized
    }
}

/// All that an actor's clips in use pass through from its floor up, and the most that it fills at one moment.
fn measure(actor: &Actor) -> (Bounds, Vec3) {
    let clips: BTreeSet<_> = actor.instances.iter().map(|instance| instance.player.clip).collect();
    let extents = || clips.iter().map(|&clip| actor.extent(clip));
    let mut whole: Bounds = extents().map(|extent| extent.whole).collect();
    let size = extents().map(|extent| extent.pose_size).fold(Vec3::ZERO, Vec3::max);
    let (floor, at_rest) =
        (extents().map(|extent| extent.floor).fold(f32::INFINITY, f32::min), actor.extent(None).floor);
    // A model that stands on y = 0 at rest was animated for that floor, also where it jumps or flies.
    let stands = at_rest.abs() < 0.03 * size.y && (-0.1..1.5).contains(&(floor / size.y));
    whole.min.y = if stands { at_rest } else { floor };
    (whole, size)
}

impl Block {
    fn new(count: usize, extent: Bounds, pose_size: Vec3, scale: f32, spacing: Option<f32>, shared: bool) -> Self {
        // A clip that travels gets some more room, but not all that it covers.
        let footprint = extent.size().min(pose_size * 1.5).xz().max(Vec2::splat(pose_size.max_element() * 0.6));
        let cell = spacing.map_or(footprint * scale * 1.12, Vec2::splat);
        // One model's few instances make a row; more make a grid that is wider than it is deep, as pictures are.
        let columns = match count {
            0..=4 if !shared => count,
            _ if shared => (count as f32).sqrt().ceil() as usize,
            _ => ((count as f32 * 1.3).sqrt().ceil() as usize).min(count),
        };
        let extent = extent.transformed(&Affine3A::from_scale(Vec3::splat(scale)));
        let rows = count.div_ceil(columns.max(1));
        // From where the camera starts, a second row shows in the gaps of the first.
        let gap = if count == rows * columns { 0.5 } else { 0.0 };
        let stagger = if rows == 2 && spacing.is_none() { gap * cell.x - CAMERA_SLANT * cell.y } else { 0.0 };
        Self { extent, scale, cell, columns, rows, stagger }
    }

    /// Under the middle of the model.
    fn foot(&self) -> Vec3 {
        if self.extent.is_empty() { Vec3::ZERO } else { self.extent.centre().with_y(self.extent.min.y) }
    }

    fn width(&self) -> f32 {
        self.columns as f32 * self.cell.x
    }

    /// Rows fill from the front. A short last row is centred.
    fn place(&self, index: usize, count: usize) -> Vec3 {
        let (row, column) = (index / self.columns, index % self.columns);
        let in_row = self.columns.min(count - row * self.columns);
        let centred = |index: usize, count: usize| index as f32 - (count - 1) as f32 / 2.0;
        let back = centred(row, self.rows);
        Vec3::new(centred(column, in_row) * self.cell.x + back * self.stagger, 0.0, -back * self.cell.y)
    }
}
