import { describe, expect, test } from "vitest";
import { AUTOMATIC_CONTEXT, headSnippet } from "../../../web/sdk/snippet.ts";
import { PATIENCE } from "../../support/browser.ts";
import { createLatch } from "../../support/site.ts";
import { eventually, frames, painted, useBrowser } from "./visits.ts";

const { running, newVisitor, serve, openShop } = useBrowser();

const HEADING = '<h1 data-slotwise-slot="@/title">Default</h1>';
const ONE_VARIANT = { slots: [{ id: "title", variants: [{ id: "only", content: "Variant" }] }] };
const picture = (height: number) =>
  `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" width="90" height="${height}"/>`)}`;
const blockingTag = (attributes: string) => `<script src="$API/v1/sdk/slotwise.js" ${attributes}></script>`;

describe("a page on another origin", () => {
  test("gets a layout of another size with no flicker or shift, and its click is counted", async () => {
    const text = "A variant that is long enough to take several lines where the default took one";
    const answer = createLatch();
    const shop = await openShop({
      content: { title: { text }, image: { image: picture(120), alt: "Tall" } },
      body: `<p>Above</p>${HEADING}<img data-slotwise-slot="@/image" src="${picture(10)}"><p>Below</p>
        <button data-slotwise-goal="purchase" data-slotwise-value="49.50"><b>Buy</b></button>`,
      interfere: ({ method }) => method === "POST" && answer.opened,
    });
    const page = await shop.visit();
    await eventually(() => shop.relay.decisions()).toHaveLength(1);
    // The defaults would have time to be painted.
    await frames(page);
    answer.open();
    await eventually(() => painted(page)).toEqual([text]);
    await frames(page);
    expect(await page.evaluate("shifted")).toBe(0);
    expect(await page.getByAltText("Tall").boundingBox()).toMatchObject({ height: 120 });
    await page.click("b");
    await eventually(shop.totals).toEqual({ decisions: 1, conversions: 1, value: 49.5 });
  });

  test("would shift if only its slots were hidden, which shows that shifts are measured", async () => {
    const answer = createLatch();
    const shop = await openShop({
      content: { title: "Many words ".repeat(8) },
      body: `${HEADING}<p>Below</p>`,
      attributes: 'data-hide="slots"',
      interfere: ({ method }) => method === "POST" && answer.opened,
    });
    const page = await shop.visit();
    await eventually(() => shop.relay.decisions()).toHaveLength(1);
    await frames(page);
    answer.open();
    await eventually(() => page.evaluate("shifted")).toBeGreaterThan(0);
  });

  test("counts a click that leaves at once, and a form when it is sent, with no preflight", async () => {
    const elsewhere = await serve({ "/": "<p>Elsewhere</p>" });
    const shop = await openShop({
      template: { goal: { event: "purchase", type: "value" } },
      body: `${HEADING}<a href="${elsewhere}" data-slotwise-goal="purchase" data-slotwise-value="1">Go</a>
        <form action="${elsewhere}" data-slotwise-goal="purchase" data-slotwise-value="10"><button>Send</button></form>`,
    });
    for (const control of ["a", "button"]) {
      const page = await shop.visit();
      await eventually(() => painted(page)).toEqual(["Variant"]);
      await page.click(control);
      await page.getByText("Elsewhere").waitFor();
    }
    await eventually(shop.totals).toEqual({ decisions: 2, conversions: 2, value: 11 });
    expect(shop.relay.calls.map(({ method }) => method)).not.toContain("OPTIONS");
  });

  test("hands an event that is still being retried to a beacon as the page goes", async () => {
    const shop = await openShop({ interfere: ({ body }) => body.includes("purchase") && createLatch().opened });
    const page = await shop.visit();
    await eventually(() => painted(page)).toEqual(["Variant"]);
    await page.evaluate('slotwise.push((client) => client.track("purchase", { id: 1001, value: 5 }))');
    const sent = () => shop.relay.events("purchase").length;
    await eventually(sent).toBeGreaterThan(0);
    const before = sent();
    await page.goto("about:blank");
    await eventually(sent).toBeGreaterThan(before);
    await eventually(shop.totals).toEqual({ decisions: 1, conversions: 1, value: 5 });
  });
});

describe("content", () => {
  test("stays text, keeps an icon, and cannot make a link run script", async () => {
    const markup = '<img src=x onerror="window.ran=1">$&';
    const links = ["javascript:window.ran=1", " JaVa\nScript:window.ran=1", "data:text/html,x", "/sale?a=1"];
    const shop = await openShop({
      content: {
        title: { text: markup, class: "loud wide" },
        code: { text: "window.ran=1" },
        ...Object.fromEntries(links.map((link, index) => [`link${index}`, { link, text: "Shop" }])),
      },
      body: `${HEADING}<script data-slotwise-slot="@/code"></script>
        ${links.map((_, index) => `<a href="#safe" data-slotwise-slot="@/link${index}"><svg></svg> Buy</a>`).join("")}`,
    });
    const page = await shop.visit();
    await eventually(() => painted(page)).toEqual([markup]);
    expect(await page.getAttribute("h1", "class")).toBe("loud wide");
    const anchors = await page.$$eval("a", (all) => all.map((each) => [each.getAttribute("href"), each.innerHTML]));
    expect(anchors).toEqual(["#safe", "#safe", "#safe", "/sale?a=1"].map((href) => [href, "<svg></svg> Shop"]));
    expect(await page.evaluate("window.ran")).toBeUndefined();
  });

  test("is the page's own where a mark names no slot or no template", async () => {
    const shop = await openShop({ body: '<h1 data-slotwise-slot="mistyped">Default</h1>' });
    const page = await shop.visit();
    await eventually(() => painted(page)).toEqual(["Default"]);
  });
});

describe("only what is seen counts", () => {
  test("a slot is decided as it nears the viewport, and counted once it is in it", async () => {
    const shop = await openShop({ body: `<p style="height:3000px;margin:0">Top</p>${HEADING}` });
    const page = await shop.visit();
    await eventually(() => page.evaluate("document.body?.checkVisibility({ opacityProperty: true })")).toBe(true);
    expect(shop.relay.decisions()).toEqual([]);
    await page.evaluate("scrollTo(0, 2500)");
    await eventually(() => page.textContent("h1")).toBe("Variant");
    await frames(page);
    expect(await shop.totals()).toMatchObject({ decisions: 0 });
    await page.evaluate("scrollTo(0, 3000)");
    await eventually(shop.totals).toMatchObject({ decisions: 1 });
  });

  test("a variant that hides its slot is counted all the same", async () => {
    const shop = await openShop({
      content: { title: { class: "gone" } },
      body: `<style>.gone{display:none}</style><div style="margin-top:450px">${HEADING}<p>Text</p></div>`,
    });
    const page = await shop.visit();
    await page.locator(".gone").waitFor({ state: "attached" });
    await page.evaluate("scrollTo(0, 450)");
    await eventually(shop.totals).toMatchObject({ decisions: 1 });
  });

  test("answers that come after the time-out leave the default, and change nothing in what was seen", async () => {
    let answer = createLatch();
    const shop = await openShop({
      template: ONE_VARIANT,
      attributes: 'data-timeout="300"',
      interfere: ({ path }) => path.includes("decide") && answer.opened,
    });
    const page = await newVisitor();
    async function missAnswer(visitor = page) {
      answer = createLatch();
      const answered = visitor.waitForEvent("requestfinished", (request) => request.url().includes("decide"));
      await visitor.goto(shop.url);
      await eventually(() => painted(visitor)).toEqual(["Default"]);
      answer.open();
      await answered;
      await frames(visitor);
      await visitor.evaluate("slotwise.flush()");
      expect(await painted(visitor)).toEqual(["Default"]);
    }
    for (let load = 0; load < 2; load++) {
      await missAnswer();
      await eventually(shop.totals).toMatchObject({ decisions: 0 });
    }

    const patientPage = await serve({ "/": shop.html.replace('data-timeout="300"', "") });
    const another = await newVisitor();
    for (const visitor of [page, another]) {
      await visitor.goto(patientPage);
      await eventually(() => painted(visitor)).toEqual(["Variant"]);
    }
    await missAnswer(another);
    await eventually(shop.totals).toMatchObject({ decisions: 2 });
    expect(shop.relay.events("$missed")).toHaveLength(1);
  });

  test("a script that comes after the snippet has given up leaves the default", async () => {
    const script = createLatch();
    const shop = await openShop({ head: headSnippet("$API").replace(" 1s", " 1ms"), interfere: () => script.opened });
    const page = await shop.visit();
    await eventually(() => painted(page)).toEqual(["Default"]);
    script.open();
    await page.waitForFunction("window.slotwise");
    await frames(page);
    expect([await painted(page), shop.relay.decisions()]).toEqual([["Default"], []]);
  });

  test("a preview link shows its layout and teaches nothing, and a crawler gets the default", async () => {
    const shop = await openShop();
    const { token } = await running.slotwise.admin("POST", `templates/${shop.id}/preview`, { layout: shop.chosen });
    const marketer = await newVisitor();
    await marketer.goto(`${shop.url}/?a=1&${new URLSearchParams({ "slotwise-preview": token })}#top`);
    await eventually(() => painted(marketer)).toEqual(["Variant"]);
    const crawler = await shop.visit("/", { userAgent: "Mozilla/5.0 (compatible; Googlebot/2.1)" });
    await eventually(() => painted(crawler)).toEqual(["Default"]);
    expect(await shop.totals()).toMatchObject({ decisions: 0 });
  });
});

