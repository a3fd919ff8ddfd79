//! Plans closed paths on which no two bodies ever meet.
//!
//! Every path takes one period, or a few whole ones, so what holds for one period holds for ever. The bodies are planned one after
//! another, each round those before it. Paths cross freely, since only the same place at the same time is refused.

use std::f32::consts::TAU;

use glam::{UVec2, Vec2};

use super::field::{Body, Field, Group, Obstacle};
use super::groups;
use super::path::Path;
use super::random::Random;
use super::reservations::Reservations;
use super::search;

/// The side of the floor that a body gets: in its radii if it stands, and if it walks, with the way that it goes in
/// so many seconds.
const STANDING_ROOM: f32 = 4.4;
const WALKING_ROOM: f32 = 4.3;
const ROOM_SECONDS: f32 = 0.8;
/// A spacing that is asked for is kept within these multiples of that.
const ROOM_FACTORS: [f32; 2] = [0.8, 50.0];
/// In seconds.
const PERIOD: f32 = 32.0;
/// The shortest lap, in circles of the tightest turn.
const MIN_LAP: f32 = 1.4;
/// The most that a path turns between two points, in radians.
const MAX_STEP_ANGLE: f32 = 0.3;
/// A path is tried in the emptiest of this many places, going by a grid of so many cells on a side.
const CANDIDATES: usize = 4;
const DENSITY_CELLS: usize = 12;
/// If a body finds no path in this many attempts, planning starts again on a wider field.
const ATTEMPTS: usize = 120;
const WIDENING: f32 = 1.1;
/// Room is not what is lacking then, but precision: the sizes are too far apart. All stand.
const MAX_WIDENINGS: usize = 40;

pub(super) struct Plan {
    /// On the first tile.
    pub routes: Vec<(Group, Path)>,
    pub field: Field,
    /// How many points of its path each body passes in a second.
    pub pace: f64,
}

/// `spacing` is the side of the floor that each body is to get; it gets more if it needs that. Radii must be positive.
pub(super) fn plan(
    bodies: &[Body],
    obstacles: &[Obstacle],
    tiles: UVec2,
    spacing: Option<f32>,
    random: &mut Random,
) -> Plan {
    // One that would hardly leave its place might as well stand.
    let speed =
        |body: &Body| if body.speed * PERIOD > body.radius && body.speed.is_finite() { body.speed } else { 0.0 };
    let mut bodies: Vec<Body> = bodies.iter().map(|body| Body { speed: speed(body), ..*body }).collect();
    let walkers = || bodies.iter().filter(|body| body.speed > 0.0);
    let steps =
        walkers().map(|body| (PERIOD * body.speed / body.turn_radius() / MAX_STEP_ANGLE) as usize).fold(1, usize::max);

    let room = |&body: &Body| {
        let Body { radius, speed } = body;
        let usual = if speed > 0.0 { WALKING_ROOM * radius + ROOM_SECONDS * speed } else { STANDING_ROOM * radius };
        spacing.map_or(usual, |spacing| spacing.max(ROOM_FACTORS[0] * usual).min(ROOM_FACTORS[1] * usual)).powi(2)
            * periods(body)
    };
    let (own_area, taken) =
        (bodies.iter().map(room).sum::<f32>(), |obstacle: &Obstacle| (2.0 * obstacle.radius).powi(2));
    // An obstacle takes no room from a field that could not reach it.
    let reach = 0.5 * (own_area + obstacles.iter().map(taken).sum::<f32>()).sqrt() * tiles.max_element() as f32;
    let near = obstacles.iter().filter(|obstacle| obstacle.centre.abs().max_element() - obstacle.radius < reach);
    let area = own_area + near.map(taken).sum::<f32>();
    let side = walkers().map(|body| 2.2 * MIN_LAP * body.turn_radius()).fold(area.sqrt(), f32::max);
    let mut field = Field { side, tiles };
    let mut widenings = 0;
    loop {
        let reservations = Reservations::new(field, steps, bodies.len(), obstacles);
        let groups = groups::form(&bodies, random);
        if let Some(routes) = (Planner { reservations, density: [0.0; _], random }).add_all(groups, &bodies) {
            return Plan { routes, field, pace: steps as f64 / f64::from(PERIOD) };
        }
        field.side *= WIDENING;
        widenings += 1;
        if widenings == MAX_WIDENINGS {
            bodies.iter_mut().for_each(|body| body.speed = 0.0);
        }
    }
}

