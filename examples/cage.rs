//! Builds an animated cage round a model, and saves it for `--cage`.
//!
//!     cargo run --release --example cage -- assets/humanoid.glb cage.glb
//!     rigview assets/humanoid.glb --cage cage.glb

use rigview::animation::{Interpolation, Track};
use rigview::glam::{Quat, Vec3};
use rigview::math::{Bounds, Transform};
use rigview::model::{Material, Model, ModelBuilder, ModelError, Vertices};
use rigview::scene::Actor;
use rigview::skinning::{Deformer, Instance, Method};

const STOREYS: u32 = 4;

/// A closed tower of square rings, each on its own joint.
fn cage(around: Bounds) -> Result<Model, ModelError> {
    let (size, foot) = (around.size(), around.centre().with_y(around.min.y));
    let storey = Vec3::Y * size.y / STOREYS as f32;
    let (mut builder, mut vertices, mut joints) = (ModelBuilder::new(), Vertices::default(), Vec::new());
    for ring in 0..=STOREYS {
        let joint = builder.joint(
            &format!("ring {ring}"),
            joints.last().copied(),
            Transform::from_translation(if ring == 0 { foot } else { storey }),
        );
        for (x, z) in [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)] {
            vertices.positions.push(foot + storey * ring as f32 + Vec3::new(x, 0.0, z) * size);
            vertices.influences.push([joint.influence(1.0)]);
        }
        joints.push(joint);
    }
    let wall = |first: u32| {
        let next = first / 4 * 4 + (first + 1) % 4;
        [[first, next, next + 4], [first, next + 4, first + 4]]
    };
    let top = 4 * STOREYS;
    let lids = [[0, 2, 1], [0, 3, 2], [top, top + 1, top + 2], [top, top + 2, top + 3]];
    builder.mesh("cage", vertices, (0..top).flat_map(wall).chain(lids).collect(), Material::default());

    for (name, axis, angle) in [("sway", Vec3::Z, 0.17), ("twist", Vec3::Y, 0.4), ("bow", Vec3::X, 0.2)] {
        let keys = [(0.0, -angle), (1.0, angle), (2.0, -angle)]
            .map(|(time, angle)| (time, Quat::from_axis_angle(axis, angle)));
        builder
            .clip(name, joints[1..].iter().map(|joint| joint.rotation(Track::from_keys(Interpolation::Cubic, keys))));
    }
    builder.build()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let model = rigview::import::load(args.next().unwrap_or("assets/humanoid.glb".into()))?;
    let at_rest = Actor::new(Deformer::new(model, Method::Auto)).bounds_of(&Instance::default());
    let cage = cage(at_rest.grown(at_rest.diagonal() * 0.03))?;
    rigview::export::glb(args.next().unwrap_or("cage.glb".into()), &cage, Default::default())?;
    Ok(())
}
