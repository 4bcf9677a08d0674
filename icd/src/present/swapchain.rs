//! Swapchains: their images, and the round of acquiring and presenting them.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use hazards::{ByteSet, Past};
use runtime::contents::{Cause, Tracking};
use sampling::transfer::Region;
use smallvec::SmallVec;
use texel::Aspect;
use vk::{CompositeAlphaFlagsKHR as Alpha, Handle as _};

use super::picture::{Picture, PixelFormat};
use super::surface::Claim;
use super::window::{Buffer, Window};
use super::{MAX_IMAGES, MIN_IMAGES, frames, memory};
use crate::checking::is_checking;
use crate::handle::{Owned, lock};
use crate::hazard::{TrackedMemory, host_command, track};
use crate::prelude::*;
use crate::queue::{Queue, Scheduler};
use crate::resource::{Allocation, Image, bind_plane, report_binding};
use crate::sync::{Point, fence_point, signal_point, wait_point};
use crate::undefined::{Culprit, is_poisoning, poison};

pub struct Swapchain {
    images: Vec<SwapchainImage>,
    window: Arc<dyn Window>,
    state: Mutex<State>,
    /// Wakes those who wait for a present.
    changed: Condvar,
}

object!(Swapchain, vk::SwapchainKHR, destroy_swapchain_khr);

struct State {
    /// The images that the application does not have, oldest first.
    available: VecDeque<u32>,
    /// How the last present went.
    status: vk::Result,
    /// It is gone once the swapchain is retired.
    claim: Option<Arc<Claim>>,
    present_id: u64,
}

impl State {
    /// Fails if no image will be acquired from the swapchain again.
    fn check(&self) -> Result {
        match self.status {
            vk::Result::ERROR_SURFACE_LOST_KHR => Err(self.status.into()),
            _ if self.claim.is_none() => Err(vk::Result::ERROR_OUT_OF_DATE_KHR.into()),
            _ => Ok(()),
        }
    }
}

/// One image, and its memory.
struct SwapchainImage {
    object: Owned<Image>,
    picture: Picture,
    buffer: Box<dyn Buffer>,
    /// For checked mode, what is over once it can be acquired.
    presented: Mutex<Past>,
    _tracked: Option<TrackedMemory>,
    /// It ends before the memory does.
    tracking: Tracking,
    _memory: Allocation,
}

impl SwapchainImage {
    fn new(window: &dyn Window, info: &vk::SwapchainCreateInfoKHR, format: PixelFormat) -> Result<Self> {
        let mut image = Image::new(&image_info(info))?;
        let (file, memory) = memory::allocate(image.size(0)).map_err(|cause| {
            Error::out_of_device_memory(format_args!("cannot allocate an image: {cause}"))
        })?;
        image.bind(0, memory.span());
        let row_pitch = image.surface(Aspect::Color, 0).row_pitch;
        let picture = Picture { span: memory.span(), format, extent: info.image_extent, row_pitch };
        let buffer = window.share(picture, file, info.composite_alpha == Alpha::OPAQUE)?;
        if is_poisoning() {
            poison(memory.span());
        }
        // SAFETY: the memory is a mapping of its own, which is dropped after this.
        let track = || unsafe { Tracking::new(memory.span().addresses(), Cause::NEW, is_poisoning()) };
        let tracking = is_checking().then(track).unwrap_or_default();
        let (mut object, _tracked) = (Owned::new(image)?, TrackedMemory::new(memory.span()));
        // SAFETY: the image has a handle.
        unsafe { object.get_mut().register() };
        Ok(Self { object, picture, buffer, presented: Mutex::default(), _tracked, tracking, _memory: memory })
    }

    /// Shows checked mode that the image is read after a past, and gives what is over after that.
    fn note_present(&self, waited: &Past) -> Past {
        let mut bytes = ByteSet::of_texels(&self.object.get().surface(Aspect::Color, 0), Region::WHOLE);
        let command = host_command("vkQueuePresentKHR");
        let past = track(|tracker| tracker.present(&command, waited.clone(), &mut bytes));
        lock(&self.presented).clone_from(&past);
        past
    }

    /// Reports the first pixel whose colour is undefined.
    fn check(&self, swapchain: Valid<vk::SwapchainKHR>) -> Result {
        let Some(shadow) = self.tracking.shadow() else { return Ok(()) };
        let Picture { span, format, extent, row_pitch } = self.picture;
        let colours = format.masks.iter().fold(0, |all, mask| all | mask).to_le_bytes();
        let mut causes = vec![Cause::NONE; self.picture.row_bytes()];
        for y in 0..extent.height as usize {
            let row = span.cut((y * row_pitch) as u64, causes.len() as u64).addresses();
            if shadow.find(row.clone(), |_| true).is_none() {
                continue;
            }
            shadow.read(row.start, &mut causes);
            let shows =
                |(byte, cause): &(usize, &Cause)| cause.is_undefined() && colours[byte % format.bytes] != 0;
            if let Some((byte, &cause)) = causes.iter().enumerate().find(shows) {
                let name = || format!("swapchain {}", swapchain.describe());
                let culprit = Culprit { identity: swapchain.as_raw(), name: &name };
                return culprit.report(
                    "presents the pixel",
                    format_args!(" at ({}, {y})", byte / format.bytes),
                    cause,
                );
            }
        }
        Ok(())
    }
}

