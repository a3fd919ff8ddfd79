//! What host and shaders agree on: constants, descriptor slots, and the layout of each block.

use std::mem::offset_of;

use ash::vk::Format;
use glam::{Mat4, UVec3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};

use crate::gpu::{SlotKind, VertexLayout};

include!(concat!(env!("OUT_DIR"), "/constants.rs"));

/// The one descriptor layout.
pub fn slots() -> Vec<(u32, SlotKind)> {
    let tables = [SLOT_BONES, SLOT_INFLUENCES, SLOT_MODEL, SLOT_PRECOMPUTED, SLOT_LIGHTS, SLOT_INPUT];
    let mut slots = vec![(SLOT_GLOBALS, SlotKind::Uniform), (SLOT_MATERIAL, SlotKind::Uniform)];
    slots.extend(tables.map(|slot| (slot, SlotKind::Table)));
    slots.extend([SLOT_OUTPUT, SLOT_SCRATCH].map(|slot| (slot, SlotKind::Output)));
    slots.extend((SLOT_SHADOW..SLOT_MAPS + MAX_MAPS).map(|slot| (slot, SlotKind::Image)));
    slots
}

/// As `shaders/octahedral.glsl` does. The lowest bit of each half is left 0, for flags.
pub fn pack_direction(direction: Vec3) -> u32 {
    let on_octahedron = direction / direction.abs().element_sum().max(f32::MIN_POSITIVE);
    let upper = on_octahedron.xy();
    let folded = (1.0 - upper.yx().abs()) * Vec2::select(upper.cmpge(Vec2::ZERO), Vec2::ONE, Vec2::NEG_ONE);
    let unfolded = if on_octahedron.z < 0.0 { folded } else { upper };
    bytemuck::cast(unfolded.to_array().map(|coordinate| (coordinate * 16383.0).round() as i16 * 2))
}

/// `feature` if it is wanted, and else none.
pub fn feature_if(wanted: bool, feature: u32) -> u32 {
    if wanted { feature } else { 0 }
}

/// `shaders/attributes.glsl` names the fields.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct PackedVertex {
    pub position: Vec3,
    /// The vertex's index among those of all the model's meshes.
    pub source: u32,
    pub normal: Vec3,
    pub dual_quaternion_weight: f32,
    pub uvs: [Vec2; 2],
    pub color: [u16; 4],
    /// Where the influences after the first four are.
    pub more_influences: u32,
    /// A packed direction, with the flags `TANGENT_MIRRORED` and `TANGENT_FACE_NORMAL`.
    pub tangent: u32,
}

pub const MESH_VERTICES: VertexLayout = VertexLayout(
    size_of::<PackedVertex>(),
    &[
        (Format::R32G32B32A32_UINT, offset_of!(PackedVertex, position)),
        (Format::R32G32B32A32_SFLOAT, offset_of!(PackedVertex, normal)),
        (Format::R32G32B32A32_SFLOAT, offset_of!(PackedVertex, uvs)),
        (Format::R16G16B16A16_UNORM, offset_of!(PackedVertex, color)),
        (Format::R32G32_UINT, offset_of!(PackedVertex, more_influences)),
    ],
);

/// Declares the host's side of shader blocks, and lists their offsets for the test below.
/// The shaders say what each field means.
macro_rules! blocks {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {
        $(
            #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub struct $name { $(pub $field: $kind),* }
        )*
        #[cfg(test)]
        const BLOCKS: &[(&str, &[(&str, usize)])] =
            &[$((stringify!($name), &[$((stringify!($field), offset_of!($name, $field))),*])),*];
    };
}

