//! The latest complete picture of the scene, which the window shows until there is another.

use std::sync::Arc;

use glam::UVec2;

use super::pipelines::{PipelineDesc, Shader};
use super::scene_renderer::SceneRenderer;
use super::shader_interface::SLOT_IMAGES;
use super::targets::PICTURE_FORMAT;
use crate::gpu::{Access, Area, Attachment, Commands, Device, Image, Resource, Result};

#[derive(Default)]
pub struct WindowPicture {
    shown: Option<Image>,
    /// What a frame draws into. It may turn out to lack a pipeline only when it is half recorded.
    next: Option<Image>,
}

impl WindowPicture {
    /// Gives the next picture an image of this size.
    pub fn reserve(&mut self, device: &Arc<Device>, size: UVec2) -> Result<()> {
        if self.next.as_ref().is_none_or(|image| image.size != size) {
            self.next = Some(Image::target(device, size, PICTURE_FORMAT)?);
        }
        Ok(())
    }

    pub fn next(&self) -> Option<&Image> {
        self.next.as_ref()
    }

    /// For when the next picture is complete.
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.shown, &mut self.next);
    }

    /// Clears `target`, and stretches the picture over `area` of it.
    pub fn show(&self, renderer: &SceneRenderer, commands: &Commands, target: &Image, area: Area) -> Result<()> {
        let SceneRenderer { pipelines, statics, .. } = renderer;
        self.shown.iter().for_each(|picture| commands.transition(picture, Access::Read));
        commands.pass(&[Attachment::Clear(target)], None, || {
            let Some(picture) = &self.shown else { return Ok(()) };
            commands.viewport(area);
            pipelines.graphics(commands, PipelineDesc::new(Shader::Fullscreen, Shader::Copy, target.format))?;
            commands.bind(&pipelines.layout, [(SLOT_IMAGES, Resource::Image(picture, &statics.nearest_sampler))]);
            commands.draw(0..3, 0..1);
            Ok(())
        })
    }
}
