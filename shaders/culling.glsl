// What the two steps of the culling pass share. src/render/plan/culler.rs decides the same on the host.

layout(push_constant) uniform CullConstants {
    // See ShadowReach.
    vec3 shadow_fall;
    float shadow_floor;
    float shadow_margin;
    uint first_input;
    uint instance_count;
    // In the bone buffer: a key for each instance, and then for each view room to list them all.
    uint key_base;
    uint list_base;
    uint first_command;
    // The levels of detail that the device has.
    uint finest_level;
    uint coarsest_level;
    // Where the submeshes of those levels are in the table.
    uint submeshes;
    uint submesh_count;
    // The draws among which each submesh's instances are shared out.
    uint slice_count;
    uint may_cull;
} cull;

// Each level's error, as a share of the model's size. Then for each clip its duration, the model's size in it and
// whether its bounds are conservative, and the corners of those for each interval. Then each submesh's level and indices.
TABLE(SLOT_MODEL, table);

// A key is a bit for each view that the instance shows in, and its level.
layout(binding = SLOT_OUTPUT, std430) buffer Output { uvec4 results[]; };
