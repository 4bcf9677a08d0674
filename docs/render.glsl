// Basalt columns in a lake of lava, at dusk: the picture in render.png.
//
//     scoria render docs/render.glsl --size 1280x720 --output docs/render.png

const int SAMPLES = 4; // across and down each pixel
const vec3 SUN = vec3(-0.50, 0.17, 0.85);
const vec3 EMBER = vec3(1.0, 0.23, 0.03);
const vec2 FACES[3] = vec2[](vec2(1.0, 0.0), vec2(0.5, 0.8660254), vec2(-0.5, 0.8660254));
const float TALLEST = 7.0;

float hash(vec2 p) {
    uvec2 q = uvec2(ivec2(floor(p)) + 4096) * uvec2(1597334677u, 3812015801u);
    uint n = (q.x ^ q.y) * 1597334677u;
    return float((n ^ (n >> 15u)) * 2246822519u >> 8u) / 16777216.0;
}

float noise(vec2 p) {
    vec2 f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(p), hash(p + vec2(1, 0)), f.x), mix(hash(p + vec2(0, 1)), hash(p + 1.0), f.x), f.y);
}

float clouds(vec2 p) {
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.02; weight *= 0.5) {
        sum += weight * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
    }
    return sum;
}

// How far a point is from the middle of the river.
float bank(vec2 p) {
    return abs(p.x - 3.4 * sin(p.y * 0.17 + 0.2) + 0.16 * p.y);
}

// The height of the column with this centre. Those below zero are under the lava.
float height(vec2 centre) {
    float rise = bank(centre) - 3.1 + 2.4 * noise(centre * 0.33);
    float mass = TALLEST * (0.2 + 0.8 * noise(centre * 0.13 + 7.0)) - 0.8;
    return mass * (1.0 - exp(-rise * 0.17)) + 0.75 * hash(centre * vec2(2.0, 1.1547) + 0.5) - 0.6;
}

vec2 centreOf(vec2 p) {
    vec2 period = vec2(1.0, 1.7320508);
    vec2 a = round(p / period) * period, b = (floor(p / period) + 0.5) * period;
    return distance(p, a) < distance(p, b) ? a : b;
}

struct Hit {
    float far; // negative for the sky
    vec3 normal;
    vec2 centre;
};

// Walks the hexagons that a ray crosses.
Hit trace(vec3 from, vec3 along, int steps) {
    vec2 centre = centreOf(from.xz);
    vec3 normal = vec3(0, 1, 0);
    float entry = 0.0;
    for (int i = 0; i < steps; i++) {
        float exit = 1e9;
        vec2 next = vec2(0);
        for (int side = 0; side < 3; side++) {
            vec2 face = FACES[side] * (dot(along.xz, FACES[side]) < 0.0 ? -1.0 : 1.0);
            float reach = (0.5 - dot(from.xz - centre, face)) / max(dot(along.xz, face), 1e-9);
            if (reach < exit) {
                exit = reach;
                next = face;
            }
        }
        float top = max(height(centre), 0.0), y = from.y + along.y * entry;
        if (y < top) return Hit(entry, normal, centre);
        if (from.y + along.y * exit < top) return Hit((top - from.y) / along.y, vec3(0, 1, 0), centre);
        if (y > TALLEST && along.y > 0.0) break;
        centre += next;
        normal = -vec3(next.x, 0, next.y);
        entry = exit;
    }
    return Hit(-1.0, normal, centre);
}

vec3 haze(vec3 along) {
    float towards = max(dot(along, SUN), 0.0), up = max(along.y, 0.0);
    vec3 colour = mix(vec3(0.15, 0.075, 0.11), vec3(0.004, 0.018, 0.07), 1.0 - exp(-8.0 * up));
    return colour + vec3(1.1, 0.42, 0.12) * pow(towards, 16.0) * exp(-9.0 * abs(along.y));
}

vec3 sky(vec3 along) {
    float cover = smoothstep(0.45, 0.8, clouds(along.xz / (abs(along.y) + 0.06) * vec2(0.5, 1.1) + 0.02 * iTime));
    vec3 lit = vec3(0.08, 0.04, 0.07) + vec3(1.3, 0.40, 0.13) * pow(max(dot(along, SUN), 0.0), 11.0);
    return mix(haze(along), lit, 0.75 * cover * smoothstep(0.01, 0.09, along.y));
}

