//! Image-based lighting, tone maps and backgrounds.

use rigview::glam::{UVec2, Vec3, Vec4};
use rigview::model::{Material, MaterialExtensions};
use rigview::render::ToneMap;
use rigview::scene::{Background, Environment, Scene};

use crate::ball::{self, draw};
use crate::pixels::{self, assert_near, at, neutral_grey};
use crate::stage::with_renderer;

fn white(metallic: f32, roughness: f32) -> Material {
    Material { base_color: Vec4::ONE, metallic, roughness, ..Material::default() }
}

fn plain_ball(material: Material, light: f32) -> Scene {
    ball::scene(ball::asset(material, MaterialExtensions::default(), &[[255; 4]]), light)
}

#[test]
fn a_white_ball_of_any_roughness_and_metalness_vanishes_in_a_furnace() {
    let mut layered = MaterialExtensions::default();
    (layered.clearcoat, layered.clearcoat_roughness, layered.ior) = (1.0, 0.4, 2.0);
    (layered.sheen_color, layered.sheen_roughness) = (Vec3::ONE, 0.5);
    with_renderer(|renderer| {
        for extensions in [MaterialExtensions::default(), layered] {
            for (metallic, roughness) in
                [0.0, 0.5, 1.0].into_iter().flat_map(|m| [0.0, 0.1, 0.35, 0.7, 1.0].map(|r| (m, r)))
            {
                let mut scene =
                    ball::scene(ball::asset(white(metallic, roughness), extensions.clone(), &[[255; 4]]), 0.5);
                scene.background = Background::Environment;
                let picture = draw(renderer, &scene, |_| {});
                assert!(renderer.stats().triangles > 1000);
                let expected = neutral_grey(0.5)[0];
                let seen =
                    pixels::count(&picture, |pixel| pixel[..3].iter().any(|channel| channel.abs_diff(expected) > 1));
                assert_eq!(seen, 0, "metallic {metallic}, roughness {roughness}, clearcoat {}", extensions.clearcoat);
            }
        }
    });
}

#[test]
fn a_mirror_shows_each_direction_where_it_is_and_a_matte_ball_its_cosine() {
    let by_axis = |direction: Vec3| direction.map(|along| if along > 0.0 { 0.6 } else { 0.2 });
    let environment = Environment::from_fn(by_axis);
    let lit = |material, rotation: f32| {
        let mut scene = plain_ball(material, 1.0);
        (scene.lighting.environment, scene.lighting.environment_rotation) = (Some(environment.clone()), rotation);
        scene
    };
    // The toe takes off 0.04.
    let [on, off] = [0.56, 0.16].map(pixels::srgb);
    with_renderer(|renderer| {
        let mirror = draw(renderer, &lit(white(1.0, 0.0), 0.0), |_| {});
        assert_near(at(&mirror, 0.6, 0.6), [on, off, on], 1);
        assert_near(at(&mirror, 0.4, 0.4), [off, on, on], 1);
        assert_near(at(&mirror, 0.78, 0.22), [on, on, off], 1);
        // A quarter turn brings the light of +Z to +X, and that of +X to -Z.
        let turned = draw(renderer, &lit(white(1.0, 0.0), 90f32.to_radians()), |_| {});
        assert_near(at(&turned, 0.6, 0.6), [off, off, on], 1);

        let mut lambert = MaterialExtensions::default();
        lambert.specular = 0.0;
        let mut matte = ball::scene(ball::asset(white(0.0, 1.0), lambert, &[[255; 4]]), 1.0);
        matte.lighting.environment = Some(environment.clone());
        // Half the sky gives (1 + cosine) / 2. The normal there is (0.6, 0, 0.8).
        let seen = at(&draw(renderer, &matte, |_| {}), 0.5 + 0.6 * ball::RADIUS / 2.0 * 1.078, 0.5);
        assert_near(seen, [0.8, 0.5, 0.9].map(|share| pixels::srgb(0.16 + 0.4 * share)), 2);
    });
}

