#version 450
// An opaque surface that needs the G-buffer's second texel.

#define SECOND_TEXEL
#include "gbuffer.glsl"
