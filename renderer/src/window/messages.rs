//! Printing a fault that may repeat in every frame.

use super::platform;

/// The most different messages that are printed.
const MAX_PRINTED: usize = 100;

#[derive(Debug, Default)]
pub(super) struct Messages {
    printed: Vec<String>,
}

impl Messages {
    pub fn print_once(&mut self, message: String) {
        if self.printed.len() < MAX_PRINTED && !self.printed.contains(&message) {
            platform::print(&message);
            self.printed.push(message);
        }
    }
}
