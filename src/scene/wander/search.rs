//! Finds a closed path near a given loop that keeps clear of all that is reserved.
//!
//! Two beam searches leave one point of the loop, forwards and backwards in time. Each steers left, right or as the
//! loop does, at the body's speed. Half a period later, two of their ends that meet are joined.

use glam::Vec2;

use super::field::Group;
use super::path::Path;
use super::reservations::{Reservations, Sweep};

/// How many alternatives a search keeps.
const BEAM: usize = 24;
/// In turn radii: how far the body goes between two choices.
const CHOICE_DISTANCE: f32 = 0.45;
/// As a share of the tightest turn, how far a swerve departs from the loop's own.
const SWERVE: f32 = 0.8;
/// What a swerve costs, beside the square of the distance from the loop in turn radii.
const SWERVE_COST: f32 = 0.1;
/// The share of its cost that a node keeps at each choice.
const MEMORY: f32 = 0.6;
/// In turn radii: alternatives nearer to each other than this count as one.
const DISTINCT: f32 = 0.2;
/// The searches take the body to be this much wider, which leaves room to close the gap between their ends.
const CLEARANCE: f32 = 1.08;
/// The widest such gap, as a share of the path's length. Planted feet slip by that share of the speed.
const MAX_GAP: f32 = 0.015;
const JOIN_ATTEMPTS: usize = 12;

#[derive(Clone, Copy)]
struct Node {
    position: Vec2,
    /// Of the step that led here.
    heading: Vec2,
    /// The last choice: -1, 0 or 1.
    swerve: f32,
    cost: f32,
    /// In the beam before.
    parent: usize,
}

/// One of the two searches. It sees the loop in its own order.
struct Search<'a> {
    group: &'a Group,
    /// The loop's points from the start on.
    guide: Vec<Vec2>,
    /// For each step of the search, that of the period.
    steps: Vec<usize>,
    is_backward: bool,
    step_length: f32,
    steps_in_choice: usize,
    /// The direction of the loop's first step.
    first_heading: Vec2,
    /// For each step, how the loop turns before it.
    turns: Vec<f32>,
    reservations: &'a Reservations<'a>,
}

/// Reserves and returns a path near `guide` that passes through its point at step `start`.
pub(super) fn reserve_near(guide: &Path, start: usize, group: &Group, reservations: &mut Reservations) -> Option<Path> {
    let count = guide.0.len();
    let forward = Search::new(guide, start, false, group, reservations);
    let forward_beams = forward.run()?;
    let backward = Search::new(guide, start, true, group, reservations);
    let backward_beams = backward.run()?;

    let length = forward.step_length * count as f32;
    let mut joins = Vec::new();
    for (first, ahead) in forward_beams.last()?.iter().enumerate() {
        for (second, behind) in backward_beams.last()?.iter().enumerate() {
            let gap = behind.position - ahead.position;
            if gap.length() < MAX_GAP * length && ahead.heading.angle_to(-behind.heading).abs() < forward.max_turn() {
                joins.push((gap, first, second));
            }
        }
    }
    joins.sort_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
    let join = |&(gap, first, second): &(Vec2, usize, usize)| {
        let mut points = vec![guide.0[start]; count];
        for (index, point) in forward.trace(&forward_beams, first).into_iter().enumerate() {
            points[(start + index) % count] = point + gap * (index as f32 / count as f32);
        }
        for (index, point) in backward.trace(&backward_beams, second).into_iter().enumerate() {
            points[(start + count - index) % count] = point - gap * (index as f32 / count as f32);
        }
        Path(points)
    };
    let paths: Vec<Path> = joins.iter().take(JOIN_ATTEMPTS).map(join).collect();
    paths.into_iter().find(|path| reservations.try_reserve(path, group))
}

impl<'a> Search<'a> {
    fn new(path: &Path, start: usize, is_backward: bool, group: &'a Group, reservations: &'a Reservations) -> Self {
        let count = path.0.len();
        let step_count = if is_backward { count - count / 2 } else { count / 2 };
        let index = |step: usize| if is_backward { start + count - step } else { start + step } % count;
        let guide: Vec<Vec2> = (0..=step_count).map(|step| path.0[index(step)]).collect();
        let chords: Vec<Vec2> = guide.array_windows().map(|[from, to]| to - from).collect();
        let step_length =
            (0..count).map(|step| path.segment(step)).map(|[from, to]| from.distance(to)).sum::<f32>() / count as f32;
        Self {
            group,
            steps: (0..step_count).map(|step| index(step + usize::from(is_backward))).collect(),
            guide,
            is_backward,
            step_length,
            steps_in_choice: ((CHOICE_DISTANCE * group.body.turn_radius() / step_length).round() as usize).max(1),
            first_heading: chords[0].normalize_or(Vec2::X),
            turns: [0.0].into_iter().chain(chords.array_windows().map(|[from, to]| from.angle_to(*to))).collect(),
            reservations,
        }
    }

