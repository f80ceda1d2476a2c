// Decisions, events, ids and consent: the part of the client that the script tag has too. No method throws or rejects.
import type { BatchResponse, DecideRequest, DecideResponse } from "../../shared/api/decide.ts";
import type { Problem } from "../../shared/api/problem.ts";
import { EXPOSURE, MISSED, MISSED_WITHIN } from "../../shared/log/record.ts";
import { createIdentity, randomId } from "./identity.ts";
import { createOutbox } from "./outbox.ts";
import { batched, createTransport } from "./transport.ts";
import type {
  ClientOptions,
  Consent,
  Content,
  DecideOptions,
  Decision,
  EventDetails,
  Receipt,
  Visitor,
} from "./types.ts";

export interface CoreClient {
  /** Gets a layout, or the fallback after the time-out. Calls made together share one request. */
  decide<Slots = Content>(templateId: string, options?: DecideOptions<Slots>): Promise<Decision<Slots>>;
  /** Says that a deferred decision is on screen, which makes it count. */
  expose(decision: Pick<Decision, "decisionId"> & Partial<Decision<unknown>>, visitor?: Visitor): Promise<Receipt>;
  /** Reports an event, with retries. It resolves once the event is stored or given up on. */
  track(name: string, details?: EventDetails): Promise<Receipt>;
  /** At login, joins the visitor to this user. At logout, call it with no argument: the browser becomes a new visitor. */
  identify(userId?: string): void;
  /** Withdrawing consent clears the visitor's id. */
  setConsent(consent: Consent): void;
  consent(): Consent;
  /** Calls the listener whenever consent changes. Returns what stops that. */
  onConsent(listener: () => void): () => void;
  /** This browser's id, to pass to a server or a checkout. Without consent there is none. */
  visitorId(): string | undefined;
  /** Resolves once every event so far is stored or given up on. */
  flush(): Promise<unknown>;
}

/** Calls the API if there is consent, and gives nothing in place of a failure. */
export type Ask = <Answer>(path: string, body: object, timeout?: number) => Promise<Answer | undefined>;

interface Core {
  readonly client: CoreClient;
  readonly ask: Ask;
  /** The ids to send with a call. */
  whose(given: Visitor): Visitor;
  /** Gives nothing if the work outlasts the time-out. The work goes on. */
  inTime<Result>(work: Promise<Result>): Promise<Result | undefined>;
}

type Answer = Partial<DecideResponse & Problem>;

const DECISIONS_A_REQUEST = 20;
const NO_DECISION = { decisionId: null, layout: {}, content: {}, propensity: 1, holdout: false };

export function createCore(options: ClientOptions): Core {
  const { timeout = 1000, onExposure, onError = (error) => console.warn("Slotwise:", error) } = options;
  let { visitorId, consent = "granted" } = options;
  let userId = toId(options.userId);
  const page: Document | undefined = globalThis.document;
  // A server's client serves many visitors, so it makes up no id of its own.
  const identity = page && createIdentity(options.cookieDomain);
  const listeners = new Set<() => void>();
  const isAllowed = (): boolean => consent === "granted";
  const transport = createTransport(options.url, options.serverKey);
  const outbox = createOutbox(transport, isAllowed, onError);

  const ask: Ask = async <Answer>(path: string, body: object, time = timeout) =>
    isAllowed() ? transport.post<Answer>(path, body, time).catch((error) => void onError(error)) : undefined;

  const askForDecision = batched(DECISIONS_A_REQUEST, async (requests: DecideRequest[]) => {
    const answer = await ask<BatchResponse>("decide/batch", { requests }, page ? MISSED_WITHIN : timeout);
    return answer?.results ?? [];
  });

  /** On a server, ids given to one call replace the client's, since mixing the two could join two people. */
  function whose(given: Visitor): Visitor {
    const own: Visitor = !page && (given.visitorId || given.userId) ? {} : { visitorId: client.visitorId(), userId };
    return { visitorId: toId(given.visitorId || own.visitorId), userId: toId(given.userId || own.userId) };
  }

  function inTime<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, timeout);
      work.then(resolve).then(() => clearTimeout(timer));
    });
  }

  function forget(): void {
    visitorId = undefined;
    identity?.clear();
  }

  const client: CoreClient = {
    async decide<Slots>(templateId: string, { defer, fallback, ...given }: DecideOptions<Slots> = {}) {
      const ids = whose(given);
      const answer = askForDecision({
        templateId,
        userAgent: options.userAgent,
        preview: options.preview ?? page?.URL.match(/[?&]slotwise-preview=([^&#]+)/)?.[1],
        ...given,
        ...ids,
        context: { ...options.context, ...given.context },
        // Only a page that is being looked at can take a late answer back. Others count a decision by its exposure.
        defer: defer || (page?.hidden ?? true),
        confirms: true,
      }) as Promise<Answer | undefined>;
      const result = await inTime(answer);
      if (result?.layout && isAllowed()) {
        const decision = { templateId, deferred: false, ...result } as Decision<Slots>;
        const exposure = !defer && client.expose(decision, ids);
        // A serverless function may be frozen as soon as it has answered, so a server waits for the exposure.
        if (exposure && !page) await inTime(exposure);
        return decision;
      }
      answer.then((late) => {
        if (late?.detail) onError(new Error(late.detail));
        if (late?.decisionId && !late.deferred && !late.repeated && !defer)
          outbox.send({ name: MISSED, decisionId: late.decisionId, ...ids });
      });
      const reason = isAllowed() ? "unavailable" : "no-consent";
      return { templateId, ...NO_DECISION, reason, ...fallback };
    },
    async expose(decision, visitor = {}) {
      const { decisionId, deferred } = decision;
      // A page that loads in a background tab, or is prerendered, may never be looked at.
      if (page?.hidden) await new Promise((shown) => page.addEventListener("visibilitychange", shown, { once: true }));
      if (!decisionId || !isAllowed()) return { accepted: false };
      Promise.resolve(decision as Decision)
        .then(onExposure)
        .catch(onError);
      return deferred === false ? { accepted: true } : outbox.send({ name: EXPOSURE, decisionId, ...whose(visitor) });
    },
    track(name, details = {}) {
      // The API names a full refund after its order, so that an order is refunded in full only once.
      const order = toId(details.order);
      const id = toId(details.id) ?? (order && details.value === undefined ? undefined : randomId());
      const decisionId = toId(details.decisionId);
      return outbox.send({ name, ...details, ...whose(details), id, order, decisionId });
    },
    identify(...given: [userId?: string]) {
      const id = toId(given[0]);
      // The login may have been on an earlier page, so a logout goes by the call alone.
      if (!given.length || (userId && id !== userId)) forget();
      if (id === userId) return;
      userId = id;
      // Any event with both ids joins them, so a purchase that a server reports by user id finds the decision.
      if (id) client.track("$login");
    },
    setConsent(given) {
      if (given === consent) return;
      if (given === "denied" || isAllowed()) forget();
      consent = given;
      for (const listener of listeners) listener();
    },
    consent: () => consent,
    onConsent(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    visitorId: () => (isAllowed() ? visitorId || identity?.get() : undefined),
    flush: outbox.flush,
  };

  if (consent === "denied") forget();
  page?.addEventListener("visibilitychange", () => page.hidden && outbox.abandon());
  return { client, ask, whose, inTime };
}

/** Pages often hold an id as a number, or as an empty string when there is none. */
function toId(id: string | number | null | undefined): string | undefined {
  return id ? `${id}` : undefined;
}
