#version 450
// A plain opaque surface, with only what proxy.vert writes.

#define PROXY
#include "gbuffer.glsl"
