// What to paste into a site. Names are escaped for where they land, so a snippet holds them as text.
import type { Goal } from "../../../shared/template/goal.ts";
import type { Template } from "../../../shared/template/schema.ts";
import { kindOfSlot, partsOf, type SlotKind } from "./content.ts";
import { eventScores, mainEvent } from "./goal-events.ts";

const TAGS: Record<SlotKind, string> = { heading: "h1", text: "p", image: "img", button: "a" };

/** The browser writes the markup, and so does the escaping. Nothing loads in a document that has no window. */
function markup(tag: string, attributes: Record<string, string | undefined>, text: string): string {
  const element = document.implementation.createHTMLDocument().createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) element.setAttribute(name, value);
  element.textContent = text;
  return element.outerHTML;
}

export function slotMarkup({ id, slots }: Template): string {
  const lines = slots.map((slot) => {
    const kind = kindOfSlot(slot);
    const { text = "What stands here today", image = "…", alt = "", link = "…" } = partsOf(slot.variants[0].content);
    const own =
      kind === "image"
        ? { src: image.startsWith("data:") ? "…" : image, alt }
        : { href: kind === "button" ? link : undefined };
    return markup(TAGS[kind], { "data-slotwise-slot": `${id}/${slot.id}`, ...own }, text);
  });
  return lines.join("\n");
}

export function goalMarkup({ goal }: Template): string {
  const value = goal.type === "conversion" ? undefined : "49";
  return eventScores(goal)
    .map(({ event }) => markup("button", { "data-slotwise-goal": event, "data-slotwise-value": value }, "Your button"))
    .join("\n");
}

export function goalScript({ goal }: Template): string {
  const event = JSON.stringify(mainEvent(goal)).replaceAll("<", "\\u003c");
  return `(window.slotwise ||= []).push((slotwise) => slotwise.track(${event}, { id: orderId, value: 49 }));`;
}

function curl(path: string, body: object, header = ""): string {
  return `curl ${location.origin}${path} ${header}\\\n  -d '${JSON.stringify(body).replaceAll("'", "'\\''")}'`;
}

export const decideCall = ({ id }: Template): string => curl("/v1/decide", { templateId: id, visitorId: "visitor-1" });

export function eventCall(goal: Goal, whose: object): string {
  const events = [{ name: mainEvent(goal), id: "order-1", value: 49, ...whose }];
  return curl("/v1/events", { events }, goal.source === "server" ? '-H "Authorization: Bearer $SERVER_KEY" ' : "");
}

export function rankCall(rankerId: string): string {
  const actions = ["sport", "music"].map((topic) => ({ id: `${topic}-story`, features: { topic } }));
  return curl("/v1/rank", { rankerId, context: { device: "phone" }, actions });
}

export const recommendCall = (request: object): string => curl("/v1/recommend", request);
