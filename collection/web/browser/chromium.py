"""The Chromium process: how it is cut off from the network, and how much memory it may take."""

import asyncio
import os
from contextlib import suppress
from typing import Self
from uuid import uuid4

import psutil
from playwright.async_api import Browser, BrowserContext, Error, Playwright

from collection.web.browser.installation import chromium_path
from collection.web.download import MEGABYTE
from collection.web.errors import FetchError
from processing.network.transport import user_agent

MEMORY_LIMIT_MB = 900  # for all of its processes together
SECONDS_TO_QUIT = 3

# Whatever escapes interception (WebSockets, preconnects, service workers, Chromium's own calls)
# is sent to a proxy that does not exist, and no name or number resolves. WebRTC must use it too.
_NO_NETWORK = (
    "--proxy-server=http://proxy.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)
_DISABLED_FEATURES = (
    # These take a process each, for what nobody sees.
    "PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton",
    "SpareRendererForSitePerProcess,RenderDocument",
    # This list replaces Playwright's own, of which these matter here.
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,MediaRouter,OptimizationHints",
)
_FRUGAL = (
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-gpu",
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
)
# Gleanery's own environment holds its secrets.
_PASSED_ON = ("PATH", "HOME", "TMPDIR", "LANG", "XDG_RUNTIME_DIR", "CHROME_DEVEL_SANDBOX")


class Chromium:
    """It ends with the pipe that drives it, so it cannot outlive this process."""

    def __init__(self, browser: Browser, process: psutil.Process | None) -> None:
        self.browser = browser
        self._process = process

    @classmethod
    async def launch(cls, playwright: Playwright) -> Self:
        mark = f"--gleanery-run={uuid4()}"
        try:
            browser = await playwright.chromium.launch(
                executable_path=chromium_path(),
                args=[*_NO_NETWORK, *_FRUGAL, mark],
                chromium_sandbox=os.geteuid() != 0,  # as root it cannot start
                env={name: os.environ[name] for name in _PASSED_ON if name in os.environ},
                handle_sigint=False,
            )
        except Error as error:
            hint = " Its sandbox needs user namespaces." * ("sandboxing failed" in error.message)
            raise FetchError(f"Chromium did not start.{hint}") from None
        return cls(browser, _child_with_argument(mark))

    async def new_profile(self) -> BrowserContext:
        """Cookies and storage of its own, kept in memory."""
        return await self.browser.new_context(
            user_agent=user_agent(),
            viewport={"width": 1280, "height": 1600},
            accept_downloads=False,
            service_workers="block",
        )

    def enforce_memory_limit(self) -> bool:
        """Kills the largest process, which is the greedy page's. Returns whether it had to."""
        sizes = {}
        for process in self._processes():
            with suppress(psutil.Error):
                memory = process.memory_info()
                sizes[process] = memory.rss - getattr(memory, "shared", 0)
        if sum(sizes.values()) <= MEMORY_LIMIT_MB * MEGABYTE:
            return False
        with suppress(psutil.Error):
            max(sizes, key=sizes.__getitem__).kill()
        return True

    async def close(self) -> None:
        """Asks first, so that it removes its temporary files."""
        processes = self._processes()
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self.browser.close(), SECONDS_TO_QUIT)
        for process in processes:
            with suppress(psutil.Error):
                process.kill()

    def _processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._process:
                return [self._process, *self._process.children(recursive=True)]
        return []


def _child_with_argument(argument: str) -> psutil.Process | None:
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if argument in " ".join(child.cmdline()):
                return child
    return None
