//! MToon on a skinned ball, against the formulas of its specification. A map's first pixel shows at the bottom.

use rigview::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use rigview::model::raw::RawAsset;
use rigview::model::{AlphaMode, Image, Material, MaterialExtensions, OutlineWidthMode, Texture, Toon};
use rigview::render::Renderer;
use rigview::scene::{Background, Environment, PointLight, Scene};

use crate::ball::{self, RADIUS, draw};
use crate::pixels::{assert_near, at, count, differing, srgb};
use crate::stage::{facing, head_on, nearest_map, squares, with_renderer};

const LIT: Vec3 = Vec3::new(0.6, 0.4, 0.02);
const SHADE: Vec3 = Vec3::new(0.1, 0.2, 0.5);
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const EYE: Vec3 = Vec3::new(0.0, 0.0, 10.0);
const SIDE: f32 = 96.0;

fn material() -> Material {
    Material { base_color: LIT.extend(1.0), unlit: true, ..Material::default() }
}

fn terms(change: impl FnOnce(&mut Toon)) -> MaterialExtensions {
    let (mut terms, mut toon) = (MaterialExtensions::default(), Toon::default());
    toon.shade_color = SHADE;
    change(&mut toon);
    terms.toon = Some(toon);
    terms
}

/// In the dark, on black.
fn scene(material: Material, pixels: &[[u8; 4]], change: impl FnOnce(&mut Toon)) -> Scene {
    let mut scene = ball::scene(ball::asset(material, terms(change), pixels), 0.0);
    scene.background = Background::Color(Vec3::ZERO);
    scene
}

fn sunlit(mut scene: Scene, to_sun: Vec3) -> Scene {
    (scene.lighting.sun_color, scene.lighting.to_sun) = (Vec3::ONE, to_sun);
    scene
}

fn picture(renderer: &mut Renderer, scene: &Scene) -> Image {
    draw(renderer, scene, |options| (options.shadows, options.occlusion, options.antialias) = (false, false, false))
}

#[track_caller]
fn assert_shows(pixel: [u8; 4], light: Vec3) {
    assert_near(pixel, light.to_array().map(srgb), 3);
}

/// Holds a grid of pixels against a function of the normal and the direction to the eye. It keeps clear of the
/// border between a map's two pixels.
#[track_caller]
fn assert_ball(picture: &Image, expected: impl Fn(Vec3, Vec3) -> Vec3) {
    for (column, row) in (12..84).step_by(5).flat_map(|column| [28, 40, 56, 68].map(|row| (column, row))) {
        let share = (Vec2::new(column as f32, row as f32) + 0.5) / SIDE;
        let ray = (Vec3::new(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0) - EYE).normalize();
        let nearest = EYE.reject_from_normalized(ray);
        let normal = (nearest - ray * (RADIUS * RADIUS - nearest.length_squared()).sqrt()) / RADIUS;
        assert_shows(at(picture, share.x, share.y), expected(normal, -ray));
    }
}

fn ramp(cosine: f32, toony: f32) -> f32 {
    ((cosine + 1.0 - toony) / (2.0 - 2.0 * toony)).clamp(0.0, 1.0)
}

#[test]
fn the_sun_ramps_from_the_shade_colour_to_the_lit_colour() {
    with_renderer(|renderer| {
        for (toony, shift) in [(0.0, 0.0), (0.7, -0.3), (0.5, 0.4)] {
            let scene = scene(material(), &[WHITE], |toon| (toon.shading_toony, toon.shading_shift) = (toony, shift));
            let picture = picture(renderer, &sunlit(scene, Vec3::X));
            assert_ball(&picture, |normal, _| SHADE.lerp(LIT, ramp(normal.x + shift, toony)));
        }
        let hard = picture(renderer, &sunlit(scene(material(), &[WHITE], |toon| toon.shading_toony = 1.0), Vec3::X));
        assert_shows(at(&hard, 0.495, 0.5), SHADE);
        assert_shows(at(&hard, 0.505, 0.5), LIT);
    });
}

#[test]
fn maps_multiply_the_shade_and_add_to_the_shift() {
    let scene = scene(material(), &[[128, 255, 0, 255], WHITE], |toon| {
        (toon.shade_map, toon.shading_shift_map) = (nearest_map(), nearest_map());
        (toon.shading_toony, toon.shading_shift, toon.shading_shift_scale) = (0.5, 0.2, -0.6);
    });
    let picture = with_renderer(|renderer| picture(renderer, &sunlit(scene, Vec3::X)));
    assert_ball(&picture, |normal, _| {
        // Only the shade map is sRGB.
        let (shade, red) = if normal.y < 0.0 { (Vec3::new(0.216, 1.0, 0.0), 0.502) } else { (Vec3::ONE, 1.0) };
        (SHADE * shade).lerp(LIT, ramp(normal.x + 0.2 - 0.6 * red, 0.5))
    });
}

