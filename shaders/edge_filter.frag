#version 450
// Anti-aliases a picture of one sample for each pixel. Where there is contrast it follows the edge to the ends of its
// step, which tell how much of the pixel lies across the true line (Reshetov 2009; Lottes 2009).

#include "constants.glsl"
#include "output.glsl"

const float MIN_CONTRAST = 0.04;
const int SEARCH_STEPS = 8;
// How far a pixel that is unlike all its neighbours goes towards them, so that specks do not flicker.
const float SPECK_BLEND = 0.4;

vec4 texel_at(ivec2 pixel) {
    return texelFetch(picture, clamp(pixel, ivec2(0), textureSize(picture, 0) - 1), 0);
}

// Alpha counts, so that a dark outline on no background is an edge too.
float luma(vec4 texel) {
    return dot(texel, vec4(0.3, 0.55, 0.15, 0.25));
}

float luma_at(ivec2 pixel) {
    return luma(texel_at(pixel));
}

// Follows the edge between a pixel's row and the one `across`. Gives the distance to its end, and whether there the
// other row's colour has come into this one.
vec2 edge_end(ivec2 pixel, ivec2 along, ivec2 across, float own, float other) {
    float middle = (own + other) / 2.0, gap = other - own, change = 0.0;
    int distance = 0;
    for (int step = 0; step < SEARCH_STEPS && abs(change) < 0.25; step++) {
        distance += 1 + step / 3;
        ivec2 at = pixel + along * distance;
        change = ((luma_at(at) + luma_at(at + across)) / 2.0 - middle) / gap;
    }
    return vec2(float(distance) - 0.5, change >= 0.25);
}

void main() {
    ivec2 pixel = ivec2((screen * 0.5 + 0.5) * vec2(textureSize(picture, 0)));
    vec4 texel = texel_at(pixel), mean = to_linear(texel);
    float own = luma(texel);
    vec4 sides = vec4(luma_at(pixel - ivec2(1, 0)), luma_at(pixel + ivec2(1, 0)), luma_at(pixel - ivec2(0, 1)), luma_at(pixel + ivec2(0, 1)));
    vec4 gaps = abs(sides - own);
    float contrast = max(max(gaps.x, gaps.y), max(gaps.z, gaps.w));

    if (contrast > MIN_CONTRAST) {
        vec4 corners = vec4(luma_at(pixel - 1), luma_at(pixel + ivec2(1, -1)), luma_at(pixel + ivec2(-1, 1)), luma_at(pixel + 1));
        // Second differences along each axis, in three rows.
        vec3 in_x = abs(vec3(corners.x + corners.y, sides.x + sides.y, corners.z + corners.w) - 2.0 * vec3(sides.z, own, sides.w));
        vec3 in_y = abs(vec3(corners.x + corners.z, sides.z + sides.w, corners.y + corners.w) - 2.0 * vec3(sides.x, own, sides.y));
        bool is_level = dot(in_y, vec3(1, 2, 1)) >= dot(in_x, vec3(1, 2, 1));
        vec2 pair = is_level ? sides.zw : sides.xy;
        bool is_before = abs(pair.x - own) >= abs(pair.y - own);
        ivec2 along = is_level ? ivec2(1, 0) : ivec2(0, 1), across = along.yx * (is_before ? -1 : 1);
        float other = is_before ? pair.x : pair.y, share = 0.0;

        if (abs(other - own) > MIN_CONTRAST / 2.0) {
            vec2 back = edge_end(pixel, -along, across, own, other), ahead = edge_end(pixel, along, across, own, other);
            vec2 nearer = back.x < ahead.x ? back : back.x > ahead.x ? ahead : max(back, ahead);
            share = nearer.y * max(0.5 - nearer.x / (back.x + ahead.x), back.x + ahead.x < 1.5 ? 0.25 : 0.0);
        }
        float surround = (2.0 * dot(sides, vec4(1)) + dot(corners, vec4(1))) / 12.0;
        share = max(share, SPECK_BLEND * smoothstep(0.35, 1.0, abs(surround - own) / contrast));
        mean = mix(mean, to_linear(texel_at(pixel + across)), share);
    }
    write_result(mean);
}
