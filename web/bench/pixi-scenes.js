// The workloads in PixiJS, each in the ways that its documentation recommends.

import { BitmapFont, BitmapText, Cache, CanvasSource, Container, Particle, ParticleContainer, Rectangle, Sprite, Texture } from "pixi.js";

/**
 * A workload, as the Rust side describes it.
 * @typedef {object} Description
 * @property {number[][]} nodes each node's parent, x, y and rotation, with the root first
 * @property {number} side of a sprite
 * @property {number[]} atlasSize
 * @property {number[]} texels
 * @property {number[][]} centers of the textures in the atlas
 * @property {number[][]} motions each mover's x and y, and their velocities
 * @property {number[][]} clips the textures of each
 * @property {number[][]} playheads each sprite's clip and age
 * @property {number[][]} places of the labels
 * @property {number[][]} numbers what the labels show in each frame
 */

/** @typedef {(description: Description, textures: Texture[]) => {stage: Container, step: () => void}} Build */

const [WIDTH, HEIGHT] = [1280, 720];
const STEPS_A_PICTURE = 5;

/** @param {Description} description */
export function cutTextures({ atlasSize: [width, height], texels, centers, side }) {
  const resource = Object.assign(document.createElement("canvas"), { width, height });
  resource.getContext("2d")?.putImageData(new ImageData(Uint8ClampedArray.from(texels), width), 0, 0);
  const source = new CanvasSource({ resource });
  return centers.map(([x, y]) => new Texture({ source, frame: new Rectangle(x - side / 2, y - side / 2, side, side) }));
}

/**
 * Moves each point by its velocity, and bounces it off the screen's edges.
 * @param {Float32Array} motions
 */
function bounce(motions) {
  for (let at = 0; at < motions.length; at += 4) {
    motions[at] += motions[at + 2];
    motions[at + 1] += motions[at + 3];
    if (motions[at] < 0 || motions[at] > WIDTH) motions[at + 2] = -motions[at + 2];
    if (motions[at + 1] < 0 || motions[at + 1] > HEIGHT) motions[at + 3] = -motions[at + 3];
  }
}

/**
 * Only the property that `changes` is sent in each frame.
 * @param {"position" | "uvs"} changes
 * @param {{texture: Texture, x: number, y: number, rotation?: number}[]} options
 */
function particleContainer(changes, options) {
  const particles = options.map((it) => new Particle({ ...it, anchorX: 0.5, anchorY: 0.5 }));
  const container = new ParticleContainer({ dynamicProperties: { position: false, [changes]: true } });
  particles.forEach((particle) => container.addParticle(particle));
  return { stage: container, particles };
}

/** @type {Build} */
function bunnies({ nodes, motions: listed }, [texture]) {
  const motions = Float32Array.from(listed.flat());
  const { stage, particles } = particleContainer("position", nodes.slice(1).map(([, x, y]) => ({ texture, x, y })));
  const step = () => {
    bounce(motions);
    for (let index = 0; index < particles.length; index++) {
      particles[index].x = motions[4 * index];
      particles[index].y = motions[4 * index + 1];
    }
  };
  return { stage, step };
}

/**
 * Each rig is a tree. As a render group, its root's matrix is applied on the GPU, in a draw call of its own.
 * @type {(isRenderGroup: boolean) => Build}
 */
const rigTrees = (isRenderGroup) => ({ nodes, motions: listed }, [texture]) => {
  const [motions, parents, made] = [Float32Array.from(listed.flat()), new Set(nodes.map((it) => it[0])), [new Container()]];
  for (const [parent, x, y, rotation] of nodes.slice(1)) {
    const sprite = new Sprite({ texture, anchor: 0.5 });
    const node = parents.has(made.length) ? new Container({ children: [sprite], isRenderGroup: isRenderGroup && parent === 0 }) : sprite;
    made.push(made[parent].addChild(Object.assign(node, { x, y, rotation })));
  }
  const step = () => {
    bounce(motions);
    made[0].children.forEach((rig, index) => rig.position.set(motions[4 * index], motions[4 * index + 1]));
  };
  return { stage: made[0], step };
};

/**
 * The trees are flattened by hand, which works only because no joint ever turns.
 * @type {Build}
 */
