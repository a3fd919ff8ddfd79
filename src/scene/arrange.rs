//! Lays out the instances of all actors in grids on one floor, side by side.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::footprint::{Footprint, Footprints, Placement};
use super::{Ground, Scene};

/// How far the default camera is to the right, for each metre that it is in front.
const CAMERA_SLANT: f32 = 0.38;

/// One actor's grid of instances.
struct Grid {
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
        self.arrange_around(&vec![Placement::default(); self.actors.len()], spacing)
    }

    /// With a placement for each actor.
    pub(super) fn arrange_around(&mut self, placements: &[Placement], spacing: Option<f32>) -> bool {
        self.crowd = None;
        let footprints = Footprints::new(&self.actors, placements);
        let counts: Vec<usize> = self.actors.iter().zip(placements).map(|(actor, own)| own.free(actor)).collect();
        let shared = self.actors.len() > 1;
        let grids: Vec<Grid> = footprints
            .each
            .iter()
            .zip(&counts)
            .map(|(footprint, &count)| Grid::new(count, footprint, spacing, shared))
            .collect();

        let mut left = -grids.iter().map(Grid::width).sum::<f32>() / 2.0;
        for (index, (actor, grid)) in self.actors.iter_mut().zip(&grids).enumerate() {
            let (footprint, places) = (&footprints.each[index], &placements[index].places);
            let centre = footprints.anchor - footprint.base() + Vec3::X * (left + grid.width() / 2.0);
            let free = actor.instances.iter_mut().enumerate().filter(|(instance, _)| !places.contains_key(instance));
            for (cell, (_, instance)) in free.enumerate() {
                let translation = Affine3A::from_translation(centre + grid.offset(cell, counts[index]));
                instance.world_from_model = translation * Affine3A::from_scale(Vec3::splat(footprint.scale));
            }
            left += grid.width();
        }
        self.fix_places(placements);
        self.lay_ground(&footprints);
        footprints.resized
    }

    pub(super) fn fix_places(&mut self, placements: &[Placement]) {
        for (actor, placement) in self.actors.iter_mut().zip(placements) {
            for (&index, &place) in placement.places.range(..actor.instances.len()) {
                actor.instances[index].world_from_model = place.world_from_model;
            }
        }
    }

    pub(super) fn lay_ground(&mut self, footprints: &Footprints) {
        let bounds = self.bounds();
        let grid_step = 10f32.powf((footprints.first_size / 3.0).log10().round());
        let radius = bounds.size().xz().length() * 0.95 + bounds.size().y * 1.2;
        self.ground =
            Some(Ground { centre: bounds.centre().with_y(footprints.anchor.y), radius, grid: Some(grid_step) });
    }
}

impl Grid {
    fn new(count: usize, footprint: &Footprint, spacing: Option<f32>, shared: bool) -> Self {
        let &Footprint { extent, pose_size, scale } = footprint;
        // A clip that travels gets some more room, but not all that it covers.
        let floor_space = extent.size().min(pose_size * 1.5).xz().max(Vec2::splat(pose_size.max_element() * 0.6));
        let cell = spacing.map_or(floor_space * scale * 1.12, Vec2::splat);
        // One model's few instances make a row; more make a grid that is wider than it is deep, as pictures are.
        let columns = match count {
            0..=4 if !shared => count,
            _ if shared => (count as f32).sqrt().ceil() as usize,
            _ => ((count as f32 * 1.3).sqrt().ceil() as usize).min(count),
        };
        let rows = count.div_ceil(columns.max(1));
        // From where the camera starts, a second row shows in the gaps of the first.
        let gap = if count == rows * columns { 0.5 } else { 0.0 };
        let stagger = if rows == 2 && spacing.is_none() { gap * cell.x - CAMERA_SLANT * cell.y } else { 0.0 };
        Self { cell, columns, rows, stagger }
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
