import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createShop } from "../../../cli/demo/shop.ts";
import { createTraffic } from "../../../cli/demo/traffic.ts";
import { createGateway } from "../../../cli/local/gateway.ts";
import { listen } from "../../../cli/local/listen.ts";
import { createRouter } from "../../../cli/local/server.ts";
import { createRandom } from "../../../shared/math/random.ts";
import { bePatient, launchBrowser, PATIENCE } from "../../support/browser.ts";
import { createLatch, startSite } from "../../support/site.ts";
import { type Slotwise, sampleTemplate, startSlotwise } from "../../support/slotwise.ts";
import { MARKUP, openConsole } from "./marketer.ts";

let browser: Browser;
let slotwise: Slotwise;

beforeAll(async () => {
  [browser, slotwise] = await Promise.all([launchBrowser(), startSlotwise()]);
});
afterAll(() => Promise.all([browser.close(), slotwise.close()]));

const read = (id: string) => slotwise.admin("GET", `templates/${id}`);

async function shopper() {
  const context = await browser.newContext({ userAgent: "Mozilla/5.0 (X11; Linux x86_64) Chrome/140.0 Safari/537.36" });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await bePatient(page);
  return page;
}

test("a marketer creates a template, launches it, sees a purchase from the shop in the report and ships a layout", async () => {
  const { page, press, follow, field, group, see, confirm, inspect } = await openConsole(browser, slotwise.url);
  await see("Start with one part of one page");
  expect(page.url()).toBe(`${slotwise.url}/console/#/templates`);
  await inspect("templates-empty");

  await follow("New template");
  await field("Template name").fill("Spring sale");
  await field("Text", group("Slot 1", "Variant 1")).fill("Welcome");
  await field("Text", group("Slot 1", "Variant 2")).fill("Free shipping");
  await see("Free shipping", page.getByRole("region", { name: "Preview" }));
  await inspect("template-new");
  await press("Save draft");

  // This site is made of the very snippets that the console offers.
  await see("A draft changes nothing");
  const [head, slots, goal] = await page.locator("pre").allTextContents();
  const site = await startSite({
    "/": `<!doctype html><head>${head.replace(" 1s", ` ${PATIENCE}ms`)}</head><body>${slots}${goal}</body>`,
  });
  onTestFinished(() => site.close());
  await field("headline").selectOption("Free shipping");
  await field("Page address").fill(`${site.url}/`);
  await press("Make a preview link");
  const colleague = await shopper();
  await colleague.goto(await page.getByRole("link", { name: "Open the preview" }).getAttribute("href"));
  await colleague.getByText("Free shipping").waitFor();
  await inspect("install");

  await press("Launch…");
  await see(/^\d+ days$/);
  await see("In “button”, two variants have the same content");
  await inspect("launch");
  await confirm("Launch");
  await see("No visitors yet");
  await inspect("report-empty");

  const buyer = await shopper();
  const router = createRouter(slotwise.services, createShop(createTraffic({ rush: 0, limit: 0 }, 1)));
  const shop = await listen(createGateway(router), 0);
  onTestFinished(() => shop.close());
  await buyer.goto(`${shop.url}/shop/?template=spring-sale`);
  await buyer.locator("#decision:not(:empty)").waitFor();
  await buyer.getByRole("button", { name: "Buy now" }).click();
  await buyer.getByText("The layout that you saw gets the credit").waitFor();
  await press("Learn now");
  await see("1 conversion, worth 64.00");
  expect((await slotwise.learn("spring-sale")).totals).toMatchObject({ decisions: 1, conversions: 1 });
  await inspect("report-early");

  await press("Ship…");
  await field("headline").selectOption("Free shipping");
  await see("not proven better than the default");
  await inspect("ship");
  await confirm("Ship");
  await see("Shipped headline “Free shipping”");

  expect((await slotwise.decide("spring-sale")).content.headline).toEqual({ text: "Free shipping" });

  await follow("History");
  await see("Went live");
  await inspect("history");
});

