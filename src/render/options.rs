//! How a scene is drawn.

use crate::animation::NodeId;

/// Which picture to make of the G-buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// Lit.
    #[default]
    Shaded,
    /// The base colour.
    Albedo,
    /// World-space normals, with 0.5 for zero.
    Normal,
    /// White at the near side of the scene, and dark at the far side.
    Depth,
}

/// How light is brought into the display's range. Unlit materials and plain backgrounds show as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToneMap {
    /// Khronos PBR Neutral, under which base colours show as authored.
    #[default]
    Neutral,
    /// Stephen Hill's fit of ACES, as Khronos's comparison of renderers applies it.
    Aces,
}

/// How edges are smoothed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Antialiasing {
    /// Four samples of everything for each pixel: the best picture, at up to four times the cost.
    #[default]
    Supersampling,
    /// One sample, and a filter that blends along the edges that it finds. For a picture that moves.
    EdgeFilter,
}

/// Where vertices are deformed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// In the vertex shader.
    #[default]
    Gpu,
    /// On all cores, and then uploaded.
    Cpu,
}

/// Where clips are sampled and bone transforms worked out. A crowd that the GPU poses, it also culls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Posing {
    /// On a real GPU for a large crowd, and else on the CPU.
    #[default]
    Auto,
    /// On all cores.
    Cpu,
    /// In a compute pass. Cages and the CPU back end need the pose on the CPU, and are posed there.
    Gpu,
}

/// Whether the skin shows its weights in place of its material.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Weights {
    /// It does not.
    #[default]
    Hidden,
    /// Each joint has a colour.
    All,
    /// A heat map of the joint with this name.
    Joint(String),
    /// A heat map of the selected joint; with none, as [`All`](Self::All).
    Selected,
}

/// A joint of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    /// An index into the scene's actors.
    pub actor: usize,
    /// An index into that actor's instances.
    pub instance: usize,
    /// The joint.
    pub node: NodeId,
}

/// The switches of a [`Renderer`](super::Renderer). Start from the default, and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RenderOptions {
    /// Which picture to make.
    pub view: View,
    /// Whether joints and bones show through the skin. A model without meshes always shows them.
    pub joints: bool,
    /// The joint that stands out in the overlay.
    pub selection: Option<Selection>,
    /// Whether the skin shows its weights.
    pub weights: Weights,
    /// Whether the sun casts shadows.
    pub shadows: bool,
    /// Whether surfaces block the environment's light from those near them.
    pub occlusion: bool,
    /// Whether the edges of triangles show.
    pub wireframe: bool,
    /// How light is brought into the display's range.
    pub tone_map: ToneMap,
    /// In stops: each doubles the light.
    pub exposure: f32,
    /// Whether edges are smoothed.
    pub antialias: bool,
    /// How, if they are.
    pub antialiasing: Antialiasing,
    /// Whether distant instances get fewer triangles.
    pub level_of_detail: bool,
    /// Whether instances that cannot be seen are passed over.
    pub culling: bool,
    /// Without it there is no ground either, and what no model covers is transparent.
    pub background: bool,
    /// Where vertices are deformed.
    pub backend: Backend,
    /// Where instances are posed.
    pub posing: Posing,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            view: View::Shaded,
            joints: false,
            selection: None,
            weights: Weights::Hidden,
            shadows: true,
            occlusion: true,
            wireframe: false,
            tone_map: ToneMap::Neutral,
            exposure: 0.0,
            antialias: true,
            antialiasing: Antialiasing::Supersampling,
            level_of_detail: true,
            culling: true,
            background: true,
            backend: Backend::Gpu,
            posing: Posing::Auto,
        }
    }
}
