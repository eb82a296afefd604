//! Makes pictures of a universe. The cost of one follows its pixels and the cells that changed.

use std::collections::HashMap;
use std::sync::Arc;

use super::memory::{Memory, ModeMemory};
use super::pass::{CoverPipeline, begin_pass};
use super::{Colour, Mode, Picture, PictureRequest, Sampling};
use crate::engine::{Detail, FULLEST_LEVEL, Observer, Texels, Version, ints};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, InFlight, Shader, mirror, wgsl};
use crate::pattern::MAX_SIDE;
use crate::rule::Rule;

/// Still, oscillating and chaotic: blue, green and orange that colour blindness keeps apart.
pub(crate) const ACTIVITY_COLOURS: [Colour; 3] =
    [Colour::hex(0x3f6fb5), Colour::hex(0x1fb58f), Colour::hex(0xff8a1f)];

/// Palettes are in sRGB, and are mixed as they are.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

mirror! {
    pub(super) struct ColouringUniform as Colouring {
        ramp: [[f32; 4]; 4],
        kinds: [[f32; 4]; 3],
        shades: [[f32; 4]; 256],
        first: [i32; 2],
        squeeze: i32,
        mode: u32,
    }
}

/// What the colouring shader is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub remembers: bool,
    pub is_squeezed: bool,
    /// A texel is one cell, of a rule with more than dead and alive.
    pub is_shaded: bool,
    pub is_tinted: bool,
}

impl Variant {
    pub fn shader(self) -> Shader {
        let Self { remembers, is_squeezed, is_shaded, is_tinted } = self;
        let constants = format!(
            "const REMEMBERS = {remembers};\nconst IS_SQUEEZED = {is_squeezed};\n\
                     const IS_SHADED = {is_shaded};\nconst IS_TINTED = {is_tinted};\n"
        );
        let parts = wgsl!("common/texels", "view/modes", "view/cover", "view/colour");
        Shader { name: "colour", source: (constants + parts).into() }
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
struct Subject {
    version: Option<Version>,
    generation: u64,
    rule: Rule,
    request: PictureRequest,
}

pub(crate) struct Rasteriser {
    gpu: Gpu,
    pipelines: HashMap<Variant, CoverPipeline>,
    texels: Option<Texels>,
    memory: Option<ModeMemory>,
    in_flight: InFlight,
    last: Option<(Subject, Arc<Picture>)>,
}

impl Rasteriser {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pipelines: HashMap::new(),
            texels: None,
            memory: None,
            in_flight: InFlight::default(),
            last: None,
        }
    }

    /// The generations that the colour mode needs to see, if it is particular.
    pub fn sampling(&self) -> Option<Sampling> {
        self.memory.as_ref()?.sampling()
    }

    /// Drops ages and trails, for when the cells are not those that they were kept for.
    pub fn forget(&mut self) {
        (self.memory, self.last) = (None, None);
    }

    /// Submits one portion of the work for a picture. Also returns its share of a full portion.
    pub fn work(
        &mut self,
        observer: &Observer,
        request: PictureRequest,
    ) -> Result<(Outcome, f64), GpuError> {
        let (level, capacity) = self.size_for(observer, request);
        let (origin, window) = observer.window(request.cells, level);
        let remembers = request.look.mode != Mode::Plain;
        let detail = match request.look.tints(&observer.rule).filter(|_| level > 0) {
            Some(tints) => Detail::Tint(tints),
            None if remembers => Detail::Hash,
            None => Detail::Nothing,
        };
        let is_roomy = |texels: &Texels| {
            texels.level == level
                && window.is_none_or(|window| window.size().cmple(texels.capacity).all())
        };
        let texels = match self.texels.take().filter(is_roomy) {
            Some(texels)
                if texels.can_follow(observer.version, origin) && texels.detail == detail =>
            {
                texels
            }
            // With the same capacity, the colour mode's memory serves on.
            before => Texels::new(
                &self.gpu,
                observer.version,
                origin,
                level,
                before.map_or(capacity, |texels| texels.capacity),
                detail,
            )?,
        };
        let texels = self.texels.insert(texels);
        let Some(share) = observer.gather(&self.gpu, texels, window, &mut self.in_flight)? else {
            return Ok((Outcome::Lapsed, 0.0));
        };
        match texels.version() {
            None => return Ok((Outcome::Unfinished, share)),
            Some(version) if version != observer.version => return Ok((Outcome::Lagging, share)),
            Some(_) => {}
        }
        let (mode, generation) = (request.look.mode, observer.generation);
        self.memory = match self.memory.take() {
            _ if !remembers => None,
            Some(memory) if memory.serves(texels, mode, generation) => Some(memory),
            _ => Some(ModeMemory::new(&self.gpu, texels, mode, generation)?),
        };
        if let Some(memory) = &mut self.memory {
            memory.observe(&self.gpu, texels, generation)?;
        }
        Ok((Outcome::Current, share))
    }

