//! Loads a model, skins it in the middle of its first clip and writes it as OBJ, all on the CPU.
//!
//!     cargo run --release --no-default-features --example pose_without_gpu -- [MODEL [OUTPUT.obj]]

use std::error::Error;

use rigview::animation::Player;
use rigview::glam::Affine3A;
use rigview::math::Bounds;
use rigview::skinning::{Deformer, Method, Poser};
use rigview::{export, import};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let input = arguments.next().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/humanoid.glb").into());
    let output = arguments.next().unwrap_or("posed.obj".into());

    let model = import::load(input)?;
    let player = model.clips().first().map_or(Player::REST, |clip| Player::once_at(0, f64::from(clip.duration) / 2.0));
    let deformer = Deformer::new(model, Method::DualQuaternion);
    let mut poser = Poser::default();
    let vertices = deformer.deformed(poser.play(deformer.posed_model(), &player, Affine3A::IDENTITY));
    export::obj(&output, deformer.model(), &vertices)?;

    let size = vertices.iter().map(|vertex| vertex.position).collect::<Bounds>().size();
    println!("{}: {} vertices in a box of {size:.2} metres", output.display(), vertices.len());
    Ok(())
}
