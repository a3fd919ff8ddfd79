//! What the shaders make of vertices, against poses worked out by hand and against the CPU.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use rigview::animation::Player;
use rigview::glam::{Affine3A, Quat, UVec2, Vec3};
use rigview::math::{Bounds, Transform};
use rigview::model::{Material, Model, ModelBuilder, Vertices};
use rigview::render::{Backend, Renderer};
use rigview::scene::Actor;
use rigview::skinning::{DeformedVertex, Deformer, Instance, Method, Poser};

use crate::stage::{ROUTES, arranged, options, with_both_tables, with_renderer};
use crate::{pixels, rigs};

const METHODS: [Method; 3] = [Method::Linear, Method::DualQuaternion, Method::CentresOfRotation];

/// By each route through the device, and last by the plain CPU reference, straight from the keys.
fn every_way(renderer: &mut Renderer, actor: &Actor, instance: &Instance) -> Vec<Vec<DeformedVertex>> {
    let route = |(backend, posing)| {
        renderer
            .deform(actor, instance, &options(|options| (options.backend, options.posing) = (backend, posing)))
            .unwrap()
    };
    let mut results = ROUTES.map(route).to_vec();
    let deformer = actor.deformer();
    results.push(deformer.deformed(Poser::default().play(
        deformer.posed_model(),
        &instance.player,
        instance.world_from_model,
    )));
    results
}

#[track_caller]
fn assert_agree(renderer: &mut Renderer, actor: &Actor, instance: &Instance) {
    let mut results = every_way(renderer, actor, instance);
    let reference = results.pop().unwrap();
    // Baking may move a vertex by 1e-4 of the diagonal, and a 16-bit weight by a little more.
    let reach = 2e-4 * reference.iter().map(|vertex| vertex.position).collect::<Bounds>().diagonal();
    let baked = results.pop().unwrap();
    for (route, vertices) in results.iter().chain([&baked]).enumerate() {
        assert_eq!(vertices.len(), reference.len());
        for (index, ((vertex, exact), baked)) in vertices.iter().zip(&reference).zip(&baked).enumerate() {
            let context =
                || format!("vertex {index} by {:?} at {:?}: {vertex:?}, {exact:?}", ROUTES[route], instance.player);
            assert!(vertex.position.distance(exact.position) < reach, "{}", context());
            assert!(
                vertex.normal.distance(baked.normal) < 0.01 && vertex.handedness == baked.handedness,
                "{}",
                context()
            );
        }
    }
}

/// A triangle on a fixed root and a joint at x = 1, which `motion` takes from rest in one second.
fn hinge(motion: Transform) -> Model {
    let mut builder = ModelBuilder::new();
    let root = builder.joint("root", None, Transform::IDENTITY);
    let tip = builder.joint("tip", Some(root), Transform::from_translation(Vec3::X));
    let vertices = Vertices {
        positions: vec![Vec3::Z, Vec3::new(2.0, 0.0, 0.0), Vec3::new(2.0, 1.0, 0.0)],
        normals: vec![Vec3::new(1.0, 1.0, 0.0).normalize(); 3],
        influences: [
            vec![root.influence(1.0)],
            vec![root.influence(0.5), tip.influence(0.5)],
            vec![tip.influence(1.0)],
        ]
        .into_iter()
        .collect(),
        ..Vertices::default()
    };
    builder.mesh("flap", vertices, vec![[0, 1, 2]], Material::default());
    builder.clip(
        "move",
        [tip.rotation(rigs::ramp(Quat::IDENTITY, motion.rotation)), tip.scale(rigs::ramp(Vec3::ONE, motion.scale))],
    );
    builder.build().unwrap()
}

fn at_end() -> Instance {
    Instance { player: Player::once_at(0, 1.0), world_from_model: Affine3A::IDENTITY }
}

#[test]
fn a_quarter_turn_gives_the_points_worked_out_by_hand() {
    let model = Arc::new(hinge(Transform { rotation: Quat::from_rotation_z(FRAC_PI_2), ..Transform::IDENTITY }));
    // The shared vertex goes to the middle of the chord under linear blending, and of the arc under dual quaternions.
    let half = 0.5f32.sqrt();
    with_both_tables(|renderer| {
        for (method, shared) in
            [(Method::Linear, Vec3::new(1.5, 0.5, 0.0)), (Method::DualQuaternion, Vec3::new(1.0 + half, half, 0.0))]
        {
            for vertices in every_way(renderer, &Actor::new(Deformer::new(model.clone(), method)), &at_end()) {
                let normals = [Vec3::new(half, half, 0.0), Vec3::Y, Vec3::new(-half, half, 0.0)];
                for ((vertex, position), normal) in vertices.iter().zip([Vec3::Z, shared, Vec3::Y]).zip(normals) {
                    assert!(
                        vertex.position.abs_diff_eq(position, 1e-4) && vertex.normal.abs_diff_eq(normal, 1e-4),
                        "{vertex:?}"
                    );
                }
            }
        }
    });
}

