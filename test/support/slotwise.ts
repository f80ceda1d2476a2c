// A running Slotwise for tests: the real handlers over HTTP, on a real DynamoDB server.
import { randomUUID } from "node:crypto";
import { connect, ensureTable, startEmbedded } from "../../cli/local/database.ts";
import { startLocal } from "../../cli/local/server.ts";
import { systemClock } from "../../functions/clock.ts";
import { fillTable } from "../../functions/store/backups.ts";
import type { Item } from "../../functions/store/item.ts";
import { createStore } from "../../functions/store/store.ts";
import { openTable } from "../../functions/store/table.ts";
import { createRandom } from "../../shared/math/random.ts";
import { SEED } from "./seed.ts";

export const ADMIN_KEY = "test-admin-key";

/** In-memory dynalite, or the server that TEST_DYNAMODB_ENDPOINT names. */
export async function startDatabase() {
  const endpoint = process.env.TEST_DYNAMODB_ENDPOINT;
  return endpoint ? connect(endpoint) : startEmbedded();
}

/** Calls to the API at `url`. `request` returns the status and body; the rest throw unless the call succeeds. */
export function clientOf(url: string) {
  async function request(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(url + path, {
      method,
      headers,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }
  async function succeed(...call: Parameters<typeof request>) {
    const { status, body } = await request(...call);
    if (status >= 300) throw new Error(`${call[0]} ${call[1]} answered ${status}: ${JSON.stringify(body)}`);
    return body;
  }
  const withKey = { Authorization: `Bearer ${ADMIN_KEY}` };
  const admin = (method: string, path: string, body?: unknown) => succeed(method, `/v1/admin/${path}`, body, withKey);
  return {
    url,
    withKey,
    request,
    admin,
    put: (template) => admin("PUT", `templates/${template.id}`, template),
    decide: (templateId: string, more = {}) => succeed("POST", "/v1/decide", { templateId, ...more }),
    track: (...events) => succeed("POST", "/v1/events", { events }),
    trackFromServer: (...events) => succeed("POST", "/v1/events", { events }, withKey),
    /** Learns, and returns the report. */
    async learn(templateId: string) {
      await admin("POST", `templates/${templateId}/learn`);
      return admin("GET", `templates/${templateId}/report`);
    },
  };
}

/** Its draws are seeded, and the learner runs only when asked. `travel` moves the server's clock ahead. It starts on `items`, if given. */
export async function startSlotwise({ startAt, items }: { startAt?: number; items?: AsyncIterable<Item> } = {}) {
  let ahead = startAt ? startAt - Date.now() : 0;
  const clock = { ...systemClock, now: () => Date.now() + ahead, elapsed: () => performance.now() + ahead };
  const database = await startDatabase();
  const table = `test-${randomUUID()}`;
  if (items) {
    await ensureTable(database, table);
    await fillTable(createStore(openTable(database.client, table), clock, { shards: 1 }), items);
  }
  const options = { port: 0, adminKey: ADMIN_KEY, database, table, alone: true, learnEvery: 0 };
  const server = await startLocal({ ...options, clock, random: createRandom(SEED) });
  return {
    ...clientOf(server.url),
    services: server.services,
    database,
    table,
    travel(milliseconds: number) {
      ahead += milliseconds;
    },
    close: () => server.close().then(database.close),
  };
}

export type Slotwise = Awaited<ReturnType<typeof startSlotwise>>;

/** A template of 2 × 3 layouts with an id of its own, so that tests can share a server. */
export function sampleTemplate(overrides = {}) {
  const variants = (...ids: string[]) => ids.map((id) => ({ id, content: { text: `Text of ${id}` } }));
  return {
    id: `t-${randomUUID().slice(0, 8)}`,
    slots: [
      { id: "title", variants: variants("plain", "urgent") },
      { id: "image", variants: variants("team", "calm", "bold") },
    ],
    goal: { event: "purchase", type: "conversion", windowMinutes: 60 },
    holdout: 0,
    ...overrides,
  };
}
