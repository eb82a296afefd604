//! Steps Larger than Life. `shaders/step/strips.wgsl` explains the method.

use wgpu::{Buffer, ComputePass};

use super::margins::Margins;
use super::stepper::{Step, Stepper, Work};
use crate::engine::circuit::{Circuit, Wire, ZERO};
use crate::engine::grid::buffers::Grid;
use crate::engine::grid::layout::{BLOCK, BLOCK_BYTES};
use crate::engine::synthesis;
use crate::gpu::{Call, GpuError, Shader, Ticket, mirror, wgsl};
use crate::rule::{Ranged, Rule};

/// The most memory for the differences of one piece.
const SCRATCH_BYTES: u64 = 32 << 20;
/// The most blocks, times the neighbourhood's width, in one piece: some milliseconds of a real GPU.
const PIECE_WORK: u64 = 1 << 26;
/// A software driver is about so many times slower.
const SOFTWARE_SLOWDOWN: u64 = 64;

mirror! {
    struct StripsUniform as Strips {
        first: u32,
        count: u32,
        rows: u32,
    }
}

mirror! {
    struct Span as Span {
        first_dx: i32,
        length: u32,
        reach: u32,
    }
}

/// Some strips of one band, with both passes for each front buffer.
struct Piece {
    strips: u64,
    calls: [[Call; 2]; 2],
}

pub(super) struct RangedStepper {
    margins: Margins,
    margin_blocks: u64,
    revision: Buffer,
    /// The rows of a strip with its lead.
    strip_length: u64,
    pieces: Vec<Piece>,
    is_prepared: bool,
}

fn difference_bits(ranged: &Ranged) -> u32 {
    (2 * ranged.range + 1).ilog2() + 2
}

impl RangedStepper {
    /// Tiles never sleep here. They only tell the view and the counts where there are cells.
    pub const TILE_ROWS: u32 = 64;

    pub fn new(grid: &Grid, rule: &Rule, ranged: &Ranged) -> Result<Self, GpuError> {
        let (gpu, layout, range) = (&grid.gpu, &grid.layout, ranged.range);
        // Long enough that the lead of 2 × range rows is a third of the work at most.
        let rows = (4 * range).max(Self::TILE_ROWS).min(layout.band_rows);
        let strip_length = u64::from(rows + 2 * range);
        let strip_bytes = strip_length * u64::from(difference_bits(ranged)) * BLOCK_BYTES;
        let strips_in = |band| (layout.rows(band).len() as u32).div_ceil(rows) * layout.columns();
        let work = PIECE_WORK / if gpu.is_software() { SOFTWARE_SLOWDOWN } else { 1 };
        let most =
            (SCRATCH_BYTES / strip_bytes).min(work / strip_length / u64::from(2 * range + 1));
        let most = (most as u32).clamp(1, strips_in(0));

        let scratch = gpu.storage("differences", u64::from(most) * strip_bytes)?;
        let spans = gpu.storage_from("spans", &spans(ranged))?;
        let revision = gpu.uniform(&grid.next_revision());
        let [differences, totals] = shaders(rule, ranged).map(|shader| gpu.kernel(&shader, "main"));
        let mut pieces = Vec::new();
        for (number, band) in grid.bands.iter().enumerate() {
            for first in (0..strips_in(number)).step_by(most as usize) {
                let count = most.min(strips_in(number) - first);
                let strips = gpu.uniform(&StripsUniform { first, count, rows });
                let calls = [0, 1].map(|front| {
                    let (source, destination) = (&band.cells[front], &band.cells[1 - front]);
                    let shared = [
                        ("band", &band.uniform),
                        ("strips", &strips),
                        ("source", source),
                        ("differences", &scratch),
                    ];
                    let written = [
                        ("destination", destination),
                        ("tiles", &grid.tiles),
                        ("revision", &revision),
                    ];
                    [
                        differences.bind(shared.into_iter().chain([("spans", &spans)])),
                        totals.bind(shared.into_iter().chain(written)),
                    ]
                });
                pieces.push(Piece { strips: count.into(), calls });
            }
        }
        // Some drivers compile a kernel when it first runs. This writes only the back buffer.
        gpu.run(gpu.compute(|pass| {
            pieces[0].calls[grid.front].iter().for_each(|call| call.dispatch(pass, 1))
        }))?;

        let margins = Margins::new(grid, rule.topology(), range, None)?;
        let around = layout.columns() * range + layout.band_rows * range.div_ceil(BLOCK as u32);
        Ok(Self {
            margins,
            margin_blocks: 2 * u64::from(around),
            revision,
            strip_length,
            pieces,
            is_prepared: false,
        })
    }
}

impl Stepper for RangedStepper {
    fn longest_step(&self) -> u32 {
        1
    }

    fn is_prepared(&self, _: &Grid, _: Step) -> bool {
        self.is_prepared
    }

    fn prepare(&mut self, _: &Grid, _: Step) -> Result<u32, GpuError> {
        self.is_prepared = true;
        Ok(self.pieces.len() as u32)
    }

    fn pieces_after(&self, _: &Grid, ticket: &Ticket, _: usize) -> Result<u32, GpuError> {
        ticket.wait().map(|()| self.pieces.len() as u32)
    }