#[test]
fn equalisation_evens_out_the_environment() {
    let environment = Environment::from_fn(|direction| Vec3::splat(0.6 + 0.6 * direction.x));
    with_renderer(|renderer| {
        for equalisation in [0.0, 0.5, 1.0] {
            let mut scene = scene(material(), &[WHITE], |toon| toon.gi_equalization = equalisation);
            (scene.lighting.environment, scene.lighting.ambient) = (Some(environment.clone()), 1.0);
            assert_ball(&picture(renderer, &scene), |normal, _| LIT * (0.6 + 0.4 * normal.x * (1.0 - equalisation)));
        }
    });
}

#[test]
fn a_point_light_has_the_same_ramp() {
    let mut scene = scene(material(), &[WHITE], |toon| toon.shading_toony = 0.6);
    // At a fifth of its range, half of its light is left.
    scene.lighting.points.push(PointLight { position: Vec3::X * 200.0, color: Vec3::splat(2.0), range: 1000.0 });
    let picture = with_renderer(|renderer| picture(renderer, &scene));
    assert_ball(&picture, |normal, _| SHADE.lerp(LIT, ramp(normal.x, 0.6)));
}

#[test]
fn a_shadow_takes_the_shade_colour_and_a_shift_still_lights_the_far_side() {
    // A wall six metres high stands towards the sun, with its lower edge at this height.
    let beside_wall = |height: f32| {
        let mut scene = sunlit(scene(material(), &[WHITE], |toon| toon.shading_shift = 0.5), Vec3::X);
        scene.actors.append(&mut head_on(squares(&[Material::default()], 1, &[WHITE])).actors);
        let (scale, turn) = (Vec3::splat(3.0), Quat::from_rotation_y(1.57));
        scene.actors[1].instances[0].world_from_model =
            Affine3A::from_scale_rotation_translation(scale, turn, Vec3::new(3.0, 3.0 + height, 0.0));
        scene
    };
    let [open, shadowed] =
        with_renderer(|renderer| [2.0, 0.0].map(|height| draw(renderer, &beside_wall(height), |_| {})));
    for x in [0.4, 0.5, 0.7] {
        assert_shows(at(&open, x, 0.3), LIT);
        assert_shows(at(&shadowed, x, 0.3), SHADE);
        assert_shows(at(&shadowed, x, 0.7), LIT);
    }
}

#[test]
fn the_rim_is_masked_and_glows_or_is_lit() {
    let (rim, emissive) = (Vec3::new(0.2, 0.5, 0.6), Vec3::splat(0.05));
    with_renderer(|renderer| {
        for mix in [0.0, 0.5, 1.0] {
            let mut scene = scene(Material { emissive, ..material() }, &[BLACK, WHITE], |toon| {
                (toon.rim_color, toon.rim_fresnel_power, toon.rim_lift) = (rim, 2.0, 0.3);
                (toon.rim_map, toon.rim_lighting_mix, toon.shading_shift) = (nearest_map(), mix, 1.0);
            });
            (scene.lighting.sun_color, scene.lighting.ambient) = (Vec3::splat(0.2), 0.1);
            assert_ball(&picture(renderer, &scene), |normal, to_eye| {
                let strength = (1.3 - normal.dot(to_eye)).min(1.0).powi(2) * f32::from(normal.y > 0.0);
                emissive + 0.3 * LIT + rim * strength * (1.0 - 0.7 * mix)
            });
        }
    });
}

#[test]
fn a_matcap_stays_upright_while_the_ball_turns() {
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], WHITE];
    let matcap =
        |toon: &mut Toon| (toon.matcap_map, toon.matcap_color, toon.rim_lighting_mix) = (nearest_map(), SHADE, 0.0);
    let mut asset = ball::asset(material(), terms(matcap), &[WHITE]);
    asset.model.images = squares(&[], 2, &quarters).images;
    let picture = with_renderer(|renderer| picture(renderer, &ball::scene(asset, 0.0)));
    for ((x, y), color) in [(0.3, 0.3), (0.7, 0.3), (0.3, 0.7), (0.7, 0.7)].into_iter().zip(quarters) {
        assert_shows(at(&picture, x, y), SHADE * Vec3::from([0, 1, 2].map(|at| f32::from(color[at]) / 255.0)));
    }
}

fn outlined(mode: OutlineWidthMode, width: f32, change: impl FnOnce(&mut Toon)) -> Scene {
    let mut scene = scene(material(), &[[255, 0, 255, 255], WHITE], |toon| {
        (toon.outline_width_mode, toon.outline_width) = (mode, width);
        (toon.outline_color, toon.outline_lighting_mix) = (Vec3::new(0.0, 0.0, 0.5), 0.0);
        change(toon);
    });
    scene.actors[0].instances[0].world_from_model = Affine3A::from_scale(Vec3::splat(0.5));
    sunlit(scene, Vec3::X)
}

/// In pixels, from the areas of the disc with and without it.
fn outline_width(picture: &Image) -> f32 {
    let radius = |area: usize| (area as f32 / std::f32::consts::PI).sqrt();
    let ball = count(picture, |[red, ..]| red > 0);
    radius(ball + count(picture, |[red, _, blue, _]| red == 0 && blue.abs_diff(srgb(0.5)) <= 2)) - radius(ball)
}