blocks! {
    Globals {
        clip_from_world: Mat4,
        sun_from_world: Mat4,
        cascades: [Vec4; MAX_CASCADES as usize],
        eye: Vec3,
        near: f32,
        forward: Vec3,
        far: f32,
        right: Vec3,
        pixel_size: f32,
        down: Vec3,
        background_alpha: f32,
        half_size: Vec2,
        spread: Vec2,
        to_sun: Vec3,
        ambient: f32,
        sun_color: Vec3,
        grid_step: f32,
        ground_centre: Vec3,
        ground_radius: f32,
        light_grid_corner: Vec3,
        cells_per_metre: f32,
        cell_counts: UVec3,
        exposure: f32,
        background_color: Vec3,
        environment_turns: f32,
        depth_range: Vec2,
        gbuffer_size: Vec2,
        model_size: f32,
        shadow_depth: f32,
        padding: Vec2,
    }
    MaterialConstants {
        base_color: Vec4,
        emissive: Vec3,
        cutoff: f32,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
        occlusion_strength: f32,
        reflectance: Vec3,
        specular: f32,
        sheen: Vec3,
        sheen_roughness: f32,
        clearcoat: f32,
        clearcoat_roughness: f32,
        clearcoat_normal_scale: f32,
        shadow_cutoff: f32,
        absorption: Vec3,
        thickness: f32,
        uv_rows: [[Vec4; 3]; MAP_KINDS as usize],
        transmission: f32,
        inverse_ior: f32,
        shading_shift: f32,
        shading_shift_scale: f32,
        rim_power: f32,
        rim_lift: f32,
        outline_metres: f32,
        outline_screen_share: f32,
        shade_color: Vec3,
        shading_toony: f32,
        matcap_color: Vec3,
        gi_equalization: f32,
        rim_color: Vec3,
        rim_lighting_mix: f32,
        outline_color: Vec3,
        outline_lighting_mix: f32,
    }
    DrawConstants {
        tint: Vec4,
        grid_size: UVec3,
        bone_base: u32,
        bone_stride: u32,
        morph_base: u32,
        morph_stride: u32,
        cage_corners: u32,
        selected_node: u32,
        cascade: u32,
        depth_pull: f32,
        first_vertex: u32,
        vertex_count: u32,
        list_base: u32,
        padding: Vec2,
    }
    PoseConstants {
        first_input: u32,
        bone_base: u32,
        bone_stride: u32,
        morph_base: u32,
        morph_stride: u32,
        node_count: u32,
        bones: u32,
        bone_count: u32,
        levels: u32,
        level_count: u32,
        morphs: u32,
        morph_column: u32,
        width: u32,
        key_base: u32,
    }
    CullConstants {
        shadow_fall: Vec3,
        shadow_floor: f32,
        shadow_margin: f32,
        first_input: u32,
        instance_count: u32,
        key_base: u32,
        list_base: u32,
        first_command: u32,
        finest_level: u32,
        coarsest_level: u32,
        submeshes: u32,
        submesh_count: u32,
        slice_count: u32,
        may_cull: u32,
    }
    JointConstants { base: u32, stride: u32, draws_bones: u32, selected_joint: u32, selected_instance: u32, scale: f32 }
    ResolveConstants { quarter_pixel: Vec2, keeps_alpha: u32 }
    UiConstants { clip_from_points: Vec2 }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use rspirv::dr::{Instruction, Module, Operand};
    use rspirv::spirv::{Decoration, Op};

    use super::BLOCKS;
    use crate::gpu::TableAccess;
    use crate::render::pipelines::Shader;

    /// The name and the members' names and offsets of each struct that has a layout.
    fn blocks_of(module: &Module) -> Vec<(&str, Vec<(&str, usize)>)> {
        let id = |instruction: &Instruction| instruction.operands[0].unwrap_id_ref();
        let member = |instruction: &Instruction| (id(instruction), instruction.operands[1].unwrap_literal_bit32());
        let named = |op| module.debug_names.iter().filter(move |name| name.class.opcode == op);
        let structs: BTreeMap<_, _> =
            named(Op::Name).map(|name| (id(name), name.operands[1].unwrap_literal_string())).collect();
        let members: BTreeMap<_, _> =
            named(Op::MemberName).map(|name| (member(name), name.operands[2].unwrap_literal_string())).collect();
        let mut blocks: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for note in module
            .annotations
            .iter()
            .filter(|note| note.operands.get(2) == Some(&Operand::Decoration(Decoration::Offset)))
        {
            blocks
                .entry(id(note))
                .or_default()
                .push((members[&member(note)], note.operands[3].unwrap_literal_bit32() as usize));
        }
        blocks.into_iter().map(|(id, members)| (structs[&id], members)).collect()
    }

    #[test]
    fn shader_blocks_have_the_offsets_of_their_host_structs() {
        let mut seen = BTreeSet::new();
        for shader in Shader::ALL {
            let module = rspirv::dr::load_bytes(shader.code(TableAccess::Texel)).unwrap();
            for (name, members) in
                blocks_of(&module).into_iter().filter(|(name, _)| !["Output", "Scratch"].contains(name))
            {
                let (_, fields) =
                    BLOCKS.iter().find(|block| block.0 == name).unwrap_or_else(|| panic!("no host struct {name}"));
                let fields: Vec<_> = fields.iter().copied().filter(|(field, _)| *field != "padding").collect();
                assert_eq!(members, fields, "{name} in {shader:?}");
                seen.insert(name.to_owned());
            }
        }
        assert_eq!(seen.len(), BLOCKS.len(), "only {seen:?} are used");
    }
}
