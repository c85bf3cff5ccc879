"""The demo in headless Chromium: its pictures, its console, and its page. See .ci/web.sh."""

import base64
import io
import sys
import threading
import unittest
from pathlib import Path

from PIL import Image, ImageChops, ImageStat
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

ROOT = Path(__file__).resolve().parents[3]
SITE = ROOT / "build/web/site"
SCENES = ("galaxy", "solar", "true-scale", "tank", "arm", "crowd", "figure", "model")
sys.path.append(str(ROOT / "demo/web"))

from serve import make_server  # noqa: E402


class Page:
    """A browser on a server of its own."""

    def __init__(self, test: unittest.TestCase, isolated: bool, *flags: str) -> None:
        server = make_server(SITE, 0, isolated)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = webdriver.ChromeOptions()
        for flag in ("--headless=new", "--no-sandbox", "--window-size=800,600",
                     "--disable-background-networking", "--disable-component-update",
                     "--use-angle=swiftshader", "--enable-unsafe-swiftshader", *flags):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.address = f"http://127.0.0.1:{server.server_port}/"
        for end in (server.server_close, server.shutdown, self.driver.quit):
            test.addCleanup(end)

    def value(self, expression: str) -> str:
        return str(self.driver.execute_script(f"return {expression}"))

    def wait_until(self, condition: str) -> None:
        WebDriverWait(self.driver, 120, 0.05).until(
            lambda _: self.value(f"Boolean({condition}) || progress.hidden") == "True")

    def open(self, query: str = "") -> None:
        self.driver.get(f"{self.address}?{query}")
        self.wait_until("canvas.dataset.frames > 1")

    def picture(self, name: str) -> Image.Image:
        """Some frames from now. It is kept in build/web, to be looked at."""
        self.wait_until(f"canvas.dataset.frames > {self.value('canvas.dataset.frames ?? 0')} + 2")
        picture = Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")
        picture.save(SITE.parent / f"{name}.png")
        return picture

    def complaints(self) -> list[str]:
        """What the console has shown, but for the hints of a software driver."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] in ("WARNING", "SEVERE")
                and "GL Driver Message (OpenGL, Performance" not in entry["message"]]

    def drop(self, name: str, contents: bytes) -> None:
        self.driver.execute_script("""
            const dataTransfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(arguments[1]), letter => letter.charCodeAt(0));
            dataTransfer.items.add(new File([bytes], arguments[0]));
            canvas.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));""",
                                   name, base64.b64encode(contents).decode())


def difference(one: Image.Image, other: Image.Image) -> float:
    return float(sum(ImageStat.Stat(ImageChops.difference(one, other)).mean))


class BrowserTest(unittest.TestCase):
    def test_each_scene_draws_its_own_moving_picture_and_no_complaint(self) -> None:
        page = Page(self, True)
        page.open("scene=arm&no-ui")
        earlier: list[Image.Image] = []
        for number, scene in enumerate(SCENES, 1):
            with self.subTest(scene):
                page.driver.find_element(By.ID, "canvas").send_keys(str(number))
                page.wait_until(f"canvas.dataset.scene == '{scene}'")
                first = page.picture(scene)
                self.assertEqual(page.value("notice.hidden || message.textContent"), "True")
                self.assertEqual(page.complaints(), [])
                self.assertGreater(len(set(first.getdata())), 300)
                self.assertTrue(any(difference(first, page.picture(scene)) for _ in range(50)))
                self.assertTrue(all(difference(first, other) > 1 for other in earlier))
                earlier.append(first)

    def test_the_crowd_has_threads_only_on_an_isolated_page(self) -> None:
        for isolated in (True, False):
            page = Page(self, isolated)
            page.open("utm_source=a-link")
            cores = int(page.value("navigator.hardwareConcurrency"))
            self.assertEqual(page.value("canvas.dataset.scene"), "crowd")
            self.assertEqual(int(page.value("canvas.dataset.threads")),
                             min(cores, 8) if isolated else 1)
            picture = page.picture(f"crowd-{'isolated' if isolated else 'plain'}")
            red, _, blue = picture.getpixel((picture.width - 30, 2))
            self.assertGreater(blue, red + 20, "the sky is blue")
            self.assertEqual(page.complaints(), [])
            page.driver.get("about:blank")

    def test_it_fits_the_window_and_shows_a_dropped_model(self) -> None:
        page = Page(self, False, "--force-device-scale-factor=2")
        page.open("scene=arm")
        page.driver.set_window_size(640, 500)
        page.wait_until("innerWidth == 640 && canvas.width == 1280")
        self.assertEqual(page.value("canvas.height"), page.value("2 * innerHeight"))

        fox = ROOT / "../shared/gltf/Fox.glb"
        model = fox if fox.exists() else ROOT / "demo/pose/tank.gltf"
        page.drop(model.name, model.read_bytes())
        page.wait_until("canvas.dataset.scene == 'model'")
        self.assertGreater(len(set(page.picture("dropped").getdata())), 300)
        self.assertEqual([line for line in page.complaints() if "no mesh" not in line], [])

    def test_it_says_why_it_cannot_start(self) -> None:
        for flag, query, words in (("--disable-webgl2", "", "needs WebGL 2"),
                                   ("--mute-audio", "scene=moon", "no scene named 'moon'")):
            page = Page(self, False, flag)
            page.open(query)
            self.assertIn(words, page.driver.find_element(By.ID, "message").text)


if __name__ == "__main__":
    unittest.main()
