//! Layers a wave over a run with `Pose::blend`, and draws it in a crowd of instances that only run.
//!
//!     cargo run --release --example layered_pose -- layered.png

use rigview::animation::{JointMask, Player, Pose};
use rigview::glam::UVec2;
use rigview::gpu::{Gpu, GpuOptions};
use rigview::render::{RenderOptions, Renderer};
use rigview::scene::{Actor, Scene};
use rigview::skinning::{Deformer, Method};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let output = std::env::args().nth(1).unwrap_or("layered.png".into());
    let model = rigview::import::load("assets/humanoid.glb")?;
    let run = model.find_clip("Run").ok_or("the model has no run")?;
    let wave = model.find_clip("Wave").ok_or("the model has no wave")?;
    let chest = model.skeleton().find("Chest").ok_or("the model has no chest")?;

    // A program that animates would do this in each frame, with the same two poses.
    let (mut pose, mut layer) = (Pose::default(), Pose::default());
    model.clips()[run].sample(0.1, model.rest_pose(), &mut pose);
    model.clips()[wave].sample(1.0, model.rest_pose(), &mut layer);
    pose.blend(&layer, 1.0, Some(&JointMask::subtree(model.skeleton(), chest)));

    let mut actor = Actor::new(Deformer::new(model, Method::Auto));
    actor.set_players((0..35).map(|index| Player { time: f64::from(index) * 0.37, ..Player::new(run) }));
    actor.set_pose(3, &pose);

    let mut scene = Scene::default();
    scene.actors.push(actor);
    scene.arrange(None);
    scene.frame(16.0 / 9.0);

    let gpu = Gpu::new(&GpuOptions::default())?;
    let picture = Renderer::new(&gpu)?.picture(&scene, &RenderOptions::default(), UVec2::new(1280, 720))?;
    rigview::export::png(&output, &picture)?;
    println!("{output}: the middle runner of the front row waves");
    Ok(())
}
