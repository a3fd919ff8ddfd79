//! Instances that show a pose of the caller's, beside those that play clips.

use std::sync::Arc;

use rigview::animation::{
    Clip, Interpolation, JointMask, Layer, LayerMode, Mix, MorphTrack, NodeTracks, Player, Pose, Track, Wrap,
};
use rigview::glam::{Affine3A, Quat, UVec2, Vec3};
use rigview::math::Bounds;
use rigview::model::Model;
use rigview::model::raw::{Channel, RawClip};
use rigview::render::{Posing, Renderer};
use rigview::scene::{Actor, Scene};
use rigview::skinning::{DeformedVertex, Deformer, Method, Poser};

use crate::stage::{ROUTES, SMALL, arranged, head_on, options, squares, with_both_tables, with_device, with_renderer};
use crate::{pixels, rigs};

fn sampled(model: &Model, clip: usize, time: f32) -> Pose {
    let mut pose = Pose::default();
    model.clips()[clip].sample(time, model.rest_pose(), &mut pose);
    pose
}

/// The demo's astronaut, and a pose in which it waves while it runs.
fn wave_over_run() -> (Model, Pose) {
    let model = rigview::import::load("assets/humanoid.glb").unwrap();
    let [run, wave] = ["Run", "Wave"].map(|name| model.find_clip(name).unwrap());
    let upper_body = JointMask::subtree(model.skeleton(), model.skeleton().find("Chest").unwrap());
    let mut pose = sampled(&model, run, 0.1);
    pose.blend(&sampled(&model, wave, 1.0), 1.0, Some(&upper_body));
    (model, pose)
}

fn largest_distance(a: &[DeformedVertex], b: &[DeformedVertex]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.position.distance(b.position)).fold(0.0, f32::max)
}

/// Every route gives the instance the vertices that the CPU makes of `pose`, or of its player without one.
#[track_caller]
fn assert_shows(renderer: &mut Renderer, actor: &Actor, index: usize, pose: Option<&Pose>) {
    let (instance, model, mut poser) = (&actor.instances[index], actor.baked_rig().model(), Poser::default());
    let expected = actor.deformer().deformed(match pose {
        Some(pose) => poser.apply(model, pose, instance.world_from_model),
        None => poser.play(model, &instance.player, instance.world_from_model),
    });
    // Baking may move a vertex by 1e-4 of the diagonal, and a 16-bit weight by a little more.
    let tolerance = 2e-4 * expected.iter().map(|vertex| vertex.position).collect::<Bounds>().diagonal();
    for route in ROUTES {
        let options = options(|options| (options.backend, options.posing) = route);
        let distance = largest_distance(&renderer.deform_instance(actor, index, &options).unwrap(), &expected);
        assert!(distance < tolerance, "instance {index} is {distance} off by {route:?}");
    }
}

#[test]
fn a_mix_follows_a_player_that_is_set_directly() {
    let model = rigview::import::load("assets/humanoid.glb").unwrap();
    let [run, wave] = ["Run", "Wave"].map(|name| model.find_clip(name).unwrap());
    let chest = model.skeleton().find("Chest").unwrap();
    let mut scene = arranged(Deformer::new(model.clone(), Method::Auto), [Player::new(run); 12], 1.0);
    let actor = &mut scene.actors[0];
    actor.set_mix(5, Mix::of_layers([Layer::new(wave, LayerMode::Override).masked(chest)]));
    with_renderer(|renderer| {
        for time in [1.0, 0.2, 1.0] {
            actor.instances[5].player.time = f64::from(time);
            let mut pose = sampled(&model, run, time % model.clips()[run].duration);
            pose.blend(&sampled(&model, wave, time), 1.0, Some(&JointMask::subtree(model.skeleton(), chest)));
            assert_shows(renderer, actor, 5, Some(&pose));
            assert_shows(renderer, actor, 4, None);
        }
    });
}

#[test]
fn a_wave_over_a_run_is_read_back_among_baked_instances() {
    let (model, pose) = wave_over_run();
    let mut scene = arranged(Deformer::new(model, Method::Auto), [Player::once_at(1, 0.1); 12], 1.0);
    let actor = &mut scene.actors[0];
    with_renderer(|renderer| {
        let running = renderer.deform_instance(actor, 5, &options(|_| {})).unwrap();
        actor.set_pose(5, &pose);
        for (index, pose) in [(4, None), (5, Some(&pose)), (6, None)] {
            assert_shows(renderer, actor, index, pose);
        }
        let layered = renderer.deform_instance(actor, 5, &options(|_| {})).unwrap();
        let is_leg = |vertex: &DeformedVertex| vertex.position.y < 0.5;
        let (legs, layered_legs): (Vec<_>, Vec<_>) =
            running.iter().zip(&layered).filter(|(vertex, _)| is_leg(vertex)).map(|(a, b)| (*a, *b)).unzip();
        assert!(legs.len() > 1000 && largest_distance(&legs, &layered_legs) < 1e-3);
        assert!(largest_distance(&running, &layered) > 0.4);

        actor.remove_instance(0);
        assert_shows(renderer, actor, 4, Some(&pose));
        actor.clear_pose(4);
        assert_shows(renderer, actor, 4, None);
    });
}

