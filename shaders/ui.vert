#version 450
// Places a vertex of the interface.

layout(push_constant) uniform UiConstants { vec2 clip_from_points; } ui;
layout(location = 0) in vec2 in_position;
layout(location = 1) in vec2 in_uv;
layout(location = 2) in vec4 in_color;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    gl_Position = vec4(in_position * ui.clip_from_points - 1.0, 0, 1);
    uv = in_uv;
    color = in_color;
}
