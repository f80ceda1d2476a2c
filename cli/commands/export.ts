import type { ExportPage, ExportRequest } from "../../shared/api/logs.ts";
import { type Connection, call } from "../client.ts";
import { writeOutput } from "../files/output.ts";
import { withProgress } from "../progress.ts";

interface Options extends Connection, Pick<ExportRequest, "format"> {
  readonly out?: string;
}

export async function run(id: string, options: Options): Promise<void> {
  const { rankers } = await call<{ rankers: { ranker: { id: string } }[] }>(options, "GET", "/v1/admin/rankers");
  const collection = rankers.some(({ ranker }) => ranker.id === id) ? "rankers" : "templates";
  const path = `/v1/admin/${collection}/${encodeURIComponent(id)}/export`;

  async function* pages(report: (done: number, total: number) => void): AsyncIterable<string> {
    let cursor: ExportPage["cursor"];
    let isEmpty = true;
    do {
      const page: ExportPage = await call(options, "POST", path, { format: options.format, cursor });
      yield page.text;
      isEmpty &&= page.text === "";
      cursor = page.cursor;
      if (cursor) report(cursor.from.epoch, cursor.from.end);
    } while (cursor);
    if (isEmpty) console.error("There are no decisions to export yet. They appear once the learner has run.");
  }
  await withProgress("Exporting", (report) => writeOutput(options.out, pages(report)));
}
