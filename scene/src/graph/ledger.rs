//! The time and the uploads of one frame, by activity and by node.
//!
//! Reading the clock costs more than most nodes do. So each activity is timed as a whole, and its time is shared among its
//! nodes by the amount of work that each gave.

use std::time::Duration;

use web_time::Instant;

use super::ids::NodeIndex;

/// An account keeps up to this many shares, and takes half as many from a list of nodes.
const MAX_SHARES: usize = 32;

macro_rules! activities {
    ($($(#[$doc:meta])+ $name:ident,)+) => {
        /// Something that the engine spends time on. Each has a unit of its own for its amount.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Activity {
            $($(#[$doc])+ $name,)+
        }

        impl Activity {
            /// Every one, in order.
            pub const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

activities! {
    /// Nodes that moved or faded.
    Moves,
    /// Actions that were started or played.
    Actions,
    /// Tracks of timelines.
    Timelines,
    /// Nodes that played clips.
    Clips,
    /// Emitters and trails that advanced.
    Particles,
    /// Sprites that showed another image.
    Swaps,
    /// Drawables that were written again.
    Redraws,
    /// Clips, masks, materials and lights that were edited.
    Properties,
    /// Nodes that were shown or hidden.
    Visibility,
    /// Nodes that were added or removed.
    Churn,
    /// Nodes that were built again with their subtree.
    Rebuilds,
    /// Nodes that were put in order again.
    Sorting,
    /// Bytes of text that were laid out and given quads.
    Text,
    /// Bytes of text that kept their layout and were given quads again.
    Reveals,
    /// Glyphs that were rasterised.
    Glyphs,
    /// Texels that were packed and sent.
    Images,
    /// Skeletons that needed a pose of their own.
    Skeletons,
    /// Edits of tile layers.
    TileEdits,
    /// Blocks of tiles that were built.
    Tiles,
    /// Shadow maps that were built.
    ShadowMaps,
    /// Pictures of layers that were drawn.
    Layers,
    /// Render textures that were drawn.
    RenderTextures,
    /// Pipelines that were compiled.
    Pipelines,
    /// Look-ups by path.
    Finds,
    /// Steps of picking.
    Picks,
    /// Quads that were listed for a camera.
    Culling,
    /// Recording and submitting passes. It has no amount.
    Submitting,
}

/// What one activity has cost.
#[derive(Clone, Debug, Default)]
pub struct Account {
    /// Its time on the CPU.
    pub time: Duration,
    /// What it sent to the GPU.
    pub bytes: u64,
    /// How much was done since the ledger took over from the edits, and how much those did.
    amount: u64,
    edited: u64,
    /// Runs of nodes, each named by the one that gave most, with the amount of the whole run.
    pub shares: Vec<(NodeIndex, u64)>,
    /// The amount at which the last run is full, and the most that one node of it has given.
    run_length: u64,
    most: u64,
}

impl Account {
    /// How much was done. An edit and the drawing of its result are the same piece of work, so they are not added.
    #[inline]
    pub fn amount(&self) -> u64 {
        self.amount.max(self.edited)
    }

    #[inline]
    fn note(&mut self, node: NodeIndex, amount: u64) {
        self.amount += amount;
        match self.shares.last_mut() {
            Some((top, sum)) if *sum + amount <= self.run_length || *top == node => {
                *sum += amount;
                if amount > self.most {
                    (*top, self.most) = (node, amount);
                }
            }
            _ => self.start_run(node, amount),
        }
    }

    #[inline(never)]
    fn start_run(&mut self, node: NodeIndex, amount: u64) {
        if self.shares.len() >= MAX_SHARES {
            for at in 0..self.shares.len() / 2 {
                let [a, b] = [self.shares[2 * at], self.shares[2 * at + 1]];
                self.shares[at] = (if a.1 >= b.1 { a.0 } else { b.0 }, a.1 + b.1);
            }
            self.shares.truncate(self.shares.len() / 2);
            self.run_length = self.amount / (MAX_SHARES as u64 / 2);
        }
        self.shares.push((node, amount));
        self.most = amount;
    }

    fn clear(&mut self) {
        self.shares.clear();
        *self = Self { shares: std::mem::take(&mut self.shares), ..Self::default() };
    }
}

/// An account for each activity, and a clock that charges them. Until it is started, every call does nothing.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// The time up to which all has been charged.
    mark: Option<Instant>,
    accounts: [Account; Activity::ALL.len()],
}

impl Ledger {
    /// Whether it has been started.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.mark.is_some()
    }

    /// Starts its clock from now, or stops it.
    #[inline]
    pub fn set_on(&mut self, is_on: bool) {
        self.mark = is_on.then(Instant::now);
    }

    /// The account of `activity`.
    pub fn account(&self, activity: Activity) -> &Account {
        &self.accounts[activity as usize]
    }

    /// Gives the time since the last lap, for the caller to charge.
    #[inline]
    pub fn split(&mut self) -> Duration {
        let Some(mark) = &mut self.mark else { return Duration::ZERO };
        let now = Instant::now();
        now.saturating_duration_since(std::mem::replace(mark, now))
    }

    /// Charges the time since the last lap.
    #[inline]
    pub fn lap(&mut self, activity: Activity) {
        let time = self.split();
        self.charge(activity, time, 0);
    }

    /// Charges a part of the lap under way, which the rest of it then lacks.
    #[inline]
    pub fn charge_part(&mut self, activity: Activity, time: Duration) {
        self.mark.iter_mut().for_each(|mark| *mark += time);
        self.charge(activity, time, 0);
    }

    /// Charges a time that was taken elsewhere, and an upload.
    #[inline]
    pub fn charge(&mut self, activity: Activity, time: Duration, bytes: u64) {
        if self.is_on() {
            let account = &mut self.accounts[activity as usize];
            (account.time, account.bytes) = (account.time + time, account.bytes + bytes);
        }
    }

    /// Shares what several activities have caused among those that did anything, by `weight`. If none did, the first takes it.
    #[inline]
    pub fn spread(
        &mut self,
        among: &[Activity],
        weight: fn(&Account) -> u64,
        (time, bytes): (Duration, u64),
    ) {
        if !self.is_on() {
            return;
        }
        let weight = |it: &Account| if it.amount() > 0 { weight(it) as f64 } else { 0.0 };
        let total: f64 = among.iter().map(|&it| weight(self.account(it))).sum();
        if total == 0.0 {
            return self.charge(among[0], time, bytes);
        }
        for &activity in among {
            let share = weight(self.account(activity)) / total;
            if share > 0.0 {
                self.charge(activity, time.mul_f64(share), (bytes as f64 * share).round() as u64);
            }
        }
    }

    /// Notes that `node` gave an amount of work. `NONE` stands for a node that is unknown.
    #[inline]
    pub fn note(&mut self, activity: Activity, node: NodeIndex, amount: u64) {
        if self.is_on() && amount > 0 {
            self.accounts[activity as usize].note(node, amount);
        }
    }

    /// Notes an amount of work outside any edit, which drawing will note again if it shows the result.
    pub fn note_ahead(&mut self, activity: Activity, amount: u64) {
        self.accounts[activity as usize].edited += amount;
    }

    /// Notes an amount that `items` gave in equal parts. Only a few are asked for their node, and those with none are left out.
    #[inline]
    pub fn note_all<T>(
        &mut self,
        activity: Activity,
        items: &[T],
        amount: usize,
        node: impl Fn(&T) -> Option<NodeIndex>,
    ) {
        if !self.is_on() || amount == 0 {
            return;
        }
        let sample = || items.iter().step_by(items.len().div_ceil(MAX_SHARES / 2).max(1));
        let (mut left, mut amount) = (sample().filter_map(&node).count() as u64, amount as u64);
        for node in sample().filter_map(&node) {
            let part = amount / left;
            self.note(activity, node, part);
            (left, amount) = (left - 1, amount - part);
        }
        self.note(activity, NodeIndex::NONE, amount);
    }

    /// Takes over what `edits` holds.
    pub fn take_over(&mut self, edits: &mut Self) {
        for (own, other) in self.accounts.iter_mut().zip(&mut edits.accounts) {
            (own.time, own.edited) = (own.time + other.time, other.amount);
            own.shares.append(&mut other.shares);
            other.clear();
        }
    }

    /// Empties every account.
    pub fn clear(&mut self) {
        self.accounts.iter_mut().for_each(Account::clear);
    }

    pub(super) fn forget_nodes(&mut self, is_gone: impl Fn(NodeIndex) -> bool) {
        let shares = self.accounts.iter_mut().map(|it| &mut it.shares);
        shares.for_each(|it| it.retain(|&(node, _)| node != NodeIndex::NONE && !is_gone(node)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_heavy_node_keeps_its_share_in_a_crowd_and_the_shares_stay_few() {
        let mut ledger = Ledger::default();
        ledger.note(Activity::Text, NodeIndex(1), 5);
        assert_eq!(ledger.account(Activity::Text).amount, 0);
        ledger.set_on(true);
        for row in 0..10_000 {
            ledger.note(Activity::Text, NodeIndex(row), if row == 777 { 90_000 } else { 1 });
        }
        let Account { amount, shares, .. } = ledger.account(Activity::Text);
        assert_eq!((*amount, shares.iter().map(|it| it.1).sum::<u64>()), (99_999, 99_999));
        assert!(shares.len() <= MAX_SHARES);
        assert_eq!(shares.iter().max_by_key(|it| it.1).unwrap().0, NodeIndex(777));
    }
}
