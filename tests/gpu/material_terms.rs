//! Each of glTF's further material terms, on a skinned ball. A map's first pixel shows at the bottom.

use rigview::glam::{Affine3A, Vec3, Vec4};
use rigview::model::{Image, Material, MaterialExtensions};
use rigview::scene::{Environment, Scene};

use crate::ball::{self, draw};
use crate::pixels::{assert_near, at, neutral_grey, srgb};
use crate::stage::{head_on, nearest_map, squares, with_renderer};

const WHITE: [u8; 4] = [255; 4];
/// Points near the ball's middle, on the first and on the second pixel of a map.
const FIRST: f32 = 0.54;
const SECOND: f32 = 0.46;

fn grey(albedo: f32, roughness: f32) -> Material {
    Material { base_color: Vec3::splat(albedo).extend(1.0), roughness, ..Material::default() }
}

fn scene(material: Material, pixels: &[[u8; 4]], light: f32, change: impl FnOnce(&mut MaterialExtensions)) -> Scene {
    let mut extensions = MaterialExtensions::default();
    change(&mut extensions);
    ball::scene(ball::asset(material, extensions, pixels), light)
}

fn picture(scene: &Scene) -> Image {
    with_renderer(|renderer| draw(renderer, scene, |_| {}))
}

fn halves(scene: &Scene) -> [[u8; 4]; 2] {
    let picture = picture(scene);
    [FIRST, SECOND].map(|y| at(&picture, 0.5, y))
}

/// With the sun behind the camera, and no other light.
fn sunlit(mut scene: Scene) -> Image {
    (scene.lighting.sun_color, scene.lighting.ambient) = (Vec3::ONE, 0.0);
    picture(&scene)
}

/// Over an unlit wall that is red on the left and blue on the right, or all white.
fn before_wall(mut scene: Scene, wall: &[[u8; 4]]) -> Scene {
    let material =
        Material { base_color: Vec4::splat(0.5), base_color_map: nearest_map(), unlit: true, ..Material::default() };
    scene.actors.append(&mut head_on(squares(&[material], wall.len() as u32, wall)).actors);
    scene.actors[1].instances[0].world_from_model =
        Affine3A::from_translation(Vec3::new(0.2, 0.0, -1.0)) * Affine3A::from_scale(Vec3::splat(2.0));
    scene
}

#[test]
fn the_index_of_refraction_sets_what_a_black_ball_reflects() {
    for (ior, reflectance) in [(1.0, 0.0), (1.5, 0.04), (2.0, 1.0 / 9.0)] {
        let [seen, _] = halves(&scene(grey(0.0, 0.0), &[WHITE], 5.0, |terms| terms.ior = ior));
        assert_near(seen, neutral_grey(5.0 * reflectance), 2);
    }
}

#[test]
fn specular_scales_and_tints_the_reflection() {
    let seen = halves(&scene(grey(0.0, 0.0), &[[255, 255, 255, 0], WHITE], 20.0, |terms| {
        (terms.specular, terms.specular_map) = (0.5, nearest_map());
    }));
    assert_near(seen[0], [0; 3], 0);
    assert_near(seen[1], neutral_grey(0.4), 2);

    let seen = halves(&scene(grey(0.0, 0.0), &[[188, 0, 0, 255], [0, 0, 255, 255]], 5.0, |terms| {
        (terms.specular_color, terms.specular_color_map) = (Vec3::splat(2.0), nearest_map());
    }));
    assert_near(seen[0], [srgb(0.2), 0, 0], 2);
    assert_near(seen[1], [0, 0, srgb(0.4)], 2);
}

#[test]
fn a_clearcoat_adds_a_sharp_reflection_with_its_own_roughness_and_normals() {
    let black = || grey(0.0, 1.0);
    let coat = |terms: &mut MaterialExtensions| (terms.specular, terms.clearcoat) = (0.0, 1.0);
    let seen = halves(&scene(black(), &[[0, 255, 255, 255], WHITE], 10.0, |terms| {
        coat(terms);
        terms.clearcoat_map = nearest_map();
    }));
    assert_near(seen[0], [0; 3], 0);
    assert_near(seen[1], neutral_grey(0.4), 2);

    let rough_below = sunlit(scene(black(), &[WHITE, [255, 0, 255, 255]], 0.0, |terms| {
        coat(terms);
        (terms.clearcoat_roughness, terms.clearcoat_roughness_map) = (0.4, nearest_map());
    }));
    assert!(at(&rough_below, 0.5, 0.57)[0] > 55 && at(&rough_below, 0.5, 0.43)[0] < 15);

    // The tangent points up, so the highlight moves down to where the ball leans back against the map.
    let tilted = sunlit(scene(black(), &[[191, 128, 238, 255]], 0.0, |terms| {
        coat(terms);
        (terms.clearcoat_roughness, terms.clearcoat_normal_map) = (0.3, nearest_map());
    }));
    assert!(at(&tilted, 0.5, 0.73)[0] > 200 && at(&tilted, 0.5, 0.5)[0] < 10);
}

