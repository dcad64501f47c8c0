// A small plot for each column of the run's series.

import { ticks, typeset } from "./numbers.js";
import { blankSheet } from "./stage.js";

function addFigure(list) {
  const add = (parent, tag) => parent.appendChild(document.createElement(tag));
  const figure = add(list, "figure");
  const caption = add(figure, "figcaption");
  add(caption, "span");
  add(caption, "output");
  add(figure, "canvas");
  return figure;
}

/** A range so narrow that it could only show rounding errors is widened. */
function rangeOf(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (high - low > 1e-9 * Math.abs(high)) return [low, high];
  const room = Math.abs(high) / 10 || 1;
  return [low - room, high + room];
}

function drawCurve(canvas, points, over) {
  const { pen, width, height } = blankSheet(canvas);
  if (points.length === 0) return;
  const [first, last] = [points[0][0], points.at(-1)[0]];
  const [low, high] = rangeOf(points.map(([, y]) => y));
  const marks = ticks(low, high, 4);
  const left = Math.max(44, ...marks.map(({ label }) => pen.measureText(label).width + 6));
  const [top, bottom] = [8, height - 18];
  const across = (x) => left + ((width - 3 - left) * (x - first)) / (last - first || 1);
  const up = (y) => bottom - ((bottom - top) * (y - low)) / (high - low);

  pen.fillText(first, left, height - 6);
  pen.textAlign = "right";
  pen.fillText(`${over} ${last}`, width, height - 6);
  for (const { value, label } of marks) pen.fillText(label, left - 6, up(value));
  pen.fillStyle = "#e4e6eb";
  for (const { value } of marks) pen.fillRect(left, Math.round(up(value)), width - left, 1);

  pen.strokeStyle = pen.fillStyle = "#5a46a8";
  pen.lineWidth = 1.5;
  pen.lineJoin = "round";
  for (const [x, y] of points) pen.lineTo(across(x), up(y));
  pen.stroke();
  pen.beginPath();
  pen.arc(across(last), up(points.at(-1)[1]), 2.5, 0, 2 * Math.PI);
  pen.fill();
}

/** A series may have dozens of columns, so only the plots in sight are drawn. */
export class Plots {
  #plots = [];
  #inSight = new Set();
  #lookout = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      this.#inSight[isIntersecting ? "add" : "delete"](target);
      if (isIntersecting) this.#draw(target);
    }
  });

  constructor(list) {
    this.list = list;
  }

  /** A series never loses a column. */
  show(plots) {
    this.#plots = plots;
    while (this.list.children.length < plots.length) this.#lookout.observe(addFigure(this.list));
    plots.forEach(({ name, y }, n) => {
      const figure = this.list.children[n];
      figure.querySelector("span").textContent = name;
      figure.querySelector("output").textContent = y.at(-1) === null ? "–" : typeset(y.at(-1), 6);
    });
    for (const figure of this.#inSight) this.#draw(figure);
  }

  #draw(figure) {
    const { over, x, y } = this.#plots[[...this.list.children].indexOf(figure)];
    const points = x.map((at, row) => [at, y[row]]).filter(([, value]) => value !== null);
    drawCurve(figure.querySelector("canvas"), points, over);
  }
}
