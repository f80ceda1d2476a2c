import pRetry from "p-retry";
import * as z from "zod";
import type { Summary } from "../../shared/catalog/api.ts";
import { importCatalog } from "../../shared/catalog/import.ts";
import { readChanges } from "../../shared/catalog/read-changes.ts";
import { checkFileSize, readItems, withEmbeddings } from "../../shared/catalog/read-items.ts";
import { uploadCatalog } from "../../shared/catalog/upload.ts";
import { parse } from "../../shared/errors.ts";
import { resourceId } from "../../shared/template/names.ts";
import { type Connection, call } from "../client.ts";
import { readBytes } from "../files/bytes.ts";
import { withProgress } from "../progress.ts";

interface Options extends Connection {
  readonly json?: boolean;
}

const CATALOGS = "/v1/admin/catalogs";
const itemsPath = (id: string): string => `${CATALOGS}/${encodeURIComponent(id)}/items`;

function describe({ id, items, dimensions, embedding, attributes }: Summary): string {
  const vectors = embedding === "text" ? "embedded from their text" : `with embeddings of ${dimensions} dimensions`;
  const filters = attributes.length > 0 ? ` Shoppers can see and filter by: ${attributes.join(", ")}.` : "";
  return `${id}: ${items.toLocaleString("en")} ${items === 1 ? "item" : "items"}, ${vectors}.${filters}`;
}

function print(summary: Summary, { json }: Options): void {
  console.log(json ? JSON.stringify(summary, null, 2) : describe(summary));
}

export async function runImport(id: string, file: string, options: Options & { embeddings?: string }): Promise<void> {
  parse(z.object({ id: resourceId }), { id });
  // A wrong address or key is better found before a long read than after it.
  await call(options, "GET", "/v1/admin/me");
  const snapshot = await withProgress("Reading", async (report) => {
    await checkFileSize(file, () => readBytes(file, report));
    const { embeddings } = options;
    if (!embeddings) return importCatalog(readItems(file, readBytes(file, report)));
    return importCatalog(withEmbeddings(readItems(file, readBytes(file)), readBytes(embeddings, report)));
  });
  // A table that is throttled refuses a part now and then, and sending one twice does no harm.
  const send = (method: string, path: string, body: unknown) =>
    pRetry(() => call(options, method, path, body), { retries: 3 });
  print(await withProgress("Uploading", (report) => uploadCatalog(snapshot, send, id, report)), options);
}

export async function runUpdate(id: string, file: string, options: Options): Promise<void> {
  const { changes, places } = await readChanges(file, readBytes(file));
  const summary = await call<Summary>(options, "PATCH", itemsPath(id), changes).catch((cause: Error) => {
    // The server knows an item by its position, and the user by its line.
    throw new Error(
      cause.message.replace(/\bitems\[(\d+)\]/g, (_, index) => places[index]),
      { cause },
    );
  });
  print(summary, options);
}

export async function runRemove(id: string, remove: string[], options: Options): Promise<void> {
  print(await call<Summary>(options, "PATCH", itemsPath(id), { remove }), options);
}

export async function runList(options: Options): Promise<void> {
  const answer = await call<{ catalogs: Summary[] }>(options, "GET", CATALOGS);
  console.log(
    options.json
      ? JSON.stringify(answer, null, 2)
      : answer.catalogs.map(describe).join("\n") || "There are no catalogs.",
  );
}
