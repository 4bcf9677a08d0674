//! The debug messengers of one instance, and which instance a message of the driver's belongs to.
//!
//! A callback runs only within one of the application's own calls, since only so can it know that none is
//! running when it destroys a messenger. What the driver's threads say waits for the instance's next call.

use std::cell::Cell;
use std::ffi::{CStr, CString};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use generated::vk;
use vk::DebugReportFlagsEXT as ReportFlags;
use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
use vk::DebugUtilsMessageTypeFlagsEXT as Kind;

use crate::handle::lock;

pub struct Listener {
    callback: Callback,
    user_data: usize,
}

/// Each with what it listens for.
enum Callback {
    Messenger(Severity, Kind, vk::PFN_vkDebugUtilsMessengerCallbackEXT),
    Report(ReportFlags, vk::PFN_vkDebugReportCallbackEXT),
}

fn report_flags(severity: Severity) -> ReportFlags {
    match severity {
        Severity::ERROR => ReportFlags::ERROR,
        Severity::WARNING => ReportFlags::WARNING,
        Severity::INFO => ReportFlags::INFORMATION,
        _ => ReportFlags::DEBUG,
    }
}

impl Listener {
    pub fn messenger(info: &vk::DebugUtilsMessengerCreateInfoEXT) -> Self {
        let callback = Callback::Messenger(info.message_severity, info.message_type, info.pfn_user_callback);
        Self { callback, user_data: info.p_user_data.expose_provenance() }
    }

    pub fn of_reports(info: &vk::DebugReportCallbackCreateInfoEXT) -> Self {
        let callback = Callback::Report(info.flags, info.pfn_callback);
        Self { callback, user_data: info.p_user_data.expose_provenance() }
    }

    /// Whether it listens for such a message of the driver's own.
    fn wants(&self, severity: Severity) -> bool {
        match self.callback {
            Callback::Messenger(severities, kinds, _) => {
                severities.contains(severity) && kinds.contains(Kind::GENERAL)
            }
            Callback::Report(flags, _) => flags.contains(report_flags(severity)),
        }
    }

    fn user_data(&self) -> *mut std::ffi::c_void {
        std::ptr::with_exposed_provenance_mut(self.user_data)
    }
}

#[derive(Default)]
pub struct Messengers {
    listeners: Mutex<Vec<Arc<Listener>>>,
    waiting: Mutex<Vec<(Severity, CString)>>,
    has_waiting: AtomicBool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    /// The thread is the application's.
    Now,
    Later,
}

/// The listeners of all instances.
static LISTENERS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Whom this thread is working for.
    static AUDIENCE: Cell<Option<(NonNull<Messengers>, Delivery)>> = const { Cell::new(None) };
}

/// While nobody does, a command need not find out whose it is.
#[inline]
pub fn anyone_listens() -> bool {
    LISTENERS.load(Ordering::Relaxed) > 0
}

/// Passes on one of the driver's own messages, to the instance that this thread is working for.
pub fn forward(level: log::Level, message: &str) {
    let Some((messengers, delivery)) = AUDIENCE.get() else { return };
    // SAFETY: a `MessageScope` holds them for as long as they are the audience.
    let messengers = unsafe { messengers.as_ref() };
    let severity = match level {
        log::Level::Error => Severity::ERROR,
        log::Level::Warn => Severity::WARNING,
        log::Level::Info => Severity::INFO,
        log::Level::Debug | log::Level::Trace => Severity::VERBOSE,
    };
    let message = || CString::new(message).unwrap_or_default();
    if delivery == Delivery::Now {
        messengers.flush();
        messengers.deliver_own(severity, &message());
    } else if lock(&messengers.listeners).iter().any(|listener| listener.wants(severity)) {
        // With no room to wait in, the line is on standard error alone.
        let mut waiting = lock(&messengers.waiting);
        if os::memory::reserve(&mut waiting, 1).is_ok() {
            waiting.push((severity, message()));
            messengers.has_waiting.store(true, Ordering::Relaxed);
        }
    }
}

/// Makes some messengers the audience of what this thread says, until it is dropped.
pub struct MessageScope {
    messengers: Arc<Messengers>,
    outer: Option<(NonNull<Messengers>, Delivery)>,
}

impl MessageScope {
    pub fn new(messengers: Arc<Messengers>, delivery: Delivery) -> Self {
        Self { outer: AUDIENCE.replace(Some((NonNull::from(&*messengers), delivery))), messengers }
    }
}

impl Drop for MessageScope {
    fn drop(&mut self) {
        if let Some((_, Delivery::Now)) = AUDIENCE.replace(self.outer) {
            self.messengers.flush();
        }
    }
}

impl Messengers {
    pub fn add(&self, listener: Listener) -> Arc<Listener> {
        let listener = Arc::new(listener);
        self.flush();
        lock(&self.listeners).push(listener.clone());
        LISTENERS.fetch_add(1, Ordering::Relaxed);
        listener
    }

    pub fn remove(&self, listener: &Arc<Listener>) {
        self.flush();
        lock(&self.listeners).retain(|other| !Arc::ptr_eq(other, listener));
        LISTENERS.fetch_sub(1, Ordering::Relaxed);
    }

    fn flush(&self) {
        if self.has_waiting.load(Ordering::Relaxed) && self.has_waiting.swap(false, Ordering::Relaxed) {
            let waiting = std::mem::take(&mut *lock(&self.waiting));
            waiting.iter().for_each(|(severity, message)| self.deliver_own(*severity, message));
        }
    }

    fn deliver_own(&self, severity: Severity, message: &CStr) {
        let prefix = c"Scoria";
        let data = vk::DebugUtilsMessengerCallbackDataEXT::default().message_id_name(prefix);
        self.deliver(severity, Kind::GENERAL, &data.message(message));
        self.report(report_flags(severity), prefix, message);
    }

    pub fn deliver(&self, severity: Severity, kinds: Kind, data: &vk::DebugUtilsMessengerCallbackDataEXT) {
        let listeners = lock(&self.listeners).clone();
        for listener in listeners {
            if let Callback::Messenger(severities, wanted, Some(callback)) = listener.callback
                && severities.intersects(severity)
                && wanted.intersects(kinds)
            {
                // SAFETY: the callback stays valid for as long as its messenger lives.
                unsafe { callback(severity, kinds, data, listener.user_data()) };
            }
        }
    }

    fn report(&self, flags: ReportFlags, prefix: &CStr, message: &CStr) {
        let no_object = vk::DebugReportObjectTypeEXT::UNKNOWN;
        let (prefix, message) = (prefix.as_ptr(), message.as_ptr());
        let listeners = lock(&self.listeners).clone();
        for listener in listeners {
            if let Callback::Report(wanted, Some(callback)) = listener.callback
                && wanted.intersects(flags)
            {
                // SAFETY: the callback stays valid for as long as its object lives.
                unsafe { callback(flags, no_object, 0, 0, 0, prefix, message, listener.user_data()) };
            }
        }
    }
}
