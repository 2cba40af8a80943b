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
 * @param {{frames: number, milliseconds: number}} most
 */
export async function time(most) {
  const times = [];
  const end = performance.now() + most.milliseconds;
  do {
    const started = performance.now();
    frame();
    const cpu = performance.now() - started;
    await finish();
    times.push({ cpu, whole: performance.now() - started });
    await new Promise((resolve) => setTimeout(resolve));
  } while (times.length < most.frames && performance.now() < end);
  return times;
}

/** From now on each draw and dispatch has a count of 0, so that software drawing leaves the CPU to the page. */
export function emptyDraws() {
  /** @type {[object, string, number][]} Each call, and the place of its count. */
  const calls = [
    [GPURenderPassEncoder.prototype, "draw", 0],
    [GPURenderPassEncoder.prototype, "drawIndexed", 0],
    [GPUComputePassEncoder.prototype, "dispatchWorkgroups", 0],
    [WebGL2RenderingContext.prototype, "drawElements", 1],
    [WebGL2RenderingContext.prototype, "drawArrays", 2],
  ];
  for (const [prototype, name, place] of calls) {
    const apply = (/** @type {Function} */ call, /** @type {object} */ owner, /** @type {unknown[]} */ given) => call.apply(owner, given.with(place, 0));
    Reflect.set(prototype, name, new Proxy(Reflect.get(prototype, name), { apply }));
  }
}

/** Draws one more frame, and returns it as a PNG in base 64. */
export function picture() {
  frame();
  return canvas.toDataURL().split(",")[1];
}
