// The demo's materials and lights: a low sun with shadows, the sky, and the glow of the lava.

// Red is the rock's height, green and blue its slopes, and alpha the distance to a crack.
@group(0) @binding(0) var rock: texture_2d<f32>;
@group(0) @binding(1) var anisotropic: sampler;
@group(0) @binding(2) var shadow_map: texture_depth_2d;
@group(0) @binding(3) var comparing: sampler_comparison;

const SUNLIGHT = vec3(7.0, 4.3, 2.3);
const GLOW = vec3(3.4, 0.55, 0.06);

// Smooth noise that repeats over the unit square.
fn noise(uv: vec2f, cells: i32) -> f32 {
    let p = uv * f32(cells);
    let low = vec2i(floor(p)) & vec2(cells - 1);
    let high = (low + 1) & vec2(cells - 1);
    let t = smoothstep(vec2(0.0), vec2(1.0), fract(p));
    let left = mix(random(low + cells).x, random(vec2(low.x, high.y) + cells).x, t.y);
    return mix(left, mix(random(vec2(high.x, low.y) + cells).x, random(high + cells).x, t.y), t.x);
}

fn rock_height(uv: vec2f) -> f32 {
    var height = 0.0;
    var weight = 0.36;
    for (var cells = 4; cells <= 256; cells *= 2) {
        height += weight * noise(uv + f32(cells) * 0.137, cells);
        weight *= 0.66;
    }
    return height;
}

// How much nearer the nearest of some scattered points is than the next: zero on the cracks between them.
fn cracks(uv: vec2f) -> f32 {
    let p = uv * 8.0;
    var nearest = vec2(9.0);
    for (var n = 0; n < 9; n++) {
        let cell = vec2i(floor(p)) + vec2(n % 3, n / 3) - 1;
        let d = distance(p, vec2f(cell) + random(cell & vec2(7)));
        nearest = vec2(min(nearest.x, d), clamp(d, nearest.x, nearest.y));
    }
    return nearest.y - nearest.x;
}

@fragment fn paint_rock(in: Surface) -> @location(0) vec4f {
    let uv = in.detail.xy;
    let height = rock_height(uv);
    let slope = vec2(rock_height(uv + vec2(0.002, 0.0)), rock_height(uv + vec2(0.0, 0.002))) - height;
    return vec4(height, 0.5 + 9.0 * slope, cracks(uv + 0.07 * vec2(height, noise(uv, 16))));
}

fn sky(direction: vec3f) -> vec3f {
    let sunward = 0.5 + 0.5 * dot(direction, SUN);
    let horizon = mix(vec3(0.30, 0.17, 0.26), vec3(1.9, 0.72, 0.24), sunward * sunward);
    return mix(vec3(0.025, 0.07, 0.20), horizon, exp2(-8.0 * max(direction.y, 0.0)));
}

fn sunlight(position: vec3f, normal: vec3f) -> vec3f {
    let p = from_sun(position + 0.05 * normal).xyz * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, -0.0004);
    var lit = textureSampleCompareLevel(shadow_map, comparing, p.xy + vec2(3e-4, 6e-4), p.z);
    lit += textureSampleCompareLevel(shadow_map, comparing, p.xy + vec2(-3e-4, -6e-4), p.z);
    lit += textureSampleCompareLevel(shadow_map, comparing, p.xy + vec2(-6e-4, 3e-4), p.z);
    lit += textureSampleCompareLevel(shadow_map, comparing, p.xy + vec2(6e-4, -3e-4), p.z);
    return SUNLIGHT * 0.25 * lit;
}

// The GGX highlight of the sun.
fn highlight(normal: vec3f, view: vec3f, roughness: f32) -> f32 {
    let facing = saturate(dot(normal, normalize(SUN - view)));
    let alpha = roughness * roughness;
    let spread = alpha / (1.0 + facing * facing * (alpha * alpha - 1.0));
    return 0.25 * spread * spread * saturate(dot(normal, SUN));
}

fn roughened(normal: vec3f, texel: vec4f, strength: f32) -> vec3f {
    let tangent = normalize(cross(normal, vec3(0.01, 1.0, 0.02)));
    let slope = strength * (texel.gb - 0.5);
    return normalize(normal + slope.x * tangent + slope.y * cross(tangent, normal));
}

