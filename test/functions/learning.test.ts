import { ScanCommand } from "@aws-sdk/client-dynamodb";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { learnNow, runLearner } from "../../functions/learning/learner.ts";
import { runMetaPriors } from "../../functions/learning/meta-priors.ts";
import { readHead } from "../../functions/store/heads.ts";
import { closeEpoch } from "../../functions/store/log-writer.ts";
import { readManifest } from "../../functions/store/states.ts";
import { createRandom } from "../../shared/math/random.ts";
import { MINUTE } from "../../shared/time.ts";
import { type Slotwise, sampleTemplate, startSlotwise } from "../support/slotwise.ts";

let slotwise: Slotwise;
// Counts are kept by the hour, so no test may run into the next.
beforeEach(async () => {
  slotwise = await startSlotwise({ startAt: Date.UTC(2027, 0, 1) });
});
afterEach(() => slotwise.close());

const report = (id) => slotwise.admin("GET", `templates/${id}/report`);

/** Visitors who buy far more often under the bold image, and click on anything but. */
async function shop(id, visitors) {
  const random = createRandom(1);
  const requests = Array(20).fill({ templateId: id });
  for (let sent = 0; sent < visitors; sent += requests.length) {
    const { results } = (await slotwise.request("POST", "/v1/decide/batch", { requests })).body;
    const act = ({ decisionId, layout }, name, rates) =>
      random.uniform() < rates[layout.image] ? [{ name, decisionId }] : [];
    await slotwise.track(
      ...results.flatMap((decision) => [
        ...act(decision, "purchase", { team: 0.05, calm: 0.05, bold: 0.6 }),
        ...act(decision, "click", { team: 0.1, calm: 0.7, bold: 0.1 }),
      ]),
    );
  }
}

test("a fit that outlasts a call to learn is left to the scheduled learner", async () => {
  const { id } = await slotwise.put(sampleTemplate());
  await shop(id, 40);
  const services = { ...slotwise.services, signal: AbortSignal.abort() };
  expect(await learnNow(services, await readHead(services.store, id), MINUTE)).toBe(false);
  expect(await report(id)).toMatchObject({ totals: { decisions: 40 }, learning: { learnedAt: null } });
  await runLearner(slotwise.services, MINUTE);
  expect((await report(id)).learning.learnedAt).not.toBeNull();
});

test("the scheduled learner moves traffic, and the meta-prior job replaces the starting priors", async () => {
  const { id } = await slotwise.put(sampleTemplate());
  await shop(id, 400);
  await runLearner(slotwise.services, MINUTE);
  const before = await report(id);
  expect(before.best.layout.image).toBe("bold");
  expect(JSON.stringify(before.learning)).toContain('"starting"');
  const next = await Promise.all(Array.from({ length: 40 }, () => slotwise.decide(id)));
  expect(next.filter(({ layout }) => layout.image === "bold").length).toBeGreaterThan(28);

  await runMetaPriors(slotwise.services);
  await runLearner(slotwise.services, MINUTE);
  const after = await report(id);
  expect(JSON.stringify(after.learning)).toContain('"learned"');
  expect(after.priors.variant).toBeGreaterThan(before.priors.variant);

  const newcomer = await slotwise.put(sampleTemplate());
  expect(JSON.stringify((await report(newcomer.id)).learning)).toContain('"account"');
});

test("a new goal is learned from the events already logged, and a rebuild gives the same totals", async () => {
  const template = await slotwise.put(sampleTemplate());
  await shop(template.id, 300);
  const { totals } = await slotwise.learn(template.id);
  await slotwise.admin("POST", `templates/${template.id}/rebuild`);
  expect((await report(template.id)).totals).toEqual(totals);

  await slotwise.put({ ...template, goal: { ...template.goal, event: "click" } });
  await runLearner(slotwise.services, MINUTE);
  expect(await report(template.id)).toMatchObject({ totals: { decisions: 300 }, best: { layout: { image: "calm" } } });
});

test("an idle template costs the learner no write", async () => {
  const { id } = await slotwise.put(sampleTemplate());
  await shop(id, 20);
  await runLearner(slotwise.services, MINUTE);
  const { store } = slotwise.services;
  const stored = async () => [await readHead(store, id), await readManifest(store, id)];
  const before = await stored();
  await runLearner(slotwise.services, MINUTE);
  expect(await stored()).toEqual(before);
});

test("a broken template does not stop the others from learning", async () => {
  const { store, telemetry } = slotwise.services;
  for (const id of ["broken", "sound"]) await slotwise.decide((await slotwise.put(sampleTemplate({ id }))).id);
  await store.table.put({ pk: "state#broken", sk: "manifest", value: { meta: null } });
  const logged = vi.spyOn(telemetry, "error").mockImplementationOnce(() => {});
  await runLearner(slotwise.services, MINUTE);
  expect(logged).toHaveBeenCalledWith(expect.any(String), expect.any(Error), { templateId: "broken" });
  expect((await report("sound")).totals.decisions).toBe(1);
});

test("a learner that is far behind catches up in steps, and says how far it lags", async () => {
  const { id } = await slotwise.put(sampleTemplate());
  const { store } = slotwise.services;
  for (let epoch = 0; epoch < 3; epoch++) {
    await shop(id, 20);
    await closeEpoch(store, await readHead(store, id));
  }
  slotwise.travel(30 * MINUTE);
  const measured = vi.spyOn(slotwise.services.telemetry, "measure");
  const seen = [];
  do {
    await runLearner(slotwise.services, 0);
    seen.push((await report(id)).totals.decisions);
  } while (measured.mock.lastCall[1] > 0);
  expect(seen.slice(0, 3)).toEqual([20, 40, 60]);
  expect(measured.mock.calls[0][1]).toBeGreaterThan(29 * 60);
});

test("learning again and again leaves no garbage behind", async () => {
  const { id } = await slotwise.put(sampleTemplate());
  async function partsAfter(runs) {
    for (let run = 0; run < runs; run++) {
      await shop(id, 20);
      await Promise.all([slotwise.learn(id), slotwise.learn(id)]);
    }
    await slotwise.decide(id);
    await slotwise.learn(id);
    const { Items } = await slotwise.database.client.send(
      new ScanCommand({ TableName: slotwise.table, ProjectionExpression: "pk" }),
    );
    return Items.filter(({ pk }) => /^(part|attempt)#/.test(pk.S)).length;
  }
  const early = await partsAfter(2);
  expect(await partsAfter(5)).toBeLessThanOrEqual(early + 4);
});
