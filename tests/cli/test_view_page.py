"""The live page, in headless Chromium."""

import shutil
import urllib.error
import urllib.request

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from watched import ENDLESS, ROOT, RUNS, until, watching

SHOWN_CANVAS = "[...document.querySelectorAll('#stage canvas')].findLast((c) => !c.hidden)"

# The box around what is opaque and has a hue, which leaves out the axes; and how many colours.
PAINTED = f"""
const shown = {SHOWN_CANVAS};
const pen = new OffscreenCanvas(shown.width, shown.height).getContext("2d");
pen.drawImage(shown, 0, 0);
const bytes = pen.getImageData(0, 0, shown.width, shown.height).data;
const colours = new Set();
let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
for (let n = 0; n < bytes.length / 4; ++n) {{
  const [red, green, blue, alpha] = bytes.subarray(4 * n, 4 * n + 4);
  if (alpha < 255 || Math.max(red, green, blue) - Math.min(red, green, blue) < 18) continue;
  const [x, y] = [n % shown.width, Math.floor(n / shown.width)];
  [left, right] = [Math.min(left, x), Math.max(right, x + 1)];
  [top, bottom] = [Math.min(top, y), Math.max(bottom, y + 1)];
  colours.add(`${{red}} ${{green}} ${{blue}}`);
}}
return {{width: right - left, height: bottom - top, colours: colours.size}};
"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, run):
        self.driver.get("about:blank")
        self.driver.get_log("browser")  # forgets those of the last page
        self.driver.get(run.address)
        until(lambda: self.text("caption"))

    def element(self, name):
        return self.driver.find_element(By.ID, name)

    def text(self, name):
        return self.element(name).text

    def press(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def pixels(self):
        return self.driver.execute_script(f"return {SHOWN_CANVAS}.toDataURL()")

    def painted(self):
        return self.driver.execute_script(PAINTED)

    def point_at_centre(self):
        return ActionChains(self.driver, duration=0).move_to_element(self.element("stage"))

    def zoom_in(self, pixels):
        centre = ScrollOrigin.from_element(self.element("stage"))
        ActionChains(self.driver).scroll_from_origin(centre, 0, -pixels).perform()

    def complaints(self):
        return [entry for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]


@pytest.fixture(scope="module")
def page():
    options = webdriver.ChromeOptions()
    for flag in (
        *("headless=new", "no-sandbox", "disable-dev-shm-usage", "window-size=900,640"),
        *("use-angle=swiftshader", "enable-unsafe-swiftshader"),
        "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(f"--{flag}")
    program = shutil.which("chromedriver")
    assert program, "these tests need Chromium and its driver; see scripts/packages.txt"
    with webdriver.Chrome(service=Service(program), options=options) as driver:
        yield Page(driver)


@pytest.mark.parametrize("kind", RUNS)
def test_shows_a_run_and_steers_it(whorl, page, kind):
    with watching(whorl, *RUNS[kind], *ENDLESS, "--view", "--save", "last.png") as run:
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(run.address.removesuffix(run.root))
        page.open(run)
        first_step, first_pixels = int(page.text("step")), page.pixels()

        page.press(" ")
        until(lambda: int(page.text("step")) > first_step and page.pixels() != first_pixels)
        until(lambda: page.driver.find_elements(By.CSS_SELECTOR, "#plots canvas"))
        until(lambda: page.text("frame-rate")[0].isdigit() and page.text("speed")[0].isdigit())

        page.press(" ")
        until(lambda: page.text("state") == "paused")
        held = run.step()
        until(lambda: int(page.text("step")) == held)
        assert page.painted()["colours"] >= 3
        page.press("n")
        until(lambda: int(page.text("step")) == held + 1)
        page.press("s")
        until(lambda: page.text("message").startswith("Saved"))
        assert list(whorl.folder.glob(f"snapshot_{held + 1}.*"))
        assert run.step() == held + 1
        assert page.complaints() == []

        page.press("q")
        assert run.result(status=0)["status"] == "quit"
        assert (whorl.folder / "last.png").exists()


def test_keeps_proportions_and_tells_the_value_under_the_pointer(whorl, page):
    deck = ROOT / "tests/support/shock.in"  # 6 wide and 2 high
    with watching(whorl, "run", deck, "--steps", 0, "--view") as run:
        page.open(run)
        for size in [(760, 900), (1300, 420), (900, 640)]:
            before = page.pixels()
            page.driver.set_window_size(*size)
            until(lambda before=before: page.pixels() != before)
            painted = page.painted()
            assert painted["width"] / painted["height"] == pytest.approx(3, rel=0.04)

        quarter = painted["height"] // 4
        page.point_at_centre().move_by_offset(-4 * quarter + 4, quarter + 4).perform()
        assert until(lambda: page.text("probe")) == "density = 1\nx = 0.25, y = 2.375"
        Select(page.element("field")).select_by_visible_text("energy")
        until(lambda: page.text("probe").startswith("energy = 2.5"))


def test_gives_each_structure_a_colour(whorl, page):
    three_stripes = ("--find", "abs(abs(x - 2) - 1.5) > 0.5", "--every", 1)
    deck = ROOT / "tests/support/shock.in"
    with watching(whorl, "run", deck, *three_stripes, "--steps", 0, "--view") as run:
        page.open(run)
        Select(page.element("field")).select_by_visible_text("structure")
        until(lambda: page.painted()["colours"] == 3)
        page.point_at_centre().perform()
        until(lambda: page.text("probe").startswith("structure = 2"))
        assert page.complaints() == []


def test_keeps_the_axes_in_a_closer_look(whorl, page):
    with watching(whorl, *RUNS["hydro"], "--view") as run:
        page.open(run)
        page.driver.execute_script("""
            const { prototype } = CanvasRenderingContext2D;
            const { fillText } = prototype;
            prototype.fillText = function (text, x, y, ...rest) {
              const { id, clientWidth, clientHeight } = this.canvas;
              if (id === "sheet" && text === "x") window.labels = [];
              if (id === "sheet" && x > 0 && x < clientWidth && y > 0 && y < clientHeight)
                window.labels.push(text);
              fillText.call(this, text, x, y, ...rest);
            };""")
        page.zoom_in(1000)
        centre = {"6", "4.5"}
        until(lambda: centre <= set(page.driver.execute_script("return window.labels ?? []")))


def test_takes_keys_under_caps_lock(whorl, page):
    with watching(whorl, *RUNS["balls"]) as run:
        page.open(run)
        page.press("Q")
        assert run.result()["status"] == "quit"


def test_gives_saved_states_no_unit_of_speed(whorl, page):
    whorl(*RUNS["balls"], "--steps", 1, "--device", "cpu", "--save", "state.h5")
    with watching(whorl, "show", "state.h5", "--view", device=None) as run:
        page.open(run)
        assert page.text("speed-unit") == "speed"


def test_shows_any_slice(whorl, page):
    with watching(whorl, *RUNS["mhd"], *ENDLESS, "--view") as run:
        page.open(run)
        assert page.text("caption") == "z = 3 · 12 × 10 × 8 cells"  # noqa: RUF001
        Select(page.element("normal")).select_by_visible_text("y")
        until(lambda: page.text("caption").startswith("y = 3.125"))
        page.element("plane").send_keys(webdriver.Keys.HOME)
        until(lambda: page.text("caption").startswith("y = 0 "))


def test_orbits_zooms_and_recolours_grains(whorl, page):
    with watching(whorl, *RUNS["grains"], "--view") as run:
        page.open(run)
        for change in [
            page.point_at_centre().click_and_hold().move_by_offset(60, 20).release().perform,
            lambda: page.zoom_in(100),
            lambda: Select(page.element("field")).select_by_visible_text("type"),
        ]:
            before = page.pixels()
            change()
            until(lambda before=before: page.pixels() != before)


def test_thins_many_balls_and_brings_them_back_in_a_closer_look(whorl, page):
    with watching(whorl, "balls", 6000) as run:
        page.open(run)
        assert page.text("caption").endswith(" of 6,000 particles, enlarged")
        page.zoom_in(1000)
        until(lambda: page.text("caption").endswith(" particles in sight"))


def test_marks_faults(whorl, page):
    with watching(whorl, *RUNS["network"], "--view") as run:
        page.open(run)
        assert page.text("caption").endswith("crossed: 4")


def test_shows_names_as_text_and_survives_a_reload_and_a_second_page(whorl, page):
    name = "<img src=x onerror=alert(1)>.in"
    shutil.copy(ROOT / "tests/support/shock.in", whorl.folder / name)
    with watching(whorl, "run", name, *ENDLESS, "--view") as run:
        page.open(run)
        page.open(run)
        assert page.text("title") == name
        assert page.driver.find_elements(By.TAG_NAME, "img") == []

        first = page.driver.current_window_handle
        page.driver.switch_to.new_window("tab")
        page.open(run)
        step = run.step()
        page.press("n")
        until(lambda: int(page.text("step")) == step + 1)
        page.driver.close()
        page.driver.switch_to.window(first)
        until(lambda: int(page.text("step")) == step + 1)
