//! Images of compiled code.

use std::{env, fs, process};

use scoria_shader::{Bindings, CodeImage, Extent, Sampler, Texture};
use xxhash_rust::xxh3::xxh3_128;

use super::*;
use crate::harness::in_child;

const SAMPLING: &str = "layout(binding = 0) uniform sampler2D t;
    layout(location = 0) out vec2 result;
    void main() { result = vec2(texture(t, vec2(0.5)).r, dFdx(3 * gl_FragCoord.x)); }";

fn image(options: &Options) -> CodeImage {
    let (mut image, scan) = (CodeImage::new(), parse(&example("scan.comp")));
    image.add("scan", &scan, "main", options).unwrap();
    image.add("doubled scan", &scan, "main", &options.clone().constant(0, 2f32)).unwrap();
    image.add("sample", &parse(&glsl(Stage::FRAGMENT, SAMPLING)), "main", options).unwrap();
    image
}

fn load(bytes: &[u8], symbol: &str, options: &Options) -> Result<Runtime, Error> {
    // SAFETY: the tests have made their images themselves.
    unsafe { CodeImage::from_bytes(bytes)?.load(symbol, options) }
}

/// The sum of 32 ones, and whether stored code gave it.
fn sum(mut scan: Runtime) -> (f32, bool) {
    let mut numbers = [1f32; 32];
    scan.dispatch([1; 3], &mut Bindings::new().buffer_mut((0, 0), &mut numbers)).unwrap();
    (numbers[31], scan.is_precompiled())
}

#[test]
fn an_image_saved_by_one_process_runs_in_another_on_each_back_end() {
    let child = || {
        let (path, chosen) = (env::var("IMAGE").unwrap(), env::var("BACKEND").unwrap());
        let options =
            Options::new().backend(backends().find(|backend| format!("{backend:?}") == chosen).unwrap());
        let bytes = fs::read(path).unwrap();
        assert!(image(&options).to_bytes() == bytes, "another process makes other bytes");
        let mut sample = load(&bytes, "sample", &options).unwrap();
        let ramp = Texture::new("R32_SFLOAT", Extent::new(2, 1), &[1f32, 2.0]).unwrap();
        sample.run(1, &mut Bindings::new().texture((0, 0), &ramp).sampler((0, 0), Sampler::LINEAR)).unwrap();
        let sums = ["scan", "doubled scan"].map(|symbol| sum(load(&bytes, symbol, &options).unwrap()));
        (sums, sample.output::<f32>(0).unwrap(), sample.is_precompiled())
    };
    if env::var_os("IMAGE").is_some() {
        in_child(&[], child);
    }
    let path = format!("{}/{}.scoria", env!("CARGO_TARGET_TMPDIR"), process::id());
    for backend in backends() {
        fs::write(&path, image(&Options::new().backend(backend)).to_bytes()).unwrap();
        let result = in_child(&[("IMAGE", &path), ("BACKEND", &format!("{backend:?}"))], child).result;
        assert_eq!(result, "([(32.0, true), (64.0, true)], [1.5, 3.0], true)", "{backend:?}");
    }
    fs::remove_file(path).unwrap();
}

#[test]
fn other_options_compile_the_stored_spirv_again() {
    let bytes = image(&Options::new()).to_bytes();
    let doubled = |options: Options| sum(load(&bytes, "doubled scan", &options).unwrap());
    assert_eq!(doubled(Options::new().threads(3)), (64.0, true));
    assert_eq!(doubled(Options::new().checked(true)), (64.0, false));
    assert_eq!(doubled(Options::new().backend(Backend::Interpreter)), (64.0, false));
    assert_eq!(doubled(Options::new().constant(0, 3f32)), (96.0, false));
    assert_refused(
        load(&bytes, "main", &Options::new()),
        "no symbol \"main\", only \"scan\", \"doubled scan\"",
    );
    let again = image(&Options::new()).add("scan", &parse(&example("scan.comp")), "main", &Options::new());
    assert_refused(again, "already has a symbol \"scan\"");
}

#[test]
fn stored_code_checks_its_bindings_and_can_be_stepped() {
    let mut scan = load(&image(&Options::new()).to_bytes(), "doubled scan", &Options::new()).unwrap();
    let (mut numbers, mut first) = ([1f32; 32], None);
    assert_refused(
        scan.dispatch([1; 3], &mut Bindings::new().buffer((0, 0), &numbers)),
        "needs a writable buffer",
    );
    let mut bindings = Bindings::new().buffer_mut((0, 0), &mut numbers);
    scan.step([0; 3], [1; 3], &mut bindings, |memory| _ = first.get_or_insert(memory.read::<f32>("sums")))
        .unwrap();
    assert_eq!(first, Some(Ok(vec![2.0; 32])));
}

/// Never make this file again: it stands for those that people have stored.
#[test]
fn an_image_of_format_version_1_runs() {
    let bytes = include_bytes!("version-1.scoria");
    let image = CodeImage::from_bytes(bytes).unwrap();
    let [symbol] = image.symbols() else { panic!("there is one symbol") };
    assert_eq!((symbol.name(), symbol.entry_point().constants[0].bits), ("main", 2.5f32.to_bits().into()));
    assert!(symbol.target().contains("avx2 x86_64") && symbol.code_size() > 0);
    assert_eq!(sum(load(bytes, "main", &Options::new()).unwrap()).0, 80.0);
}

/// Written from the manual's description alone.
fn foreign_image(version: u32) -> Vec<u8> {
    let number = |number: u32| number.to_le_bytes().to_vec();
    let bytes = |bytes: &[u8]| [&number(bytes.len() as u32), bytes].concat();
    let head = [
        b"\x89Scoria\n".to_vec(),
        number(version),
        number(1),
        bytes(bytemuck::cast_slice(&example("scan.comp"))),
    ];
    let symbol = [number(1), bytes(b"scan"), number(0), number(5), bytes(b"main")];
    let constants = [number(1), number(0), u64::from(4f32.to_bits()).to_le_bytes().to_vec()];
    let contents =
        [&head[..], &symbol, &constants, &[bytes(b"another CPU"), bytes(&[0xcc; 99])]].concat().concat();
    [&contents[..], &xxh3_128(&contents).to_le_bytes()].concat()
}

#[test]
fn code_for_another_target_is_not_run_and_a_later_format_is_named() {
    assert_eq!(sum(load(&foreign_image(1), "scan", &Options::new()).unwrap()), (128.0, false));
    assert_eq!(CodeImage::from_bytes(&foreign_image(1)).unwrap().to_bytes(), foreign_image(1));
    assert_fails(CodeImage::from_bytes(&foreign_image(2)), ErrorKind::Unsupported, "format version 2");
}

#[test]
fn any_damage_is_refused() {
    let whole = foreign_image(1);
    for place in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[place] ^= 1 << (place % 8);
        let cause = if place < 8 { "not a Scoria image" } else { "damaged" };
        assert_fails(CodeImage::from_bytes(&flipped), ErrorKind::InvalidImage, cause);
        assert_fails(CodeImage::from_bytes(&whole[..place]), ErrorKind::InvalidImage, cause);
    }
}
