//! Wayland surfaces, through `wl_shm` and an event queue of our own on the application's connection.

use std::fmt::Display;
use std::io::ErrorKind;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use vk::CompositeAlphaFlagsKHR as Alpha;
use wayland_client::backend::{Backend, ObjectId, WaylandError};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_buffer::{self, WlBuffer};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_shm::{self, WlShm};
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};

use super::Surface;
use super::picture::{Picture, PixelFormat};
use super::window::{Buffer, Description, Window, surface_lost};
use crate::handle::lock;
use crate::prelude::*;

/// Another thread's swapchain needs the event queue too, so no thread waits on it for longer than this.
const LONGEST_POLL: Duration = Duration::from_millis(50);

/// The receiver of our events, of which only a buffer's release matters.
struct Events;

delegate_noop!(Events: ignore WlShm);
delegate_noop!(Events: WlShmPool);

impl Dispatch<WlRegistry, GlobalListContents> for Events {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Dispatch<WlBuffer, Arc<AtomicBool>> for Events {
    fn event(
        _: &mut Self,
        _: &WlBuffer,
        _release: wl_buffer::Event,
        held: &Arc<AtomicBool>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        held.store(false, Ordering::Release);
    }
}

struct WaylandWindow {
    surface: WlSurface,
    shm: WlShm,
    queue: Mutex<EventQueue<Events>>,
    connection: Connection,
}

impl WaylandWindow {
    fn new(info: &Valid<vk::WaylandSurfaceCreateInfoKHR>) -> Result<Self> {
        // SAFETY: the application keeps both alive for as long as the surface, and they have these types.
        let (backend, surface) = unsafe {
            (
                Backend::from_foreign_display(info.display.cast()),
                ObjectId::from_ptr(WlSurface::interface(), info.surface.cast()),
            )
        };
        let connection = Connection::from_backend(backend);
        let surface = surface.and_then(|id| WlSurface::from_id(&connection, id)).map_err(lost)?;
        let (globals, queue) = registry_queue_init::<Events>(&connection).map_err(lost)?;
        let shm = globals.bind(&queue.handle(), 1..=1, ()).map_err(lost)?;
        Ok(Self { surface, shm, queue: Mutex::new(queue), connection })
    }
}

impl Window for WaylandWindow {
    fn describe(&self) -> Result<Description> {
        // Every compositor takes this format, with alpha and without.
        let formats = &[PixelFormat::BGRA8];
        Ok(Description { extent: None, formats, composite_alpha: Alpha::OPAQUE | Alpha::PRE_MULTIPLIED })
    }

    fn share(&self, picture: Picture, memory: OwnedFd, opaque: bool) -> Result<Box<dyn Buffer>> {
        let handle = lock(&self.queue).handle();
        let [width, height] = [picture.extent.width, picture.extent.height].map(|size| size as i32);
        let format = if opaque { wl_shm::Format::Xrgb8888 } else { wl_shm::Format::Argb8888 };
        let held = Arc::new(AtomicBool::new(false));
        let pool = self.shm.create_pool(memory.as_fd(), picture.span.size() as i32, &handle, ());
        let buffer =
            pool.create_buffer(0, width, height, picture.row_pitch as i32, format, &handle, held.clone());
        pool.destroy();
        let (surface, connection) = (self.surface.clone(), self.connection.clone());
        Ok(Box::new(WaylandBuffer { buffer, held, surface, connection }))
    }

    fn listen(&self, timeout: Duration) -> Result {
        let mut queue = lock(&self.queue);
        if queue.dispatch_pending(&mut Events).map_err(lost)? > 0 {
            return Ok(());
        }
        unless_blocked(queue.flush())?;
        if let Some(reader) = queue.prepare_read() {
            let timeout = timeout.min(LONGEST_POLL).try_into().ok();
            let socket = &mut [PollFd::from_borrowed_fd(reader.connection_fd(), PollFlags::IN)];
            // A signal only makes the caller ask again.
            if poll(socket, timeout.as_ref()).is_ok_and(|ready| ready > 0) {
                unless_blocked(reader.read().map(drop))?;
            }
        }
        queue.dispatch_pending(&mut Events).map(drop).map_err(lost)
    }
}

struct WaylandBuffer {
    buffer: WlBuffer,
    held: Arc<AtomicBool>,
    surface: WlSurface,
    connection: Connection,
}

impl Buffer for WaylandBuffer {
    fn show(&self) -> Result {
        self.held.store(true, Ordering::Release);
        self.surface.attach(Some(&self.buffer), 0, 0);
        self.surface.damage(0, 0, i32::MAX, i32::MAX);
        self.surface.commit();
        unless_blocked(self.connection.flush())
    }

    fn is_held(&self) -> bool {
        self.held.load(Ordering::Acquire)
    }
}

impl Drop for WaylandBuffer {
    fn drop(&mut self) {
        self.buffer.destroy();
    }
}

fn lost(cause: impl Display) -> Error {
    surface_lost(format_args!("the connection to the Wayland compositor failed: {cause}"))
}

/// A full or empty socket is no failure: what was not sent or read now is at the next try.
fn unless_blocked(outcome: std::result::Result<(), WaylandError>) -> Result {
    match outcome {
        Err(WaylandError::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(()),
        outcome => outcome.map_err(lost),
    }
}

pub fn create_wayland_surface_khr(
    info: &Valid<vk::WaylandSurfaceCreateInfoKHR>,
    allocator: Allocator,
) -> Result<vk::SurfaceKHR> {
    allocator.create(Surface::new(WaylandWindow::new(info)?))
}

pub fn get_physical_device_wayland_presentation_support_khr(
    _family: u32,
    _: Valid<*mut vk::wl_display>,
) -> vk::Bool32 {
    vk::TRUE
}
