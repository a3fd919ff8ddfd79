// Between pixels, depths and points, with or without perspective.
// `screen` runs from -1 to 1, rightwards and downwards. View space has those two axes, and then depth.

float spread_at(float depth) {
    return globals.spread.x + globals.spread.y * depth;
}

// The size of one of the picture's pixels, in metres.
float pixel_at(float depth) {
    return globals.pixel_size * spread_at(depth);
}

// From what the depth buffer holds to metres.
float linear_depth(float stored) {
    return globals.far > 0.0 ? globals.far * (1.0 - stored) : globals.near / max(stored, 1e-20);
}

vec3 in_view(vec2 screen, float depth) {
    return vec3(screen * globals.half_size * spread_at(depth), depth);
}

mat3 world_from_view() {
    return mat3(globals.right, globals.down, globals.forward);
}

vec3 from_eye_at(vec2 screen, float depth) {
    return world_from_view() * in_view(screen, depth);
}

// How far a pixel's ray goes for each metre of depth.
vec3 ray_at(vec2 screen) {
    return world_from_view() * vec3(screen * globals.half_size * globals.spread.y, 1);
}

vec3 to_eye_from(vec3 from_eye) {
    return globals.far > 0.0 ? -globals.forward : -normalize(from_eye);
}

// The depth at which a pixel sees the ground's plane from above; not positive if it does not.
float ground_depth(vec2 screen) {
    float rise = dot(screen * globals.half_size, vec2(globals.right.y, globals.down.y));
    float height = globals.eye.y - globals.ground_centre.y + rise * globals.spread.x, fall = -globals.forward.y - rise * globals.spread.y;
    return globals.ground_radius > 0.0 && fall > 1e-6 && (height > 0.0 || globals.far > 0.0) ? max(height / fall, 1e-20) : 0.0;
}
