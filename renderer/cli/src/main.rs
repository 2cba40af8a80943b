//! The `hitofude` command: renders, profiles and shows scene files.
//!
//! It uses only the public API of `hitofude`. Bad input exits with 1, a wrong command line with 2.

mod profile;

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use hitofude::window::{KeyCode, Window};
use hitofude::{RenderError, Renderer, SceneFile};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Renders, profiles and shows Hitofude scene files.
#[derive(Parser)]
#[command(name = "hitofude", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Draw one frame to a PNG file, without a window
    Render {
        /// The scene file
        scene: PathBuf,
        /// The PNG file to write
        #[arg(short, long, value_name = "OUT.png", value_parser = png_path)]
        output: PathBuf,
    },
    /// Draw a few frames and report what they cost
    Profile {
        /// The scene file
        scene: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Show the scene in a window; Esc closes it
    View {
        /// The scene file
        scene: PathBuf,
    },
}

/// Refuses a name that promises another format, which also protects `-o scene.json`.
fn png_path(text: &str) -> Result<PathBuf, String> {
    match Path::new(text).extension() {
        Some(ending) if !ending.eq_ignore_ascii_case("png") => {
            Err("the picture is a PNG, so name it *.png".to_owned())
        }
        _ => Ok(text.into()),
    }
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Render { scene, output } => render(&scene, &output),
        Command::Profile { scene, json } => profile::run(&scene, json),
        Command::View { scene } => view(&scene),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(std::io::stderr(), "hitofude: {error}");
            ExitCode::FAILURE
        }
    }
}

fn render(path: &Path, output: &Path) -> Outcome {
    let mut file = SceneFile::load(path)?;
    let drawn = Renderer::headless()?.capture(&mut file.scene, &file.camera, file.size);
    let (picture, _) = checked(path, &mut file, drawn)?;
    Ok(picture.save_png(output)?)
}

fn view(path: &Path) -> Outcome {
    let file = SceneFile::load(path)?;
    let window =
        Window::new(format!("{} – Hitofude", path.display()), file.size).with_camera(file.camera);
    Ok(window.run(file.scene, |stage| {
        if stage.input.key_pressed(KeyCode::Escape) {
            stage.exit();
        }
    })?)
}

/// Names the file in a frame's error, and makes a node that was left out an error too: a picture
/// with a hole in it must not pass for the scene.
fn checked<T>(path: &Path, file: &mut SceneFile, frame: Result<T, RenderError>) -> Outcome<T> {
    let frame = frame.map_err(|error| format!("{}: {error}", path.display()))?;
    match file.scene.take_warnings().first() {
        Some(warning) => Err(format!("{}: node {warning}", path.display()).into()),
        None => Ok(frame),
    }
}
