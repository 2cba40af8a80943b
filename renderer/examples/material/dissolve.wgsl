// Burns the sprite away as `amount` goes from 0 to 1. It goes first where `noise` is dark.
fn material(in: Fragment) -> vec4f {
    const RIM = 0.08;
    let left = sample_image(parameters.noise, in.uv).r + RIM - parameters.amount * (1.0 + RIM);
    let ember = parameters.ember * in.color.a;
    return mix(ember, in.color, smoothstep(0.5 * RIM, RIM, left)) * smoothstep(0.0, 0.01, left);
}
