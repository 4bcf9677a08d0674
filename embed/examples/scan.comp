#version 450
// Replaces each run of 32 numbers by their running sums.

layout(local_size_x = 32) in;
layout(binding = 0) buffer Numbers { float numbers[]; };
layout(constant_id = 0) const float SCALE = 1;
shared float sums[32];

void main() {
    uint i = gl_LocalInvocationID.x;
    sums[i] = SCALE * numbers[gl_GlobalInvocationID.x];
    for (uint reach = 1; reach < 32; reach *= 2) {
        barrier();
        float before = i >= reach ? sums[i - reach] : 0;
        barrier();
        sums[i] += before;
    }
    numbers[gl_GlobalInvocationID.x] = sums[i];
}
