// From light to what the display is sent.

vec3 to_srgb(vec3 linear) {
    vec3 curve = 1.055 * pow(max(linear, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

vec3 from_srgb(vec3 encoded) {
    vec3 curve = pow((max(encoded, 0.04045) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, encoded / 12.92, lessThan(encoded, vec3(0.04045)));
}

// Khronos PBR Neutral. Its toe takes off the 4% that any dielectric reflects, so that base colours show as
// authored. Past the knee it rolls the brightest channel off, and fades to white.
vec3 pbr_neutral(vec3 color) {
    const float KNEE = 0.76, ROOM = 1.0 - KNEE, DESATURATION = 0.15;
    float least = min(min(color.r, color.g), min(color.b, 0.08));
    color -= least - 6.25 * least * least;
    float peak = largest(color);
    if (peak < KNEE) return color;
    float limited = 1.0 - ROOM * ROOM / (peak - KNEE + ROOM);
    return mix(vec3(limited), color * (limited / peak), 1.0 / (1.0 + DESATURATION * (peak - limited)));
}

// Stephen Hill's fit of the ACES reference and output transforms.
vec3 aces(vec3 color) {
    const mat3 INPUT_ROWS = mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const mat3 OUTPUT_ROWS = mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    vec3 v = color / 0.6 * INPUT_ROWS;
    vec3 fitted = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
    return clamp(fitted * OUTPUT_ROWS, 0.0, 1.0);
}

// In the display's encoding. Only light is tone mapped.
vec3 displayed(vec3 color, bool is_light) {
    if (HAS(ACES) && is_light) return pow(aces(color), vec3(1.0 / 2.2));
    return to_srgb(is_light && !HAS(ACES) ? pbr_neutral(color) : min(color, 1.0));
}

// Light as the half floats between the passes hold it. The limit leaves room for sums of layers.
vec3 exposed(vec3 light) {
    return clamp(light * globals.exposure, -2000.0, 2000.0);
}
