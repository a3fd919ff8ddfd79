//! The traits that each public type has, auto traits included. It only needs to compile.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use bytemuck::Pod;
use rigview::animation::Keyable;
use rigview::{animation, check, export, glam, import, math, model, scene, skinning};
#[cfg(feature = "vulkan")]
use rigview::{gpu, render};
use serde::Serialize;
use serde::de::DeserializeOwned;

trait AutoTraits: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AutoTraits for T {}

macro_rules! implements {
    ($($type:ty: $($bound:path),+;)*) => {$(
        const _: fn() = || {
            fn check<T: ?Sized $(+ $bound)+>() {}
            check::<$type>();
        };
    )*};
}

implements! {
    f32: Keyable;
    glam::Vec2: Keyable;
    glam::Vec3: Keyable;
    glam::Vec4: Keyable;
    glam::Quat: Keyable;
    dyn import::Reader: Send, Sync;
    import::ReadError: Send, Sync;
    skinning::Progress<'static>: Copy, Send, Sync;
}

implements! {
    animation::Clip: Clone, Debug, Default, PartialEq, AutoTraits;
    animation::Controller<f32>: Clone, Debug, PartialEq, AutoTraits;
    animation::Fade: Clone, Copy, Debug, PartialEq, AutoTraits;
    animation::HierarchyError: Clone, Debug, PartialEq, Eq, Display, Error, AutoTraits;
    animation::Interpolation: Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned, AutoTraits;
    animation::JointMask: Clone, Debug, Default, PartialEq, AutoTraits;
    animation::Key<f32>: Clone, Copy, Debug, PartialEq, AutoTraits;
    animation::MorphTrack: Clone, Debug, PartialEq, AutoTraits;
    animation::Node: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    animation::NodeId: Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, AutoTraits;
    animation::NodeTracks: Clone, Debug, PartialEq, AutoTraits;
    animation::Player: Clone, Copy, Debug, Default, PartialEq, AutoTraits;
    animation::Pose: Clone, Debug, Default, PartialEq, AutoTraits;
    animation::Skeleton: Clone, Debug, Default, AutoTraits;
    animation::Track<f32>: Clone, Debug, Default, PartialEq, AutoTraits;
    animation::Wrap: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits;
}

implements! {
    check::Budget: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits;
    check::FileReport: Clone, Debug, PartialEq, AutoTraits;
    check::Report: Clone, Debug, Default, PartialEq, Display, Serialize, AutoTraits;
}

implements! {
    export::Cause: Debug, Display, Error, Send, Sync, Unpin;
    export::ExportError: Debug, Display, Error, Send, Sync, Unpin;
    export::Film: Send, Sync, Unpin;
    export::GlbOptions: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits;
    export::GlbReport: Clone, Debug, Default, PartialEq, AutoTraits;
}

#[cfg(feature = "vulkan")]
implements! {
    gpu::Gpu: AutoTraits;
    gpu::GpuError: Clone, Debug, PartialEq, Eq, Display, Error, AutoTraits;
    gpu::GpuOptions: Clone, Debug, Default, AutoTraits;
    gpu::TableAccess: Clone, Copy, Debug, PartialEq, Eq, AutoTraits;
}

implements! {
    import::Cause: Debug, Display, Error, Send, Sync, Unpin;
    import::ImportError: Debug, Display, Error, Send, Sync, Unpin;
    import::Importer: Clone, Default, Send, Sync, Unpin;
    import::Loaded: Clone, Debug, AutoTraits;
    import::Source<'static>: Unpin, UnwindSafe;
}

implements! {
    math::Bounds: Clone, Copy, Debug, Default, PartialEq, AutoTraits;
    math::DualQuat: Clone, Copy, Debug, PartialEq, AutoTraits;
    math::Simd: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits;
    math::Transform: Clone, Copy, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
}

implements! {
    model::AlphaMode: Clone, Copy, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::Code: Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, DeserializeOwned, AutoTraits;
    model::Finding: Clone, Debug, PartialEq, Display, Serialize, DeserializeOwned, AutoTraits;
    model::Image: Clone, Debug, PartialEq, Eq, Serialize, DeserializeOwned, AutoTraits;
    model::Influence: Clone, Copy, Debug, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::Influences: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::JointHandle: Clone, Copy, Debug, PartialEq, Eq, AutoTraits;
    model::Material: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::Mesh: Clone, Debug, PartialEq, AutoTraits;
    model::Model: Clone, Debug, AutoTraits;
    model::ModelBuilder: Clone, Debug, Default, AutoTraits;
    model::ModelError: Clone, Debug, PartialEq, Display, Error, AutoTraits;
    model::MorphTarget: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::Place: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::Severity: Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, DeserializeOwned, AutoTraits;
    model::Slot: Clone, Copy, Debug, PartialEq, AutoTraits;
    model::Texture: Clone, Copy, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::TextureWrap: Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, DeserializeOwned, AutoTraits;
    model::Vertices: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::Binding: Clone, Copy, Debug, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::Channel: Clone, Debug, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::ImageData: Clone, Debug, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::Plane: Clone, Copy, Debug, PartialEq, Eq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::PlaneSource: Clone, Copy, Debug, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::RawClip: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::RawImage: Clone, Debug, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::RawMesh: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::RawModel: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::RawMorph: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
    model::raw::RawTrack<f32>: Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, AutoTraits;
}

#[cfg(feature = "vulkan")]
implements! {
    render::Backend: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits;
    render::FrameStats: Clone, Debug, Default, AutoTraits;
    render::Posing: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits;
    render::RenderOptions: Clone, Debug, Default, PartialEq, AutoTraits;
    render::Renderer: Send, Unpin, UnwindSafe;
    render::Selection: Clone, Copy, Debug, PartialEq, Eq, AutoTraits;
    render::View: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits;
    render::Weights: Clone, Debug, Default, PartialEq, Eq, AutoTraits;
}

implements! {
    scene::Actor: AutoTraits;
    scene::Camera: Clone, Copy, Debug, Default, PartialEq, AutoTraits;
    scene::Ground: Clone, Copy, Debug, PartialEq, AutoTraits;
    scene::Lighting: Clone, Debug, Default, PartialEq, AutoTraits;
    scene::PointLight: Clone, Copy, Debug, PartialEq, AutoTraits;
    scene::Scene: Default, AutoTraits;
}

implements! {
    skinning::BakedRig: Debug, AutoTraits;
    skinning::Cage: Debug, AutoTraits;
    skinning::CageError: Clone, Debug, PartialEq, Display, Error, AutoTraits;
    skinning::DeformedVertex: Clone, Copy, Debug, Default, PartialEq, Pod, AutoTraits;
    skinning::Deformer: Clone, Debug, AutoTraits;
    skinning::Instance: Clone, Copy, Debug, Default, PartialEq, AutoTraits;
    skinning::Method: Clone, Copy, Debug, Default, PartialEq, Eq, Hash, AutoTraits;
    skinning::Palette: Clone, Debug, Default, PartialEq, AutoTraits;
    skinning::Poser: Clone, Debug, Default, AutoTraits;
}
