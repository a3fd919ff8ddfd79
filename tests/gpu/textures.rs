//! How textures are minified, and reduced to fit the device.

use rigview::glam::{UVec2, Vec4};
use rigview::model::raw::RawAsset;
use rigview::model::{Material, MaterialExtensions, MinFilter, Texture};
use rigview::render::Renderer;
use rigview::scene::Scene;

use crate::ball;
use crate::pixels;
use crate::stage::{facing, options, squares, with_device, with_renderer};

/// Black and white stripes of one texel, on a texture of 512x512.
fn stripes(min_filter: MinFilter) -> Scene {
    let texels: Vec<_> = (0..512 * 512).map(|index| if index % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let map = Some(Texture::default());
    let material = Material { base_color: Vec4::ONE, base_color_map: map, unlit: true, ..Material::default() };
    let mut asset = RawAsset::from(squares(&[material], 512, &texels));
    asset.material_extensions.push(MaterialExtensions::default());
    asset.material_extensions[0].min_filters_mut()[0] = min_filter;
    facing(ball::actor(asset))
}

/// The share of the pixels that are neither black nor white.
fn grey_share(renderer: &mut Renderer, scene: &Scene, side: u32) -> f32 {
    let picture = renderer.picture(scene, &options(|options| options.antialias = false), UVec2::splat(side)).unwrap();
    pixels::count(&picture, |pixel| (60..230).contains(&pixel[0])) as f32 / (side * side) as f32
}

#[test]
fn a_nearest_min_filter_stays_sharp_and_only_mip_levels_average_everything() {
    with_renderer(|renderer| {
        let filters = [MinFilter::Nearest, MinFilter::Linear, MinFilter::NearestMipmapNearest];
        let [nearest, linear, mipmapped] = filters.map(|filter| grey_share(renderer, &stripes(filter), 37));
        assert!(nearest == 0.0 && (0.4..0.9).contains(&linear) && mipmapped == 1.0, "{nearest}, {linear}, {mipmapped}");
    });
}

#[test]
fn textures_that_do_not_all_fit_are_reduced_with_a_note_and_restored_when_they_do() {
    with_device(
        |options| options.texture_bytes = Some(2 << 20),
        |renderer| {
            let mut scene = stripes(MinFilter::default());
            assert_eq!((grey_share(renderer, &scene, 512), renderer.take_notes().len()), (0.0, 0));
            scene.actors.append(&mut stripes(MinFilter::default()).actors);
            assert_eq!(grey_share(renderer, &scene, 512), 1.0);
            assert!(matches!(&renderer.take_notes()[..], [note] if note.contains("2 of 2") && note.contains("256")));
            scene.actors.pop();
            assert_eq!((grey_share(renderer, &scene, 512), renderer.take_notes().len()), (0.0, 0));
        },
    );
}
