// A field of a 2D grid, or of a plane of a 3D one.

import { ticks, typeset } from "./numbers.js";
import { blankSheet, clamp } from "./stage.js";

const mostPixels = 2048;
const margin = 56;

/** As `Stage.fit` leaves it, along a side of so many pixels. */
const roomForAxis = (side) => Math.min(margin, side / 4);

export class GridPicture {
  hint = "Drag to move · scroll to zoom · double-click to reset";
  #image = document.createElement("canvas");
  #painted = {};

  constructor(scene, stage, elements) {
    this.mesh = scene.mesh;
    this.stage = stage;
    this.elements = elements;
    if (this.mesh.length < 3) return;
    const { normal, plane } = elements;
    elements["slice-choice"].hidden = false;
    const takeMiddle = () => {
      plane.max = this.mesh[normal.value].cells - 1;
      plane.value = Math.floor(this.mesh[normal.value].cells / 2);
      stage.reset();
    };
    normal.addEventListener("change", takeMiddle);
    takeMiddle();
  }

  /** Only the part that is in sight, and no more points than it has pixels. */
  query() {
    const { normal, plane } = this.elements;
    const slice = this.mesh.length === 3 ? { normal: normal.value, plane: plane.value } : {};
    const box = this.#box([0, 1, 2].filter((axis) => axis !== Number(slice.normal ?? 2)));
    const across = (x) => clamp((x - box.left) / box.width, 0, 1);
    const up = (y) => clamp(1 - (y - box.top) / box.height, 0, 1);
    const [left, right] = [across(0), across(this.stage.width)];
    const [bottom, top] = [up(this.stage.height), up(0)];
    const pixels = (length) => clamp(Math.ceil(length * devicePixelRatio), 8, mostPixels);
    const width = pixels((right - left) * box.width);
    return { ...slice, left, right, bottom, top, width, height: pixels((top - bottom) * box.height) };
  }

  /** Returns the caption. */
  draw({ picture, floats }, palette) {
    const [u, v] = picture.axes;
    if (this.#painted.floats !== floats || this.#painted.palette !== palette) {
      this.#paint(floats, u.count, v.count, palette);
    }
    const { pen } = blankSheet(this.elements.sheet);
    const box = this.#box([u.axis, v.axis]);
    const [[left, width], [bottom, height]] = picture.axes.map((comb) => this.#span(comb, picture));
    pen.save();
    pen.beginPath();
    pen.rect(box.left, box.top, box.width, box.height);
    pen.clip();
    pen.imageSmoothingEnabled = false;
    pen.transform(box.width, 0, 0, -box.height, box.left, box.top + box.height);
    pen.drawImage(this.#image, left, bottom, width, height);
    pen.restore();
    this.#drawAxes(pen, box, u.axis, v.axis);

    const parts = [`${this.mesh.map((axis) => axis.cells).join(" × ")} cells`];
    if (this.mesh.length === 3) parts.unshift(this.#place(picture.normal, picture.plane, picture));
    if (u.stride * v.stride > 1) parts.push(`one in ${u.stride} × ${v.stride} shown`);
    return parts.join(" · ");
  }

  /** What lies under the pointer, if anything. */
  probe({ picture, floats }, [x, y]) {
    const box = this.#box(picture.axes.map((comb) => comb.axis));
    const shares = [(x - box.left) / box.width, 1 - (y - box.top) / box.height];
    if (shares.some((share) => share < 0 || share > 1)) return null;
    const { width, height } = this.stage;
    if (x < roomForAxis(width) || y > height - roomForAxis(height)) return null;
    const [i, j] = picture.axes.map((comb, n) => {
      const [start, length] = this.#span(comb, picture);
      return clamp(Math.floor(((shares[n] - start) / length) * comb.count), 0, comb.count - 1);
    });
    const places = picture.axes.map(({ axis, first, stride }, n) =>
      this.#place(axis, first + stride * [i, j][n], picture));
    const value = floats[j * picture.axes[0].count + i];
    return `${picture.field} = ${typeset(value, 6)}\n${places.join(", ")}`;
  }

  #length(axis) { return this.mesh[axis].cells * this.mesh[axis].spacing; }

  #place(axis, point, { onNodes }) {
    const { origin, spacing } = this.mesh[axis];
    return `${"xyz"[axis]} = ${typeset(origin + spacing * (point + (onNodes ? 0 : 0.5)))}`;
  }

  /** Of the whole plane, on the stage. */
  #box([across, up]) {
    const { scale, left, top } = this.stage.fit(this.#length(across), this.#length(up), margin);
    return { left, top, width: scale * this.#length(across), height: scale * this.#length(up) };
  }

  /** The start and length of what the points stand for, as shares of their axis. */
  #span({ axis, first, stride, count }, { onNodes }) {
    const { cells } = this.mesh[axis];
    return [(first - (onNodes ? 0.5 : 0)) / cells, (stride * count) / cells];
  }

  #paint(floats, width, height, palette) {
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let n = 0; n < pixels.length; ++n) pixels[n] = palette.pixel(floats[n]);
    Object.assign(this.#image, { width, height }).getContext("2d").putImageData(image, 0, 0);
    this.#painted = { floats, palette };
  }

  /** In a closer look the axes stay at the edge of the stage, on a margin that hides the picture. */
  #drawAxes(pen, box, across, up) {
    const { width, height } = this.stage;
    const [left, right] = [Math.max(box.left, roomForAxis(width)), Math.min(box.left + box.width, width)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.top + box.height, height - roomForAxis(height))];
    if (left >= right || top >= bottom) return;
    pen.clearRect(0, 0, left, height);
    pen.clearRect(0, bottom, width, height);
    pen.strokeRect(left - 0.5, top - 0.5, right - left + 1, bottom - top + 1);
    /** From and to are pixels from the start of an axis that is `pixels` long. */
    const marks = (axis, pixels, from, to) => {
      const { origin } = this.mesh[axis];
      const unit = this.#length(axis) / pixels;
      return ticks(origin + from * unit, origin + to * unit, (to - from) / 60).map(
        ({ value, label }) => [label, (value - origin) / unit]);
    };
    pen.textAlign = "center";
    pen.fillText("xyz"[across], (left + right) / 2, bottom + 34);
    if (top > 24) pen.fillText("xyz"[up], left, top - 16);
    for (const [label, x] of marks(across, box.width, left - box.left, right - box.left)) {
      pen.fillRect(box.left + x - 0.5, bottom, 1, 5);
      pen.fillText(label, box.left + x, bottom + 15);
    }
    pen.textAlign = "right";
    const foot = box.top + box.height;
    for (const [label, y] of bottom - top < 30 ? [] : marks(up, box.height, foot - bottom, foot - top)) {
      pen.fillRect(left - 5, foot - y - 0.5, 5, 1);
      pen.fillText(label, left - 8, foot - y, margin - 10);
    }
  }
}
