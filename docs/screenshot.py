"""Write the README's screenshot of a word's page: python docs/screenshot.py DATABASE."""

import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

VIEWPORT = {"width": 920, "height": 715}
SCALE = 1.5
COLOUR_COUNT = 256  # a palette makes the file much smaller


def capture_page(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=VIEWPORT, device_scale_factor=SCALE)
        page.goto(url)
        return Image.open(io.BytesIO(page.screenshot()))


def write_screenshot(database):
    program = Path(sys.executable).with_name("polysemy")
    command = [program, "serve", "--no-browser", "--port", "0", "--db", database]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            image = capture_page(re.search(r"http://\S+", server.stdout.readline())[0] + "word/bat")
        finally:
            server.terminate()
    image = image.convert("RGB").quantize(COLOUR_COUNT)
    image.save(Path(__file__).with_name("word-page.png"), optimize=True)


if __name__ == "__main__":
    write_screenshot(sys.argv[1])
