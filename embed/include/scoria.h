// libscoria runs SPIR-V shaders on the CPU with no Vulkan, with the same results as the Scoria driver.
//
// - A function that can fail gives a ScoriaResult, and scoria_last_error() then names the cause.
// - Each pointer must be null or valid for its type and count. A null one is refused, except for options,
//   for bindings, where a count is zero, and when destroying.
// - Text is UTF-8. Text that is returned belongs to the object that it came from.
// - An object may be destroyed before those that were made from it.
// - Threads may share an object as long as they pass it as const.

#ifndef SCORIA_H
#define SCORIA_H

// Made by cbindgen from embed/c/src. Do not edit.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended.
typedef enum ScoriaResult {
    // All went well.
    SCORIA_OK = 0,
    // A name, type or size does not fit the shader, or something that it needs was not given.
    SCORIA_INVALID_ARGUMENT = 1,
    // The module breaks a rule of SPIR-V or Vulkan.
    SCORIA_INVALID_SHADER = 2,
    // The bytes are no image, or a damaged one.
    SCORIA_INVALID_IMAGE = 3,
    // The request is valid, but past a limit or not implemented.
    SCORIA_UNSUPPORTED = 4,
    // The system refused memory.
    SCORIA_OUT_OF_MEMORY = 5,
    // Checked mode found the shader doing something whose result is undefined.
    SCORIA_FAULT = 6,
    // The watchdog stopped the shader.
    SCORIA_TIMEOUT = 7,
    // A defect in the library.
    SCORIA_INTERNAL_ERROR = 8,
} ScoriaResult;

// Buffers, textures, samplers and push constants. What a shader does not use is ignored.
//
// Buffers and textures are not copied. During a run they must exist, nothing else may write them, and a
// writable one must be bound only once and not be read by anything else.
typedef struct ScoriaBindings ScoriaBindings;

// Compiled entry points with a symbol table, which can be stored and run later with no compiling. Where the
// machine code does not serve (another release, CPU or options), it is compiled again from the stored SPIR-V.
typedef struct ScoriaImage ScoriaImage;

// A SPIR-V module. It never changes.
typedef struct ScoriaModule ScoriaModule;

// The choices for a runtime. Only the stage and the constants change its results. Null stands for the
// defaults: optimised code on the fastest back end, all cores, and a watchdog of 60 s.
typedef struct ScoriaOptions ScoriaOptions;

// A vertex, fragment or compute shader, specialised and ready to run.
typedef struct ScoriaRuntime ScoriaRuntime;

// An image in the driver's own layout. The shader's declaration decides whether it is flat, an array, a
// cube, a volume or a texel buffer.
typedef struct ScoriaTexture ScoriaTexture;

// The `shared` variables of a workgroup that waits at a barrier.
typedef struct ScoriaWorkgroup ScoriaWorkgroup;

// Where something is bound.
typedef struct ScoriaSlot {
    uint32_t set;
    uint32_t binding;
    // The element, if the binding is an array.
    uint32_t element;
} ScoriaSlot;

// The size of an image. Zero stands for one, except in the width.
typedef struct ScoriaExtent {
    uint32_t width;
    uint32_t height;
    uint32_t depth;
    // A cube has six.
    uint32_t layers;
    // How many mip levels it has.
    uint32_t levels;
} ScoriaExtent;

// One texel of an image. It is always within the extent.
typedef struct ScoriaPosition {
    // Across, down, and the depth or the layer.
    uint32_t coordinates[3];
    uint32_t level;
    uint32_t sample;
} ScoriaPosition;

// The bits of red, green, blue and alpha, as the type of the shader's image has them.
typedef union ScoriaTexel {
    float f32[4];
    int32_t i32[4];
    uint32_t u32[4];
} ScoriaTexel;

// What a shader samples. Components that its image does not have are zero.
typedef struct ScoriaLookup {
    // As the shader gives them, after any projection. The layer of an array comes last.
    float coordinates[4];
    // In texels.
    int32_t offset[3];
    // False if the shader names a level of detail.
    bool has_gradients;
    // How the coordinates change across and down the screen.
    float gradients[2][3];
    // The level of detail, or with gradients the bias.
    float lod;
    // The least level of detail that the shader allows.
    float min_lod;
} ScoriaLookup;

