import { ScanCommand } from "@aws-sdk/client-dynamodb";
import { afterAll, describe, expect, test } from "vitest";
import { DAY, MINUTE } from "../../shared/time.ts";
import { sampleTemplate, startSlotwise } from "../support/slotwise.ts";

const slotwise = await startSlotwise();
afterAll(() => slotwise.close());

const now = () => slotwise.services.store.clock.now();
const totals = async (id) => (await slotwise.learn(id)).totals;

/** A new template with one decision made. */
async function start(goal = {}, request = {}) {
  const { id } = await slotwise.put(
    sampleTemplate({ goal: { event: "purchase", type: "value", windowMinutes: 60, ...goal } }),
  );
  return { id, decisionId: (await slotwise.decide(id, request)).decisionId };
}

test.each(["conversion", "value"])(
  "an event id counts once and two ids make one conversion (%s goal)",
  async (type) => {
    const { id, decisionId } = await start({ type });
    const event = { name: "purchase", id: "a", value: 30, decisionId };
    expect(await slotwise.track(event, event)).toEqual({ accepted: 2, rejected: [] });
    await slotwise.learn(id);
    await slotwise.track(event, { ...event, id: "b", value: 12 });
    expect(await totals(id)).toMatchObject({ decisions: 1, conversions: 1, value: 42 });
  },
);

test("two visitors with the same layout and the same event make two conversions", async () => {
  const { id } = await slotwise.put(sampleTemplate({ slots: [{ id: "title", variants: [{ id: "only" }] }] }));
  for (const visitorId of ["one", "two"]) {
    await slotwise.decide(id, { visitorId });
    await slotwise.track({ name: "purchase", id: "same", visitorId });
  }
  expect((await totals(id)).conversions).toBe(2);
});

test("an event by visitor credits each template, and only once if resent after a newer decision", async () => {
  const templates = [await start({}, { visitorId: "both" }), await start({}, { visitorId: "both" })];
  const event = { name: "purchase", id: "o1", value: 5, visitorId: "both" };
  await slotwise.track(event);
  slotwise.travel(61 * MINUTE);
  await slotwise.decide(templates[0].id, { visitorId: "both" });
  await slotwise.track(event);
  for (const { id } of templates) expect(await totals(id)).toMatchObject({ conversions: 1, value: 5 });
});

test("bad values are rejected by name, and the rest of the batch counts", async () => {
  const { id, decisionId } = await start();
  const events = ["7", "1e999", '"NaN"', "null", "-1", "8"].map(
    (value, index) => `{"name":"purchase","id":"e${index}","decisionId":"${decisionId}","value":${value}}`,
  );
  const { status, body } = await slotwise.request("POST", "/v1/events", `{"events":[${events}]}`);
  expect(status).toBe(200);
  expect(body).toMatchObject({
    accepted: 2,
    rejected: [1, 2, 3, 4].map((index) => ({ index, id: `e${index}`, field: "value" })),
  });
  expect((await totals(id)).value).toBe(15);
});

test("a forged decision id is a problem that names the field", async () => {
  const { decisionId } = await start();
  for (const forged of ["made-up", decisionId.replace("~1~", "~2~"), `${decisionId}A`]) {
    const { status, body } = await slotwise.request("POST", "/v1/events", {
      events: [{ name: "purchase", decisionId: forged }],
    });
    expect(status).toBe(400);
    expect(body).toMatchObject({ accepted: 0, errors: [{ field: "events[0].decisionId" }] });
  }
});

test("an event with no decision to credit is rejected, and is no error", async () => {
  const { decisionId } = await start();
  slotwise.travel(61 * MINUTE);
  const { rejected } = await slotwise.track(
    { name: "purchase", decisionId },
    { name: "purchase", visitorId: "stranger" },
  );
  expect(rejected).toMatchObject([
    { reason: expect.stringContaining("window") },
    { reason: expect.stringContaining("no open decision") },
  ]);
});

test("an event that is sent again is a success even once its window has closed", async () => {
  const { id, decisionId } = await start({ type: "conversion" }, { visitorId: "resender" });
  const events = [{ decisionId }, { visitorId: "resender" }].map((whose) => ({ name: "purchase", id: "a", ...whose }));
  await slotwise.track(...events);
  slotwise.travel(61 * MINUTE);
  const late = events.map((event) => ({ ...event, id: "b" }));
  expect(await slotwise.track(...events, ...late)).toMatchObject({
    accepted: 2,
    rejected: [{ index: 2 }, { index: 3 }],
  });
  expect((await totals(id)).conversions).toBe(1);
});

