//! Rigs made in code.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use rigview::animation::{Interpolation, Keyable, Track};
use rigview::glam::{Quat, Vec3};
use rigview::math::{Bounds, Transform};
use rigview::model::raw::Channel;
use rigview::model::{Influence, JointHandle, Material, Model, ModelBuilder, Vertices};

/// The radius of [`arm`].
pub const ARM_RADIUS: f32 = 0.25;

/// A tree of scaled and mirrored joints that move a soup of triangles, with 1 to 12 influences on
/// each vertex and three morphs. Its two clips last 2 seconds and have `keys` keys in each track:
/// "linear", and "mixed", which has step and cubic tracks too and leaves some joints at rest.
pub fn random_rig(seed: u64, joints: usize, vertices: usize, keys: usize) -> Model {
    let rng = &mut Rng::with_seed(seed);
    let mut builder = ModelBuilder::new();
    let mut bones: Vec<(JointHandle, Transform)> = Vec::new();
    for index in 0..joints {
        let parent = (index > 0).then(|| bones[rng.usize(index / 3..index)].0);
        let mirror = Vec3::new(1.0, if index % 7 == 3 { -1.0 } else { 1.0 }, 1.0);
        let scale = mirror * if index % 3 == 1 { 1.0 + vector(rng) * 0.15 } else { Vec3::ONE };
        let rest = Transform { translation: vector(rng) * 0.3, rotation: turn(rng, PI), scale };
        bones.push((builder.joint(&format!("joint {index}"), parent, rest), rest));
    }

    let soup = Vertices {
        positions: (0..vertices).map(|_| vector(rng)).collect(),
        normals: (0..vertices).map(|_| vector(rng).normalize()).collect(),
        influences: (0..vertices).map(|vertex| random_influences(rng, &bones, vertex)).collect(),
        ..Vertices::default()
    };
    let count = vertices as u32;
    let triangles = (0..count).step_by(3).map(|first| [0, 1, 2].map(|corner| (first + corner) % count)).collect();
    let mesh = builder.mesh("soup", soup, triangles, Material::default());
    let morphs = [("dense", 0.0, 1), ("sparse", 0.5, 5), ("rare", 0.0, 40)].map(|(name, weight, every)| {
        let mut deltas = || (0..vertices).map(|at| vector(rng) * if at % every == 0 { 0.1 } else { 0.0 }).collect();
        builder.morph(name, weight, mesh, deltas(), deltas())
    });

    let mixed = [Interpolation::Cubic, Interpolation::Linear, Interpolation::Step];
    for (name, kinds) in [("linear", &[Interpolation::Linear][..]), ("mixed", &mixed)] {
        let mut channels = Vec::new();
        for (index, &(joint, rest)) in bones.iter().enumerate().filter(|(index, _)| name == "linear" || index % 5 != 4)
        {
            let kind = kinds[index % kinds.len()];
            channels
                .push(joint.rotation(wave(rng, kind, keys, |sway| rest.rotation * Quat::from_scaled_axis(sway * 0.5))));
            if index % 2 == 0 {
                channels.push(joint.translation(wave(rng, kind, keys, |sway| rest.translation + sway * 0.1)));
            }
            if index % 4 == 1 {
                channels.push(joint.scale(wave(rng, kind, keys, |sway| rest.scale * (1.0 + sway * 0.15))));
            }
        }
        for (&morph, &kind) in morphs[..2].iter().zip(kinds.iter().cycle()) {
            channels.push(Channel::Weight(morph, wave(rng, kind, keys, |sway| sway.x).into()));
        }
        builder.clip(name, channels);
    }
    builder.build().unwrap()
}

