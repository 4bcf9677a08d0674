// Runs a vertex, a fragment and a compute shader, and prints their results. In this folder:
//
//     cc example.c $(pkg-config --cflags --libs scoria) -o example && ./example

#include <scoria.h>
#include <stdio.h>
#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

static void check(ScoriaResult result) {
    if (result != SCORIA_OK) {
        fprintf(stderr, "%s\n", scoria_last_error());
        exit(EXIT_FAILURE);
    }
}

static ScoriaRuntime *load(const char *path) {
    static char spirv[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    size_t size = fread(spirv, 1, sizeof spirv, file);
    fclose(file);

    ScoriaModule *module;
    ScoriaRuntime *runtime;
    check(scoria_module_create(spirv, size, &module));
    check(scoria_runtime_create(module, "main", NULL, &runtime));
    scoria_module_destroy(module);
    return runtime;
}

// Nine digits tell any two floats apart.
static void print(const char *name, const float *values, size_t count) {
    printf("%s:", name);
    for (size_t i = 0; i < count; i++) printf(" %.9g", values[i]);
    printf("\n");
}

int main(void) {
    ScoriaBindings *bindings;
    check(scoria_bindings_create(&bindings));
    ScoriaSlot first = {.set = 0, .binding = 0};
    ScoriaSelector radiance = {.name = "radiance"};

    // Three vertices.
    ScoriaRuntime *vertex = load("spin.vert.spv");
    float points[3 * 2] = {0.5f, 0, -0.25f, 0.5f, -0.25f, -0.5f}, angle = 0.3f, positions[3 * 4], light[3 * 3];
    check(scoria_runtime_set_input(vertex, (ScoriaSelector){.location = 0}, SCORIA_TYPE_F32, points, 6));
    check(scoria_bind_buffer(bindings, first, &angle, sizeof angle));
    check(scoria_runtime_run(vertex, 3, bindings));
    check(scoria_runtime_get_output(vertex, (ScoriaSelector){.built_in = "Position"}, SCORIA_TYPE_F32, positions, 12));
    check(scoria_runtime_get_output(vertex, radiance, SCORIA_TYPE_F32, light, LENGTH(light)));
    print("positions", positions, LENGTH(positions));
    print("radiance", light, LENGTH(light));

    // A fragment for each.
    ScoriaRuntime *fragment = load("tone.frag.spv");
    float exposure = 0.7f, colours[3 * 4];
    check(scoria_runtime_set_input(fragment, radiance, SCORIA_TYPE_F32, light, LENGTH(light)));
    check(scoria_bind_push_constants(bindings, &exposure, sizeof exposure));
    check(scoria_runtime_run(fragment, 3, bindings));
    check(scoria_runtime_get_output(fragment, (ScoriaSelector){.name = "colour"}, SCORIA_TYPE_F32, colours, 12));
    print("colours", colours, LENGTH(colours));

    // Two workgroups with barriers.
    ScoriaRuntime *compute = load("scan.comp.spv");
    float numbers[64];
    for (size_t i = 0; i < LENGTH(numbers); i++) numbers[i] = 1.0f / (float)(i + 1);
    check(scoria_bind_writable_buffer(bindings, first, numbers, sizeof numbers));
    check(scoria_runtime_dispatch(compute, (ScoriaAxes){2, 1, 1}, bindings));
    print("sums", numbers, LENGTH(numbers));

    scoria_runtime_destroy(vertex);
    scoria_runtime_destroy(fragment);
    scoria_runtime_destroy(compute);
    scoria_bindings_destroy(bindings);
    return EXIT_SUCCESS;
}
