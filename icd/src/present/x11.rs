//! X11 windows, through the application's own xcb or Xlib connection.
//!
//! Every request is checked, so that none of our errors reaches the application's handler.

use std::error::Error as StdError;
use std::ffi::c_void;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::{Arc, LazyLock};

use libloading::Library;
use rustix::net::{AddressFamily, sockopt};
use vk::CompositeAlphaFlagsKHR as Alpha;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::cookie::VoidCookie;
use x11rb::errors::{ReplyError, ReplyOrIdError};
use x11rb::protocol::shm::ConnectionExt as _;
use x11rb::protocol::xproto::{ConnectionExt as _, CreateGCAux, ImageFormat, ImageOrder, VisualClass};
use x11rb::xcb_ffi::{XCBConnection, load_libxcb};

use super::Surface;
use super::picture::{Picture, PixelFormat};
use super::window::{Buffer, Description, Window, surface_lost};
use crate::prelude::*;

/// The bytes of a long `PutImage` request before its pixels.
const PUT_IMAGE_HEADER: usize = 28;
/// Bands of this size stay in the cache between being packed and being sent.
const BAND_BYTES: usize = 256 << 10;

#[derive(Clone)]
struct XWindow {
    connection: Arc<XCBConnection>,
    id: u32,
}

impl XWindow {
    fn lost(&self, cause: impl Into<ReplyOrIdError>) -> Error {
        match cause.into() {
            ReplyOrIdError::X11Error(error) => surface_lost(format_args!(
                "the X server refused a request for window {:#x}, which may be gone: {:?}",
                self.id, error.error_kind
            )),
            cause => surface_lost(format_args!("the connection to the X server failed: {cause}")),
        }
    }

    fn query(&self) -> std::result::Result<Description, ReplyError> {
        let attributes = self.connection.get_window_attributes(self.id)?;
        let geometry = self.connection.get_geometry(self.id)?;
        let (attributes, geometry) = (attributes.reply(), geometry.reply()?);
        Ok(Description {
            extent: Some(vk::Extent2D { width: geometry.width.into(), height: geometry.height.into() }),
            formats: visual_formats(&self.connection, attributes?.visual),
            composite_alpha: Alpha::INHERIT
                | if geometry.depth == 32 { Alpha::PRE_MULTIPLIED } else { Alpha::OPAQUE },
        })
    }

    /// Has the server map the memory, if it can.
    fn attach(&self, memory: OwnedFd) -> Option<u32> {
        // Only a local socket carries descriptors, and xcb closes any other that is given one.
        sockopt::socket_domain(self.connection.as_fd()).ok().filter(|&kind| kind == AddressFamily::UNIX)?;
        let version = self.connection.shm_query_version().ok()?.reply().ok()?;
        if (version.major_version, version.minor_version) < (1, 2) {
            return None;
        }
        let segment = self.connection.generate_id().ok()?;
        self.connection.shm_attach_fd(segment, memory, true).ok()?.check().ok()?;
        Some(segment)
    }

    fn buffer(&self, picture: Picture, memory: OwnedFd) -> std::result::Result<XBuffer, ReplyOrIdError> {
        let depth = self.connection.get_geometry(self.id)?.reply()?.depth;
        let context = self.connection.generate_id()?;
        self.connection.create_gc(context, self.id, &CreateGCAux::new().graphics_exposures(0))?.check()?;
        let segment = self.attach(memory);
        if segment.is_none() {
            log::debug!("the X server cannot share memory, so frames go through its socket");
        }
        Ok(XBuffer { window: self.clone(), picture, depth, context, segment })
    }
}

impl Window for XWindow {
    fn describe(&self) -> Result<Description> {
        self.query().map_err(|cause| self.lost(cause))
    }

    fn share(&self, picture: Picture, memory: OwnedFd, _opaque: bool) -> Result<Box<dyn Buffer>> {
        Ok(Box::new(self.buffer(picture, memory).map_err(|cause| self.lost(cause))?))
    }
}

struct XBuffer {
    window: XWindow,
    picture: Picture,
    depth: u8,
    context: u32,
    segment: Option<u32>,
}

impl XBuffer {
    /// Returns the window's size. By then the server has copied the pixels.
    fn put(&self) -> std::result::Result<vk::Extent2D, ReplyError> {
        let connection = &*self.window.connection;
        match self.segment {
            Some(segment) => self.put_shared(segment)?.ignore_error(),
            None => self.put_in_bands()?,
        }
        // Putting fails only if the window is gone, which this finds out too.
        let geometry = connection.get_geometry(self.window.id)?.reply()?;
        Ok(vk::Extent2D { width: geometry.width.into(), height: geometry.height.into() })
    }

    fn put_shared(&self, segment: u32) -> std::result::Result<VoidCookie<'_, XCBConnection>, ReplyError> {
        let Picture { extent, row_pitch, format, .. } = self.picture;
        let (width, height) = (extent.width as u16, extent.height as u16);
        let request = x11rb::protocol::shm::PutImageRequest {
            drawable: self.window.id,
            gc: self.context,
            total_width: (row_pitch / format.bytes) as u16,
            total_height: height,
            src_width: width,
            src_height: height,
            depth: self.depth,
            format: ImageFormat::Z_PIXMAP.into(),
            shmseg: segment,
            ..Default::default()
        };
        Ok(XCBConnection::send_trait_request_without_reply(&self.window.connection, request)?)
    }

    fn put_in_bands(&self) -> std::result::Result<(), ReplyError> {
        let (connection, picture) = (&*self.window.connection, &self.picture);
        let (width, height) = (picture.extent.width as u16, picture.extent.height as usize);
        let pitch = picture.row_bytes().next_multiple_of(4);
        let rows = (BAND_BYTES.min(connection.maximum_request_bytes() - PUT_IMAGE_HEADER) / pitch).max(1);
        let mut band = Vec::new();
        for top in (0..height).step_by(rows) {
            let rows = rows.min(height - top);
            band.resize(rows * pitch, 0);
            band.chunks_mut(pitch).enumerate().for_each(|(row, out)| picture.read_row(top + row, out));
            let (format, window, context) = (ImageFormat::Z_PIXMAP, self.window.id, self.context);
            connection
                .put_image(format, window, context, width, rows as u16, 0, top as i16, 0, self.depth, &band)?
                .ignore_error();
        }
        Ok(())
    }
}

