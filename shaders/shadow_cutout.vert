#version 450
// As shadow.vert, for a surface with holes.

#include "common.glsl"
#include "deform.glsl"
#include "attributes.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 uvs;

void main() {
    gl_Position = globals.shadow_from_world * vec4(deform(input_vertex(), gl_InstanceIndex).position, 1);
    color = in_color;
    uvs = in_uvs;
}
