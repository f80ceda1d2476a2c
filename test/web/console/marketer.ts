// A marketer at the built console, in Chromium. With SCREENSHOTS set to a folder, each inspected screen is saved there.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import axe from "axe-core";
import type { Browser, BrowserContext, Locator } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { PATIENCE } from "../../support/browser.ts";
import { ADMIN_KEY } from "../../support/slotwise.ts";

const DESKTOP = { width: 1360, height: 860 };
const PHONE = { width: 390, height: 800 };

/** It would load a picture and run a handler, were it ever taken for markup. */
export const MARKUP = '<img src="x" onerror="document.title=1"><b>bold</b>';

/** Tests share the cache of compiled scripts. Credentials and drafts belong to a tab, so they share none of those. */
const contexts = new WeakMap<Browser, BrowserContext>();

/** Opens `address`. The test fails if the page throws, or trips the Content-Security-Policy. */
export async function openPage(browser: Browser, address: string) {
  const context = contexts.get(browser) ?? (await browser.newContext({ viewport: DESKTOP, reducedMotion: "reduce" }));
  contexts.set(browser, context);
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => reportError(new Error(event.violatedDirective))),
  );
  page.on("dialog", (dialog) => dialog.accept());
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(address);

  /** An open dialog makes the rest of the page inert. */
  const front = () => page.locator("dialog[open], body:not(:has(dialog[open]))");
  const button = (name: string, within: Locator = front()) => within.getByRole("button", { name, exact: true });
  const field = (label: string, within: Locator = front()) => within.getByLabel(label, { exact: true });
  const see = (text: string | RegExp, within: Locator = front()) => within.getByText(text).first().waitFor();
  const shoot = (name: string, fullPage: boolean) =>
    process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage });

  return {
    page,
    button,
    field,
    see,
    press: (name: string, within?: Locator) => button(name, within).click(),
    follow: (name: string) => page.getByRole("link", { name, exact: true }).first().click(),
    group: (...names: string[]) =>
      names.reduce((within, name) => within.getByRole("group", { name, exact: true }), front()),
    /** Presses a dialog's button, and waits until that dialog has gone. */
    async confirm(name: string) {
      const pressed = await button(name).elementHandle();
      await pressed.click();
      await pressed.waitForElementState("hidden");
    },
    async download(name: string) {
      const [file] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
      return readFile(await file.path(), "utf8");
    },
    /** axe finds nothing, users' markup has made no element, and the screen fits a phone. */
    async inspect(name: string) {
      // A busy button is dimmed, which axe would take for poor contrast.
      await page.locator(".spinner, [aria-busy=true]").first().waitFor({ state: "detached" });
      const isPage = (await page.locator("dialog").count()) === 0;
      await shoot(name, isPage);
      if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
      const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
      expect(violations.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.locator("b, [onerror]").count()).toBe(0);
      await page.setViewportSize(PHONE);
      await expect
        .poll(() => page.evaluate("document.documentElement.scrollWidth"), { message: name, timeout: PATIENCE })
        .toBe(PHONE.width);
      await shoot(`${name}-phone`, isPage);
      await page.setViewportSize(DESKTOP);
    },
  };
}

export function openConsole(browser: Browser, url: string, path = "/") {
  return openPage(browser, `${url}/console/#${new URLSearchParams({ key: ADMIN_KEY, to: path })}`);
}
