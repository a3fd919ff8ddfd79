// Colour scales, tone mapping and the display's encoding.

// Hues a golden angle apart, so that neighbouring numbers differ most.
vec3 distinct_color(uint number) {
    vec3 rgb = clamp(abs(fract(float(number % 4096) * 0.381966 + vec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return 0.03 + 0.8 * rgb * rgb;
}

// Blue at 0, through green, to red at 1.
vec3 heat(float value) {
    vec3 rgb = clamp(vec3(4.0 * value - 2.0, 2.0 - abs(4.0 * value - 2.0), 2.0 - 4.0 * value), 0.0, 1.0);
    return 0.01 + 0.8 * rgb * rgb * min(1.0, 0.5 + 4.0 * value);
}

// Leaves colours as authored up to a knee, then rolls the brightest channel off and fades to white.
vec3 tone_map(vec3 color) {
    const float KNEE = 0.75, ROOM = 1.0 - KNEE;
    float peak = max(max(color.r, color.g), max(color.b, KNEE));
    float limited = 1.0 - ROOM * ROOM / (peak - KNEE + ROOM);
    return mix(vec3(limited), color * (limited / peak), 1.0 / (1.0 + 0.15 * (peak - limited)));
}

vec3 to_srgb(vec3 linear) {
    vec3 curve = 1.055 * pow(max(linear, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}
