import { type Connection, call } from "../client.ts";

interface RebuildOptions extends Connection {
  readonly ranker?: boolean;
  readonly json?: boolean;
}

export async function run(id: string, { ranker, json, ...connection }: RebuildOptions): Promise<void> {
  const path = `/v1/admin/${ranker ? "rankers" : "templates"}/${encodeURIComponent(id)}`;
  const totals = async () =>
    (await call<{ totals: { decisions: number; conversions: number } }>(connection, "GET", `${path}/report`)).totals;
  let { caughtUp } = await call<{ caughtUp: boolean }>(connection, "POST", `${path}/rebuild`);
  while (!caughtUp) {
    console.error(`${(await totals()).decisions} decisions so far`);
    ({ caughtUp } = await call<{ caughtUp: boolean }>(connection, "POST", `${path}/learn`));
  }
  const rebuilt = await totals();
  console.log(
    json
      ? JSON.stringify(rebuilt)
      : `Rebuilt from ${rebuilt.decisions} decisions and ${rebuilt.conversions} conversions.`,
  );
}