// An image that the caller serves, from any of the runtime's threads. A run fails if it needs a function
// that is null, or a gather, an atomic, a level-of-detail query or a 64-bit texel.
typedef struct ScoriaCallbacks {
    // The first argument of each function.
    void *context;
    // Answers size and level queries.
    struct ScoriaExtent extent;
    // How many samples each texel has. Zero stands for one.
    uint32_t samples;
    // Serves `imageLoad`, `texelFetch` and `subpassLoad`.
    void (*read)(void *context, const struct ScoriaPosition *at, union ScoriaTexel *texel);
    // Serves `imageStore`.
    void (*write)(void *context, const struct ScoriaPosition *at, const union ScoriaTexel *texel);
    // Serves `texture` and its kin.
    void (*sample)(void *context, const struct ScoriaLookup *lookup, union ScoriaTexel *texel);
    // Serves `texture` with a shadow sampler.
    float (*compare)(void *context, const struct ScoriaLookup *lookup, float reference);
} ScoriaCallbacks;

// As in `VkSamplerCreateInfo`, with Vulkan's numbers. All zeros take the nearest texel of the first level.
typedef struct ScoriaSampler {
    // 0 nearest, 1 linear.
    int32_t mag_filter;
    int32_t min_filter;
    int32_t mipmap_filter;
    // 0 repeat, 1 mirrored repeat, 2 clamp to edge, 3 clamp to border, 4 mirror clamp to edge.
    int32_t address[3];
    float lod_bias;
    float min_lod;
    float max_lod;
    // Above 1, it turns anisotropic filtering on.
    float max_anisotropy;
    // 0 never, 1 less, 2 equal, 3 less or equal, 4 greater, 5 not equal, 6 greater or equal, 7 always.
    int32_t compare;
    union ScoriaTexel border;
} ScoriaSampler;

// A kind of shader.
typedef uint32_t ScoriaStage;

// The C type of a shader's numbers. Those of 8 and 16 bits travel as the 32-bit ones of their kind.
typedef uint32_t ScoriaType;

// What executes shaders. All give the same bits.
typedef uint32_t ScoriaBackend;

// Which input or output is meant: by `name`, or else by `built_in`, or else by `location` and `component`.
typedef struct ScoriaSelector {
    const char *name;
    // As SPIR-V spells it: "FragCoord".
    const char *built_in;
    uint32_t location;
    uint32_t component;
} ScoriaSelector;

// A number for each axis of a dispatch.
typedef struct ScoriaAxes {
    uint32_t x;
    uint32_t y;
    uint32_t z;
} ScoriaAxes;

// `float`
#define SCORIA_TYPE_F32 0

// `double`
#define SCORIA_TYPE_F64 1

// `int32_t`
#define SCORIA_TYPE_I32 2

// `uint32_t`
#define SCORIA_TYPE_U32 3

// `int64_t`
#define SCORIA_TYPE_I64 4

// `uint64_t`
#define SCORIA_TYPE_U64 5

// `bool`
#define SCORIA_TYPE_BOOL 6

// A vertex shader.
#define SCORIA_STAGE_VERTEX 0

// A fragment shader.
#define SCORIA_STAGE_FRAGMENT 1

// A compute shader.
#define SCORIA_STAGE_COMPUTE 2

// Machine code for x86-64 with AVX2.
#define SCORIA_BACKEND_AVX2 0

// Machine code for AArch64, and for x86-64 with SSE4.2.
#define SCORIA_BACKEND_CRANELIFT 1

// Slow, but it runs anywhere and needs no executable memory.
#define SCORIA_BACKEND_INTERPRETER 2

// Machine code for x86-64 with AVX-512.
#define SCORIA_BACKEND_AVX512 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Starts with nothing bound.
enum ScoriaResult scoria_bindings_create(struct ScoriaBindings **bindings);

// Binds `size` bytes as a uniform buffer, or as a storage buffer that the shader only reads.
enum ScoriaResult scoria_bind_buffer(struct ScoriaBindings *bindings,
                                     struct ScoriaSlot slot,
                                     const void *contents,
                                     size_t size);

// Binds `size` bytes as a buffer that the shader may write.
enum ScoriaResult scoria_bind_writable_buffer(struct ScoriaBindings *bindings,
                                              struct ScoriaSlot slot,
                                              void *contents,
                                              size_t size);

// Binds an image, texel buffer or input attachment that the shader only reads.
enum ScoriaResult scoria_bind_texture(struct ScoriaBindings *bindings,
                                      struct ScoriaSlot slot,
                                      const struct ScoriaTexture *texture);

