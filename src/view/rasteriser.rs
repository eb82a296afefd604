//! Makes pictures of a universe, at a cost that depends on the pixels and the changed cells.
//!
//! Call [`Rasteriser::work`] until the texels are ready, and then [`Rasteriser::picture`].

use std::sync::Arc;

use super::colouring::{ColourPass, ColourSources};
use super::levels::BrightnessLevels;
use super::memory::{ModeMemory, TexelMemory};
use super::pairs::TexelPairs;
use super::{ActivitySampling, Mode, Picture, PictureRequest};
use crate::engine::{MAX_UNSCALED_LEVEL, Observer, TexelDetail, Texels, Version};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, InFlight};
use crate::rule::Rule;

#[derive(Clone, Copy)]
pub(crate) struct PictureSubject<'a> {
    pub observer: &'a Observer,
    /// A pattern to compare with, which must be on the same engine and the same grid.
    pub other: Option<&'a Observer>,
}

impl<'a> From<&'a Observer> for PictureSubject<'a> {
    fn from(observer: &'a Observer) -> Self {
        Self { observer, other: None }
    }
}

/// The state of the texels after a portion of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TexelStatus {
    /// The texels show the observer's cells.
    Current,
    /// Every texel is filled, but some show older cells. More work will bring them up to date.
    Lagging,
    /// The texels need more work before a picture can be made.
    Unfinished,
    /// The observer has expired. Work can go on with a newer one.
    Expired,
}

/// All that a picture depends on. While these stay the same, the last picture is reused.
#[derive(PartialEq)]
struct PictureInputs {
    versions: [Option<Version>; 2],
    generation: u64,
    rule: Rule,
    request: PictureRequest,
}

struct TexelRequest {
    cells: Rect,
    level: u32,
    /// Whether the observer has no coarser texels than those of `level`.
    is_coarsest: bool,
    detail: TexelDetail,
}

pub(crate) struct Rasteriser {
    gpu: Gpu,
    colour_pass: ColourPass,
    texels: Option<Texels>,
    /// The texels of the pattern that is compared with, if there is one.
    other: Option<Texels>,
    /// Whether the observer has no coarser texels than `texels`.
    is_coarsest: bool,
    /// The brightness levels for even and for odd levels of detail. So the pair that two levels are
    /// blended with goes on easing when one of them takes over.
    levels: Option<[BrightnessLevels; 2]>,
    memory: Option<ModeMemory>,
    in_flight: InFlight,
    last: Option<(PictureInputs, Arc<Picture>)>,
}

/// An observer that also sees the copies of the torus, if the request is to show them.
fn repeated(observer: &Observer, request: PictureRequest) -> Option<Observer> {
    let shows_copies = request.look.repeats_torus && request.level <= MAX_UNSCALED_LEVEL;
    observer.with_torus_repeated().filter(|_| shows_copies)
}

