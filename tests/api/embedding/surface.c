// Calls what the example does not. Its argument is a fragment shader that uses every kind of image.

#include <assert.h>
#include <scoria.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) expect(call, SCORIA_OK, "", __LINE__)
#define FAILS(call, result, cause) expect(call, result, cause, __LINE__)
#define SLOT(number) ((ScoriaSlot){.binding = number})

static const ScoriaAxes ONE = {1, 1, 1}, ORIGIN = {0, 0, 0};

static void expect(ScoriaResult actual, ScoriaResult expected, const char *cause, int line) {
    if (actual != expected || !strstr(scoria_last_error(), cause)) {
        printf("line %d gave %d: %s\n", line, actual, scoria_last_error());
        exit(EXIT_FAILURE);
    }
}

static ScoriaModule *load(const char *path) {
    static char spirv[1 << 16];
    FILE *file = fopen(path, "rb");
    assert(file);
    ScoriaModule *module;
    OK(scoria_module_create(spirv, fread(spirv, 1, sizeof spirv, file), &module));
    fclose(file);
    return module;
}

static void read_texel(void *context, const ScoriaPosition *at, ScoriaTexel *texel) {
    texel->f32[0] = ((float *)context)[4 * at->coordinates[1] + at->coordinates[0]];
}

static void write_texel(void *context, const ScoriaPosition *at, const ScoriaTexel *texel) {
    ((float *)context)[4 * at->coordinates[1] + at->coordinates[0]] = texel->f32[0];
}

static void sample(void *context, const ScoriaLookup *lookup, ScoriaTexel *texel) {
    assert(context && lookup->has_gradients);
    texel->f32[0] = 10 * lookup->coordinates[0] + lookup->gradients[0][0];
}

static float compare(void *context, const ScoriaLookup *lookup, float reference) {
    assert(context);
    return reference + lookup->coordinates[1];
}

static void test_images(const char *path) {
    ScoriaModule *module = load(path);
    ScoriaRuntime *runtime;
    ScoriaBindings *bindings;
    ScoriaTexture *ramp, *stored;
    float pixels[2] = {1, 2}, hosted[8] = {[6] = 42}, x = 3, dx = 0.5f, dy = 2, result[16];
    ScoriaCallbacks callbacks = {hosted, {.width = 4, .height = 2}, 0, read_texel, write_texel, sample, compare};
    ScoriaSelector first = {.location = 0};
    OK(scoria_runtime_create(module, "main", NULL, &runtime));
    OK(scoria_bindings_create(&bindings));
    OK(scoria_texture_create("R32_SFLOAT", (ScoriaExtent){.width = 2}, pixels, sizeof pixels, &ramp));
    OK(scoria_texture_create("R32_SFLOAT", (ScoriaExtent){.width = 2}, pixels, sizeof pixels, &stored));
    OK(scoria_bind_texture(bindings, SLOT(0), ramp));
    OK(scoria_bind_sampler(bindings, SLOT(0), &(ScoriaSampler){.mag_filter = 1, .min_filter = 1}));
    OK(scoria_bind_callbacks(bindings, SLOT(1), &callbacks));
    OK(scoria_bind_callbacks(bindings, SLOT(2), &callbacks));
    OK(scoria_bind_writable_texture(bindings, SLOT(3), stored));
    OK(scoria_bind_callbacks(bindings, SLOT(4), &callbacks));
    OK(scoria_runtime_set_input(runtime, first, SCORIA_TYPE_F32, &x, 1));
    OK(scoria_runtime_set_derivatives(runtime, first, &dx, &dy, 1));
    OK(scoria_runtime_run(runtime, 1, bindings));
    OK(scoria_runtime_get_output(runtime, first, SCORIA_TYPE_F32, result, 4));
    assert(result[0] == 1.5f && result[1] == 30.5f && result[2] == 6 && result[3] == 2);
    OK(scoria_texture_get_pixels(stored, pixels, sizeof pixels));
    assert(pixels[0] == 42 && pixels[1] == 2 && hosted[3] == 3);

    bool discarded[4] = {true, true, true, true};
    OK(scoria_runtime_set_input(runtime, first, SCORIA_TYPE_F32, (float[]){1, 2, 5, 8}, 4));
    OK(scoria_runtime_run_quads(runtime, 1, bindings));
    OK(scoria_runtime_get_output(runtime, first, SCORIA_TYPE_F32, result, 16));
    OK(scoria_runtime_get_discarded(runtime, discarded, 4));
    assert(result[3] == 4 && result[15] == 6 && !discarded[0] && !discarded[3]);
    assert(!strcmp(scoria_runtime_printed(runtime), "1\n2\n5\n8\n"));

    ScoriaResult invalid = SCORIA_INVALID_ARGUMENT;
    FAILS(scoria_runtime_get_output(runtime, first, SCORIA_TYPE_F32, result, 4), invalid, "there are 16 values");
    FAILS(scoria_runtime_get_output(runtime, first, SCORIA_TYPE_I32, result, 16), invalid, "f32, not i32");
    FAILS(scoria_runtime_get_output(runtime, first, 99, result, 16), invalid, "99 is no ScoriaType");
    FAILS(scoria_runtime_set_input(runtime, first, SCORIA_TYPE_F32, NULL, 1), invalid, "values is null");
    FAILS(scoria_runtime_run(NULL, 1, bindings), invalid, "runtime is null");
    FAILS(scoria_runtime_run(runtime, 4, NULL), invalid, "needs a texture or callbacks");
    FAILS(scoria_bind_sampler(bindings, SLOT(0), &(ScoriaSampler){.compare = 8}), invalid, "8 is no comparison");
    callbacks.compare = NULL;
    OK(scoria_bind_callbacks(bindings, SLOT(2), &callbacks));
    FAILS(scoria_runtime_run(runtime, 4, bindings), SCORIA_UNSUPPORTED, "do not serve comparisons");

    scoria_texture_destroy(ramp);
    scoria_texture_destroy(stored);
    scoria_bindings_destroy(bindings);
    scoria_runtime_destroy(runtime);
    scoria_module_destroy(module);
}

