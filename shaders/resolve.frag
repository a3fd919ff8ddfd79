#version 450
// Averages the supersampled picture down to the target's pixels.

#include "constants.glsl"
#include "output.glsl"

void main() {
    vec4 sum = vec4(0);
    for (int corner = 0; corner < 4; corner++) {
        vec2 offset = (vec2(corner & 1, corner >> 1) * 2.0 - 1.0) * resolve.quarter_pixel;
        sum += to_linear(textureLod(picture, screen * 0.5 + 0.5 + offset, 0.0));
    }
    write_result(sum / 4.0);
}
