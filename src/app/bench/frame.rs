//! Times whole frames of the crowd scene that `docs/performance.md` describes.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::{Affine3A, Vec3};
use serde_json::{Map, Value, json};

use super::{BenchArgs, median, rounded, time_rounds};
use crate::app::Result;
use crate::app::args::SceneArgs;
use crate::app::commands::{require_extension, spare_sources};
use crate::app::lamps::rainbow;
use crate::app::role::Role;
use crate::app::show::player;
use crate::export;
use crate::gpu::Gpu;
use crate::render::{RenderOptions, Renderer};
use crate::scene::{Actor, Camera, Ground, PointLight, Scene};

const INSTANCES: usize = 1000;

pub fn run(bench: &BenchArgs) -> Result<Value> {
    let args = &bench.scene;
    let role = Role::load_aloud(bench.model.as_slice(), &args.motion)?.swap_remove(0);
    if let Some(path) = &bench.output {
        require_extension(path, "png")?;
        spare_sources(path, &role.files)?;
    }
    let mut scene = crowd(Actor::new(role.deformer), args);
    let (options, size) = (RenderOptions { antialias: false, ..args.render_options() }, args.picture.size());
    let gpu = Gpu::new(&args.device.gpu_options())?;
    let mut renderer = Renderer::new(&gpu)?;

    let mut passes: BTreeMap<&str, Vec<Duration>> = BTreeMap::new();
    let times = time_rounds(bench, |_| {
        scene.advance(args.stage.frame_rate.recip());
        renderer.draw(&scene, &options, size)?;
        renderer.stats().passes.into_iter().for_each(|(name, time)| passes.entry(name).or_default().push(time));
        Ok(())
    })?;
    if let Some(path) = &bench.output {
        export::png(path, &renderer.picture(&scene, &options, size)?)?;
    }
    let passes: Map<_, _> =
        passes.into_iter().map(|(name, times)| (name.into(), rounded(median(times) * 1e3).into())).collect();
    let figures = json!({
        "device": gpu.name(),
        "driver": gpu.driver(),
        "instances": scene.actors[0].instances.len(),
        "instances_posed": renderer.stats().instances,
        "triangles_drawn": renderer.stats().triangles,
        "lights": scene.lighting.points.len(),
        "frames": times.len(),
        "frame_ms": rounded(median(times) * 1e3),
        "passes_ms": passes,
    });
    drop(renderer);
    gpu.close()?;
    Ok(figures)
}

fn crowd(mut actor: Actor, args: &SceneArgs) -> Scene {
    let count = args.stage.instances.map_or(INSTANCES, |count| count as usize);
    let rig = actor.deformer().posed_model().clone();
    actor.set_players((0..count).map(|index| player(&rig, index, args)));
    let spacing = args.stage.spacing.unwrap_or_else(|| actor.bounds_of(&actor.instances[0]).size().max_element());
    let width = spacing * side(count) as f32;
    for (index, instance) in actor.instances.iter_mut().enumerate() {
        instance.world_from_model = Affine3A::from_translation(on_grid(index, count, width));
    }

    let mut scene = Scene {
        actors: vec![actor],
        ground: Some(Ground { centre: Vec3::ZERO, radius: width / 2.0, grid: None }),
        ..Scene::default()
    };
    let eye = args.stage.camera.unwrap_or(Vec3::new(0.0, 0.6, 1.0) * width);
    scene.camera = Camera { eye, target: args.stage.target.unwrap_or_default(), fov_y: 45f32.to_radians() };
    scene.lighting.to_sun = Vec3::new(1.0, 2.0, 1.0);
    let lights = args.stage.lights.unwrap_or(0) as usize;
    let range = 1.5 * width / side(lights) as f32;
    let light = |index| PointLight {
        position: on_grid(index, lights, width).with_y(range / 3.0),
        color: rainbow(index, 0.9) * 3.0,
        range,
    };
    scene.lighting.points = (0..lights).map(light).collect();
    scene
}

fn side(count: usize) -> usize {
    (count as f64).sqrt().ceil() as usize
}

/// The place of one of `count` items on a centred square, filled row by row from -Z.
fn on_grid(index: usize, count: usize, width: f32) -> Vec3 {
    let side = side(count);
    let along = |cell: usize| ((cell as f32 + 0.5) / side as f32 - 0.5) * width;
    Vec3::new(along(index % side), 0.0, along(index / side))
}
