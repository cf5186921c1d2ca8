// Small files made on the spot.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes a 24-bit BMP whose grey level at each pixel is `level(x, y)`, and returns its path. */
export function writePicture(folder, name, side, level) {
  const stride = 4 * Math.ceil((3 * side) / 4);
  const bytes = Buffer.alloc(54 + stride * side);
  bytes.write("BM");
  // File size, start of the pixels, header size, width, height (negative for top down), planes and depth.
  for (const [at, value] of [
    [2, bytes.length],
    [10, 54],
    [14, 40],
    [18, side],
    [22, -side],
    [26, 0x180001],
  ])
    bytes.writeInt32LE(value, at);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++)
      bytes.fill(Math.round(level(x, y)), 54 + y * stride + 3 * x, 57 + y * stride + 3 * x);
  }
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

export const lobed = (x, y) =>
  255 * (Math.hypot(x - 40, y - 40) < 22 + 8 * Math.cos(4 * Math.atan2(y - 40, x - 40) + 1) + x / 20);
export const oval = (x, y) => 255 * (Math.hypot((x - 40) / 3, y - 40) < 11);