#[test]
fn sheen_colours_the_rim_most_and_spreads_with_its_roughness() {
    let sheen = |terms: &mut MaterialExtensions| (terms.specular, terms.sheen_roughness) = (0.0, 0.5);
    let two_colours = picture(&scene(grey(0.0, 1.0), &[[255, 0, 0, 255], [0, 0, 255, 255]], 1.0, |terms| {
        sheen(terms);
        (terms.sheen_color, terms.sheen_color_map) = (Vec3::ONE, nearest_map());
    }));
    let [rim, middle, other_rim] = [0.93, FIRST, 0.07].map(|y| at(&two_colours, 0.5, y));
    assert!(rim[0] > middle[0] + 50 && rim[2] == 0, "{rim:?}, {middle:?}");
    assert_near(other_rim, [0, 0, rim[0]], 4);

    let rough_below = sunlit(scene(grey(0.0, 1.0), &[WHITE, [255, 255, 255, 80]], 0.0, |terms| {
        sheen(terms);
        (terms.sheen_color, terms.sheen_roughness, terms.sheen_roughness_map) = (Vec3::X, 1.0, nearest_map());
    }));
    assert!(at(&rough_below, 0.5, 0.75)[0] > at(&rough_below, 0.5, 0.25)[0] + 50);
}

#[test]
fn transmission_shows_what_is_behind_in_the_base_colour_and_blurs_it_with_roughness() {
    let green = Material { base_color: Vec4::new(0.0, 1.0, 0.0, 1.0), ..grey(1.0, 0.0) };
    let glass = scene(green, &[[0, 255, 255, 255], WHITE], 0.0, |terms| {
        (terms.transmission, terms.transmission_map) = (1.0, nearest_map())
    });
    let seen = halves(&before_wall(glass, &[WHITE]));
    assert_near(seen[0], [0; 3], 0);
    assert_near(seen[1], [0, srgb(0.5 * 0.96), 0], 2);

    let [clear, frosted] = [0.0, 0.8].map(|roughness| {
        let glass = scene(grey(1.0, roughness), &[WHITE], 0.0, |terms| terms.transmission = 1.0);
        at(&picture(&before_wall(glass, &[[255, 0, 0, 255], [0, 0, 255, 255]])), 0.54, 0.5)
    });
    assert!(clear[0] > 180 && clear[2] == 0 && frosted[2] > 60, "{clear:?}, {frosted:?}");
}

#[test]
fn a_volume_absorbs_by_its_scaled_thickness_and_bends_what_is_behind() {
    let volume = |terms: &mut MaterialExtensions| (terms.transmission, terms.thickness) = (1.0, 1.0);
    let absorbing = scene(grey(1.0, 0.0), &[[255, 0, 255, 255], WHITE], 0.0, |terms| {
        volume(terms);
        (terms.attenuation_color, terms.attenuation_distance) = (Vec3::new(0.5, 1.0, 0.0), 0.5);
        terms.thickness_map = nearest_map();
    });
    let mut absorbing = before_wall(absorbing, &[WHITE]);
    let seen = halves(&absorbing);
    assert_near(seen[0], [srgb(0.48); 3], 2);
    assert_near(seen[1], [srgb(0.48 * 0.25), srgb(0.48), 0], 2);
    absorbing.actors[0].instances[0].world_from_model = Affine3A::from_scale(Vec3::splat(0.5));
    assert_near(halves(&absorbing)[1], [srgb(0.48 * 0.5), srgb(0.48), 0], 2);

    // A lens magnifies: just past the wall's edge it still shows the side of the middle.
    let lens = before_wall(scene(grey(1.0, 0.0), &[WHITE], 0.0, volume), &[[255, 0, 0, 255], [0, 0, 255, 255]]);
    let seen = picture(&lens);
    assert!(at(&seen, 0.62, 0.5)[0] > 170 && at(&seen, 0.62, 0.02)[0] == 0);
}

#[test]
fn glass_over_nothing_shows_the_environment() {
    let mut glass = scene(grey(1.0, 0.0), &[WHITE], 1.0, |terms| terms.transmission = 1.0);
    glass.lighting.environment = Some(Environment::from_fn(|direction| Vec3::Y * 0.5 * f32::from(direction.z < 0.0)));
    let seen = at(&with_renderer(|renderer| draw(renderer, &glass, |options| options.background = false)), 0.5, 0.5);
    assert_near(seen, [0, srgb(0.48), 0], 2);
    assert_eq!(seen[3], 255);
}

#[test]
fn maps_past_the_limit_are_left_out_with_a_note() {
    let mut material = grey(0.5, 0.5);
    material.maps_mut().into_iter().for_each(|own| *own = nearest_map());
    let all_maps = scene(material, &[[128, 128, 255, 255]], 1.0, |terms| {
        (terms.specular_map, terms.specular_color_map, terms.sheen_color_map) =
            (nearest_map(), nearest_map(), nearest_map());
        (terms.sheen_color, terms.clearcoat, terms.clearcoat_map, terms.clearcoat_roughness_map) =
            (Vec3::ONE, 1.0, nearest_map(), nearest_map());
    });
    with_renderer(|renderer| {
        draw(renderer, &all_maps, |_| {});
        assert!(matches!(&renderer.take_notes()[..], [note] if note.contains("10 maps")));
    });
}
