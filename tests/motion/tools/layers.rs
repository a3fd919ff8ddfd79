//! Layers and blends: live on an actor's instances, and baked.

use rigview::animation::{Clip, JointMask, Layer, LayerMode, Mix, MixSampler, NodeTracks, Player, Pose, Track};
use rigview::glam::{Quat, Vec3};
use rigview::model::Model;
use rigview::motion::{MotionExtractor, bake_mix, blend_in_phase, trim};
use rigview::scene::Actor;
use rigview::skinning::{Deformer, Method, Poser};

use super::{clip_named, difference, humanoid, pose, position, times};
use crate::rigs::ramp;

const WALK: usize = 0;
const RUN: usize = 1;
const WAVE: usize = 2;

fn mixed(model: &Model, mix: &Mix, clip: usize, time: f32) -> Pose {
    let player = Player { time: time.into(), ..Player::new(clip) };
    MixSampler::default().sample(mix, &player, model.skeleton(), model.clips(), model.rest_pose()).clone()
}

fn wave(model: &Model, mode: LayerMode) -> Layer {
    Layer::new(WAVE, mode).masked(model.skeleton().find("RightShoulder").unwrap())
}

#[test]
fn an_override_shows_by_its_weight_from_its_joint_down_and_at_its_own_time() {
    let model = humanoid();
    let layer = wave(&model, LayerMode::Override);
    for weight in [0.0, 0.4, 1.0] {
        let mut expected = pose(&model, &model.clips()[RUN], 0.3);
        let mask = JointMask::subtree(model.skeleton(), layer.joint.unwrap());
        expected.blend(&pose(&model, &model.clips()[WAVE], 1.0), weight, Some(&mask));
        assert!(difference(&mixed(&model, &Mix::of_layers([layer.weighted(weight)]), RUN, 1.0), &expected) < 1e-5);
    }
}

#[test]
fn without_a_mask_a_layer_poses_only_what_it_keys_and_an_additive_one_adds_its_departure() {
    let mut model = humanoid();
    let head = model.skeleton().find("Head").unwrap();
    let (start, nod) = (Quat::from_rotation_y(1.0), Quat::from_rotation_x(0.5));
    let mut tracks = NodeTracks::new(head);
    tracks.rotation = ramp(start, start * nod);
    let still = NodeTracks { rotation: ramp(nod, nod), ..tracks.clone() };
    model.clips_mut().extend([tracks, still].map(|own| Clip { duration: 2.0, nodes: vec![own], ..Clip::default() }));

    let (run, rest) = (pose(&model, &model.clips()[RUN], 0.3), model.rest_pose().locals[head.index()].rotation);
    let base = run.locals[head.index()].rotation;
    for (layer, rotation) in [
        (Layer::new(3, LayerMode::Override), start * nod),
        (Layer::new(3, LayerMode::Additive), base * nod),
        (Layer::new(3, LayerMode::Additive).weighted(0.5), base * Quat::from_rotation_x(0.25)),
        (Layer::new(4, LayerMode::Additive), base * rest.inverse() * nod),
        (Layer::new(99, LayerMode::Override), base),
    ] {
        let mut expected = run.clone();
        expected.locals[head.index()].rotation = rotation;
        assert!(difference(&mixed(&model, &Mix::of_layers([layer]), RUN, 1.0), &expected) < 1e-5, "{layer:?}");
    }
}

#[test]
fn an_instance_keeps_its_mix_and_its_pose_depends_only_on_its_time() {
    let model = humanoid();
    let mix = Mix::of_layers([wave(&model, LayerMode::Override)]);
    let mut actor = Actor::new(Deformer::new(model.clone(), Method::Auto));
    actor.set_players([Player::new(RUN); 3]);
    actor.set_mix(2, mix.clone());
    actor.remove_instance(0);
    let shown = |actor: &Actor, instance| {
        let mut poser = Poser::default();
        actor.sample(instance, &mut poser);
        poser.pose().clone()
    };
    for time in [1.0, 0.2, 1.0] {
        actor.instances[1].player.time = time.into();
        assert_eq!(shown(&actor, 1), mixed(&model, &mix, RUN, time));
    }
    assert!(actor.mix(0).is_none() && actor.pose(1).is_none());

    // The same player, with other keys and then another weight.
    let mut edited = model.clone();
    edited.clips_mut().swap(WALK, WAVE);
    actor.set_deformer(actor.deformer().with_edits(edited.clone().into()).unwrap());
    assert_eq!(shown(&actor, 1), mixed(&edited, &mix, RUN, 1.0));
    actor.mix_mut(1).unwrap().layers[0].weight = 0.0;
    assert!(difference(&shown(&actor, 1), &pose(&model, &model.clips()[RUN], 0.3)) < 1e-5);
    actor.set_pose(1, model.rest_pose());
    assert_eq!(&shown(&actor, 1), model.rest_pose());
}