#[test]
fn normals_lean_away_from_a_stretch_and_follow_a_mirror() {
    let model = Arc::new(hinge(Transform { scale: Vec3::new(-3.0, 1.0, 1.0), ..Transform::IDENTITY }));
    with_renderer(|renderer| {
        for method in METHODS {
            for vertices in every_way(renderer, &Actor::new(Deformer::new(model.clone(), method)), &at_end()) {
                assert!(vertices[2].position.abs_diff_eq(Vec3::new(-2.0, 1.0, 0.0), 1e-4), "{vertices:?}");
                assert!(vertices[2].normal.abs_diff_eq(Vec3::new(-1.0, 3.0, 0.0).normalize(), 1e-4), "{vertices:?}");
                assert_eq!((vertices[0].handedness, vertices[2].handedness), (1.0, -1.0));
            }
        }
    });
}

#[test]
fn a_joint_scaled_to_nothing_or_to_a_plane_agrees_too() {
    with_renderer(|renderer| {
        for scale in [Vec3::ZERO, Vec3::new(1.0, 0.0, 2.0)] {
            let model = hinge(Transform { rotation: Quat::from_rotation_x(1.0), scale, ..Transform::IDENTITY });
            let results = every_way(renderer, &Actor::new(Deformer::new(model, Method::DualQuaternion)), &at_end());
            for (vertex, exact) in results.iter().flat_map(|vertices| vertices.iter().zip(&results[3])) {
                assert!(
                    vertex.position.abs_diff_eq(exact.position, 1e-4) && vertex.normal.is_normalized(),
                    "{vertex:?}"
                );
            }
        }
    });
}

#[test]
fn every_method_agrees_with_the_cpu_on_random_rigs() {
    let place = Affine3A::from_scale_rotation_translation(
        Vec3::splat(1.5),
        Quat::from_rotation_y(0.7),
        Vec3::new(1.0, 0.0, -2.0),
    );
    let mut fading = Player { time: 0.83, ..Player::new(0) };
    fading.play(Some(1), 1.0);
    fading.advance(0.4);
    with_both_tables(|renderer| {
        for seed in 0..3 {
            let model = Arc::new(rigs::random_rig(seed, 24, 300, 6));
            for method in METHODS {
                let actor = Actor::new(Deformer::new(model.clone(), method));
                for player in
                    [Player::REST, Player::once_at(0, 0.37), Player::once_at(1, 1.21), Player::once_at(1, 9.0), fading]
                {
                    assert_agree(renderer, &actor, &Instance { player, world_from_model: place });
                }
            }
        }
    });
}

#[test]
fn a_cage_agrees_with_the_cpu() {
    let cage =
        Deformer::new(rigs::box_cage(Bounds { min: Vec3::splat(-0.5), max: Vec3::new(3.5, 0.5, 0.5) }), Method::Auto);
    let actor = Actor::new(Deformer::caged(rigs::arm(), cage, &|_, _| {}).unwrap());
    with_both_tables(|renderer| {
        for clip in 0..2 {
            assert_agree(renderer, &actor, &Instance { player: Player::once_at(clip, 0.7), ..Instance::default() });
        }
    });
}

#[test]
fn large_rigs_play_on_both_back_ends() {
    with_renderer(|renderer| {
        for (joints, vertices, keys) in [(128, 8100, 400), (1000, 3000, 8)] {
            let deformer = Deformer::new(rigs::random_rig(7, joints, vertices, keys), Method::Linear);
            let scene = arranged(deformer, [Player::once_at(0, 0.613)], 1.0);
            assert_agree(renderer, &scene.actors[0], &scene.actors[0].instances[0]);
            let [gpu, cpu] = [Backend::Gpu, Backend::Cpu].map(|backend| {
                let options =
                    options(|options| (options.backend, options.background, options.shadows) = (backend, false, false));
                renderer.picture(&scene, &options, UVec2::splat(64)).unwrap()
            });
            let (covered, differing) = (pixels::cover(&gpu), pixels::differing(&gpu, &cpu, 24));
            assert!(covered > 200.0 && differing < 12, "{differing} of {covered} differ");
        }
    });
}

#[test]
fn the_shadow_follows_the_method() {
    let arm = Arc::new(rigs::arm());
    let shadow = |renderer: &mut Renderer, method| {
        let mut scene = arranged(Deformer::new(arm.clone(), method), [Player::once_at(0, 1.0)], 1.0);
        // Straight down on the shadow of the twisted elbow, with the arm itself out of the picture.
        scene.lighting.to_sun = Vec3::Y;
        scene.ground.as_mut().unwrap().centre.y = -2.0;
        (scene.camera.eye, scene.camera.target) = (Vec3::new(1.0, -0.5, 0.0), Vec3::new(1.0, -2.0, 0.0));
        let [with, without] = [true, false].map(|shadows| {
            renderer.picture(&scene, &options(|options| options.shadows = shadows), UVec2::splat(96)).unwrap()
        });
        pixels::differing(&with, &without, 15)
    };
    let [linear, dual, centres] = with_renderer(|renderer| METHODS.map(|method| shadow(renderer, method)));
    assert!(linear > 500 && dual > linear * 5 / 4 && centres > linear * 5 / 4, "{linear}, {dual}, {centres}");
}

#[test]
fn bounds_follow_the_method() {
    let arm = Arc::new(rigs::arm());
    let bent = Instance { player: Player::new(1), ..at_end() };
    let [linear, dual] = [Method::Linear, Method::DualQuaternion]
        .map(|method| Actor::new(Deformer::new(arm.clone(), method)).bounds_of(&bent));
    // Dual quaternions bulge on the outside of the elbow.
    assert!(dual.min.y < linear.min.y - 0.005, "{linear:?}, {dual:?}");
}