describe("a page that a framework renders", () => {
  test("has the slots of a new route decided and filled before they are painted, even if it overtakes another", async () => {
    const answers = [createLatch(), createLatch()];
    const shop = await openShop({
      body: "<main>Home</main>",
      interfere: ({ path }) => path.includes("decide") && answers[shop.relay.decisions().length - 1].opened,
    });
    const page = await shop.visit();
    await page.waitForFunction("window.slotwise");
    for (const [count, route] of ["/one", "/two"].entries()) {
      const html = HEADING.replace("@", shop.id);
      await page.evaluate(
        `history.pushState({}, "", "${route}"); document.querySelector("main").innerHTML = '${html}'`,
      );
      await eventually(() => shop.relay.decisions()).toHaveLength(count + 1);
    }
    for (const answer of answers) {
      const answered = page.waitForEvent("requestfinished", (request) => request.url().includes("decide"));
      answer.open();
      await answered;
      await frames(page);
    }
    await eventually(() => painted(page)).toEqual(["Variant"]);
    await eventually(shop.totals).toMatchObject({ decisions: 1 });
  });

  test("keeps its variant through endless rendering, and does not hang if it fights back", async () => {
    const shop = await openShop({
      body: `<main>${HEADING}</main><script>
        const main = document.querySelector("main"), html = main.innerHTML, render = () => { main.innerHTML = html };
        const timer = setInterval(render, 5);
        const fight = () => new MutationObserver(() => main.innerHTML !== html && render())
          .observe(main, { subtree: true, characterData: true });
      </script>`,
    });
    const page = await shop.visit();
    await eventually(() => painted(page)).toEqual(["Variant"]);
    await eventually(shop.totals).toMatchObject({ decisions: 1 });
    await frames(page);
    expect(await painted(page)).toEqual(["Variant"]);
    await page.evaluate("clearInterval(timer); fight(); render()");
    await frames(page);
    expect(shop.relay.decisions()).toHaveLength(1);
  });
});

