"""Stepping rests on `content-visibility`, which each browser times in its own way.

Playwright cannot drive a distribution's Firefox, so this speaks Marionette: a length, a colon and JSON.
"""

import json
import shutil
import socket
import subprocess
import time

import pytest

STEP = """const [keys, done] = arguments;
(async () => {
  for (const key of keys) {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    for (const _ of "abcde") await new Promise(requestAnimationFrame);
  }
  const mark = document.querySelector(".here"), box = mark.getBoundingClientRect();
  const isShown = document.elementFromPoint(box.x + 3, box.y + 3) === mark && document.querySelector(":popover-open");
  return [document.querySelector(".status").textContent, Boolean(isShown)];
})().then(done, (error) => done(String(error)));"""


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr")
    if not program:
        pytest.skip("needs firefox-esr on PATH")
    # Any free port; and with no proxy and no names, Firefox's own services stay offline.
    settings = {"marionette.port": 0, "network.proxy.type": 0, "network.dns.disabled": True}
    (tmp_path / "user.js").write_text("".join(f'user_pref("{x}", {json.dumps(y)});' for x, y in settings.items()))
    port, deadline = tmp_path / "MarionetteActivePort", time.monotonic() + 120
    process = subprocess.Popen([program, "--headless", "--marionette", "--profile", tmp_path])
    try:
        while not (port.exists() and port.read_text()):
            assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.1)
        with (
            socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as link,
            link.makefile("rb") as replies,
        ):

            def receive():
                return json.loads(replies.read(int(b"".join(iter(lambda: replies.read(1) or b":", b":")))))

            def send(command, **parameters):
                message = json.dumps([0, 0, f"WebDriver:{command}", parameters])
                link.sendall(f"{len(message)}:{message}".encode())
                _, _, error, result = receive()
                assert not error, error
                return result

            receive()
            send("NewSession")
            yield send
    finally:
        process.terminate()
        process.wait()


def test_stepping_reaches_parts_that_were_never_laid_out(firefox, page_file, novel):
    def after(*keys):
        return firefox("ExecuteAsyncScript", script=STEP, args=[keys])["value"]

    firefox("Navigate", url=page_file(novel))
    assert after("d", "p") == ["6 of 6 · doubtful", True]
    assert after("[", "[", "[", "n") == ["3 of 6 · doubtful", True]
    assert after("n") == ["4 of 6 · doubtful", True]
