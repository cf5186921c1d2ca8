// Draws pseudoatoms as shaded balls, straight into pixels: canvas calls are too slow without a GPU.

/** Positions are kept to a quarter of a pixel, or slow motion would jitter. */
const FINE = 4;
const DEPTHS = 512;

/**
 * @typedef {{ offsets: Int32Array, shades: Uint16Array, alphas: Uint16Array, solid: number }} Sprite Opaque pixels come first.
 * @typedef {{ yaw: number, pitch: number }} Camera
 */

/**
 * @param {number} radius
 * @param {number} stride
 * @returns {Sprite[]}
 */
function makeSprites(radius, stride) {
  const reach = Math.ceil(radius + 1);
  // Balls too small to show their shading would only look darker.
  const relief = Math.min(1, radius / 4);
  return Array.from({ length: FINE * FINE }, (_, variant) => {
    /** @type {number[][]} */
    const pixels = [];
    for (let y = -reach; y <= reach; y++) {
      for (let x = -reach; x <= reach; x++) {
        const [u, v] = [(x - (variant % FINE) / FINE) / radius, (y - Math.floor(variant / FINE) / FINE) / radius];
        const alpha = Math.min(1, (1 - Math.hypot(u, v)) * radius + 0.5);
        const light = -0.3 * u - 0.45 * v + 0.84 * Math.sqrt(Math.max(0, 1 - u * u - v * v));
        if (alpha > 0.03)
          pixels.push([y * stride + x, 256 * (1 - 0.42 * relief * (1 - Math.max(0, light))), 256 * alpha]);
      }
    }
    pixels.sort((a, b) => b[2] - a[2]);
    const [offsets, shades, alphas] = [0, 1, 2].map((column) => pixels.map((pixel) => pixel[column]));
    const solid = alphas.filter((alpha) => alpha === 256).length;
    return {
      offsets: new Int32Array(offsets),
      shades: new Uint16Array(shades),
      alphas: new Uint16Array(alphas),
      solid,
    };
  });
}

/**
 * Scales a packed colour by `amount` / 256.
 * @param {number} colour
 * @param {number} amount
 */
const dim = (colour, amount) =>
  ((Math.imul(colour & 0xff00ff, amount) >>> 8) & 0xff00ff) | ((((colour & 0xff00) * amount) >>> 8) & 0xff00);

/**
 * The rows that turn a point into its place across the screen, down it, and towards the viewer.
 * @param {Camera} camera
 */
export function viewRows({ yaw, pitch }) {
  const [c, s, up, flat] = [Math.cos(yaw), Math.sin(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [c, -s, 0, s * flat, c * flat, -up, s * up, c * up, flat];
}

export class Spheres {
  image = new ImageData(1, 1);
  /** Each ball's x, y and depth in the last picture. */
  places = new Float32Array(0);
  #next = new Int32Array(0);
  #first = new Int32Array(DEPTHS);
  /** @type {Sprite[]} */
  #sprites = [];
  #spriteKey = "";

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} background Packed, as the colours are: red in the lowest byte.
   */
  clear(width, height, background) {
    if (this.image.width !== width || this.image.height !== height) this.image = new ImageData(width, height);
    new Int32Array(this.image.data.buffer).fill(0xff000000 | background);
  }

  /**
   * Draws the balls at `atoms + swing * motion`, far ones first.
   * @param {import("./body.js").Pose} pose
   * @param {number} swing
   * @param {Camera} camera
   * @param {number} scale Pixels to a cell.
   */
  draw({ atoms, motion, colours, reach, ball }, swing, camera, scale) {
    const { width, height, data } = this.image;
    const radius = Math.max(0.8, Math.round(4 * ball * scale) / 4);
    if (this.#spriteKey !== `${radius} ${width}`)
      [this.#spriteKey, this.#sprites] = [`${radius} ${width}`, makeSprites(radius, width)];
    if (this.#next.length !== colours.length)
      [this.#next, this.places] = [new Int32Array(colours.length), new Float32Array(atoms.length)];
    const [places, next, first, sprites] = [this.places, this.#next, this.#first.fill(-1), this.#sprites];
    const [xx, xy, , yx, yy, yz, zx, zy, zz] = viewRows(camera);
    for (let i = 0, at = 0; i < colours.length; i++, at += 3) {
      const x = atoms[at] + swing * motion[at];
      const y = atoms[at + 1] + swing * motion[at + 1];
      const z = atoms[at + 2] + swing * motion[at + 2];
      places[at] = width / 2 + scale * (xx * x + xy * y);
      places[at + 1] = height / 2 + scale * (yx * x + yy * y + yz * z);
      places[at + 2] = zx * x + zy * y + zz * z;
      const depth = Math.max(0, Math.min(DEPTHS - 1, (DEPTHS * (0.5 + (0.4 * places[at + 2]) / reach)) | 0));
      next[i] = first[depth];
      first[depth] = i;
    }
    const pixels = new Int32Array(data.buffer);
    const edge = radius + 2;
    for (let depth = 0; depth < DEPTHS; depth++) {
      for (let i = first[depth]; i >= 0; i = next[i]) {
        const x = places[3 * i];
        const y = places[3 * i + 1];
        if (!(x >= edge && y >= edge && x < width - edge && y < height - edge)) continue;
        const { offsets, shades, alphas, solid } =
          sprites[(((FINE * y) % FINE) | 0) * FINE + (((FINE * x) % FINE) | 0)];
        const centre = (y | 0) * width + (x | 0);
        const colour = colours[i];
        for (let k = 0; k < solid; k++) pixels[centre + offsets[k]] = 0xff000000 | dim(colour, shades[k]);
        for (let k = solid; k < offsets.length; k++) {
          const at = centre + offsets[k];
          pixels[at] = 0xff000000 | (dim(colour, (shades[k] * alphas[k]) >> 8) + dim(pixels[at], 256 - alphas[k]));
        }
      }
    }
  }
}
