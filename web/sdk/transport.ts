// How the client talks to the API.
import type { Problem } from "../../shared/api/problem.ts";

export interface Transport {
  /** Throws unless the whole answer arrives within `timeout` milliseconds and is a success. */
  post<Answer>(path: string, body: object, timeout: number): Promise<Answer>;
  /** Hands a request to the browser, which sends it even if the page is gone. */
  beacon(path: string, body: object): void;
}

/** The request itself is at fault, so sending it again would not help. A wrong key or address may yet be mended. */
export class Refusal extends Error {}

/** JSON goes as `text/plain`, the default for a string, so a call to another origin needs no preflight. */
export function createTransport(url: string, serverKey: string | undefined): Transport {
  const address = (path: string): string => `${url.replace(/\/$/, "")}/v1/${path}`;
  return {
    async post(path, body, timeout) {
      const response = await fetch(address(path), {
        method: "POST",
        headers: serverKey ? { Authorization: `Bearer ${serverKey}` } : {},
        body: JSON.stringify(body),
        keepalive: path.endsWith("events"),
        signal: AbortSignal.timeout(timeout),
      });
      const { ok, status } = response;
      if (ok) return response.json();
      const { detail = `${address(path)} answered ${status}` }: Partial<Problem> = await response
        .json()
        .catch(() => ({}));
      throw status === 400 || status === 413 ? new Refusal(detail) : new Error(detail);
    },
    beacon: (path, body) => navigator.sendBeacon(address(path), JSON.stringify(body)),
  };
}

/** Gathers the calls made in one turn of the event loop, and sends up to `size` of them together. */
export function batched<Item, Result>(
  size: number,
  send: (items: Item[]) => Promise<Result[]>,
): (item: Item) => Promise<Result> {
  let open: { items: Item[]; results: Promise<Result[]> } | undefined;
  return async (item) => {
    if (!open || open.items.length === size) {
      const items: Item[] = [];
      const results = Promise.resolve().then(() => {
        open = undefined;
        return send(items);
      });
      open = { items, results };
    }
    const index = open.items.push(item) - 1;
    return (await open.results)[index];
  };
}
