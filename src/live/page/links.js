// The load on each link of a network. Whorl says where the links lie.

import { css } from "./colours.js";
import { typeset } from "./numbers.js";
import { blankSheet, clamp, faintInk } from "./stage.js";

const floatsPerLink = 10;
const margin = 24;

function* linksOf(floats) {
  for (let first = 0; first < floats.length; first += floatsPerLink) {
    const [x0, y0, x1, y1, thickness, load, router, port, target, toNode] =
      floats.subarray(first, first + floatsPerLink);
    yield { x0, y0, x1, y1, thickness, load, router, port, target, toNode, isDead: Number.isNaN(load) };
  }
}

function distance({ x0, y0, x1, y1 }, x, y) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

function strokeLine(pen, colour, width, x0, y0, x1, y1) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.lineTo(x1 + 1e-3, y1); // A line of no length would be left out, and not be a dot.
  pen.stroke();
}

export class LinksPicture {
  hint = "The half of a link next to a router shows what that sends · scroll to zoom";

  constructor(scene, stage, elements) {
    this.stage = stage;
    this.sheet = elements.sheet;
  }

  query() { return {}; }

  /** Returns the caption. */
  draw({ picture, floats }, palette) {
    const { pen } = blankSheet(this.sheet);
    const { scale, left, top } = this.stage.fit(picture.width, picture.height, margin);
    pen.transform(scale, 0, 0, scale, left, top);
    pen.font = "17px system-ui, sans-serif";
    pen.lineCap = "round";
    for (const { name, box } of picture.planes) {
      pen.fillStyle = "#d6d9df";
      pen.fillRect(...box);
      pen.fillStyle = faintInk;
      pen.fillText(name, box[0], box[1] - 12);
    }
    const dead = [];
    for (const link of linksOf(floats)) {
      const { x0, y0, x1, y1, thickness } = link;
      if (link.toNode) strokeLine(pen, "white", 1.25 * thickness, x0, y0, x1, y1);
      strokeLine(pen, css(palette.pixel(link.load)), thickness, x0, y0, x1, y1);
      if (link.isDead) dead.push(link);
    }
    // Colour alone would not mark a fault for everyone.
    for (const { x0, y0, x1, y1, thickness, toNode } of dead) {
      const [x, y] = [(x0 + 2 * x1) / 3, (y0 + 2 * y1) / 3];
      const arm = Math.max(toNode ? thickness / 3 : thickness * 0.8, 3 / scale);
      for (const rise of [arm, -arm]) {
        strokeLine(pen, "black", arm / 3, x - arm, y - rise, x + arm, y + rise);
      }
    }
    const faults = dead.length > 0 ? ` · dead channels, green and crossed: ${dead.length}` : "";
    return `${picture.field}, over ${picture.cycles} cycles${faults}`;
  }

  /** What lies under the pointer, if anything. */
  probe({ picture, floats }, [x, y]) {
    const { scale, left, top } = this.stage.fit(picture.width, picture.height, margin);
    const hit = [...linksOf(floats)].findLast((link) =>
      distance(link, (x - left) / scale, (y - top) / scale) <= Math.max(link.thickness / 2, 2 / scale));
    if (!hit) return null;
    const load = hit.isDead ? "dead" : `${typeset(hit.load, 4)} ${picture.field}`;
    const target = `${hit.toNode ? "node" : "router"} ${hit.target}`;
    return `${load}\nrouter ${hit.router}, port ${hit.port}, to ${target}`;
  }
}
