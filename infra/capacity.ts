// What a peak rate asks of the log, the table, the API and the account.

/** Writes fall on shards at random, so an average of 20 a second keeps the busiest second of any shard under 50. */
const DECISIONS_PER_SHARD = 20;
/** A log row and a visitor's seat, and room for events and for the learner. */
const WRITES_PER_DECISION = 3;
/** A visitor's seat, and the learner reading the log in bursts. */
const READS_PER_DECISION = 2;
/** A decision, and room for one request of events. */
const REQUESTS_PER_DECISION = 2;
/** Lambda starts at most this many calls a second for each unit of concurrency, however short they are. */
const CALLS_PER_INSTANCE = 10;

export const MAX_PEAK = 10_000;

/** What a new on-demand table sustains without warm throughput. */
const NEW_TABLE_WRITES = 4000;
/** One figure for every peak that needs any: DynamoDB refuses a lower one than the table has reached, even by itself. */
const WARM_THROUGHPUT = {
  writeUnitsPerSecond: MAX_PEAK * WRITES_PER_DECISION,
  readUnitsPerSecond: MAX_PEAK * READS_PER_DECISION,
};

export interface Capacity {
  readonly shards: number;
  /** The throttle of each public route. */
  readonly requestsPerSecond: number;
  readonly warmThroughput?: { readonly writeUnitsPerSecond: number; readonly readUnitsPerSecond: number };
  /** The account's default quotas that this rate would pass, each with the figure to ask for. */
  readonly quotasToRaise: readonly string[];
}

export function capacityFor(peak: number): Capacity {
  const requests = Math.ceil(peak * REQUESTS_PER_DECISION);
  const concurrency = Math.ceil(requests / CALLS_PER_INSTANCE);
  const quotas = [
    { name: 'API Gateway "Throttle rate"', needed: requests, standard: 10_000 },
    { name: 'Lambda "Concurrent executions"', needed: concurrency, standard: 1000 },
  ];
  return {
    shards: Math.ceil(peak / DECISIONS_PER_SHARD),
    requestsPerSecond: Math.ceil(peak),
    warmThroughput: peak * WRITES_PER_DECISION > NEW_TABLE_WRITES ? WARM_THROUGHPUT : undefined,
    quotasToRaise: quotas
      .filter(({ needed, standard }) => needed > standard)
      .map(({ name, needed }) => `${name} to ${needed}`),
  };
}
