#version 450
// A distant blended surface, with only what proxy.vert writes.

#define PROXY
#include "distant_layer.glsl"
