//! Each feature of a material, seen in the pixels of a square.

use rigview::glam::{Affine2, Affine3A, UVec2, Vec2, Vec3, Vec4};
use rigview::model::raw::RawModel;
use rigview::model::{AlphaMode, Image, Material, Texture, TextureWrap};
use rigview::render::View;
use rigview::scene::Scene;

use crate::pixels::{assert_near, at, count, srgb};
use crate::stage::{SMALL, head_on, nearest_map, options, squares, with_renderer};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

fn unlit(color: Vec4) -> Material {
    Material { base_color: color, unlit: true, ..Material::default() }
}

fn draw(scene: &Scene, view: View) -> Image {
    with_renderer(|renderer| {
        renderer.picture(scene, &options(|options| (options.view, options.background) = (view, false)), SMALL).unwrap()
    })
}

fn shaded(raw: RawModel) -> Image {
    draw(&head_on(raw), View::Shaded)
}

fn quarters(image: &Image) -> [[u8; 4]; 4] {
    [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)].map(|(x, y)| at(image, x, y))
}

#[test]
fn an_unlit_colour_shows_as_it_is_and_a_lit_one_follows_the_light() {
    let color = Vec4::new(0.5, 0.214, 0.0, 1.0);
    assert_near(at(&shaded(squares(&[unlit(color)], 1, &[WHITE])), 0.5, 0.5), [188, 128, 0], 1);
    let mut scene = head_on(squares(&[Material { unlit: false, ..unlit(color) }], 1, &[WHITE]));
    assert_near(at(&draw(&scene, View::Albedo), 0.5, 0.5), [188, 128, 0], 1);
    (scene.lighting.sun_color, scene.lighting.ambient) = (Vec3::ZERO, 0.0);
    assert_near(at(&draw(&scene, View::Shaded), 0.5, 0.5), [0, 0, 0], 0);
}

#[test]
fn a_base_colour_map_is_upright_in_srgb_and_multiplies_its_factor() {
    let material = Material { base_color_map: nearest_map(), ..unlit(Vec4::ONE) };
    let pixels = [RED, GREEN, BLUE, [128, 128, 128, 255]];
    let seen = quarters(&shaded(squares(std::slice::from_ref(&material), 2, &pixels)));
    // A driver may round its decoding of sRGB by one step.
    seen.into_iter().zip(pixels).for_each(|(seen, [r, g, b, _])| assert_near(seen, [r, g, b], 1));
    let dimmed = Material { base_color: Vec4::new(0.5, 0.5, 0.5, 1.0), ..material };
    assert_near(at(&shaded(squares(&[dimmed], 2, &pixels)), 0.25, 0.25), [188, 0, 0], 1);
}

#[test]
fn a_fine_texture_is_averaged_in_linear_light() {
    let stripes: Vec<_> = (0..512 * 512).map(|index| if index % 2 == 0 { WHITE } else { [0, 0, 0, 255] }).collect();
    let scene =
        head_on(squares(&[Material { base_color_map: Some(Texture::default()), ..unlit(Vec4::ONE) }], 512, &stripes));
    let picture = with_renderer(|renderer| {
        renderer.picture(&scene, &options(|options| options.antialias = false), UVec2::splat(37)).unwrap()
    });
    (1..10).for_each(|step| assert_near(at(&picture, step as f32 / 10.0, 0.5), [188; 3], 2));
}

#[test]
fn wrap_modes_a_transform_and_the_second_coordinates_apply() {
    let row = |texture: Texture| {
        let mut raw = squares(&[Material { base_color_map: Some(texture), ..unlit(Vec4::ONE) }], 2, &[RED, GREEN]);
        raw.meshes[0].vertices.uvs[1] = vec![Vec2::new(0.75, 0.5); 4];
        let picture = shaded(raw);
        [0.125, 0.375, 0.625, 0.875].map(|x| at(&picture, x, 0.5))
    };
    let doubled = |wrap| Texture {
        transform: Affine2::from_scale(Vec2::splat(2.0)),
        wrap: [wrap; 2],
        nearest: true,
        ..Texture::default()
    };
    assert_eq!(row(doubled(TextureWrap::Repeat)), [RED, GREEN, RED, GREEN]);
    assert_eq!(row(doubled(TextureWrap::Mirror)), [RED, GREEN, GREEN, RED]);
    assert_eq!(row(doubled(TextureWrap::Clamp)), [RED, GREEN, GREEN, GREEN]);
    assert_eq!(
        row(Texture { transform: Affine2::from_translation(Vec2::X * 0.5), ..nearest_map().unwrap() }),
        [GREEN, GREEN, RED, RED]
    );
    assert_eq!(row(Texture { uv_set: 1, ..nearest_map().unwrap() }), [GREEN; 4]);
}

#[test]
fn vertex_colours_multiply_the_base_colour() {
    let mut raw = squares(&[unlit(Vec4::new(1.0, 1.0, 0.0, 1.0))], 1, &[WHITE]);
    raw.meshes[0].vertices.colors = vec![Vec4::new(0.0, 0.5, 1.0, 1.0); 4];
    assert_near(at(&shaded(raw), 0.5, 0.5), [0, 188, 0], 1);
}

#[test]
fn a_normal_map_tilts_right_with_red_and_up_with_green() {
    let material = Material { normal_map: nearest_map(), ..Material::default() };
    let pixels = [[218, 128, 218, 255], [128, 218, 218, 255], [128, 128, 255, 255], [37, 128, 218, 255]];
    let seen = quarters(&draw(&head_on(squares(std::slice::from_ref(&material), 2, &pixels)), View::Normal));
    seen.into_iter().zip(pixels).for_each(|(seen, [r, g, b, _])| assert_near(seen, [r, g, b], 2));
    let flattened = Material { normal_scale: 0.0, ..material };
    assert_near(at(&draw(&head_on(squares(&[flattened], 2, &pixels)), View::Normal), 0.25, 0.25), [128, 128, 255], 1);
}

