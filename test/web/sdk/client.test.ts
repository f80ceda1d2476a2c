import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { transformSync } from "esbuild";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { type ClientOptions, createClient } from "../../../web/sdk/client.ts";
import { batched } from "../../../web/sdk/transport.ts";
import { createLatch, createRelay, type Interference, startSite } from "../../support/site.ts";
import { ADMIN_KEY, type Slotwise, sampleTemplate, startSlotwise } from "../../support/slotwise.ts";

let slotwise: Slotwise;
beforeAll(async () => {
  slotwise = await startSlotwise();
});
afterAll(() => slotwise.close());

async function setUp(options: Partial<ClientOptions> = {}, template = {}, interfere?: Interference) {
  const { id } = await slotwise.put(sampleTemplate(template));
  const relay = createRelay(slotwise.url, interfere);
  const site = await startSite({ "/s/*": relay.handle });
  onTestFinished(site.close);
  const onError = vi.fn();
  const client = createClient({ url: `${site.url}/s/`, timeout: 30_000, onError, ...options });
  return { id, relay, client, onError, totals: async () => (await slotwise.learn(id)).totals };
}

const fallback = { layout: { title: "plain" }, content: { title: { text: "Ours" } } };

describe("deciding on a server", () => {
  test("counts a decision by the time it is returned, and tells the site's analytics", async () => {
    const onExposure = vi.fn();
    const { id, client, totals } = await setUp({ onExposure });
    const decision = await client.decide(id, { visitorId: "a" });
    expect(decision.content.title).toEqual({ text: `Text of ${decision.layout.title}` });
    expect(onExposure.mock.calls).toEqual([[decision]]);
    expect(await totals()).toMatchObject({ decisions: 1 });
  });

  test("keeps the visitors of one client apart", async () => {
    const { id, client, totals } = await setUp();
    const visitors = [{ visitorId: "b" }, { userId: "c" }, {}, {}];
    const decisions = await Promise.all(visitors.map((visitor) => client.decide(id, visitor)));
    await Promise.all(decisions.map(({ decisionId }) => client.track("purchase", { decisionId })));
    expect(await totals()).toMatchObject({ decisions: 4, conversions: 4 });
  });

  test("asks for several templates in one request, where an unknown one spoils no other", async () => {
    const { id, client, relay, onError } = await setUp({ visitorId: "d" });
    const other = await slotwise.put(sampleTemplate());
    const decisions = await Promise.all([id, "mistyped", other.id].map((each) => client.decide(each, { fallback })));
    expect(decisions.map(({ reason }) => reason)).toEqual([undefined, "unavailable", undefined]);
    expect(relay.decisions()).toHaveLength(1);
    expect(String(onError.mock.calls)).toContain('There is no template "mistyped"');
  });

  test("counts a deferred decision only once it is exposed, in the holdout as outside it", async () => {
    const { id, client, totals } = await setUp({}, { holdout: 0.5 });
    const decisions = await Promise.all(
      Array.from({ length: 40 }, (_, index) => client.decide(id, { visitorId: `e${index}`, defer: true })),
    );
    expect(await totals()).toMatchObject({ decisions: 0 });
    await Promise.all([true, false].map((held) => client.expose(decisions.find(({ holdout }) => holdout === held))));
    expect((await slotwise.learn(id)).goal).toMatchObject({ holdout: { visitors: 1 }, optimized: { visitors: 1 } });
  });

  test("returns the fallback after the time-out, and the late decision never counts", async () => {
    const answer = createLatch();
    const { id, client, relay, totals } = await setUp({ timeout: 200 }, {}, () => answer.opened);
    // On a busy machine, a request may be given up on before it has left.
    while (relay.decisions().length === 0) {
      const decision = await client.decide(id, { visitorId: "f", fallback });
      expect(decision).toMatchObject({ ...fallback, decisionId: null, reason: "unavailable" });
    }
    answer.open();
    await client.track("purchase", { visitorId: "f" });
    expect(await totals()).toMatchObject({ decisions: 0, conversions: 0 });
  });

  test("waits no longer than the time-out for an exposure, which is still stored", async () => {
    const answer = createLatch();
    const { id, client, relay, totals } = await setUp({ timeout: 200 }, {}, () => answer.opened);
    const decision = await slotwise.decide(id, { defer: true });
    expect(await client.expose(decision)).toEqual({ accepted: false, reason: "unavailable" });
    expect(relay.events("$exposure").length).toBeLessThan(4);
    answer.open();
    await client.flush();
    expect(await totals()).toMatchObject({ decisions: 1 });
  });

  test.each(["<html>Sign in to the wifi</html>", "null", "{}", '{"results":["x"]}'])(
    "falls back, and does not throw, when the answer is %s",
    async (answer) => {
      const site = await startSite({ "/v1/*": answer });
      onTestFinished(site.close);
      const client = createClient({ url: site.url, onError() {} });
      expect(await client.decide("hero", { fallback })).toMatchObject(fallback);
      expect(await client.rank("news", [{ id: "first" }])).toMatchObject({ decisionId: null, action: "first" });
      expect(await client.search("shoes").next()).toEqual([]);
    },
  );

  test("gives a thousand requests of a crawler the default, and learns nothing", async () => {
    const { id, client, totals } = await setUp({ userAgent: "Mozilla/5.0 (compatible; bingbot/2.0)" });
    const decisions = await Promise.all(Array.from({ length: 1000 }, () => client.decide(id)));
    const shown = new Set(decisions.map(({ layout, reason }) => `${layout.title} ${layout.image} ${reason}`));
    expect([...shown]).toEqual(["plain team crawler"]);
    expect(await totals()).toMatchObject({ decisions: 0 });
  });

  test.each([
    ["not-eligible", { context: [{ id: "plan", type: "category", values: ["pro"] }], eligible: { plan: ["pro"] } }],
    ["outside-share", { share: 1e-12 }],
    ["not-started", { startsAt: "2999-01-01T00:00:00Z" }],
    ["ended", { endsAt: "2001-01-01T00:00:00Z" }],
  ])("gives the default, uncounted, for the reason %s", async (reason, template) => {
    const { id, client, totals } = await setUp({ visitorId: "g" }, template);
    expect(await client.decide(id)).toMatchObject({ reason, layout: { title: "plain", image: "team" } });
    expect(await totals()).toMatchObject({ decisions: 0 });
  });

  test("sends nothing without consent", async () => {
    const { id, client, relay } = await setUp({ consent: "pending", visitorId: "h" });
    expect(await client.decide(id)).toMatchObject({ reason: "no-consent" });
    expect(await client.track("purchase")).toEqual({ accepted: false, reason: "no-consent" });
    expect([await client.search("shoes").next(), relay.calls]).toEqual([[], []]);
  });

  test("works in a runtime that has only the web's standard globals", async () => {
    const { id } = await slotwise.put(sampleTemplate());
    const { code } = transformSync(readFileSync("dist/sdk/client.js", "utf8"), { globalName: "sdk", format: "iife" });
    const edge = runInNewContext(`${code};sdk`, { fetch, crypto, AbortSignal, setTimeout, clearTimeout });
    const client = edge.createClient({ url: slotwise.url, visitorId: "i", timeout: 30_000 });
    await client.decide(id);
    expect(await client.track("purchase")).toMatchObject({ accepted: true });
  });
});