/// The parameters that the specification implies for a swapchain's images.
fn image_info(info: &vk::SwapchainCreateInfoKHR) -> vk::ImageCreateInfo<'static> {
    use vk::ImageCreateFlags as Create;
    let implied = [
        (vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT, Create::MUTABLE_FORMAT | Create::EXTENDED_USAGE),
        (
            vk::SWAPCHAIN_CREATE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_BIT_EXT,
            Create::MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_EXT,
        ),
    ];
    let implied = implied.into_iter().filter(|&(flag, _)| info.flags.contains(flag));
    vk::ImageCreateInfo::default()
        .flags(implied.fold(Create::empty(), |all, (_, flags)| all | flags))
        .image_type(vk::ImageType::TYPE_2D)
        .format(info.image_format)
        .extent(info.image_extent.into())
        .mip_levels(1)
        .array_layers(1)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(info.image_usage)
}

impl Swapchain {
    fn change_state<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut lock(&self.state));
        self.changed.notify_all();
        outcome
    }

    fn take_available(&self) -> Result<Option<u32>> {
        let mut state = lock(&self.state);
        state.check()?;
        let free = state.available.iter().position(|&index| !self.images[index as usize].buffer.is_held());
        Ok(free.and_then(|position| state.available.remove(position)))
    }

    fn acquire(&self, timeout: Duration) -> Result<u32> {
        let start = Instant::now();
        let mut patience = Duration::ZERO;
        loop {
            self.window
                .listen(patience)
                .inspect_err(|error| self.change_state(|state| state.status = error.code))?;
            if let Some(index) = self.take_available()? {
                return Ok(index);
            }
            patience = timeout.saturating_sub(start.elapsed());
            // If the application has every image, no wait can bring one.
            if patience.is_zero() || lock(&self.state).available.is_empty() {
                return Err(
                    if timeout.is_zero() { vk::Result::NOT_READY } else { vk::Result::TIMEOUT }.into()
                );
            }
        }
    }

    fn present(&self, index: u32, present_id: u64) -> vk::Result {
        let mut status = lock(&self.state).status;
        if status != vk::Result::ERROR_SURFACE_LOST_KHR {
            let image = &self.images[index as usize];
            frames::record(image.picture);
            let shown = image.buffer.show().inspect_err(|error| error.report("vkQueuePresentKHR"));
            status = shown.map_or_else(|error| error.code, |()| vk::Result::SUCCESS);
        }
        self.change_state(|state| {
            state.available.push_back(index);
            state.status = status;
            state.present_id = state.present_id.max(present_id);
        });
        status
    }
}

pub fn create_swapchain_khr(
    info: &Valid<vk::SwapchainCreateInfoKHR>,
    allocator: Allocator,
) -> Result<vk::SwapchainKHR> {
    if let Some(old) = info.old_swapchain().try_get() {
        old.change_state(|state| state.claim = None);
    }
    let refuse = |message: String| Error::new(vk::Result::ERROR_INITIALIZATION_FAILED, message);
    let count = info.min_image_count.max(MIN_IMAGES);
    if count > MAX_IMAGES {
        return Err(refuse(format!("a swapchain has at most {MAX_IMAGES} images, not {count}")));
    }
    if info.image_extent.width == 0 || info.image_extent.height == 0 {
        return Err(refuse("a swapchain's images cannot be empty".into()));
    }
    let (window, claim) = (info.surface().get().window.clone(), Some(info.surface().get().claim()?));
    let format = window.describe()?.formats.iter().find(|pixel| pixel.formats.contains(&info.image_format));
    let &format = format
        .ok_or_else(|| refuse(format!("the surface does not offer the format {:?}", info.image_format)))?;
    let images = (0..count).map(|_| SwapchainImage::new(&*window, info, format)).collect::<Result<_>>()?;
    let state = State { available: (0..count).collect(), status: vk::Result::SUCCESS, claim, present_id: 0 };
    allocator.create(Swapchain { images, window, state: Mutex::new(state), changed: Condvar::new() })
}

pub fn get_swapchain_images_khr(swapchain: &Swapchain, out: Enumeration<vk::Image>) -> Result {
    Ok(out.fill(swapchain.images.iter().map(|image| image.object.handle()))?)
}

/// What a presentation engine makes of the metadata is its own choice. These show sRGB alone, and show it unchanged.
pub fn set_hdr_metadata_ext(_: &[Valid<vk::SwapchainKHR>], _: &[Valid<vk::HdrMetadataEXT>]) {}

