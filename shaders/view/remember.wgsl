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

// The activity that was found at another zoom. It stands in until the cells run again.
struct Inheritance {
    // Where the first texel of the present layer lies in the earlier one, in the finer texels of the two.
    offset: vec2i,
    // By how many levels the present texels are coarser than those, and by how many the earlier are.
    present: u32,
    earlier: u32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var<uniform> now: Sample;
@group(0) @binding(2) var<storage, read> texels: array<Texel>;
@group(0) @binding(3) var<storage, read_write> memories: array<Memory>;
@group(0) @binding(4) var<uniform> levels: Levels;
@group(0) @binding(5) var<uniform> inheritance: Inheritance;
// It holds no texels if there is nothing to inherit.
@group(0) @binding(6) var<uniform> earlier_layer: Layer;
@group(0) @binding(7) var<storage, read> earlier: array<Memory>;

// A trail is gone after about sixty samples.
const FADE: f32 = 0.94;

fn activity(changes: u32, signs: u32) -> u32 {
    let sampled = (1u << now.count) - 1u;
    for (var period = 1u; 2u * period <= now.count; period++) {
        let unlike = (changes ^ (changes >> period)) | (signs ^ (signs >> period));
        if changes != 0u && (unlike & (sampled >> period)) == 0u {
            return OSCILLATING;
        }
    }
    // What has just burnt out need not wait for its whole record to clear.
    let lately_period_two = (changes & 0x3ffu) == 0x3ffu && ((signs ^ (signs >> 2u)) & 0x3fffu) == 0u;
    return select(select(CHAOTIC, OSCILLATING, lately_period_two && now.count >= 16u), STILL, (changes & 0xffu) == 0u);
}

// The liveliest activity that was found over a texel's cells.
fn inherited(place: vec2i) -> u32 {
    let corner = (((place - layer.first) << vec2u(inheritance.present)) + inheritance.offset) >> vec2u(inheritance.earlier);
    let first = max(corner, earlier_layer.first);
    let end = min(corner + (1 << inheritance.present), earlier_layer.end);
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
    // Each engine has its own hash. A single cell needs none, and so keeps its age on a hand-over.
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
        let bright = select(fixed_brightness(texel.value, layer.level), relative_brightness(texel.value, levels), now.is_relative != 0u);
        memory.tone = bitcast<u32>(max(select(faded, 0.0, faded < 0.02), bright));
    } else if now.elapsed > 0u {
        let sign = select(countOneBits(texel.detail) & 1u, u32(texel.value == 1u), layer.level == 0u);
        memory.changes = (memory.changes << 1u) | u32(changed);
        memory.signs = (memory.signs << 1u) | sign;
        memory.tone = activity(memory.changes, memory.signs);
    }
    memories[slot] = memory;
}
