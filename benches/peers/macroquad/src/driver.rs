//! Intercepts macroquad's OpenGL calls. This counts them, and can skip the draws so that a software
//! driver's vertex and pixel work is not charged to macroquad.

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hitofude_workloads::worker::{BoxError, Counts};
use macroquad::miniquad::gl;
use macroquad::miniquad::native::module::Module;
use macroquad::window::{InternalGlContext, get_internal_gl};

type Function = unsafe extern "C" fn();
type Lookup = unsafe extern "C" fn(*const c_char) -> Option<Function>;
type Draw = unsafe extern "C" fn(u32, i32, u32, *const c_void, i32);
type Write = unsafe extern "C" fn(u32, isize, isize, *const c_void);

const GL_RENDERER: u32 = 0x1f01;

/// The driver's own functions. `DRAW` stays empty if nothing is to be rasterised.
static DRAW: OnceLock<Draw> = OnceLock::new();
static WRITE: OnceLock<Write> = OnceLock::new();

static DRAWS: AtomicU64 = AtomicU64::new(0);
static INDICES: AtomicU64 = AtomicU64::new(0);
static BYTES: AtomicU64 = AtomicU64::new(0);

unsafe extern "C" fn draw(mode: u32, count: i32, kind: u32, start: *const c_void, copies: i32) {
    DRAWS.fetch_add(1, Relaxed);
    INDICES.fetch_add(count as u64, Relaxed);
    if let Some(draw) = DRAW.get() {
        // SAFETY: these are the arguments that miniquad meant for this function.
        unsafe { draw(mode, count, kind, start, copies) };
    }
}

unsafe extern "C" fn write(target: u32, offset: isize, size: isize, data: *const c_void) {
    BYTES.fetch_add(size as u64, Relaxed);
    if let Some(write) = WRITE.get() {
        // SAFETY: these are the arguments that miniquad meant for this function.
        unsafe { write(target, offset, size, data) };
    }
}

unsafe extern "C" fn clear(_mask: u32) {}

/// Reloads OpenGL's functions, replacing the draw and the buffer write with counting versions.
/// Unless `rasterise` is set, draws and clears never reach the driver.
pub fn intercept(rasterise: bool) -> Result<(), BoxError> {
    let refuse = |error| format!("it is measured only through GLX, on Linux: {error}");
    let library = Box::leak(Box::new(Module::load("libGL.so.1").map_err(refuse)?));
    let lookup: Lookup = library.get_symbol("glXGetProcAddress").map_err(refuse)?;
    gl::load_gl_funcs(|name| {
        let symbol = CString::new(name).ok()?;
        // SAFETY: the name ends in a zero, and each cast is to or from the signature that OpenGL
        // gives the function of that name.
        unsafe {
            let own = lookup(symbol.as_ptr())?;
            Some(match name {
                "glDrawElementsInstanced" => {
                    if rasterise {
                        DRAW.get_or_init(|| std::mem::transmute::<Function, Draw>(own));
                    }
                    std::mem::transmute::<Draw, Function>(draw)
                }
                "glBufferSubData" => {
                    WRITE.get_or_init(|| std::mem::transmute::<Function, Write>(own));
                    std::mem::transmute::<Write, Function>(write)
                }
                "glClear" if !rasterise => {
                    std::mem::transmute::<unsafe extern "C" fn(u32), Function>(clear)
                }
                _ => own,
            })
        }
    });
    Ok(())
}

/// Returns the counts since the last call, and resets them.
pub fn take_counts() -> Counts {
    Counts {
        draw_calls: DRAWS.swap(0, Relaxed),
        quads: INDICES.swap(0, Relaxed) / 6,
        bytes: Some(BYTES.swap(0, Relaxed)),
        nodes_visited: None,
    }
}

/// Waits for the GPU to finish the frame, if frames are being rasterised.
pub fn wait() {
    if DRAW.get().is_some() {
        // SAFETY: this thread has the context.
        unsafe { gl::glFinish() };
    }
}

pub fn name() -> String {
    // SAFETY: with a context, this query gives a static string that ends in a zero.
    let name = unsafe { CStr::from_ptr(gl::glGetString(GL_RENDERER).cast()) };
    format!("{} (OpenGL)", name.to_string_lossy())
}

pub fn with_context(work: impl FnOnce(&mut InternalGlContext<'_>)) {
    // SAFETY: the context is used on the main thread, and not kept.
    work(&mut unsafe { get_internal_gl() });
}
