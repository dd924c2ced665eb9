"""A first visit from a phone on a slow link, in this checkout and in another."""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

from benchmarks import release
from handforhand.launcher.ports import LOOPBACK, available_port

VISITS = 3
# 1.6 Mbit/s, with a round trip of 150 ms.
LINK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
FILES = """performance.getEntriesByType("resource")
  .filter(({ name }) => /[.](js|css)$/.test(name)).map(({ transferSize }) => transferSize)"""
PAGES = {"play/t0000000000000000": "h2", "director/new": "form"}


def visit(browser: Browser, url: str, drawn: str) -> tuple[float, list[int]]:
    """The seconds until it is drawn, and the bytes of each file."""
    with browser.new_context() as context:
        page = context.new_page()
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", LINK)
        began = time.monotonic()
        page.goto(url)
        page.wait_for_function("(drawn) => document.querySelector(drawn)", arg=f"main {drawn}")
        return time.monotonic() - began, page.evaluate(FILES)


@contextmanager
def served(checkout: release.Checkout) -> Iterator[str]:
    """An operator's sign-in link. It uses only the command, which every release has."""
    with tempfile.TemporaryDirectory() as where:
        command, port = ("-m", "handforhand.cli"), available_port(LOOPBACK)
        flags = f"--data-dir={where}", f"--http-port={port}", "--grpc-port=0"
        with checkout.start(*command, "serve", *flags) as server:
            try:
                assert server.stdout
                next(line for line in server.stdout if f":{port}" in line)
                token = checkout.run(*command, "token", "operator", flags[0]).output.strip()
                yield f"http://{LOOPBACK}:{port}/#/join/{token}"
            finally:
                server.terminate()


def measure(browser: Browser, name: str, checkout: release.Checkout) -> None:
    with served(checkout) as link:
        for path, drawn in PAGES.items():
            visits = [visit(browser, f"{link}/{path}", drawn) for _ in range(VISITS)]
            seconds, files = statistics.median(each for each, _ in visits), visits[0][1]
            print(f"{name}, {path}: {seconds:.1f} s, {len(files)} files, {sum(files) // 1000} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    release.add_flag(parser)
    against = parser.parse_args().against
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with release.checked_out(against) as other, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        measure(browser, "This checkout", release.OURS)
        measure(browser, against, other)


if __name__ == "__main__":
    main()
