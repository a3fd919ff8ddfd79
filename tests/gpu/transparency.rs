//! Blended surfaces: their order, their range, and tinted actors.

use rigview::animation::Player;
use rigview::glam::{Affine3A, Vec3, Vec4};
use rigview::model::{AlphaMode, Material, MaterialExtensions, Model};
use rigview::render::Weights;
use rigview::scene::{Background, Scene};
use rigview::skinning::{Deformer, Method};

use crate::ball::{self, draw};
use crate::pixels::{self, assert_near, at, neutral_grey, srgb};
use crate::stage::{SMALL, arranged, head_on, options, square, squares, with_renderer};

fn blended(color: Vec4) -> Material {
    Material { base_color: color, alpha: AlphaMode::Blend, unlit: true, double_sided: true, ..Material::default() }
}

/// One mesh of cards of this alpha, in this order, each with its depth and colour.
fn cards(alpha: f32, cards: &[(f32, Vec3)]) -> Scene {
    let mut raw = squares(&[blended(Vec3::ONE.extend(alpha))], 1, &[[255; 4]]);
    let mesh = &mut raw.meshes[0];
    (mesh.vertices, mesh.triangles) = Default::default();
    for (first, &(z, color)) in (0..).step_by(4).zip(cards) {
        let card = square(z, 0);
        mesh.vertices.positions.extend(card.vertices.positions);
        mesh.vertices.colors.extend([color.extend(1.0); 4]);
        mesh.triangles.extend(card.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
    }
    head_on(raw)
}

#[test]
fn three_cards_of_one_mesh_blend_exactly_in_any_order_from_either_side() {
    let all = [(0.002, Vec3::X), (0.001, Vec3::Y), (0.0, Vec3::Z)];
    with_renderer(|renderer| {
        for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
            let mut scene = cards(0.5, &order.map(|card| all[card]));
            for (side, shares) in [(1.0, [4.0, 2.0, 1.0]), (-1.0, [1.0, 2.0, 4.0])] {
                scene.camera.eye = Vec3::Z * 10.0 * side;
                let seen = at(&draw(renderer, &scene, |options| options.background = false), 0.5, 0.4);
                assert_near(seen, shares.map(|share| srgb(share / 7.0)), 1);
                assert!(seen[3].abs_diff(223) <= 1, "{seen:?}");
            }
        }
    });
}

#[test]
fn many_cards_and_cards_at_one_depth_cover_as_much_as_they_should_in_any_order() {
    let mut stack: Vec<_> = (0..12).map(|card| ((card / 2) as f32 * 0.01, Vec3::AXES[card % 3])).collect();
    with_renderer(|renderer| {
        let forwards = draw(renderer, &cards(0.1, &stack), |options| options.background = false);
        assert!(at(&forwards, 0.5, 0.4)[3].abs_diff((255.0 * (1.0 - 0.9f32.powi(12))) as u8) <= 1);
        stack.reverse();
        let backwards = draw(renderer, &cards(0.1, &stack), |options| options.background = false);
        assert_eq!(pixels::differing(&forwards, &backwards, 1), 0);
    });
}

#[test]
fn in_one_plane_the_later_material_lies_on_top() {
    let mut raw =
        squares(&[blended(Vec4::new(1.0, 0.0, 0.0, 0.9)), blended(Vec4::new(0.0, 0.0, 1.0, 0.9))], 1, &[[255; 4]]);
    raw.meshes[1] = square(0.0, 1);
    let picture = with_renderer(|renderer| draw(renderer, &head_on(raw), |options| options.background = false));
    assert_near(at(&picture, 0.5, 0.4), [srgb(0.09 / 0.99), 0, srgb(0.9 / 0.99)], 1);
}

#[test]
fn the_weight_view_shows_cut_out_and_blended_surfaces() {
    with_renderer(|renderer| {
        for (alpha, expected) in [(AlphaMode::Mask(0.5), 255), (AlphaMode::Blend, 153)] {
            let scene = head_on(squares(&[Material { alpha, ..blended(Vec4::splat(0.6)) }], 1, &[[255; 4]]));
            let picture =
                draw(renderer, &scene, |options| (options.weights, options.background) = (Weights::All, false));
            assert!(at(&picture, 0.5, 0.4)[3].abs_diff(expected) <= 1);
        }
    });
}

#[test]
fn glass_never_shows_what_stands_in_front_of_it() {
    with_renderer(|renderer| {
        for (roughness, thickness) in [(0.0, 1.8), (0.7, 0.0)] {
            let mut glass = MaterialExtensions::default();
            (glass.transmission, glass.thickness) = (1.0, thickness);
            let material = Material { base_color: Vec4::ONE, roughness, ..Material::default() };
            let mut scene = ball::scene(ball::asset(material, glass, &[[255; 4]]), 0.0);
            scene.background = Background::Color(Vec3::Z * 0.5);
            scene.actors.append(&mut cards(1.0, &[(0.0, Vec3::X)]).actors);
            scene.actors[1].instances[0].world_from_model =
                Affine3A::from_translation(Vec3::Z * 1.5) * Affine3A::from_scale(Vec3::splat(0.2));
            let picture = draw(renderer, &scene, |_| {});
            assert_near(at(&picture, 0.5, 0.5), [255, 0, 0], 0);
            assert_near(at(&picture, 0.64, 0.5), [0, 0, srgb(0.48)], 3);
        }
    });
}

