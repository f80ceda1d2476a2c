import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { headSnippet } from "../../web/sdk/snippet.ts";
import { PATIENCE } from "../support/browser.ts";
import { createRelay, type Handler } from "../support/site.ts";
import { eventually, painted, useBrowser } from "../web/sdk/visits.ts";

const { running, newVisitor, serve, openShop } = useBrowser();
const read = (file: string) => readFileSync(`examples/${file}`, "utf8");

test("the plain page has the console's snippet, and counts a purchase", async () => {
  const { slotwise } = running;
  const html = read("html/index.html");
  for (const line of headSnippet("http://127.0.0.1:8787").split("\n")) expect(html).toContain(line);
  await slotwise.put(JSON.parse(read("template.json")));
  const page = await newVisitor();
  const patient = html.replace(" 1s", " 30s").replace("async", `async data-timeout="${PATIENCE}"`);
  await page.goto(await serve({ "/": patient.replace("http://127.0.0.1:8787", slotwise.url) }));
  await eventually(() => painted(page)).toHaveLength(1);
  await page.click("button");
  await eventually(async () => (await slotwise.learn("hero")).totals).toEqual({
    decisions: 1,
    conversions: 1,
    value: 14,
  });
});

test("two visitors behind one caching proxy each get their own layout and their own credit", async () => {
  const shop = await openShop({
    template: { slots: [{ id: "title", variants: ["a", "b"].map((id) => ({ id, content: `Title ${id}` })) }] },
    body: '<h1 data-slotwise-slot="@/title">Title a</h1><button data-slotwise-goal="purchase">Buy</button>',
    head: `<script src="/s/v1/sdk/slotwise.js" data-timeout="${PATIENCE}"></script>`,
  });
  // It keeps every GET, whatever the headers say, and gives it to all comers.
  const cache = new Map<string, Promise<string>>();
  const passOn = createRelay(running.slotwise.url).handle;
  const proxy: Handler = async (request, response) => {
    const path = request.url as string;
    if (request.method !== "GET") return passOn(request, response);
    if (!cache.has(path))
      cache.set(
        path,
        fetch(shop.url + path).then((answer) => answer.text()),
      );
    return response.end(await cache.get(path));
  };
  const url = await serve({ "/": proxy, "/s/*": proxy });

  async function arrive(ruledOut: string) {
    const [page, visitorId] = [await newVisitor(), crypto.randomUUID()];
    await running.slotwise.decide(shop.id, { visitorId, exclude: [{ title: ruledOut }] });
    await page.context().addCookies([{ name: "slotwise_id", value: visitorId, url }]);
    await page.goto(url);
    await eventually(() => painted(page)).toHaveLength(1);
    return { page, title: (await painted(page))[0], id: visitorId };
  }
  const [first, buyer] = [await arrive("b"), await arrive("a")];
  expect([first.title, buyer.title]).toEqual(["Title a", "Title b"]);
  expect(shop.relay.calls).toHaveLength(1);
  expect(String(await Promise.all(cache.values()))).not.toContain(first.id);

  const credits = async () =>
    (await running.slotwise.learn(shop.id)).layouts
      .filter(({ conversions }) => conversions > 0)
      .map(({ layout, conversions }) => `Title ${layout.title}: ${conversions}`)
      .sort();
  await buyer.page.click("button");
  await eventually(credits).toEqual([`${buyer.title}: 1`]);
  await first.page.click("button");
  await eventually(credits).toEqual(["Title a: 1", "Title b: 1"]);
  expect(await shop.totals()).toMatchObject({ decisions: 2, conversions: 2 });
});

