//! One frame of a window: the latest complete picture of the scene, and the interface over it.

use glam::UVec2;

use super::options::RenderOptions;
use super::passes::ui::{UiFrame, UiPass};
use super::pipelines::{PipelineDesc, Shader};
use super::scene_renderer::SceneRenderer;
use super::shader_interface::SLOT_IMAGES;
use super::targets::{Output, PICTURE_FORMAT};
use crate::gpu::{Access, Area, Attachment, Commands, Frame, Image, Resource, Result};
use crate::scene::Scene;

#[derive(Default)]
pub struct WindowRenderer {
    pub ui: UiPass,
    /// The latest complete picture, which is shown until there is another.
    shown: Option<Image>,
    /// What a frame draws into. It may turn out to lack a pipeline only when it is half recorded.
    next: Option<Image>,
    /// False for a frame that goes without its scene, which is still loading.
    has_scene: bool,
}

impl WindowRenderer {
    /// All that comes before the window's image is acquired. A scene that is too large fails here.
    pub fn prepare(
        &mut self,
        renderer: &mut SceneRenderer,
        frame: &Frame,
        scene: &Scene,
        options: &RenderOptions,
        ui: &UiFrame,
    ) -> Result<()> {
        self.ui.upload_textures(&renderer.uploader)?;
        self.has_scene = renderer.preload(scene)?;
        if !self.has_scene {
            return Ok(());
        }
        let size = (ui.scene_area.size.as_vec2() * ui.render_scale).round().as_uvec2().max(UVec2::ONE);
        renderer.prepare(frame, scene, options, size, Output::Window)?;
        if self.next.as_ref().is_none_or(|image| image.size != size) {
            self.next = Some(Image::target(renderer.uploader.device(), size, PICTURE_FORMAT)?);
        }
        Ok(())
    }

    /// Records the frame that was prepared. `target` is drawn to even if the scene fails.
    pub fn record(
        &mut self,
        renderer: &mut SceneRenderer,
        frame: &Frame,
        scene: &Scene,
        options: &RenderOptions,
        ui: &UiFrame,
        target: &Image,
    ) -> Result<()> {
        let next = self.next.as_ref().filter(|_| self.has_scene);
        let recorded = next.map(|picture| renderer.record(frame, scene, options, picture)).transpose();
        let had_all_pipelines = renderer.end_scene(frame);
        if had_all_pipelines && matches!(recorded, Ok(Some(()))) {
            std::mem::swap(&mut self.shown, &mut self.next);
        }

        // During a resize, the image can be of another size than the interface was laid out for.
        let corner = ui.scene_area.corner.min(target.size - 1);
        let area = Area { corner, size: ui.scene_area.size.clamp(UVec2::ONE, target.size - corner) };
        self.show_picture(renderer, &frame.commands, target, area)?;
        self.ui.record(renderer, frame, ui, target)?;
        frame.mark("interface");
        recorded.map(drop)
    }

    /// Clears `target`, and stretches the picture over `area` of it.
    fn show_picture(&self, renderer: &SceneRenderer, commands: &Commands, target: &Image, area: Area) -> Result<()> {
        let SceneRenderer { pipelines, statics, .. } = renderer;
        self.shown.iter().for_each(|picture| commands.transition(picture, Access::Read));
        commands.pass(&[Attachment::Clear(target)], None, || {
            let Some(picture) = &self.shown else { return Ok(()) };
            let sampler = if picture.size == area.size { &statics.nearest_sampler } else { &statics.linear_sampler };
            commands.viewport(area);
            pipelines.graphics(commands, PipelineDesc::new(Shader::Fullscreen, Shader::Copy, target.format))?;
            commands.bind(&pipelines.layout, [(SLOT_IMAGES, Resource::Image(picture, sampler))]);
            commands.draw(0..3, 0..1);
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use ash::vk::BufferUsageFlags;
    use egui::{Color32, Pos2, Rect, vec2};
    use image::{RgbaImage, imageops};

    use super::*;
    use crate::gpu::test_device::with_gpu;
    use crate::gpu::{Buffer, Frames, Gpu, Memory};
    use crate::render::Renderer;
    use crate::render::test_scene::crowd;

    const WINDOW: UVec2 = UVec2::new(192, 128);
    const SCENE_AREA: Area = Area { corner: UVec2::new(32, 0), size: UVec2::new(160, 128) };

    /// With a white line one pixel wide at the left of the scene.
    fn interface(render_scale: f32) -> UiFrame {
        let mut ui = UiFrame {
            primitives: Vec::new(),
            textures: Default::default(),
            pixels_per_point: 1.0,
            scene_area: SCENE_AREA,
            render_scale,
        };
        let white = egui::ColorImage::filled([1, 1], Color32::WHITE);
        ui.textures.push(Default::default(), egui::epaint::ImageDelta::full(white, Default::default()));
        let mut mesh = egui::Mesh::default();
        mesh.add_colored_rect(Rect::from_min_size(Pos2::new(33.0, 0.0), vec2(1.0, 128.0)), Color32::WHITE);
        let primitive = egui::epaint::Primitive::Mesh(mesh);
        ui.primitives.push(egui::ClippedPrimitive { clip_rect: Rect::EVERYTHING, primitive });
        ui
    }

    /// The part of the window that shows the scene.
    fn draw_window(gpu: &Gpu, scene: &Scene, options: &RenderOptions, mut ui: UiFrame) -> Result<RgbaImage> {
        let device = gpu.device();
        let (mut frames, mut renderer) = (Frames::new(device)?, SceneRenderer::new(device)?);
        let target = Image::target(device, WINDOW, PICTURE_FORMAT)?;
        let bytes = u64::from(WINDOW.element_product()) * 4;
        let pixels = Buffer::new(device, bytes, BufferUsageFlags::empty(), Memory::Download)?;

        let (mut window, frame) = (WindowRenderer::default(), frames.begin()?);
        window.ui.update_textures(&mut ui.textures);
        renderer.begin_frame(true)?;
        window.prepare(&mut renderer, frame, scene, options, &ui)?;
        window.record(&mut renderer, frame, scene, options, &ui, &target)?;
        frame.commands.download(&target, &pixels)?;
        frame.commands.submit()?;
        frames.finish()?;
        let whole = RgbaImage::from_raw(WINDOW.x, WINDOW.y, pixels.bytes().into()).unwrap();
        let Area { corner, size } = SCENE_AREA;
        Ok(imageops::crop_imm(&whole, corner.x, corner.y, size.x, size.y).to_image())
    }

    #[test]
    fn the_scene_is_drawn_at_its_scale_and_enlarged_linearly_under_a_sharp_interface() {
        let (scene, options) = (crowd(1), RenderOptions { occlusion: false, ..RenderOptions::default() });
        with_gpu(None, |gpu| {
            let mut renderer = Renderer::new(gpu).unwrap();
            // Both filters round to 8 bits, and a device's weights may have no more than that.
            for (scale, size, tolerance) in [(1.0, [160, 128], 0), (0.75, [120, 96], 2), (0.5, [80, 64], 2)] {
                let small = renderer.picture(&scene, &options, size.into()).unwrap();
                let small = RgbaImage::from_raw(small.width, small.height, small.rgba).unwrap();
                let mut expected = imageops::resize(&small, 160, 128, imageops::FilterType::Triangle);
                (0..128).for_each(|y| expected.put_pixel(1, y, image::Rgba([255; 4])));

                let shown = draw_window(gpu, &scene, &options, interface(scale)).unwrap();
                let error = shown.iter().zip(expected.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
                assert!(error <= tolerance, "off by {error} at a scale of {scale}");
            }
        });
    }
}
