//! Views without perspective, and wireframes.

use rigview::glam::{Affine3A, Vec2, Vec3};
use rigview::model::Material;
use rigview::scene::Projection;

use crate::ball::draw;
use crate::pixels::{self, at};
use crate::stage::{head_on, squares, with_renderer};

#[test]
fn without_perspective_a_square_has_one_size_at_any_depth_also_behind_the_eye() {
    let mut scene = head_on(squares(&[Material::default()], 1, &[[255; 4]]));
    scene.projection = Projection::Orthographic;
    with_renderer(|renderer| {
        for z in [-30.0, 0.0, 30.0] {
            scene.actors[0].instances[0].world_from_model =
                Affine3A::from_translation(Vec3::new(0.25, 0.25, z)) * Affine3A::from_scale(Vec3::splat(0.5));
            let picture = draw(renderer, &scene, |options| options.background = false);
            assert_eq!(pixels::cover(&picture), 48.0 * 48.0);
            assert!(at(&picture, 0.85, 0.15)[0] > 150 && at(&picture, 0.3, 0.7)[3] == 0);

            let (origin, direction) = scene.ray(Vec2::new(0.5, -0.25), 2.0);
            let seen = scene.clip_from_world(2.0).project_point3(origin + direction);
            assert!(origin.z > z && seen.truncate().abs_diff_eq(Vec2::new(0.5, -0.25), 1e-4), "{seen}");
        }
    });
}

#[test]
fn a_wireframe_shows_the_edges_in_front_and_not_those_behind() {
    let mut raw = squares(&[Material::default(), Material::default()], 1, &[[255; 4]]);
    raw.meshes[0].triangles = vec![[0, 1, 3], [1, 2, 3]];
    let [plain, lined] = with_renderer(|renderer| {
        [false, true].map(|wanted| draw(renderer, &head_on(raw.clone()), |options| options.wireframe = wanted))
    });
    assert!(at(&lined, 0.3, 0.7)[0] + 40 < at(&plain, 0.3, 0.7)[0]);
    assert_eq!(at(&lined, 0.3, 0.3), at(&plain, 0.3, 0.3));
}
