//! What all passes of one frame share: the camera, the ground and the lights.

use std::sync::Arc;

use ash::vk;
use glam::{UVec2, Vec2, Vec3};

use super::options::RenderOptions;
use super::plan::FramePlan;
use super::shader_interface::{Globals, SLOT_GLOBALS, SLOT_LIGHTS};
use crate::gpu::{Buffer, Commands, Device, Layout, Memory, Resource, Result, Table};
use crate::scene::Scene;

/// One frame's copy.
pub struct FrameGlobals {
    uniforms: Buffer,
    lights: Option<Table>,
}

impl FrameGlobals {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            uniforms: Buffer::with(device, &[Globals::default()], vk::BufferUsageFlags::UNIFORM_BUFFER)?,
            lights: None,
        })
    }

    pub fn write(
        &mut self,
        device: &Arc<Device>,
        scene: &Scene,
        plan: &FramePlan,
        options: &RenderOptions,
        size: UVec2,
    ) -> Result<()> {
        let lights = &plan.lights;
        Table::reserve(&mut self.lights, device, lights.texels.len(), Memory::Upload, "the lights")?
            .buffer
            .write(&lights.texels);

        let (camera, axes) = (&scene.camera, scene.camera.axes());
        let ground = scene.ground.filter(|_| options.background);
        let depths = plan.bounds.corners().map(|corner| (camera.eye - corner).dot(axes.z_axis));
        self.uniforms.write(&[Globals {
            clip_from_world: plan.clip_from_world,
            shadow_from_world: plan.shadow.map(|shadow| shadow.shadow_from_world).unwrap_or_default(),
            eye: camera.eye,
            near: camera.near(),
            forward: -axes.z_axis,
            pixel_size: 2.0 * camera.tan_half_fov() / size.y as f32,
            right: axes.x_axis * camera.tan_half_fov() * size.x as f32 / size.y as f32,
            shadow_texel: plan.shadow_texel_size(),
            down: -axes.y_axis * camera.tan_half_fov(),
            background_alpha: options.background.into(),
            to_sun: scene.lighting.to_sun.normalize_or(Vec3::Y),
            ambient: scene.lighting.ambient,
            sun_color: scene.lighting.sun_color,
            grid_step: ground.and_then(|ground| ground.grid).unwrap_or(0.0),
            ground_centre: ground.map_or(Vec3::ZERO, |ground| ground.centre),
            ground_radius: ground.map_or(0.0, |ground| ground.radius),
            light_grid_corner: lights.corner,
            cells_per_metre: lights.cells_per_metre,
            cell_counts: lights.counts,
            first_cell: lights.first_cell,
            depth_range: Vec2::new(
                depths.into_iter().fold(f32::INFINITY, f32::min).max(0.0),
                depths.into_iter().fold(0.0, f32::max),
            ),
            padding: Vec2::ZERO,
        }]);
        Ok(())
    }

    pub fn bind(&self, commands: &Commands, layout: &Layout) {
        commands.bind(layout, [(SLOT_GLOBALS, Resource::Uniform(&self.uniforms, 0, self.uniforms.size()))]);
        if let Some(lights) = &self.lights {
            commands.bind(layout, [(SLOT_LIGHTS, Resource::Table(lights))]);
        }
    }
}
