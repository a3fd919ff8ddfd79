//! Times whole frames of the crowd scene that `docs/performance.md` describes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use glam::{Affine3A, UVec2, Vec3};
use serde_json::{Map, Value, json};

use super::args::BenchArgs;
use super::timing::{median_seconds, rounded, time_rounds};
use crate::app::error::Result;
use crate::app::loading::{LoadedModel, require_few_enough_clips};
use crate::app::output_path::{require_extension, require_not_source};
use crate::app::setup::Setup;
use crate::app::stage::Stage;
use crate::app::stage::demo_lights::distinct_color;
use crate::app::terminal;
use crate::export;
use crate::gpu::Gpu;
use crate::render::{RenderOptions, Renderer};
use crate::scene::{Camera, Ground, PointLight, Scene, SceneDescription, Sun};
use crate::skinning::Deformer;

const DEFAULT_INSTANCES: usize = 1000;

pub fn run(bench: &BenchArgs) -> Result<Value> {
    let args = &bench.scene;
    let setup = Setup::new(bench.model.as_slice(), args)?;
    let (mut models, description) = (setup.load_models()?, setup.description()?);
    if let Some(path) = &bench.output {
        require_extension(path, "png")?;
        models.iter().try_for_each(|model| require_not_source(path, &model.source_files))?;
    }
    let mut scene = match description.wander || setup.settings.sources.is_some() {
        true => staged_scene(&models, description, args.picture.size())?,
        false => crowd_scene(models.swap_remove(0).deformer, description),
    };
    let options = RenderOptions {
        antialias: bench.antialias || args.picture.supersample,
        occlusion: bench.occlusion,
        ..args.window_options(setup.settings.render)
    };
    let size = args.picture.size();
    let gpu = Gpu::new(&args.device.gpu_options())?;
    let mut renderer = Renderer::new(&gpu)?;

    let mut passes: BTreeMap<&str, Vec<Duration>> = BTreeMap::new();
    let mut host_times = Vec::new();
    let times = time_rounds(bench, |_| {
        let start = Instant::now();
        scene.advance(args.stage.frame_rate.recip());
        let advancing = start.elapsed();
        renderer.draw(&scene, &options, size)?;
        let stats = renderer.stats();
        host_times.push(advancing + stats.host);
        stats.passes.into_iter().for_each(|(name, time)| passes.entry(name).or_default().push(time));
        Ok(())
    })?;
    renderer.take_notes().into_iter().for_each(terminal::note);
    if let Some(path) = &bench.output {
        export::png(path, &renderer.picture(&scene, &options, size)?)?;
    }
    let passes: Map<_, _> =
        passes.into_iter().map(|(name, times)| (name.into(), rounded(median_seconds(times) * 1e3).into())).collect();
    let results = json!({
        "device": gpu.name(),
        "driver": gpu.driver(),
        "instances": scene.actors.iter().map(|actor| actor.instances.len()).sum::<usize>(),
        "instances_posed": renderer.stats().instances,
        "triangles_drawn": renderer.stats().triangles,
        "lights": scene.lighting.points.len(),
        "frames": times.len(),
        "draws": renderer.stats().draws,
        "host_ms": rounded(median_seconds(host_times.split_off(host_times.len() - times.len())) * 1e3),
        "frame_ms": rounded(median_seconds(times) * 1e3),
        "passes_ms": passes,
    });
    drop(renderer);
    gpu.close()?;
    Ok(results)
}

/// A scene file or a wandering crowd, as `render` shows it.
fn staged_scene(models: &[LoadedModel], mut description: SceneDescription, size: UVec2) -> Result<Scene> {
    let models = if description.models.is_empty() { &models[..1] } else { models };
    if description.models.is_empty() {
        description.instances.get_or_insert(DEFAULT_INSTANCES);
        description.lights.get_or_insert(0);
    }
    require_few_enough_clips(models, &description)?;
    let mut stage = Stage::new(models, description, RenderOptions::default(), size);
    stage.animate_lights_and_camera(0.0, stage.description.time);
    Ok(stage.scene)
}

fn crowd_scene(deformer: Deformer, mut description: SceneDescription) -> Scene {
    let count = *description.instances.get_or_insert(DEFAULT_INSTANCES);
    let mut actor = description.actor(deformer);
    let spacing = description.spacing.unwrap_or_else(|| actor.bounds_of(&actor.instances[0]).size().max_element());
    let width = spacing * grid_side(count) as f32;
    for (index, instance) in actor.instances.iter_mut().enumerate() {
        instance.world_from_model = Affine3A::from_translation(grid_position(index, count, width));
    }

    let mut scene = Scene {
        actors: vec![actor],
        ground: Some(Ground { centre: Vec3::ZERO, radius: width / 2.0, grid: None }),
        ..Scene::default()
    };
    let eye = description.eye.unwrap_or(Vec3::new(0.0, 0.6, 1.0) * width);
    scene.camera = Camera { eye, target: description.target.unwrap_or_default(), fov_y: 45f32.to_radians() };
    let look = &description.look;
    scene.set_look(look);
    // The peer's ambient light is constant.
    scene.lighting.environment = look.environment.clone();
    if look.sun == Sun::KeyLight {
        scene.lighting.to_sun = Vec3::new(1.0, 2.0, 1.0);
    }
    let lights = description.lights.unwrap_or(0);
    let range = 1.5 * width / grid_side(lights) as f32;
    let light = |index| PointLight {
        position: grid_position(index, lights, width).with_y(range / 3.0),
        color: distinct_color(index, 0.9) * 3.0,
        range,
    };
    scene.lighting.points = (0..lights).map(light).collect();
    scene
}

fn grid_side(count: usize) -> usize {
    (count as f64).sqrt().ceil() as usize
}

/// The position of one of `count` items on a centred square, filled row by row from -Z.
fn grid_position(index: usize, count: usize, width: f32) -> Vec3 {
    let side = grid_side(count);
    let along = |cell: usize| ((cell as f32 + 0.5) / side as f32 - 0.5) * width;
    Vec3::new(along(index % side), 0.0, along(index / side))
}
