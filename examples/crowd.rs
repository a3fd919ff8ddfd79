//! Draws a crowd off screen, each instance on its own clip.
//!
//!     cargo run --release --example crowd -- assets/humanoid.glb crowd.png

use rigview::animation::Player;
use rigview::glam::UVec2;
use rigview::gpu::{Gpu, GpuOptions};
use rigview::render::{RenderOptions, Renderer};
use rigview::scene::{Actor, Scene};
use rigview::skinning::{Deformer, Method};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let model = rigview::import::load(args.next().unwrap_or("assets/humanoid.glb".into()))?;
    let output = args.next().unwrap_or("crowd.png".into());

    let clips = model.clips().len();
    let player = |index: usize| Player { clip: index.checked_rem(clips), time: index as f64 * 0.37, ..Player::REST };
    let mut actor = Actor::new(Deformer::new(model, Method::Auto));
    actor.set_players((0..2000).map(player));

    let mut scene = Scene::default();
    scene.actors.push(actor);
    scene.arrange(None);
    scene.frame(16.0 / 9.0);
    scene.camera.zoom(0.3);

    let gpu = Gpu::new(&GpuOptions::default())?;
    let mut renderer = Renderer::new(&gpu)?;
    let picture = renderer.picture(&scene, &RenderOptions::default(), UVec2::new(1280, 720))?;
    rigview::export::png(&output, &picture)?;
    println!(
        "{output}: {} instances in {} triangles, on {}",
        renderer.stats().instances,
        renderer.stats().triangles,
        gpu.name()
    );
    Ok(())
}
