"""A first visit from a phone on a slow link, in this checkout and in another."""

import argparse
import shutil
import statistics
import time

from playwright.sync_api import Browser, sync_playwright

from benchmarks import release

VISITS = 3
# 1.6 Mbit/s, with a round trip of 150 ms.
LINK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
SERVE = """
import pathlib, sys, tempfile
from handforhand.cli.remote.calling.credentials import mint_operator
from handforhand.launcher.stack import LocalStack
with tempfile.TemporaryDirectory() as where, LocalStack(pathlib.Path(where)) as stack:
    print(f"{stack.http_url}/#/join/{mint_operator(stack.secret, 600).token}", flush=True)
    sys.stdin.read()
"""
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


def measure(browser: Browser, name: str, checkout: release.Checkout) -> None:
    with checkout.start("-c", SERVE) as server:
        assert server.stdout and server.stdin
        link = server.stdout.readline().strip()
        for path, drawn in PAGES.items():
            visits = [visit(browser, f"{link}/{path}", drawn) for _ in range(VISITS)]
            seconds, files = statistics.median(each for each, _ in visits), visits[0][1]
            print(f"{name}, {path}: {seconds:.1f} s, {len(files)} files, {sum(files) // 1000} kB")
        server.stdin.close()
        server.wait()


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