#[test]
fn a_baked_mix_is_the_live_one_until_its_layer_has_played() {
    let model = humanoid();
    for mode in [LayerMode::Override, LayerMode::Additive] {
        let mix = Mix::of_layers([wave(&model, mode).weighted(0.8)]);
        let baked = bake_mix(&model, Some(RUN), &mix);
        assert!(baked.name == "Run" && (baked.duration - 2.8).abs() < 1e-5);
        for time in times(2.4, 50) {
            assert!(difference(&pose(&model, &baked, time), &mixed(&model, &mix, RUN, time)) < 1e-3, "at {time}");
        }
        assert!(difference(&pose(&model, &baked, 0.0), &pose(&model, &baked, baked.duration)) < 1e-3);
    }
}

/// Has the clip's hips go along Z at this speed.
fn send_forward(model: &mut Model, clip: usize, speed: f32) {
    let hips = model.skeleton().find("Hips").unwrap();
    let track = &mut model.clips_mut()[clip].nodes.iter_mut().find(|own| own.node == hips).unwrap().translation;
    *track = Track::from_keys(
        track.interpolation,
        track.keys().map(|key| (key.time, key.value + Vec3::Z * speed * key.time)),
    );
}

#[test]
fn a_clip_under_a_longer_layer_travels_on_and_one_that_does_not_loop_is_not_repeated() {
    let mut model = humanoid();
    let mix = Mix::of_layers([wave(&model, LayerMode::Override)]);
    send_forward(&mut model, RUN, 3.0);
    let baked = bake_mix(&model, Some(RUN), &mix);
    for time in times(2.8, 20) {
        assert!((position(&model, &baked, "Hips", time).z - 3.0 * time).abs() < 0.1, "at {time}");
    }
    model.clips_mut()[WALK] = trim(clip_named(&model, "Walk"), 0.0..0.5).unwrap();
    assert_eq!(bake_mix(&model, Some(WALK), &mix).duration, 0.5);
}

/// The demo, whose run holds two cycles and starts with the other foot.
fn with_run_out_of_step() -> Model {
    let mut model = humanoid();
    let long = Layer::new(WAVE, LayerMode::Override).weighted(0.0);
    let four_cycles = bake_mix(&model, Some(RUN), &Mix::of_layers([long]));
    model.clips_mut()[RUN] = trim(&four_cycles, 0.3..1.7).unwrap();
    model
}

#[test]
fn a_blend_keeps_its_steps_in_phase() {
    let model = with_run_out_of_step();
    let mut blend = blend_in_phase(&model, &[(WALK, 0.0), (RUN, 1.0)]);
    assert_eq!(blend.clips.iter().map(|own| own.cycles).collect::<Vec<_>>(), [1, 2]);
    let mut stride = |parameter: f32| {
        blend.parameter = parameter;
        let baked = bake_mix(&model, None, &Mix::of_blend(blend.clone()));
        let apart = |time| (position(&model, &baked, "LeftFoot", time) - position(&model, &baked, "RightFoot", time)).z;
        (times(baked.duration, 80).map(apart).fold(0.0, f32::max), baked.duration)
    };
    let [(walk, walk_seconds), (between, seconds), (run, _)] = [0.0, 0.5, 1.0].map(&mut stride);
    assert!(between > 0.9 * walk.midpoint(run), "{walk}, {between}, {run}");
    assert!((walk_seconds - 1.1).abs() < 1e-5 && (seconds - 1.8).abs() < 1e-5);
}

#[test]
fn a_step_goes_on_when_the_parameter_changes_and_a_baked_blend_travels_between_the_speeds() {
    let mut model = with_run_out_of_step();
    let mut blend = blend_in_phase(&model, &[(WALK, 0.0), (RUN, 1.0)]);
    let mut actor = Actor::new(Deformer::new(model.clone(), Method::Auto));
    actor.set_players([Player { time: 1000.3, ..Player::new(WALK) }]);
    actor.set_mix(0, Mix::of_blend(blend.clone()));
    let (mut before, mut after) = (Poser::default(), Poser::default());
    actor.sample(0, &mut before);
    actor.set_blend_parameter(0, 0.01);
    actor.sample(0, &mut after);
    assert!((1e-4..0.02).contains(&difference(before.pose(), after.pose())));

    send_forward(&mut model, WALK, 1.0);
    send_forward(&mut model, RUN, 3.0);
    blend.parameter = 0.5;
    let baked = bake_mix(&model, None, &Mix::of_blend(blend));
    // Two cycles, each halfway between strides of 1.1 and 2.1 m.
    assert!((MotionExtractor::new(&model).root_motion(&baked).distance() - 3.2).abs() < 0.01);
    for time in times(1.8, 20) {
        assert!((position(&model, &baked, "Hips", time).z - 3.2 * time / 1.8).abs() < 0.1, "at {time}");
    }
}

#[test]
fn an_override_that_replaces_the_hips_replaces_the_travel() {
    let mut model = humanoid();
    send_forward(&mut model, RUN, 3.0);
    let whole = Layer::new(WALK, LayerMode::Override);
    for layer in [whole, whole.masked(model.skeleton().find("Hips").unwrap())] {
        let mix = Mix::of_layers([layer]);
        let baked = bake_mix(&model, Some(RUN), &mix);
        for time in times(1.1, 20) {
            assert!(difference(&pose(&model, &baked, time), &mixed(&model, &mix, RUN, time)) < 1e-3, "at {time}");
        }
    }
}