    /// In one step, in radians.
    fn max_turn(&self) -> f32 {
        self.step_length / self.group.body.turn_radius()
    }

    /// The rotation before this step.
    fn turn(&self, step: usize, swerve: f32) -> Vec2 {
        // Both searches turn at the start, where the loop's own turn is enough.
        let swerve = if step == 0 { 0.0 } else { swerve * SWERVE * self.max_turn() };
        Vec2::from_angle((self.turns[step] + swerve).clamp(-self.max_turn(), self.max_turn()))
    }

    /// The beam at the start and after each choice. None if every way is blocked.
    fn run(&self) -> Option<Vec<Vec<Node>>> {
        let start = Node { position: self.guide[0], heading: self.first_heading, swerve: 0.0, cost: 0.0, parent: 0 };
        let (mut beams, mut others) = (vec![vec![start]], Vec::new());
        let radius = CLEARANCE * self.group.body.radius + self.step_length * self.max_turn() / 8.0;
        for first in (0..self.steps.len()).step_by(self.steps_in_choice) {
            let mut nodes = Vec::with_capacity(3 * BEAM);
            for (parent, node) in beams.last()?.iter().enumerate() {
                let cost = |swerve: f32| node.cost + SWERVE_COST * (swerve - node.swerve).powi(2);
                nodes.extend([0.0, -1.0, 1.0].map(|swerve| Node { swerve, cost: cost(swerve), parent, ..*node }));
            }
            let end = (first + self.steps_in_choice).min(self.steps.len());
            for step in first..end {
                let centre = nodes.first()?.position;
                let spread = nodes.iter().map(|node| node.position.distance_squared(centre)).fold(0.0, f32::max).sqrt();
                self.reservations.find_near(
                    self.steps[step],
                    centre,
                    spread + self.step_length + radius,
                    self.group,
                    &mut others,
                );
                let turns = [-1.0, 0.0, 1.0].map(|swerve| self.turn(step, swerve));
                nodes.retain_mut(|node| {
                    node.heading = turns[(node.swerve + 1.0) as usize].rotate(node.heading);
                    let (from, motion) = (node.position, node.heading * self.step_length);
                    node.position += motion;
                    let own = match self.is_backward {
                        true => Sweep { from: node.position, motion: -motion, radius },
                        false => Sweep { from, motion, radius },
                    };
                    !others.iter().any(|other| own.meets(other))
                });
            }
            beams.push(self.best(nodes, end));
        }
        beams.last().is_some_and(|beam| !beam.is_empty()).then_some(beams)
    }

    /// The nodes that keep nearest to the loop and differ from each other, after so many steps.
    fn best(&self, mut nodes: Vec<Node>, steps: usize) -> Vec<Node> {
        let turn_radius = self.group.body.turn_radius();
        // A heading is judged by where it leads.
        let ahead = |node: &Node| node.position + node.heading * turn_radius;
        let heading = (self.guide[steps] - self.guide[steps - 1]) / self.step_length;
        let wanted = self.guide[steps] + heading * turn_radius;
        for node in &mut nodes {
            node.cost = MEMORY * node.cost + ahead(node).distance_squared(wanted) / turn_radius.powi(2);
        }
        nodes.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut kept: Vec<Node> = Vec::with_capacity(BEAM);
        for node in nodes {
            let apart = |other: &Node| {
                node.position.distance_squared(other.position) + ahead(&node).distance_squared(ahead(other))
            };
            if kept.len() < BEAM && kept.iter().all(|other| apart(other) > (DISTINCT * turn_radius).powi(2)) {
                kept.push(node);
            }
        }
        kept
    }

    /// The points from the start to this node of the last beam.
    fn trace(&self, beams: &[Vec<Node>], mut node: usize) -> Vec<Vec2> {
        let mut swerves = vec![0.0; beams.len() - 1];
        for (swerve, beam) in swerves.iter_mut().zip(&beams[1..]).rev() {
            (*swerve, node) = (beam[node].swerve, beam[node].parent);
        }
        let (mut points, mut heading) = (vec![self.guide[0]], self.first_heading);
        for step in 0..self.steps.len() {
            heading = self.turn(step, swerves[step / self.steps_in_choice]).rotate(heading);
            points.push(points[step] + heading * self.step_length);
        }
        points
    }
}
