//! Builds a three-bone arm in code, and draws it twisted (top) and bent (bottom) under linear
//! blending, dual quaternions and centres of rotation, from left to right.
//!
//!     cargo run --release --example skinning_methods -- methods.png

use std::f32::consts::TAU;
use std::sync::Arc;

use rigview::animation::{Interpolation, Player, Track};
use rigview::glam::{Affine3A, Quat, UVec2, Vec3, Vec4};
use rigview::gpu::{Gpu, GpuOptions};
use rigview::math::Transform;
use rigview::model::{Material, Model, ModelBuilder, ModelError, Vertices};
use rigview::render::{RenderOptions, Renderer};
use rigview::scene::{Actor, Camera, Scene};
use rigview::skinning::{Deformer, Instance, Method};

const RINGS: u32 = 90;
const SIDES: u32 = 48;
const RADIUS: f32 = 0.27;

/// A cylinder from x = 0 to 3, with a joint at 0, 1 and 2, and stripes to show how it turns.
fn arm() -> Result<Model, ModelError> {
    let mut builder = ModelBuilder::new();
    let along = Transform::from_translation(Vec3::X);
    let shoulder = builder.joint("shoulder", None, Transform::IDENTITY);
    let elbow = builder.joint("elbow", Some(shoulder), along);
    let wrist = builder.joint("wrist", Some(elbow), along);

    let mut vertices = Vertices::default();
    for (ring, side) in (0..=RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let x = 3.0 * ring as f32 / RINGS as f32;
        // The ends are rounded off.
        let radius = (RADIUS.powi(2) - (RADIUS - x.min(3.0 - x)).max(0.0).powi(2)).max(0.0).sqrt();
        vertices
            .positions
            .push(Vec3::X * x + Quat::from_rotation_x(side as f32 / SIDES as f32 * TAU) * Vec3::Y * radius);
        vertices.colors.push(if side / 4 % 2 == 0 { Vec4::new(1.0, 0.35, 0.1, 1.0) } else { Vec4::ONE });
        let [past_elbow, past_wrist] = [1.0, 2.0].map(|joint| smooth_step(x - joint + 0.5));
        vertices.influences.push([
            shoulder.influence(1.0 - past_elbow),
            elbow.influence(past_elbow - past_wrist),
            wrist.influence(past_wrist),
        ]);
    }
    let quad = |first: u32| {
        let next = first - first % SIDES + (first + 1) % SIDES;
        [[first, next, next + SIDES], [first, next + SIDES, first + SIDES]]
    };
    builder.mesh("arm", vertices, (0..RINGS * SIDES).flat_map(quad).collect(), Material::default());

    let turn = |axis, degrees: f32| {
        Track::from_keys(
            Interpolation::Linear,
            [(0.0, Quat::IDENTITY), (1.0, Quat::from_axis_angle(axis, degrees.to_radians()))],
        )
    };
    builder.clip("twist", [elbow.rotation(turn(Vec3::X, 170.0))]);
    builder.clip("bend", [elbow.rotation(turn(Vec3::Z, 115.0)), wrist.rotation(turn(Vec3::Z, -100.0))]);
    builder.build()
}

fn smooth_step(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arm = Arc::new(arm()?);
    let mut scene = Scene::default();
    for (method, x) in [(Method::Linear, 0.0), (Method::DualQuaternion, 3.4), (Method::CentresOfRotation, 6.8)] {
        let place = |clip, x, y| Instance {
            player: Player::once_at(clip, 1.0),
            world_from_model: Affine3A::from_translation(Vec3::new(x, y, 0.0)),
        };
        let mut actor = Actor::new(Deformer::new(arm.clone(), method));
        actor.instances = vec![place(0, x, 2.1), place(1, x + 0.7, 0.0)];
        scene.actors.push(actor);
    }
    scene.camera = Camera { eye: Vec3::Z, target: Vec3::ZERO, fov_y: 0.1 };
    scene.frame(3.0);

    let mut options = RenderOptions::default();
    options.shadows = false;
    let picture =
        Renderer::new(&Gpu::new(&GpuOptions::default())?)?.picture(&scene, &options, UVec2::new(1320, 440))?;
    Ok(rigview::export::png(std::env::args().nth(1).unwrap_or("methods.png".into()), &picture)?)
}
