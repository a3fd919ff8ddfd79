//! The joint overlay and the weight views.

use rigview::animation::{Node, Player};
use rigview::glam::{Affine3A, UVec2, Vec3, Vec4};
use rigview::math::Transform;
use rigview::model::raw::RawModel;
use rigview::model::{AlphaMode, Image, Material, Model};
use rigview::render::{RenderOptions, Weights};
use rigview::scene::Scene;
use rigview::skinning::{Deformer, Method};

use crate::pixels::{self, is_bone, is_joint};
use crate::rigs;
use crate::stage::{arranged, head_on, options, squares, with_both_tables, with_renderer};

const SIZE: UVec2 = UVec2::splat(400);

fn pixel_at(scene: &Scene, picture: &Image, point: Vec3) -> [u8; 4] {
    let seen = scene.camera.clip_from_world(1.0).project_point3(point) * 0.5 + 0.5;
    pixels::at(picture, seen.x, seen.y)
}

fn arm_at(player: Player) -> Scene {
    arranged(Deformer::new(rigs::arm(), Method::Auto), [player], 1.0)
}

#[test]
fn joints_and_bones_show_through_the_skin_and_through_glass_where_the_pose_puts_them() {
    let mut scene = arm_at(Player::once_at(1, 1.0));
    let glass = Material { alpha: AlphaMode::Blend, base_color: Vec4::new(1.0, 0.0, 0.0, 0.6), ..Material::default() };
    scene.actors.append(&mut head_on(squares(&[glass], 1, &[[255; 4]])).actors);
    scene.actors[1].instances[0].world_from_model =
        Affine3A::from_translation(Vec3::Z) * Affine3A::from_scale(Vec3::splat(4.0));
    let wrist = Vec3::new(1.0 + 100f32.to_radians().cos(), 100f32.to_radians().sin(), 0.0);
    with_both_tables(|renderer| {
        let plain = renderer.picture(&scene, &RenderOptions::default(), SIZE).unwrap();
        assert_eq!(pixels::count(&plain, is_joint) + pixels::count(&plain, is_bone), 0);
        let picture = renderer.picture(&scene, &options(|options| options.joints = true), SIZE).unwrap();
        for joint in [Vec3::ZERO, Vec3::X, wrist] {
            assert!(is_joint(pixel_at(&scene, &picture, joint)), "{joint}: {:?}", pixel_at(&scene, &picture, joint));
        }
        assert!(is_bone(pixel_at(&scene, &picture, Vec3::X.lerp(wrist, 0.3))));
    });
}

#[test]
fn a_skeleton_without_a_mesh_shows_unasked() {
    let nodes = (0..4usize).map(|index| Node {
        parent: index.checked_sub(1),
        transform: Transform::from_translation(Vec3::Y),
        ..Node::default()
    });
    let model = Model::assemble(RawModel { nodes: nodes.collect(), ..RawModel::default() }).unwrap();
    let scene = arranged(Deformer::new(model, Method::Auto), [Player::REST; 12], 1.0);
    let picture = with_renderer(|renderer| renderer.picture(&scene, &RenderOptions::default(), SIZE * 2).unwrap());
    assert!(pixels::count(&picture, is_joint) > 200 && pixels::count(&picture, is_bone) > 200);
}

#[test]
fn a_heat_map_is_red_on_its_joint_and_blue_elsewhere_and_each_joint_has_a_colour() {
    let scene = arm_at(Player::REST);
    with_renderer(|renderer| {
        let mut along = |weights| {
            let picture = renderer.picture(&scene, &options(|options| options.weights = weights), SIZE).unwrap();
            [0.15, 2.85].map(|x| pixel_at(&scene, &picture, Vec3::new(x, 0.0, rigs::ARM_RADIUS)).map(i32::from))
        };
        let [shoulder, wrist] = along(Weights::Joint("wrist".into()));
        assert!(shoulder[2] > shoulder[0] + 80 && wrist[0] > wrist[2] + 80, "{shoulder:?}, {wrist:?}");
        let [shoulder, wrist] = along(Weights::All);
        assert!(shoulder.iter().zip(wrist).any(|(a, b)| (a - b).abs() > 80), "{shoulder:?}, {wrist:?}");
    });
}
