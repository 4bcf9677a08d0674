//! glslang's C interface. The crate `glslang` wraps it too, but cannot put line numbers into the code.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr;

use glslang::limits::ResourceLimits;
use glslang_sys::*;
use scoria_shader::Stage;

/// Gives the name and the text of a header, from its name in a directive, the name of the file that has the
/// directive, and the depth of the inclusion. The main file's name is empty.
pub type Includer<'i> = &'i mut dyn FnMut(&str, &str, usize) -> Result<(String, String), String>;

/// Compiles GLSL for Vulkan 1.1, or gives the compiler's log.
///
/// With an includer, the source is preprocessed in a pass of its own, which moves the columns in messages.
pub fn compile(
    source: &str,
    name: &str,
    stage: Stage,
    includer: Option<Includer>,
) -> Result<Vec<u32>, String> {
    use glslang_messages_t as Messages;
    let (source, name, stage) = (c_string(source), c_string(name), stage_of(stage));
    let mut limits = ResourceLimits::default();
    // The runtime has the last word on sizes.
    limits.set_max_compute_work_group_size_z(1024);
    let mut headers = includer.map(|includer| Headers { includer, texts: Vec::new(), results: Vec::new() });
    let preprocesses = headers.is_some();
    let input = glslang_input_t {
        language: glslang_source_t::GLSL,
        stage,
        client: glslang_client_t::Vulkan,
        client_version: glslang_target_client_version_t::Vulkan1_1,
        target_language: glslang_target_language_t::SPIRV,
        target_language_version: glslang_target_language_version_t::SPIRV1_3,
        code: source.as_ptr(),
        default_version: 100,
        default_profile: glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages: Messages::SPV_RULES | Messages::VULKAN_RULES | Messages::DISPLAY_ERROR_COLUMN,
        // `ResourceLimits` is a transparent wrapper of the C structure.
        resource: ptr::from_ref(&limits).cast(),
        callbacks: glsl_include_callbacks_t {
            include_system: Some(include),
            include_local: Some(include),
            free_include_result: None,
        },
        callbacks_ctx: headers.as_mut().map_or(ptr::null_mut(), |headers| ptr::from_mut(headers).cast()),
    };
    glslang::Compiler::acquire().ok_or("glslang cannot start")?;

    // SAFETY: all that `input` points to outlives the shader, which outlives the program. Only preprocessing
    // calls `include`, and then its context is `headers`. Code is made only of a stage that has been linked.
    unsafe {
        let shader = Owned(glslang_shader_create(&input), glslang_shader_delete);
        let mapping =
            glslang_shader_options_t::AUTO_MAP_BINDINGS | glslang_shader_options_t::AUTO_MAP_LOCATIONS;
        glslang_shader_set_options(shader.0, mapping.0);
        glslang_shader_set_preprocessed_code(shader.0, source.as_ptr());
        if preprocesses && glslang_shader_preprocess(shader.0, &input) == 0
            || glslang_shader_parse(shader.0, &input) == 0
        {
            return Err(string(glslang_shader_get_info_log(shader.0)));
        }

        let program = Owned(glslang_program_create(), glslang_program_delete);
        glslang_program_add_shader(program.0, shader.0);
        if glslang_program_link(program.0, input.messages.0) == 0 || glslang_program_map_io(program.0) == 0 {
            return Err(string(glslang_program_get_info_log(program.0)));
        }
        glslang_program_set_source_file(program.0, stage, name.as_ptr());
        // Zeros are flags that are off, and strings that are absent.
        let mut options = glslang_spv_options_t { generate_debug_info: true, ..std::mem::zeroed() };
        glslang_program_SPIRV_generate_with_options(program.0, stage, &mut options);
        // glslang goes on past what it cannot translate, and only notes it.
        let log = string(glslang_program_SPIRV_get_messages(program.0));
        if log.lines().any(|line| line.starts_with("error") || line.starts_with("Missing functionality")) {
            return Err(log);
        }
        let mut words = vec![0; glslang_program_SPIRV_get_size(program.0)];
        glslang_program_SPIRV_get(program.0, words.as_mut_ptr());
        Ok(words)
    }
}

fn stage_of(stage: Stage) -> glslang_stage_t {
    match stage {
        Stage::Vertex => glslang_stage_t::Vertex,
        Stage::TessellationControl => glslang_stage_t::TesselationControl,
        Stage::TessellationEvaluation => glslang_stage_t::TesselationEvaluation,
        Stage::Geometry => glslang_stage_t::Geometry,
        Stage::Fragment => glslang_stage_t::Fragment,
        Stage::Compute => glslang_stage_t::Compute,
    }
}

/// An object of glslang's, and the function that deletes it.
struct Owned<T>(*mut T, unsafe extern "C" fn(*mut T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: nothing else deletes the object.
        unsafe { (self.1)(self.0) }
    }
}

/// Keeps what glslang has been lent until the compilation is over.
struct Headers<'i> {
    includer: Includer<'i>,
    texts: Vec<CString>,
    /// Each has an allocation to itself, so that it stays in place.
    results: Vec<Vec<glsl_include_result_t>>,
}

/// # Safety
/// `context` must point to `Headers`, and the names to C strings.
unsafe extern "C" fn include(
    context: *mut c_void,
    header: *const c_char,
    parent: *const c_char,
    depth: usize,
) -> *mut glsl_include_result_t {
    // SAFETY: the caller's promise.
    let (headers, header, parent) =
        unsafe { (&mut *context.cast::<Headers>(), string(header), string(parent)) };
    // With no name, the text is the reason for the failure.
    let (name, text) =
        (headers.includer)(&header, &parent, depth).unwrap_or_else(|cause| (String::new(), cause));
    let (name, text) = (c_string(&name), c_string(&text));
    let mut result = vec![glsl_include_result_t {
        header_name: name.as_ptr(),
        header_data: text.as_ptr(),
        header_length: text.count_bytes(),
    }];
    let lent = result.as_mut_ptr();
    headers.texts.extend([name, text]);
    headers.results.push(result);
    lent
}

fn c_string(text: &str) -> CString {
    CString::new(text).expect("neither decoded text nor a path has a zero byte")
}

/// # Safety
/// `text` must be null or a C string.
unsafe fn string(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}
