//! Heavy frames and lost devices, on a device that only the crate itself can set up.

use glam::{UVec2, Vec3};

use super::test_scene::crowd;
use super::{Posing, RenderOptions, Renderer};
use crate::gpu::test_device::{lose_after, submissions, with_gpu};
use crate::gpu::{GpuError, Nanoseconds};
use crate::model::Image;
use crate::scene::{PointLight, Scene};

const SIZE: UVec2 = UVec2::new(60, 45);

/// What one frame gave, apart from its uploads.
struct Outcome {
    picture: Image,
    submissions: usize,
    draws: usize,
    instances_and_triangles: [usize; 2],
    timed_passes: Vec<&'static str>,
}

fn draw(budget: Option<Nanoseconds>, scene: &Scene, options: &RenderOptions) -> Outcome {
    with_gpu(budget, |gpu| {
        let mut renderer = Renderer::new(gpu).unwrap();
        renderer.draw(scene, options, SIZE).unwrap();
        let before = submissions();
        let (picture, stats) = (renderer.picture(scene, options, SIZE).unwrap(), renderer.stats());
        Outcome {
            picture,
            submissions: submissions() - before,
            draws: stats.draws,
            instances_and_triangles: [stats.instances, stats.triangles],
            timed_passes: stats.passes.iter().map(|(name, _)| *name).collect(),
        }
    })
}

#[test]
fn a_frame_past_the_budget_is_split_and_gives_the_same_picture() {
    let overlays = RenderOptions { joints: true, wireframe: true, posing: Posing::Cpu, ..RenderOptions::default() };
    let on_device = RenderOptions { posing: Posing::Gpu, level_of_detail: false, ..RenderOptions::default() };
    // The first budget holds less than one instance's triangles, and the second a few instances.
    for (count, options, budget) in [(3, overlays, 50), (40, on_device, 700)] {
        let scene = crowd(count);
        let [whole, split] = [None, Some(budget)].map(|budget| draw(budget, &scene, &options));
        assert_eq!(whole.submissions, 1);
        assert!(split.submissions > 100, "{} submissions", split.submissions);
        assert!(split.picture == whole.picture, "with {count} instances");
        assert_eq!(split.instances_and_triangles, [count, 16 * count]);
        assert_eq!(split.timed_passes, whole.timed_passes);
    }
}

#[test]
fn more_instances_and_more_lights_take_more_submissions() {
    const BUDGET: Nanoseconds = 200_000;
    let plain = RenderOptions {
        antialias: false,
        occlusion: false,
        shadows: false,
        level_of_detail: false,
        ..RenderOptions::default()
    };
    let mut scene = crowd(1);
    assert_eq!(draw(Some(BUDGET), &scene, &plain).submissions, 1);

    // 2,700 pixels under 500 lights, once opaque and twice transparent, are 4 ms.
    scene.lighting.points = vec![PointLight { position: Vec3::Y, color: Vec3::splat(0.01), range: 5.0 }; 500];
    assert!(draw(Some(BUDGET), &scene, &plain).submissions >= 20);

    // 80,000 triangles in the G-buffer, in two peels and in the layers are 3.2 ms, in four draws of four parts each.
    let scene = crowd(10_000);
    for posing in [Posing::Cpu, Posing::Gpu] {
        let split = draw(Some(BUDGET), &scene, &RenderOptions { posing, ..plain.clone() });
        assert!(split.submissions >= 16 && split.draws >= 16, "{} and {}", split.submissions, split.draws);
    }
}

#[test]
fn a_renderer_on_a_lost_device_is_freed_and_a_new_one_draws_the_same_scene() {
    const BUDGET: Option<Nanoseconds> = Some(20_000);
    let scene = crowd(12);
    let options = RenderOptions { posing: Posing::Gpu, antialias: false, occlusion: false, ..RenderOptions::default() };
    let draw_from_nothing = || {
        with_gpu(BUDGET, |gpu| (Renderer::new(gpu).unwrap().picture(&scene, &options, SIZE).unwrap(), submissions()))
    };
    let (expected, total) = draw_from_nothing();

    // In the first upload, in a later one, and between two submissions of the frame.
    for (good_submissions, waits) in [(0, true), (3, true), (3, false), (total - 1, true)] {
        with_gpu(BUDGET, |gpu| {
            let mut renderer = Renderer::new(gpu).unwrap();
            renderer.set_waiting(waits);
            lose_after(good_submissions);
            // Each frame submits something, even one that goes without its scene.
            let failure = (0..=good_submissions).find_map(|_| renderer.draw(&scene, &options, SIZE).err());
            assert_eq!(failure, Some(GpuError::DeviceLost));
            assert_eq!(renderer.draw(&scene, &options, SIZE), Err(GpuError::DeviceLost));
        });
    }
    assert!(draw_from_nothing().0 == expected);
}
