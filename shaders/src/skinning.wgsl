// The quads of skeletons, whose corners follow from a pose in the track table. `skeletons/parts.rs` and
// `skeletons/poses.rs` document the rows.

// In a quad's `track`, below `FITTED`: the rest of it is the texel of its skeleton's header.
const POSED: u32 = 1u << 30u;
// In the last word of a pull: no further bone pulls on its vertex.
const LAST_PULL: u32 = 1u << 31u;

// Two poses, and how far a skeleton is from the first to the second.
struct Moment {
    poses: vec2u,
    share: f32,
}

fn pose_numbers(moment: Moment, texel: u32) -> vec4f {
    let first = track_numbers(moment.poses.x + texel);
    if moment.share == 0.0 {
        return first;
    }
    return mix(first, track_numbers(moment.poses.y + texel), moment.share);
}

// `keys` and `weights` are the deformation of the vertex's mesh, whose pulls each take `stride` texels.
fn skinned(moment: Moment, first: u32, stride: u32, keys: vec4u, weights: vec4f) -> vec2f {
    var sum = vec2f();
    for (var at = first; ; at += stride) {
        let pull = track_texel(at);
        var point = bitcast<vec2f>(pull.xy);
        for (var term = 0u; term < select(0u, 4u, stride > 1u); term++) {
            if weights[term] != 0.0 {
                let pair = track_numbers(at + 1u + keys[term] / 2u);
                point += weights[term] * select(pair.xy, pair.zw, keys[term] % 2u == 1u);
            }
        }
        let bone = pull.w & ~LAST_PULL;
        let axes = pose_numbers(moment, bone);
        sum += bitcast<f32>(pull.z) * (mat2x2(axes.xy, axes.zw) * point + pose_numbers(moment, bone + 1u).xy);
        // A row that is stale must not send it through the whole table.
        if pull.w >= LAST_PULL || at > first + 256u * stride {
            break;
        }
    }
    return sum;
}

// Makes the quad of a skeleton a plain one, and returns the colour of its slot.
fn strike_pose(quad: ptr<function, Quad>) -> vec4f {
    let header = track_texel((*quad).track & ~POSED);
    let moment = Moment(header.xy, bitcast<f32>(header.z));
    let record = track_texel((*quad).bottom.z);
    let color_word = (*quad).bottom.w;
    let stride = (*quad).cell & 0xffffu;
    var keys = vec4u();
    var weights = vec4f();
    if stride > 1u {
        let texel = (*quad).cell >> 16u;
        keys = track_texel(moment.poses.x + texel);
        weights = pose_numbers(moment, texel + 1u);
    }
    let top = bitcast<vec4f>((*quad).top);
    let axes = mat2x2(top.zw, bitcast<vec2f>((*quad).bottom.xy));
    let a = top.xy + axes * skinned(moment, record.x, stride, keys, weights);
    let b = top.xy + axes * skinned(moment, record.y, stride, keys, weights);
    let c = top.xy + axes * skinned(moment, record.z, stride, keys, weights);
    (*quad).top = bitcast<vec4u>(vec4(a, b));
    (*quad).bottom = bitcast<vec4u>(vec4(c, b + c - a));
    (*quad).cell = 0x80008000u;
    (*quad).track = 0u;
    if ((*quad).sampling & TRIANGLE) != 0u {
        (*quad).bottom = vec4((*quad).bottom.xy, record.w, (*quad).color);
        (*quad).cell = (*quad).color;
    }
    let start = unpack4x8unorm(track_texel(moment.poses.x + color_word / 4u)[color_word % 4u]);
    return mix(start, unpack4x8unorm(track_texel(moment.poses.y + color_word / 4u)[color_word % 4u]), moment.share);
}
