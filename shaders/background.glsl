// The ground and the background, which show where the G-buffer is empty. The ground therefore hides nothing.

const vec3 GROUND_COLOR = vec3(0.133);

// In the display's encoding. The noise breaks up the bands of so slow a gradient.
vec3 gradient(vec2 screen) {
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.569840))) - 0.5;
    return mix(vec3(0.105, 0.120, 0.155), vec3(0.185, 0.205, 0.245), screen.y * 0.5 + 0.5) + noise / 255.0;
}

// Linear: a plain colour of the display's, or the exposed environment.
vec3 chosen_background(vec2 screen) {
    if (HAS(COLOR_BACKGROUND)) return globals.background_color;
    vec3 light = HAS(ENVIRONMENT) ? sharp_radiance(panorama_uv(normalize(ray_at(screen))), globals.pixel_size) : vec3(1);
    return exposed(light * globals.ambient);
}

// How much ground a pixel sees at this depth. It is a square, or fades out and has a grid.
float ground(vec2 screen, float depth, out vec3 albedo) {
    vec2 offset = globals.eye.xz - globals.ground_centre.xz + from_eye_at(screen, depth).xz;
    albedo = GROUND_COLOR;
    if (!HAS(GROUND_GRID)) return max(abs(offset.x), abs(offset.y)) < globals.ground_radius ? 1.0 : 0.0;
    vec3 ray = ray_at(screen);
    vec2 pixel = pixel_at(depth) * sqrt(1.0 + ray.xz * ray.xz / max(ray.y * ray.y, 1e-12));
    vec2 to_line = abs(fract((offset + globals.ground_centre.xz) / globals.grid_step + 0.5) - 0.5) * globals.grid_step;
    vec2 lines = clamp(1.0 - to_line / pixel, 0.0, 1.0) * clamp(1.0 - 8.0 * pixel / globals.grid_step, 0.0, 1.0);
    albedo *= vec3(0.68, 0.74, 0.88) * (1.0 + 0.45 * max(lines.x, lines.y));
    return 1.0 - smoothstep(0.15, 1.0, length(offset) / globals.ground_radius);
}

// The share of its light that the ground keeps in the models' shade. Over a chosen background, only that shows of it.
float ground_shade(vec3 from_eye) {
    const vec3 UP = vec3(0, 1, 0);
    float sky = largest(irradiance(UP)), sun = HAS(SUN) ? largest(globals.sun_color) * max(globals.to_sun.y, 0.0) : 0.0;
    float lost = sky * ambient_occlusion(from_eye).w + (HAS(SHADOWS) ? sun * (1.0 - sun_visibility(globals.eye + from_eye, UP)) : 0.0);
    return 1.0 - lost / max(sky + sun, 1e-6);
}
