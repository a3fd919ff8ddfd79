#version 450
// A distant blended surface of any mesh.

#include "distant_layer.glsl"
