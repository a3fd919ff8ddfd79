//! The released interface of `rigview::scene`.

use std::sync::Arc;

use rigview::animation::{NodeId, Player};
use rigview::glam::{Mat3, Mat4, Vec2, Vec3};
use rigview::math::Bounds;
use rigview::scene::{Actor, Camera, Ground, Lighting, PointLight, Scene};
use rigview::skinning::{BakedRig, Deformer, Instance, Method};

use crate::sliding_triangle;

#[test]
fn actors_and_scenes() {
    let mut actor: Actor = Actor::new(Deformer::new(sliding_triangle(), Method::Auto));
    let () = actor.cast([Player::new(0), Player::REST]);
    let () = actor.set_deformer(Deformer::new(sliding_triangle(), Method::Linear));
    let (deformer, rig): (&Deformer, &Arc<BakedRig>) = (actor.deformer(), actor.rig());
    assert!(Arc::ptr_eq(deformer.model(), rig.model()));
    let joint: Option<NodeId> = actor.joint_named("root");
    assert_eq!(joint, Some(NodeId(0)));
    let instances: &mut Vec<Instance> = &mut actor.instances;
    instances.pop();
    let bounds: Bounds = actor.bounds_of(&actor.instances[0]);
    assert!(bounds.max.x >= 3.0);

    let mut scene = Scene::default();
    scene.actors.push(actor);
    let whole: Bounds = scene.bounds();
    assert_eq!(whole, bounds);
    let resized: bool = scene.arrange(None::<f32>);
    assert!(!resized);
    let () = scene.frame(1f32);
    let () = scene.advance(0.5f64);
    let Scene { actors, camera, lighting, ground, .. } = scene;
    let _: (&Vec<Actor>, Camera, Lighting, Option<Ground>) = (&actors, camera, lighting, ground);
    assert_eq!(actors[0].instances[0].player.time, 0.5);

    let Ground { centre, radius, grid } = ground.unwrap();
    let _: (Vec3, f32, Option<f32>) = (centre, radius, grid);
    assert_eq!(Some(Ground { centre, radius, grid }), ground);
}

#[test]
fn cameras() {
    let mut camera = Camera { eye: Vec3::Z * 2.0, target: Vec3::ZERO, fov_y: 1.0 };
    let distances: [f32; 2] = [camera.distance(), camera.near()];
    assert!(distances[0] == 2.0 && distances[1] < 2.0);
    let axes: Mat3 = camera.axes();
    assert_eq!(axes, Mat3::IDENTITY);
    let clip_from_world: Mat4 = camera.clip_from_world(1f32);
    assert!(clip_from_world.is_finite());
    let ray: Vec3 = camera.ray(Vec2::ZERO, 1f32);
    assert_eq!(ray, Vec3::NEG_Z);
    let () = camera.orbit(Vec2::ONE);
    let () = camera.pan(Vec2::ONE);
    let () = camera.shift(Vec3::ONE);
    let () = camera.zoom(2f32);
    let () = camera.frame(&Vec3::AXES[..], 1f32);
    let Camera { eye, target, fov_y } = camera;
    let _: (Vec3, Vec3, f32) = (eye, target, fov_y);
}

#[allow(dead_code)]
fn lights(mut lighting: Lighting) {
    let light = PointLight { position: Vec3::Y, color: Vec3::ONE, range: 1.0 };
    let PointLight { position, color, range } = light;
    let _: (Vec3, Vec3, f32) = (position, color, range);
    lighting.points.push(light);
    let Lighting { to_sun, sun_color, ambient, points, .. } = lighting;
    let _: (Vec3, Vec3, f32, Vec<PointLight>) = (to_sun, sun_color, ambient, points);
}
