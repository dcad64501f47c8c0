// Asks Whorl for one frame after another, shows them, and sends it the user's commands.
// Whatever comes from Whorl enters the page as text, never as HTML.

import { Palette } from "./colours.js";
import { GridPicture } from "./grid.js";
import { LinksPicture } from "./links.js";
import { typeset } from "./numbers.js";
import { Plots } from "./plots.js";
import { SpheresPicture } from "./spheres.js";
import { Stage } from "./stage.js";

const elements = Object.fromEntries([...document.querySelectorAll("[id]")].map((e) => [e.id, e]));
const buttons = { " ": elements.pause, n: elements["single-step"], s: elements.snapshot, q: elements.quit };

let scene, picture, frame, palette;
let run = {};
let hasQuit = false;
let wake = () => {};
let isDrawDue = false;
const frameTimes = [];

const stage = new Stage(elements.stage, noteChange, showProbe);
const plots = new Plots(elements.plots);

const tell = (text) => (elements.message.textContent = text);

/** Ends early if the user changes something. */
const nap = (milliseconds) => new Promise((resolve) => setTimeout((wake = resolve), milliseconds));

async function ask(path, method = "GET") {
  const response = await fetch(path, { method });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function askForFrame(query) {
  const bytes = await (await ask(`frame?${new URLSearchParams(query)}`)).arrayBuffer();
  const length = new DataView(bytes).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
  return { ...header, floats: new Float32Array(bytes, 4 + length) };
}

function showState(state) {
  elements.state.textContent = elements.state.dataset.state = state;
  for (const button of Object.values(buttons)) button.disabled = hasQuit;
  if (run.end) elements.pause.disabled = elements["single-step"].disabled = true;
}

function showRun() {
  const { step, time, fraction, speed, paused, pace, end } = run;
  if (end?.error) showState("failed");
  else showState(end ? "ended" : paused ? "paused" : "running");
  if (end?.error) tell(end.error);
  elements["pause-label"].textContent = paused ? "Resume" : "Pause";
  elements.progress.value = fraction;
  elements.step.textContent = step;
  elements.time.textContent = Number.isInteger(time) ? time : typeset(time, 6);
  elements.speed.textContent = speed.nanoseconds > 0 ? typeset(speed.nanoseconds, 3) : "–";
  elements["speed-unit"].textContent = speed.nanoseconds > 0 ? `ns per ${speed.per}` : "speed";
  elements.pace.hidden = pace === undefined;
  elements.pace.textContent = `Cannot keep to the clock: ${typeset(100 * pace, 2)}% of real time.`;

  while (frameTimes.length > 2 && frameTimes[0] < performance.now() - 2000) frameTimes.shift();
  const rate = (1000 * (frameTimes.length - 1)) / (frameTimes.at(-1) - frameTimes[0]);
  elements["frame-rate"].textContent = rate > 0 && !run.atRest ? typeset(rate, 2) : "–";
}

function showProbe() {
  const { probe } = elements;
  const text = frame && stage.pointer && picture.probe(frame, stage.pointer);
  probe.hidden = !text;
  if (!text) return;
  const [x, y] = stage.pointer;
  probe.textContent = text;
  probe.style.left = `${Math.min(x + 14, stage.width - probe.offsetWidth)}px`;
  probe.style.top = `${Math.min(y + 14, stage.height - probe.offsetHeight)}px`;
}

function draw() {
  isDrawDue = false;
  if (!frame) return;
  elements["colour-bar"].hidden = elements["hold-choice"].hidden = !palette?.hasBar;
  if (palette?.hasBar) palette.drawBar(elements["colour-bar"]);
  elements.caption.textContent = picture.draw(frame, palette);
  elements.hint.textContent = picture.hint;
  showProbe();
}

function drawSoon() {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

function noteChange() {
  drawSoon();
  wake();
}

function takePicture(fresh) {
  const { scale, field } = fresh.picture;
  if (!elements.hold.checked || field !== frame?.picture.field) {
    palette = scale && new Palette(scene, scale);
  }
  frame = fresh;
  frameTimes.push(performance.now());
  drawSoon();
}

/**
 * The next frame is asked for while this one is drawn. A hidden page draws nothing, so it stops
 * asking, and costs the run nothing.
 */
async function watch() {
  const currentQuery = () => ({ field: elements.field.selectedIndex, ...picture.query() });
  const isShown = (query) => JSON.stringify(query) === JSON.stringify(frame?.query);
  let lastDrawn;
  while (!hasQuit) {
    const query = currentQuery();
    const known = { plotted: run.plotted ?? "", seen: isShown(query) ? frame.step : "" };
    let fresh;
    try {
      fresh = await askForFrame({ ...query, ...known });
    } catch (error) {
      if (hasQuit) return;
      showState("disconnected");
      tell(error instanceof TypeError ? "Whorl does not answer; it may have ended." : error.message);
      await nap(1000);
      continue;
    }
    await lastDrawn;
    if (hasQuit) return;
    if (elements.state.dataset.state === "disconnected") tell("");
    run = fresh;
    if (run.picture) takePicture({ ...run, query });
    if (run.plots) plots.show(run.plots);
    showRun();
    lastDrawn = new Promise(requestAnimationFrame);
    if (run.atRest && !run.picture && isShown(currentQuery())) await nap(250);
  }
}

/** Commands go one at a time, so that they arrive in order. */
let lastCommand = Promise.resolve();

function command(name, onReply = () => {}) {
  lastCommand = lastCommand
    .then(async () => onReply(await (await ask(name, "POST")).json()))
    .catch((error) => tell(error.message))
    .then(() => wake());
}

function listen() {
  elements.pause.onclick = () => command((run.paused = !run.paused) ? "pause" : "resume");
  elements["single-step"].onclick = () => command("step");
  elements.snapshot.onclick = () => command("snapshot", ({ saved }) => tell(`Saved ${saved}`));
  elements.quit.onclick = () =>
    command("quit", () => {
      hasQuit = true;
      showState("quit");
      tell("Whorl is ending. This page can be closed.");
    });
  for (const name of ["input", "change"]) addEventListener(name, noteChange);
  addEventListener("keydown", (event) => {
    const button = buttons[event.key?.toLowerCase()];
    if (!button || event.ctrlKey || event.metaKey || event.altKey) return;
    // In an open list, a letter is a search for an entry.
    if (CSS.supports("selector(:open)") && event.target.matches("select:open, option")) return;
    event.preventDefault();
    if (!event.repeat || button === elements["single-step"]) button.click();
  });
}

/** Without a picture, as in a browser that lacks WebGL, the plots and commands still work. */
function makePicture() {
  const Picture = { grid: GridPicture, spheres: SpheresPicture, links: LinksPicture }[scene.kind];
  try {
    return new Picture(scene, stage, elements);
  } catch (error) {
    return { hint: "", query: () => ({ most: 1 }), draw: () => error.message, probe: () => null };
  }
}

try {
  scene = await (await ask("scene")).json();
  document.title = `${scene.title} · Whorl`;
  elements.title.textContent = scene.title;
  elements.field.append(...scene.fields.map((name) => new Option(name)));
  elements["field-choice"].hidden = scene.fields.length === 0;
  picture = makePicture();
  listen();
  await watch();
} catch (error) {
  tell(error.message);
}
