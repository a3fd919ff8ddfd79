#version 450
// Writes out the vertices of one instance, deformed by the function that draws them.

#include "common.glsl"
#include "deform.glsl"

layout(local_size_x = GROUP_SIZE) in;

// Four texels for each PackedVertex.
TABLE(SLOT_INPUT, vertices);
layout(binding = SLOT_OUTPUT, std430) writeonly buffer Output { vec4 results[]; };

void main() {
    uint in_batch = gl_GlobalInvocationID.x;
    if (in_batch >= draw.vertex_count) return;
    uint index = draw.first_vertex + in_batch;
    uvec4 position = FETCH(vertices, 4 * in_batch);
    vec4 normal = FETCH_FLOATS(vertices, 4 * in_batch + 1);
    uint more_influences = FETCH(vertices, 4 * in_batch + 3).z;
    Deformed deformed = deform(Vertex(index, uintBitsToFloat(position.xyz), position.w, normal.xyz, normal.w, more_influences, vec3(0)), 0);
    results[2 * in_batch] = vec4(deformed.position, deformed.handedness);
    results[2 * in_batch + 1] = vec4(deformed.normal, 0);
}