// Binds a storage image or storage texel buffer that the shader may write.
enum ScoriaResult scoria_bind_writable_texture(struct ScoriaBindings *bindings,
                                               struct ScoriaSlot slot,
                                               struct ScoriaTexture *texture);

// Binds an image whose texels are the caller's business. The structure is copied.
enum ScoriaResult scoria_bind_callbacks(struct ScoriaBindings *bindings,
                                        struct ScoriaSlot slot,
                                        const struct ScoriaCallbacks *callbacks);

// Binds a copy of a sampler. A combined image and sampler takes both in the same slot.
enum ScoriaResult scoria_bind_sampler(struct ScoriaBindings *bindings,
                                      struct ScoriaSlot slot,
                                      const struct ScoriaSampler *sampler);

// Copies `size` bytes of push constants, from offset zero on.
enum ScoriaResult scoria_bind_push_constants(struct ScoriaBindings *bindings,
                                             const void *contents,
                                             size_t size);

// Frees bindings, but nothing that is bound.
void scoria_bindings_destroy(struct ScoriaBindings *bindings);

// The cause of this thread's last failure. It lasts until the next one.
const char *scoria_last_error(void);

// Starts with no symbol.
enum ScoriaResult scoria_image_create(struct ScoriaImage **image);

// Reads `size` bytes that this or any earlier release has stored, and refuses them if they are damaged.
enum ScoriaResult scoria_image_from_bytes(const void *bytes, size_t size, struct ScoriaImage **image);

// Compiles an entry point, and adds it under the name `symbol`.
enum ScoriaResult scoria_image_add(struct ScoriaImage *image,
                                   const char *symbol,
                                   const struct ScoriaModule *module,
                                   const char *entry_point,
                                   const struct ScoriaOptions *options);

// Gives the stored form, which lasts until a symbol is added.
enum ScoriaResult scoria_image_to_bytes(const struct ScoriaImage *image, const void **bytes, size_t *size);

// Its symbols, as `scoria inspect --json` prints them. The text lasts until one is added. Null gives null.
const char *scoria_image_json(const struct ScoriaImage *image);

// Makes a symbol ready to run. Load only images that you trust as you would a shared library: they hold
// machine code, and their checksum tells damage but not forgery.
enum ScoriaResult scoria_image_load(const struct ScoriaImage *image,
                                    const char *symbol,
                                    const struct ScoriaOptions *options,
                                    struct ScoriaRuntime **runtime);

// Frees an image.
void scoria_image_destroy(struct ScoriaImage *image);

// Parses `size` bytes of SPIR-V of either byte order.
enum ScoriaResult scoria_module_create(const void *spirv, size_t size, struct ScoriaModule **module);

// Its entry points and their interfaces, as `scoria inspect --json` prints them. Null gives null.
const char *scoria_module_json(const struct ScoriaModule *module);

// Frees a module.
void scoria_module_destroy(struct ScoriaModule *module);

// Starts from the defaults.
enum ScoriaResult scoria_options_create(struct ScoriaOptions **options);

// Chooses among entry points that have the same name.
enum ScoriaResult scoria_options_set_stage(struct ScoriaOptions *options, ScoriaStage stage);

// Gives the specialization constant with this id the one number at `value`.
enum ScoriaResult scoria_options_set_constant(struct ScoriaOptions *options,
                                              uint32_t id,
                                              ScoriaType type,
                                              const void *value);

// Chooses the back end.
enum ScoriaResult scoria_options_set_backend(struct ScoriaOptions *options, ScoriaBackend backend);

// How many threads share a batch or dispatch, the calling one included: 1 to 1024.
enum ScoriaResult scoria_options_set_threads(struct ScoriaOptions *options, size_t threads);

// How much CPU time one invocation or workgroup may take before the call ends with `SCORIA_TIMEOUT`.
// Zero turns the watchdog off.
enum ScoriaResult scoria_options_set_timeout(struct ScoriaOptions *options, double seconds);

// Without optimisation, the shader IR stays as it was translated.
enum ScoriaResult scoria_options_set_optimise(struct ScoriaOptions *options, bool optimise);

// Checked mode ends a call with `SCORIA_FAULT` if the shader did something whose result is undefined.
enum ScoriaResult scoria_options_set_checked(struct ScoriaOptions *options, bool checked);

