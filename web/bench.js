// Times Hitofude beside PixiJS in one browser, and prints a table. Arguments choose the workloads.

import assert from "node:assert/strict";

import { PNG } from "pngjs";

import { launch, serve } from "./chromium.js";

/** @typedef {typeof import("./bench/page.js")} Bench */

/** How many times less CPU time than PixiJS is aimed for. */
const TARGETS = { bunnies: 3, rigs: 20, animated: 20, labels: 3 };

/** Whole frames are timed first. The pictures are compared at the frame after them. */
const WHOLE = { frames: 7, milliseconds: 600_000 };

/** CPU times are then taken in turns. The first turn is not counted, since the browser is still compiling the code. */
const [TURNS, TURN] = [4, { frames: 150, milliseconds: 1000 }];

const [address, browser] = await Promise.all([serve(["web/bench", "target/web-bench", "web/node_modules/pixi.js/dist"]), launch()]);

/** Opens a page. Returns it with a way to call what its script exports. */
async function openPage() {
  const page = await browser.newPage({ viewport: { width: 64, height: 64 } });
  page.on("console", (message) => message.type() === "error" && console.error(message.text()));
  await page.goto(address);
  /** @type {<K extends keyof Bench>(name: K, ...given: Parameters<Bench[K]>) => Promise<Awaited<ReturnType<Bench[K]>>>} */
  const call = (name, ...given) =>
    page.evaluate(async ([module, name, given]) => (await import(module))[name](JSON.parse(given)), ["./page.js", name, JSON.stringify(given[0] ?? null)]);
  return { page, call };
}

/** @type {(expected: PNG, actual: PNG) => number} The share of the painted pixels that are alike. */
function agreement(expected, actual) {
  let [painted, alike] = [0, 0];
  for (let at = 0; at < expected.data.length; at += 4) {
    const channels = [at, at + 1, at + 2];
    if (channels.every((it) => expected.data[it] === 0 && actual.data[it] === 0)) continue;
    painted++;
    if (channels.every((it) => Math.abs(expected.data[it] - actual.data[it]) <= 8)) alike++;
  }
  return alike / painted;
}

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(workload: string, target: number) => Promise<void>} */
async function compare(workload, target) {
  const lister = await openPage();
  const ways = await lister.call("waysOf", workload);
  await lister.page.close();
  const peers = ways.flatMap((way) => ["WebGL", "WebGPU"].map((backend) => ({ workload, backend, way })));
  const runs = [];
  for (const job of [{ workload, backend: "WebGPU", way: undefined }, ...peers]) {
    const { page, call } = await openPage();
    await call("open", job);
    const whole = median((await call("time", WHOLE)).map((it) => it.whole));
    const picture = PNG.sync.read(Buffer.from(await call("picture"), "base64"));
    await call("emptyDraws");
    runs.push({ job, page, call, picture, whole, times: /** @type {{cpu: number, whole: number}[]} */ ([]) });
  }
  for (let turn = 0; turn < TURNS; turn++) {
    for (const { call, times } of runs) times.push(...(await call("time", TURN)).filter(() => turn > 0));
  }
  const own = median(runs[0].times.map((it) => it.cpu));
  for (const { job, page, picture, whole, times } of runs) {
    const [cpu, alike] = [median(times.map((it) => it.cpu)), agreement(runs[0].picture, picture)];
    const [name, ratio] = job.way ? [`PixiJS on ${job.backend}: ${job.way}`, `${(cpu / own).toFixed(1)}× (${target}×)`] : ["Hitofude", ""];
    console.log(`| ${workload} | ${name} | ${cpu.toFixed(2)} | ${ratio} | ${whole.toFixed(0)} | ${(100 * alike).toFixed(1)}% |`);
    // WebGL's y runs the other way, so it gives the other answer where an edge lies exactly on a pixel's centre.
    assert.ok(alike > (job.backend === "WebGL" ? 0.9 : 0.98), `${name} draws another picture`);
    await page.close();
  }
}

try {
  console.log(`Chromium ${browser.version()}\n`);
  console.log("| Workload | Engine | CPU ms | Hitofude is faster by (target) | Whole frame ms | Pixels alike |\n|---|---|---|---|---|---|");
  for (const [workload, target] of Object.entries(TARGETS)) {
    if (process.argv.length === 2 || process.argv.includes(workload)) await compare(workload, target);
  }
} finally {
  await browser.close();
}
