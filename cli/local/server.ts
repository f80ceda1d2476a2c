// The whole product in one process: the deployed handlers, a table, and a timer in place of the schedules.

import { randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { createAdminHandler } from "../../functions/admin/routes.ts";
import { admitRootKey } from "../../functions/auth/access.ts";
import { createRecommendHandler } from "../../functions/catalog/routes.ts";
import { runCatalogUpkeep } from "../../functions/catalog/upkeep.ts";
import { type Clock, systemClock } from "../../functions/clock.ts";
import type { HttpHandler } from "../../functions/http/app.ts";
import { runLearner } from "../../functions/learning/learner.ts";
import { runMetaPriors } from "../../functions/learning/meta-priors.ts";
import { createPublicHandler } from "../../functions/public/routes.ts";
import type { AdminServices, Services, Telemetry } from "../../functions/services.ts";
import { createStore } from "../../functions/store/store.ts";
import { openTable } from "../../functions/store/table.ts";
import { createRandom, type Random } from "../../shared/math/random.ts";
import { MINUTE } from "../../shared/time.ts";
import { type Database, ensureTable } from "./database.ts";
import { drainerOf } from "./drain.ts";
import { createGateway } from "./gateway.ts";
import { type Listening, listen } from "./listen.ts";

export interface LocalOptions {
  readonly port: number;
  readonly adminKey: string;
  readonly database: Database;
  readonly table: string;
  /** Whether this process is the table's only user. */
  readonly alone: boolean;
  /** Milliseconds between runs of the learner; 0 for none. */
  readonly learnEvery: number;
  readonly clock?: Clock;
  readonly random?: Random;
  /** Answers every path under /shop. */
  readonly shop?: HttpHandler;
}

const SHARDS = 2;
const LEARNER_RUNS_PER_SLOW_JOB = 3;

const terminal: Telemetry = {
  info() {},
  error: (message, error, fields = {}) => console.error(message, fields, error),
  measure() {},
};

// This file and its bundle both lie two folders below the package.
const BUILT = new URL("../../dist/functions/", import.meta.url);

/** Routes as the stack's HTTP API does. */
export function createRouter(services: AdminServices, shop?: HttpHandler): (path: string) => HttpHandler {
  const routes: [RegExp, HttpHandler | undefined][] = [
    [/^\/v1\/(health|decide|events|rank|sdk)\b/, createPublicHandler(services, new URL("public/sdk/", BUILT))],
    [/^\/v1\/recommend\b/, createRecommendHandler(services)],
    [/^\/shop\b/, shop],
  ];
  const admin = createAdminHandler(services);
  return (path) => routes.find(([pattern]) => pattern.test(path))?.[1] ?? admin;
}

async function runSchedules(services: Services, every: number, signal: AbortSignal): Promise<void> {
  for (let run = 1; await setTimeout(every, true, { signal }).catch(() => false); run++) {
    try {
      if (run % LEARNER_RUNS_PER_SLOW_JOB === 0)
        await Promise.all([runMetaPriors(services), runCatalogUpkeep(services)]);
      await runLearner(services, MINUTE);
    } catch (error) {
      services.telemetry.error("A scheduled run failed", error);
    }
  }
}

export async function startLocal(options: LocalOptions): Promise<Listening & { services: AdminServices }> {
  const { port, adminKey, database, table, alone, learnEvery, clock = systemClock } = options;
  await ensureTable(database, table);
  const services: AdminServices = {
    store: createStore(openTable(database.client, table), clock, { shards: SHARDS, alone }),
    random: options.random ?? createRandom(randomInt(2 ** 47)),
    telemetry: terminal,
    files: new URL("admin/", BUILT),
    rootKey: async () => adminKey,
  };
  await admitRootKey(services.store, adminKey);
  const server = createGateway(createRouter(services, options.shop));
  const drain = drainerOf(server);
  const gateway = await listen(server, port);
  const stop = new AbortController();
  const schedules = learnEvery > 0 ? runSchedules(services, learnEvery, stop.signal) : undefined;
  return {
    url: gateway.url,
    services,
    async close() {
      stop.abort();
      await Promise.all([drain().then(gateway.close), schedules]);
    },
  };
}
