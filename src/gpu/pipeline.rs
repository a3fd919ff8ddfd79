//! Graphics and compute pipelines, from short descriptions.

use std::io::Cursor;
use std::sync::Arc;

use ash::vk;

use super::owned::Owned;
use super::{DEPTH_FORMAT, Device, GpuError, Layout, Result};

/// How a pipeline uses the depth attachment. Depth is reversed: nearer is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    /// The pass has none.
    Absent,
    Test,
    /// Passes only behind what has been drawn. At the far plane, that is wherever anything has.
    TestBehind,
    Write,
    /// Writes, a little further away on slopes, so that a surface does not shadow itself.
    WriteBiased,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    Replace,
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    Premultiplied,
    Add,
}

/// The stride of the one vertex buffer, and the format and offset at each location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexLayout(pub usize, pub &'static [(vk::Format, usize)]);

/// Specialisation constants, by their ids.
pub type Constants = [u32; 3];

/// A pipeline that draws triangles. `Shader` is whatever names a shader's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GraphicsDesc<Shader> {
    pub vertex: Shader,
    pub fragment: Option<Shader>,
    pub constants: Constants,
    pub vertices: VertexLayout,
    /// The format of all colour attachments, and their number.
    pub colors: (vk::Format, usize),
    pub blend: Blend,
    pub depth: Depth,
    pub cull: vk::CullModeFlags,
    /// Draws only the edges, a little nearer than their faces. The device must have wireframes.
    pub wireframe: bool,
}

pub struct Pipeline {
    pub(super) raw: Owned<vk::Pipeline>,
    pub(super) bind_point: vk::PipelineBindPoint,
}

const CONSTANT_ENTRIES: [vk::SpecializationMapEntry; 3] = [
    vk::SpecializationMapEntry { constant_id: 0, offset: 0, size: 4 },
    vk::SpecializationMapEntry { constant_id: 1, offset: 4, size: 4 },
    vk::SpecializationMapEntry { constant_id: 2, offset: 8, size: 4 },
];

impl Pipeline {
    pub fn graphics<Shader: Copy>(
        device: &Arc<Device>,
        layout: &Layout,
        desc: &GraphicsDesc<Shader>,
        code: impl Fn(Shader) -> &'static [u8],
    ) -> Result<Self> {
        let vertex = module(device, code(desc.vertex))?;
        let fragment = desc.fragment.map(|shader| module(device, code(shader))).transpose()?;
        let constants = specialisation(&desc.constants);
        let mut stages = vec![stage(vk::ShaderStageFlags::VERTEX, &vertex, &constants)];
        stages.extend(fragment.iter().map(|module| stage(vk::ShaderStageFlags::FRAGMENT, module, &constants)));

        let VertexLayout(stride, fields) = desc.vertices;
        let buffers = [vk::VertexInputBindingDescription::default().stride(stride as u32)];
        let attributes: Vec<_> = (0..)
            .zip(fields)
            .map(|(location, &(format, offset))| vk::VertexInputAttributeDescription {
                location,
                binding: 0,
                format,
                offset: offset as u32,
            })
            .collect();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers[..fields.len().min(1)])
            .vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(desc.cull)
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .polygon_mode(if desc.wireframe { vk::PolygonMode::LINE } else { vk::PolygonMode::FILL })
            .depth_bias_enable(desc.wireframe || desc.depth == Depth::WriteBiased)
            .depth_bias_constant_factor(if desc.wireframe { 16.0 } else { 0.0 })
            .depth_bias_slope_factor(if desc.wireframe { 1.5 } else { -2.0 })
            .line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(desc.depth != Depth::Absent)
            .depth_write_enable(matches!(desc.depth, Depth::Write | Depth::WriteBiased))
            .depth_compare_op(if desc.depth == Depth::TestBehind {
                vk::CompareOp::LESS
            } else {
                vk::CompareOp::GREATER_OR_EQUAL
            });
        let (format, count) = desc.colors;
        let (colors, blends) = (vec![format; count], vec![desc.blend.state(); count]);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors)
            .depth_attachment_format(if desc.depth == Depth::Absent { vk::Format::UNDEFINED } else { DEPTH_FORMAT });

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .dynamic_state(&dynamic)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(*layout.raw)
            .push_next(&mut formats);
        // SAFETY: all that `info` points to outlives the call.
        let made = unsafe { device.raw.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        let raw = Owned::new(device, made.map_err(|(_, error)| error)?[0]);
        Ok(Self { raw, bind_point: vk::PipelineBindPoint::GRAPHICS })
    }

    pub fn compute(device: &Arc<Device>, layout: &Layout, code: &[u8], constants: Constants) -> Result<Self> {
        let (module, constants) = (module(device, code)?, specialisation(&constants));
        let stage = stage(vk::ShaderStageFlags::COMPUTE, &module, &constants);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(*layout.raw);
        // SAFETY: all that `info` points to outlives the call.
        let made = unsafe { device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let raw = Owned::new(device, made.map_err(|(_, error)| error)?[0]);
        Ok(Self { raw, bind_point: vk::PipelineBindPoint::COMPUTE })
    }
}

impl Blend {
    fn state(self) -> vk::PipelineColorBlendAttachmentState {
        let kept = if self == Self::Add { vk::BlendFactor::ONE } else { vk::BlendFactor::ONE_MINUS_SRC_ALPHA };
        vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(self != Self::Replace)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(kept)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(kept)
    }
}

fn module(device: &Arc<Device>, code: &[u8]) -> Result<Owned<vk::ShaderModule>> {
    let words = ash::util::read_spv(&mut Cursor::new(code)).map_err(|error| GpuError::Other(error.to_string()))?;
    // SAFETY: the code is what shaderc made of the project's own shaders.
    Ok(Owned::new(device, unsafe {
        device.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?
    }))
}

fn specialisation(constants: &Constants) -> vk::SpecializationInfo<'_> {
    vk::SpecializationInfo::default().map_entries(&CONSTANT_ENTRIES).data(bytemuck::cast_slice(constants))
}

fn stage<'a>(
    kind: vk::ShaderStageFlags,
    module: &vk::ShaderModule,
    constants: &'a vk::SpecializationInfo,
) -> vk::PipelineShaderStageCreateInfo<'a> {
    vk::PipelineShaderStageCreateInfo::default()
        .stage(kind)
        .module(*module)
        .name(c"main")
        .specialization_info(constants)
}
