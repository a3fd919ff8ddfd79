//! Sorts point lights into the cells of a grid in world space, so that a pixel meets only those near it.
//!
//! Cells are sized by the lights' range. A pixel's work therefore follows how many lights overlap
//! there, and not how many there are or how small they look.

use glam::{UVec3, Vec3};
use half::f16;

use crate::math::Bounds;
use crate::scene::PointLight;

const CELLS_PER_RANGE: f32 = 2.0;
const MAX_CELLS: f32 = 200_000.0;
const MAX_ENTRIES: f32 = 2_000_000.0;

#[derive(Default)]
pub struct LightGrid {
    pub corner: Vec3,
    pub cells_per_metre: f32,
    pub counts: UVec3,
    /// Where each cell's list starts and ends, and then the lists.
    pub texels: Vec<[u32; 4]>,
    /// The most lights in one cell.
    pub longest_list: usize,
    /// Each cell that each light touches.
    pairs: Vec<[u32; 2]>,
}

impl LightGrid {
    /// Surfaces lie on the `floor` and in `actors`, give or take a limb.
    pub fn update(&mut self, lights: &[PointLight], floor: Option<f32>, actors: Bounds) {
        let is_usable =
            |light: &&PointLight| light.range.is_normal() && light.range > 0.0 && light.position.is_finite();
        let mut space: Bounds = lights.iter().filter(is_usable).map(light_bounds).collect();
        let lowest = (actors.min.y - actors.size().y).min(floor.unwrap_or(f32::INFINITY));
        space.min.y = space.min.y.max(lowest - space.size().y * 1e-3);
        self.texels.clear();
        self.longest_list = 0;
        if space.is_empty() || !space.diagonal().is_finite() {
            return;
        }
        let cell = cell_size(lights.iter().filter(is_usable).map(|light| light.range).collect(), space.size());
        (self.corner, self.cells_per_metre) = (space.min, cell.recip());
        self.counts = (space.size() / cell).ceil().as_uvec3().max(UVec3::ONE);

        self.pairs.clear();
        (0..).zip(lights).filter(|(_, light)| is_usable(light)).for_each(|(index, light)| self.add(index, light));
        self.write_texels(lights);
    }

    /// A counting sort of the pairs by cell.
    fn write_texels(&mut self, lights: &[PointLight]) {
        let first_entry = self.counts.element_product() as usize;
        let mut texels = std::mem::take(&mut self.texels);
        texels.resize(first_entry + self.pairs.len(), [0; 4]);
        let (cells, entries) = texels.split_at_mut(first_entry);

        for &[cell, _] in &self.pairs {
            let [_, count, ..] = &mut cells[cell as usize];
            *count += 1;
        }
        // A prefix sum of the counts gives each cell an empty list with room to grow.
        let mut start = first_entry as u32;
        for cell in cells.iter_mut() {
            let [_, count, ..] = *cell;
            *cell = [start, start, 0, 0];
            start += count;
            self.longest_list = self.longest_list.max(count as usize);
        }
        for pairs in self.pairs.chunk_by(|[_, a], [_, b]| a == b) {
            let entry_in = self.entries_of(&lights[pairs[0][1] as usize]);
            for &[cell, _] in pairs {
                let [_, end, ..] = &mut cells[cell as usize];
                entries[*end as usize - first_entry] = entry_in(cell);
                *end += 1;
            }
        }
        self.texels = texels;
    }

    /// For each cell one texel, since a software driver pays more for reading a light than for shading with it. It holds the
    /// light's place as seen from the cell's centre, and as halves its colour and the cell's width in ranges.
    fn entries_of(&self, light: &PointLight) -> impl Fn(u32) -> [u32; 4] {
        let half = |value: f32| f16::from_f32(value).clamp(f16::MIN, f16::MAX);
        let width = half((self.cells_per_metre * light.range).recip());
        let [red, green, blue] = light.color.to_array().map(half);
        // A light that touches the cell is less than its range and the cell's width away.
        let scale = f32::from(i16::MAX) / (light.range * (1.0 + width.to_f32()));
        move |cell| {
            let place = ((light.position - self.centre(cell)) * scale).extend(0.0).round().as_i16vec4().to_array();
            bytemuck::cast([place, bytemuck::cast([red, green, blue, width])])
        }
    }

