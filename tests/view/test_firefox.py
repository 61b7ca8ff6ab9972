"""The replay page works in Firefox too. Playwright drives only its own build, so a script in the
page does the steps, and tells what it saw on standard output."""

import json
import os
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest

import minder

PREFERENCES = {
    "browser.dom.window.dump.enabled": True,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.shell.checkDefaultBrowser": False,
}
WATCH = """<script>
const report = (found) => dump(`\\nFOUND ${JSON.stringify(found)}\\n`);
addEventListener("error", ({ message }) => report({ error: message }));
addEventListener("unhandledrejection", ({ reason }) => report({ error: String(reason) }));
</script>"""
STEPS = """<script type="module">
const until = async (done) => { while (!done()) await new Promise((go) => setTimeout(go, 20)); };
const settled = () => until(() => document.querySelector("body.ready[aria-busy=false]"));
await settled();
const opened = minder.time;
byId("later-intrusion").click();
await settled();
await until(() => location.hash.includes("event="));
let picture;
window.download = (blob) => { picture = blob; };
await minder.lanes.attention.save();
await until(() => picture);
const bars = minder.lanes.attention.marks.boxes.length;
report({ opened, bars, asked: byId("asked").textContent, picture: picture.type });
</script>"""


def test_it_opens_at_its_address_explains_and_saves():
    program = shutil.which("firefox-esr")
    if program is None:
        stop = pytest.fail if os.environ.get("MINDER_REQUIRE_BROWSER") else pytest.skip
        stop("this test needs `firefox-esr` on the PATH")
    trace = minder.run("interruptions", settings={"scenario.duration": "2d"}).trace
    page, profile = Path("page.html").resolve(), Path("profile").resolve()
    page.write_text(trace.page().html.replace("<body>", f"<body>{WATCH}", 1) + STEPS, "utf-8")
    profile.mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    options = ["--headless", "--no-remote", "--offline", "--profile", profile]
    with subprocess.Popen(
        [program, *options, f"{page.as_uri()}#t=1d"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | {"HOME": str(profile)},
        start_new_session=True,
    ) as firefox:
        watchdog = threading.Timer(240, os.killpg, [firefox.pid, signal.SIGKILL])
        watchdog.start()
        try:
            told = next((line for line in firefox.stdout if line.startswith("FOUND ")), "FOUND {}")
        finally:
            watchdog.cancel()
            os.killpg(firefox.pid, signal.SIGKILL)
    found = json.loads(told.removeprefix("FOUND "))
    intrusion = next(trace.events("1d", kind="surface", detail="interrupts"))
    asked = minder.why(trace, intrusion["id"]).event["text"]
    assert found.pop("bars", 0) > 10, found
    assert found == {"opened": 86_400_000, "asked": asked, "picture": "image/png"}
