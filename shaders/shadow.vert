#version 450
// Deforms a vertex for the sun's shadow map.

#include "common.glsl"
#include "deform.glsl"
#include "attributes.glsl"

void main() {
    gl_Position = globals.shadow_from_world * vec4(deform(input_vertex(), gl_InstanceIndex).position, 1);
}