function flatRigs({ nodes, motions: listed }, [texture]) {
  const children = nodes.map(() => /** @type {number[]} */ ([]));
  nodes.forEach(([parent], index) => index > 0 && children[parent].push(index));
  /** @type {(index: number, x: number, y: number, rotation: number) => {texture: Texture, x: number, y: number, rotation: number}[]} */
  const flatten = (index, x, y, rotation) => {
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    const below = children[index].flatMap((child) => {
      const [, across, down, turn] = nodes[child];
      return flatten(child, x + across * cos - down * sin, y + across * sin + down * cos, rotation + turn);
    });
    return [{ texture, x, y, rotation }, ...below];
  };
  const parts = children[0].flatMap((rig) => flatten(rig, 0, 0, 0));
  const [motions, offsets] = [listed.flat(), parts.flatMap((it) => [it.x, it.y])].map((it) => Float32Array.from(it));
  const [{ stage, particles }, size] = [particleContainer("position", parts), parts.length / listed.length];
  const step = () => {
    bounce(motions);
    for (let [rig, index] = [0, 0]; index < particles.length; rig += 4) {
      for (const end = index + size; index < end; index++) {
        particles[index].x = motions[rig] + offsets[2 * index];
        particles[index].y = motions[rig + 1] + offsets[2 * index + 1];
      }
    }
  };
  return { stage, step };
}

/** @type {Build} */
function animated({ nodes, clips, playheads }, textures) {
  const pictures = clips.map((clip) => clip.flatMap((texture) => Array(STEPS_A_PICTURE).fill(textures[texture])));
  const [clipOf, ages] = [0, 1].map((field) => Uint8Array.from(playheads, (it) => it[field]));
  const options = nodes.slice(1).map(([, x, y], index) => ({ texture: pictures[clipOf[index]][ages[index]], x, y }));
  const [{ stage, particles }, length] = [particleContainer("uvs", options), pictures[0].length];
  const step = () => {
    for (let index = 0; index < particles.length; index++) {
      const age = (ages[index] = (ages[index] + 1) % length);
      if (age % STEPS_A_PICTURE === 0) particles[index].texture = pictures[clipOf[index]][age];
    }
  };
  return { stage, step };
}

/** @type {Build} */
function bitmapLabels({ places, numbers, side, centers }, textures) {
  const glyph = (/** @type {number} */ digit) => {
    const [x, y] = centers[digit].map((it) => it - side / 2);
    return { id: 48 + digit, letter: String(digit), page: 0, x, y, width: side, height: side, xOffset: 0, yOffset: 0, xAdvance: side, kerning: {} };
  };
  const chars = Object.fromEntries(textures.map((_, digit) => [digit, glyph(digit)]));
  const data = { chars, pages: [{ id: 0, file: "" }], lineHeight: side, fontSize: side, fontFamily: "digits", baseLineOffset: 0 };
  Cache.set("digits-bitmap", new BitmapFont({ data, textures: [new Texture({ source: textures[0].source })] }));
  const style = { fontFamily: "digits", fontSize: side, fill: "white" };
  const labels = places.map(([x, y]) => new BitmapText({ text: "00000", style, x: x - 2.5 * side, y: y - side / 2 }));
  let frame = 0;
  const step = () => numbers[frame++ % numbers.length].forEach((number, index) => (labels[index].text = number));
  return { stage: new Container({ children: labels }), step };
}

/**
 * Each digit is a particle, and no text is laid out.
 * @type {Build}
 */
function digitParticles({ places, numbers, side }, textures) {
  const options = places.flatMap(([x, y]) => [-2, -1, 0, 1, 2].map((at) => ({ texture: textures[0], x: x + at * side, y })));
  const { stage, particles } = particleContainer("uvs", options);
  let frame = 0;
  const step = () =>
    numbers[frame++ % numbers.length].forEach((number, label) => {
      for (let [at, rest] = [4, number]; at >= 0; at--, rest = (rest / 10) | 0) particles[5 * label + at].texture = textures[rest % 10];
    });
  return { stage, step };
}

/** @type {Record<string, Record<string, Build>>} */
export const WAYS = {
  bunnies: { ParticleContainer: bunnies },
  rigs: { Container: rigTrees(false), "render groups": rigTrees(true), "ParticleContainer, flattened by hand": flatRigs },
  animated: { ParticleContainer: animated },
  labels: { BitmapText: bitmapLabels, "ParticleContainer, with no layout": digitParticles },
};
