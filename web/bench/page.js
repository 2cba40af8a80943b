// One engine on one workload, in a page of its own.

import { WebGLRenderer, WebGPURenderer } from "pixi.js";

import { WAYS, cutTextures } from "./pixi-scenes.js";

/** @typedef {{workload: string, backend: string, way?: string}} Job With no `way`, the engine is Hitofude. */

const PLAYER = "./hitofude_workload_player.js";
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));

/** @type {() => void} */
let frame;

/** @param {string} workload */
export const waysOf = (workload) => Object.keys(WAYS[workload]);

/** @param {Job} job */
export async function open({ workload, backend, way }) {
  const player = await import(PLAYER);
  await player.default();
  if (!way) {
    const engine = await player.Engine.open(workload, canvas);
    frame = () => engine.frame();
    return;
  }
  const renderer = backend === "WebGL" ? new WebGLRenderer() : new WebGPURenderer();
  await renderer.init({ canvas, width: canvas.width, height: canvas.height });
  const description = JSON.parse(player.describe(workload));
  const { stage, step } = WAYS[workload][way](description, cutTextures(description));
  frame = () => {
    step();
    renderer.render(stage);
  };
}

/** Waits until the GPU has drawn all that it was given. */
async function finish() {
  const gl = canvas.getContext("webgl2");
  gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  await canvas.getContext("webgpu")?.getConfiguration()?.device.queue.onSubmittedWorkDone();
}

/**
 * Returns the milliseconds of each frame: those of the page's thread, and those until the picture is done.
 * @param {number} count
 */
export async function time(count) {
  const times = [];
  while (times.length < count) {
    const started = performance.now();
    frame();
    const cpu = performance.now() - started;
    await finish();
    times.push({ cpu, whole: performance.now() - started });
    await new Promise((resolve) => setTimeout(resolve));
  }
  return times;
}

/** Draws one more frame, and returns it as a PNG in base 64. */
export function picture() {
  frame();
  return canvas.toDataURL().split(",")[1];
}
