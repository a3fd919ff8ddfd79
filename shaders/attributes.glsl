// The fields of a PackedVertex, as a vertex shader gets them.

layout(location = 0) in vec3 in_position;
layout(location = 1) in uint in_source;
layout(location = 2) in vec3 in_normal;
layout(location = 3) in float in_dual_quaternion_weight;
layout(location = 4) in vec4 in_uvs;
layout(location = 5) in vec4 in_color;
layout(location = 6) in uint in_more_influences;
layout(location = 7) in uint in_tangent;

Vertex input_vertex() {
    return Vertex(uint(gl_VertexIndex), in_position, in_source, in_normal, in_dual_quaternion_weight,
                  in_more_influences, unpack_direction(in_tangent));
}
