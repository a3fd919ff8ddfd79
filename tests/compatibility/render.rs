//! The released interface of `rigview::render`. It needs a device, so it is compiled and not run.
#![allow(dead_code)]

use std::time::Duration;

use rigview::animation::NodeId;
use rigview::glam::UVec2;
use rigview::gpu::{Gpu, GpuError};
use rigview::model::Image;
use rigview::render::{Backend, FrameStats, Posing, RenderOptions, Renderer, Selection, View, Weights};
use rigview::scene::{Actor, Scene};
use rigview::skinning::{DeformedVertex, Instance};

fn draw(gpu: &Gpu, scene: &Scene, actor: &Actor, instance: &Instance, options: &RenderOptions) {
    let renderer: Result<Renderer, GpuError> = Renderer::new(gpu);
    let mut renderer = renderer.unwrap();
    let _: Result<Image, GpuError> = renderer.picture(scene, options, UVec2::ONE);
    let _: Result<(), GpuError> = renderer.draw(scene, options, UVec2::ONE);
    let _: Result<Vec<DeformedVertex>, GpuError> = renderer.deform(actor, instance, options);
    let FrameStats { instances, triangles, passes, .. } = Renderer::stats(&renderer);
    let _: (usize, usize, Vec<(&'static str, Duration)>) = (instances, triangles, passes);
}

fn options(mut options: RenderOptions) {
    options.selection = Some(Selection { actor: 0, instance: 0, node: NodeId(0) });
    options.weights = Weights::Joint(String::new());
    let RenderOptions {
        view,
        joints,
        selection,
        weights,
        shadows,
        antialias,
        level_of_detail,
        culling,
        background,
        backend,
        posing,
        ..
    } = options;
    let _: [bool; 6] = [joints, shadows, antialias, level_of_detail, culling, background];
    let Selection { actor, instance, node } = selection.unwrap();
    let _: (usize, usize, NodeId) = (actor, instance, node);
    match view {
        View::Shaded | View::Albedo | View::Normal | View::Depth => {}
    }
    match weights {
        Weights::Hidden | Weights::All | Weights::Joint(_) | Weights::Selected => {}
    }
    match backend {
        Backend::Gpu | Backend::Cpu => {}
    }
    match posing {
        Posing::Auto | Posing::Cpu | Posing::Gpu => {}
    }
}
