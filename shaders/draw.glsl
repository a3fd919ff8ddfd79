// What differs from one draw of a mesh to the next.

layout(push_constant) uniform DrawConstants {
    vec4 tint;
    uvec3 grid_size; // of a proxy mesh's voxels
    // An instance's data starts at base + instance * stride in the bone buffer.
    uint bone_base;
    uint bone_stride;
    uint morph_base;
    uint morph_stride;
    uint cage_corners;
    uint selected_node;
    uint cascade;
    float depth_pull; // the share of its depth by which it is drawn nearer
    // The range that a compute pass deforms.
    uint first_vertex;
    uint vertex_count;
    uint list_base; // of an INDIRECT draw
} draw;
