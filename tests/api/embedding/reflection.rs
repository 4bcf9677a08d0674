//! What a module says of itself.

use scoria_shader::{DescriptorKind, Scalar};
use tinyjson::JsonValue;

use super::*;

const FRAGMENT: &str = "
    layout(location = 1, component = 2) flat in uvec2 ids;
    layout(location = 3) in vec2 spare;
    layout(location = 0, index = 1) out vec4 second;
    layout(set = 1, binding = 2) uniform sampler2DArray pictures[3];
    layout(binding = 5) buffer Lights { mat4 view; vec3 lights[]; };
    layout(push_constant) uniform Constants { layout(offset = 16) float gain; };
    layout(constant_id = 4) const int STEPS = -2;
    void main() {
        if (ids.x > STEPS) discard;
        second = gain * view * texture(pictures[1], lights[ids.y] + gl_FragCoord.xyz);
    }";

#[test]
fn an_entry_point_lists_its_whole_interface() {
    let module = parse(&glsl(Stage::FRAGMENT, FRAGMENT));
    let [entry] = module.entry_points() else { panic!("there is one entry point") };
    assert_eq!((entry.name.as_str(), entry.stage), ("main", scoria_shader::Stage::Fragment));
    assert_eq!(entry.execution_modes, ["OriginUpperLeft"]);
    assert_eq!([entry.uses_barriers, entry.uses_derivatives, entry.uses_discard], [false, true, true]);

    let input = |name| entry.inputs.iter().find(|input| input.name == name).unwrap();
    let ids = input("ids");
    assert_eq!(
        (ids.location, ids.component, ids.scalar, ids.length, ids.size),
        (Some(1), 2, Scalar::Uint(32), 2, 8)
    );
    assert_eq!((ids.type_name.as_str(), &ids.decorations[..]), ("vec2<u32>", &["Flat".to_owned()][..]));
    assert_eq!((ids.is_used, input("spare").is_used), (true, false));
    assert_eq!(
        (input("gl_FragCoord").location, input("gl_FragCoord").built_in.as_deref()),
        (None, Some("FragCoord"))
    );
    assert_eq!((entry.outputs[0].location, entry.outputs[0].decorations[0].as_str()), (Some(0), "Index 1"));

    let [lights, pictures] = &entry.descriptors[..] else { panic!("there are two descriptors") };
    assert_eq!((lights.set, lights.binding, lights.kind), (0, 5, DescriptorKind::StorageBuffer));
    let members = lights.block.iter().flat_map(|block| &block.members);
    let members: Vec<_> =
        members.map(|member| (member.type_name.as_str(), member.offset, member.size)).collect();
    assert_eq!(members, [("mat4x4<f32>", 0, 64), ("array<vec3<f32>>", 64, 0)]);
    assert_eq!((pictures.set, pictures.binding, pictures.count), (1, 2, Some(3)));
    assert_eq!(
        (pictures.kind, pictures.type_name.as_str()),
        (DescriptorKind::CombinedImageSampler, "sampler2DArray<f32>")
    );
    assert_eq!(entry.push_constants.as_ref().unwrap().size, 20);
    let steps = &entry.constants[0];
    assert_eq!(
        (steps.name.as_str(), steps.id, steps.scalar, steps.bits),
        ("STEPS", 4, Scalar::Int(32), 0xffff_fffe)
    );
}

#[test]
fn json_keeps_any_name_as_text() {
    let mut bytes: Vec<u8> = bytemuck::pod_collect_to_vec(&glsl(Stage::FRAGMENT, FRAGMENT));
    let name = bytes.windows(8).position(|word| word == b"pictures").unwrap();
    bytes[name..name + 8].copy_from_slice("\"},\\é<'".as_bytes());
    let json: JsonValue = Module::new(&bytes).unwrap().to_json().parse().unwrap();
    let pictures = &json["entry_points"][0]["descriptors"][1];
    assert_eq!(pictures["name"], "\"},\\é<'".to_owned().into());
    assert_eq!((&pictures["count"], &pictures["block"]), (&JsonValue::Number(3.0), &JsonValue::Null));
}

#[test]
fn either_byte_order_parses_and_anything_else_is_refused() {
    let words = example("scan.comp");
    let swapped: Vec<u32> = words.iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(parse(&swapped).entry_points(), parse(&words).entry_points());
    assert_fails(Module::new(b"#version 450"), ErrorKind::InvalidShader, "magic number");
    assert_fails(Module::new(&[0; 7]), ErrorKind::InvalidShader, "7 bytes long");
    let missing = Runtime::new(&parse(&words), "scan", &Options::new());
    assert_refused(missing, "no entry point \"scan\", only the compute shader \"main\"");
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; void main() {}";
    let geometry = Runtime::new(&parse(&glsl(Stage::GEOMETRY, geometry)), "main", &Options::new());
    assert_fails(geometry, ErrorKind::Unsupported, "a geometry shader runs only in a Vulkan pipeline");
}

#[test]
fn the_stage_chooses_among_entry_points_of_one_name() {
    let mut b = rspirv::dr::Builder::new();
    b.memory_model(rspirv::spirv::AddressingModel::Logical, rspirv::spirv::MemoryModel::GLSL450);
    let void = b.type_void();
    let signature = b.type_function(void, []);
    let function = b.begin_function(void, None, rspirv::spirv::FunctionControl::NONE, signature).unwrap();
    b.begin_block(None).and_then(|_| b.ret()).and_then(|()| b.end_function()).unwrap();
    b.entry_point(rspirv::spirv::ExecutionModel::Vertex, function, "main", []);
    b.entry_point(rspirv::spirv::ExecutionModel::Fragment, function, "main", []);
    let module = parse(&rspirv::binary::Assemble::assemble(&b.module()));
    assert_refused(Runtime::new(&module, "main", &Options::new()), "both a vertex and a fragment shader");
    let stage = scoria_shader::Stage::Fragment;
    assert_eq!(
        Runtime::new(&module, "main", &Options::new().stage(stage)).unwrap().entry_point().stage,
        stage
    );
}
