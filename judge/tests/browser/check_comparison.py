"""Open a page of `judge compare` in Chromium, and check that its pictures show and do nothing.

Needs the `playwright` package, `chromium` on PATH, and a page with pictures of two runs. A second
argument names a screenshot to save.
"""

import shutil
import sys
from pathlib import Path

from check_report import CHROMIUM_FLAGS, watch
from playwright.sync_api import expect, sync_playwright


def main() -> None:
    url = Path(sys.argv[1]).resolve().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        faults = watch(page, url)
        page.goto(url)
        expect(
            page.locator("body :is(script, iframe, object, embed, a, b)")
        ).to_have_count(0)
        expect(page.locator("svg.scatter circle").first).to_be_visible()
        page.locator("summary").last.click()
        left, right = (
            image.bounding_box() for image in page.locator("details img").all()[-2:]
        )
        assert left and right and left["y"] == right["y"] and left["x"] < right["x"], (
            "the pictures are not side by side"
        )
        # A picture that is no valid SVG fails to decode.
        page.evaluate(
            "Promise.all([...document.images].map((image) => image.decode()))"
        )
        assert page.title().startswith("judge: "), "a picture's script ran"
        for path in sys.argv[2:]:
            page.screenshot(path=path, full_page=True)
        browser.close()
    if faults:
        sys.exit("\n".join(faults))
    print(f"{sys.argv[1]}: the pictures show, and nothing ran or was loaded")


if __name__ == "__main__":
    main()
