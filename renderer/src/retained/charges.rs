//! Charging an update's steps to the profiler's ledger.

use std::time::Duration;

use hitofude_scene::sync::{Account, Activity, Ledger};

use super::geometry::{Output, QuadSink};

/// Every kind of change to a scene.
pub(crate) const EDITS: &[Activity] = &[
    Activity::Moves,
    Activity::Sorting,
    Activity::Redraws,
    Activity::Churn,
    Activity::Rebuilds,
    Activity::Visibility,
    Activity::Swaps,
    Activity::Text,
    Activity::Reveals,
    Activity::TileEdits,
    Activity::Tiles,
    Activity::Particles,
    Activity::Skeletons,
    Activity::Clips,
    Activity::Properties,
];

/// The edits that can change the order of quads: all but moves.
pub(crate) const REORDERERS: &[Activity] = match EDITS {
    [Activity::Moves, rest @ ..] => rest,
    _ => unreachable!(),
};

/// The edits that can give a node quads or take them away: all but moves and sorting.
pub(crate) const WRITERS: &[Activity] = match REORDERERS {
    [Activity::Sorting, rest @ ..] => rest,
    _ => unreachable!(),
};

/// What attaches and detaches nodes.
pub(super) const ARRIVALS: &[Activity] =
    &[Activity::Churn, Activity::Rebuilds, Activity::Visibility];

pub(crate) fn by_time(account: &Account) -> u64 {
    account.time.as_nanos() as u64
}

fn by_amount(account: &Account) -> u64 {
    account.amount()
}

/// Charges the steps that serve every kind of edit: detaching and parking, keeping the order, and the rest.
pub(super) fn share_structure(ledger: &mut Ledger, [detaching, ordering, rest]: [Duration; 3]) {
    const ORDERERS: &[Activity] =
        &[Activity::Sorting, Activity::Churn, Activity::Rebuilds, Activity::Visibility];
    let any = |all: &[Activity]| all.iter().any(|&it| ledger.account(it).amount() > 0);
    let (has_arrivals, has_order) = (any(ARRIVALS), any(ORDERERS));
    let mut left = rest;
    for (among, is_active, time) in
        [(ARRIVALS, has_arrivals, detaching), (ORDERERS, has_order, ordering)]
    {
        match is_active {
            true => ledger.spread(among, by_amount, (time, 0)),
            false => left += time,
        }
    }
    ledger.spread(EDITS, by_time, (left, 0));
}

impl<S: QuadSink> Output<'_, S> {
    #[inline]
    pub(super) fn ledger(&mut self) -> &mut Ledger {
        &mut self.diagnostics.ledger
    }

    /// Charges the time since the last lap, and the quads that were written in it, to `among` by their amounts.
    #[inline]
    pub(super) fn lap(&mut self, among: &[Activity]) {
        let ledger = &mut self.diagnostics.ledger;
        if ledger.is_on() {
            ledger.charge_part(Activity::Glyphs, self.glyphs.take_time());
            let time = ledger.split();
            ledger.spread(among, by_amount, (time, self.quads.take_bytes()));
        }
    }
}