describe("consent", () => {
  test("is waited for with nothing stored or sent, and its withdrawal clears the id and the layout", async () => {
    const shop = await openShop({
      attributes: 'data-consent="pending"',
      template: ONE_VARIANT,
      body: `${HEADING}<button data-slotwise-goal="purchase">Buy</button>`,
    });
    const page = await newVisitor();
    const stored = () => page.evaluate("document.cookie + Object.keys(localStorage) + Object.keys(sessionStorage)");
    const sent = () => shop.relay.calls.filter(({ method }) => method === "POST");
    await page.goto(shop.url);
    await eventually(() => painted(page)).toEqual(["Default"]);
    await page.click("button");
    await frames(page);
    expect([await stored(), sent()]).toEqual(["", []]);

    await page.evaluate('slotwise.setConsent("granted")');
    // The decision counts before its answer is painted.
    await eventually(() => painted(page)).toEqual(["Default", "Variant"]);
    expect(await shop.totals()).toMatchObject({ decisions: 1, conversions: 0 });
    expect(await stored()).toContain("slotwise_id=");

    await page.evaluate('slotwise.setConsent("denied")');
    await page.click("button");
    await eventually(() => painted(page)).toEqual(["Default", "Variant", "Default"]);
    expect([await stored(), sent().length]).toEqual(["", 1]);
  });

  test("that is granted before the script has come is granted in time", async () => {
    const shop = await openShop({
      head: `<script>(window.slotwise ||= []).push((client) => client.setConsent("granted"))</script>
        ${blockingTag(`data-consent="pending" data-timeout="${PATIENCE}"`)}`,
    });
    const page = await shop.visit();
    await eventually(() => painted(page)).toEqual(["Variant"]);
  });
});