#[test]
fn a_veil_dims_light_before_it_is_tone_mapped() {
    let lamp = Material { emissive: Vec3::splat(4.0), ..Material::default() };
    let veil = Material { unlit: false, ..blended(Vec4::W * 0.9) };
    let mut scene = head_on(squares(&[lamp, veil], 1, &[[255; 4]]));
    (scene.lighting.sun_color, scene.lighting.ambient) = (Vec3::ZERO, 0.0);
    assert_near(at(&with_renderer(|renderer| draw(renderer, &scene, |_| {})), 0.5, 0.4), neutral_grey(0.4), 1);
}

#[test]
fn a_blended_material_out_of_sight_changes_nothing() {
    let model = rigview::import::load("assets/humanoid.glb").unwrap();
    let mut scene = arranged(rigview::skinning::Deformer::new(model, Default::default()), [Default::default()], 1.0);
    with_renderer(|renderer| {
        for background in [Background::Gradient, Background::Color(Vec3::X), Background::Environment] {
            scene.background = background;
            let mut hidden = cards(0.5, &[(0.0, Vec3::X)]).actors;
            hidden[0].instances.clear();
            scene.actors.truncate(1);
            let without = draw(renderer, &scene, |_| {});
            scene.actors.append(&mut hidden);
            assert_eq!(pixels::differing(&without, &draw(renderer, &scene, |_| {}), 1), 0, "{background:?}");
        }
    });
}

#[test]
fn a_card_shows_behind_clear_glass() {
    let mut glass = MaterialExtensions::default();
    glass.transmission = 1.0;
    let clear = Material { base_color: Vec4::ONE, roughness: 0.0, ..Material::default() };
    let mut scene = ball::scene(ball::asset(clear, glass, &[[255; 4]]), 0.0);
    scene.background = Background::Color(Vec3::ZERO);
    scene.actors.append(&mut cards(0.5, &[(-1.0, Vec3::X)]).actors);
    assert_near(at(&with_renderer(|renderer| draw(renderer, &scene, |_| {})), 0.5, 0.45), [srgb(0.48), 0, 0], 2);
}

#[test]
fn a_tinted_actor_is_seen_through_in_its_tint_and_casts_no_shadow() {
    let mut scene = head_on(squares(&[Material::default()], 1, &[[255; 4]]));
    scene.actors.append(&mut head_on(squares(&[Material::default()], 1, &[[255; 4]])).actors);
    scene.actors[1].instances[0].world_from_model = Affine3A::from_translation(Vec3::new(1.0, 0.0, 0.5));
    scene.actors[1].set_tint(Some(Vec4::new(0.0, 0.0, 1.0, 0.5)));
    scene.lighting.to_sun = Vec3::new(1.0, 0.0, 1.0);
    let picture = with_renderer(|renderer| draw(renderer, &scene, |_| {}));
    let [open, beside, behind] = [0.1, 0.4, 0.8].map(|x| at(&picture, x, 0.5));
    assert_near(beside, [open[0], open[1], open[2]], 2);
    assert!(behind[2] > behind[0] + 50 && behind[0] > open[0] / 2, "{behind:?}, {open:?}");
}

#[test]
fn distant_cards_blend_as_near_ones_do() {
    let material =
        Material { base_color: Vec4::new(1.0, 0.2, 0.1, 0.4), alpha: AlphaMode::Blend, ..Material::default() };
    let card = Model::assemble(squares(&[material], 1, &[[255; 4]])).unwrap();
    let mut scene = arranged(Deformer::new(card, Method::Linear), [Player::REST; 400], 1.0);
    scene.lighting.sun_color = Vec3::ZERO;
    with_renderer(|renderer| {
        let [sorted, averaged] = [false, true].map(|simplify| {
            let options = options(|options| (options.level_of_detail, options.occlusion) = (simplify, false));
            renderer.picture(&scene, &options, SMALL * 2).unwrap()
        });
        assert!(pixels::count(&averaged, |[red, _, blue, _]| red > blue.saturating_add(40)) > 1000);
        let differing = pixels::differing(&sorted, &averaged, 12);
        assert!(differing < 50, "{differing} pixels differ");
    });
}

#[test]
fn a_distant_card_shows_in_front_of_a_large_one() {
    let card = |color: Vec3, scale: f32, z: f32, count: usize| {
        let material = Material { base_color: color.extend(0.95), alpha: AlphaMode::Blend, ..Material::default() };
        let mut actor = head_on(squares(&[material], 1, &[[255; 4]])).actors.remove(0);
        actor.set_players(vec![Player::REST; count]);
        let place = Affine3A::from_translation(Vec3::Z * z) * Affine3A::from_scale(Vec3::splat(scale));
        actor.instances.iter_mut().for_each(|instance| instance.world_from_model = place);
        actor
    };
    let mut scene = crate::stage::facing(card(Vec3::Z, 1.0, 0.0, 1));
    scene.actors.push(card(Vec3::X, 0.1, 1.0, 9));
    let picture = with_renderer(|renderer| renderer.picture(&scene, &options(|_| {}), SMALL).unwrap());
    let ([red, _, blue, _], beside) = (at(&picture, 0.5, 0.5), at(&picture, 0.2, 0.5));
    assert!(red > blue && beside[2] > beside[0], "{red}, {blue}, {beside:?}");
}
