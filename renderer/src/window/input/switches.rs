//! Things that are pressed and released.

/// Keys or buttons. Only a few are ever down, so lists beat sets.
#[derive(Clone, Debug)]
pub(super) struct Switches<T> {
    pub held: Vec<T>,
    pub pressed: Vec<T>,
    pub released: Vec<T>,
}

impl<T: Copy + PartialEq> Switches<T> {
    pub fn new() -> Self {
        Self { held: Vec::new(), pressed: Vec::new(), released: Vec::new() }
    }

    pub fn is_down(&self, switch: T) -> bool {
        self.held.contains(&switch) || self.pressed.contains(&switch)
    }

    pub fn set(&mut self, switch: T, down: bool) {
        match self.held.iter().position(|&held| held == switch) {
            None if down => {
                self.held.push(switch);
                self.pressed.push(switch);
            }
            Some(index) if !down => self.released.push(self.held.swap_remove(index)),
            _ => {}
        }
    }

    pub fn release_all(&mut self) {
        self.released.append(&mut self.held);
    }

    pub fn end_step(&mut self) {
        self.pressed.clear();
        self.released.clear();
    }
}
