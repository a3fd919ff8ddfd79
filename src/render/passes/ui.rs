//! Draws egui's meshes over the picture.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem::offset_of;

use ash::vk::{BufferUsageFlags, Format};
use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, ColorImage, ImageData, TextureId, TexturesDelta};
use glam::{UVec2, Vec2};

use crate::gpu::{
    Area, Attachment, Blend, Buffer, FRAMES_IN_FLIGHT, Frame, Image, Resource, Result, Uploader, VertexLayout,
};
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::scene_renderer::SceneRenderer;
use crate::render::shader_interface::{SLOT_IMAGES, UiConstants};

const VERTICES: VertexLayout = VertexLayout(
    size_of::<Vertex>(),
    &[
        (Format::R32G32_SFLOAT, offset_of!(Vertex, pos)),
        (Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
        (Format::R8G8B8A8_UNORM, offset_of!(Vertex, color)),
    ],
);

/// What the interface wants drawn.
pub(crate) struct UiFrame {
    pub primitives: Vec<ClippedPrimitive>,
    pub textures: TexturesDelta,
    pub pixels_per_point: f32,
    /// The part of the window that the panels leave to the scene.
    pub scene_area: Area,
    /// The scene is drawn at this share of that area's width and height, and then enlarged to fill it.
    pub render_scale: f32,
}

#[derive(Default)]
pub struct UiPass {
    /// Kept on the host, since egui sends only what changes.
    pixels: HashMap<TextureId, ColorImage>,
    /// Those of `pixels` that are on the device as they now are.
    textures: HashMap<TextureId, Image>,
    /// Each frame's vertices and indices.
    meshes: [Option<[Buffer; 2]>; FRAMES_IN_FLIGHT],
    /// What egui let go of in the last frame, which still drew with them.
    freed: Vec<TextureId>,
}

impl UiPass {
    /// Must see every frame's changes, also of a frame that is not shown.
    pub fn update_textures(&mut self, changes: &mut TexturesDelta) {
        let (set, free) = (std::mem::take(&mut changes.set), std::mem::take(&mut changes.free));
        for id in std::mem::replace(&mut self.freed, free.into_iter().collect()) {
            self.pixels.remove(&id);
            self.textures.remove(&id);
        }
        for (id, deltas) in set {
            self.textures.remove(&id);
            if let Some(pixels) = deltas.iter().fold(self.pixels.remove(&id), patched) {
                self.pixels.insert(id, pixels);
            }
        }
    }

    /// What fails to be uploaded is tried again in the next frame.
    pub fn upload_textures(&mut self, uploader: &Uploader) -> Result<()> {
        for (&id, pixels) in &self.pixels {
            if let Entry::Vacant(entry) = self.textures.entry(id) {
                let size = UVec2::from(pixels.resolution().map(|side| side as u32));
                entry.insert(uploader.texture(size, Format::R8G8B8A8_UNORM, pixels.as_raw())?);
            }
        }
        Ok(())
    }

    pub fn record(&mut self, renderer: &SceneRenderer, frame: &Frame, ui: &UiFrame, target: &Image) -> Result<()> {
        let (mut vertices, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        for ClippedPrimitive { clip_rect, primitive } in &ui.primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let pixel = |point: egui::Pos2| {
                (Vec2::new(point.x, point.y) * ui.pixels_per_point).round().as_uvec2().min(target.size)
            };
            let clip =
                Area { corner: pixel(clip_rect.min), size: pixel(clip_rect.max).saturating_sub(pixel(clip_rect.min)) };
            draws.push((clip, mesh.texture_id, indices.len() as u32..(indices.len() + mesh.indices.len()) as u32));
            indices.extend(mesh.indices.iter().map(|index| vertices.len() as u32 + index));
            vertices.extend_from_slice(&mesh.vertices);
        }
        if indices.is_empty() {
            return Ok(());
        }
        let (device, pipelines, commands) = (renderer.uploader.device(), &renderer.pipelines, &frame.commands);
        let [vertices, indices] = self.meshes[frame.index].insert([
            Buffer::with(device, &vertices, BufferUsageFlags::VERTEX_BUFFER)?,
            Buffer::with(device, &indices, BufferUsageFlags::INDEX_BUFFER)?,
        ]);
        commands.pass(&[Attachment::Keep(target)], None, || {
            let desc = PipelineDesc::new(Shader::UiVertex, Shader::UiFragment, target.format);
            pipelines.graphics(commands, PipelineDesc { vertices: VERTICES, blend: Blend::Premultiplied, ..desc })?;
            commands.push_constants(
                &pipelines.layout,
                &UiConstants { clip_from_points: 2.0 * ui.pixels_per_point / target.size.as_vec2() },
            );
            commands.bind_mesh(vertices, indices);
            for (clip, texture, indices) in draws {
                let Some(image) = self.textures.get(&texture) else { continue };
                commands
                    .bind(&pipelines.layout, [(SLOT_IMAGES, Resource::Image(image, &renderer.statics.linear_sampler))]);
                commands.scissor(clip);
                commands.draw_indexed(indices, 0..1);
            }
            Ok(())
        })
    }
}

fn patched(old: Option<ColorImage>, delta: &ImageDelta) -> Option<ColorImage> {
    let ImageData::Color(patch) = &delta.image;
    let Some([left, top]) = delta.pos else { return Some(ColorImage::clone(patch)) };
    let mut image = old?;
    for (row, pixels) in (top..).zip(patch.pixels().chunks(patch.width().max(1))) {
        let start = row * image.width() + left;
        image.pixels_mut()[start..][..pixels.len()].copy_from_slice(pixels);
    }
    Some(image)
}
