//! Adds a reader for a format of your own: here, a rope given as a list of joints.
//!
//!     cargo run --release --example custom_reader

use rigview::animation::{Interpolation, Node, Player};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::import::{ImportError, Importer, ReadError, Reader, Source};
use rigview::math::Transform;
use rigview::model::raw::{Channel, RawClip, RawModel, RawTrack};
use rigview::skinning::Poser;

/// On each line: a joint's name, how far it hangs below the last in metres, and its swing in degrees.
const ROPE: &str = "hook 0 30\nknot 0.5 15\nend 0.5 0";

struct RopeReader;

impl Reader for RopeReader {
    fn extensions(&self) -> &[&str] {
        &["rope"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        let mut raw = RawModel::default();
        let mut swing = RawClip { name: "swing".into(), ..RawClip::default() };
        for (joint, line) in source.text().lines().enumerate() {
            let [name, drop, degrees] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                return Err(format!("line {} should have a name and two numbers", joint + 1).into());
            };
            let transform = Transform::from_translation(Vec3::NEG_Y * drop.parse::<f32>()?);
            raw.nodes.push(Node { name: name.into(), parent: joint.checked_sub(1), transform });

            let rotation = Quat::from_rotation_z(degrees.parse::<f32>()?.to_radians());
            let keys = [(0.0, rotation), (1.0, rotation.inverse()), (2.0, rotation)];
            swing.channels.push(Channel::Rotation(joint, RawTrack::new(Interpolation::Linear, keys)));
        }
        raw.clips.push(swing);
        Ok(raw)
    }
}

fn main() -> Result<(), ImportError> {
    let importer = Importer::default().with_reader(RopeReader);
    // `importer.load("bell.rope")` would read it from a file.
    let model = importer.load_bytes("bell.rope", ROPE.as_bytes())?;

    let mut poser = Poser::default();
    poser.play(&model, &Player::once_at(0, 0.25), Affine3A::IDENTITY);
    for &joint in model.joints() {
        println!("{}: {:.3}", model.skeleton().name(joint), poser.world()[joint.index()].translation);
    }
    Ok(())
}
