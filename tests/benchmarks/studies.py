"""How studies scale with workers and with runs."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def measured(folder, *arguments):
    """Seconds for a whole command, and the peak resident megabytes of its main process."""
    command = [sys.executable, "-m", "minder", *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        [*command, "-o", tempfile.mkdtemp(dir=folder)], stdout=subprocess.DEVNULL
    ) as main:
        while main.poll() is None:
            peak = max(peak, main.memory_info().rss)
            time.sleep(0.05)
    if main.returncode:
        raise SystemExit(f"{' '.join(command)} exited with {main.returncode}")
    return time.perf_counter() - start, peak / 1e6


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = ("compare", "mourning", "cle", "minder1", "--seeds", 48)
        for _ in range(3):
            one, two = (measured(folder, *work, "--workers", workers)[0] for workers in (1, 2))
            print(f"96 runs: {one:.1f}s on one worker, {two:.1f}s on two: {one / two:.2f} times")

        study = Path(folder, "short.toml")
        study.write_text(
            'scenarios = "mourning"\narchitectures = ["cle", "minder1"]\n'
            '[settings]\nscenario.duration = "2d"\n'
        )
        for runs in (1000, 10_000):
            seconds, peak = measured(folder, "study", study, "--seeds", runs // 2)
            print(f"{runs:,} two-day runs: {seconds:.1f}s, {peak:.0f} MB in the main process")


if __name__ == "__main__":
    main()
