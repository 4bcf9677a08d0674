#version 450
// Reinhard's tone curve. Light cannot be negative, so such fragments are discarded.

layout(location = 0) in vec3 radiance;
layout(location = 0) out vec4 colour;
layout(push_constant) uniform Camera { float exposure; };

void main() {
    if (any(lessThan(radiance, vec3(0)))) discard;
    vec3 exposed = exposure * radiance;
    colour = vec4(exposed / (exposed + 1), 1);
}