describe("a blocker", () => {
  test.each([
    ["the script", "**/slotwise.js", "Default"],
    ["decisions", "**/v1/decide/*", "Default"],
    ["only events", "**/v1/events", "Variant"],
  ])("that stops %s leaves a page that works", async (_, pattern, heading) => {
    const body = `${HEADING}<a href="#bought" data-slotwise-goal="purchase">Buy</a>`;
    const shop = await openShop({ template: ONE_VARIANT, body });
    const page = await newVisitor();
    await page.route(pattern, (route) => route.abort("blockedbyclient"));
    await page.goto(shop.url);
    await eventually(() => painted(page)).toEqual([heading]);
    await page.click("a");
    expect(page.url()).toContain("#bought");
    await eventually(shop.totals).toMatchObject({ decisions: Number(heading === "Variant"), conversions: 0 });
  });

  test("sees nothing but the site's own origin when the tag comes by a first-party path", async () => {
    const shop = await openShop({ head: `<script src="/s/v1/sdk/slotwise.js" data-timeout="${PATIENCE}"></script>` });
    const page = await shop.visit();
    await eventually(shop.totals).toMatchObject({ decisions: 1 });
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    expect(fetched).toContain(`${shop.url}/s/v1/decide/batch`);
    expect(fetched.filter((address) => !address.startsWith(shop.url))).toEqual([]);
  });
});

describe("the visitor", () => {
  test("keeps a layout by an id from the server when storage is refused", async () => {
    const refuse = `<script>for (const [owner, name] of [[document, "cookie"], [window, "localStorage"]]) {
      const refuse = () => { throw new DOMException("Refused", "SecurityError") };
      Object.defineProperty(owner, name, { get: refuse, set: refuse });
    }</script>`;
    const shop = await openShop({ head: refuse + blockingTag(`data-timeout="${PATIENCE}" data-visitor-id="ID"`) });
    const url = await serve({
      "/": shop.html.replace('"ID"', `"${await shop.seat()}"`),
      "/no-id": shop.html.replace('"ID"', '""'),
    });
    const page = await newVisitor();
    for (let load = 0; load < 2; load++) {
      await page.goto(url);
      await eventually(() => painted(page)).toEqual(["Variant"]);
    }
    await eventually(shop.totals).toMatchObject({ decisions: 1 });
    await page.goto(`${url}/no-id`);
    await eventually(shop.totals).toMatchObject({ decisions: 2 });
  });

  test("is joined to a user at login, and is a new visitor after logout", async () => {
    const shop = await openShop();
    const page = await shop.visit();
    await eventually(shop.totals).toMatchObject({ decisions: 1 });
    const before = await page.evaluate('slotwise.identify("user-7"), slotwise.flush().then(slotwise.visitorId)');
    await running.slotwise.trackFromServer({ name: "purchase", userId: "user-7" });
    expect(await shop.totals()).toMatchObject({ decisions: 1, conversions: 1 });
    expect(await page.evaluate("slotwise.identify(), slotwise.visitorId()")).not.toBe(before);
  });

  test("is a new visitor after logout on a later page, and not for being named again or not at all", async () => {
    const shop = await openShop({ attributes: 'data-user-id="7"' });
    const page = await shop.visit();
    const idAfter = (call: string) => page.evaluate(`${call}, slotwise.visitorId()`);
    await eventually(() => painted(page)).toEqual(["Variant"]);
    const id = await idAfter("0");
    expect(await idAfter("slotwise.identify(7)")).toBe(id);
    await page.goto(await serve({ "/": shop.html.replace('data-user-id="7"', "") }));
    expect(await idAfter("slotwise.identify(undefined)")).toBe(id);
    expect(await idAfter("slotwise.identify()")).not.toBe(id);
  });

  test("has a device, a source and a first visit filled in, which hold for the whole visit", async () => {
    const shop = await openShop({ template: { context: AUTOMATIC_CONTEXT }, attributes: 'data-context="plan=pro"' });
    const page = await newVisitor({ userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0) Mobile/15E148" });
    async function contextAt(path: string, from?: string, { later = false } = {}) {
      const before = shop.relay.decisions().length;
      if (later) await page.evaluate("localStorage.slotwise_visit = '{\"lastSeenAt\":0}'");
      await page.goto(shop.url + path, { referer: from && `http://${from}/` });
      await eventually(() => shop.relay.decisions()).toHaveLength(before + 1);
      return shop.relay.decisions()[before][0].context;
    }
    const first = { device: "phone", source: "search", visitor: "new", plan: "pro" };
    expect(await contextAt("/", "www.google.co.uk")).toEqual(first);
    expect(await contextAt("/?page=2")).toEqual(first);
    for (const [source, path, from] of [
      ["paid", "/?gclid=1", "www.google.com"],
      ["email", "/", "mail.google.com"],
      ["social", "/", "t.co"],
      ["referral", "/", "netflix.com"],
      ["direct", "/"],
    ])
      expect(await contextAt(path, from, { later: true })).toEqual({ ...first, source, visitor: "returning" });
    expect((await running.slotwise.learn(shop.id)).health.strays).toEqual({ device: 0, source: 0, visitor: 0 });
  });
});
