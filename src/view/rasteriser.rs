//! Makes pictures of a universe. The cost of one follows its pixels and the cells that changed.

use std::sync::Arc;

use super::colouring::{ColourPass, Sources};
use super::levels::Levels;
use super::memory::{Memory, ModeMemory};
use super::pairs::Pairs;
use super::{Mode, Picture, PictureRequest, Sampling};
use crate::engine::{MAX_UNSCALED_LEVEL, Observer, TexelDetail, Texels, Version};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, InFlight};
use crate::rule::Rule;

/// What a picture is of.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub observer: &'a Observer,
    /// Cells to mark the differences from. They must be on the same engine and the same grid.
    pub other: Option<&'a Observer>,
}

impl<'a> From<&'a Observer> for Subject<'a> {
    fn from(observer: &'a Observer) -> Self {
        Self { observer, other: None }
    }
}

/// How far one portion of work has brought the texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// They show the observer's cells.
    Current,
    /// They are all there, but some are older. More work will bring them up to date.
    Lagging,
    Unfinished,
    /// The observer has lapsed. Work can go on with a newer one.
    Lapsed,
}

/// All that a picture depends on.
#[derive(PartialEq)]
struct Inputs {
    versions: [Option<Version>; 2],
    generation: u64,
    rule: Rule,
    request: PictureRequest,
}

/// The texels that are wanted of an observer.
struct TexelRequest {
    cells: Rect,
    level: u32,
    is_coarsest: bool,
    detail: TexelDetail,
}

pub(crate) struct Rasteriser {
    gpu: Gpu,
    colour_pass: ColourPass,
    /// Those of the subject, and of the cells that it is compared with.
    texels: Option<Texels>,
    other: Option<Texels>,
    levels: Option<Levels>,
    memory: Option<ModeMemory>,
    in_flight: InFlight,
    last: Option<(Inputs, Arc<Picture>)>,
}

/// The observer with the copies of its torus, if those are to be shown.
fn repeated(observer: &Observer, request: PictureRequest) -> Option<Observer> {
    observer
        .with_torus_repeated()
        .filter(|_| request.look.repeats && request.level <= MAX_UNSCALED_LEVEL)
}

