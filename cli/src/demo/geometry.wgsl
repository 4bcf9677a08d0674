// The demo's shapes, all made from vertex and instance indices: a golden knot over a lava lake, in a field of
// basalt columns.

const TAU = 6.2831853;
const EYE = vec3(0.0, 4.3, 13.0);
const GAZE = normalize(vec3(0.0, -0.135, -1.0));
const LENS = vec2(1.25, 2.2222);
const SUN = normalize(vec3(-0.62, 0.36, -0.55));
const KNOT_CENTRE = vec3(0.0, 3.35, 0.5);
const FIELD_SIDE = 56u;

// The corners of a quad's two triangles.
const QUAD = array(vec2(0u, 0u), vec2(1u, 0u), vec2(1u, 1u), vec2(0u, 0u), vec2(1u, 1u), vec2(0u, 1u));

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Where to sample the rock, how open the place is to the sky, and a number for the whole column.
    @location(2) detail: vec4f,
}

fn basis(forward: vec3f) -> mat3x3f {
    let right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    return mat3x3(right, cross(right, forward), forward);
}

fn from_eye(position: vec3f) -> vec4f {
    let view = (position - EYE) * basis(GAZE);
    return vec4(view.xy * LENS, view.z - 0.5, view.z);
}

fn from_sun(position: vec3f) -> vec4f {
    return vec4((position - vec3(0.0, 2.0, -9.0)) * basis(-SUN) / vec3(30.0, 16.0, 100.0) + vec3(0.0, 0.0, 0.5), 1.0);
}

fn seen(position: vec3f, normal: vec3f, detail: vec4f) -> Surface {
    return Surface(from_eye(position), position, normal, detail);
}

fn random(cell: vec2i) -> vec2f {
    var bits = bitcast<vec2u>(cell) * vec2(0x9e3779b1u, 0x85ebca77u);
    bits = (bits ^ (bits.yx >> vec2(15u))) * vec2(0x2c1b3c6du, 0x297a2d39u) + bits.yx;
    bits = (bits ^ (bits.yx >> vec2(13u))) * vec2(0xc2b2ae3du, 0x27d4eb2fu);
    return vec2f(bits >> vec2(8u)) / 16777216.0;
}

// Columns stand on a hexagonal grid, one unit apart.
fn column_centre(cell: vec2i) -> vec2f {
    return vec2(f32(cell.x) + 0.5 * f32(cell.y), 0.8660254 * f32(cell.y));
}

// A valley that winds away from the lake, between two ridges.
fn column_height(cell: vec2i) -> f32 {
    let p = column_centre(cell);
    let lake = length((p - vec2(0.0, 1.0)) * vec2(0.8, 1.0)) - 3.7;
    let river = abs(p.x + 0.16 * p.y - 2.2 * sin(0.25 * p.y)) - 0.9 + max(p.y, 0.0);
    let shore = min(lake, river);
    let ridges = smoothstep(2.0, 15.0, shore) * (3.3 + 1.5 * sin(0.33 * p.y + 0.21 * p.x + 3.6) + 0.09 * p.x);
    return min(shore * 0.5, 0.55) + ridges + (random(cell).x - 0.4) * (0.55 + 0.22 * ridges);
}

// Each of a column's six sides is a wall, a bevel and a wedge of the top.
fn column(vertex: u32, instance: u32) -> Surface {
    let row = 12 - i32(instance / FIELD_SIDE);
    let cell = vec2(i32(instance % FIELD_SIDE) - i32(FIELD_SIDE / 2u) - (row >> 1u), row);
    let side = vertex / 15u;
    let band = vertex % 15u / 6u;
    let corner = QUAD[vertex % 15u % 6u];
    let ring = band + corner.y;

    let steps = array(vec2(1, 0), vec2(1, -1), vec2(0, -1), vec2(-1, 0), vec2(-1, 1), vec2(0, 1));
    let outward = column_centre(steps[side]);
    let along = vec2(outward.y, -outward.x) * (f32(corner.x) - 0.5) * 0.57735;
    let top = column_height(cell);
    let neighbour = column_height(cell + steps[side]);
    let foot = min(top, neighbour) - 0.5;
    let offset = (0.5 * outward + along) * array(0.955, 0.955, 0.87, 0.0)[ring];
    let y = array(foot, top - 0.05, top, top)[ring];
    let place = column_centre(cell) + offset;

    let normal = normalize(vec3(outward.x, array(0.0, 1.2, 1e4)[band], outward.y));
    let wall = vec2(0.55 * (f32(side) + f32(corner.x)), 0.45 * y);
    let uv = select(offset, wall, band == 0u) * 0.3 + random(cell) * 7.0;
    let openness = select(0.45 + 0.9 * (y - neighbour), 1.0 - 0.8 * saturate(neighbour - top), ring > 1u);
    return seen(vec3(place.x, y, place.y), normal, vec4(uv, select(openness, 1.0, ring == 3u), random(cell).y));
}

fn knot_curve(t: f32) -> vec3f {
    let radius = 1.55 + 0.62 * cos(5.0 * t);
    let p = vec3(radius * sin(2.0 * t), radius * cos(2.0 * t), 0.55 * sin(5.0 * t));
    return vec3(0.98 * p.x + 0.2 * p.z, p.y, 0.98 * p.z - 0.2 * p.x);
}

// A tube of 320 rings of 24 quads.
fn knot(vertex: u32, instance: u32) -> Surface {
    let corner = QUAD[vertex % 6u];
    let uv = vec2(f32(vertex / 6u + corner.x) / 24.0, f32(instance + corner.y) / 320.0);
    let centre = knot_curve(TAU * uv.y);
    let tangent = knot_curve(TAU * uv.y + 0.01) - knot_curve(TAU * uv.y - 0.01);
    let across = normalize(cross(tangent, centre));
    let normal = cos(TAU * uv.x) * across + sin(TAU * uv.x) * normalize(cross(tangent, across));
    return seen(KNOT_CENTRE + centre + 0.28 * normal, normal, vec4(uv * vec2(1.0, 14.0), 1.0, 0.0));
}

@vertex fn column_from_eye(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Surface {
    return column(vertex, instance);
}

@vertex fn knot_from_eye(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Surface {
    return knot(vertex, instance);
}

@vertex fn column_from_sun(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> @builtin(position) vec4f {
    return from_sun(column(vertex, instance).position);
}

@vertex fn knot_from_sun(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> @builtin(position) vec4f {
    return from_sun(knot(vertex, instance).position);
}

@vertex fn lake_from_eye(@builtin(vertex_index) vertex: u32) -> Surface {
    let position = array(vec3(0.0, 0.0, 40.0), vec3(60.0, 0.0, -38.0), vec3(-60.0, 0.0, -38.0))[vertex];
    return seen(position, vec3(0.0, 1.0, 0.0), vec4(0.0));
}

// A triangle over the whole target, on the far plane.
@vertex fn backdrop(@builtin(vertex_index) vertex: u32) -> Surface {
    let p = vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 4.0 - 1.0;
    return Surface(vec4(p, 1.0, 1.0), basis(GAZE) * vec3(p / LENS, 1.0), vec3(0.0), vec4(p * 0.5 + 0.5, 0.0, 0.0));
}
