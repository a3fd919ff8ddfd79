#version 450
// Lists the instances of one view in each group, level by level, and writes the draws of those lists.
// It is a counting sort in which each thread has its own run of instances, so the order is the same in every frame.

#include "common.glsl"
#include "culling.glsl"

// As many as every device runs in a group.
const uint THREADS = 128;
layout(local_size_x = THREADS) in;

// For each view, submesh and slice: a VkDrawIndexedIndirectCommand, and then how many instances show in any view.
layout(binding = SLOT_SCRATCH, std430) writeonly buffer Scratch { uvec4 commands[]; };

// For each level and thread: first a count, and then where that thread's next instance goes.
shared uint cursors[MAX_LEVELS][THREADS];
shared uint level_counts[MAX_LEVELS];
shared uint shown;

// Where a level starts among the lists.
uint list_start(uint view, uint level) {
    uint start = view * cull.instance_count;
    for (uint finer = 0; finer < level; finer++) start += level_counts[finer];
    return start;
}

void main() {
    uint thread = gl_LocalInvocationID.x, view = gl_WorkGroupID.x;
    uint run = (cull.instance_count + THREADS - 1) / THREADS;
    uint first = thread * run, end = min(first + run, cull.instance_count), own_shown = 0;

    if (thread == 0) shown = 0;
    for (uint level = 0; level < MAX_LEVELS; level++) cursors[level][thread] = 0;
    for (uint instance = first; instance < end; instance++) {
        uvec2 key = results[cull.key_base + instance].xy;
        cursors[key.y][thread] += key.x >> view & 1;
        own_shown += uint(key.x != 0);
    }
    barrier();

    atomicAdd(shown, own_shown);
    if (thread < MAX_LEVELS) {
        uint sum = 0;
        for (uint other = 0; other < THREADS; other++) {
            uint count = cursors[thread][other];
            cursors[thread][other] = sum;
            sum += count;
        }
        level_counts[thread] = sum;
    }
    barrier();

    for (uint level = 0; level < MAX_LEVELS; level++) cursors[level][thread] += list_start(view, level);
    for (uint instance = first; instance < end; instance++) {
        uvec2 key = results[cull.key_base + instance].xy;
        if ((key.x >> view & 1) != 0) results[cull.list_base + cursors[key.y][thread]++] = uvec4(instance);
    }
    uint command_count = cull.submesh_count * cull.slice_count;
    for (uint index = thread; index < command_count; index += THREADS) {
        uvec3 submesh = FETCH(table, cull.submeshes + index / cull.slice_count).xyz;
        uint listed = level_counts[submesh.x], in_slice = (listed + cull.slice_count - 1) / cull.slice_count;
        uint before = min(index % cull.slice_count * in_slice, listed);
        uint texel = (cull.first_command + view * command_count + index) * COMMAND_TEXELS;
        commands[texel] = uvec4(submesh.z, min(in_slice, listed - before), submesh.y, 0);
        commands[texel + 1] = uvec4(list_start(view, submesh.x) + before, shown, 0, 0);
    }
}
