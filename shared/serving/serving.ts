// The rules for what a visitor is shown. The library and the public API both follow them.
import { InputError } from "../errors.ts";
import { windowEnd } from "../goals/scoring.ts";
import type { Policy } from "../layout/policy.ts";
import { createSampler } from "../layout/sampler.ts";
import type { Context, Decision } from "../log/record.ts";
import type { Random } from "../math/random.ts";
import { blockingFault, defaultLayout } from "../template/consistency.ts";
import { type Edition, type Space, spaceOf, toKeys } from "../template/edition.ts";
import { type Exclusion, firstAllowed, isAllowed, type Layout, rulesOut } from "../template/exclusions.ts";
import { createContextReader, isInAudience, type RawContext, type Reading } from "./context.ts";
import type { Lots } from "./lots.ts";

/** An edition and a policy, made ready to answer many visits. */
export interface Serving {
  readonly edition: Edition;
  readonly space: Space;
  readonly defaults: Layout;
  readonly policyVersion: number;
  readonly sampler: ReturnType<typeof createSampler>;
  readonly readContext: (raw?: RawContext) => Reading;
}

export interface Visit extends Reading {
  readonly at: number;
  /** The call's own exclusions, by variant key. */
  readonly exclude: readonly Exclusion[] | undefined;
}

/** Why a visitor gets a layout without a decision, so that nothing is logged or learned. */
export type Pass = "draft" | "paused" | "finished" | "not-started" | "ended" | "not-eligible" | "outside-share";

export function prepare(edition: Edition, policy: Policy | undefined, policyVersion: number): Serving {
  const space = spaceOf(edition);
  return {
    edition,
    space,
    defaults: Object.freeze(defaultLayout(space.slots)),
    policyVersion,
    sampler: createSampler(space, policy),
    readContext: createContextReader(space.context),
  };
}

/** An exclusion that names a variant since retired rules out nothing, so a page that lags the template still works. */
export function readVisit(
  serving: Serving,
  raw: RawContext | undefined,
  ids: readonly Exclusion[] | undefined,
  at: number,
): Visit {
  const { context, strays } = serving.readContext(raw);
  if (!ids?.length) return { context, strays, at, exclude: undefined };
  const { slots, exclude: standing } = serving.space;
  const exclude = ids
    .map((exclusion) => toKeys(serving.edition, exclusion))
    .filter((exclusion) => isOffered(serving, exclusion));
  const fault = blockingFault(slots, [...standing, ...exclude]);
  if (fault) throw new InputError(fault);
  return { context, strays, at, exclude };
}

function isOffered({ space }: Serving, variants: Layout): boolean {
  return Object.entries(variants).every(([slot, key]) =>
    space.slots.find(({ id }) => id === slot)?.variants.includes(key),
  );
}

/** What the holdout sees: the default layout, or the nearest to it that this call allows. */
function baseline({ space, defaults }: Serving, { exclude }: Visit): Layout {
  return (exclude && firstAllowed(space.slots, [...space.exclude, ...exclude])) ?? defaults;
}

function shippedLayout({ edition }: Serving, context: Context): Layout | undefined {
  const { status, shipped } = edition.template;
  if (status !== "finished" || !shipped) return undefined;
  const { layout } = shipped.audiences.find(({ audience }) => isInAudience(context, audience)) ?? shipped;
  return toKeys(edition, layout);
}

/** What a visitor outside the holdout sees when no layout is being drawn. */
export function fixedLayout(serving: Serving, visit: Visit): Layout {
  const { eligible = {} } = serving.edition.template;
  const shipped = isInAudience(visit.context, eligible) ? shippedLayout(serving, visit.context) : undefined;
  return shipped && isAllowed(shipped, visit.exclude ?? []) ? shipped : baseline(serving, visit);
}

/** Why the template makes no decisions at this time, if it does not. */
export function passForAll({ edition }: Serving, at: number): Pass | undefined {
  const { status, shipped, startsAt, endsAt } = edition.template;
  if (status === "finished") return shipped?.keepHoldout ? undefined : status;
  if (status !== "live") return status;
  if (startsAt && at < Date.parse(startsAt)) return "not-started";
  return endsAt && at >= Date.parse(endsAt) ? "ended" : undefined;
}

/** Why this visitor gets no new decision, if so. */
export function passForVisitor({ edition }: Serving, { context }: Visit, lots: Lots): Pass | undefined {
  const { eligible, share = 1 } = edition.template;
  if (eligible && !isInAudience(context, eligible)) return "not-eligible";
  return lots.share < share ? undefined : "outside-share";
}

/** Whether a visitor keeps an earlier decision: its window is open, and its layout could still be shown. */
export function stillStands(
  serving: Serving,
  { at, choice, holdout }: Pick<Decision, "at" | "choice" | "holdout">,
  visit: Visit,
): boolean {
  const { space, edition } = serving;
  if (visit.at > windowEnd(space.goal, at)) return false;
  if (Object.keys(choice).length !== space.slots.length || !isOffered(serving, choice)) return false;
  if (holdout) return rulesOut(baseline(serving, visit), choice);
  if (edition.template.status === "finished") return rulesOut(fixedLayout(serving, visit), choice);
  return isAllowed(choice, space.exclude) && isAllowed(choice, visit.exclude ?? []);
}

type Place = Pick<Decision, "first" | "opening" | "supplants" | "began">;

export type Identity = Place & Pick<Decision, "id" | "visitor" | "previous" | "deferred">;

/** A visitor's last decision. It is `deferred` for as long as it has not been seen. */
export type Last = Pick<Decision, "id" | "at" | "measurement" | "opening" | "began" | "deferred"> &
  Partial<Pick<Decision, "first">>;

/**
 * How a visitor's next decision stands to their last, and the measurement that they have then taken part in. One that
 * overrides an open decision goes on with that visit. Were it to enter a new measurement, a new default layout would
 * bring in the holdout's keenest visitors at once, and the others' only after their windows.
 *
 * A first decision that was never seen gives way to the next, which keeps its window if that is still open.
 */
export function placeAfter(
  { space, edition }: Serving,
  last: Last | undefined,
  visit: Visit,
): Place & Pick<Decision, "measurement"> {
  const isOpen = (since: number): boolean => visit.at <= windowEnd(space.goal, since);
  if (last?.first && last.deferred && last.measurement === edition.measurement) {
    const began = last.began ?? last.at;
    return { first: true, supplants: last.id, began: isOpen(began) ? began : undefined, measurement: last.measurement };
  }
  if (last && isOpen(last.at)) return { first: false, opening: last.opening ?? last.id, measurement: last.measurement };
  return { first: !last || last.measurement < edition.measurement, measurement: edition.measurement };
}

export function makeDecision(serving: Serving, visit: Visit, lots: Lots, identity: Identity, random: Random): Decision {
  const { template, measurement } = serving.edition;
  const holdout = lots.holdout < template.holdout;
  const { layout, propensity } =
    holdout || template.status === "finished"
      ? { layout: holdout ? baseline(serving, visit) : fixedLayout(serving, visit), propensity: 1 }
      : serving.sampler.draw(visit.context, visit.exclude, random);
  return {
    kind: "layout",
    id: identity.id,
    at: visit.at,
    choice: layout,
    context: visit.context,
    propensity,
    holdout,
    policy: serving.policyVersion,
    measurement,
    first: identity.first,
    opening: identity.opening,
    supplants: identity.supplants,
    began: identity.began,
    previous: identity.previous,
    visitor: identity.visitor,
    deferred: identity.deferred,
    strays: visit.strays,
  };
}
