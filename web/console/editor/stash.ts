// Unsaved edits outlive a look at another screen, a reload and a new sign-in.
import type { Saved } from "../api/templates.ts";
import type { Draft } from "./draft.ts";

export interface Work {
  readonly draft: Draft;
  /** The version that the edits started from. A new template has none. */
  readonly base?: Saved;
}

const PREFIX = "slotwise.draft/";

const keyOf = (base: Saved | undefined): string => PREFIX + (base?.template.id ?? "");

export const hasStash = (): boolean => Object.keys(sessionStorage).some((key) => key.startsWith(PREFIX));

export function stash(work: Work): void {
  sessionStorage.setItem(keyOf(work.base), JSON.stringify(work));
}

export function readStash(base: Saved | undefined): Work | undefined {
  return JSON.parse(sessionStorage.getItem(keyOf(base)) ?? "null") ?? undefined;
}

export function clearStash(base: Saved | undefined): void {
  sessionStorage.removeItem(keyOf(base));
}