#[test]
fn morphs_and_every_method_follow_a_pose_on_any_page_of_the_bone_buffer() {
    let model = Arc::new(rigs::random_rig(3, 24, 300, 6));
    let mut pose = sampled(&model, 0, 0.7);
    pose.blend(&sampled(&model, 1, 1.3), 0.4, None);
    pose.morph_weights = vec![-0.8, 0.0, 1.5];
    let check = |renderer: &mut Renderer| {
        for method in [Method::Linear, Method::DualQuaternion, Method::CentresOfRotation] {
            let mut scene = arranged(Deformer::new(model.clone(), method), [Player::once_at(0, 0.2); 40], 1.0);
            let actor = &mut scene.actors[0];
            actor.instances[38].world_from_model *= Affine3A::from_rotation_y(1.0);
            actor.set_pose(0, model.rest_pose());
            actor.set_pose(38, &pose);
            for (index, pose) in [(0, Some(model.rest_pose())), (38, Some(&pose)), (39, None)] {
                assert_shows(renderer, actor, index, pose);
            }
        }
    };
    with_both_tables(check);
    with_device(|options| options.bone_page_bytes = Some(16 << 10), check);
}

#[test]
fn mixes_and_poses_stand_side_by_side_on_any_page_of_the_bone_buffer() {
    let model = Arc::new(rigs::random_rig(3, 24, 300, 6));
    let pose = sampled(&model, 1, 0.7);
    with_device(
        |options| options.bone_page_bytes = Some(256 << 10),
        |renderer| {
            for method in [Method::Linear, Method::DualQuaternion] {
                let mut scene = arranged(Deformer::new(model.clone(), method), [Player::once_at(0, 0.2); 400], 1.0);
                let actor = &mut scene.actors[0];
                for index in (0..400).filter(|index| index % 4 != 0) {
                    let mode = [LayerMode::Override, LayerMode::Additive][index % 2];
                    actor.set_mix(index, Mix::of_layers([Layer::new(1, mode).weighted(index as f32 / 400.0)]));
                }
                actor.set_pose(390, &pose);
                for index in [1, 390, 391, 392] {
                    let mut poser = Poser::default();
                    actor.sample(index, &mut poser);
                    assert_shows(renderer, actor, index, Some(poser.pose()));
                }
            }
        },
    );
}

#[test]
fn culling_keeps_an_instance_that_its_layers_bring_into_view() {
    let mut raw = squares(&[Default::default()], 1, &[[255; 4]]);
    raw.morphs.push(Default::default());
    raw.meshes[0].targets.push(rigview::model::MorphTarget::from_dense(0, &[Vec3::X * -25.0; 4], &[]));
    let channels = [
        Channel::Translation(0, rigs::ramp(Vec3::ZERO, Vec3::X * -25.0).into()),
        Channel::Weight(0, rigs::ramp(0.0, 1.0).into()),
    ];
    raw.clips.extend(channels.map(|channel| RawClip { channels: vec![channel], ..RawClip::default() }));
    let mut scene = head_on(raw);
    let actor = &mut scene.actors[0];
    actor.set_players([Player { time: 1.0, ..Player::REST }; 20]);
    actor.instances.iter_mut().for_each(|instance| instance.world_from_model.translation.x = 50.0);

    let options = options(|options| (options.background, options.shadows) = (false, false));
    let layer = |&clip: &usize| {
        let mut layer = Layer::new(clip, LayerMode::Additive);
        layer.wrap = Wrap::Once;
        layer
    };
    with_renderer(|renderer| {
        // Each layer brings it half the way.
        for (clips, drawn) in [(&[0][..], 0), (&[0, 0], 1), (&[0, 1], 1), (&[1, 1], 1)] {
            scene.actors[0].set_mix(7, Mix::of_layers(clips.iter().map(layer)));
            let cover = pixels::cover(&renderer.picture(&scene, &options, SMALL).unwrap());
            assert_eq!((renderer.stats().instances, cover > 3000.0), (drawn, drawn == 1), "{clips:?}");
        }
    });
}

#[test]
fn a_pose_drives_a_cage() {
    let cage = rigs::box_cage(Bounds { min: Vec3::splat(-0.5), max: Vec3::new(3.5, 0.5, 0.5) });
    let pose = sampled(&cage, 1, 0.8);
    let deformer = Deformer::caged(rigs::arm(), Deformer::new(cage, Method::Auto), &|_, _| {}).unwrap();
    let mut scene = arranged(deformer, [Player::REST; 2], 1.0);
    scene.actors[0].set_pose(1, &pose);
    with_renderer(|renderer| assert_shows(renderer, &scene.actors[0], 1, Some(&pose)));
}

