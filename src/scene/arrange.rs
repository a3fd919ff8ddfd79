//! Lays out the instances of all actors in grids on one floor, side by side.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::{Actor, Ground, Scene};
use crate::math::Bounds;

/// A model this many times smaller than the largest would be a speck beside it.
const MAX_SIZE_RATIO: f32 = 12.0;

/// How far the default camera is to the right, for each metre that it is in front.
const CAMERA_SLANT: f32 = 0.38;

/// One actor's grid of instances.
struct Grid {
    /// Of the clips in use, at the size shown.
    extent: Bounds,
    scale: f32,
    /// The floor space of one instance.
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
        let extents: Vec<_> = self.actors.iter().map(extent_in_use).collect();
        let sizes = || extents.iter().map(|(_, size)| size.max_element()).filter(|&size| size > 0.0);
        let resized = sizes().fold(0.0, f32::max) > MAX_SIZE_RATIO * sizes().fold(f32::INFINITY, f32::min);
        let first_size = sizes().next().unwrap_or(1.0);
        let shared = self.actors.len() > 1;
        let grids: Vec<Grid> = (self.actors.iter().zip(&extents))
            .map(|(actor, &(extent, size))| {
                let scale = if resized && size != Vec3::ZERO { first_size / size.max_element() } else { 1.0 };
                Grid::new(actor.instances.len(), extent, size, scale, spacing, shared)
            })
            .collect();

        // The first model stays where its file put it, and the others come to its floor.
        let anchor = grids.first().map_or(Vec3::ZERO, Grid::base);
        let mut left = -grids.iter().map(Grid::width).sum::<f32>() / 2.0;
        for (actor, grid) in self.actors.iter_mut().zip(&grids) {
            let centre = anchor - grid.base() + Vec3::X * (left + grid.width() / 2.0);
            let count = actor.instances.len();
            for (index, instance) in actor.instances.iter_mut().enumerate() {
                let translation = Affine3A::from_translation(centre + grid.offset(index, count));
                instance.world_from_model = translation * Affine3A::from_scale(Vec3::splat(grid.scale));
            }
            left += grid.width();
        }

        let bounds = self.bounds();
        let grid_step = 10f32.powf((first_size / 3.0).log10().round());
        let radius = bounds.size().xz().length() * 0.95 + bounds.size().y * 1.2;
        self.ground = Some(Ground { centre: bounds.centre().with_y(anchor.y), radius, grid: Some(grid_step) });
        resized
    }
}

/// All that an actor's clips in use pass through from its floor up, and the most that it fills at one moment.
fn extent_in_use(actor: &Actor) -> (Bounds, Vec3) {
    let clips: BTreeSet<_> = actor.instances.iter().map(|instance| instance.player.clip).collect();
    let extents = || clips.iter().map(|&clip| actor.extent(clip));
    let mut whole: Bounds = extents().map(|extent| extent.whole).collect();
    let size = extents().map(|extent| extent.pose_size).fold(Vec3::ZERO, Vec3::max);
    let floor = extents().map(|extent| extent.floor).fold(f32::INFINITY, f32::min);
    let at_rest = actor.extent(None).floor;
    // A model that stands on y = 0 at rest was animated for that floor, also where it jumps or flies.
    let stands = at_rest.abs() < 0.03 * size.y && (-0.1..1.5).contains(&(floor / size.y));
    whole.min.y = if stands { at_rest } else { floor };
    (whole, size)
}

impl Grid {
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
    fn base(&self) -> Vec3 {
        if self.extent.is_empty() { Vec3::ZERO } else { self.extent.centre().with_y(self.extent.min.y) }
    }

    fn width(&self) -> f32 {
        self.columns as f32 * self.cell.x
    }

    /// Rows fill from the front. A short last row is centred.
    fn offset(&self, index: usize, count: usize) -> Vec3 {
        let (row, column) = (index / self.columns, index % self.columns);
        let in_row = self.columns.min(count - row * self.columns);
        let centred = |index: usize, count: usize| index as f32 - (count - 1) as f32 / 2.0;
        let back = centred(row, self.rows);
        Vec3::new(centred(column, in_row) * self.cell.x + back * self.stagger, 0.0, -back * self.cell.y)
    }
}
