#version 450
// As shadow.vert, for a surface with holes.

#include "common.glsl"
#include "deform.glsl"
#include "attributes.glsl"
#include "cascade.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 uvs;

void main() {
    gl_Position = in_cascade(deform(input_vertex(), input_instance()).position);
    color = in_color;
    uvs = in_uvs;
}
