// A walk through all that a deployment does, so that each function makes each kind of call that it has.
import assert from "node:assert/strict";
import type { Deployment } from "./deployment.ts";
import { sampleTemplate } from "./slotwise.ts";

async function visit({ decide, track, trackFromServer, request }: Deployment, templateId: string): Promise<void> {
  const anonymous = await decide(templateId);
  const { decisionId } = await decide(templateId, { visitorId: "early", defer: true });
  // The visitor is found by reading the log.
  assert.equal((await track({ name: "$missed", decisionId })).accepted, 1);
  await decide(templateId, { visitorId: "early" });
  await decide(templateId, { visitorId: "early", userId: "member" });
  assert.equal((await request("POST", "/v1/decide/batch", { requests: [{ templateId }] })).status, 200);
  const { accepted } = await track(
    { name: "purchase", decisionId: anonymous.decisionId, id: "order-1", value: 30 },
    { name: "purchase", userId: "member", id: "order-2", value: 20 },
  );
  assert.equal(accepted, 2);
  assert.equal((await trackFromServer({ name: "refund", order: "order-1", value: 5 })).accepted, 1);
}

async function optimize(deployment: Deployment): Promise<void> {
  const { put, admin, invoke, decide } = deployment;
  const template = sampleTemplate({ goal: { event: "purchase", type: "value" } });
  const totals = async () => (await admin("GET", `templates/${template.id}/report`)).totals;
  await put(template);
  await visit(deployment, template.id);
  await invoke("learner");
  assert.equal((await totals()).value, 45);
  await invoke("meta-prior");

  // A new goal makes the scheduled jobs start over from the log.
  await put({ ...template, goal: { event: "purchase", type: "conversion" } });
  assert.ok((await decide(template.id)).decisionId);
  await invoke("learner");
  await invoke("meta-prior");
  assert.equal((await totals()).decisions, 4);
}

async function rank({ admin, request, track }: Deployment): Promise<void> {
  await admin("PUT", "rankers/news", { id: "news", goal: { event: "click", type: "conversion" } });
  const actions = ["sport", "art"].map((topic) => ({ id: topic, features: { topic } }));
  const { body } = await request("POST", "/v1/rank", { rankerId: "news", actions, visitorId: "reader" });
  assert.equal((await track({ name: "click", decisionId: body.decisionId })).accepted, 1);
}

async function recommend({ admin, request, invoke }: Deployment): Promise<void> {
  const items = ["a", "b", "c"].map((id, index) => ({ id, embedding: [Math.cos(index), Math.sin(index)] }));
  await admin("PUT", "catalogs/shoes", { items });
  await admin("PATCH", "catalogs/shoes/items", { items: [{ id: "a", pinned: true }] });
  const { body: page } = await request("POST", "/v1/recommend", { catalogId: "shoes" });
  assert.equal(page.items[0].id, "a");
  const clicks = { catalogId: "shoes", session: page.session, events: [{ name: "click", itemId: "a" }] };
  assert.equal((await request("POST", "/v1/recommend/events", clicks)).status, 200);
  await invoke("catalog-upkeep");
}

export async function tour(deployment: Deployment): Promise<void> {
  await rank(deployment);
  await optimize(deployment);
  assert.equal((await deployment.admin("GET", "rankers/news/report")).totals.conversions, 1);
  await recommend(deployment);
  for (const path of ["/v1/health", "/v1/sign-in", "/v1/openapi.json", "/v1/sdk/slotwise.js", "/console/"])
    assert.equal((await deployment.request("GET", path)).status, 200, path);
}

/** The lines that the functions logged as errors. A scheduled job logs a failure and carries on. */
export async function loggedErrors({ functions, instance }: Deployment): Promise<string[]> {
  const logs = await Promise.all(functions.map(async ({ name }) => (await instance(name)).log()));
  return logs.flatMap((log) => log.split("\n")).filter((line) => line.includes('"ERROR"'));
}