#[test]
fn the_tone_maps_and_the_exposure_follow_their_formulas() {
    with_renderer(|renderer| {
        let mut shown = |emissive: Vec3, tone_map, exposure| {
            let scene = plain_ball(Material { emissive, ..Material::default() }, 0.0);
            at(&draw(renderer, &scene, |options| (options.tone_map, options.exposure) = (tone_map, exposure)), 0.5, 0.5)
        };
        assert_near(shown(Vec3::splat(0.32), ToneMap::Neutral, -3.0), neutral_grey(0.04), 1);
        assert_near(shown(Vec3::splat(0.25), ToneMap::Neutral, 1.0), neutral_grey(0.5), 1);
        assert_near(shown(Vec3::new(0.54, 0.24, 0.14), ToneMap::Neutral, 0.0), [188, 124, 89], 1);
        // Past the knee: a peak of 4 becomes 0.9834, and 31% of the way to white.
        assert_near(shown(Vec3::X * 4.0, ToneMap::Neutral, 0.0), [253, 150, 150], 1);
        assert_near(shown(Vec3::splat(0.18), ToneMap::Aces, 0.0), [126; 3], 1);
        assert_near(shown(Vec3::splat(2.0), ToneMap::Aces, -1.0), [226; 3], 1);
    });
}

#[test]
fn a_background_colour_shows_as_it_is_under_any_tone_map() {
    let mut scene = plain_ball(Material::default(), 1.0);
    scene.background = Background::Color(Vec3::new(1.0, 0.5, 0.0));
    let picture = with_renderer(|renderer| draw(renderer, &scene, |options| options.tone_map = ToneMap::Aces));
    assert_eq!(at(&picture, 0.02, 0.02), [255, 188, 0, 255]);
}

#[test]
fn radiance_and_openexr_files_light_alike_and_others_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    // Red from +X, the middle of the picture, and green from above.
    let picture = image::Rgb32FImage::from_fn(100, 50, |x, y| {
        image::Rgb([8.0 * f32::from((25..75).contains(&x)), 8.0 * f32::from(y < 25), 0.0])
    });
    ["light.hdr", "light.exr"].iter().for_each(|name| picture.save(folder.path().join(name)).unwrap());
    let radiance = std::fs::read(folder.path().join("light.hdr")).unwrap();
    std::fs::write(folder.path().join("rgbe.hdr"), [b"#?RGBE", &radiance["#?RADIANCE".len()..]].concat()).unwrap();
    with_renderer(|renderer| {
        for name in ["light.hdr", "light.exr", "rgbe.hdr"] {
            let mut scene = plain_ball(white(1.0, 0.0), 1.0 / 16.0);
            let environment = Environment::open(folder.path().join(name)).unwrap();
            assert_eq!(environment.notes(), [""; 0]);
            scene.lighting.environment = Some(environment);
            let mirror = draw(renderer, &scene, |_| {});
            assert_near(at(&mirror, 0.7, 0.7), [188, 0, 0], 1);
            assert_near(at(&mirror, 0.3, 0.3), [0, 188, 0], 1);
        }
    });
    let whole = std::fs::read(folder.path().join("light.exr")).unwrap();
    let too_large = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 50000 +X 100000\n";
    for (name, bytes, cause) in
        [("cut.exr", &whole[..400], "cut.exr"), ("a.txt", b"text", "neither"), ("b.hdr", too_large, "limit")]
    {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let error = Environment::open(folder.path().join(name)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn faulty_pixels_and_an_odd_shape_are_said_and_do_not_spread() {
    let mut light = vec![Vec3::splat(0.5); 300 * 300];
    (light[0], light[1]) = (Vec3::NAN, Vec3::NEG_ONE);
    let environment = Environment::from_pixels(UVec2::splat(300), light).unwrap();
    assert!(
        matches!(environment.notes(), [faulty, shape] if faulty.starts_with("2 pixels") && shape.contains("300x300"))
    );
    let mut scene = plain_ball(white(0.0, 1.0), 1.0);
    scene.lighting.environment = Some(environment);
    assert_near(at(&with_renderer(|renderer| draw(renderer, &scene, |_| {})), 0.5, 0.2), neutral_grey(0.5), 1);
    assert!(Environment::from_pixels(UVec2::splat(2), Vec::new()).is_err());
}
