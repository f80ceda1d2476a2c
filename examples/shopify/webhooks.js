// Turns Shopify's signed webhooks into purchases and refunds.
import { createHmac, timingSafeEqual } from "node:crypto";

/** Both sides count the goods alone, after discounts and in the shop's own currency, whatever the buyer paid in. */
const inShopMoney = (prices) => Number(prices.shop_money.amount);

function isSigned(body, signature, secret) {
  const expected = createHmac("sha256", secret).update(body).digest();
  const given = Buffer.from(signature ?? "", "base64");
  return given.length === expected.length && timingSafeEqual(given, expected);
}

/**
 * Shopify delivers webhooks in any order, and some twice. So each one reports all that has happened to its order, under
 * Shopify's own ids, by which nothing counts twice.
 */
async function reportOrder(order, slotwise) {
  const visitorId = order.note_attributes?.find(({ name }) => name === "_slotwise_id")?.value;
  if (!visitorId || order.test) return [];
  const value = inShopMoney(order.subtotal_price_set);
  const purchase = await slotwise.track("purchase", { id: order.id, visitorId, value, at: order.created_at });
  if (purchase.reason === "unavailable") return [purchase];
  const refunds = order.refunds.flatMap(({ id, refund_line_items: lines }) => {
    const value = lines.reduce((sum, line) => sum + inShopMoney(line.subtotal_set), 0);
    return value > 0 ? slotwise.track("refund", { id, order: order.id, value }) : [];
  });
  return Promise.all(refunds);
}

/** Returns the status to answer with. `body` is the request's raw bytes, since those are what Shopify signs. */
export async function receiveWebhook({ headers, body }, { secret, slotwise }) {
  if (!isSigned(body, headers["x-shopify-hmac-sha256"], secret)) return 401;
  const receipts = await reportOrder(JSON.parse(body), slotwise);
  // After anything but a success, Shopify delivers again. An order with no decision behind it is no failure.
  return receipts.some(({ reason }) => reason === "unavailable") ? 503 : 200;
}
