// Particles, as instances of one square that a shader makes into a circle or a shaded sphere.
// As in Whorl's pictures, z points upwards in 3D and there is no perspective.

import { blankSheet, clamp, usualAngles } from "./stage.js";

const floatsPerSphere = 5;
const mostSpheres = 500000;
const mostSpheresWithoutGpu = 5000;
const pixelsPerSphere = 4;
const margin = 16;

const vertexShader = `#version 300 es
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 colour;
uniform mat3 toPixels;
uniform vec3 centre;
uniform vec2 shift, halfStage;
uniform float radiusScale, depthScale;
out vec2 offset;
flat out vec3 paint;
flat out float radius, depth, depthPerPixel;
void main() {
  vec3 seen = toPixels * (sphere.xyz - centre);
  radius = max(sphere.w * radiusScale, 0.7);
  offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (radius + 0.5);
  paint = colour.rgb;
  depth = seen.z;
  depthPerPixel = depthScale;
  gl_Position = vec4((seen.xy + shift + offset) / halfStage, 0, 1);
}`;

const fragmentShader = `#version 300 es
precision highp float;
uniform bool isFlat;
in vec2 offset;
flat in vec3 paint;
flat in float radius, depth, depthPerPixel;
out vec4 pixel;
void main() {
  float inside = radius - length(offset);
  if (inside < (isFlat ? -0.5 : 0.0)) discard;
  float height = sqrt(max(radius * radius - dot(offset, offset), 0.0));
  gl_FragDepth = clamp(0.5 - (depth + height) * depthPerPixel, 0.0, 1.0);
  if (isFlat) {
    float rim = radius > 3.0 ? clamp(2.0 - inside, 0.0, 1.0) : 0.0;
    pixel = vec4(paint * (1.0 - 0.3 * rim), 1) * min(inside + 0.5, 1.0);
  } else {
    vec3 normal = vec3(offset, height) / radius;
    float light = max(dot(normal, normalize(vec3(-0.4, 0.55, 0.75))), 0.0);
    float gleam = pow(max(dot(normal, normalize(vec3(-0.2, 0.3, 0.93))), 0.0), 40.0);
    pixel = vec4(paint * (0.4 + 0.65 * light) + 0.25 * gleam, 1);
  }
}`;

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** The directions to the right, upwards and towards the viewer. */
function axesOf(dimensions, { turn, tilt }) {
  if (dimensions === 2) return [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  const { sin, cos } = Math;
  return [
    [cos(turn), sin(turn), 0],
    [-sin(turn) * sin(tilt), cos(turn) * sin(tilt), cos(tilt)],
    [sin(turn) * cos(tilt), -cos(turn) * cos(tilt), sin(tilt)],
  ];
}

/** A browser without a GPU takes many seconds over a frame of the usual size. */
function drawsInSoftware(gl) {
  const names = gl.getExtension("WEBGL_debug_renderer_info");
  const renderer = gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  return /swiftshader|llvmpipe|basic render/i.test(renderer);
}

export class SpheresPicture {
  hint = "";
  /** Of the last frame that was asked for the whole of space. */
  #whole = null;
  #uploaded = {};

  constructor(scene, stage, elements) {
    this.stage = stage;
    this.sheet = elements.sheet;
    this.canvas = elements.spheres;
    this.canvas.hidden = false;
    this.gl = this.canvas.getContext("webgl2", { antialias: false, preserveDrawingBuffer: true });
    if (!this.gl) throw new Error("This browser offers no WebGL 2, which particles need.");
    this.most = drawsInSoftware(this.gl) ? mostSpheresWithoutGpu : mostSpheres;
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", () => this.#prepare());
    this.#prepare();
  }

  /** If there are too many to show, a closer look asks only for those in sight. */
  query() {
    const { width, height, zoom } = this.stage;
    const pixels = width * height * devicePixelRatio ** 2;
    const query = { most: clamp(Math.round(pixels / pixelsPerSphere), 1000, this.most) };
    if (!this.#whole || this.#whole.inRequest <= query.most || zoom <= 1) return query;
    const { centre, axes, scale } = this.#camera();
    const [right, up] = [-this.stage.shift[0] / scale, this.stage.shift[1] / scale];
    for (let n = 0; n < this.#whole.dimensions; ++n) {
      const middle = centre[n] + right * axes[0][n] + up * axes[1][n];
      const side = this.#whole.dimensions === 2 ? [width, height][n] : Math.max(width, height);
      query[`low${n}`] = middle - side / scale / 2;
      query[`high${n}`] = middle + side / scale / 2;
    }
    return query;
  }

  /** Returns the caption. */
  draw({ picture, floats, query }, palette) {
    if (!("low0" in query)) this.#whole = picture;
    const { dimensions, inRequest } = picture;
    this.stage.orbits = dimensions === 3;
    const drags = dimensions === 3 ? "Drag to orbit · shift-drag to move" : "Drag to move";
    this.hint = `${drags} · scroll to zoom · double-click to reset`;

    const count = floats.length / floatsPerSphere;
    const camera = this.#camera();
    this.#drawBox(camera);
    this.#upload(floats, count, palette);
    // Those that are shown swell to take the room of those that are not.
    this.#drawSpheres(camera, count, dimensions, (inRequest / count) ** (1 / dimensions));
    const all = `${inRequest.toLocaleString("en")} particle${inRequest === 1 ? "" : "s"}`;
    const where = "low0" in query ? " in sight" : "";
    return count < inRequest ? `${count.toLocaleString("en")} of ${all}${where}, enlarged` : all + where;
  }

  probe() { return null; }

  /** The scale suits the usual angles, so that it stays while the picture turns. */
  #camera() {
    const { low, high, dimensions } = this.#whole;
    const sides = low.map((at, n) => (n < dimensions ? high[n] - at || 1 : 0));
    const [width, height] = axesOf(dimensions, usualAngles).map((axis) => dot(axis.map(Math.abs), sides));
    return {
      ...this.stage.fit(width, height, dimensions === 2 ? margin : 2 * margin),
      sides,
      centre: low.map((at, n) => (at + high[n]) / 2),
      axes: axesOf(dimensions, this.stage.angles),
    };
  }

  #drawBox({ sides, axes, scale, x, y }) {
    const { pen } = blankSheet(this.sheet);
    // Bit n of a corner's number chooses the upper face along axis n.
    const corners = Array.from({ length: 8 }, (_, corner) => {
      const place = sides.map((side, n) => side * (((corner >> n) & 1) - 0.5));
      return [x + scale * dot(axes[0], place), y - scale * dot(axes[1], place)];
    });
    pen.fillStyle = "white";
    for (const corner of axes[2][2] > 0 ? [0, 1, 3, 2] : [4, 5, 7, 6]) pen.lineTo(...corners[corner]);
    pen.fill();
    pen.strokeStyle = "#b4b9c4";
    pen.beginPath();
    corners.forEach((from, corner) => {
      for (const bit of [1, 2, 4].filter((mask) => (corner & mask) === 0)) {
        pen.moveTo(...from);
        pen.lineTo(...corners[corner | bit]);
      }
    });
    pen.stroke();
  }

  #prepare() {
    const { gl } = this;
    this.program = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`The shaders failed: ${gl.getProgramInfoLog(this.program)}`);
    }
    gl.useProgram(this.program);
    const layouts = [[gl.FLOAT, false, 4 * floatsPerSphere], [gl.UNSIGNED_BYTE, true, 4]];
    this.buffers = layouts.map((layout, location) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 4, ...layout, 0);
      gl.vertexAttribDivisor(location, 1);
      return buffer;
    });
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.#uploaded = {};
  }

  /** Without a palette each value is a colour, as 0xRRGGBB. */
  #upload(floats, count, palette) {
    if (this.#uploaded.floats === floats && this.#uploaded.palette === palette) return;
    const pixels = new Uint32Array(count);
    for (let n = 0; n < count; ++n) {
      const value = floats[floatsPerSphere * n + 4];
      pixels[n] = palette ? palette.pixel(value) : (value >> 16) | (value & 0xff00) | ((value & 255) << 16);
    }
    [floats, pixels].forEach((data, location) => {
      this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.buffers[location]);
      this.gl.bufferData(this.gl.ARRAY_BUFFER, data, this.gl.STREAM_DRAW);
    });
    this.#uploaded = { floats, palette };
  }

  #drawSpheres({ sides, centre, axes, scale }, count, dimensions, swelling) {
    const { gl, canvas, stage } = this;
    const { width, height } = this.sheet;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.disable(dimensions === 2 ? gl.DEPTH_TEST : gl.BLEND);
    gl.enable(dimensions === 2 ? gl.BLEND : gl.DEPTH_TEST);

    const pixels = scale * devicePixelRatio;
    const uniform = (name) => gl.getUniformLocation(this.program, name);
    gl.uniformMatrix3fv(uniform("toPixels"), true, axes.flat().map((part) => pixels * part));
    gl.uniform3fv(uniform("centre"), centre);
    gl.uniform2f(uniform("shift"), stage.shift[0] * devicePixelRatio, -stage.shift[1] * devicePixelRatio);
    gl.uniform2f(uniform("halfStage"), width / 2, height / 2);
    gl.uniform1f(uniform("radiusScale"), pixels * swelling);
    gl.uniform1f(uniform("depthScale"), 0.1 / (pixels * Math.hypot(...sides)));
    gl.uniform1i(uniform("isFlat"), dimensions === 2);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
  }
}
