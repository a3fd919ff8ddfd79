//! The embedded shaders, and pipelines made of them on first use.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use ash::vk;

use super::shader_interface::slots;
use crate::gpu::{
    Blend, Commands, Constants, Depth, Device, GraphicsDesc, Layout, Pipeline, Result, TableAccess, VertexLayout,
};

macro_rules! shaders {
    ($($name:ident = $file:literal),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(not(feature = "window"), allow(dead_code))]
        pub enum Shader { $($name),* }

        impl Shader {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn code(self, tables: TableAccess) -> &'static [u8] {
                match (self, tables) {$(
                    (Self::$name, TableAccess::Storage) => include_bytes!(concat!(env!("OUT_DIR"), "/", $file, ".STORAGE.spv")),
                    (Self::$name, TableAccess::Texel) => include_bytes!(concat!(env!("OUT_DIR"), "/", $file, ".TEXEL.spv")),
                )*}
            }
        }
    };
}

shaders! {
    BehindGlass = "behind_glass.frag",
    Composite = "composite.frag",
    Cull = "cull.comp",
    Deform = "deform.comp",
    EdgeFilter = "edge_filter.frag",
    Fullscreen = "fullscreen.vert",
    Gbuffer = "gbuffer.frag",
    GbufferExtended = "gbuffer_extended.frag",
    JointsVertex = "joints.vert",
    JointsFragment = "joints.frag",
    Lighting = "lighting.frag",
    Occlusion = "occlusion.frag",
    OcclusionBlur = "occlusion_blur.frag",
    Peel = "peel.frag",
    Pose = "pose.comp",
    ProxyVertex = "proxy.vert",
    ProxyFragment = "proxy.frag",
    Resolve = "resolve.frag",
    Shadow = "shadow.vert",
    ShadowCutoutVertex = "shadow_cutout.vert",
    ShadowCutoutFragment = "shadow_cutout.frag",
    Skinned = "skinned.vert",
    SortDraws = "sort_draws.comp",
    Transparent = "transparent.frag",
    TransparentDistant = "transparent_distant.frag",
    UiVertex = "ui.vert",
    UiFragment = "ui.frag",
    Wireframe = "wireframe.frag",
}

pub type PipelineDesc = GraphicsDesc<Shader>;

impl PipelineDesc {
    /// Draws into one colour attachment, with no vertex buffer, depth or blending.
    pub fn new(vertex: Shader, fragment: Shader, color: vk::Format) -> Self {
        Self {
            vertex,
            fragment: Some(fragment),
            constants: [0; 3],
            vertices: VertexLayout::default(),
            colors: (color, 1),
            blend: Blend::Replace,
            depth: Depth::Absent,
            cull: vk::CullModeFlags::NONE,
            wireframe: false,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Graphics(PipelineDesc),
    Compute(Shader, Constants),
}

pub struct Pipelines {
    cache: RefCell<HashMap<Key, Pipeline>>,
    pub layout: Layout,
    device: Arc<Device>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self { cache: RefCell::default(), layout: Layout::new(device, &slots())?, device: device.clone() })
    }

    pub fn graphics(&self, commands: &Commands, desc: PipelineDesc) -> Result<()> {
        self.bind(commands, Key::Graphics(desc))
    }

    pub fn compute(&self, commands: &Commands, shader: Shader, constants: Constants) -> Result<()> {
        self.bind(commands, Key::Compute(shader, constants))
    }

    fn bind(&self, commands: &Commands, key: Key) -> Result<()> {
        let code = |shader: Shader| shader.code(self.device.tables);
        match self.cache.borrow_mut().entry(key) {
            Entry::Occupied(known) => commands.bind_pipeline(known.get()),
            Entry::Vacant(entry) => {
                let pipeline = match entry.key() {
                    Key::Graphics(desc) => Pipeline::graphics(&self.device, &self.layout, desc, code)?,
                    Key::Compute(shader, constants) => {
                        Pipeline::compute(&self.device, &self.layout, code(*shader), *constants)?
                    }
                };
                commands.bind_pipeline(entry.insert(pipeline));
            }
        }
        Ok(())
    }
}