impl Buffer for XBuffer {
    fn show(&self) -> Result {
        let extent = self.put().map_err(|cause| self.window.lost(cause))?;
        if extent == self.picture.extent { Ok(()) } else { Err(vk::Result::SUBOPTIMAL_KHR.into()) }
    }
}

impl Drop for XBuffer {
    fn drop(&mut self) {
        let connection = &*self.window.connection;
        let requests = self.segment.map(|segment| connection.shm_detach(segment));
        // A broken connection has lost its resources already.
        requests
            .into_iter()
            .chain([connection.free_gc(self.context)])
            .flatten()
            .for_each(VoidCookie::ignore_error);
        connection.flush().ok();
    }
}

/// The one format that a visual's pixels have, if we have it too.
fn visual_formats(connection: &XCBConnection, id: u32) -> &'static [PixelFormat] {
    let setup = connection.setup();
    let mut depths = setup.roots.iter().flat_map(|screen| &screen.allowed_depths);
    let format = depths.find_map(|depth| {
        let visual = depth.visuals.iter().find(|visual| visual.visual_id == id)?;
        let stored = setup.pixmap_formats.iter().find(|stored| stored.depth == depth.depth)?;
        let direct = [VisualClass::TRUE_COLOR, VisualClass::DIRECT_COLOR].contains(&visual.class);
        PixelFormat::ALL.iter().find(|format| {
            direct
                && setup.image_byte_order == ImageOrder::LSB_FIRST
                && format.bytes * 8 == stored.bits_per_pixel.into()
                && format.masks == [visual.red_mask, visual.green_mask, visual.blue_mask]
        })
    });
    if format.is_none() {
        log::info!(
            "the X visual {id:#x} cannot be presented to: use a true colour depth of 16, 24, 30 or 32"
        );
    }
    format.map_or(&[], std::slice::from_ref)
}

type Loaded<T> = std::result::Result<T, Box<dyn StdError>>;

fn borrow_xcb(connection: &Valid<*mut vk::xcb_connection_t>) -> Loaded<XCBConnection> {
    load_libxcb()?;
    // SAFETY: the application keeps its connection open for as long as a command or a surface uses it.
    let connection = unsafe { XCBConnection::from_raw_xcb_connection(**connection, false) };
    Ok(connection.map_err(|_| "it never reached an X server, or has been shut down")?)
}

fn borrow_xlib(display: &Valid<*mut vk::Display>) -> Loaded<XCBConnection> {
    // SAFETY: this library has no initialisers.
    static BRIDGE: LazyLock<Option<Library>> =
        LazyLock::new(|| unsafe { Library::new("libX11-xcb.so.1") }.ok());
    let bridge = BRIDGE.as_ref().ok_or("libX11-xcb.so.1 is not installed")?;
    type GetConnection = unsafe extern "C" fn(*mut vk::Display) -> *mut c_void;
    // SAFETY: that is the function's type, and the application's display is open.
    unsafe { borrow_xcb(Valid::new(&bridge.get::<GetConnection>("XGetXCBConnection")?(**display))) }
}

fn create_surface(
    connection: Loaded<XCBConnection>,
    id: u32,
    allocator: Allocator,
) -> Result<vk::SurfaceKHR> {
    let connection = connection.map_err(|cause| invalid!("cannot use the X connection: {cause}"))?;
    allocator.create(Surface::new(XWindow { connection: Arc::new(connection), id }))
}

fn supports(connection: Loaded<XCBConnection>, visual: u32) -> vk::Bool32 {
    let connection = connection.inspect_err(|cause| log::info!("cannot use the X connection: {cause}"));
    connection.is_ok_and(|connection| !visual_formats(&connection, visual).is_empty()).into()
}

pub fn create_xcb_surface_khr(
    info: &Valid<vk::XcbSurfaceCreateInfoKHR>,
    allocator: Allocator,
) -> Result<vk::SurfaceKHR> {
    create_surface(borrow_xcb(info.connection()), info.window, allocator)
}

pub fn create_xlib_surface_khr(
    info: &Valid<vk::XlibSurfaceCreateInfoKHR>,
    allocator: Allocator,
) -> Result<vk::SurfaceKHR> {
    create_surface(borrow_xlib(info.dpy()), info.window as u32, allocator)
}

pub fn get_physical_device_xcb_presentation_support_khr(
    _family: u32,
    connection: Valid<*mut vk::xcb_connection_t>,
    visual: vk::xcb_visualid_t,
) -> vk::Bool32 {
    supports(borrow_xcb(&connection), visual)
}

pub fn get_physical_device_xlib_presentation_support_khr(
    _family: u32,
    display: Valid<*mut vk::Display>,
    visual: vk::VisualID,
) -> vk::Bool32 {
    supports(borrow_xlib(&display), visual)
}
