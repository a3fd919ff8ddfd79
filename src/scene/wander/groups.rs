//! Puts bodies of one speed into small groups. People keep together so, and it leaves others more room to pass.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::field::{Body, Group};
use super::random::Random;

const MAX_WALKING: f32 = 4.0;
const MAX_STANDING: f32 = 6.0;
/// From one member to the next, in the sum of their radii.
const GAP: [f32; 2] = [1.02, 1.15];

/// Those that can least dodge others come first: the slowest, and then the largest.
pub(super) fn form(bodies: &[Body], random: &mut Random) -> Vec<Group> {
    let mut order: Vec<usize> = (0..bodies.len()).collect();
    random.shuffle(&mut order);
    order.sort_by(|&a, &b| bodies[a].speed.total_cmp(&bodies[b].speed));
    let mut groups = Vec::new();
    for mut left in order.chunk_by(|&a, &b| bodies[a].speed == bodies[b].speed) {
        let most = if bodies[left[0]].speed > 0.0 { MAX_WALKING } else { MAX_STANDING };
        while !left.is_empty() {
            let count = 1 + (most * random.fraction()) as usize;
            let (members, rest) = left.split_at(count.min(left.len()));
            groups.push(in_a_ring(members, bodies, random));
            left = rest;
        }
    }
    groups.sort_by(|a, b| a.body.speed.total_cmp(&b.body.speed).then(b.members.len().cmp(&a.members.len())));
    groups
}

pub(super) fn alone(member: usize, bodies: &[Body]) -> Group {
    Group { body: bodies[member], members: vec![member], offsets: vec![Vec2::ZERO] }
}

fn in_a_ring(members: &[usize], bodies: &[Body], random: &mut Random) -> Group {
    let radius = members.iter().map(|&member| bodies[member].radius).fold(0.0, f32::max);
    let count = members.len() as f32;
    let ring_radius = if count > 1.0 { radius * random.between(GAP[0], GAP[1]) / (PI / count).sin() } else { 0.0 };
    let first = random.direction() * ring_radius;
    let offsets = (0..members.len()).map(|index| Vec2::from_angle(TAU * index as f32 / count).rotate(first));
    Group { body: Body { radius, ..bodies[members[0]] }, members: members.to_vec(), offsets: offsets.collect() }
}
