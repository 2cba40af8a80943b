//! Why drawing failed.

use std::fmt;

/// What to do about a machine that cannot draw.
const ADVICE: &str = if cfg!(target_arch = "wasm32") {
    "This page needs WebGPU. Use a current browser that has it turned on, and open the page over HTTPS or from localhost."
} else if cfg!(windows) {
    "Install the current driver for your GPU; Hitofude needs Direct3D 12, Vulkan or OpenGL 4.3."
} else if cfg!(target_vendor = "apple") {
    "Hitofude needs a Mac that supports Metal."
} else {
    "Install your GPU's Vulkan driver, or Mesa's, which also works with no GPU. On Debian or \
     Ubuntu: `apt install libvulkan1 mesa-vulkan-drivers` (for OpenGL: `libegl1 libgl1-mesa-dri`). \
     On Fedora: `dnf install mesa-vulkan-drivers`. On Arch: `pacman -S vulkan-icd-loader vulkan-swrast`."
};

/// Why a renderer or a window could not start, or could not draw. The message is for the user.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// No adapter can run the renderer.
    #[error("no usable graphics adapter: {cause}.\n{ADVICE}")]
    #[non_exhaustive]
    NoAdapter {
        /// What was found instead.
        cause: String,
    },
    /// The device failed, ran out of memory, or lacks something that the renderer needs.
    #[error("the graphics device failed: {cause}")]
    #[non_exhaustive]
    Device {
        /// What wgpu reported.
        cause: String,
    },
    /// The scene needs a larger buffer than the device allows.
    #[error("the scene is too large: this device holds at most {limit} {what}")]
    #[non_exhaustive]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How many fit.
        limit: u64,
    },
    /// The camera holds a value that cannot be drawn with.
    #[error("the camera's {cause}")]
    #[non_exhaustive]
    Camera {
        /// The property and its value.
        cause: String,
    },
    /// The target has a size, format or usage that cannot be drawn to.
    #[error("cannot draw to the target: {cause}")]
    #[non_exhaustive]
    Target {
        /// What is wrong with it.
        cause: String,
    },
    /// A window could not be opened or drawn in.
    #[error("cannot use a window: {cause}")]
    #[non_exhaustive]
    Window {
        /// What the window system reported, and what to do.
        cause: String,
    },
    /// An image or a file was refused.
    #[error(transparent)]
    Scene(#[from] hitofude_scene::Error),
}

impl RenderError {
    pub(crate) fn device(cause: impl ToString) -> Self {
        Self::Device { cause: cause.to_string() }
    }

    #[cfg(feature = "window")]
    pub(crate) fn window(cause: impl ToString) -> Self {
        Self::Window { cause: cause.to_string() }
    }

    /// Fails in a browser, which never lets a page wait for the GPU.
    pub(crate) fn unless_waiting_is_allowed(call: &str) -> Result<(), Self> {
        match cfg!(target_arch = "wasm32") {
            true => {
                Err(Self::device(format!("`{call}` waits for it, which a browser does not allow")))
            }
            false => Ok(()),
        }
    }

    pub(crate) fn target(cause: impl ToString) -> Self {
        Self::Target { cause: cause.to_string() }
    }
}

/// The message, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
