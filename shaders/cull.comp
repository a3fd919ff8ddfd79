#version 450
// Finds the views that each instance shows in, and its level of detail.

#include "common.glsl"
#include "view.glsl"
#include "culling.glsl"

layout(local_size_x = GROUP_SIZE) in;

// As pose.comp reads them.
TABLE(SLOT_INPUT, inputs);

struct Box {
    vec3 centre;
    vec3 half_size;
};

uint header_of(uint clip) {
    return MAX_LEVELS + clip * CLIP_BOUNDS_TEXELS;
}

// The least and the greatest corner, in model space.
mat2x3 corners_at(uint clip, float time) {
    float duration = FETCH_FLOATS(table, header_of(clip)).x;
    uint interval = duration > 0.0 ? min(uint(time / duration * float(CLIP_INTERVALS)), CLIP_INTERVALS - 1) : 0;
    uint texel = header_of(clip) + 1 + 2 * interval;
    return mat2x3(FETCH_FLOATS(table, texel).xyz, FETCH_FLOATS(table, texel + 1).xyz);
}

Box transformed(Box box, mat4x3 matrix) {
    return Box(matrix * vec4(box.centre, 1), mat3(abs(matrix[0]), abs(matrix[1]), abs(matrix[2])) * box.half_size);
}

bool is_in_view(Box box) {
    mat4 rows = transpose(globals.clip_from_world);
    mat4 planes = mat4(rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]);
    for (int side = 0; side < 4; side++) {
        if (dot(planes[side], vec4(box.centre, 1)) + dot(abs(planes[side].xyz), box.half_size) < 0.0) return false;
    }
    return true;
}

Box shadow_of(Box caster) {
    vec3 half_way = 0.5 * cull.shadow_fall * max(caster.centre.y + caster.half_size.y - cull.shadow_floor, 0.0);
    return Box(caster.centre + half_way, caster.half_size + abs(half_way) + cull.shadow_margin);
}

// A bit for each cascade that the box can cast a shadow in.
uint cascades_of(Box box, bool is_conservative) {
    Box seen = transformed(box, mat4x3(globals.sun_from_world));
    uint bits = 0;
    for (uint index = 0; index < MAX_CASCADES && globals.cascades[index].z > 0.0; index++) {
        vec4 cascade = globals.cascades[index];
        vec2 offset = abs(seen.centre.xy - cascade.xy);
        vec2 nearest = (offset - seen.half_size.xy) * cascade.z, farthest = (offset + seen.half_size.xy) * cascade.z;
        if (!is_conservative || max(nearest.x, nearest.y) < 1.0) bits |= 1u << index;
        if (is_conservative && max(farthest.x, farthest.y) < CASCADE_EXCLUSIVE_PERCENT / 100.0) break;
    }
    return bits;
}

uint coarsest_level(float size, float max_error) {
    uint level = cull.finest_level;
    while (level < cull.coarsest_level && FETCH_FLOATS(table, level + 1).x * size <= max_error) level++;
    return level;
}

void main() {
    uint instance = gl_GlobalInvocationID.x, at = (cull.first_input + instance) * POSE_INPUT_TEXELS;
    if (instance >= cull.instance_count) return;
    mat4x3 world_from_model = transpose(mat3x4(FETCH_FLOATS(inputs, at), FETCH_FLOATS(inputs, at + 1), FETCH_FLOATS(inputs, at + 2)));
    vec2 times = FETCH_FLOATS(inputs, at + 3).yw;
    uvec2 clips = FETCH(inputs, at + 4).zw;
    bool is_fading = FETCH_FLOATS(inputs, at + 4).x > 0.0;

    mat2x3 playing = corners_at(clips.x, times.x), fading = corners_at(clips.y, times.y);
    vec3 low = min(playing[0], fading[0]), high = max(playing[1], fading[1]);
    Box box = transformed(Box((low + high) / 2.0, (high - low) / 2.0), world_from_model);
    uvec4 header = FETCH(table, header_of(clips.x));
    // A blend of two poses can reach where neither does.
    bool is_conservative = header.z != 0 && !is_fading;
    bool in_view = cull.may_cull == 0 || !is_conservative || is_in_view(box);
    uint cascades = in_view || is_in_view(shadow_of(box)) ? cascades_of(box, is_conservative) : 0;

    float scale = max(max(length(world_from_model[0]), length(world_from_model[1])), length(world_from_model[2]));
    float max_error = pixel_at(length(max(abs(globals.eye - box.centre) - box.half_size, 0.0)));
    if (!in_view && cascades != 0) max_error = globals.cascades[findLSB(cascades)].w;
    uint level = coarsest_level(uintBitsToFloat(header.y) * scale, max_error);
    results[cull.key_base + instance] = uvec4(uint(in_view) | cascades << 1, level, 0, 0);
}
