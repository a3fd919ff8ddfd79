#version 450
// Poses one instance in each group, into its part of the bone buffer.
// It samples the baked clip, and walks the hierarchy a level at a time. src/skinning/baked does the same on the CPU.

#include "common.glsl"
#include "rotation.glsl"

layout(local_size_x = POSE_GROUP_SIZE) in;

layout(push_constant) uniform PoseConstants {
    // Where the first instance of this dispatch is, among the inputs and in the bone buffer.
    uint first_input;
    uint bone_base;
    uint bone_stride;
    uint morph_base;
    uint morph_stride;
    // Where each array is in the rig's table. The nodes come first.
    uint node_count;
    uint bones;
    uint bone_count;
    uint levels;
    uint level_count;
    uint morphs;
    uint morph_column;
    uint width;
    // Where the culling pass left the key of the first instance, or NO_NODE if the host has culled.
    uint key_base;
} pose;

// For each instance: its transform; its clip and time, and those that it fades from; the fade's weight, where
// its supplied pose is or 0, and the two clips' numbers. Then the supplied poses, each ready for the bone buffer.
TABLE(SLOT_INPUT, inputs);
// See ClipTable.
TABLE(SLOT_MODEL, rig);
layout(binding = SLOT_OUTPUT, std430) buffer Output { uvec4 results[]; };
layout(binding = SLOT_SCRATCH, std430) coherent buffer Scratch { mat3x4 worlds[]; };

// Two neighbouring rows of a clip, and how far it is from the first to the second.
struct Cursor {
    uint row;
    float fraction;
};

Cursor playing, fading;
float fade;

// A clip is its row count, each row's time, and then the rows.
Cursor locate(uint clip, float time) {
    uint count = FETCH(rig, clip).x, times = clip + 1, low = 0, high = count - 1;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (FETCH_FLOATS(rig, times + middle).x <= time) low = middle; else high = middle;
    }
    float start = FETCH_FLOATS(rig, times + low).x, end = FETCH_FLOATS(rig, times + high).x;
    // The last span is unbounded, and the one across a discontinuity is too short to divide by.
    return Cursor(times + count + low * pose.width, time > start && high < count - 1 ? (time - start) / (end - start) : 0.0);
}

vec4 read(Cursor cursor, uint column) {
    return mix(FETCH_FLOATS(rig, cursor.row + column), FETCH_FLOATS(rig, cursor.row + pose.width + column), cursor.fraction);
}

vec4 vector_at(uint column) {
    return fade > 0.0 ? mix(read(playing, column), read(fading, column), fade) : read(playing, column);
}

vec4 rotation_at(uint column) {
    vec4 from = normalize(read(playing, column));
    if (fade == 0.0) return from;
    vec4 to = normalize(read(fading, column));
    if (dot(from, to) < 0.0) to = -to;
    float angle = acos(min(dot(from, to), 1.0));
    return normalize(angle < 0.05 ? mix(from, to, fade) : from * sin(angle * (1.0 - fade)) + to * sin(angle * fade));
}

// Transforms are kept by rows, as in the bone buffer.
mat3x4 compose(mat3x4 outer, mat3x4 inner) {
    return mat4(inner) * outer;
}

mat3x4 local_transform(uint node, uvec3 columns) {
    vec3 translation = (columns.x == NO_NODE ? FETCH_FLOATS(rig, 4 * node) : vector_at(columns.x)).xyz;
    mat3 rotation = matrix_of(columns.y == NO_NODE ? FETCH_FLOATS(rig, 4 * node + 1) : rotation_at(columns.y));
    vec3 scale = (columns.z == NO_NODE ? FETCH_FLOATS(rig, 4 * node + 2) : vector_at(columns.z)).xyz;
    return transpose(mat4x3(rotation[0] * scale.x, rotation[1] * scale.y, rotation[2] * scale.z, translation));
}

