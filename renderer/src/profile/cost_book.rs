//! From a frame's ledgers to its costs, each with the path of a node.

use std::time::Duration;

use hitofude_scene::NodeId;
use hitofude_scene::sync::{Account, Activity, Ledger, NodeIndex, SceneView};
use rustc_hash::FxHashMap;

use super::activities::wording;
use super::cost::Cost;
use super::finding::{FindingKind, path_in};

/// Less than this is not listed.
const LEAST_TIME: Duration = Duration::from_micros(50);

/// A finding needs this time as well as a large amount, since a thread can be held up anywhere.
const MUCH_TIME: Duration = Duration::from_micros(200);

/// Whatever takes this long in this many frames running gets a finding, however small its amount.
const STEADY: (Duration, u32) = (Duration::from_millis(2), 3);

const MAX_COSTS: usize = 64;

/// Making a path walks the node's siblings, so it is kept for this many frames.
const PATH_FRAMES: u64 = 120;

/// The node of a cost is looked for among this many levels below the root.
const MAX_DEPTH: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct CostBook {
    current: Vec<Cost>,
    latest: Vec<Cost>,
    /// The scene that is being drawn, if its paths need a prefix.
    pub scene_name: Option<&'static str>,
    /// By activity: the frames running in which it was slow.
    streaks: [u32; Activity::ALL.len()],
    paths: FxHashMap<NodeId, String>,
    frames: u64,
    /// For each share of an account: its node's ancestors from the root down, and its amount.
    chains: Vec<(Vec<NodeIndex>, u64)>,
}

impl CostBook {
    pub fn latest(&self) -> &[Cost] {
        &self.latest
    }

    /// Enters what one draw of a scene has cost. Of a render `texture` it enters only what is much, and returns the time of the rest.
    pub fn enter(
        &mut self,
        ledger: &Ledger,
        (scene, texture): (SceneView<'_>, Option<&str>),
        is_loading: bool,
        with_examples: bool,
    ) -> Duration {
        let mut rest = Duration::ZERO;
        for &activity in Activity::ALL {
            let account @ &Account { time, bytes, .. } = ledger.account(activity);
            let amount = account.amount();
            let is_much = time >= MUCH_TIME && amount >= wording(activity).much;
            if time < LEAST_TIME || texture.is_some() && !is_much {
                rest += time;
                continue;
            }
            let (top, prefix) = (self.holder(scene, account), texture.or(self.scene_name));
            let mut path = |node| {
                let path = self.paths.entry(scene.id(node)).or_insert_with(|| scene.path(node));
                path_in(prefix, path)
            };
            let mut examples = Vec::new();
            if with_examples && is_much {
                let mut shares = account.shares.clone();
                shares.retain(|it| it.0.get().is_some_and(|node| is_below(scene, node, top)));
                shares.sort_by_key(|it| std::cmp::Reverse(it.1));
                shares.dedup_by_key(|it| it.0);
                examples.extend(shares.iter().take(3).map(|it| path(it.0)));
            }
            let kind = if amount > 0 { wording(activity).kind } else { FindingKind::Workload };
            let node = path(top);
            self.add(Cost {
                kind,
                node,
                time,
                bytes,
                activity,
                amount,
                is_loading,
                is_much,
                examples,
            });
        }
        rest
    }

    pub fn end_frame(&mut self) {
        self.latest.clear();
        std::mem::swap(&mut self.current, &mut self.latest);
        self.latest.sort_by_key(|it| std::cmp::Reverse(it.time));
        for (streak, &activity) in self.streaks.iter_mut().zip(Activity::ALL) {
            // What submits passes, or has no amount, takes whatever time the driver makes it wait for the GPU.
            let submits = matches!(activity, Activity::Layers | Activity::RenderTextures);
            let is_slow = |it: &&mut Cost| {
                it.activity == activity && it.time >= STEADY.0 && it.amount > 0 && !submits
            };
            let slow = self.latest.iter_mut().find(is_slow);
            *streak = if slow.is_some() { streak.saturating_add(1) } else { 0 };
            slow.into_iter().for_each(|it| it.is_much |= *streak >= STEADY.1);
        }
        self.frames += 1;
        if self.frames.is_multiple_of(PATH_FRAMES) {
            self.paths.clear();
        }
    }

    fn add(&mut self, cost: Cost) {
        let is_same = |it: &Cost| (it.activity, &it.node) == (cost.activity, &cost.node);
        if let Some(known) = self.current.iter_mut().find(|it| is_same(it)) {
            (known.time, known.bytes) = (known.time + cost.time, known.bytes + cost.bytes);
            (known.amount, known.is_much) =
                (known.amount + cost.amount, known.is_much | cost.is_much);
        } else if self.current.len() < MAX_COSTS {
            self.current.push(cost);
        } else {
            // Nobody is taking the timings, so no frame ever ends.
            self.paths.clear();
        }
    }

    /// The deepest node whose subtree holds two thirds of an account's known shares.
    fn holder(&mut self, scene: SceneView<'_>, account: &Account) -> NodeIndex {
        let shares = || account.shares.iter().filter(|it| it.0 != NodeIndex::NONE);
        self.chains.resize_with(self.chains.len().max(shares().count()), Default::default);
        let chains = &mut self.chains[..shares().count()];
        for ((chain, weight), &(node, amount)) in chains.iter_mut().zip(shares()) {
            chain.clear();
            chain.extend(scene.ancestors(node));
            chain.reverse();
            *weight = amount;
        }
        let total: u64 = chains.iter().map(|it| it.1).sum();
        let holder_at = |depth: usize| {
            // One node with over half the weight is the only one that can outlast all the others.
            let (mut leader, mut lead) = (None, 0_u64);
            for (chain, weight) in &*chains {
                let node = chain.get(depth).copied();
                (leader, lead) = match node == leader {
                    true => (leader, lead + weight),
                    false if *weight > lead => (node, weight - lead),
                    false => (leader, lead - weight),
                };
            }
            let held = chains.iter().filter(|it| it.0.get(depth).copied() == leader);
            leader.filter(|_| 3 * held.map(|it| it.1).sum::<u64>() >= 2 * total)
        };
        (1..MAX_DEPTH).map_while(holder_at).last().unwrap_or(NodeIndex::ROOT)
    }
}

fn is_below(scene: SceneView<'_>, node: NodeIndex, top: NodeIndex) -> bool {
    scene.ancestors(node).skip(1).any(|it| it == top)
}
