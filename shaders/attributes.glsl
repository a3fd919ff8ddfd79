// The fields of a PackedVertex, as a vertex shader gets them. Software drivers pay for each attribute, so they share.

layout(location = 0) in uvec4 in_position_and_source;
layout(location = 1) in vec4 in_normal_and_dual_quaternion_weight;
layout(location = 2) in vec4 in_uvs;
layout(location = 3) in vec4 in_color;
layout(location = 4) in uvec2 in_more_influences_and_tangent;

uint input_instance() {
    return HAS(INDIRECT) ? FETCH(bones, draw.list_base + uint(gl_InstanceIndex)).x : uint(gl_InstanceIndex);
}

Vertex input_vertex() {
    uvec4 position = in_position_and_source;
    vec4 normal = in_normal_and_dual_quaternion_weight;
    uvec2 rest = in_more_influences_and_tangent;
    return Vertex(uint(gl_VertexIndex), uintBitsToFloat(position.xyz), position.w, normal.xyz, normal.w, rest.x, unpack_direction(rest.y));
}
