//! Ambient occlusion: where it darkens, and where it must not.

use rigview::glam::{Affine3A, UVec2, Vec3, Vec4};
use rigview::model::{Image, Material, MaterialExtensions};
use rigview::scene::{Ground, Scene};

use crate::ball::{self, draw};
use crate::pixels::{self, at};
use crate::stage::{head_on, options, squares, with_renderer};

/// A black ball of half the usual size, with its centre this far in front of a wall, in an even light.
fn ball_before_wall(wall: Material, distance: f32) -> Scene {
    let black = Material { base_color: Vec4::W, ..Material::default() };
    let mut scene = ball::scene(ball::asset(black, MaterialExtensions::default(), &[[255; 4]]), 0.7);
    scene.actors.append(&mut head_on(squares(&[wall], 1, &[[255; 4]])).actors);
    scene.actors[0].instances[0].world_from_model =
        Affine3A::from_translation(Vec3::Z * distance) * Affine3A::from_scale(Vec3::splat(0.3));
    scene
}

fn with_and_without(scene: &Scene) -> [Image; 2] {
    with_renderer(|renderer| [true, false].map(|wanted| draw(renderer, scene, |options| options.occlusion = wanted)))
}

fn dark(metallic: f32) -> Material {
    Material { base_color: Vec3::splat(0.2).extend(1.0), metallic, roughness: 0.7, ..Material::default() }
}

#[test]
fn a_ball_on_a_wall_shades_it_smoothly_and_alike_all_round_in_diffuse_light_and_in_reflections() {
    for metallic in [0.0, 1.0] {
        let [with, without] = with_and_without(&ball_before_wall(dark(metallic), 0.27));
        let outwards: Vec<_> = (63..96).map(|x| pixels::all(&with)[48 * 96 + x][0]).collect();
        let open = at(&without, 0.67, 0.5)[0];
        assert!(outwards[0] + 4 < open && outwards[32].abs_diff(open) <= 1, "{outwards:?}, {open}");
        assert!(outwards.array_windows().all(|&[inner, outer]| inner <= outer + 1), "{outwards:?}");
        let round =
            [(0.68, 0.5), (0.32, 0.5), (0.5, 0.68), (0.5, 0.32), (0.627, 0.627)].map(|(x, y)| at(&with, x, y)[0]);
        assert!(round.iter().all(|shade| shade.abs_diff(round[0]) <= 3), "{round:?}");
    }
}

#[test]
fn a_ball_far_from_the_wall_leaves_no_halo_on_it() {
    let [with, without] = with_and_without(&ball_before_wall(dark(0.0), 2.0));
    assert_eq!(pixels::differing(&with, &without, 1), 0);
}

#[test]
fn a_flat_surface_does_not_occlude_itself_at_any_angle() {
    let mut scene = head_on(squares(&[dark(0.0)], 1, &[[255; 4]]));
    for eye in [Vec3::new(3.0, 2.0, 4.0), Vec3::new(5.0, 1.0, 0.4)] {
        scene.camera.eye = eye;
        let [with, without] = with_and_without(&scene);
        assert_eq!(pixels::differing(&with, &without, 1), 0, "from {eye}");
    }
}

#[test]
fn a_glossy_ball_does_not_occlude_its_reflections_in_a_picture_of_odd_size_or_by_the_ground() {
    let metal = Material { roughness: 0.2, ..dark(1.0) };
    let mut scene = ball::scene(ball::asset(metal, MaterialExtensions::default(), &[[255; 4]]), 2.0);
    scene.ground = Some(Ground { centre: Vec3::NEG_Y * ball::RADIUS, radius: 5.0, grid: None });
    scene.camera.eye = Vec3::new(0.0, 3.0, 9.0);
    with_renderer(|renderer| {
        let [with, without] = [true, false].map(|wanted| {
            let options = options(|options| (options.occlusion, options.antialias) = (wanted, false));
            renderer.picture(&scene, &options, UVec2::splat(199)).unwrap()
        });
        for (x, y) in (20..80).flat_map(|x| (25..75).map(move |y| (x as f32 / 100.0, y as f32 / 100.0))) {
            assert!(at(&with, x, y)[0].abs_diff(at(&without, x, y)[0]) <= 1, "at {x}, {y}");
        }
    });
}