vec3 lava(vec2 p) {
    vec2 flow = p * vec2(1.5, 0.9) + vec2(0.0, 0.2 * iTime);
    float crust = clouds(flow + 1.5 * clouds(flow * 0.7));
    float heat = exp(-22.0 * abs(crust - 0.5)) + 0.55 * exp(-45.0 * abs(crust - 0.33));
    heat = (heat + 0.2 * clouds(p * 7.0)) * (0.55 + 0.8 * noise(p * 0.4));
    return 0.012 + vec3(4.5, 1.1, 0.12) * pow(vec3(heat), vec3(1.9, 3.0, 5.0));
}

vec3 rock(vec3 p, vec3 along, Hit hit) {
    vec2 local = p.xz - hit.centre;
    vec3 sides = 0.5 - abs(vec3(dot(local, FACES[0]), dot(local, FACES[1]), dot(local, FACES[2])));
    float nearest = min(sides.x, min(sides.y, sides.z)), farthest = max(sides.x, max(sides.y, sides.z));
    float second = sides.x + sides.y + sides.z - nearest - farthest;
    bool isTop = hit.normal.y > 0.5;
    float edge = isTop ? nearest : min(second, height(hit.centre) - p.y);

    vec2 grain = isTop ? p.xz * 5.0 : vec2(4.0 * (p.x + p.z), 7.0 * p.y);
    float rough = clouds(grain), tone = hash(hit.centre * vec2(2.0, 1.1547) + 90.5);
    vec3 normal = normalize(hit.normal + 0.35 * (vec3(rough, clouds(grain + 9.0), clouds(grain + 31.0)) - 0.5));
    vec3 albedo = vec3(0.055, 0.055, 0.06) * (0.35 + rough + 0.5 * tone) * (0.35 + 0.65 * smoothstep(0.0, 0.035, edge));

    float sunlit = trace(p + 0.01 * hit.normal, SUN, 28).far < 0.0 ? 1.0 : 0.0;
    float above = max(height(hit.centre + hit.normal.xz), 0.0);
    float open = isTop ? 1.0 : 0.35 + 0.65 * smoothstep(0.0, 0.8, p.y - above);
    vec3 light = vec3(9.0, 4.2, 1.9) * sunlit * max(dot(normal, SUN), 0.0);
    light += vec3(0.30, 0.42, 0.75) * open * (0.6 + 0.6 * normal.y);
    light += 42.0 * EMBER * exp(-1.5 * p.y - 0.3 * bank(p.xz)) * (isTop ? 0.12 : 1.0);
    float glint = pow(max(dot(reflect(along, normal), SUN), 0.0), 14.0) * sunlit * rough;
    return albedo * light + vec3(0.5, 0.24, 0.1) * glint;
}

vec3 view(vec2 screen) {
    vec3 eye = vec3(1.2, 5.4, -7.0), ahead = normalize(vec3(-0.2, -0.23, 1.0));
    vec3 right = normalize(cross(vec3(0, 1, 0), ahead));
    vec3 along = normalize(screen.x * right + screen.y * cross(ahead, right) + 1.15 * ahead);
    Hit hit = trace(eye, along, 210);
    if (hit.far < 0.0) return sky(along);
    vec3 p = eye + hit.far * along;
    vec3 colour = p.y < 0.001 ? lava(p.xz) : rock(p, along, hit);
    colour += 0.05 * EMBER * exp(-0.9 * p.y - 0.25 * bank(p.xz));
    return mix(haze(along), colour, exp(-pow(hit.far * 0.0135, 2.0)));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 sum = vec3(0);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        vec2 at = floor(fragCoord) + (vec2(i % SAMPLES, i / SAMPLES) + 0.5) / float(SAMPLES);
        sum += 1.0 - exp(-1.7 * view((at - 0.5 * iResolution.xy) / iResolution.y));
    }
    fragColor = vec4(pow(sum / float(SAMPLES * SAMPLES), vec3(1.0 / 2.2)), 1.0);
}
