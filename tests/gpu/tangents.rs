//! Normal maps and face normals, as skinning and morphs move them, on both back ends.

use rigview::animation::Player;
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::model::raw::{RawModel, RawMorph};
use rigview::model::{Image, Material, MaterialExtensions, MorphTarget, Texture};
use rigview::render::{Backend, View};
use rigview::scene::Scene;

use crate::ball::{self, draw};
use crate::pixels::{self, assert_near, at};
use crate::stage::{head_on, squares, with_renderer};

/// Leans 30° along the tangent.
const LEANING: [u8; 4] = [191, 128, 238, 255];

fn mapped() -> Material {
    Material { normal_map: Some(Texture::default()), ..Material::default() }
}

fn normals(scene: &Scene) -> [Image; 2] {
    with_renderer(|renderer| {
        [Backend::Gpu, Backend::Cpu]
            .map(|backend| draw(renderer, scene, |options| (options.view, options.backend) = (View::Normal, backend)))
    })
}

fn assert_middle(scene: &Scene, normal: Vec3) {
    let expected = (normal * 127.5 + 127.5).round().to_array().map(|channel| channel as u8);
    normals(scene).iter().for_each(|picture| assert_near(at(picture, 0.5, 0.5), expected, 3));
}

/// The square turned by a morph at this weight.
fn morphed(mut raw: RawModel, turn: Quat, weight: f32) -> Scene {
    let deltas: Vec<_> = raw.meshes[0].vertices.positions.iter().map(|&position| turn * position - position).collect();
    raw.meshes[0].targets.push(MorphTarget::from_dense(0, &deltas, &[]));
    raw.morphs.push(RawMorph { name: "turn".into(), default_weight: weight });
    head_on(raw)
}

#[test]
fn tangents_follow_the_skin_and_a_mirror_and_leave_no_seam() {
    let mut scene = ball::scene(ball::asset(mapped(), MaterialExtensions::default(), &[LEANING]), 1.0);
    assert_middle(&scene, Vec3::new(0.0, 0.5, 0.866));
    for picture in normals(&scene) {
        let row = &pixels::all(&picture)[30 * 96..][30..66];
        let bend = |[a, b, c]: &[[u8; 4]; 3]| {
            (0..3).map(|i| (u16::from(a[i]) + u16::from(c[i])).abs_diff(2 * u16::from(b[i]))).max()
        };
        assert!(row.array_windows().filter_map(bend).all(|bend| bend <= 2));
    }
    scene.actors[0].instances[0].player = Player::REST;
    assert_middle(&scene, Vec3::new(0.5, 0.0, 0.866));
    scene.actors[0].instances[0].world_from_model = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    assert_middle(&scene, Vec3::new(-0.5, 0.0, 0.866));
}

#[test]
fn green_stays_towards_the_top_of_a_mirrored_image_on_a_mirrored_instance() {
    for (image, instance) in [(1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let mut raw = squares(&[mapped()], 1, &[[128, 191, 238, 255]]);
        raw.meshes[0].vertices.uvs[0].iter_mut().for_each(|uv| uv.x *= image);
        let mut scene = head_on(raw);
        scene.actors[0].instances[0].world_from_model = Affine3A::from_scale(Vec3::new(instance, 1.0, 1.0));
        assert_middle(&scene, Vec3::new(0.0, 0.5, 0.866));
    }
}

#[test]
fn tangents_follow_a_morph() {
    let scene = morphed(squares(&[mapped()], 1, &[LEANING]), Quat::from_rotation_z(90f32.to_radians()), 1.0);
    assert_middle(&scene, Vec3::new(0.0, 0.5, 0.866));
}

#[test]
fn flat_normals_are_those_of_the_morphed_faces_at_any_weight() {
    let mut raw = squares(&[Material::default()], 1, &[LEANING]);
    raw.meshes[0].flat_shaded = true;
    // Half way to a slope of 2 is a slope of 1, which is not half its angle.
    raw.meshes[0].targets.push(MorphTarget::from_dense(0, &[-2.0, 2.0, 2.0, -2.0].map(|z| Vec3::Z * z), &[]));
    raw.morphs.push(RawMorph { name: "slope".into(), default_weight: 0.5 });
    assert_middle(&head_on(raw), Vec3::new(-1.0, 0.0, 1.0).normalize());
}
