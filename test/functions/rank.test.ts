import { afterAll, expect, test } from "vitest";
import { createRanker } from "../../library/index.ts";
import { sampleTemplate, startSlotwise } from "../support/slotwise.ts";

const slotwise = await startSlotwise();
afterAll(() => slotwise.close());

const goal = { event: "click", type: "conversion", windowMinutes: 10 };
/** The ids change with every call, so only the topic can be learned. */
const articles = (call) => ["sport", "food", "art"].map((topic) => ({ id: `${topic}-${call}`, features: { topic } }));
const rank = (rankerId, more) => slotwise.request("POST", "/v1/rank", { rankerId, ...more });

test("over HTTP, a ranker learns from events by decision and by visitor", async () => {
  await slotwise.admin("PUT", "rankers/news", { goal });
  let clicks = 0;
  for (let call = 0; call < 90; call++) {
    const visitorId = call % 2 ? `reader-${call}` : undefined;
    const { action, decisionId, propensity } = (await rank("news", { actions: articles(call), visitorId })).body;
    expect(propensity).toBeCloseTo(1 / 3);
    if (action.startsWith("food"))
      clicks += (await slotwise.track({ name: "click", ...(visitorId ? { visitorId } : { decisionId }) })).accepted;
  }
  await slotwise.admin("POST", "rankers/news/learn");
  expect((await slotwise.admin("GET", "rankers/news/report")).totals).toMatchObject({
    decisions: 90,
    conversions: clicks,
  });
  const next = await Promise.all(Array.from({ length: 20 }, () => rank("news", { actions: articles("new") })));
  expect(next.filter(({ body }) => body.action === "food-new").length).toBeGreaterThan(14);
  expect(next.find(({ body }) => body.action === "food-new").body.propensity).toBeGreaterThan(2 / 3);
});

test("a ranker and a template cannot be taken for each other", async () => {
  const { id } = await slotwise.put(sampleTemplate());
  await slotwise.admin("PUT", "rankers/offers", { goal });
  expect((await rank(id, { actions: articles(0) })).status).toBe(404);
  expect((await slotwise.request("POST", "/v1/decide", { templateId: "offers" })).status).toBe(404);
  expect((await slotwise.request("PUT", `/v1/admin/rankers/${id}`, { goal }, slotwise.withKey)).status).toBe(409);
  expect((await slotwise.admin("GET", "templates")).templates).toHaveLength(1);
});

test("a request that would outgrow an item is refused by name, and not taken for an outage", async () => {
  await slotwise.admin("PUT", "rankers/wide", { goal });
  const rankWithNames = (length: number) =>
    rank("wide", {
      actions: Array.from({ length: 500 }, (_, index) => ({
        id: String(index).padEnd(length, "é"),
        features: { embedding: Array(64).fill(0.1) },
      })),
    });
  expect((await rankWithNames(100)).status).toBe(200);
  expect(await rankWithNames(115)).toMatchObject({ status: 400, body: { detail: expect.stringContaining("396 KB") } });
});

test("in the library, a ranker learns, and goes on from a snapshot", async () => {
  const first = createRanker({ id: "news", goal }, { seed: 1 });
  for (let call = 0; call < 300; call++) {
    const { id, action } = first.rank({ actions: articles(call) });
    if (action.startsWith("food")) first.reward(id);
  }
  await first.learn();
  const second = createRanker({ id: "news", goal }, { seed: 2, state: first.snapshot() });
  expect(second.report()).toEqual(first.report());
  expect(second.rank({ actions: articles("new") }).action).toBe("food-new");
  expect(() => second.rank({ actions: [] })).toThrow("actions: List at least one action.");
});
