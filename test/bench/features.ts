// Times each feature over HTTP against `slotwise dev`, and the console in Chromium, at three sizes. Linux only.
// Usage: npx tsx test/bench/features.ts [usual] [tenfold] [limit]
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { createRandom } from "../../shared/math/random.ts";
import { launchBrowser } from "../support/browser.ts";
import { scratchFolder, startDev } from "../support/command.ts";
import { times } from "../support/logs.ts";
import { ADMIN_KEY } from "../support/slotwise.ts";
import { actionsOf, contextOf, itemsOf, SIZES, type Size, templateOf } from "./sizes.ts";

const random = createRandom(7);
const table: Record<string, Record<string, string>> = {};
const folder = scratchFolder();
const dev = await startDev(folder.path, "--learn-every", "0");
const browser = await launchBrowser();

/** The milliseconds of processor time that the server has had, its table's included. A clock tick is 10 ms. */
function serverTime(): number {
  const fields = readFileSync(`/proc/${dev.pid}/stat`, "utf8").split(") ")[1].split(" ");
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

/** Notes the mean processor time of some runs, and in brackets their mean time by the clock. */
async function time(
  row: string,
  column: string,
  runs: number,
  work: (run: number) => unknown,
  read: () => unknown = serverTime,
) {
  const [used, start] = [Number(await read()), performance.now()];
  for (let run = 0; run < runs; run++) await work(run);
  const figures = [Number(await read()) - used, performance.now() - start].map((ms) =>
    Number((ms / runs).toPrecision(2)),
  );
  table[row] = { ...table[row], [column]: `${figures[0]} (${figures[1]})` };
  console.error(column, row, table[row][column]);
}

async function post(path: string, body: unknown, status = 200) {
  const answer = await dev.request("POST", path, body, dev.withKey);
  if (answer.status !== status) throw new Error(`${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
  return answer.body;
}

async function timeTemplate(id: string, size: Size) {
  const [template, path] = [templateOf(id, size), `/v1/admin/templates/${id}`];
  const visit = (visitorId?: string) => ({ templateId: id, visitorId, context: contextOf(size) });
  await time("Save a template", id, 20, (run) => dev.put({ ...template, name: `Version ${run}` }));
  for (let sent = 0; sent < size.decisions; sent += 20) {
    const { results } = await post("/v1/decide/batch", { requests: times(20, () => visit()) });
    const buyers = results.filter(({ layout }) => random.uniform() < (layout["slot-0"] === "v1" ? 0.12 : 0.05));
    if (buyers.length > 0) await dev.track(...buyers.map(({ decisionId }) => ({ name: "purchase", decisionId })));
  }
  await time("Learn from all decisions", id, 1, () => post(`${path}/learn`, {}));
  await time("First decision after learning", id, 1, () => post("/v1/decide", visit()));
  await time("Decide, new visitor", id, 200, (run) => post("/v1/decide", visit(`${id}-${run}`)));
  await time("Decide, returning visitor", id, 200, (run) => post("/v1/decide", visit(`${id}-${run}`)));
  const requests = () => times(size.batch, () => visit());
  await time("Decide 2, 20, 20 at once", id, 20, () => post("/v1/decide/batch", { requests: requests() }));
  const purchase = (serial: number) => ({
    name: "purchase",
    id: `${id}-${serial}`,
    value: 40,
    visitorId: `${id}-${serial % 200}`,
  });
  await time("10, 100, 100 orders at once", id, 3, (run) =>
    dev.track(...times(5 * size.batch, (each) => purchase(100 * run + each))),
  );
  await time("Learn again", id, 1, () => post(`${path}/learn`, {}));
  await time("Report", id, 10, () => dev.admin("GET", `templates/${id}/report`));
  await time("History, 20 versions", id, 5, () => dev.admin("GET", `templates/${id}/history`));
  await time("Audit, whole", id, 1, async () => {
    for (let page = await post(`${path}/audit`, {}); page.next; )
      page = await post(`${path}/audit`, { from: page.next });
  });
  const { layout } = (await dev.admin("GET", `templates/${id}/report`)).best;
  await time("What if, whole", id, 1, async () => {
    let page = await post(`${path}/what-if`, { layout });
    while (page.cursor) page = await post(`${path}/what-if`, { layout, cursor: page.cursor });
  });
}

async function timeRankerAndSearch(size: string, { actions: count, items: length }: Size) {
  const [rankerId, catalogId] = [`${size}-ranker`, `${size}-catalog`];
  await dev.admin("PUT", `rankers/${rankerId}`, { goal: { event: "click", type: "conversion" } });
  const actions = actionsOf(count);
  const rank = (run: number) => post("/v1/rank", { rankerId, actions, context: { device: `d${run % 3}` } });
  for (let run = 0; run < 100; run++) {
    const { decisionId } = await rank(run);
    if (run % 5 === 0) await dev.track({ name: "click", decisionId });
  }
  await post(`/v1/admin/rankers/${rankerId}/learn`, {});
  await time("Rank 20, 200, 500 actions", size, 50, rank);

  await dev.admin("PUT", `catalogs/${catalogId}`, { items: itemsOf(length) });
  let page = await post("/v1/recommend", { catalogId });
  await time("Search page, 2,000 or 20,000 items", size, 10, async () => {
    page = await post("/v1/recommend", { catalogId, session: page.session, liked: [page.items[0].id] });
  });
}

/** Here the processor time is that of the page's main thread. */
async function timeConsole(id: string) {
  const page: Page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  const session = await page.context().newCDPSession(page);
  await page.goto(`${dev.url}/v1/health`);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    1000 * (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  const open = (to: string, selector: string) => async () => {
    await page.goto(`${dev.url}/console/#${new URLSearchParams({ key: ADMIN_KEY, to })}`);
    await page.waitForSelector(selector, { state: "attached" });
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  };
  await time("Console: first load", id, 1, open("/templates", "tbody .chips"), busy);
  await time("Console: report", id, 1, open(`/templates/${id}/report`, ".tile"), busy);
  await time("Console: editor", id, 1, open(`/templates/${id}/edit`, ".save-bar"), busy);
  await page.focus(".variant .field:nth-child(2) input");
  await time("Console: a keystroke", id, 10, () => page.keyboard.press("a"), busy);
  await page.close();
}

async function timeRefusals() {
  const over = (changes: Partial<Size>) => templateOf("over", { ...SIZES.limit, ...changes });
  const tie = Object.fromEntries(times(6, (slot) => [`slot-${slot}`, "v1"]));
  const event = { name: "purchase", visitorId: "v" };
  const refusals: Record<string, [method: string, path: string, body: unknown]> = {
    "14 slots": ["PUT", "admin/templates/over", over({ slots: 14 })],
    "12 slots of 50 variants": ["PUT", "admin/templates/over", over({ variants: 50 })],
    "21 context fields": ["PUT", "admin/templates/over", over({ fields: 21 })],
    "3,000 exclusions": ["PUT", "admin/templates/over", over({ rules: 3000 })],
    "531,441 tied combinations": ["PUT", "admin/templates/over", { ...over({}), exclude: [tie] }],
    "80,000 empty slots": ["PUT", "admin/templates/over", { ...over({ rules: 0 }), slots: times(80_000, () => ({})) }],
    "A 5 MB request": ["POST", "events", { events: [{ ...event, id: "x".repeat(5e6) }] }],
    "5,000 events": ["POST", "events", { events: times(5000, () => event) }],
    "80,000 empty decisions": ["POST", "decide/batch", { requests: times(80_000, () => ({})) }],
    "120,000 exclusions in a call": ["POST", "decide", { templateId: "usual", exclude: times(120_000, () => 0) }],
    "80,000 empty actions": ["POST", "rank", { rankerId: "over", actions: times(80_000, () => ({})) }],
    "120,000 likes": ["POST", "recommend", { catalogId: "over", liked: times(120_000, () => 0) }],
    "1,537 dimensions": [
      "PUT",
      "admin/catalogs/over",
      { items: times(500, (id) => ({ id: `${id}`, embedding: times(1537, () => 1) })) },
    ],
  };
  for (const [name, [method, path, body]] of Object.entries(refusals)) {
    const text = JSON.stringify(body);
    await time(`Refuse: ${name}`, "limit", 3, async (run) => {
      const { status, body } = await dev.request(method, `/v1/${path}`, text, dev.withKey);
      if (status !== 400 && status !== 413) throw new Error(`${name} was answered with ${status}`);
      if (run === 0) console.error(body.detail.slice(0, 150));
    });
  }
}

try {
  const asked = process.argv.slice(2);
  for (const [name, size] of Object.entries(SIZES).filter(([name]) => asked.length === 0 || asked.includes(name))) {
    await timeTemplate(name, size);
    await timeRankerAndSearch(name, size);
    await timeConsole(name);
    if (name === "limit") await timeRefusals();
  }
  console.table(table);
} finally {
  await Promise.all([browser.close(), dev.stop()]);
  folder.remove();
}
