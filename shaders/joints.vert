#version 450
// A quad that faces the camera for each joint, or for the bone that ends at it.

#include "common.glsl"
#include "view.glsl"

layout(push_constant) uniform JointConstants {
    uint base;
    uint stride;
    uint draws_bones;
    uint selected_joint;
    uint selected_instance;
    float scale;
} draw;

// Each joint's world transform.
TABLE(SLOT_BONES, bones);
// Each joint's parent among the joints, or itself, and its radius.
TABLE(SLOT_MODEL, spheres);

// Where the fragment is on a unit sphere, seen from the camera. On a bone, y stays 0.
layout(location = 0) out vec3 across_and_width;
layout(location = 1) flat out vec3 side;
layout(location = 2) flat out vec3 color;

// A joint's position, and a radius that is never too small to see.
vec4 sphere(uint joint) {
    uint texel = draw.base + gl_InstanceIndex * draw.stride + joint * LINEAR_BONE;
    vec3 centre = vec3(FETCH_FLOATS(bones, texel).w, FETCH_FLOATS(bones, texel + 1).w, FETCH_FLOATS(bones, texel + 2).w);
    float pixel = pixel_at(dot(centre - globals.eye, globals.forward));
    return vec4(centre, max(FETCH_FLOATS(spheres, joint).y * draw.scale, 1.5 * pixel));
}

void main() {
    const vec2 CORNERS[6] = {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1)};
    vec2 corner = CORNERS[gl_VertexIndex % 6];
    uint joint = gl_VertexIndex / 6;
    vec4 own = sphere(joint);
    vec3 position;
    if (draw.draws_bones != 0) {
        vec4 parent = sphere(FETCH(spheres, joint).x);
        float width = corner.y < 0.0 ? 0.75 * min(parent.w, 2.0 * own.w) : 0.3 * own.w;
        side = unit_or(cross(own.xyz - parent.xyz, -to_eye_from(own.xyz - globals.eye)), vec3(0));
        position = (corner.y < 0.0 ? parent.xyz : own.xyz) + side * (corner.x * width);
        across_and_width = vec3(corner.x * width, 0, width);
        color = vec3(0.1, 0.75, 1.0);
    } else {
        bool selected = joint == draw.selected_joint && gl_InstanceIndex == draw.selected_instance;
        side = globals.right;
        position = own.xyz + (side * corner.x + globals.down * corner.y) * own.w * (selected ? 1.4 : 1.0);
        across_and_width = vec3(corner, 1);
        color = selected ? vec3(1.0, 0.08, 0.25) : vec3(1.0, 0.72, 0.05);
    }
    gl_Position = globals.clip_from_world * vec4(position, 1);
}