#[test]
fn an_outline_is_as_wide_as_asked_in_the_world_or_on_the_screen() {
    use OutlineWidthMode::*;
    with_renderer(|renderer| {
        for (mode, near, far) in [(None, 0.0, 0.0), (WorldCoordinates, 4.8, 2.4), (ScreenCoordinates, 9.6, 9.6)] {
            for (distance, mirror, expected) in [(10.0, 1.0, near), (20.0, 1.0, far), (10.0, -1.0, near)] {
                let mut scene = outlined(mode, 0.1, |_| {});
                scene.camera.eye.z = distance;
                scene.actors[0].instances[0].world_from_model *= Affine3A::from_scale(Vec3::new(mirror, 1.0, 1.0));
                let width = outline_width(&picture(renderer, &scene));
                assert!((width - expected).abs() < 0.25, "{mode:?} at {distance} m is {width} pixels wide");
            }
        }
    });
}

#[test]
fn an_outline_follows_its_map_and_takes_the_surfaces_light() {
    let color = Vec3::new(0.5, 0.25, 0.6);
    let scene = outlined(OutlineWidthMode::WorldCoordinates, 0.3, |toon| {
        (toon.outline_color, toon.outline_lighting_mix) = (color, 0.75);
    });
    let mut masked = outlined(OutlineWidthMode::WorldCoordinates, 0.3, |toon| {
        toon.outline_width_map =
            nearest_map().map(|map| Texture { wrap: [rigview::model::TextureWrap::Clamp; 2], ..map });
    });
    masked.lighting.to_sun = Vec3::Z;
    let [lit, masked] = with_renderer(|renderer| [scene, masked].map(|scene| picture(renderer, &scene)));
    assert_shows(at(&lit, 0.8, 0.5), color * Vec3::ONE.lerp(LIT, 0.75));
    assert_shows(at(&lit, 0.2, 0.5), color * Vec3::ONE.lerp(SHADE, 0.75));
    assert_shows(at(&masked, 0.5, 0.2), Vec3::new(0.0, 0.0, 0.5));
    assert_shows(at(&masked, 0.5, 0.8), Vec3::ZERO);
}

#[test]
fn a_cut_out_has_holes_and_a_blend_is_shaded_alike() {
    with_renderer(|renderer| {
        let cut_out = Material { alpha: AlphaMode::Mask(0.5), base_color_map: nearest_map(), ..material() };
        let scene_of = |material| sunlit(scene(material, &[[255, 255, 255, 0], WHITE], |_| {}), Vec3::X);
        let holed = picture(renderer, &scene_of(cut_out));
        assert_shows(at(&holed, 0.7, 0.4), LIT);
        assert_shows(at(&holed, 0.7, 0.6), Vec3::ZERO);

        let blended = Material { alpha: AlphaMode::Blend, base_color: LIT.extend(0.98), ..material() };
        let blended = picture(renderer, &scene_of(blended));
        assert_shows(at(&blended, 0.7, 0.4), LIT * 0.98);
        assert_shows(at(&blended, 0.3, 0.4), SHADE * 0.98);
    });
}

#[test]
fn vertex_colours_do_not_apply_and_the_render_queue_orders_one_plane() {
    let blended = |color: Vec3| Material { alpha: AlphaMode::Blend, base_color: color.extend(0.9), ..material() };
    let mut raw = squares(&[blended(Vec3::X * 0.5), blended(Vec3::Z * 0.5)], 1, &[WHITE]);
    raw.meshes[0].vertices.colors = vec![Vec4::ZERO; 4];
    raw.meshes[1].vertices.positions.iter_mut().for_each(|position| position.z = 0.0);
    let mut asset = RawAsset::from(raw);
    asset.material_extensions = vec![terms(|_| {}), terms(|toon| toon.render_queue_offset = -1)];
    asset.model.clips.push(Default::default());
    let scene = sunlit(facing(ball::actor(asset)), Vec3::Z);
    let [red, _, blue, _] = at(&with_renderer(|renderer| picture(renderer, &scene)), 0.5, 0.5);
    assert!(red > 180 && blue < 100, "{red} and {blue}");
}

#[test]
fn a_clearcoat_beside_a_toon_material_is_unchanged() {
    let mut coat = MaterialExtensions::default();
    coat.clearcoat = 1.0;
    let mut scene = sunlit(ball::scene(ball::asset(Material::default(), coat, &[WHITE]), 0.3), Vec3::ONE);
    with_renderer(|renderer| {
        let alone = picture(renderer, &scene);
        scene.actors.push(ball::actor(ball::asset(material(), terms(|_| {}), &[WHITE])));
        scene.actors[1].instances[0].world_from_model = Affine3A::from_scale(Vec3::splat(0.5));
        assert_eq!(differing(&alone, &picture(renderer, &scene), 1), 0);
    });
}