/// An image may be bound to the memory of one of a swapchain's.
pub fn bind_image_memory2(infos: &[Valid<vk::BindImageMemoryInfo>]) -> Result {
    let mut outcome = Ok(());
    for info in infos {
        let alias = info.next::<vk::BindImageMemorySwapchainInfoKHR>();
        let alias = alias.and_then(|alias| Some((alias.swapchain().try_get()?, alias.image_index as usize)));
        let bind = |image: &mut Image| {
            let Some((swapchain, index)) = alias else { return bind_plane(image, info) };
            image.bind(0, swapchain.images[index].picture.span);
            Ok(())
        };
        // SAFETY: the image is externally synchronized.
        outcome = outcome.and(report_binding(info, unsafe { info.image().get().change(bind) }));
    }
    outcome
}

fn outcome(status: vk::Result) -> Result {
    Ok(status.result()?)
}

pub fn acquire_next_image_khr(
    scheduler: &Arc<Scheduler>,
    swapchain: &Swapchain,
    timeout: u64,
    semaphore: Valid<vk::Semaphore>,
    fence: Valid<vk::Fence>,
    index: &mut u32,
) -> Result {
    *index = swapchain.acquire(Duration::from_nanos(timeout))?;
    let semaphore = semaphore.try_get().map(|_| signal_point(semaphore, 0));
    let points = [semaphore, fence_point(fence)];
    for point in points.iter().flatten().filter(|_| is_checking()) {
        point.note_signal(lock(&swapchain.images[*index as usize].presented).clone());
    }
    scheduler.signal(points.into_iter().flatten());
    outcome(lock(&swapchain.state).status)
}

pub fn acquire_next_image2_khr(
    scheduler: &Arc<Scheduler>,
    info: &Valid<vk::AcquireNextImageInfoKHR>,
    index: &mut u32,
) -> Result {
    acquire_next_image_khr(
        scheduler,
        &info.swapchain().get(),
        info.timeout,
        *info.semaphore(),
        *info.fence(),
        index,
    )
}

pub fn release_swapchain_images_khr(info: &Valid<vk::ReleaseSwapchainImagesInfoKHR>) -> Result {
    lock(&info.swapchain().get().state).available.extend(info.image_indices());
    Ok(())
}

fn note_presents(info: &Valid<vk::PresentInfoKHR>, points: &[Point]) {
    let mut waited = Past::default();
    track(|tracker| points.iter().for_each(|point| waited.join(&point.past(tracker))));
    let fences = info.next::<vk::SwapchainPresentFenceInfoKHR>().map_or(&[][..], |info| info.fences());
    for (position, (swapchain, &index)) in info.swapchains().iter().zip(info.image_indices()).enumerate() {
        let past = swapchain.get().images[index as usize].note_present(&waited);
        if let Some(point) = fences.get(position).and_then(|&fence| fence_point(fence)) {
            point.note_signal(past);
        }
    }
}

pub fn queue_present_khr(queue: &Queue, info: &Valid<vk::PresentInfoKHR>) -> Result {
    let points: SmallVec<[_; 2]> =
        info.wait_semaphores().iter().map(|&semaphore| wait_point(semaphore, 0)).collect();
    queue.wait_for_frame(&points)?;
    if is_checking() {
        note_presents(info, &points);
    }

    let ids = info.next::<vk::PresentIdKHR>().map(|ids| ids.present_ids());
    let ids = ids.or(info.next::<vk::PresentId2KHR>().map(|ids| ids.present_ids())).unwrap_or_default();
    let mut worst = vk::Result::SUCCESS;
    for (position, (swapchain, &index)) in info.swapchains().iter().zip(info.image_indices()).enumerate() {
        if let Err(fault) = swapchain.get().images[index as usize].check(*swapchain) {
            queue.scheduler.lose(&fault);
            return Err(fault.code.into());
        }
        let status = swapchain.get().present(index, ids.get(position).copied().unwrap_or(0));
        info.results().get(position).inspect(|result| result.set(status));
        if status != vk::Result::SUCCESS && worst != vk::Result::ERROR_SURFACE_LOST_KHR {
            worst = status;
        }
    }
    let fences = info.next::<vk::SwapchainPresentFenceInfoKHR>().map_or(&[][..], |info| info.fences());
    queue.scheduler.signal(fences.iter().filter_map(|&fence| fence_point(fence)));
    outcome(worst)
}

pub fn wait_for_present_khr(swapchain: &Swapchain, present_id: u64, timeout: u64) -> Result {
    let pending = |state: &mut State| state.present_id < present_id && state.check().is_ok();
    let waited =
        swapchain.changed.wait_timeout_while(lock(&swapchain.state), Duration::from_nanos(timeout), pending);
    let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
    if state.present_id >= present_id {
        // That later presents count as over too can only hide a hazard.
        for image in swapchain.images.iter().filter(|_| is_checking()) {
            track(|tracker| tracker.learn(&lock(&image.presented)));
        }
        return Ok(());
    }
    state.check().and(Err(vk::Result::TIMEOUT.into()))
}

pub fn wait_for_present2_khr(swapchain: &Swapchain, info: &Valid<vk::PresentWait2InfoKHR>) -> Result {
    wait_for_present_khr(swapchain, info.present_id, info.timeout)
}