test("a full report shows markup as text, answers what if, gives its audit, and ships by audience", async () => {
  const template = sampleTemplate({
    name: MARKUP,
    slots: [
      { id: MARKUP, variants: [{ id: "plain" }, { id: MARKUP, content: { text: MARKUP } }] },
      { id: "image", variants: [{ id: "team" }, { id: "calm" }] },
    ],
    context: [{ id: "device", type: "category", values: ["phone", MARKUP] }],
    watch: [MARKUP],
    holdout: 0.5,
  });
  await slotwise.put(template);
  const random = createRandom(1);
  for (let round = 0; round < 4; round++) {
    const requests = Array.from({ length: 20 }, (_, index) => ({
      templateId: template.id,
      context: { device: index % 2 ? "phone" : MARKUP },
    }));
    for (let batch = 0; batch < 7; batch++) {
      const { results } = (await slotwise.request("POST", "/v1/decide/batch", { requests })).body;
      const buyers = results.filter(({ layout }) => random.uniform() < (layout[MARKUP] === "plain" ? 0.15 : 0.9));
      await slotwise.track(...buyers.map(({ decisionId }) => ({ name: "purchase", decisionId, value: 10 })));
    }
    slotwise.travel(24 * 3_600_000);
    await slotwise.learn(template.id);
  }

  const { page, press, follow, see, confirm, download, inspect } = await openConsole(browser, slotwise.url);
  await see("Proven better");
  await inspect("templates");
  await follow(MARKUP);
  await see("Slotwise beats your default");
  await press("Work it out");
  await see("Had everyone seen it");
  await page.getByRole("application", { name: "Lift over time" }).waitFor();
  const best = page.getByRole("list", { name: `Variants of ${MARKUP}` }).locator("li.info:first-child");
  expect(await best.textContent()).toContain(`${MARKUP}+`);
  expect(
    await page
      .getByRole("table", { name: `Pairs of ${MARKUP} and image` })
      .locator(".tile")
      .count(),
  ).toBe(4);
  await inspect("report");
  expect((await download("Download the audit (CSV)")).trim().split("\n")).toHaveLength(1 + 560);

  await press("Ship…");
  await page.getByRole("radio", { name: "A layout for each audience" }).check();
  await page.getByRole("checkbox", { name: "Keep the 50% holdout" }).check();
  await inspect("ship-audiences");
  await confirm("Ship");
  expect((await read(template.id)).shipped).toMatchObject({
    keepHoldout: true,
    audiences: ["phone", MARKUP].map((value) => ({ audience: { device: [value] }, layout: { [MARKUP]: MARKUP } })),
  });
  await follow("Edit");
  await see("All changes are saved");
  await inspect("editor");
});

test("errors stand beside their fields, and edits outlive a reload", async () => {
  const { page, press, field, group, see, inspect } = await openConsole(browser, slotwise.url, "/templates/+");
  await field("Template name").fill("Mixed goal");
  await page.getByRole("radio", { name: "A mix of events" }).check();
  await see("“add_to_cart” scores 0.2");
  await field("Formula").fill("purchase +");
  await page.locator("[aria-invalid=true]").and(field("Formula")).waitFor();
  await field("Formula").fill("purchase - 2 * refund");
  for (const name of ["More revenue", "A mix of events"]) await page.getByRole("radio", { name }).check();
  const second = field("Name", group("Slot 1", "Variant 2"));
  await second.fill("original");
  await see('"original" is a duplicate', group("Slot 1", "Variant 2"));
  await press("Save draft");
  expect(await second.evaluate((input) => input === document.activeElement)).toBe(true);
  await inspect("editor-errors");

  await page.reload();
  await second.fill("bold");
  await press("Add a rule");
  await field("headline", group("Rule 1")).selectOption("bold");
  await field("button", group("Rule 1")).selectOption("variant-2");
  await press("Edit this rule");
  await see("headline bold", group("Rule 1"));
  await inspect("editor-rule");
  await second.press("Enter");
  await see('track("purchase"');
  expect(await read("mixed-goal")).toMatchObject({
    goal: { type: "formula", formula: "purchase - 2 * refund" },
    exclude: [{ headline: "bold", button: "variant-2" }],
  });
});

