//! A k-d tree, to find the points near a position.

use glam::Vec3;

use crate::math::Bounds;

/// Few enough to search one by one.
const LEAF_SIZE: usize = 8;

/// Each slice is split at its middle entry, along that entry's axis.
pub(super) struct PointTree(Vec<Entry>);

#[derive(Clone, Copy)]
struct Entry {
    position: Vec3,
    id: usize,
    axis: usize,
}

impl PointTree {
    pub fn new(points: impl IntoIterator<Item = (usize, Vec3)>) -> Self {
        let mut entries: Vec<_> = points.into_iter().map(|(id, position)| Entry { position, id, axis: 0 }).collect();
        split(&mut entries);
        Self(entries)
    }

    /// The distance to the nearest point; infinite if there is none.
    pub fn distance(&self, position: Vec3) -> f32 {
        let mut nearest = f32::INFINITY;
        search(&self.0, position, &mut nearest, &mut |_, distance| distance);
        nearest
    }

    /// The points nearer than `radius`; none if there are more than `max_count`.
    pub fn within(&self, position: Vec3, radius: f32, max_count: usize) -> Option<Vec<usize>> {
        let mut found = Vec::new();
        search(&self.0, position, &mut { radius }, &mut |id, _| {
            found.push(id);
            if found.len() > max_count { 0.0 } else { radius }
        });
        (found.len() <= max_count).then_some(found)
    }
}

fn split(entries: &mut [Entry]) {
    if entries.len() <= LEAF_SIZE {
        return;
    }
    let axis = entries.iter().map(|entry| entry.position).collect::<Bounds>().size().max_position();
    let (below, middle, above) =
        entries.select_nth_unstable_by(entries.len() / 2, |a, b| a.position[axis].total_cmp(&b.position[axis]));
    middle.axis = axis;
    split(below);
    split(above);
}

/// Gives `visit` each point nearer than `radius`, with its distance. `visit` returns the radius to go on with.
fn search(entries: &[Entry], position: Vec3, radius: &mut f32, visit: &mut dyn FnMut(usize, f32) -> f32) {
    let half = entries.len() / 2;
    let is_leaf = entries.len() <= LEAF_SIZE;
    for entry in if is_leaf { entries } else { &entries[half..=half] } {
        let distance = entry.position.distance(position);
        if distance < *radius {
            *radius = visit(entry.id, distance);
        }
    }
    if is_leaf {
        return;
    }
    let (below, middle, above) = (&entries[..half], entries[half], &entries[half + 1..]);
    let offset = position[middle.axis] - middle.position[middle.axis];
    let (near, far) = if offset < 0.0 { (below, above) } else { (above, below) };
    search(near, position, radius, visit);
    if offset.abs() < *radius {
        search(far, position, radius, visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_search_of_every_point_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random = || Vec3::new(rng.f32(), rng.f32(), (rng.f32() * 3.0).floor());
        let points: Vec<Vec3> = (0..500).map(|_| random()).collect();
        let tree = PointTree::new(points.iter().copied().enumerate());
        for position in (0..100).map(|_| random()) {
            let distances = || points.iter().map(|point| point.distance(position));
            assert_eq!(tree.distance(position), distances().fold(f32::MAX, f32::min));
            let count = distances().filter(|&distance| distance < 0.2).count();
            assert_eq!(tree.within(position, 0.2, count).map(|found| found.len()), Some(count));
            assert_eq!(tree.within(position, 0.2, count - 1), None);
        }
    }
}
