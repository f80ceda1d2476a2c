// A month of a shop in fast time: shoppers through the SDK, a marketer at the console, and the shop's books to check by.
// Set SHOPPERS for more than two a day, and SEED for another month.
import { join } from "node:path";
import Papa from "papaparse";
import { expect, onTestFinished, test } from "vitest";
import { runCatalogUpkeep } from "../../../functions/catalog/upkeep.ts";
import { runLearner } from "../../../functions/learning/learner.ts";
import { createRandom } from "../../../shared/math/random.ts";
import { DAY, HOUR } from "../../../shared/time.ts";
import { createClient } from "../../../web/sdk/client.ts";
import { launchBrowser, PATIENCE } from "../../support/browser.ts";
import { slotwise as command, scratchFolder } from "../../support/command.ts";
import { ADMIN_KEY, type Slotwise, sampleTemplate, startSlotwise } from "../../support/slotwise.ts";
import { openBooks, sum } from "./books.ts";
import { openConsole } from "./marketer.ts";

const SHOPPERS = Number(process.env.SHOPPERS ?? 2);
const GOALS = {
  hero: { event: "purchase", type: "conversion", windowMinutes: 60 * 60 },
  basket: { event: "add_to_cart", type: "conversion", windowMinutes: 36 * 60 },
} as const;
const STORIES = ["sport", "art"].map((topic) => ({ id: topic, features: { topic } }));
const vases = (...ids: number[]) => ids.map((id) => ({ id: `vase-${id}`, embedding: [Math.cos(id), Math.sin(id)] }));

async function startInstallation() {
  const slotwise = await startSlotwise();
  onTestFinished(slotwise.close);
  const onError = (error) => expect.soft(error).toBeUndefined();
  return { ...slotwise, sdk: createClient({ url: slotwise.url, serverKey: ADMIN_KEY, timeout: PATIENCE, onError }) };
}

async function copyByBackup(from: Slotwise, to: Slotwise) {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  for (const [verb, { database, table }] of [["backup", from] as const, ["restore", to] as const]) {
    const done = await command(verb, join(folder.path, "all"), "--endpoint", database.endpoint, "--table", table);
    expect(done).toMatchObject({ code: 0 });
  }
}

