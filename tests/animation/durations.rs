//! Clips whose duration is NaN, negative or infinite.

use rigview::animation::{Player, Wrap};
use rigview::export::{self, GlbOptions};
use rigview::glam::Vec3;
use rigview::model::Model;
use rigview::scene::{Actor, Scene};
use rigview::skinning::{BakedRig, Deformer, Instance, Method};

use crate::rigs::{arm, ramp};
use crate::{assert_near, deformed, triangle_on_a_joint};

const DURATIONS: [f32; 5] = [f32::NAN, -1.0, f32::NEG_INFINITY, f32::INFINITY, f32::MAX];

fn with_duration(mut model: Model, duration: f32) -> Model {
    model.clips_mut()[0].duration = duration;
    model
}

#[test]
fn a_clip_of_no_length_stays_at_its_start_and_an_endless_one_plays() {
    for duration in DURATIONS {
        let (mut builder, joint) = triangle_on_a_joint();
        builder.clip("slide", [joint.translation(ramp(Vec3::Y, Vec3::Y * 3.0))]);
        let deformer = Deformer::new(with_duration(builder.build().unwrap(), duration), Method::Linear);
        let rig = BakedRig::new(deformer.model().clone());
        for wrap in [Wrap::Loop, Wrap::Once, Wrap::PingPong] {
            for (time, height) in [(0.5, 2.0), (9.0, 3.0)] {
                let player = Player { time, wrap, ..Player::new(0) };
                let expected = [1.0, if duration > 0.0 { height } else { 1.0 }, 0.0];
                assert_near(deformed(&deformer, player)[0].position, expected, 1e-5);
                let baked = rig.palette(&Instance { player, ..Instance::default() });
                assert_near(deformer.deformed(&baked)[0].position, expected, 1e-5);
            }
        }
    }
}

#[test]
fn a_scene_of_such_a_clip_is_arranged_and_framed() {
    for duration in DURATIONS {
        let mut scene = Scene::default();
        scene.actors.push(Actor::new(Deformer::new(with_duration(arm(), duration), Method::Linear)));
        scene.actors[0].instances.push(Instance { player: Player::new(0), ..Instance::default() });
        scene.arrange(None);
        scene.frame(1.0);
        assert!((scene.bounds().size().x - 3.0).abs() < 0.1 && scene.camera.eye.is_finite(), "{duration}");
    }
}

#[test]
fn such_a_clip_is_exported_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("arm.glb");
    let options = GlbOptions { max_joints: None, max_influences: Some(1) };
    for duration in DURATIONS {
        let result = export::glb(&path, &with_duration(arm(), duration), options);
        if duration == f32::INFINITY {
            assert!(result.unwrap_err().to_string().contains("not finite"));
        } else {
            assert!(result.unwrap().influence_error.unwrap().is_finite(), "{duration}");
            assert_eq!(rigview::import::load(&path).unwrap().clips()[0].duration, duration.max(0.0));
        }
    }
}