    fn submit(&mut self, grid: &mut Grid, _: Step, work: Work) -> Result<Ticket, GpuError> {
        let (first, count) = work.pieces();
        grid.gpu.write(&self.revision, &grid.next_revision());
        let record = |pass: &mut ComputePass| {
            for front in (grid.front..).map(|n| n % 2).take(work.repeats() as usize) {
                for (_, call) in self.margins.calls[front].iter().filter(|_| work.starts_steps()) {
                    call.dispatch(pass, self.margin_blocks);
                }
                for piece in self.pieces.iter().skip(first as usize).take(count as usize) {
                    let [differences, totals] = &piece.calls[front];
                    differences.dispatch(pass, piece.strips * self.strip_length);
                    totals.dispatch(pass, piece.strips);
                }
            }
        };
        let ticket = grid.gpu.submit_timed(record, None)?;
        if work.ends_steps() {
            grid.stepped(work.repeats());
        }
        Ok(ticket)
    }
}

fn spans(ranged: &Ranged) -> Vec<Span> {
    let offsets: Vec<i32> = (-(ranged.range as i32)..=ranged.range as i32).collect();
    let key = |dx: i32| (ranged.reach(dx), i64::from(dx).div_euclid(BLOCK));
    let span = |run: &[i32]| Span {
        first_dx: run[0],
        length: run.len() as u32,
        reach: ranged.reach(run[0]),
    };
    offsets.chunk_by(|&a, &b| key(a) == key(b)).map(span).collect()
}

/// The two passes, with the rule's constants and circuits.
pub(super) fn shaders(rule: &Rule, ranged: &Ranged) -> [Shader; 2] {
    let (planes, difference_bits, count_bits) =
        (rule.planes(), difference_bits(ranged), ranged.size().ilog2() + 1);
    let c = &mut Circuit::new();
    let state = c.number("state", planes);
    let difference = c.number("difference", difference_bits);
    let count = c.number("count", count_bits);
    let each_plane = |line: &dyn Fn(u32) -> String| (0..planes).map(line).collect::<String>();

    let live = synthesis::is_live(c, &state);
    let shared = format!(
        "const RANGE: i32 = {};\nconst PLANES: i32 = {planes};\n\
         const DIFFERENCE_BITS: i32 = {difference_bits};\nconst COUNT_BITS: i32 = {count_bits};\n{}\
         fn load_state(index: i32) -> State {{\n    return State({});\n}}\n",
        ranged.range,
        wgsl!("common/grid", "step/strips"),
        each_plane(&|plane| format!("source[index + {plane} * band.stride], ")),
    );

    let counted = count_up_or_down(c, &difference);
    let differences = [
        &shared,
        wgsl!("step/differences"),
        &c.function("live_block(state: State)", "vec4u", live),
        &c.array_function(
            "count_up_or_down(difference: Difference, up: vec4u, down: vec4u)",
            "vec4u",
            "Difference",
            &counted,
        ),
    ]
    .concat();

    let sign_extended: Vec<Wire> =
        (0..count.len()).map(|bit| difference[bit.min(difference.len() - 1)]).collect();
    let sum = c.add(&count, &sign_extended);
    let born = is_among(c, &count, &ranged.birth, 0);
    let survives = is_among(c, &count, &ranged.survival, u32::from(!ranged.counts_centre));
    let lives = c.select(live, born, survives);
    let valid = c.input("valid");
    let next = synthesis::next_state(c, &state, lives, rule.states());
    let next: Vec<Wire> = next.into_iter().map(|bit| c.and(bit, valid)).collect();
    let not_dead = c.any(&state);
    let stores = each_plane(&|plane| {
        format!("    destination[index + {plane} * band.stride] = state[{plane}];\n")
    });
    let totals = [
        &shared,
        wgsl!("step/totals"),
        &format!("fn store_state(index: i32, state: State) {{\n{stores}}}\n"),
        &c.function("not_dead(state: State)", "vec4u", not_dead),
        &c.array_function(
            "add_difference(count: Count, difference: Difference)",
            "vec4u",
            "Count",
            &sum,
        ),
        &c.array_function(
            "next_state(count: Count, state: State, valid: vec4u)",
            "vec4u",
            "State",
            &next,
        ),
    ]
    .concat();
    [
        Shader { name: "differences", source: differences.into() },
        Shader { name: "totals", source: totals.into() },
    ]
}

/// Adds the input `up` to a number in two's complement, and takes away `down`.
fn count_up_or_down(c: &mut Circuit, number: &[Wire]) -> Vec<Wire> {
    let (up, down) = (c.input("up"), c.input("down"));
    let mut carry = c.xor(up, down);
    let bit = |&bit| {
        let (changed, passes_on) = (c.xor(bit, carry), c.xor(bit, down));
        carry = c.and(carry, passes_on);
        changed
    };
    number.iter().map(bit).collect()
}

/// Whether `number`, less `offset`, is one of the `counts`.
fn is_among(
    c: &mut Circuit,
    number: &[Wire],
    counts: &[std::ops::RangeInclusive<u32>],
    offset: u32,
) -> Wire {
    counts.iter().fold(ZERO, |found, counts| {
        let from = c.at_least(number, counts.start() + offset);
        let beyond = c.at_least(number, counts.end() + offset + 1);
        let within = c.and_not(from, beyond);
        c.or(found, within)
    })
}

#[cfg(test)]
#[test]
fn structs_match_the_shaders() {
    let rule: Rule = "Bugs".parse().unwrap();
    let crate::rule::Family::Ranged(ranged) = rule.family() else { panic!("Bugs has a range") };
    let [differences, _] = shaders(&rule, ranged);
    crate::gpu::assert_mirrors::<StripsUniform>(&differences);
    crate::gpu::assert_mirrors::<Span>(&differences);
}
