"""Chromium's DevTools protocol over a pipe, for real key and mouse events."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

needs_chromium = pytest.mark.skipif(
    os.name != "posix" or not shutil.which("chromium"), reason="needs chromium"
)
_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    def __init__(self, process, downloads):
        self._process, self._session, self._unread = process, {}, b""
        self._downloads, self.errors = downloads, []
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def call(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while True:
            while b"\0" not in self._unread:
                block = self._process.stdout.read(1 << 16)
                assert block, "Chromium has exited"
                self._unread += block
            raw, self._unread = self._unread.split(b"\0", 1)
            if (answer := json.loads(raw)).get("id") == 1:
                return answer.get("result", {})
            if answer.get("method") == "Runtime.exceptionThrown":
                self.errors.append(answer["params"]["exceptionDetails"])

    def open(self, path, width=1280, height=720):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.evaluate("window.isOld = true")
        self.call("Page.navigate", url=path.as_uri())
        self._wait(lambda: self.evaluate("!window.isOld && document.readyState === 'complete'"))

    def evaluate(self, code):
        result = self.call(
            "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
        )
        return result.get("result", {}).get("value")

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({selector!r})].map(e=>e.textContent)")

    def text(self, selector):
        return "".join(self.texts(selector))

    def press(self, *keys):
        for key in keys:
            typed = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            event = {"key": key, "windowsVirtualKeyCode": _CODES.get(key, 0)}
            self.call("Input.dispatchKeyEvent", type="keyDown", text=typed, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def _element(self, selector, text, number):
        """Of those whose text is this, but for a key's label."""
        found = f"[...document.querySelectorAll({selector!r})]"
        own = "e.textContent.slice(e.querySelector('kbd')?.textContent.length)"
        test = "true" if text is None else f"{own} === {json.dumps(text)}"
        return f"{found}.filter(e => {test})[{number}]"

    def box(self, selector, text=None, number=0):
        box = self.evaluate(f"{self._element(selector, text, number)}.getClientRects()[0].toJSON()")
        assert box, f"{selector} {text} is not shown"
        return box

    def sees(self, selector, text=None, number=0):
        """Whether it is on the screen, with nothing over it."""
        box, element = self.box(selector, text, number), self._element(selector, text, number)
        middle = f"{box['x'] + box['width'] / 2}, {box['y'] + box['height'] / 2}"
        return self.evaluate(f"{element}.contains(document.elementFromPoint({middle}))")

    def point_at(self, selector, text=None, number=0):
        self.evaluate(self._element(selector, text, number) + ".scrollIntoView({block: 'nearest'})")
        # The mouse hits what was last drawn.
        self.evaluate("new Promise(f => requestAnimationFrame(() => requestAnimationFrame(f)))")
        box = self.box(selector, text, number)
        place = {"x": box["x"] + min(6, box["width"] / 2), "y": box["y"] + box["height"] / 2}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def click(self, selector, text=None, number=0):
        place = self.point_at(selector, text, number)
        for event in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=event, button="left", clickCount=1, **place)

    def download(self, target):
        self.click("#download")
        self._wait((file := self._downloads / "labels.jsonl").exists)
        self._wait(lambda: file.stat().st_size and not list(self._downloads.glob("*.crdownload")))
        return file.replace(target)

    @staticmethod
    def _wait(is_done):
        deadline = time.monotonic() + 60
        while not is_done():
            assert time.monotonic() < deadline, "the browser did not finish"
            time.sleep(0.02)


@contextmanager
def open_browser(folder):
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
    flags += " --disable-background-networking --disable-component-update --remote-debugging-pipe"
    flags += " --no-sandbox" if os.geteuid() == 0 else ""
    # Chromium reads commands from descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", "chromium", *flags.split()]
    command.append(f"--user-data-dir={folder / 'profile'}")
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process, folder / "downloads")
        finally:
            process.terminate()