describe("Shopify", () => {
  const SECRET = "the-shop's-secret";
  const money = (amount: string) => ({ shop_money: { amount }, presentment_money: { amount: "9999.00" } });

  async function startWebhooks(url: string, wrongKey?: string) {
    const { key } = await running.slotwise.admin("POST", "keys", { name: "Shopify", role: "server" });
    const env = { PORT: "0", SHOPIFY_WEBHOOK_SECRET: SECRET, SLOTWISE_URL: url, SLOTWISE_SERVER_KEY: wrongKey ?? key };
    const server = spawn(process.execPath, ["examples/shopify/server.js"], { env });
    onTestFinished(() => void server.kill());
    const address = String(await once(server.stdout, "data")).match(/http\S+/)[0];
    return async (topic: string, payload: object, secret = SECRET) => {
      const body = JSON.stringify(payload);
      const signature = createHmac("sha256", secret).update(body).digest("base64");
      const headers = { "X-Shopify-Topic": topic, "X-Shopify-Hmac-Sha256": signature };
      return (await fetch(address, { method: "POST", headers, body })).status;
    };
  }

  /** The theme's snippet as Liquid would render it for an empty cart, on a stand-in for Shopify's own scripts. */
  const theme = () =>
    `<script>let allowed = true; const Shopify = { routes: { root: "/fr/" }, loadFeatures: (_, done) => setTimeout(done),
      customerPrivacy: { analyticsProcessingAllowed: () => allowed } }</script>` +
    read("shopify/slotwise.liquid")
      .replace(/{% comment %}.*{% endcomment %}/s, "")
      .replace("{{ url | json }}", '"$API"')
      .replace(/{{ cart.*?}}/, "null")
      .replace(" 1s", " 30s")
      .replace("document.head.append", `tag.dataset.timeout = ${PATIENCE}; $&`);

  test("a cart attribute carries the visitor to a signed order, and a refund takes its value back even if it comes first", async () => {
    const cart: Record<string, string> = {};
    const update: Handler = async (request, response) => {
      Object.assign(cart, ((await json(request)) as { attributes: object }).attributes);
      response.end("{}");
    };
    const goal = { event: "purchase", type: "value", source: "server" };
    const shop = await openShop({ head: theme(), template: { goal }, routes: { "/fr/cart/update.js": update } });
    const [page, deliver] = await Promise.all([shop.visit(), startWebhooks(running.slotwise.url)]);
    await eventually(() => painted(page)).toEqual(["Variant"]);
    await eventually(() => cart._slotwise_id).toBeTruthy();

    const note_attributes = Object.entries(cart).map(([name, value]) => ({ name, value }));
    const created_at = new Date().toISOString().replace(/\.\d+Z/, "+00:00");
    const order = { id: 5001, created_at, note_attributes, subtotal_price_set: money("80.00"), refunds: [] };
    expect(await deliver("orders/create", { ...order, id: 5002 }, "another secret")).toBe(401);
    expect(await deliver("orders/create", { ...order, id: 5003, note_attributes: [] })).toBe(200);
    const refunded = { ...order, refunds: [{ id: 7001, refund_line_items: [{ subtotal_set: money("30.00") }] }] };
    const stranger = { ...refunded, id: 5004, note_attributes: [{ name: "_slotwise_id", value: "unknown" }] };
    expect(await deliver("orders/updated", stranger)).toBe(200);
    for (let copy = 0; copy < 2; copy++) {
      expect([await deliver("orders/updated", refunded), await deliver("orders/create", order)]).toEqual([200, 200]);
      await eventually(shop.totals).toEqual({ decisions: 1, conversions: 1, value: 50 });
    }

    await page.evaluate('allowed = false; document.dispatchEvent(new Event("visitorConsentCollected"))');
    await eventually(() => cart._slotwise_id).toBe("");
  });

  test("is asked to deliver again while Slotwise is down, or refuses the key", async () => {
    const down = await serve({ "/v1/*": (_, response) => response.writeHead(502).end() });
    const servers = await Promise.all([startWebhooks(down), startWebhooks(running.slotwise.url, "revoked")]);
    const note_attributes = [{ name: "_slotwise_id", value: "visitor" }];
    const order = { id: 1, note_attributes, subtotal_price_set: money("1.00"), refunds: [] };
    expect(await Promise.all(servers.map((deliver) => deliver("orders/create", order)))).toEqual([503, 503]);
  });
});
