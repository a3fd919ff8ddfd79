#version 450
// Poses one instance in each group: samples its baked clip, walks the hierarchy a level at a time,
// and writes its share of the bone buffer. src/skinning/baked does the same on the CPU.

#include "common.glsl"
#include "split.glsl"

layout(local_size_x = POSE_GROUP_SIZE) in;

layout(push_constant) uniform PoseConstants {
    // The instances of this dispatch, counted in the cues and in the chunk of bones.
    uint first_cue;
    uint first_instance;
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
} pose;

// For each instance: its place; its clip and time, and those that it fades from; the fade's weight.
TABLE(SLOT_INPUT, cues);
// See RigTable.
TABLE(SLOT_MODEL, rig);
layout(binding = SLOT_OUTPUT, std430) writeonly buffer Output { uvec4 results[]; };
layout(binding = SLOT_SCRATCH, std430) coherent buffer Scratch { mat3x4 worlds[]; };

// Two neighbouring rows of a clip, and how far it is from the first to the second.
struct Cursor {
    uint row;
    float fraction;
};

Cursor playing, leaving;
float fade;

// A clip is its row count, each row's time, and then the rows.
Cursor locate(uint clip, float time) {
    uint count = FETCH(rig, clip).x, times = clip + 1, low = 0, high = count - 1;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (FETCH_FLOATS(rig, times + middle).x <= time) low = middle; else high = middle;
    }
    float start = FETCH_FLOATS(rig, times + low).x, end = FETCH_FLOATS(rig, times + high).x;
    // The last span is endless, and the one across a jump is too short to divide by.
    return Cursor(times + count + low * pose.width, time > start && high < count - 1 ? (time - start) / (end - start) : 0.0);
}

vec4 read(Cursor cursor, uint column) {
    return mix(FETCH_FLOATS(rig, cursor.row + column), FETCH_FLOATS(rig, cursor.row + pose.width + column), cursor.fraction);
}

vec4 vector_at(uint column) {
    return fade > 0.0 ? mix(read(playing, column), read(leaving, column), fade) : read(playing, column);
}

vec4 rotation_at(uint column) {
    vec4 from = normalize(read(playing, column));
    if (fade == 0.0) return from;
    vec4 to = normalize(read(leaving, column));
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
    mat3 turn = matrix_of(columns.y == NO_NODE ? FETCH_FLOATS(rig, 4 * node + 1) : rotation_at(columns.y));
    vec3 scale = (columns.z == NO_NODE ? FETCH_FLOATS(rig, 4 * node + 2) : vector_at(columns.z)).xyz;
    return transpose(mat4x3(turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z, translation));
}

void write_bone(uint texel, mat3x4 rows) {
    for (int row = 0; row < 3; row++) results[texel + row] = floatBitsToUint(rows[row]);
    if (VARIANT == LINEAR) return;
    mat4x3 columns = transpose(rows);
    vec4 real = nearest_rotation(mat3(columns));
    vec3 half_way = 0.5 * columns[3];
    mat3 stretch = transpose(matrix_of(real)) * mat3(columns);
    results[texel + 3] = floatBitsToUint(real);
    results[texel + 4] = floatBitsToUint(vec4(real.w * half_way + cross(half_way, real.xyz), -dot(half_way, real.xyz)));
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

void main() {
    uint thread = gl_LocalInvocationID.x, group = gl_WorkGroupID.x;
    uint cue = (pose.first_cue + group) * CUE_TEXELS, instance = pose.first_instance + group, own = group * pose.node_count;
    mat3x4 place = mat3x4(FETCH_FLOATS(cues, cue), FETCH_FLOATS(cues, cue + 1), FETCH_FLOATS(cues, cue + 2));
    uvec4 moments = FETCH(cues, cue + 3);
    fade = FETCH_FLOATS(cues, cue + 4).x;
    playing = locate(moments.x, uintBitsToFloat(moments.y));
    leaving = fade > 0.0 ? locate(moments.z, uintBitsToFloat(moments.w)) : playing;

    for (uint level = 0; level < pose.level_count; level++) {
        uvec2 nodes = FETCH(rig, pose.levels + level).xy;
        for (uint node = nodes.x + thread; node < nodes.y; node += POSE_GROUP_SIZE) {
            uvec4 links = FETCH(rig, 4 * node + 3);
            worlds[own + node] = compose(links.w == NO_NODE ? place : worlds[own + links.w], local_transform(node, links.xyz));
        }
        memoryBarrierBuffer();
        barrier();
    }

    for (uint bone = thread; bone < pose.bone_count; bone += POSE_GROUP_SIZE) {
        uint entry = pose.bones + 4 * bone;
        mat3x4 bind = mat3x4(FETCH_FLOATS(rig, entry), FETCH_FLOATS(rig, entry + 1), FETCH_FLOATS(rig, entry + 2));
        uint texel = pose.bone_base + instance * pose.bone_stride + bone * (VARIANT == LINEAR ? LINEAR_BONE : SPLIT_BONE);
        write_bone(texel, compose(worlds[own + FETCH(rig, entry + 3).x], bind));
    }
    if (thread == 0 && pose.morph_stride > 0) list_active_morphs(pose.morph_base + instance * pose.morph_stride);
}
