// Brings what a colour mode remembers of each visible texel up to date.

struct Sample {
    // The texels that have a memory already.
    known_first: vec2i,
    known_end: vec2i,
    mode: u32,
    // Generations since the last sample; 0 if only the view moved or cells were edited.
    elapsed: u32,
    // How many samples there have been, up to 31.
    count: u32,
    is_relative: u32,
}

// How to find the activity that was seen at an earlier zoom, which is shown until the cells run.
struct Inheritance {
    // Where the present layer's first texel lies in the earlier one, in the finer layer's texels.
    offset: vec2i,
    // By how many levels the present and the earlier layer are each coarser than the finer layer.
    present_shift: u32,
    earlier_shift: u32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var<uniform> now: Sample;
@group(0) @binding(2) var<storage, read> texels: array<Texel>;
@group(0) @binding(3) var<storage, read_write> memories: array<Memory>;
@group(0) @binding(4) var<uniform> levels: Levels;
@group(0) @binding(5) var<uniform> inheritance: Inheritance;
// The earlier layer holds no texels if there is nothing to inherit.
@group(0) @binding(6) var<uniform> earlier_layer: Layer;
@group(0) @binding(7) var<storage, read> earlier: array<Memory>;

// The share of its brightness that a trail keeps at each sample. It is gone after about sixty.
const FADE: f32 = 0.94;

// Classifies a texel by its history. It oscillates if its changes and parities have a period.
fn activity(changes: u32, parities: u32) -> u32 {
    let sampled = (1u << now.count) - 1u;
    for (var period = 1u; 2u * period <= now.count; period++) {
        let unlike = (changes ^ (changes >> period)) | (parities ^ (parities >> period));
        if changes != 0u && (unlike & (sampled >> period)) == 0u {
            return OSCILLATING;
        }
    }
    // Chaos that has just settled to period two need not wait for its whole history to clear.
    let lately_period_two = (changes & 0x3ffu) == 0x3ffu && ((parities ^ (parities >> 2u)) & 0x3fffu) == 0u;
    let if_changing = select(CHAOTIC, OSCILLATING, lately_period_two && now.count >= 16u);
    return select(if_changing, STILL, (changes & 0xffu) == 0u);
}

// The highest kind of activity that the earlier layer had over a texel's cells.
fn inherited(place: vec2i) -> u32 {
    let fine = ((place - layer.first) << vec2u(inheritance.present_shift)) + inheritance.offset;
    let corner = fine >> vec2u(inheritance.earlier_shift);
    let first = max(corner, earlier_layer.first);
    let end = min(corner + (1 << inheritance.present_shift), earlier_layer.end);
    var tone = UNSEEN;
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            tone = max(tone, earlier[slot_of(earlier_layer, vec2i(x, y))].tone);
        }
    }
    return tone;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let size = layer.end - layer.first;
    let number = invocation_number(id, workgroups);
    if number >= size.x * size.y {
        return;
    }
    let place = layer.first + vec2i(number % size.x, number / size.x);
    let slot = slot_of(layer, place);
    var texel = texels[slot];
    // Each engine has its own hash. A single cell needs none, so it keeps its age across engines.
    texel.detail = select(texel.detail, texel.value, layer.level == 0u);
    var memory = memories[slot];
    if !is_within(place, now.known_first, now.known_end) {
        memory = Memory(texel.detail, inherited(place), 0u, 0u);
    }
    let changed = texel.detail != memory.hash;
    memory.hash = texel.detail;
    if now.mode == AGE {
        memory.tone = select(min(memory.tone + now.elapsed, 1u << 30u), 0u, changed);
    } else if now.mode == TRAILS {
        // An edit leaves no trail.
        let faded = bitcast<f32>(memory.tone) * select(FADE, f32(!changed), now.elapsed == 0u);
        let absolute = fixed_brightness(texel.value, layer.level);
        let bright = select(absolute, relative_brightness(texel.value, levels), now.is_relative != 0u);
        memory.tone = bitcast<u32>(max(select(faded, 0.0, faded < 0.02), bright));
    } else if now.elapsed > 0u {
        let parity = select(countOneBits(texel.detail) & 1u, u32(texel.value == 1u), layer.level == 0u);
        memory.changes = (memory.changes << 1u) | u32(changed);
        memory.parities = (memory.parities << 1u) | parity;
        memory.tone = activity(memory.changes, memory.parities);
    }
    memories[slot] = memory;
}
