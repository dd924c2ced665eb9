"""The system's own Firefox, driven over WebDriver BiDi.

It takes Playwright 1.64: later ones begin with a command that Firefox 157 does not yet know.
"""

from playwright.async_api import Locator

from tests.tools import require

PREFERENCES = {
    "ui.prefersReducedMotion": 1,  # the driver cannot ask for it
    # It is to reach nothing but the stack.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
}


async def launch(playwright):
    Locator.tap = Locator.click  # Firefox makes no click of the driver's touch
    return await playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=require("firefox-esr", "firefox"),
        firefox_user_prefs=PREFERENCES,
    )