test("what is typed during a slow save is kept, and neither closing the tab nor signing out loses it unasked", async () => {
  const { id } = await slotwise.put(sampleTemplate({ status: "draft" }));
  const { page, press, follow, field, see } = await openConsole(browser, slotwise.url, `/templates/${id}/edit`);
  await field("Template name").fill("Saved");
  const saving = createLatch();
  await page.route(`**/templates/${id}`, (route) => saving.opened.then(() => route.continue()));
  await press("Save draft");
  await field("Template name").fill("Typed meanwhile");
  saving.open();
  await page.getByRole("heading", { name: "Saved" }).waitFor();
  expect(await field("Template name").inputValue()).toBe("Typed meanwhile");

  await follow("History");
  await see("Renamed to “Saved”");
  const asked: string[] = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()));
  await page.reload();
  await press("Sign out");
  await field("Admin key").waitFor();
  expect(asked).toEqual(["beforeunload", "confirm"]);
});

test("new content in a launched variant is asked about, and another's change is never overwritten", async () => {
  const template = sampleTemplate();
  await slotwise.put(template);
  const { page, press, field, group, see, confirm, inspect } = await openConsole(
    browser,
    slotwise.url,
    `/templates/${template.id}/edit`,
  );
  await field("Text", group("Slot 1", "Variant 1")).fill("Corrected");
  await slotwise.put({ ...template, name: "Renamed by a colleague" });
  async function reviewAsCorrection() {
    await press("Review and save");
    await see("the lift is measured again from zero");
    await page.getByRole("radio", { name: "Only a correction" }).check();
  }

  await reviewAsCorrection();
  await inspect("review");
  await confirm("Save changes");
  await see("Renamed to “Renamed by a colleague”");
  await inspect("conflict");
  expect((await read(template.id)).slots).toEqual(template.slots);
  await confirm("Back to the editor");

  await reviewAsCorrection();
  await confirm("Save changes");
  const { name, slots } = await read(template.id);
  expect([name, slots[0].variants[0].content.text]).toEqual(["Renamed by a colleague", "Corrected"]);
  expect((await slotwise.learn(template.id)).measurement.number).toBe(0);
});

test("an exported template imports as a draft, a bad file is explained, and an old version can be restored", async () => {
  const template = sampleTemplate({ status: "draft", exclude: [{ title: "urgent", image: "calm" }] });
  const original = await slotwise.put(template);
  await slotwise.put({ ...template, holdout: 0.3 });
  const { page, press, follow, see, confirm, download } = await openConsole(
    browser,
    slotwise.url,
    `/templates/${template.id}/history`,
  );
  await press("Restore version 1");
  await press("Save draft");
  await see("All changes are saved");
  const exported = await download("Export as JSON");
  expect(JSON.parse(exported)).toEqual(original);
  await press("Delete");
  await confirm("Delete");

  await follow("Templates");
  const pick = (text: string, encoding?: BufferEncoding) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name: "saved.json", mimeType: "application/json", buffer: Buffer.from(text, encoding) });
  await pick(exported.replace('"calm"', '"team"'));
  await see('slots[1].variants[1].id: "team" is a duplicate');
  await pick(`\uFEFF${exported.replaceAll("\n", "\r\n")}`, "utf16le");
  await press("Save draft");
  await see("A draft changes nothing");
  expect(await read(template.id)).toEqual(original);
});

test("a template is paused by keyboard alone, and the focus returns to its button", async () => {
  const template = await slotwise.put(sampleTemplate());
  const { page, button, see } = await openConsole(browser, slotwise.url, `/templates/${template.id}/history`);
  await see("Created");
  async function reach(name: string) {
    const isFocused = () => button(name).evaluate((each) => each === document.activeElement);
    for (let tabs = 0; tabs < 15 && !(await isFocused()); tabs++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  }
  await reach("Pause…");
  await reach("Pause");
  await page.locator(":focus").getByText("Resume…").waitFor();
  expect((await read(template.id)).status).toBe("paused");
});
