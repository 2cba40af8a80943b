fn material(in: Fragment) -> vec4f { return mix(in.color, parameters.d * parameters.c, parameters.a * parameters.b.x); }