impl Rasteriser {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            colour_pass: ColourPass::default(),
            texels: None,
            other: None,
            is_coarsest: false,
            levels: None,
            memory: None,
            in_flight: InFlight::default(),
            last: None,
        }
    }

    /// Uses the brightness levels of `lender`, so that pictures from both can lie side by side.
    pub fn borrow_levels(&mut self, lender: &Self) {
        self.levels = lender.levels.clone();
        self.levels.iter_mut().flatten().for_each(|levels| levels.is_borrowed = true);
    }

    /// The generations that the activity mode needs to see. `None` in the other modes.
    pub fn sampling(&self) -> Option<ActivitySampling> {
        self.memory.as_ref()?.sampling()
    }

    /// Drops the ages, trails, activity and brightness levels, for when the cells are replaced.
    pub fn forget(&mut self) {
        self.memory = None;
        self.last = None;
        self.levels.iter_mut().flatten().for_each(BrightnessLevels::forget);
    }

    /// Submits one portion of the work for a picture. Returns the state of the texels, and the size
    /// of the work as a share of a full portion.
    pub fn work<'a>(
        &mut self,
        subject: impl Into<PictureSubject<'a>>,
        request: PictureRequest,
    ) -> Result<(TexelStatus, f64), GpuError> {
        let PictureSubject { observer, other } = subject.into();
        let as_shown =
            |observer: &Observer| repeated(observer, request).unwrap_or_else(|| observer.clone());
        let observer = &as_shown(observer);
        let other = other.map(as_shown);
        let is_compared = other.is_some();
        let wanted = self.texels_for(observer, other.as_ref(), request);
        self.is_coarsest = wanted.is_coarsest;
        let gpu = &self.gpu;
        let in_flight = &mut self.in_flight;
        let (mut status, mut share) = wanted.gather(gpu, observer, &mut self.texels, in_flight)?;
        match other {
            Some(other) if status == TexelStatus::Current => {
                (status, share) = wanted.gather(gpu, &other, &mut self.other, in_flight)?;
            }
            Some(_) => {}
            None => self.other = None,
        }
        // Texels of two generations would differ where the patterns do not.
        if status == TexelStatus::Lagging && is_compared {
            status = TexelStatus::Unfinished;
        }
        if let TexelStatus::Current | TexelStatus::Lagging = status {
            self.update_levels_and_memory(observer.generation, request, status)?;
        }
        Ok((status, share))
    }

    fn update_levels_and_memory(
        &mut self,
        generation: u64,
        request: PictureRequest,
        status: TexelStatus,
    ) -> Result<(), GpuError> {
        let gpu = &self.gpu;
        let texels = self.texels.as_ref().expect("the texels have been gathered");
        let both = match &mut self.levels {
            Some(both) => both,
            none => none.insert([BrightnessLevels::new(gpu)?, BrightnessLevels::new(gpu)?]),
        };
        let blends = request.blend > 0 && !self.is_coarsest;
        for (level, is_shown) in [(texels.level, true), (texels.level + 1, blends)] {
            let levels = &mut both[level as usize % 2];
            match texels.version().filter(|_| is_shown && request.look.is_relative_at(level)) {
                Some(version) => levels.fit(gpu, texels, version, request.in_view, level)?,
                None => levels.forget(),
            }
        }
        let levels = &both[texels.level as usize % 2];
        let is_relative = request.look.is_relative_at(texels.level);
        if status == TexelStatus::Current {
            let mode = request.look.mode;
            self.memory = match self.memory.take() {
                _ if mode == Mode::Plain || self.other.is_some() => None,
                Some(memory) if memory.suits(texels, mode, generation) => Some(memory),
                before => Some(ModeMemory::new(gpu, texels, mode, generation, before)?),
            };
            if let Some(memory) = &mut self.memory {
                memory.update(gpu, texels, generation, &levels.buffer, is_relative)?;
            }
        }
        Ok(())
    }

    /// Does all the work for a picture. The universe must not advance meanwhile.
    pub fn catch_up<'a>(
        &mut self,
        subject: impl Into<PictureSubject<'a>>,
        request: PictureRequest,
    ) -> Result<(), GpuError> {
        let subject = subject.into();
        while let (TexelStatus::Unfinished | TexelStatus::Lagging, _) =
            self.work(subject, request)?
        {}
        Ok(())
    }

    /// Chooses a picture's texels: of the requested level, or the first coarser one that fits.
    fn texels_for(
        &self,
        observer: &Observer,
        other: Option<&Observer>,
        request: PictureRequest,
    ) -> TexelRequest {
        let coarsest = observer.coarsest_level_beside(other.unwrap_or(observer));
        let max_side = i64::from(self.gpu.device.limits().max_texture_dimension_2d);
        let fits = |&level: &u32| {
            let size = texels_over(request.cells.size(), level);
            let slots = capacity_for(size).element_product() as u64;
            let bytes = slots * size_of::<TexelMemory>() as u64;
            bytes <= self.gpu.limits.buffer.0 && size.max_element() + 4 <= max_side
        };
        let level = (request.level..coarsest).find(fits).unwrap_or(coarsest);
        let detail = match request.look.tints(&observer.rule).filter(|_| level > 0) {
            _ if other.is_some() => TexelDetail::Hash,
            Some(tints) => TexelDetail::Tint(tints),
            None if request.look.mode != Mode::Plain => TexelDetail::Hash,
            None => TexelDetail::Nothing,
        };
        TexelRequest { cells: request.cells, level, is_coarsest: level == coarsest, detail }
    }

    /// Colours the texels, once [`Self::work`] has reported that they are current or lagging.
    pub fn picture(
        &mut self,
        observer: &Observer,
        request: PictureRequest,
    ) -> Result<Arc<Picture>, GpuError> {
        let worked = self.texels.as_ref().zip(self.levels.as_ref());
        let (texels, levels) = worked.expect("work comes before a picture");
        let other = self.other.as_ref();
        let inputs = PictureInputs {
            versions: [texels.version(), other.and_then(Texels::version)],
            generation: observer.generation,
            rule: observer.rule.clone(),
            request,
        };
        if let Some((_, picture)) = self.last.as_ref().filter(|(last, _)| *last == inputs) {
            return Ok(picture.clone());
        }
        let pairs = TexelPairs::new(texels, other);
        let sources = ColourSources {
            rule: &observer.rule,
            pairs,
            memories: self.memory.as_ref().map(|memory| &memory.memories),
            levels: [0, 1].map(|next| &levels[(texels.level as usize + next) % 2].buffer),
            is_coarsest: self.is_coarsest,
            extent: repeated(observer, request)
                .map_or(observer.rule.topology().extent(), |copies| copies.area()),
        };
        let mut encoder = self.gpu.encoder();
        let picture = self.colour_pass.colour(&self.gpu, &mut encoder, &sources, request);
        self.in_flight.make_room()?;
        self.in_flight.push(self.gpu.submit(encoder)?);
        let torus = observer.rule.topology().plain_torus().filter(|_| other.is_some());
        let one_copy = torus.map_or(pairs, |torus| pairs.of_one_copy(torus));
        let differences = one_copy.differences(&self.gpu)?;
        let picture = Arc::new(Picture { differences, ..picture });
        self.last = Some((inputs, picture.clone()));
        Ok(picture)
    }
}

