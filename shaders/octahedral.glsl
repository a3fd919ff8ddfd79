// A direction in 32 bits, as a point of an unfolded octahedron.

#ifndef OCTAHEDRAL
#define OCTAHEDRAL

// Folds the lower half of an octahedron over its upper half, and back again.
vec2 fold(vec2 v) {
    return (1.0 - abs(v.yx)) * mix(vec2(-1), vec2(1), greaterThanEqual(v, vec2(0)));
}

uint pack_direction(vec3 direction) {
    vec3 v = direction / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    return packSnorm2x16(v.z < 0.0 ? fold(v.xy) : v.xy);
}

vec3 unpack_direction(uint bits) {
    vec2 v = unpackSnorm2x16(bits);
    float z = 1.0 - abs(v.x) - abs(v.y);
    return normalize(vec3(z < 0.0 ? fold(v) : v, z));
}

#endif
