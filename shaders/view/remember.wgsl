// Brings what a colour mode remembers of each visible texel up to date.

struct Sample {
    // The texels that have a memory already.
    known_first: vec2i,
    known_end: vec2i,
    mode: u32,
    // Generations since the last sample; 0 if only the view moved or cells were edited.
    elapsed: u32,
    // Generations since the mode began. A texel whose past is unknown is taken to be this old.
    watched: u32,
    is_relative: u32,
}

// How to find the past of a texel in an earlier memory, from another zoom, place or engine.
struct Inheritance {
    // Where the present layer's first texel lies in the earlier one, in the finer layer's texels.
    offset: vec2i,
    // By how many levels the present and the earlier layer are each coarser than the finer layer.
    present_shift: u32,
    earlier_shift: u32,
    // Whether the earlier texels are the same squares with the same hashes, so that all is kept.
    is_exact: u32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var<uniform> now: Sample;
@group(0) @binding(2) var<storage, read> texels: array<Texel>;
@group(0) @binding(3) var<storage, read_write> memories: array<Memory>;
// This must be among the first three uniforms. A branch on a later one crashes Mesa 22.3's software
// driver.
@group(0) @binding(4) var<uniform> inheritance: Inheritance;
@group(0) @binding(5) var<uniform> levels: Levels;
// The earlier layer holds no texels if there is nothing to inherit.
@group(0) @binding(6) var<uniform> earlier_layer: Layer;
@group(0) @binding(7) var<storage, read> earlier: array<Memory>;

// The share of its brightness that a trail keeps at each sample. It is gone after about sixty.
const FADE: f32 = 0.94;

// In the activity mode, this bit of a tone says that its kind was found in an earlier memory.
const IS_INHERITED: u32 = 4u;
// The bits of that tone from here up count the texel's own samples, up to 31.
const COUNT_SHIFT: u32 = 8u;

// Classifies a texel by its `count` samples. It oscillates if its changes and parities have a period.
fn activity(changes: u32, parities: u32, count: u32) -> u32 {
    let sampled = (1u << count) - 1u;
    for (var period = 1u; 2u * period <= count; period++) {
        let unlike = (changes ^ (changes >> period)) | (parities ^ (parities >> period));
        if changes != 0u && (unlike & (sampled >> period)) == 0u {
            return OSCILLATING;
        }
    }
    // Chaos that has just settled to period two need not wait for its whole history to clear.
    let lately_period_two = (changes & 0x3ffu) == 0x3ffu && ((parities ^ (parities >> 2u)) & 0x3fffu) == 0u;
    let if_changing = select(CHAOTIC, OSCILLATING, lately_period_two && count >= 16u);
    return select(if_changing, STILL, (changes & 0xffu) == 0u);
}

// The activity mode's tone after one more sample. A few samples cannot tell a long period from
// chaos or from stillness, so until there are enough, an inherited kind stands.
fn next_activity(memory: Memory) -> u32 {
    let count = min((memory.tone >> COUNT_SHIFT) + 1u, 31u);
    let own = activity(memory.changes, memory.parities, count);
    let was_active = (memory.tone & IS_INHERITED) != 0u && (memory.tone & KIND_MASK) > STILL;
    let is_too_early = (own == CHAOTIC && count < 30u) || (own == STILL && count < 8u);
    return select(own, memory.tone & (KIND_MASK | IS_INHERITED), was_active && is_too_early) | (count << COUNT_SHIFT);
}

// The texels of the earlier layer that overlap a texel, as the first (xy) and the end (zw).
fn earlier_texels(place: vec2i) -> vec4i {
    let fine = ((place - layer.first) << vec2u(inheritance.present_shift)) + inheritance.offset;
    let corner = fine >> vec2u(inheritance.earlier_shift);
    return vec4i(max(corner, earlier_layer.first), min(corner + (1 << inheritance.present_shift), earlier_layer.end));
}

// A memory for a texel with this `hash`, which sums up the past of the earlier texels in `area`.
fn inherited(area: vec4i, hash: u32) -> Memory {
    var tone = select(0u, now.watched - min(now.elapsed, now.watched), now.mode == AGE);
    for (var y = area.y; y < area.w; y++) {
        for (var x = area.x; x < area.z; x++) {
            tone = joined_tone(tone, earlier[slot_of(earlier_layer, vec2i(x, y))], now.mode);
        }
    }
    return Memory(hash, tone | select(0u, IS_INHERITED, now.mode == ACTIVITY), 0u, 0u);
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
    var has_last_hash = is_within(place, now.known_first, now.known_end);
    if !has_last_hash {
        let area = earlier_texels(place);
        has_last_hash = inheritance.is_exact != 0u && all(area.xy < area.zw);
        if has_last_hash {
            memory = earlier[slot_of(earlier_layer, area.xy)];
        } else {
            memory = inherited(area, texel.detail);
        }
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
        let trail = select(faded, 0.0, faded < 0.02);
        memory.tone = bitcast<u32>(max(trail, bright));
        memory.changes = select(0u, memory.tone, trail > bright);
    } else if now.elapsed > 0u && has_last_hash {
        let parity = select(countOneBits(texel.detail) & 1u, u32(texel.value == 1u), layer.level == 0u);
        memory.changes = (memory.changes << 1u) | u32(changed);
        memory.parities = (memory.parities << 1u) | parity;
        memory.tone = next_activity(memory);
    }
    memories[slot] = memory;
}
