import { once } from "node:events";
import { request } from "node:http";
import { setTimeout } from "node:timers/promises";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { expect, onTestFinished, test, vi } from "vitest";
import { ensureTable, startEmbedded } from "../../cli/local/database.ts";
import { openTable } from "../../functions/store/table.ts";
import { sampleTemplate, startSlotwise } from "../support/slotwise.ts";

// dynalite throws outside any promise, which fails the run, and would end `slotwise dev`.
test("the embedded table closes amid queries", async () => {
  const database = await startEmbedded();
  await ensureTable(database, "busy");
  const client = new DynamoDBClient({ endpoint: database.endpoint, maxAttempts: 1 });
  onTestFinished(() => client.destroy());
  const table = openTable(client, "busy");
  const queries = Array.from({ length: 16 }, async () => {
    for (;;) await table.query("any");
  }).map((querying) => querying.catch(() => {}));
  for (let round = 0; round < 2; round++) await table.query("any");
  await database.close();
  await expect(Promise.all(queries)).resolves.toBeDefined();
});

test("the embedded table outlives a caller who hangs up half-way through a request", async () => {
  const database = await startEmbedded();
  onTestFinished(() => database.close());
  const headers = { "Content-Length": 100, Expect: "100-continue" };
  const call = request(database.endpoint, { method: "POST", headers }).on("error", () => {});
  await once(call, "continue");
  call.destroy();
  await expect(ensureTable(database, "alive")).resolves.toBeUndefined();
});

test("the server lets a call finish its work before the table closes", async () => {
  const slotwise = await startSlotwise();
  const { id } = await slotwise.put(sampleTemplate());
  const { table } = slotwise.services.store;
  const { put } = table;
  const slowPut = vi.spyOn(table, "put").mockImplementation((item) => setTimeout(200).then(() => put(item)));
  slotwise.decide(id).catch(() => {});
  await vi.waitFor(() => expect(slowPut).toHaveBeenCalled(), { timeout: 30_000, interval: 5 });
  await slotwise.close();
  expect(slowPut).toHaveResolved();
});