impl Rasteriser {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            colour_pass: ColourPass::default(),
            texels: None,
            other: None,
            levels: None,
            memory: None,
            in_flight: InFlight::default(),
            last: None,
        }
    }

    /// Keeps to the levels of another, so that their pictures can lie side by side.
    pub fn borrow_levels(&mut self, lender: &Self) {
        self.levels = lender.levels.clone();
        self.levels.iter_mut().for_each(|levels| levels.is_borrowed = true);
    }

    /// The generations that the colour mode needs to see, if it is particular.
    pub fn sampling(&self) -> Option<Sampling> {
        self.memory.as_ref()?.sampling()
    }

    /// Drops ages, trails and levels, for when the cells are not those that they were kept for.
    pub fn forget(&mut self) {
        self.memory = None;
        self.last = None;
        self.levels.iter_mut().for_each(Levels::forget);
    }

    /// Submits one portion of the work for a picture. Also returns its share of a full portion.
    pub fn work<'a>(
        &mut self,
        subject: impl Into<Subject<'a>>,
        request: PictureRequest,
    ) -> Result<(Outcome, f64), GpuError> {
        let Subject { observer, other } = subject.into();
        let as_shown =
            |observer: &Observer| repeated(observer, request).unwrap_or_else(|| observer.clone());
        let observer = &as_shown(observer);
        let other = other.map(as_shown);
        let is_compared = other.is_some();
        let wanted = self.texels_for(observer, other.as_ref(), request);
        let gpu = &self.gpu;
        let in_flight = &mut self.in_flight;
        let (mut outcome, mut share) = wanted.gather(gpu, observer, &mut self.texels, in_flight)?;
        match other {
            Some(other) if outcome == Outcome::Current => {
                (outcome, share) = wanted.gather(gpu, &other, &mut self.other, in_flight)?;
            }
            Some(_) => {}
            None => self.other = None,
        }
        // Texels of two generations would differ where the patterns do not.
        if outcome == Outcome::Lagging && is_compared {
            outcome = Outcome::Unfinished;
        }
        if let Outcome::Current | Outcome::Lagging = outcome {
            self.take_in(observer.generation, request, outcome)?;
        }
        Ok((outcome, share))
    }

    /// Brings the levels, and what the colour mode remembers, up to date with the texels.
    fn take_in(
        &mut self,
        generation: u64,
        request: PictureRequest,
        outcome: Outcome,
    ) -> Result<(), GpuError> {
        let gpu = &self.gpu;
        let texels = self.texels.as_ref().expect("they have been gathered");
        let levels = self.levels.take().map_or_else(|| Levels::new(gpu), Ok)?;
        let levels = self.levels.insert(levels);
        let is_relative = request.look.is_relative_at(texels.level);
        match texels.version() {
            Some(version) if is_relative => levels.fit(gpu, texels, version, request.cells)?,
            _ => levels.forget(),
        }
        if outcome == Outcome::Current {
            let mode = request.look.mode;
            self.memory = match self.memory.take() {
                _ if mode == Mode::Plain || self.other.is_some() => None,
                Some(memory) if memory.serves(texels, mode, generation) => Some(memory),
                before => Some(ModeMemory::new(gpu, texels, mode, generation, before)?),
            };
            if let Some(memory) = &mut self.memory {
                memory.observe(gpu, texels, generation, &levels.buffer, is_relative)?;
            }
        }
        Ok(())
    }

    /// Does all the work for a picture, of a universe that is standing still.
    pub fn catch_up<'a>(
        &mut self,
        subject: impl Into<Subject<'a>>,
        request: PictureRequest,
    ) -> Result<(), GpuError> {
        let subject = subject.into();
        while matches!(self.work(subject, request)?.0, Outcome::Unfinished | Outcome::Lagging) {}
        Ok(())
    }

    /// It is for the finest level that was asked for and that the GPU has room for.
    fn texels_for(
        &self,
        observer: &Observer,
        other: Option<&Observer>,
        request: PictureRequest,
    ) -> TexelRequest {
        let coarsest = observer.coarsest_level_beside(other.unwrap_or(observer));
        let longest = i64::from(self.gpu.device.limits().max_texture_dimension_2d);
        let fits = |&level: &u32| {
            let size = texels_over(request.cells.size(), level);
            let bytes = capacity_for(size).element_product() as u64 * size_of::<Memory>() as u64;
            bytes <= self.gpu.limits.buffer.0 && size.max_element() + 2 <= longest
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

    /// Colours the texels, once [`Self::work`] has found them all there.
    pub fn picture(
        &mut self,
        observer: &Observer,
        request: PictureRequest,
    ) -> Result<Arc<Picture>, GpuError> {
        let worked = self.texels.as_ref().zip(self.levels.as_ref());
        let (texels, levels) = worked.expect("work comes before a picture");
        let other = self.other.as_ref();
        let inputs = Inputs {
            versions: [texels.version(), other.and_then(Texels::version)],
            generation: observer.generation,
            rule: observer.rule.clone(),
            request,
        };
        if let Some((_, picture)) = self.last.as_ref().filter(|last| last.0 == inputs) {
            return Ok(picture.clone());
        }
        let pairs = &Pairs::new(&self.gpu, texels, other);
        let sources = Sources {
            rule: &observer.rule,
            pairs,
            memories: self.memory.as_ref().map(|memory| &memory.memories),
            levels: &levels.buffer,
            extent: repeated(observer, request)
                .map_or(observer.rule.topology().extent(), |copies| copies.area()),
        };
        let mut encoder = self.gpu.encoder();
        let picture = self.colour_pass.colour(&self.gpu, &mut encoder, &sources, request);
        self.in_flight.make_room()?;
        self.in_flight.push(self.gpu.submit(encoder)?);
        let torus = observer.rule.topology().plain_torus().filter(|_| other.is_some());
        let one_copy = torus.map(|torus| pairs.of_one_copy(&self.gpu, torus));
        let differences = one_copy.as_ref().unwrap_or(pairs).differences(&self.gpu)?;
        let picture = Arc::new(Picture { differences, ..picture });
        self.last = Some((inputs, picture.clone()));
        Ok(picture)
    }
}

/// The most texels that a rectangle of so many `cells` can meet.
fn texels_over(cells: Point, level: u32) -> Point {
    (cells >> level) + 2
}

fn capacity_for(texels: Point) -> Point {
    texels.map(|side| (side as u64).next_multiple_of(256) as i64)
}

impl TexelRequest {
    /// Submits one portion of the work of bringing the `kept` texels up to date, or new ones.
    fn gather(
        &self,
        gpu: &Gpu,
        observer: &Observer,
        kept: &mut Option<Texels>,
        in_flight: &mut InFlight,
    ) -> Result<(Outcome, f64), GpuError> {
        let Self { cells, level, is_coarsest, ref detail } = *self;
        let (origin, window) = observer.window(cells, level);
        let is_roomy = |texels: &Texels| {
            texels.level == level
                && window.is_none_or(|window| window.size().cmple(texels.capacity).all())
        };
        let texels = match kept.take().filter(is_roomy) {
            Some(texels)
                if texels.can_update_to(observer.version, origin) && texels.detail == *detail =>
            {
                texels
            }
            before => {
                // A view can be far wider than a grid whose texels get no coarser.
                let size = if is_coarsest {
                    cells.size().min(observer.area().size())
                } else {
                    cells.size()
                };
                // With the same capacity, the colour mode's memory serves on.
                let capacity =
                    before.map_or(capacity_for(texels_over(size, level)), |texels| texels.capacity);
                Texels::new(gpu, observer.version, origin, level, capacity, detail.clone())?
            }
        };
        let texels = kept.insert(texels);
        let Some(share) = observer.gather(gpu, texels, window, in_flight)? else {
            return Ok((Outcome::Lapsed, 0.0));
        };
        let outcome = match texels.version() {
            None => Outcome::Unfinished,
            Some(version) if version != observer.version => Outcome::Lagging,
            Some(_) => Outcome::Current,
        };
        Ok((outcome, share))
    }
}
