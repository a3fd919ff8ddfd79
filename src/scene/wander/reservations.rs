//! A reservation table: the floor that is taken, in each step of the period.

use glam::{IVec2, Vec2};

use super::field::{Field, Group, Obstacle};
use super::path::Path;

/// A disc that goes straight during one step.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub from: Vec2,
    pub motion: Vec2,
    pub radius: f32,
}

impl Sweep {
    /// Whether the two overlap at any moment of their step.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        let (offset, motion) = (self.from - other.from, self.motion - other.motion);
        let closest = (-offset.dot(motion) / motion.length_squared().max(1e-20)).clamp(0.0, 1.0);
        (offset + motion * closest).length_squared() < (self.radius + other.radius).powi(2)
    }

    /// How far from its start it reaches.
    pub fn reach(&self) -> f32 {
        self.radius + self.motion.length()
    }
}

pub(super) struct Reservations<'a> {
    pub field: Field,
    pub steps: usize,
    obstacles: &'a [Obstacle],
    /// On a side of a grid that repeats in all directions.
    cells: i32,
    /// For each step, row and column, the sweeps that start there.
    sweeps: Vec<Vec<Sweep>>,
    /// The longest of any of those.
    reach: f32,
}

impl<'a> Reservations<'a> {
    pub fn new(field: Field, steps: usize, bodies: usize, obstacles: &'a [Obstacle]) -> Self {
        let cells = (bodies / 4).isqrt().max(1);
        Self {
            field,
            steps,
            obstacles,
            cells: cells as i32,
            sweeps: vec![Vec::new(); steps * cells * cells],
            reach: 0.0,
        }
    }

    /// Reserves `path` for each member of `group`, if nothing is in their way. One that takes several periods is
    /// reserved as if it were in all of them at once.
    pub fn try_reserve(&mut self, path: &Path, group: &Group) -> bool {
        let radius = group.body.radius + path.deviation();
        let sweep = |step: usize, offset: Vec2| {
            let [from, to] = path.segment(step);
            Sweep { from: from + offset, motion: to - from, radius }
        };
        let (steps, mut others) = (self.steps.max(path.0.len()), Vec::new());
        for step in 0..steps {
            let own = sweep(step, Vec2::ZERO);
            self.find_near(step, own.from, own.reach(), group, &mut others);
            if others.iter().any(|other| own.meets(other)) {
                return false;
            }
        }
        for step in 0..steps {
            for own in group.offsets.iter().map(|&offset| sweep(step, offset)) {
                let index = self.index(step, self.cell(own.from));
                self.sweeps[index].push(own);
                self.reach = self.reach.max(own.reach());
            }
        }
        true
    }

    /// Sets `found` to all that comes within `distance` of a member during this step, if `group` is at `centre`.
    /// Each is moved back by that member's offset, so that the group can be tested as one disc.
    pub fn find_near(&self, step: usize, centre: Vec2, distance: f32, group: &Group, found: &mut Vec<Sweep>) {
        found.clear();
        let whole = distance + group.radius() - group.body.radius;
        let mut consider = |sweep: Sweep| {
            let (from_centre, reach) = (self.field.nearest(sweep.from - centre), sweep.reach());
            if from_centre.length_squared() < (whole + reach).powi(2) {
                let from_members = group.offsets.iter().map(|offset| from_centre - offset);
                let near = from_members.filter(|offset| offset.length_squared() < (distance + reach).powi(2));
                found.extend(near.map(|offset| Sweep { from: centre + offset, ..sweep }));
            }
        };
        let first = self.cell(centre - whole - self.reach);
        let last = self.cell(centre + whole + self.reach).min(first + self.cells - 1);
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                self.sweeps[self.index(step, IVec2::new(column, row))].iter().copied().for_each(&mut consider);
            }
        }
        for &Obstacle { centre, radius } in self.obstacles {
            consider(Sweep { from: centre, motion: Vec2::ZERO, radius });
        }
    }

    fn cell(&self, point: Vec2) -> IVec2 {
        (point / self.field.side * self.cells as f32).floor().as_ivec2()
    }

    fn index(&self, step: usize, cell: IVec2) -> usize {
        let (cell, cells) = (cell.rem_euclid(IVec2::splat(self.cells)).as_uvec2(), self.cells as usize);
        (step % self.steps * cells + cell.y as usize) * cells + cell.x as usize
    }
}