/// How many it takes for the shortest lap.
fn periods(body: Body) -> f32 {
    if body.speed > 0.0 { (MIN_LAP * TAU * body.turn_radius() / (body.speed * PERIOD)).ceil() } else { 1.0 }
}

struct Planner<'a> {
    reservations: Reservations<'a>,
    /// How much of the time each cell of the field is taken, by area.
    density: [f32; DENSITY_CELLS * DENSITY_CELLS],
    random: &'a mut Random,
}

impl Planner<'_> {
    /// The members of a group that finds no path try again alone.
    fn add_all(&mut self, groups: Vec<Group>, bodies: &[Body]) -> Option<Vec<(Group, Path)>> {
        let (mut routes, mut waiting) = (Vec::new(), Vec::from_iter(groups.into_iter().rev()));
        while let Some(group) = waiting.pop() {
            match self.add(&group) {
                Some(path) => routes.push((group, path)),
                None if group.members.len() == 1 => return None,
                None => waiting.extend(group.members.iter().map(|&member| groups::alone(member, bodies))),
            }
        }
        Some(routes)
    }

    fn add(&mut self, group: &Group) -> Option<Path> {
        let attempts = ATTEMPTS / group.members.len();
        let path = (0..attempts).find_map(|_| self.attempt(group))?;
        for &point in &path.0 {
            self.density[self.cell(point)] += group.radius().powi(2) / path.0.len() as f32;
        }
        Some(path)
    }

    fn attempt(&mut self, group: &Group) -> Option<Path> {
        let body = group.body;
        if body.speed == 0.0 {
            let path = self.in_emptiest_place(&Path(vec![Vec2::ZERO]));
            return self.reservations.try_reserve(&path, group).then_some(path);
        }
        let (length, steps) = (body.speed * PERIOD * periods(body), self.reservations.steps * periods(body) as usize);
        let most_laps = (length / (MIN_LAP * TAU * body.turn_radius())).floor().max(1.0);
        let laps = (length / (self.reservations.field.side * self.random.between(1.2, 2.4))).ceil().min(most_laps);
        let shape = Path::random(steps, length, laps, body.turn_radius(), self.random);
        let guide = self.in_emptiest_place(&shape);
        let start = (self.random.fraction() * steps as f32) as usize % steps;
        search::reserve_near(&guide, start, group, &mut self.reservations)
    }

    /// Within the field if it fits, unless the field repeats.
    fn in_emptiest_place(&mut self, shape: &Path) -> Path {
        let (field, [min, max]) = (self.reservations.field, shape.bounds());
        let slack = if field.repeats() { Vec2::splat(field.side) } else { (field.side - (max - min)).max(Vec2::ZERO) };
        let offsets = [(); CANDIDATES].map(|()| field.first_centre() + self.random.point() * slack - min.midpoint(max));
        let density =
            |offset: Vec2| shape.0.iter().step_by(4).map(|point| self.density[self.cell(point + offset)]).sum::<f32>();
        let emptiest = offsets.map(|offset| (density(offset), offset)).into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        shape.moved(emptiest.unwrap_or_default().1)
    }

    fn cell(&self, point: Vec2) -> usize {
        let cell = ((point / self.reservations.field.side + 0.5).fract_gl() * DENSITY_CELLS as f32).as_uvec2();
        (cell.y as usize % DENSITY_CELLS) * DENSITY_CELLS + cell.x as usize % DENSITY_CELLS
    }
}
