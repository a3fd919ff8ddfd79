//! The sun's shadows: their softness, and their cascades in a crowd.

use rigview::animation::Player;
use rigview::glam::{Affine3A, UVec2, Vec3};
use rigview::model::Material;
use rigview::scene::{Background, Camera, Ground};
use rigview::skinning::{Deformer, Method};

use crate::pixels;
use crate::stage::{SMALL, arranged, head_on, options, squares, with_renderer};

#[test]
fn a_flat_surface_does_not_shadow_itself_at_any_angle() {
    let mut scene = head_on(squares(&[Material::default()], 1, &[[255; 4]]));
    with_renderer(|renderer| {
        for slant in [0.0, 0.5, 2.0, 6.0] {
            scene.lighting.to_sun = Vec3::new(slant, slant * 0.7, 1.0);
            let [with, without] = [true, false]
                .map(|shadows| renderer.picture(&scene, &options(|options| options.shadows = shadows), SMALL).unwrap());
            assert_eq!(pixels::differing(&with, &without, 2), 0, "at a slant of {slant}");
        }
    });
}

#[test]
fn a_shadow_is_sharp_near_its_caster_and_soft_further_away() {
    let [near, far] = [0.02, 0.5].map(|distance| {
        let mut raw = squares(&[Material::default(), Material::default()], 1, &[[255; 4]]);
        // Seen from behind it is not drawn, and it still casts a shadow on the right half.
        raw.meshes[1].triangles.iter_mut().for_each(|triangle| triangle.reverse());
        raw.meshes[1]
            .vertices
            .positions
            .iter_mut()
            .for_each(|corner| *corner = Vec3::new(corner.x.max(0.0), corner.y, distance));
        let mut scene = head_on(raw);
        scene.lighting.ambient = 0.0;
        let picture =
            with_renderer(|renderer| renderer.picture(&scene, &Default::default(), UVec2::splat(400)).unwrap());
        let row: Vec<_> = pixels::all(&picture)[200 * 400..][150..250].iter().map(|pixel| pixel[0]).collect();
        assert!(row[0] > 150 && row[99] == 0 && row.array_windows().all(|&[a, b]| b <= a + 1), "{row:?}");
        row.iter().filter(|&&shade| (5..row[0] - 5).contains(&shade)).count()
    });
    assert!(near <= 2 && far >= 6, "{near}, {far}");
}

#[test]
fn a_near_shadow_is_the_same_alone_and_in_a_crowd_of_ten_thousand_whose_far_shadows_show_too() {
    let deformer = Deformer::new(rigview::import::load("assets/humanoid.glb").unwrap(), Method::Auto);
    // Nine in one place, so that levels of detail apply as they do in the crowd.
    let [alone, mut crowd] = [9, 10_000].map(|count| {
        let mut scene = arranged(deformer.clone(), vec![Player::REST; count], 1.0);
        for (index, instance) in scene.actors[0].instances.iter_mut().enumerate() {
            let place = Vec3::new((index % 100) as f32 - 50.0, 0.0, -2.0 - (index / 100) as f32) * 4.0;
            instance.world_from_model = Affine3A::from_translation(if index < 9 { Vec3::ZERO } else { place });
        }
        scene.ground = Some(Ground { centre: Vec3::ZERO, radius: 500.0, grid: None });
        scene.background = Background::Color(Vec3::ONE);
        scene.camera = Camera { eye: Vec3::new(0.0, 2.5, 4.0), target: Vec3::Y, fov_y: 0.9 };
        scene.lighting.to_sun = Vec3::new(-1.0, 1.5, -0.6);
        scene
    });
    with_renderer(|renderer| {
        let mut draw = |scene: &_, shadows, culling| {
            let change = options(|options| (options.shadows, options.culling) = (shadows, culling));
            renderer.picture(scene, &change, UVec2::splat(200)).unwrap()
        };
        let half = |picture: rigview::model::Image, half: usize| rigview::model::Image {
            height: 100,
            rgba: picture.rgba[half * 80_000..][..80_000].into(),
            ..picture
        };
        let shadow = pixels::differing(&half(draw(&alone, true, true), 1), &half(draw(&alone, false, true), 1), 20);
        let changed = pixels::differing(&half(draw(&alone, true, true), 1), &half(draw(&crowd, true, true), 1), 20);
        assert!(shadow > 300 && changed * 20 < shadow, "{changed} of {shadow}");
        assert!(pixels::differing(&half(draw(&crowd, true, true), 0), &half(draw(&crowd, false, true), 0), 20) > 300);
        crowd.actors[0].instances.truncate(1000);
        assert_eq!(pixels::differing(&draw(&crowd, true, true), &draw(&crowd, true, false), 0), 0);
    });
}