    fn centre(&self, cell: u32) -> Vec3 {
        let (x, row) = (cell % self.counts.x, cell / self.counts.x);
        self.corner + (UVec3::new(x, row / self.counts.z, row % self.counts.z).as_vec3() + 0.5) / self.cells_per_metre
    }

    pub fn is_empty(&self) -> bool {
        self.texels.is_empty()
    }

    /// Notes the cells that a light's sphere touches, a row at a time.
    fn add(&mut self, index: u32, light: &PointLight) {
        let (centre, radius) =
            ((light.position - self.corner) * self.cells_per_metre, light.range * self.cells_per_metre);
        let cells = |centre: f32, radius: f32, count: u32| {
            (centre - radius) as u32..((centre + radius + 1.0) as u32).min(count)
        };
        let gap = |centre: f32, cell: u32| ((centre - cell as f32 - 0.5).abs() - 0.5).max(0.0);
        for y in cells(centre.y, radius, self.counts.y) {
            for z in cells(centre.z, radius, self.counts.z) {
                let half_row_squared = radius * radius - gap(centre.y, y).powi(2) - gap(centre.z, z).powi(2);
                if half_row_squared > 0.0 {
                    let row = (y * self.counts.z + z) * self.counts.x;
                    self.pairs
                        .extend(cells(centre.x, half_row_squared.sqrt(), self.counts.x).map(|x| [row + x, index]));
                }
            }
        }
    }
}

fn light_bounds(light: &PointLight) -> Bounds {
    Bounds::around(light.position, Vec3::splat(light.range))
}

/// A fraction of the typical range, or more where the grid would outgrow its memory.
fn cell_size(mut ranges: Vec<f32>, space: Vec3) -> f32 {
    let middle = ranges.len() / 2;
    let mut cell = *ranges.select_nth_unstable_by(middle, f32::total_cmp).1 / CELLS_PER_RANGE;
    loop {
        let counts = (space / cell).ceil().max(Vec3::ONE);
        let entries: f32 =
            ranges.iter().map(|range| counts.min(Vec3::splat(2.0 * range / cell + 1.0)).element_product()).sum();
        if counts.element_product() <= MAX_CELLS && (entries <= MAX_ENTRIES || counts == Vec3::ONE) {
            return cell;
        }
        cell *= 1.3;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_point_finds_every_light_that_reaches_it_and_few_others() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || Vec3::new(random.f32() * 100.0, random.f32() * 3.0, random.f32() * 100.0);
        let light =
            |index| PointLight { position: point(), color: Vec3::ONE, range: if index == 0 { 60.0 } else { 4.0 } };
        let lights: Vec<_> = (0..1000).map(light).collect();
        let mut grid = LightGrid::default();
        grid.update(&lights, Some(0.0), Bounds::around(Vec3::Y, Vec3::ONE));

        let (mut listed, mut reaching) = (0, 0);
        for point in (0..500).map(|_| point()) {
            let cell = ((point - grid.corner) * grid.cells_per_metre).as_uvec3();
            let cell = (cell.y * grid.counts.z + cell.z) * grid.counts.x + cell.x;
            let [start, end, ..] = grid.texels[cell as usize];
            let list = &grid.texels[start as usize..end as usize];
            for light in lights.iter().filter(|light| light.position.distance(point) < light.range) {
                assert!(list.contains(&grid.entries_of(light)(cell)), "{light:?} is missing at {point}");
                reaching += 1;
            }
            listed += list.len();
        }
        assert!(listed < 3 * reaching, "{listed} listed for {reaching}");
    }
}