describe("events", () => {
  test("are stored when a process awaits one and exits", async () => {
    const { id, totals } = await setUp();
    await slotwise.decide(id, { visitorId: "j" });
    const script = `import { createClient } from "slotwise/client";
      await createClient({ url: "${slotwise.url}" }).track("purchase", { visitorId: "j" });
      process.exit();`;
    await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", script]);
    expect(await totals()).toMatchObject({ conversions: 1 });
  });

  test("are retried under one id, so one whose answer was lost counts once", async () => {
    const statuses = [503, 429];
    const interfere: Interference = ({ body }) => body.includes("purchase") && statuses.shift();
    const { id, client, relay, totals } = await setUp({ visitorId: "k" }, {}, interfere);
    await client.decide(id);
    client.track("purchase", { value: 30 });
    await client.flush();
    expect(relay.events("purchase")).toHaveLength(3);
    expect(await totals()).toMatchObject({ conversions: 1, value: 30 });
  });

  test("each get their own receipt, and one that is refused is not sent again", async () => {
    const { id, client, relay } = await setUp({ visitorId: "l" });
    await client.decide(id);
    const [bad, good] = await Promise.all([Number.NaN, 5].map((value) => client.track("purchase", { value })));
    expect([bad.accepted, good.accepted]).toEqual([false, true]);
    expect((await client.track("purchase", { value: -1 })).reason).toContain("Give 0 or more");
    expect(relay.events("purchase")).toHaveLength(3);
  });

  test("can refund an order with a server key, in full only once", async () => {
    const { id, client, totals } = await setUp({ visitorId: "m", serverKey: ADMIN_KEY });
    await client.decide(id);
    await client.track("purchase", { id: 1001, value: 30 });
    await client.track("purchase", { id: "order-2", value: 50 });
    for (let copy = 0; copy < 2; copy++) await client.track("refund", { order: 1001 });
    expect(await totals()).toMatchObject({ value: 50 });
  });
});

test("a search carries its session from page to page, even when two are asked for at once", async () => {
  const items = Array.from({ length: 30 }, (_, index) => ({ id: `${index}`, embedding: [index, index % 3] }));
  await slotwise.admin("PUT", "catalogs/shoes", { items });
  const search = (await setUp()).client.search("shoes");
  const pages = await Promise.all([search.next({ count: 15 }), search.next({ count: 15 })]);
  expect(new Set(pages.flat().map(({ id }) => id)).size).toBe(30);
  expect(await search.track("purchase", pages[0][0].id, 20)).toMatchObject({ accepted: 1 });
});

test("a ranker's choice earns the visitor's event, and one that came late does not count", async () => {
  await slotwise.admin("PUT", "rankers/news", { id: "news", goal: { event: "click", type: "conversion" } });
  const actions = [{ id: "a" }, { id: "b" }];
  const { client } = await setUp({ visitorId: "n" });
  expect(await client.rank("news", actions)).toMatchObject({ decisionId: expect.any(String), propensity: 0.5 });
  await client.track("click");
  const answer = createLatch();
  const late = await setUp({ timeout: 200 }, {}, () => answer.opened);
  expect(await late.client.rank("news", actions)).toMatchObject({ decisionId: null, action: "a" });
  answer.open();
  await vi.waitUntil(() => late.relay.events("$missed").length === 1, 30_000);
  await slotwise.admin("POST", "rankers/news/learn");
  expect((await slotwise.admin("GET", "rankers/news/report")).totals).toMatchObject({ decisions: 1, conversions: 1 });
});

test("calls made together each get their own result, from as few batches as fit", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.integer()), fc.integer({ min: 1, max: 5 }), async (items, size) => {
      const send = vi.fn(async (batch: number[]) => batch.map(String));
      expect(await Promise.all(items.map(batched(size, send)))).toEqual(items.map(String));
      expect(send).toHaveBeenCalledTimes(Math.ceil(items.length / size));
    }),
  );
});