    /// Does all the work for a picture, of a universe that is standing still.
    pub fn catch_up(
        &mut self,
        observer: &Observer,
        request: PictureRequest,
    ) -> Result<(), GpuError> {
        while matches!(self.work(observer, request)?.0, Outcome::Unfinished | Outcome::Lagging) {}
        Ok(())
    }

    /// The finest level that was asked for and that the GPU has room for, and the texels to keep.
    fn size_for(&self, observer: &Observer, request: PictureRequest) -> (u32, Point) {
        let coarsest = observer.coarsest_level();
        let size_at = |level: u32| {
            let cells = request.cells.size();
            (if level == coarsest { cells.min(observer.area().size()) } else { cells } >> level) + 2
        };
        let capacity_at =
            |level| size_at(level).map(|side| (side as u64).next_multiple_of(256) as i64);
        let longest = i64::from(self.gpu.device.limits().max_texture_dimension_2d);
        let fits = |&level: &u32| {
            let bytes = capacity_at(level).element_product() as u64 * size_of::<Memory>() as u64;
            bytes <= self.gpu.limits.buffer.0 && size_at(level).max_element() + 2 <= longest
        };
        let level = (request.level..coarsest).find(fits).unwrap_or(coarsest);
        (level, capacity_at(level))
    }

    /// Colours the texels, once [`Self::work`] has found them all there.
    pub fn picture(
        &mut self,
        observer: &Observer,
        request: PictureRequest,
    ) -> Result<Arc<Picture>, GpuError> {
        let texels = self.texels.as_ref().expect("work comes before a picture");
        let (generation, rule) = (observer.generation, observer.rule.clone());
        let subject = Subject { version: texels.version(), generation, rule, request };
        if let Some((_, picture)) = self.last.as_ref().filter(|last| last.0 == subject) {
            return Ok(picture.clone());
        }
        let (gpu, level, palette) =
            (&self.gpu, request.level.max(texels.level), request.look.palette_for(&observer.rule));
        // No grid is wider than so many of its coarsest texels.
        let shift = (level - texels.level).min(MAX_SIDE.ilog2() - FULLEST_LEVEL);
        let window = texels.window().unwrap_or(Rect::centred(Point::ONE));
        let area = window.coarsened(shift).expanded(Point::ONE);
        let texture = texture(gpu, area.size());

        let mut shades = [[0.0; 4]; 256];
        shades[..observer.rule.states().into()]
            .copy_from_slice(&request.look.shades(&observer.rule));
        let colouring = gpu.uniform(&ColouringUniform {
            ramp: palette.0.map(Colour::to_vec4),
            kinds: ACTIVITY_COLOURS.map(Colour::to_vec4),
            first: ints(area.min() << shift),
            squeeze: 1 << shift,
            shades,
            mode: request.look.mode as u32,
        });
        let memories = self.memory.as_ref().map_or(&texels.buffer, |memory| &memory.memories);
        let buffers = [
            ("colouring", &colouring),
            ("layer", &texels.uniform),
            ("texels", &texels.buffer),
            ("memories", memories),
        ];
        let variant = Variant {
            remembers: self.memory.is_some(),
            is_squeezed: shift > 0,
            is_shaded: texels.level == 0 && observer.rule.states() > 2,
            is_tinted: matches!(texels.detail, Detail::Tint(_)),
        };
        let pipeline = self
            .pipelines
            .entry(variant)
            .or_insert_with(|| CoverPipeline::new(gpu, &variant.shader(), FORMAT));
        let mut encoder = gpu.encoder();
        let resources = buffers.map(|(name, buffer)| (name, buffer.as_entire_binding()));
        pipeline.draw(&mut begin_pass(&mut encoder, &texture, palette), resources);
        self.in_flight.make_room()?;
        self.in_flight.push(gpu.submit(encoder)?);

        let (origin, extent) =
            (texels.origin + (area.min() << level), observer.rule.topology().extent());
        let picture = Arc::new(Picture { texture, origin, level, extent, palette });
        self.last = Some((subject, picture.clone()));
        Ok(picture)
    }
}

fn texture(gpu: &Gpu, size: Point) -> wgpu::TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d {
            width: size.x as u32,
            height: size.y as u32,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