/// The most texels across and down that a rectangle of size `cells` can overlap.
fn texels_over(cells: Point, level: u32) -> Point {
    (cells >> level) + 2
}

fn capacity_for(texels: Point) -> Point {
    texels.map(|side| (side as u64).next_multiple_of(256) as i64)
}

impl TexelRequest {
    /// Submits one portion of the work of updating the `kept` texels, which are first replaced if
    /// they do not suit this request. Returns the same pair as [`Rasteriser::work`].
    fn gather(
        &self,
        gpu: &Gpu,
        observer: &Observer,
        kept: &mut Option<Texels>,
        in_flight: &mut InFlight,
    ) -> Result<(TexelStatus, f64), GpuError> {
        let Self { cells, level, is_coarsest, ref detail } = *self;
        let (origin, window) = observer.window(cells, level);
        let has_room = |texels: &Texels| {
            texels.level == level
                && window.is_none_or(|window| window.size().cmple(texels.capacity).all())
        };
        let can_update = |texels: &Texels| {
            texels.can_update_to(observer.version, origin) && texels.detail == *detail
        };
        let texels = match kept.take().filter(has_room) {
            Some(texels) if can_update(&texels) => texels,
            before => {
                // A view can be far wider than a grid whose texels get no coarser.
                let within_grid = cells.size().min(observer.area().size());
                let size = if is_coarsest { within_grid } else { cells.size() };
                // Keeping the capacity lets the colour mode keep its memory.
                let capacity =
                    before.map_or(capacity_for(texels_over(size, level)), |texels| texels.capacity);
                Texels::new(gpu, observer.version, origin, level, capacity, detail.clone())?
            }
        };
        let texels = kept.insert(texels);
        let Some(share) = observer.gather(gpu, texels, window, in_flight)? else {
            return Ok((TexelStatus::Expired, 0.0));
        };
        let status = match texels.version() {
            None => TexelStatus::Unfinished,
            Some(version) if version != observer.version => TexelStatus::Lagging,
            Some(_) => TexelStatus::Current,
        };
        Ok((status, share))
    }
}
