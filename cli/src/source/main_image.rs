//! The `mainImage` form of a fragment shader, which leaves its declarations and its `main` to the host.

use super::Text;

const UNIFORMS: &str = "#version 450
layout(std140, binding = 4) uniform Usual {
    vec3 iResolution; float iTime; vec4 iMouse; vec4 iDate; float iTimeDelta; float iFrameRate; int iFrame;
    vec3 iChannel0Resolution; vec3 iChannel1Resolution; vec3 iChannel2Resolution; vec3 iChannel3Resolution;
};
layout(location = 0) out vec4 mainImageColour;
vec3 iChannelResolution[4];
float iChannelTime[4];
const float iSampleRate = 44100.0;
";

const CHANNELS: &str = "
layout(binding = 0) uniform sampler2D iChannel0;
layout(binding = 1) uniform sampler2D iChannel1;
layout(binding = 2) uniform sampler2D iChannel2;
layout(binding = 3) uniform sampler2D iChannel3;
";

/// naga has no combined samplers and no `modf`, cannot make a `mat2` of a `vec4`, and trips over precisions.
const STAND_INS: &str = "
layout(binding = 5) uniform sampler channelSampler;
#define SAMPLED(t) sampler2D(t, channelSampler)
vec4 channelTexture(texture2D t, vec2 p) { return texture(SAMPLED(t), p); }
vec4 channelTexture(texture2D t, vec2 p, float bias) { return texture(SAMPLED(t), p, bias); }
vec4 channelLod(texture2D t, vec2 p, float lod) { return textureLod(SAMPLED(t), p, lod); }
vec4 channelGrad(texture2D t, vec2 p, vec2 x, vec2 y) { return textureGrad(SAMPLED(t), p, x, y); }
#undef SAMPLED
#define sampler2D texture2D
#define texture channelTexture
#define textureLod channelLod
#define textureGrad channelGrad
#define MODF(T) T modf(T x, out T whole) { whole = trunc(x); return x - whole; }
MODF(float) MODF(vec2) MODF(vec3) MODF(vec4)
#undef MODF
#define lowp
#define mediump
#define highp
mat2 m2of(vec4 v) { return mat2(v.xy, v.zw); }
mat2 m2of(float x) { return mat2(x); }
mat2 m2of(mat2 m) { return m; }
mat2 m2of(mat3 m) { return mat2(m); }
mat2 m2of(mat4 m) { return mat2(m); }
";

/// The form is GLSL ES 3.00, in which these are free names.
const LATER_KEYWORDS: &str = "
#define buffer buffer_
#define shared shared_
#define sampler sampler_
";

const MAIN: &str = "
void main() {
    iChannelResolution = vec3[4](iChannel0Resolution, iChannel1Resolution, iChannel2Resolution, iChannel3Resolution);
    iChannelTime = float[4](iTime, iTime, iTime, iTime);
    vec4 mainImageResult = vec4(0.0);
    mainImage(mainImageResult, gl_FragCoord.xy);
    mainImageColour = vec4(mainImageResult.rgb, 1.0);
}
";

/// Makes a whole shader of the text, if it has this form.
pub fn complete(text: &mut Text, for_glslang: bool) -> bool {
    let mut code = without_comments(&text.whole);
    if calls(&code, "mainImage").next().is_none() || calls(&code, "main").next().is_some() {
        return false;
    }
    let is_heading = |line: &str| {
        line.starts_with("#version") || line.starts_with("precision ") && line.matches(';').count() == 1
    };
    let blank = |line: &str| if is_heading(line.trim_start()) { blanked(line) } else { line.into() };
    code = code.split_inclusive('\n').map(blank).collect::<String>().replace("const in ", "      in ");
    let prelude = if for_glslang {
        [UNIFORMS, CHANNELS, LATER_KEYWORDS, "#line 1\n"].concat()
    } else {
        let converting = calls(&code, "mat2").filter(|(_, arguments)| is_one_expression(arguments));
        for start in converting.map(|(start, _)| start).collect::<Vec<_>>() {
            code.replace_range(start..start + "mat2".len(), "m2of");
        }
        [UNIFORMS, &CHANNELS.replace("sampler2D", "texture2D"), STAND_INS, LATER_KEYWORDS].concat()
    };
    (text.start, text.whole) = (prelude.len(), prelude + &code + MAIN);
    true
}

/// Spaces for as many bytes, on the same lines.
fn blanked(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

fn without_comments(mut rest: &str) -> String {
    let mut code = String::new();
    while let Some(next) = rest.chars().next() {
        let comment = match rest.get(..2) {
            Some("//") => rest.find('\n'),
            // One that spans lines stays, since it does not end a directive.
            Some("/*") => rest[2..].find("*/").map(|end| end + 4),
            _ => None,
        };
        let (part, after) = rest.split_at(comment.unwrap_or(next.len_utf8()));
        match comment {
            Some(_) if part.contains('\n') => code += &format!("/*{}*/", blanked(&part[2..part.len() - 2])),
            Some(_) => code += &blanked(part),
            None => code += part,
        }
        rest = after;
    }
    code
}

/// Where a name stands before a parenthesis, with all the text after that.
fn calls<'c>(code: &'c str, name: &'c str) -> impl Iterator<Item = (usize, &'c str)> {
    let starts_word =
        |&(start, _): &(usize, &str)| !code[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    let arguments =
        move |(start, _)| Some((start, code[start + name.len()..].trim_start().strip_prefix('(')?));
    code.match_indices(name).filter(starts_word).filter_map(arguments)
}

/// Whether there is a single argument before the closing parenthesis, and it is more than a number.
fn is_one_expression(arguments: &str) -> bool {
    let mut depth = 0;
    let ends = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth < 0 || depth == 0 && character == ','
    };
    arguments.find(ends).is_some_and(|end| {
        arguments[end..].starts_with(')') && arguments[..end].trim().parse::<f32>().is_err()
    })
}
