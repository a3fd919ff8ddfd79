#version 450
// Writes out the vertices of one instance, deformed by the function that draws them.

#include "common.glsl"
#include "deform.glsl"

layout(local_size_x = GROUP_SIZE) in;

// Four texels for each PackedVertex.
TABLE(SLOT_INPUT, vertices);
layout(binding = SLOT_OUTPUT, std430) writeonly buffer Output { vec4 results[]; };

void main() {
    uint place = gl_GlobalInvocationID.x;
    if (place >= draw.vertex_count) return;
    uint index = draw.first_vertex + place;
    uvec4 position = FETCH(vertices, 4 * place);
    vec4 normal = FETCH_FLOATS(vertices, 4 * place + 1);
    uint more_influences = FETCH(vertices, 4 * place + 3).z;
    Deformed deformed = deform(Vertex(index, uintBitsToFloat(position.xyz), position.w, normal.xyz, normal.w, more_influences), 0);
    results[2 * place] = vec4(deformed.position, deformed.handedness);
    results[2 * place + 1] = vec4(deformed.normal, 0);
}
