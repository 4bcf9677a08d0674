//! The scenes of `rays.rs` on Embree 3, which shows what a CPU can do. It is opened if it is installed.
//!
//! It makes its default tree, in the watertight mode that Vulkan asks of a driver, and traces one ray at a time.

use std::array::from_fn;
use std::ffi::{c_char, c_void};
use std::sync::{LazyLock, Mutex};
use std::{ptr, thread};

use libloading::Library;

use crate::measure::{Measurement, time};
use crate::rays::PROOF_RAYS;
use crate::torus::{BOUNCES, Mesh, SCATTERED_RAYS, SIDE, scattered_rays, torus};

type Handle = *mut c_void;
type Vector = [f32; 3];

// SAFETY: loading Embree runs nothing but its own initialisers.
static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| unsafe { Library::new("libembree3.so.3") }.ok());

/// Calls a function of `rtcore.h`, whose arguments come with their types.
macro_rules! rtc {
    ($name:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {{
        type Function = unsafe extern "C" fn($($type),*) $(-> $result)?;
        // SAFETY: the type is that of the header.
        static FUNCTION: LazyLock<Function> = LazyLock::new(|| *unsafe { LIBRARY.as_ref().unwrap().get(stringify!($name)) }.unwrap());
        // SAFETY: the handles are alive, and so is the mesh that they share.
        unsafe { FUNCTION($($argument),*) }
    }};
}

pub fn is_installed() -> bool {
    LIBRARY.is_some()
}

/// `RTCRayHit`.
#[derive(Default)]
#[repr(C, align(16))]
struct RayHit {
    origin: Vector,
    near: f32,
    direction: Vector,
    time: f32,
    far: f32,
    mask_id_and_flags: [u32; 3],
    normal: Vector,
    barycentrics: [f32; 2],
    primitive: u32,
    geometry: u32,
    instance: u32,
}

struct Ring {
    scene: Handle,
    geometry: Handle,
    _mesh: Mesh,
}

// SAFETY: Embree lets any number of threads trace through a scene.
unsafe impl Sync for Ring {}

impl Ring {
    fn new() -> Self {
        const ROBUST: u32 = 4;
        const INDICES: [u32; 2] = [0, 0x5003];
        const VERTICES: [u32; 2] = [1, 0x9003];
        let mut mesh = torus();
        // Embree reads four floats of each vertex.
        mesh.vertices.push([0.0; 3]);
        let device = rtc!(rtcNewDevice(ptr::null() => *const c_char) -> Handle);
        let scene = rtc!(rtcNewScene(device => Handle) -> Handle);
        let geometry = rtc!(rtcNewGeometry(device => Handle, 0 => u32) -> Handle);
        let indices = (INDICES, mesh.triangles.as_ptr().cast(), mesh.triangles.len());
        for ([role, format], data, count) in
            [indices, (VERTICES, mesh.vertices.as_ptr().cast(), mesh.vertices.len() - 1)]
        {
            rtc!(rtcSetSharedGeometryBuffer(
                geometry => Handle, role => u32, 0 => u32, format => u32, data => *const c_void, 0 => usize, 12 => usize,
                count => usize
            ));
        }
        rtc!(rtcSetSceneFlags(scene => Handle, ROBUST => u32));
        rtc!(rtcAttachGeometry(scene => Handle, geometry => Handle) -> u32);
        let ring = Self { scene, geometry, _mesh: mesh };
        ring.build();
        ring
    }

    fn build(&self) {
        rtc!(rtcCommitGeometry(self.geometry => Handle));
        rtc!(rtcCommitScene(self.scene => Handle));
    }

    /// The distance and the normal.
    fn trace(&self, origin: Vector, direction: Vector) -> Option<(f32, Vector)> {
        // `RTCIntersectContext`: no flags, no filter, and no instance.
        let mut context = [0, 0, u64::from(u32::MAX)];
        let mut ray = RayHit {
            origin,
            near: 1e-4,
            direction,
            far: 100.0,
            mask_id_and_flags: [!0, 0, 0],
            geometry: !0,
            ..RayHit::default()
        };
        rtc!(rtcIntersect1(self.scene => Handle, &mut context => &mut [u64; 3], &mut ray => &mut RayHit));
        (ray.geometry != !0).then_some((ray.far, ray.normal))
    }

    fn path(&self, pixel: u32) -> f32 {
        let dot = |a: Vector, b: Vector| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let unit = |vector: Vector| vector.map(|part| part / dot(vector, vector).sqrt());
        let mut state = pixel.wrapping_mul(2_654_435_769);
        let mut random = |_| {
            state = (state ^ state >> 15).wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            (state >> 8) as f32 / (1 << 23) as f32 - 1.0
        };
        let [x, y] = [pixel % SIDE, pixel / SIDE].map(|place| place as f32 / SIDE as f32 - 0.5);
        let (mut origin, mut direction, mut light) =
            ([0.0, -1.5, 1.5], [x, 1.0 + 0.7 * y, 0.7 * y - 1.0], 1.0);
        for _ in 0..=BOUNCES {
            let Some((distance, normal)) = self.trace(origin, direction) else {
                return light * (0.6 + 0.4 * unit(direction)[2]);
            };
            let (side, scatter) = (-dot(normal, direction).signum(), unit(from_fn(&mut random)));
            let normal = unit(normal).map(|part| side * part);
            origin = from_fn(|axis| origin[axis] + distance * direction[axis] + 1e-4 * normal[axis]);
            direction = from_fn(|axis| normal[axis] + 0.99 * scatter[axis]);
            light *= 0.8;
        }
        0.0
    }

    fn closest_hits(&self, count: usize) -> (f64, Vec<f32>) {
        let rays = scattered_rays(count);
        time_on_all_cores(count, |index| {
            self.trace(rays[index][0], rays[index][1]).map_or(0.0, |(distance, _)| distance)
        })
    }
}

fn time_on_all_cores(count: usize, value: impl Fn(usize) -> f32 + Sync) -> (f64, Vec<f32>) {
    const CHUNK: usize = 1024;
    let mut values = vec![0.0; count];
    let milliseconds = time(|| {
        let chunks = Mutex::new((0..).step_by(CHUNK).zip(values.chunks_mut(CHUNK)));
        let work = || {
            for (first, chunk) in std::iter::from_fn(|| chunks.lock().unwrap().next()) {
                (first..).zip(chunk).for_each(|(index, out)| *out = value(index));
            }
        };
        thread::scope(|scope| {
            (0..thread::available_parallelism().map_or(1, usize::from)).for_each(|_| drop(scope.spawn(work)))
        });
    });
    (milliseconds, values)
}

pub fn measure(scene: &str) -> Measurement {
    let ring = Ring::new();
    match scene {
        "build" => Measurement::of_numbers(time(|| ring.build()), ring.closest_hits(PROOF_RAYS).1),
        "scatter" => {
            let (time, distances) = ring.closest_hits(SCATTERED_RAYS);
            Measurement::of_numbers(time, distances)
        }
        _ => {
            let (time, picture) = time_on_all_cores((SIDE * SIDE) as usize, |pixel| ring.path(pixel as u32));
            Measurement::of_means(time, &picture)
        }
    }
}
