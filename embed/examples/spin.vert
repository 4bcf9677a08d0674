#version 450
// Turns a point about the origin, and lights it by its distance.

layout(location = 0) in vec2 point;
layout(location = 0) out vec3 radiance;
layout(binding = 0) uniform Motion { float angle; };

void main() {
    float c = cos(angle), s = sin(angle);
    gl_Position = vec4(mat2(c, s, -s, c) * point, 0, 1);
    radiance = exp(-length(point)) * vec3(9, 3, gl_VertexIndex);
}
