import { produce } from "immer";
import { useState } from "react";
import type { Saved } from "../api/templates.ts";
import { changesBetween, isEdit, isSame } from "../templates/changes.ts";
import { blankDraft, type Draft, toDraft } from "./draft.ts";
import { clearStash, readStash, stash, type Work } from "./stash.ts";

interface Working extends Work {
  readonly isDirty: boolean;
  edit(recipe: (draft: Draft) => unknown): void;
  /** Starts over from other edits or, with none, from the saved version. */
  restart(work?: Work): void;
  /** Says that this draft is saved. What was typed while that took its time stays, as edits of the new version. */
  settle(stored: Saved): void;
}

/** Launching, pausing and shipping touch nothing that the editor changes, so edits move along with them. */
function followStatus(work: Work, saved: Saved | undefined): Work {
  if (!saved || !work.base || saved.etag === work.base.etag) return work;
  if (changesBetween(work.base.template, saved.template).some(isEdit)) return work;
  return { base: saved, draft: { ...work.draft, status: saved.template.status, shipped: saved.template.shipped } };
}

/** The draft of a template, or of a new one. Until it is edited, it follows the saved version. */
export function useWork(saved: Saved | undefined): Working {
  const [blank] = useState(blankDraft);
  const [edited, setEdited] = useState(() => readStash(saved));
  const untouched = (base: Saved | undefined): Draft => (base ? toDraft(base.template) : blank);
  const { draft, base } = edited ? followStatus(edited, saved) : { draft: untouched(saved), base: saved };
  const isDirty = edited !== undefined;

  function restart(work?: Work): void {
    const changed = work && !isSame(work.draft, untouched(work.base)) ? work : undefined;
    if (changed) stash(changed);
    else clearStash(saved);
    setEdited(changed);
  }

  function settle(stored: Saved): void {
    const latest = readStash(saved)?.draft;
    restart();
    if (latest && !isSame(latest, draft)) restart({ base: stored, draft: { ...latest, id: draft.id } });
  }

  const edit: Working["edit"] = (recipe) =>
    restart({ base, draft: produce(draft, (next: Draft) => void recipe(next)) });
  return { draft, base, isDirty, edit, restart, settle };
}
