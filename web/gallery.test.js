// Runs the gallery in a real Chromium. The pictures are saved in target/gallery-pictures.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { PNG } from "pngjs";

import { inRepository, launch, serve } from "./chromium.js";

/** @typedef {import("playwright-core").Page} Page */

const [address, browser] = await Promise.all([serve(["target/gallery"]), launch()]);
after(() => browser.close());

/** The page's size that leaves the canvas 640 × 360. */
const VIEWPORT = { width: 790, height: 420 };

/**
 * Opens an example for `use`, and fails if the page reports any problem.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} use
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function open(name, use, options = {}) {
  const page = await browser.newPage({ viewport: VIEWPORT, ...options });
  /** @type {string[]} */
  const problems = [];
  page.on("console", (message) => /^(error|warning)$/.test(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(String(error)));
  try {
    await page.addInitScript(() => Object.assign(navigator, { pads: [], getGamepads: () => Reflect.get(navigator, "pads") }));
    await page.goto(`${address}/?${name}`);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

/**
 * Takes pictures of the canvas until one is `isRight`.
 * @param {Page} page
 * @param {string} name
 * @param {(picture: PNG) => boolean} isRight
 */
async function waitFor(page, name, isRight) {
  const [path, deadline] = [inRepository(`target/gallery-pictures/${name}.png`), Date.now() + 90_000];
  for (;;) {
    const clip = await page.locator("canvas").boundingBox();
    assert.ok(clip && Date.now() < deadline, `still waiting for ${name}`);
    if (isRight(PNG.sync.read(await page.screenshot({ path, clip, timeout: 90_000 })))) return;
  }
}

/** @type {(picture: PNG, x: number, y: number) => string} */
const pixel = ({ data, width }, x, y) => data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3).join();

/** @param {PNG} picture */
const colors = ({ data }) => new Set(new Uint32Array(Uint8Array.from(data).buffer)).size;

const names = readFileSync(inRepository("target/gallery/examples.tsv"), "utf8").match(/^\w+/gm) ?? [];
assert.ok(names.length > 0);
for (const name of names) {
  test(`${name} draws`, () =>
    open(name, async (page) => {
      await waitFor(page, name, (picture) => colors(picture) > 3);
      // Faults of the first frames are reported a little later.
      await page.waitForTimeout(500);
      await waitFor(page, name, () => true);
    }));
}

const BACKGROUND = "30,40,70";

/** @type {(x: number, y: number) => (picture: PNG) => boolean} */
const crownAt = (x, y) => (picture) => pixel(picture, 5, 100) === BACKGROUND && pixel(picture, x, y) !== BACKGROUND;

test("a key, a click, a touch and a gamepad reach the game", () =>
  open(
    "controls",
    async (page) => {
      await waitFor(page, "input-start", crownAt(320, 180));
      await page.locator("canvas").click({ position: { x: 100, y: 120 } });
      await waitFor(page, "input-click", crownAt(100, 120));
      await page.locator("canvas").tap({ position: { x: 500, y: 250 } });
      await waitFor(page, "input-touch", crownAt(500, 250));
      await page.keyboard.down("ArrowRight");
      await waitFor(page, "input-key", (picture) => pixel(picture, 500, 250) === BACKGROUND);
      await page.keyboard.up("ArrowRight");

      // A browser cannot be given a real gamepad, so this one is only what its API would report.
      await page.evaluate(() => {
        const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
        const pad = { id: "Test pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
        Reflect.set(navigator, "pads", [Object.setPrototypeOf(pad, Gamepad.prototype)]);
        buttons.forEach((button) => Object.setPrototypeOf(button, GamepadButton.prototype));
        setInterval(() => Object.assign(buttons[0], { pressed: !buttons[0].pressed, value: 1 - buttons[0].value }), 300);
      });
      await waitFor(page, "input-gamepad", crownAt(320, 180));
    },
    { hasTouch: true },
  ));

test("the canvas follows the page's size, with bars or without", () =>
  open("controls", async (page) => {
    await waitFor(page, "size-start", crownAt(320, 180));
    await page.setViewportSize({ ...VIEWPORT, width: VIEWPORT.width + 200 });
    await waitFor(page, "size-bars", (it) => pixel(it, 99, 100) === "0,0,0" && pixel(it, 100, 100) === BACKGROUND);
    await page.keyboard.press("e");
    await waitFor(page, "size-expanded", crownAt(420, 180));
  }));

test("a browser without WebGPU gets a plain message", async () => {
  const plain = await launch(false);
  try {
    for (const hasApi of [true, false]) {
      const page = await plain.newPage({ viewport: VIEWPORT });
      if (!hasApi) await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
      await page.goto(`${address}/?window`);
      assert.match(await page.getByRole("alert").innerText(), /This page needs WebGPU/);
      await page.screenshot({ path: inRepository("target/gallery-pictures/no-webgpu.png") });
    }
  } finally {
    await plain.close();
  }
});
