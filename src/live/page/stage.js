// The place of the picture: its size, the camera, and what the pointer does to that.

export const faintInk = "#5c606a";

/** Sizes a canvas for the screen and clears it. Its context then counts in CSS pixels. */
export function blankSheet(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.fillStyle = pen.strokeStyle = faintInk;
  pen.textBaseline = "middle";
  return { pen, width, height };
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export const usualAngles = { turn: 0.5, tilt: 0.4 };

export class Stage {
  /** In CSS pixels, or null while it is elsewhere. */
  pointer = null;
  /** Whether a drag turns the picture. Otherwise it moves it. */
  orbits = false;

  /** `onChange` hears of the size and the camera, and `onPoint` of the pointer. */
  constructor(element, onChange, onPoint) {
    this.element = element;
    this.reset();
    const on = (name, handle) => element.addEventListener(name, handle, { passive: false });
    on("wheel", (event) => {
      this.#zoomAt(event);
      onChange();
    });
    on("dblclick", () => {
      this.reset();
      onChange();
    });
    on("pointerdown", (event) => element.setPointerCapture(event.pointerId));
    on("pointermove", (event) => {
      this.#follow(event);
      if (event.buttons === 0) onPoint();
      else onChange();
    });
    on("pointerleave", () => {
      this.pointer = null;
      onPoint();
    });
    on("contextmenu", (event) => event.preventDefault());
    new ResizeObserver(onChange).observe(element);
  }

  get width() { return this.element.clientWidth; }
  get height() { return this.element.clientHeight; }

  reset() {
    this.zoom = 1;
    /** From the stage's centre to the picture's, in pixels. */
    this.shift = [0, 0];
    this.angles = { ...usualAngles };
  }

  /** Places a picture of this size, with one scale for both axes: pixels for a unit of length. */
  fit(width, height, margin) {
    const room = (side) => Math.max(side - 2 * margin, side / 2, 1);
    const scale = this.zoom * Math.min(room(this.width) / width, room(this.height) / height);
    const x = this.width / 2 + this.shift[0];
    const y = this.height / 2 + this.shift[1];
    return { scale, x, y, left: x - (scale * width) / 2, top: y - (scale * height) / 2 };
  }

  #place(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** What lies under the pointer stays there. */
  #zoomAt(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
    const zoom = clamp(this.zoom * Math.exp(-0.002 * pixels), 0.25, 4096);
    const [x, y] = this.#place(event);
    const anchor = [x - this.width / 2, y - this.height / 2];
    this.shift = anchor.map((at, n) => at + ((this.shift[n] - at) * zoom) / this.zoom);
    this.zoom = zoom;
  }

  #follow(event) {
    const before = this.pointer;
    this.pointer = this.#place(event);
    if (event.buttons === 0 || !before) return;
    const [dx, dy] = this.pointer.map((at, n) => at - before[n]);
    if (this.orbits && event.buttons === 1 && !event.shiftKey) {
      this.angles.turn -= 0.008 * dx;
      this.angles.tilt = clamp(this.angles.tilt + 0.008 * dy, -Math.PI / 2, Math.PI / 2);
    } else {
      this.shift = [this.shift[0] + dx, this.shift[1] + dy];
    }
  }
}