static void add_last_sum(void *total, const ScoriaWorkgroup *workgroup) {
    float sums[32];
    OK(scoria_workgroup_get_variable(workgroup, "sums", sums, sizeof sums));
    *(float *)total += sums[31];
}

static void test_stored_code(void) {
    ScoriaModule *module = load("scan.comp.spv");
    assert(strstr(scoria_module_json(module), "\"workgroup_size\": [32, 1, 1]"));
    ScoriaOptions *options;
    OK(scoria_options_create(&options));
    OK(scoria_options_set_stage(options, SCORIA_STAGE_COMPUTE));
    OK(scoria_options_set_constant(options, 0, SCORIA_TYPE_F32, &(float){2}));
    OK(scoria_options_set_backend(options, SCORIA_BACKEND_INTERPRETER));
    OK(scoria_options_set_threads(options, 2));
    OK(scoria_options_set_timeout(options, 0));
    OK(scoria_options_set_optimise(options, false));
    OK(scoria_options_set_checked(options, true));
    FAILS(scoria_options_set_timeout(options, -1), SCORIA_INVALID_ARGUMENT, "no number of seconds");

    ScoriaImage *image, *copy;
    const void *bytes;
    size_t size;
    OK(scoria_image_create(&image));
    assert(!strcmp(scoria_image_json(image), "{\"symbols\": []}"));
    OK(scoria_image_add(image, "scan", module, "main", options));
    OK(scoria_image_to_bytes(image, &bytes, &size));
    FAILS(scoria_image_from_bytes(bytes, size - 1, &copy), SCORIA_INVALID_IMAGE, "damaged");
    assert(!copy);
    OK(scoria_image_from_bytes(bytes, size, &copy));
    const char *json = scoria_image_json(copy);
    assert(strstr(json, "interpreter") && strstr(json, ", checked, unoptimised") && !strstr(json, "watchdog"));

    ScoriaRuntime *runtime;
    ScoriaBindings *bindings;
    float numbers[32], total = 0;
    for (int i = 0; i < 32; i++) numbers[i] = 1;
    OK(scoria_image_load(copy, "scan", options, &runtime));
    assert(scoria_runtime_is_precompiled(runtime));
    OK(scoria_bindings_create(&bindings));
    OK(scoria_bind_writable_buffer(bindings, SLOT(0), numbers, sizeof numbers));
    OK(scoria_runtime_step(runtime, ORIGIN, ONE, bindings, add_last_sum, &total));
    assert(total == 2 * (2 * (1 + 2 + 4 + 8 + 16) + 32) && numbers[31] == 64);
    OK(scoria_runtime_invoke(runtime, ORIGIN, ONE, bindings));
    assert(numbers[0] == 4 && numbers[1] == 4);
    FAILS(scoria_runtime_dispatch(runtime, (ScoriaAxes){2, 1, 1}, bindings), SCORIA_FAULT, "out of bounds");

    scoria_bindings_destroy(bindings);
    scoria_runtime_destroy(runtime);
    scoria_image_destroy(image);
    scoria_image_destroy(copy);
    scoria_options_destroy(options);
    scoria_module_destroy(module);
    FAILS(scoria_module_create("none", 4, &module), SCORIA_INVALID_SHADER, "magic number");
    scoria_module_destroy(module);
}

int main(int count, char **arguments) {
    assert(count == 2);
    test_images(arguments[1]);
    test_stored_code();
    puts("passed");
    return EXIT_SUCCESS;
}
