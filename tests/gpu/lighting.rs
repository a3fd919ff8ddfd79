//! Point lights, views and anti-aliasing.

use rigview::animation::Player;
use rigview::glam::{Affine3A, UVec2, Vec3};
use rigview::model::Material;
use rigview::render::{Antialiasing, RenderOptions, View};
use rigview::scene::PointLight;
use rigview::skinning::{Deformer, Method};

use crate::pixels::{self, at};
use crate::stage::{SMALL, arranged, head_on, options, squares, with_both_tables, with_renderer};

#[test]
fn each_of_many_point_lights_shines_within_its_range_and_no_further() {
    let mut scene = head_on(squares(&[Material::default()], 1, &[[255; 4]]));
    (scene.lighting.sun_color, scene.lighting.ambient) = (Vec3::ZERO, 0.0);
    let spot = |index: usize| [index % 16, index / 16].map(|cell| (cell as f32 + 0.5) / 16.0);
    let light = |index: usize| {
        let [x, y] = spot(index);
        PointLight {
            position: Vec3::new(2.0 * x - 1.0, 1.0 - 2.0 * y, 0.02),
            color: Vec3::AXES[index % 3] * 2.0,
            range: 0.06,
        }
    };
    scene.lighting.points = (0..256).map(light).collect();
    let [storage, texel] =
        with_both_tables(|renderer| renderer.picture(&scene, &RenderOptions::default(), UVec2::splat(256)).unwrap());
    assert_eq!(pixels::differing(&storage, &texel, 1), 0);
    for (index, [x, y]) in (0..256).map(spot).enumerate() {
        let under = at(&texel, x, y);
        assert!(under[index % 3] > 120 && under[(index + 1) % 3] == 0, "light {index}: {under:?}");
        assert_eq!(at(&texel, x - 0.03, y - 0.03), [0, 0, 0, 255]);
    }
}

#[test]
fn a_model_of_any_size_gets_the_same_picture() {
    let deformer = Deformer::new(rigview::import::load("assets/humanoid.glb").unwrap(), Method::Auto);
    with_renderer(|renderer| {
        let [tiny, normal, huge] = [1e-3, 1.0, 1e3].map(|scale| {
            let mut scene = arranged(deformer.clone(), [Player::new(0)], 1.0);
            scene.actors[0].instances[0].world_from_model = Affine3A::from_scale(Vec3::splat(scale));
            scene.frame(1.0);
            renderer.picture(&scene, &options(|options| options.background = false), UVec2::splat(128)).unwrap()
        });
        assert!(pixels::cover(&normal) > 1000.0);
        assert!(pixels::differing(&tiny, &normal, 20) < 20 && pixels::differing(&huge, &normal, 20) < 20);
    });
}

#[test]
fn the_edge_filter_halves_the_error_along_a_slanted_edge_and_changes_nothing_else() {
    let mut scene = head_on(squares(&[Material { unlit: true, ..Material::default() }], 1, &[[255; 4]]));
    scene.actors[0].instances[0].world_from_model =
        Affine3A::from_rotation_z(0.2) * Affine3A::from_scale(Vec3::splat(0.7));
    with_renderer(|renderer| {
        let mut draw = |antialias, size| {
            let options = options(|options| {
                (options.antialias, options.antialiasing) = (antialias, Antialiasing::EdgeFilter);
                options.background = false;
            });
            renderer.picture(&scene, &options, size).unwrap()
        };
        let (jagged, filtered, large) = (draw(false, SMALL), draw(true, SMALL), draw(false, SMALL * 8));
        let large = image::RgbaImage::from_raw(large.width, large.height, large.rgba).unwrap();
        let exact = image::imageops::thumbnail(&large, SMALL.x, SMALL.y);
        let error = |picture| -> u32 {
            pixels::all(picture)
                .iter()
                .zip(exact.pixels())
                .map(|(own, exact)| u32::from(own[3].abs_diff(exact[3])))
                .sum()
        };
        assert!(2 * error(&filtered) < error(&jagged), "{} against {}", error(&filtered), error(&jagged));
        assert_eq!([at(&filtered, 0.5, 0.5), at(&filtered, 0.02, 0.02)], [at(&jagged, 0.5, 0.5), [0; 4]]);
    });
}

#[test]
fn depth_is_brighter_near_and_edges_are_smooth_only_with_anti_aliasing() {
    let mut scene = head_on(squares(&[Material::default()], 1, &[[255; 4]]));
    scene.camera.eye = Vec3::new(8.0, 3.0, 10.0);
    with_renderer(|renderer| {
        let depth = renderer.picture(&scene, &options(|options| options.view = View::Depth), SMALL).unwrap();
        assert!(at(&depth, 0.7, 0.5)[0] > at(&depth, 0.3, 0.5)[0] + 40);
        let [smooth, jagged] = [true, false].map(|antialias| {
            let picture = renderer.picture(
                &scene,
                &options(|options| (options.antialias, options.background) = (antialias, false)),
                SMALL,
            );
            pixels::count(&picture.unwrap(), |pixel| (1..255).contains(&pixel[3]))
        });
        assert!(smooth > 40 && jagged == 0, "{smooth}, {jagged}");
    });
}