test("a visitor whose first decision is overridden still counts in the lift with what they buy", async () => {
  const { id } = await slotwise.put(sampleTemplate());
  const { layout } = await slotwise.decide(id, { visitorId: "overridden" });
  await slotwise.learn(id);
  await slotwise.decide(id, { visitorId: "overridden", exclude: [layout] });
  await slotwise.track({ name: "purchase", visitorId: "overridden" });
  expect(await slotwise.learn(id)).toMatchObject({
    totals: { decisions: 2, conversions: 1 },
    goal: { optimized: { visitors: 1, conversions: 1 } },
  });
});

test("an old decision still earns its reward after its variants are retired", async () => {
  const { id, decisionId } = await start();
  await slotwise.learn(id);
  await slotwise.put({
    ...(await slotwise.admin("GET", `templates/${id}`)),
    slots: [{ id: "title", variants: [{ id: "x" }, { id: "y" }] }],
  });
  await slotwise.track({ name: "purchase", value: 9, decisionId });
  expect(await totals(id)).toMatchObject({ decisions: 1, conversions: 1, value: 9 });
});

test("decision ids outlive a rotation of the signing key", async () => {
  const { id, decisionId } = await start();
  await slotwise.admin("POST", "signing-keys");
  await slotwise.track(
    { name: "purchase", decisionId },
    { name: "purchase", decisionId: (await slotwise.decide(id)).decisionId },
  );
  expect((await totals(id)).conversions).toBe(2);
});

test("the table holds no visitor's or user's id", async () => {
  await start({}, { visitorId: "secret-visitor", userId: "secret-user" });
  await slotwise.track({ name: "purchase", value: 1, userId: "secret-user" });
  const { Items } = await slotwise.database.client.send(new ScanCommand({ TableName: slotwise.table }));
  expect(Items.map(({ pk, sk, body }) => pk.S + sk.S + Buffer.from(body.B)).join()).not.toContain("secret-");
});

