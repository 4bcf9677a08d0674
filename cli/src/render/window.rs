//! `scoria render --window`: the shader live, and again whenever its file changes.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt, CreateGCAux, CreateWindowAux, EventMask, ImageFormat, ImageOrder, PropMode,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::{Arguments, Frame, Painter};
use crate::picture::{MAX_SIDE, Picture};

const DEPTH: u8 = 24;
const LEFT_BUTTON: u8 = 1;
/// More than the fixed part of a `PutImage` request.
const REQUEST_HEAD_BYTES: usize = 64;

pub fn run(arguments: &Arguments, pictures: &[Picture]) -> Result<()> {
    let mut source = arguments.input.read()?;
    let mut painter = Painter::new(arguments, &source, pictures)?;
    let mut window = Window::open(&arguments.input.path.to_string_lossy(), arguments.size)?;
    let (start, period) = (Instant::now(), Duration::from_secs_f64(1.0 / arguments.fps));
    for number in 0.. {
        let begun = Instant::now();
        if !window.take_events().context("the display has gone")? {
            break;
        }
        let time = arguments.time + (begun - start).as_secs_f64();
        let frame = Frame { size: window.size, number, time, rate: arguments.fps, mouse: window.mouse };
        // While an editor saves, the file can be empty or absent for a moment.
        if let Some(saved) = arguments.input.read().ok().filter(|saved| !saved.is_empty() && *saved != source)
        {
            source = saved;
            let tried = Painter::new(arguments, &source, pictures)
                .and_then(|mut new| new.paint(&frame, |_| {}).map(|_| new));
            match tried {
                Ok(new) => painter = new,
                Err(error) => crate::complain(&error),
            }
        }
        window.show(&painter.paint(&frame, |_| {})?).context("the display has gone")?;
        std::thread::sleep(period.saturating_sub(begun.elapsed()));
    }
    Ok(())
}

struct Window {
    connection: RustConnection,
    id: u32,
    context: u32,
    size: [u32; 2],
    mouse: [f64; 4],
}

impl Window {
    fn open(title: &str, size: [u32; 2]) -> Result<Window> {
        let (connection, screen) =
            x11rb::connect(None).context("--window needs an X11 or Xwayland display")?;
        let (setup, [id, context]) =
            (connection.setup(), [connection.generate_id()?, connection.generate_id()?]);
        let is_plain =
            setup.pixmap_formats.iter().any(|format| (format.depth, format.bits_per_pixel) == (DEPTH, 32));
        ensure!(
            is_plain
                && setup.roots[screen].root_depth == DEPTH
                && setup.image_byte_order == ImageOrder::LSB_FIRST,
            "--window needs a little-endian display with {DEPTH}-bit colour"
        );
        let events = EventMask::STRUCTURE_NOTIFY | EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE;
        let settings = CreateWindowAux::new().event_mask(events | EventMask::BUTTON1_MOTION);
        let (root, [width, height]) = (setup.roots[screen].root, size.map(|side| side as u16));
        connection.create_window(
            DEPTH,
            id,
            root,
            0,
            0,
            width,
            height,
            0,
            WindowClass::INPUT_OUTPUT,
            0,
            &settings,
        )?;
        connection.create_gc(context, id, &CreateGCAux::new())?;
        let atom = |name: &str| anyhow::Ok(connection.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let (replace, closing) = (PropMode::REPLACE, [atom("WM_DELETE_WINDOW")?]);
        connection.change_property32(replace, id, atom("WM_PROTOCOLS")?, AtomEnum::ATOM, &closing)?;
        for name in ["WM_NAME", "_NET_WM_NAME"] {
            connection.change_property8(replace, id, atom(name)?, atom("UTF8_STRING")?, title.as_bytes())?;
        }
        connection.map_window(id)?.check()?;
        Ok(Window { connection, id, context, size, mouse: [0.0; 4] })
    }

    /// Whether it is still open. As in `iMouse`, the place of a press turns negative on release, and its
    /// height does so after one frame.
    fn take_events(&mut self) -> Result<bool> {
        self.mouse[3] = -self.mouse[3].abs();
        while let Some(event) = self.connection.poll_for_event()? {
            let height = f64::from(self.size[1]);
            let from_bottom = |x: i16, y: i16| [f64::from(x), height - 1.0 - f64::from(y)];
            match event {
                Event::ClientMessage(_) | Event::DestroyNotify(_) => return Ok(false),
                Event::ConfigureNotify(new) => {
                    self.size = [new.width, new.height].map(|side| u32::from(side).clamp(1, MAX_SIDE))
                }
                Event::ButtonPress(press) if press.detail == LEFT_BUTTON => {
                    let [x, y] = from_bottom(press.event_x, press.event_y);
                    self.mouse = [x, y, x, y];
                }
                Event::MotionNotify(drag) => {
                    self.mouse[..2].copy_from_slice(&from_bottom(drag.event_x, drag.event_y))
                }
                Event::ButtonRelease(release) if release.detail == LEFT_BUTTON => {
                    self.mouse[2] = -self.mouse[2].abs()
                }
                _ => {}
            }
        }
        Ok(true)
    }

    fn show(&self, picture: &Picture) -> Result<()> {
        let Window { connection, id, context, .. } = self;
        let width = picture.width as usize;
        let rows = ((connection.maximum_request_bytes() - REQUEST_HEAD_BYTES) / (4 * width)).max(1);
        for (index, band) in picture.pixels.chunks(rows * width).enumerate() {
            let bytes: Vec<u8> =
                band.iter().flat_map(|&[red, green, blue, _]| [blue, green, red, 0]).collect();
            let (height, top) = ((band.len() / width) as u16, (index * rows) as i16);
            connection.put_image(
                ImageFormat::Z_PIXMAP,
                *id,
                *context,
                width as u16,
                height,
                0,
                top,
                0,
                DEPTH,
                &bytes,
            )?;
        }
        Ok(connection.sync()?)
    }
}
