//! What all passes of one frame share: the camera, the ground and the lights.

use std::f32::consts::TAU;
use std::sync::Arc;

use ash::vk;
use glam::{Vec2, Vec3, Vec4};

use super::options::{RenderOptions, View};
use super::plan::FramePlan;
use super::shader_interface::{Globals, MAX_CASCADES, SLOT_GLOBALS, SLOT_LIGHTS};
use super::targets::Targets;
use crate::gpu::{Buffer, Commands, Device, Layout, Memory, Resource, Result, Table};
use crate::scene::{Background, Scene};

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
        targets: &Targets,
    ) -> Result<()> {
        let size = targets.desc.picture;
        let lights = &plan.lights;
        Table::reserve(&mut self.lights, device, lights.texels.len(), Memory::Upload, "the lights")?
            .buffer
            .write(&lights.texels);

        let (view, lighting) = (&plan.view, &scene.lighting);
        let (aspect, tan_half_fov) = (size.x as f32 / size.y as f32, scene.camera.tan_half_fov());
        let ground = scene.ground.filter(|_| options.background && options.view == View::Shaded);
        let mut cascades = [Vec4::ZERO; MAX_CASCADES as usize];
        for (packed, cascade) in cascades.iter_mut().zip(&plan.shadows.cascades) {
            *packed = cascade.centre.extend(cascade.half_width.recip()).extend(cascade.texel_size());
        }
        self.uniforms.write(&[Globals {
            clip_from_world: view.clip_from_world(aspect),
            sun_from_world: plan.shadows.sun_from_world.into(),
            cascades,
            eye: view.eye,
            near: scene.camera.near(),
            forward: -view.axes.z_axis,
            far: view.far.unwrap_or(0.0),
            right: view.axes.x_axis,
            pixel_size: 2.0 * tan_half_fov / size.y as f32,
            down: -view.axes.y_axis,
            half_size: Vec2::new(aspect, 1.0) * tan_half_fov,
            spread: view.spread,
            background_alpha: options.background.into(),
            to_sun: lighting.to_sun.normalize_or(Vec3::Y),
            ambient: lighting.ambient,
            sun_color: lighting.sun_color,
            grid_step: ground.and_then(|ground| ground.grid).unwrap_or(0.0),
            ground_centre: ground.map_or(Vec3::ZERO, |ground| ground.centre),
            ground_radius: ground.map_or(0.0, |ground| ground.radius),
            light_grid_corner: lights.corner,
            cells_per_metre: lights.cells_per_metre,
            cell_counts: lights.counts,
            exposure: options.exposure.exp2(),
            background_color: if let Background::Color(color) = scene.background { color } else { Vec3::ZERO },
            environment_turns: lighting.environment_rotation / TAU,
            depth_range: view.depth_range(plan.bounds).into(),
            model_size: plan.model_size,
            shadow_depth: plan.shadows.depth,
            gbuffer_size: targets.gbuffer.size.as_vec2(),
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