describe("with a server key", () => {
  test("an event may say when it happened", async () => {
    const { id, decisionId } = await start();
    const event = { name: "purchase", decisionId, at: new Date(now() + MINUTE).toISOString() };
    slotwise.travel(DAY);
    expect((await slotwise.request("POST", "/v1/events", { events: [event] })).body.detail).toContain("server key");
    expect((await slotwise.trackFromServer(event, { ...event, at: now() + DAY })).rejected).toMatchObject([
      { index: 1, field: "at" },
    ]);
    expect((await totals(id)).conversions).toBe(1);
  });

  test("a goal can refuse browsers", async () => {
    const { id, decisionId } = await start({ source: "server" });
    expect(
      (await slotwise.request("POST", "/v1/events", { events: [{ name: "purchase", value: 1e9, decisionId }] })).status,
    ).toBe(400);
    await slotwise.trackFromServer({ name: "purchase", value: 20, decisionId });
    expect((await totals(id)).value).toBe(20);
  });

  test("a refund names its order and subtracts once, however late", async () => {
    const { id, decisionId } = await start();
    await slotwise.track(
      { name: "purchase", id: "order-1", value: 100, decisionId },
      { name: "purchase", id: "order-2", value: 40, decisionId },
    );
    await slotwise.learn(id);
    slotwise.travel(400 * DAY);
    const refunds = [
      { name: "refund", id: "r1", order: "order-1", value: 30 },
      { name: "refund", order: "order-2" },
    ];
    expect((await slotwise.request("POST", "/v1/events", { events: refunds })).status).toBe(400);
    for (let attempt = 0; attempt < 2; attempt++) {
      await slotwise.trackFromServer(...refunds);
      expect((await totals(id)).value).toBe(70);
    }
  });

  test("refunds that race take back no more than their order, and nothing from another", async () => {
    const { id, decisionId } = await start();
    const sent = (name, id, value) => slotwise.track({ name, id, value, decisionId });
    await Promise.all([sent("checkout", "raced", 500), sent("purchase", "raced", 100), sent("purchase", "kept", 40)]);
    const refunds = ["r1", "r2", "r3"].map((id) => ({ name: "refund", id, order: "raced", value: 45 }));
    await Promise.all([...refunds, ...refunds].map((refund) => slotwise.trackFromServer(refund)));
    expect((await totals(id)).value).toBe(40);
  });

  test("after a change of goal, a refund subtracts only if the new goal counts its order", async () => {
    const { id, decisionId } = await start();
    await slotwise.track(...["purchase", "gift"].map((name) => ({ name, id: `${name}-1`, value: 50, decisionId })));
    await slotwise.trackFromServer(
      { name: "refund", order: "purchase-1" },
      { name: "refund", order: "gift-1", value: 5 },
    );
    expect((await totals(id)).value).toBe(0);
    await slotwise.put(sampleTemplate({ id, goal: { event: "gift", type: "value" } }));
    expect((await totals(id)).value).toBe(45);
  });

  test("an order that is reported late credits the decision that came before it", async () => {
    const { id } = await start({}, { visitorId: "back" });
    const at = now();
    slotwise.travel(DAY);
    for (const defer of [true, false]) await slotwise.decide(id, { visitorId: "back", defer });
    await slotwise.trackFromServer({ name: "purchase", visitorId: "back", value: 7, at });
    expect((await slotwise.learn(id)).goal.optimized).toEqual({ visitors: 1, conversions: 1, mean: 7 });
  });

  test("a late order reaches 20 decisions back, in a template as in a ranker, and is refused past that", async () => {
    const { id } = await slotwise.put(sampleTemplate());
    await slotwise.admin("PUT", "rankers/traced", { goal: { event: "purchase", type: "value", windowMinutes: 60 } });
    const ranking = { rankerId: "traced", visitorId: "regular", actions: [{ id: "only" }] };
    const visits = [];
    for (let visit = 0; visit < 22; visit++) {
      const { decisionId } = await slotwise.decide(id, { visitorId: "regular" });
      await slotwise.request("POST", "/v1/rank", ranking);
      visits.push({ at: now(), decisionId });
      slotwise.travel(DAY);
    }
    const order = (at) => ({ name: "purchase", visitorId: "regular", value: 7, at });
    const times = [visits[0].at, visits[1].at + MINUTE, visits[9].at + 61 * MINUTE];
    expect((await slotwise.trackFromServer(...times.map(order))).rejected).toMatchObject([
      { index: 0, reason: expect.stringContaining("the 20 before it") },
      { index: 2 },
    ]);
    await slotwise.learn(id);
    const { csv } = await slotwise.admin("POST", `templates/${id}/journeys`, {});
    expect(csv.split("\n").filter((row) => row.includes("purchase"))).toEqual([
      expect.stringContaining(visits[1].decisionId),
    ]);
    await slotwise.admin("POST", "rankers/traced/learn");
    expect((await slotwise.admin("GET", "rankers/traced/report")).totals.value).toBe(7);
  });

  test("a click credits the ranking before it, not that of the page that it led to, unless there is none", async () => {
    await slotwise.admin("PUT", "rankers/pages", { goal: { event: "click", type: "value", windowMinutes: 60 } });
    const rank = (id) =>
      slotwise.request("POST", "/v1/rank", { rankerId: "pages", visitorId: "reader", actions: [{ id }] });
    await rank("first");
    slotwise.travel(MINUTE);
    const clickedAt = now() - 1;
    await rank("second");
    slotwise.travel(DAY);
    const clickedByASlowClock = now() - 1;
    await rank("third");
    const click = (at, value) => ({ name: "click", visitorId: "reader", at, value });
    await slotwise.trackFromServer(click(clickedAt, 1), click(clickedByASlowClock, 2));
    await slotwise.admin("POST", "rankers/pages/learn");
    const { text } = await slotwise.admin("POST", "rankers/pages/export", { format: "jsonl" });
    expect(
      text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).reward),
    ).toEqual([1, 0, 2]);
  });

  test("a wrong key is refused, not taken for a browser", async () => {
    expect(
      (await slotwise.request("POST", "/v1/events", { events: [] }, { Authorization: "Bearer wrong" })).status,
    ).toBe(401);
  });
});
