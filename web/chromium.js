// Starts Chromium with WebGPU, and serves folders to it on loopback.

import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import sirv from "sirv";

const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** @param {string} path from the top of the repository */
export const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** `CHROMIUM` names the program. With `hasWebGpu` it draws in software, unless `REAL_GPU` is set. */
export function launch(hasWebGpu = true) {
  const gpu = process.env.REAL_GPU ? ["--enable-unsafe-webgpu", "--enable-gpu"] : SOFTWARE_WEBGPU;
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic", ...(hasWebGpu ? gpu : ["--disable-gpu"])] });
}

/**
 * Serves each file from the first of `folders` that has it, until the process ends. Returns the address.
 * @param {string[]} folders
 */
export async function serve(folders) {
  const handlers = folders.map((folder) => sirv(inRepository(folder), { dev: true }));
  const server = createServer((request, response) => {
    // A page that is isolated in this way gets a finer clock.
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    /** @type {(index: number) => void} */
    const handle = (index) => handlers[index](request, response, handlers[index + 1] && (() => handle(index + 1)));
    handle(0);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}