// A filmic curve, with darker corners.
fn develop(light: vec3f, pixel: vec4f) -> vec4f {
    let from_centre = pixel.xy / vec2(1280.0, 720.0) - 0.5;
    let x = light * (0.95 - dot(from_centre, from_centre));
    return vec4(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1.0);
}

fn through_haze(light: vec3f, in: Surface) -> vec4f {
    let away = distance(in.position, EYE);
    let haze = 1.0 - exp2(-pow(away / 44.0, 4.0));
    return develop(mix(light, sky((in.position - EYE) / away), haze), in.clip);
}

@fragment fn basalt(in: Surface) -> @location(0) vec4f {
    let texel = textureSample(rock, anisotropic, in.detail.xy);
    let normal = roughened(normalize(in.normal), texel, 1.1);
    let tint = mix(vec3(0.055, 0.065, 0.085), vec3(0.13, 0.11, 0.095), in.detail.w);
    let albedo = tint * (0.2 + 1.5 * texel.r) * (0.7 + 0.3 * smoothstep(0.0, 0.07, texel.a));
    let openness = clamp(in.detail.z, 0.05, 1.0);
    let sun = sunlight(in.position, in.normal);
    let from_sky = vec3(0.30, 0.42, 0.72) * (0.65 + 0.35 * normal.y) * openness;
    let from_lava = GLOW * exp2(-6.5 * max(in.position.y, 0.0)) * (5.0 - 4.6 * normal.y);
    let shine = 0.03 * sun * highlight(normal, normalize(in.position - EYE), 0.55);
    return through_haze(albedo * (sun * saturate(dot(normal, SUN)) + from_sky + from_lava) + shine, in);
}

@fragment fn gold(in: Surface) -> @location(0) vec4f {
    let texel = textureSample(rock, anisotropic, in.detail.xy);
    let normal = roughened(normalize(in.normal), texel, 0.1);
    let view = normalize(in.position - EYE);
    let mirrored = reflect(view, normal);
    let ground = vec3(0.07, 0.055, 0.055) + 0.8 * GLOW * smoothstep(0.45, 1.0, -mirrored.y);
    let above = 1.7 * sky(mirrored) + vec3(0.5, 0.36, 0.2) * smoothstep(0.3, 1.0, mirrored.y);
    let surroundings = mix(ground, above, smoothstep(0.0, 0.12, mirrored.y + 0.2 * texel.r - 0.1));
    let fresnel = mix(vec3(1.0, 0.56, 0.16), vec3(1.0), pow(saturate(1.0 + dot(view, normal)), 5.0));
    let shine = 0.6 * highlight(normal, view, 0.32) + 0.08 * saturate(dot(normal, SUN));
    return through_haze(fresnel * (surroundings + shine * sunlight(in.position, in.normal)), in);
}

@fragment fn lava(in: Surface) -> @location(0) vec4f {
    let broad = textureSample(rock, anisotropic, in.position.xz * 0.045).r;
    let texel = textureSample(rock, anisotropic, in.position.xz * 0.13 + 0.15 * broad);
    let heat = saturate(1.0 - texel.a / (0.1 + 2.4 * broad * broad * broad)) * (0.4 + 1.1 * texel.r);
    let molten = vec3(5.0, 2.0, 0.3) * pow(vec3(heat + 0.001), vec3(2.0, 4.5, 7.0));
    return through_haze(molten + vec3(0.07, 0.02, 0.015) * texel.r, in);
}

@fragment fn evening(in: Surface) -> @location(0) vec4f {
    let direction = normalize(in.position);
    let uv = direction.xz / (abs(direction.y) + 0.07) * vec2(0.03, 0.055);
    let density = smoothstep(0.48, 0.75, textureSample(rock, anisotropic, uv).r);
    let cloud = 0.9 * sky(vec3(direction.x, 0.0, direction.z)) + vec3(0.22, 0.07, 0.03);
    return develop(mix(sky(direction), cloud, density * smoothstep(0.02, 0.14, direction.y)), in.clip);
}
