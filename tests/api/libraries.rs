//! Pipelines that are linked from libraries, with and without optimisation.

use vk::{GraphicsPipelineLibraryFlagsEXT as Part, PipelineCreateFlags as Flags, ShaderStageFlags as Stage};

use crate::harness::reference::vertex;
use crate::harness::*;

const SIZE: u32 = 24;

const VERTEX: &str = "
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 colour;
    layout(location = 0) out uint word;
    layout(location = 1) out vec4 first;
    layout(location = 2) out vec2 second;
    layout(location = 3) out float third;
    void main() {
        gl_Position = position * (1 + colour.a);
        word = 77; first = colour; second = colour.gr * 2; third = colour.b / colour.r - colour.b / colour.r * 2;
    }";

/// They read all outputs in another order, few of them, and all as they are written. The first channel is 77.
const FRAGMENTS: [&str; 3] = [
    "layout(location = 0) flat in uint word; layout(location = 1) noperspective in vec4 first;
    layout(location = 2) in vec2 second; layout(location = 3) flat in float third;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(word, first.x + first.w, second.x - second.y, third); }",
    "layout(location = 0) flat in uint word; layout(location = 2) in vec2 second;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(word, second.y, 0, 1); }",
    "layout(location = 0) flat in uint word; layout(location = 1) flat in vec4 first;
    layout(location = 2) flat in vec2 second; layout(location = 3) flat in float third;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(word, dot(first, first), second.x + second.y, third); }",
];

pub fn link(whole: &Graphics, flags: Flags) -> Pipeline {
    let library = |parts: Part, stages: Stage| {
        let parts = vk::GraphicsPipelineLibraryCreateInfoEXT::default().flags(parts);
        let mut library = whole.clone();
        library.stages.retain(|present| stages.contains(present.stage));
        library.info.flags = Flags::LIBRARY_KHR | Flags::RETAIN_LINK_TIME_OPTIMIZATION_INFO_EXT;
        library.info.p_next = (&raw const parts).cast();
        library.build().raw
    };
    let libraries = [
        library(Part::VERTEX_INPUT_INTERFACE | Part::PRE_RASTERIZATION_SHADERS, !Stage::FRAGMENT),
        library(Part::FRAGMENT_SHADER | Part::FRAGMENT_OUTPUT_INTERFACE, Stage::FRAGMENT),
    ];
    let list = vk::PipelineLibraryCreateInfoKHR::default().libraries(&libraries);
    let mut linked = whole.clone();
    linked.stages.clear();
    (linked.info.flags, linked.info.p_next) = (flags, (&raw const list).cast());
    linked.build()
}

/// The bits that each fragment shader gives for triangles of which some need clipping and some make NaNs.
fn pictures(build: impl Fn(&Graphics) -> Pipeline) -> [Vec<[u32; 4]>; 3] {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(5));
    let mut corner = |number: u32| {
        let point = [(); 2].map(|()| rng.f64() * f64::from(SIZE));
        let colour = [(number % 4) as f32, rng.f32(), rng.f32(), rng.f32()];
        vertex(SIZE, point, 1.6 * rng.f32() - 0.4, colour)
    };
    let vertices: Vec<_> = (0..36).map(&mut corner).collect();
    let image = gpu.image(RGBA32F, SIZE, SIZE);
    let pass = gpu.pass(&[image]).clear_colour([0.0; 4]);
    FRAGMENTS.map(|fragment| {
        let whole = pass.graphics(VERTEX, fragment).vertices(&vertices, &[(RGBA32F, 0), (RGBA32F, 16)]);
        pass.draw(&build(&whole), 36);
        image.read::<[u32; 4]>().values
    })
}

#[test]
fn linking_changes_no_bit() {
    let expected = pictures(|whole| whole.build());
    for picture in &expected {
        assert!(picture.iter().filter(|pixel| f32::from_bits(pixel[0]) == 77.0).count() > 100);
    }
    for flags in [Flags::empty(), Flags::LINK_TIME_OPTIMIZATION_EXT] {
        assert!(pictures(|whole| link(whole, flags)) == expected, "with {flags:?}");
    }
}