#[test]
fn a_metallic_roughness_map_has_roughness_in_green_and_metal_in_blue() {
    let grey = Material { base_color: Vec4::new(0.3, 0.3, 0.3, 1.0), ..Material::default() };
    let lit = |material: Material, pixel| {
        let mut scene = head_on(squares(&[material], 1, &[pixel]));
        scene.lighting.ambient = 0.0;
        at(&draw(&scene, View::Shaded), 0.5, 0.5)
    };
    let mapped = |pixel| {
        lit(Material { metallic: 1.0, roughness: 1.0, metallic_roughness_map: nearest_map(), ..grey.clone() }, pixel)
    };
    let [matte, glossy, metal] = [[0, 255, 0, 255], [0, 102, 0, 255], [0, 255, 255, 255]].map(mapped);
    // Head on, a glossy surface throws the sun back, and a rough metal has no diffuse colour.
    assert!(glossy[0] > matte[0] + 40 && metal[0] + 40 < matte[0], "{matte:?}, {glossy:?}, {metal:?}");
    assert_eq!(glossy, lit(Material { metallic: 0.0, roughness: 0.4, ..grey }, WHITE));
}

#[test]
fn occlusion_darkens_the_ambient_light_alone() {
    let mut scene =
        head_on(squares(&[Material { occlusion_map: nearest_map(), ..Material::default() }], 2, &[RED, GREEN]));
    let sun = std::mem::take(&mut scene.lighting.sun_color);
    let [open, closed, ..] = quarters(&draw(&scene, View::Shaded));
    assert!(open[0] > 100 && closed[0] == 0, "{open:?}, {closed:?}");
    (scene.lighting.sun_color, scene.lighting.ambient) = (sun, 0.0);
    let [open, closed, ..] = quarters(&draw(&scene, View::Shaded));
    assert!(open[0] > 100 && open[0].abs_diff(closed[0]) < 2, "{open:?}, {closed:?}");
}

#[test]
fn an_emissive_map_shines_in_the_dark() {
    let material = Material { emissive: Vec3::splat(0.5), emissive_map: nearest_map(), ..Material::default() };
    let mut scene = head_on(squares(&[material], 2, &[GREEN, [0, 0, 0, 255]]));
    (scene.lighting.sun_color, scene.lighting.ambient) = (Vec3::ZERO, 0.0);
    let [on, off, ..] = quarters(&draw(&scene, View::Shaded));
    assert_near(on, [0, 188, 0], 2);
    assert_near(off, [0, 0, 0], 0);
}

#[test]
fn the_back_shows_only_when_double_sided_and_a_mirror_does_not_swap_the_sides() {
    for (double_sided, mirrored, from_behind) in (0..8).map(|bits| (bits & 1 > 0, bits & 2 > 0, bits & 4 > 0)) {
        let mut scene = head_on(squares(&[Material { double_sided, ..Material::default() }], 1, &[WHITE]));
        scene.actors[0].instances[0].world_from_model =
            Affine3A::from_scale(Vec3::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        scene.camera.eye *= if from_behind { -1.0 } else { 1.0 };
        let pixel = at(&draw(&scene, View::Normal), 0.5, 0.5);
        assert_eq!(pixel[3] == 255, double_sided || !from_behind, "{double_sided}, {mirrored}, {from_behind}");
        if pixel[3] == 255 {
            assert_near(pixel, [128, 128, if from_behind { 0 } else { 255 }], 1);
        }
    }
}

#[test]
fn alpha_is_ignored_cut_or_blended() {
    let over_blue = |alpha| {
        let front = Material { alpha, base_color_map: nearest_map(), ..unlit(Vec4::ONE) };
        quarters(&shaded(squares(
            &[unlit(Vec4::new(0.0, 0.0, 1.0, 1.0)), front],
            2,
            &[0, 102, 153, 255].map(|alpha| [255, 0, 0, alpha]),
        )))
    };
    assert_eq!(over_blue(AlphaMode::Opaque), [RED; 4]);
    assert_eq!(over_blue(AlphaMode::Mask(0.5)), [BLUE, BLUE, RED, RED]);
    for (seen, red) in over_blue(AlphaMode::Blend).into_iter().zip([0.0, 0.4, 0.6, 1.0]) {
        assert_near(seen, [srgb(red), 0, srgb(1.0 - red)], 1);
    }
}

#[test]
fn a_cut_off_of_one_keeps_all_that_is_wholly_opaque() {
    let mut scene = head_on(squares(&[Material { alpha: AlphaMode::Mask(1.0), ..unlit(Vec4::ONE) }], 1, &[WHITE]));
    scene.camera.eye = Vec3::new(1.0, 0.7, 1.3);
    assert_eq!(count(&draw(&scene, View::Shaded), |pixel| pixel != WHITE), 0);
}

#[test]
fn the_sun_shines_through_a_masks_holes() {
    let stencil = Material { alpha: AlphaMode::Mask(0.5), base_color_map: nearest_map(), ..Material::default() };
    let mut raw = squares(&[Material::default(), stencil], 2, &[WHITE, [0; 4]]);
    // Behind the camera, where only its shadow shows.
    raw.meshes[1].vertices.positions.iter_mut().for_each(|position| position.z = 12.0);
    let [shadowed, lit, ..] = quarters(&shaded(raw));
    assert!(lit[0] > shadowed[0] + 60, "{shadowed:?}, {lit:?}");
}
