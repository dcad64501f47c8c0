// Values as colours, by the maps of Whorl's pictures, and the bar that explains them.

import { ticks } from "./numbers.js";
import { blankSheet } from "./stage.js";

const packed = ([red, green, blue]) => (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;

export const css = (pixel) => `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;

/** Its colours are pixels: the bytes red, green, blue and alpha as one number. */
export class Palette {
  constructor(scene, { low, high, map }) {
    this.low = low;
    this.high = high;
    this.hasBar = map !== "structures";
    this.table = Uint32Array.from(scene.maps[map], packed);
    this.notANumber = packed(scene.notANumber);
  }

  pixel(value) {
    if (!Number.isFinite(value)) return this.notANumber;
    if (!this.hasBar) return this.table[value > 0 ? 1 + ((value - 1) % (this.table.length - 1)) : 0];
    const share = Math.min(Math.max((value - this.low) / (this.high - this.low), 0), 1);
    return this.table[(share * (this.table.length - 1) + 0.5) | 0];
  }

  drawBar(canvas) {
    const { pen, height } = blankSheet(canvas);
    const length = Math.round(Math.min(0.8 * height, 420));
    const top = Math.round((height - length) / 2);
    for (const { value, label } of ticks(this.low, this.high, length / 50)) {
      const y = top + (length * (this.high - value)) / (this.high - this.low);
      pen.fillRect(18, Math.round(y) - 0.5, 4, 1);
      pen.fillText(label, 26, y, 68);
    }
    const gradient = pen.createLinearGradient(0, top + length, 0, top);
    this.table.forEach((pixel, n) => gradient.addColorStop(n / (this.table.length - 1), css(pixel)));
    pen.fillStyle = gradient;
    pen.fillRect(4, top, 14, length);
    pen.strokeRect(3.5, top - 0.5, 15, length + 1);
  }
}