// Frees options.
void scoria_options_destroy(struct ScoriaOptions *options);

// Compiles the entry point with this name.
enum ScoriaResult scoria_runtime_create(const struct ScoriaModule *module,
                                        const char *entry_point,
                                        const struct ScoriaOptions *options,
                                        struct ScoriaRuntime **runtime);

// Gives an input its value until it is set again: `count` numbers, for one invocation, which then all have,
// or for each in turn. Built-ins have defaults.
enum ScoriaResult scoria_runtime_set_input(struct ScoriaRuntime *runtime,
                                           struct ScoriaSelector input,
                                           ScoriaType type,
                                           const void *values,
                                           size_t count);

// Says how much a fragment input grows to the next pixel across and down, with `count` numbers each.
enum ScoriaResult scoria_runtime_set_derivatives(struct ScoriaRuntime *runtime,
                                                 struct ScoriaSelector input,
                                                 const float *dx,
                                                 const float *dy,
                                                 size_t count);

// Runs so many independent vertex or fragment invocations.
enum ScoriaResult scoria_runtime_run(struct ScoriaRuntime *runtime,
                                     size_t invocations,
                                     const struct ScoriaBindings *bindings);

// Runs four fragments for each quad: top left, top right, bottom left and bottom right.
enum ScoriaResult scoria_runtime_run_quads(struct ScoriaRuntime *runtime,
                                           size_t quads,
                                           const struct ScoriaBindings *bindings);

// Copies out all `count` numbers of an output, for each invocation of the last run in turn.
enum ScoriaResult scoria_runtime_get_output(const struct ScoriaRuntime *runtime,
                                            struct ScoriaSelector output,
                                            ScoriaType type,
                                            void *values,
                                            size_t count);

// Says of all `count` invocations of the last run whether they were discarded.
enum ScoriaResult scoria_runtime_get_discarded(const struct ScoriaRuntime *runtime,
                                               bool *discarded,
                                               size_t count);

// Runs so many workgroups on the runtime's threads, and waits for them.
enum ScoriaResult scoria_runtime_dispatch(struct ScoriaRuntime *runtime,
                                          struct ScoriaAxes workgroups,
                                          const struct ScoriaBindings *bindings);

// Runs only the invocation with this `GlobalInvocationId`, of a dispatch of so many workgroups.
enum ScoriaResult scoria_runtime_invoke(struct ScoriaRuntime *runtime,
                                        struct ScoriaAxes id,
                                        struct ScoriaAxes workgroups,
                                        const struct ScoriaBindings *bindings);

// Runs one workgroup of such a dispatch on this thread, and calls `look`, unless it is null, at each barrier
// and at the end. That must not use this runtime.
enum ScoriaResult scoria_runtime_step(struct ScoriaRuntime *runtime,
                                      struct ScoriaAxes workgroup,
                                      struct ScoriaAxes workgroups,
                                      const struct ScoriaBindings *bindings,
                                      void (*look)(void *context, const struct ScoriaWorkgroup *workgroup),
                                      void *context);

// Copies out all `size` bytes of a `shared` variable.
enum ScoriaResult scoria_workgroup_get_variable(const struct ScoriaWorkgroup *workgroup,
                                                const char *name,
                                                void *contents,
                                                size_t size);

// The lines that `debugPrintfEXT` printed in the last run. They last until the next. Null gives null.
const char *scoria_runtime_printed(const struct ScoriaRuntime *runtime);

// Whether its machine code came from an image, and was not compiled again.
bool scoria_runtime_is_precompiled(const struct ScoriaRuntime *runtime);

// Frees a runtime, and ends its threads.
void scoria_runtime_destroy(struct ScoriaRuntime *runtime);

// Copies `size` bytes of pixels: level after level, each made of its layers or depths, each of rows with no
// gaps. `format` is Vulkan's name for it, such as "R8G8B8A8_SRGB".
enum ScoriaResult scoria_texture_create(const char *format,
                                        struct ScoriaExtent extent,
                                        const void *pixels,
                                        size_t size,
                                        struct ScoriaTexture **texture);

// Copies out what it holds now, in the same order and size.
enum ScoriaResult scoria_texture_get_pixels(const struct ScoriaTexture *texture, void *pixels, size_t size);

// Frees a texture. Bindings that hold it must not be run afterwards.
void scoria_texture_destroy(struct ScoriaTexture *texture);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SCORIA_H */
