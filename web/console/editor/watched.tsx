import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { LIMITS } from "../../../shared/limits.ts";
import { AddButton, IconButton } from "../ui/buttons.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import { Card } from "../ui/page.tsx";
import { useEditing } from "./editing.ts";

export function Watched(): ReactNode {
  const { draft, edit, faultAt } = useEditing();
  const rows = (draft.watch ?? []).map((event) => ({ event, isUnwanted: draft.unwanted?.includes(event) ?? false }));
  function change(changed: typeof rows): void {
    const events = (some: typeof rows) => (some.length > 0 ? some.map(({ event }) => event) : undefined);
    const unwanted = events(changed.filter(({ isUnwanted }) => isUnwanted));
    edit((next) => Object.assign(next, { watch: events(changed), unwanted }));
  }
  return (
    <Card
      title="Also watch"
      hint="Optional. These events do not steer traffic, but you are warned if one is proven to suffer."
    >
      {[...rows.entries()].map(([index, row]) => (
        <div key={index} className="with-tools">
          <div className="fields">
            <TextField
              label="Watched event"
              value={row.event}
              error={faultAt(`watch[${index}]`)}
              onChange={(event) => change(rows.with(index, { ...row, event }))}
            />
            <Select
              label="What is good"
              choices={[
                { value: "more", label: "More of it" },
                { value: "less", label: "Less of it" },
              ]}
              value={row.isUnwanted ? "less" : "more"}
              onChange={(good) => change(rows.with(index, { ...row, isUnwanted: good === "less" }))}
            />
          </div>
          <IconButton icon={Trash2} label="Stop watching this event" onClick={() => change(rows.toSpliced(index, 1))} />
        </div>
      ))}
      <AddButton
        disabled={rows.length >= LIMITS.watchedEvents}
        onClick={() => change([...rows, { event: "", isUnwanted: false }])}
      >
        Watch an event
      </AddButton>
    </Card>
  );
}