void write_bone(uint texel, mat3x4 rows) {
    for (int row = 0; row < 3; row++) results[texel + row] = floatBitsToUint(rows[row]);
    if (VARIANT == LINEAR) return;
    mat4x3 columns = transpose(rows);
    vec4 real = nearest_rotation(mat3(columns));
    vec3 half_translation = 0.5 * columns[3];
    mat3 stretch = transpose(matrix_of(real)) * mat3(columns);
    results[texel + 3] = floatBitsToUint(real);
    results[texel + 4] = floatBitsToUint(vec4(real.w * half_translation + cross(half_translation, real.xyz), -dot(half_translation, real.xyz)));
    for (int column = 0; column < 3; column++) results[texel + 5 + column] = floatBitsToUint(vec4(stretch[column], 0));
}

void list_active_morphs(uint list) {
    for (uint index = 0; index + 1 < pose.morph_stride; index++) {
        uvec4 target = FETCH(rig, pose.morphs + index);
        float weight = vector_at(pose.morph_column + target.w / 4)[target.w % 4];
        if (weight != 0.0) results[list++] = uvec4(target.xyz, floatBitsToUint(weight));
    }
    results[list] = uvec4(0);
}

void copy_texels(uint from, uint to, uint count) {
    for (uint texel = gl_LocalInvocationID.x; texel < count; texel += POSE_GROUP_SIZE) {
        results[to + texel] = FETCH(inputs, from + texel);
    }
}

void main() {
    uint thread = gl_LocalInvocationID.x, group = gl_WorkGroupID.x;
    uint at = (pose.first_input + group) * POSE_INPUT_TEXELS, first_world = group * pose.node_count;
    uint bone_base = pose.bone_base + group * pose.bone_stride, morph_base = pose.morph_base + group * pose.morph_stride;

    // The whole group leaves together, so no barrier below waits for it.
    if (pose.key_base != NO_NODE && results[pose.key_base + group].x == 0) return;
    uint supplied = FETCH(inputs, at + 4).y;
    if (supplied != 0) {
        copy_texels(supplied, bone_base, pose.bone_stride);
        copy_texels(supplied + pose.bone_stride, morph_base, pose.morph_stride);
        return;
    }

    mat3x4 world_from_model = mat3x4(FETCH_FLOATS(inputs, at), FETCH_FLOATS(inputs, at + 1), FETCH_FLOATS(inputs, at + 2));
    uvec4 clips = FETCH(inputs, at + 3);
    fade = FETCH_FLOATS(inputs, at + 4).x;
    playing = locate(clips.x, uintBitsToFloat(clips.y));
    fading = fade > 0.0 ? locate(clips.z, uintBitsToFloat(clips.w)) : playing;

    for (uint level = 0; level < pose.level_count; level++) {
        uvec2 nodes = FETCH(rig, pose.levels + level).xy;
        for (uint node = nodes.x + thread; node < nodes.y; node += POSE_GROUP_SIZE) {
            uvec4 columns_and_parent = FETCH(rig, 4 * node + 3);
            worlds[first_world + node] = compose(columns_and_parent.w == NO_NODE ? world_from_model : worlds[first_world + columns_and_parent.w], local_transform(node, columns_and_parent.xyz));
        }
        memoryBarrierBuffer();
        barrier();
    }

    for (uint bone = thread; bone < pose.bone_count; bone += POSE_GROUP_SIZE) {
        uint entry = pose.bones + 4 * bone;
        mat3x4 bind = mat3x4(FETCH_FLOATS(rig, entry), FETCH_FLOATS(rig, entry + 1), FETCH_FLOATS(rig, entry + 2));
        uint texel = bone_base + bone * (VARIANT == LINEAR ? LINEAR_BONE : DECOMPOSED_BONE);
        write_bone(texel, compose(worlds[first_world + FETCH(rig, entry + 3).x], bind));
    }
    if (thread == 0 && pose.morph_stride > 0) list_active_morphs(morph_base);
}
