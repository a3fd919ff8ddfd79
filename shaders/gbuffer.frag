#version 450
// A plain opaque surface of any mesh.

#include "gbuffer.glsl"