/// A clip that holds this pose.
fn still_clip(model: &Model, pose: &Pose) -> Clip {
    fn key<T: rigview::animation::Keyable>(value: T) -> Track<T> {
        Track::from_keys(Interpolation::Step, [(0.0, value)])
    }
    let nodes = model.skeleton().nodes().zip(&pose.locals).map(|(node, local)| NodeTracks {
        node,
        translation: key(local.translation),
        rotation: key(local.rotation),
        scale: key(local.scale),
    });
    let morphs =
        pose.morph_weights.iter().enumerate().map(|(morph, &weight)| MorphTrack { morph, weight: key(weight) });
    Clip { name: "still".into(), duration: 0.0, nodes: nodes.collect(), morphs: morphs.collect() }
}

#[test]
fn its_skin_shadow_and_joints_are_those_of_a_clip_that_holds_the_pose() {
    let (mut model, pose) = wave_over_run();
    let (clip, still) = (still_clip(&model, &pose), model.clips().len());
    model.clips_mut().push(clip);
    let mut scene = arranged(Deformer::new(model, Method::Auto), [Player::once_at(1, 0.4); 9], 1.0);
    let middle = scene.actors[0].instance_bounds(1).centre();
    scene.camera.shift(middle - scene.camera.target);
    scene.camera.zoom(0.5);
    with_renderer(|renderer| {
        for posing in [Posing::Cpu, Posing::Gpu] {
            let options = options(|options| (options.posing, options.joints) = (posing, true));
            let mut picture = |scene: &Scene| renderer.picture(scene, &options, UVec2::splat(200)).unwrap();
            let running = picture(&scene);
            scene.actors[0].set_pose(1, &pose);
            let supplied = picture(&scene);
            scene.actors[0].clear_pose(1);
            let player = std::mem::replace(&mut scene.actors[0].instances[1].player, Player::new(still));
            let baked = picture(&scene);
            scene.actors[0].instances[1].player = player;

            let (changed, wrong) = (pixels::differing(&running, &baked, 12), pixels::differing(&supplied, &baked, 12));
            assert!(changed > 1500 && wrong * 50 < changed, "{wrong} of {changed} pixels by {posing:?}");
        }
    });
}

#[test]
fn culling_goes_by_the_pose_and_its_morphs() {
    let mut raw = squares(&[Default::default()], 1, &[[255; 4]]);
    raw.morphs.push(Default::default());
    raw.meshes[0].targets.push(rigview::model::MorphTarget::from_dense(0, &[Vec3::X * 50.0; 4], &[]));
    let mut scene = head_on(raw);
    let actor = &mut scene.actors[0];
    actor.set_players([Player::REST; 20]);
    actor.instances.iter_mut().for_each(|instance| instance.world_from_model.translation.x = 50.0);
    let rest = actor.baked_rig().model().rest_pose().clone();
    let (mut moved, mut morphed) = (rest.clone(), rest.clone());
    moved.locals[0].translation.x = -50.0;
    morphed.morph_weights[0] = -1.0;

    let options = options(|options| (options.background, options.shadows) = (false, false));
    with_renderer(|renderer| {
        for (pose, drawn) in [(&rest, 0), (&moved, 1), (&morphed, 1)] {
            scene.actors[0].set_pose(7, pose);
            let cover = pixels::cover(&renderer.picture(&scene, &options, SMALL).unwrap());
            assert_eq!((renderer.stats().instances, cover > 3000.0), (drawn, drawn == 1));
            assert_eq!(scene.bounds().min.x < 0.0, drawn == 1);
        }
    });
}

#[test]
fn a_pose_that_mirrors_keeps_its_front_faces() {
    let mut scene = head_on(squares(&[Default::default()], 1, &[[255; 4]]));
    let mut pose = scene.actors[0].baked_rig().model().rest_pose().clone();
    pose.locals[0].scale.x = -1.0;
    let options = options(|options| options.background = false);
    with_renderer(|renderer| {
        for (rotation, shows) in [(Quat::IDENTITY, true), (Quat::from_rotation_y(3.1), false)] {
            pose.locals[0].rotation = rotation;
            scene.actors[0].set_pose(0, &pose);
            assert_eq!(pixels::cover(&renderer.picture(&scene, &options, SMALL).unwrap()) > 3000.0, shows);
        }
    });
}

#[test]
fn actors_of_one_model_upload_it_once() {
    let model = rigs::arm();
    let mut scene = Scene::default();
    for (model, method) in [(model.clone(), Method::Linear), (model, Method::DualQuaternion)] {
        scene.actors.push(Actor::new(Deformer::new(model, method)));
        scene.actors.last_mut().unwrap().set_players([Player::once_at(0, 1.0)]);
    }
    scene.arrange(None);
    scene.frame(1.0);
    with_renderer(|renderer| {
        let shared = renderer.picture(&scene, &options(|_| {}), UVec2::splat(128)).unwrap();
        assert_eq!(renderer.stats().models, 1);
        scene.actors[1].set_deformer(Deformer::new(rigs::arm(), Method::DualQuaternion));
        assert_eq!(renderer.picture(&scene, &options(|_| {}), UVec2::splat(128)).unwrap(), shared);
        assert_eq!(renderer.stats().models, 2);
        scene.actors.pop();
        renderer.picture(&scene, &options(|_| {}), SMALL).unwrap();
        assert_eq!(renderer.stats().models, 1);
    });
}
