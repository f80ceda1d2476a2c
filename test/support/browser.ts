// A real Chromium for tests: the one that is named, one that is installed, or else Playwright's own.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe",
];
const INSTALL_TIME = 100_000;

function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command)));
  return [chromium.executablePath(), ...onPath, ...USUAL_PLACES].find((path) => existsSync(path));
}

function installChromium(): string {
  const playwright = dirname(createRequire(import.meta.url).resolve("playwright-core/package.json"));
  try {
    execFileSync(process.execPath, [join(playwright, "cli.js"), "install", "--no-shell", "chromium"], {
      timeout: INSTALL_TIME,
    });
    return chromium.executablePath();
  } catch (cause) {
    throw new Error(
      "These tests need Chromium, and Playwright could not download it. Run `npx playwright-core install --with-deps " +
        "chromium` or `apt-get install chromium`, or set CHROMIUM_PATH to the program of Chrome, Chromium or Edge.",
      { cause },
    );
  }
}

/** Long enough that a busy machine never reaches a time-out that the test did not ask for. */
export const PATIENCE = 60_000;

/** Has the page, and the script tag on it, wait out a busy machine. */
export async function bePatient(page: Page): Promise<void> {
  page.setDefaultTimeout(PATIENCE);
  await page.addInitScript((timeout) => {
    const lengthen = () => document.querySelector('script[src$="slotwise.js"]')?.setAttribute("data-timeout", timeout);
    new MutationObserver(lengthen).observe(document, { childList: true, subtree: true });
  }, String(PATIENCE));
}

const FLAGS = [
  // Each window would load the address bar's popups, in processes that cost more than most tests do. This replaces
  // Playwright's own list, so it names again the two that change how pages load.
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,HttpsUpgrades",
  // Neither a page nor the browser itself reaches past this machine.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  "--no-proxy-server",
];

export function launchBrowser(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM_PATH || findChromium() || installChromium();
  return chromium.launch({ executablePath, args: FLAGS });
}
