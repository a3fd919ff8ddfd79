//! The embedded shaders, and pipelines made of them on first use.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ash::vk;

use super::shader_interface::slots;
use super::workers::{Task, Workers};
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
    Copy = "copy.frag",
    Deform = "deform.comp",
    EdgeFilter = "edge_filter.frag",
    Fullscreen = "fullscreen.vert",
    Gbuffer = "gbuffer.frag",
    GbufferExtended = "gbuffer_extended.frag",
    GbufferProxy = "gbuffer_proxy.frag",
    JointsVertex = "joints.vert",
    JointsFragment = "joints.frag",
    Lighting = "lighting.frag",
    Occlusion = "occlusion.frag",
    OcclusionBlur = "occlusion_blur.frag",
    Peel = "peel.frag",
    Pose = "pose.comp",
    ProxyVertex = "proxy.vert",
    Resolve = "resolve.frag",
    Shadow = "shadow.vert",
    ShadowCutoutVertex = "shadow_cutout.vert",
    ShadowCutoutFragment = "shadow_cutout.frag",
    Skinned = "skinned.vert",
    SortDraws = "sort_draws.comp",
    Transparent = "transparent.frag",
    TransparentDistant = "transparent_distant.frag",
    TransparentProxy = "transparent_proxy.frag",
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Graphics(PipelineDesc),
    Compute(Shader, Constants),
}

impl Key {
    fn compile(self, device: &Arc<Device>, layout: &Layout) -> Result<Pipeline> {
        let code = |shader: Shader| shader.code(device.tables);
        match self {
            Self::Graphics(desc) => Pipeline::graphics(device, layout, &desc, code),
            Self::Compute(shader, constants) => Pipeline::compute(device, layout, code(shader), constants),
        }
    }
}

pub struct Pipelines {
    cache: RefCell<HashMap<Key, Pipeline>>,
    /// What the current frame has found missing. None while a missing pipeline is compiled on the spot.
    missing: RefCell<Option<HashSet<Key>>>,
    compiling: HashMap<Key, Option<Task<Result<Pipeline>>>>,
    pub layout: Arc<Layout>,
    device: Arc<Device>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            cache: RefCell::default(),
            missing: RefCell::default(),
            compiling: HashMap::new(),
            layout: Arc::new(Layout::new(device, &slots())?),
            device: device.clone(),
        })
    }

    /// Takes in those that have been compiled. If the frame does not wait, its commands draw nothing from the first
    /// missing pipeline until [`end_scene`](Self::end_scene).
    pub fn begin_scene(&mut self, workers: &Workers) -> Result<()> {
        *self.missing.get_mut() = (!workers.waits()).then(HashSet::new);
        let finished: Vec<_> =
            self.compiling.iter_mut().filter_map(|(key, task)| Some((*key, workers.take(task)?))).collect();
        self.compiling.retain(|_, task| task.is_some());
        for (key, pipeline) in finished {
            self.cache.get_mut().insert(key, pipeline?);
        }
        Ok(())
    }

    /// Starts to compile those that were missing. True if there were none, so that the scene was drawn whole.
    pub fn end_scene(&mut self, workers: &Workers, commands: &Commands) -> bool {
        commands.skip_draws(false);
        let missing = self.missing.take().unwrap_or_default();
        for &key in &missing {
            if let Entry::Vacant(entry) = self.compiling.entry(key) {
                let (device, layout) = (self.device.clone(), self.layout.clone());
                entry.insert(Some(workers.start_urgent(move || key.compile(&device, &layout))));
                workers.mark_pending();
            }
        }
        missing.is_empty()
    }

    pub fn graphics(&self, commands: &Commands, desc: PipelineDesc) -> Result<()> {
        self.bind(commands, Key::Graphics(desc))
    }

    pub fn compute(&self, commands: &Commands, shader: Shader, constants: Constants) -> Result<()> {
        self.bind(commands, Key::Compute(shader, constants))
    }

    fn bind(&self, commands: &Commands, key: Key) -> Result<()> {
        match (self.cache.borrow_mut().entry(key), self.missing.borrow_mut().as_mut()) {
            (Entry::Occupied(known), _) => commands.bind_pipeline(known.get()),
            (Entry::Vacant(entry), None) => {
                commands.bind_pipeline(entry.insert(key.compile(&self.device, &self.layout)?))
            }
            (Entry::Vacant(_), Some(missing)) => {
                missing.insert(key);
                commands.skip_draws(true);
            }
        }
        Ok(())
    }
}

impl Drop for Pipelines {
    /// The device must not outlive its owner in a task.
    fn drop(&mut self) {
        self.compiling.drain().filter_map(|(_, task)| task).for_each(Task::discard);
    }
}
