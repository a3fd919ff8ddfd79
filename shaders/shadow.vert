#version 450
// Deforms a vertex for the sun's shadow map.

#include "common.glsl"
#include "deform.glsl"
#include "attributes.glsl"
#include "cascade.glsl"

void main() {
    gl_Position = in_cascade(deform(input_vertex(), input_instance()).position);
}
