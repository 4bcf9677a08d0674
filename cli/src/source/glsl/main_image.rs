//! The `mainImage` form of a fragment shader, which leaves its declarations and its `main` to the host.

/// The form is GLSL ES 3.00, in which the names at the end are free.
pub const DECLARATIONS: &str = "
layout(binding = 0) uniform sampler2D iChannel0;
layout(binding = 1) uniform sampler2D iChannel1;
layout(binding = 2) uniform sampler2D iChannel2;
layout(binding = 3) uniform sampler2D iChannel3;
layout(std140, binding = 4) uniform Usual {
    vec3 iResolution; float iTime; vec4 iMouse; vec4 iDate; float iTimeDelta; float iFrameRate; int iFrame;
    vec3 iChannel0Resolution; vec3 iChannel1Resolution; vec3 iChannel2Resolution; vec3 iChannel3Resolution;
};
layout(location = 0) out vec4 mainImageColour;
vec3 iChannelResolution[4] = vec3[](iChannel0Resolution, iChannel1Resolution, iChannel2Resolution, iChannel3Resolution);
float iChannelTime[4] = float[](iTime, iTime, iTime, iTime);
const float iSampleRate = 44100.0;
#define buffer buffer_
#define sampler sampler_
#define shared shared_
";

pub const MAIN: &str = "
void main() {
    vec4 mainImageResult = vec4(0.0);
    mainImage(mainImageResult, gl_FragCoord.xy);
    mainImageColour = vec4(mainImageResult.rgb, 1.0);
}
";

/// `code` has no comments.
pub fn is_form_of(code: &str) -> bool {
    has_function(code, "mainImage") && !has_function(code, "main")
}

/// Whether a name stands before a parenthesis.
fn has_function(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(start, _)| {
        !code[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && code[start + name.len()..].trim_start().starts_with('(')
    })
}