test("after a month of edits, refunds, resends and a restore, the reports and the audits match the books", async () => {
  let [shop, browser] = await Promise.all([startInstallation(), launchBrowser()]);
  onTestFinished(() => browser.close());
  const random = createRandom(Number(process.env.SEED ?? 1));
  const now = () => shop.services.store.clock.now();
  const books = { hero: openBooks(GOALS.hero), basket: openBooks(GOALS.basket) };
  const rankings: boolean[] = [];
  let searches = 0;

  const context = [{ id: "device", type: "category", values: ["phone", "desktop"] }];
  await shop.put(sampleTemplate({ id: "hero", goal: GOALS.hero, context, holdout: 0.3, watch: ["refund"] }));
  await shop.put(sampleTemplate({ id: "basket", goal: GOALS.basket, holdout: 0.3, status: "draft" }));
  await shop.admin("PUT", "rankers/news", { goal: { event: "read", type: "conversion" } });
  await shop.admin("PUT", "catalogs/vases", { items: vases(1, 2, 3) });
  let { page, press, field, group, see, confirm, download } = await openConsole(browser, shop.url);
  const open = (path: string) => page.goto(`${shop.url}/console/#${path}`);

  /** What the shop's server does on later days, and the events that Slotwise has accepted from it. */
  const backlog = Array.from({ length: 60 }, (): (() => Promise<unknown>)[] => []);
  const accepted: Parameters<typeof shop.sdk.track>[] = [];

  async function report(person: string, event: { name: string; at: number; value: number }, details: object) {
    const isCredited = Object.values(books)
      .map((each) => each.sent(person, event))
      .includes(true);
    const receipt = await shop.sdk.track(event.name, { value: event.value || undefined, ...details });
    if (isCredited) expect(receipt).toEqual({ accepted: true });
    if (isCredited) accepted.push([event.name, { value: event.value || undefined, ...details }]);
    return isCredited;
  }

  /** An order's webhook comes up to a day late. Some orders are refunded twice over, in parts that exceed them. */
  function order(day: number, person: string, ids: object) {
    const [id, lateness, isReturned] = [`${person}-${random.below(1e9)}`, random.below(2), random.uniform() < 0.4];
    const purchase = { name: "purchase", at: now() + HOUR, value: 20 + random.below(60) };
    const part = Math.round(0.6 * purchase.value);
    const refund = (number: number) => async () => {
      purchase.value = Math.max(0, purchase.value - part);
      const details = { id: `${id}/${number}`, order: id, value: part };
      expect(await shop.sdk.track("refund", details)).toEqual({ accepted: true });
      accepted.push(["refund", details]);
    };
    backlog[day + lateness].push(async () => {
      if ((await report(person, purchase, { ...ids, id, at: purchase.at })) && isReturned)
        for (const number of [1, 2]) backlog[day + 4 * number].push(refund(number));
    });
  }

  async function visit(day: number, serial: number) {
    const [person, device, luck] = [`shopper-${serial}`, serial % 2 ? "phone" : "desktop", random.uniform()];
    const userId = serial % 3 === 0 && day > 5 ? `user-${serial}` : undefined;
    const soldOut = day % 7 === 1 ? [{ title: "plain" }] : [];
    const visitor = { visitorId: person, userId, context: { device }, exclude: soldOut };
    const at = now();
    const [hero, basket] = await Promise.all(["hero", "basket"].map((id) => shop.sdk.decide(id, visitor)));
    books.hero.decided(person, at, hero);
    books.basket.decided(person, at, basket);
    const appeal = hero.layout.title === "plain" ? 0.3 : 0.5;
    if (luck < 0.6)
      await report(person, { name: "add_to_cart", at: now(), value: 0 }, { visitorId: person, id: `${day}` });
    for (const share of [1, 0.4])
      if (luck < share * appeal) order(day, person, userId ? { userId } : { visitorId: person });
  }

  async function browse(day: number) {
    const { action, decisionId } = await shop.sdk.rank("news", STORIES);
    if (rankings.push(action === "art") && action === "art") await shop.sdk.track("read", { decisionId });
    const search = shop.sdk.search("vases");
    const items = (await search.next()).map(({ id }) => id);
    expect(items.sort()).toEqual((day < 9 ? vases(1, 2, 3) : vases(2, 3, 4)).map(({ id }) => id));
    await search.track("purchase", items[0], 10);
    searches++;
  }

  async function change(id: string, verb: string) {
    await open(`/templates/${id}/history`);
    await press(`${verb}…`);
    await confirm(verb);
  }

  async function edit(id: string, work: () => Promise<unknown>) {
    await open(`/templates/${id}/edit`);
    await work();
    await press("Review and save");
    await confirm("Save changes");
  }

  const agenda: Record<number, () => Promise<unknown>> = {
    async 2() {
      const { token } = await shop.admin("POST", "templates/basket/taste/link");
      const vote = async (vote?: object) => (await shop.request("POST", "/v1/taste", { token, vote })).body.pair;
      for (let votes = 0, pair = await vote(); votes < 3; votes++) pair = await vote({ pair: pair.id, preferred: 0 });
      await open("/templates/basket/taste");
      await press("Use these votes as a head start");
      await see("This template has a head start");
      await change("basket", "Launch");
    },
    6: () =>
      edit("hero", async () => {
        await press("Remove this variant", group("Slot 2", "Variant 3"));
        await field("Text", group("Slot 2", "Variant 2")).fill("Quite new");
      }),
    9: () => shop.admin("PATCH", "catalogs/vases/items", { items: vases(4), remove: ["vase-1"] }),
    11: () => change("hero", "Pause"),
    12: () => change("hero", "Resume"),
    async 16() {
      await edit("basket", async () => {
        await page.getByRole("radio", { name: "More revenue" }).check();
        await field("Event").fill("purchase");
      });
      books.basket.changeGoal({ ...GOALS.basket, event: "purchase", type: "value" });
    },
    async 21() {
      const restored = await startInstallation();
      await copyByBackup(shop, restored);
      restored.travel(now() - Date.now());
      shop = restored;
      ({ page, press, field, group, see, confirm, download } = await openConsole(browser, shop.url));
      const receipts = await Promise.all(accepted.map((event) => shop.sdk.track(...event)));
      expect(receipts.filter(({ accepted }) => !accepted)).toEqual([]);
    },
    async 25() {
      await open("/templates/hero/history");
      await press("Ship…");
      await page.getByRole("checkbox", { name: "Keep the 30% holdout" }).check();
      await confirm("Ship");
    },
  };

  for (let day = 0; day < 30; day++) {
    await agenda[day]?.();
    // Each day's shoppers come from a circle that moves on, so many are back within a few days.
    const circle = new Set(Array.from({ length: SHOPPERS }, () => (day * SHOPPERS) / 2 + random.below(2 * SHOPPERS)));
    for (const serial of circle) await visit(day, serial);
    if (day % 6 === 5) await browse(day);
    shop.travel(2 * HOUR);
    for (const work of backlog[day]) await work();
    shop.travel(DAY - 2 * HOUR);
    if (day % 10 === 9) await Promise.all([runLearner(shop.services, HOUR), runCatalogUpkeep(shop.services)]);
  }

  const byId = (one, other) => one.decision_id.localeCompare(other.decision_id);
  for (const [id, { audit, report }] of Object.entries(books)) {
    const expected = report();
    expect.soft(await shop.learn(id), id).toMatchObject(expected);
    await open(`/templates/${id}/report`);
    await page.getByRole("heading", { name: id, level: 1 }).waitFor();
    await see(`${expected.totals.conversions.toLocaleString("en")} conversions, worth`);
    const csv = await download("Download the audit (CSV)");
    const rows = Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
    expect(rows.sort(byId), id).toMatchObject(audit().sort(byId));
  }
  await shop.admin("POST", "rankers/news/learn");
  expect((await shop.admin("GET", "rankers/news/report")).totals).toMatchObject({
    decisions: rankings.length,
    conversions: sum(rankings.map(Number)),
  });
  expect((await shop.admin("GET", "catalogs/vases/report")).totals.purchases).toBe(searches);
});