#[test]
fn unlinked_vertex_code_serves_every_fragment_shader() {
    let vertex_kernels = |optimise| {
        let child = in_child(&[("SCORIA_DUMP", "lanes"), ("OPTIMISE", optimise)], || {
            let optimises = std::env::var("OPTIMISE").unwrap() == "1";
            let flags = if optimises { Flags::LINK_TIME_OPTIMIZATION_EXT } else { Flags::empty() };
            pictures(|whole| link(whole, flags));
        });
        child.stderr.lines().filter(|line| line.contains("vertex") && line.contains(": lane IR")).count()
    };
    assert_eq!([vertex_kernels("0"), vertex_kernels("1")], [1, FRAGMENTS.len()]);
}

/// Each stage adds to the value at location 2. Those that are `wide` also write location 0, which moves it.
fn through_all_stages(pass: &Pass, wide: [bool; 4]) -> Pipeline {
    let [vertex, control, evaluation, geometry] = [0, 1, 2, 3].map(|stage| {
        let (index, kind) = if stage == 1 { ("[gl_InvocationID]", "[]") } else { ("", "") };
        let input = if stage > 0 { "layout(location = 2) in vec2 last[];" } else { "" };
        let (other, write) = match wide[stage] {
            true => {
                (format!("layout(location = 0) out vec3 other{kind};"), format!("other{index} = vec3(9)"))
            }
            false => Default::default(),
        };
        format!("{input} {other} layout(location = 2) out vec2 next{kind};\n#define WRITE {write}\n")
    });
    let vertex = vertex + "void main() { WRITE; next = vec2(1, gl_VertexIndex); }";
    let control = control
        + "layout(vertices = 3) out;
        void main() {
            WRITE; next[gl_InvocationID] = last[gl_InvocationID] + 10;
            gl_TessLevelOuter = float[4](1, 1, 1, 1); gl_TessLevelInner[0] = 1;
        }";
    let evaluation = evaluation
        + "layout(triangles) in;
        void main() { WRITE; next = last[2] + 100; gl_Position = vec4(4 * gl_TessCoord.xy - 1, 0, 1); }";
    let geometry = geometry
        + "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        void main() {
            for (int i = 0; i < 3; i++) { WRITE; next = last[i] + 1000; gl_Position = gl_in[i].gl_Position; EmitVertex(); }
        }";
    let fragment = "layout(location = 2) flat in vec2 last; layout(location = 0) out vec4 colour;
        void main() { colour = last.xyxy; }";
    let mut whole = pass.graphics(&*vertex, fragment).topology(vk::PrimitiveTopology::PATCH_LIST);
    whole.tessellation.patch_control_points = 3;
    let whole = whole.stage(Stage::TESSELLATION_CONTROL, &*control).stage(Stage::GEOMETRY, &*geometry);
    link(&whole.stage(Stage::TESSELLATION_EVALUATION, &*evaluation), Flags::empty())
}

#[test]
fn unlinked_stages_serve_any_neighbours() {
    let child = in_child(&[("SCORIA_DUMP", "lanes")], || {
        let gpu = Gpu::new();
        let image = gpu.image(RGBA32F, 4, 4);
        let pass = gpu.pass(&[image]).clear_colour([0.0; 4]);
        for wide in 0..5 {
            pass.draw(&through_all_stages(&pass, [0, 1, 2, 3].map(|stage| stage == wide)), 3);
            assert_eq!(image.read::<[f32; 4]>().values, [[1111.0, 1112.0, 1111.0, 1112.0]; 16]);
        }
    });
    for stage in ["vertex", "control", "evaluation", "geometry"] {
        let kernels = child.stderr.lines().filter(|line| line.contains(stage) && line.contains(": lane IR"));
        assert_eq!(kernels.count(), 2, "{stage}");
    }
    let kernels = child.stderr.lines().filter(|line| line.contains("fragment") && line.contains(": lane IR"));
    assert_eq!(kernels.count(), 1);
}