/// A cylinder from the origin to x = 3, on the joints "shoulder", "elbow" (x = 1) and "wrist" (x = 2).
/// Over one second, "twist" turns the elbow 170 degrees about X, and "bend" 100 degrees about Z.
pub fn arm() -> Model {
    const RINGS: u32 = 49;
    const SIDES: u32 = 24;
    let mut builder = ModelBuilder::new();
    let shoulder = builder.joint("shoulder", None, Transform::IDENTITY);
    let elbow = builder.joint("elbow", Some(shoulder), Transform::from_translation(Vec3::X));
    let wrist = builder.joint("wrist", Some(elbow), Transform::from_translation(Vec3::X));

    let (mut vertices, mut triangles) = (Vertices::default(), Vec::new());
    for (ring, side) in (0..RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let x = 3.0 * ring as f32 / (RINGS - 1) as f32;
        let normal = Quat::from_rotation_x(TAU * side as f32 / SIDES as f32) * Vec3::Y;
        let [past_elbow, past_wrist] = [1.0, 2.0].map(|joint: f32| {
            let t = (x - joint + 0.5).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        });
        vertices.positions.push(Vec3::X * x + normal * ARM_RADIUS);
        vertices.normals.push(normal);
        let influences = [
            shoulder.influence(1.0 - past_elbow),
            elbow.influence(past_elbow - past_wrist),
            wrist.influence(past_wrist),
        ];
        vertices.influences.push(influences);
        if ring + 1 < RINGS {
            let [a, b] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
            triangles.extend([[a, b, b + SIDES], [a, b + SIDES, a + SIDES]]);
        }
    }
    builder.mesh("arm", vertices, triangles, Material::default());

    for (name, axis, degrees) in [("twist", Vec3::X, 170f32), ("bend", Vec3::Z, 100.0)] {
        let keys = [(0.0, Quat::IDENTITY), (1.0, Quat::from_axis_angle(axis, degrees.to_radians()))];
        builder.clip(name, [elbow.rotation(Track::from_keys(Interpolation::Linear, keys))]);
    }
    builder.build().unwrap()
}

/// A closed box that is exactly `around`. Its side of least X follows the joint "left", and the other
/// "right". Over one second, "affine" turns, stretches and moves it whole, and "twist" turns "right".
pub fn box_cage(around: Bounds) -> Model {
    let mut builder = ModelBuilder::new();
    let left = builder.joint("left", None, Transform::from_translation(around.centre()));
    let right = builder.joint("right", Some(left), Transform::IDENTITY);
    let vertices = Vertices {
        positions: around.corners().to_vec(),
        influences: (0..8).map(|corner| [[left, right][corner % 2].influence(1.0)]).collect(),
        ..Vertices::default()
    };
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    builder.mesh("box", vertices, triangles, Material::default());

    let affine = [
        left.translation(ramp(around.centre(), around.centre() + Vec3::new(0.5, 1.0, -0.25))),
        left.rotation(ramp(Quat::IDENTITY, Quat::from_scaled_axis(Vec3::new(0.3, 0.8, -0.4)))),
        left.scale(ramp(Vec3::ONE, Vec3::new(0.7, 2.0, 1.2))),
    ];
    builder.clip("affine", affine);
    builder.clip("twist", [right.rotation(ramp(Quat::IDENTITY, Quat::from_rotation_x(1.0)))]);
    builder.build().unwrap()
}

/// A linear track that takes one second.
pub fn ramp<T: Keyable>(from: T, to: T) -> Track<T> {
    Track::from_keys(Interpolation::Linear, [(0.0, from), (1.0, to)])
}

/// Each coordinate is between -1 and 1.
fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

fn turn(rng: &mut Rng, most: f32) -> Quat {
    Quat::from_axis_angle(vector(rng).normalize(), rng.f32() * most)
}

/// The vertex's first joint goes by its index, so that every joint is used.
fn random_influences(rng: &mut Rng, bones: &[(JointHandle, Transform)], vertex: usize) -> Vec<Influence> {
    let weights: Vec<f32> = (0..rng.usize(1..=bones.len().min(12))).map(|_| 0.05 + rng.f32()).collect();
    let sum: f32 = weights.iter().sum();
    (vertex..).zip(weights).map(|(joint, weight)| bones[joint % bones.len()].0.influence(weight / sum)).collect()
}

/// Evenly spaced keys over 2 seconds, from a vector that sways within -1 and 1 at a random pace.
fn wave<T: Keyable>(rng: &mut Rng, kind: Interpolation, keys: usize, value: impl Fn(Vec3) -> T) -> Track<T> {
    let (phase, pace) = (vector(rng) * PI, vector(rng) * 6.0);
    let times = (1..=keys).map(|key| if key == keys { 2.0 } else { 2.0 * (key - 1) as f32 / (keys - 1) as f32 });
    Track::from_keys(kind, times.map(|time| (time, value((phase + pace * time).map(f32::sin)))))
}
