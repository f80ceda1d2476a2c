// Reads, indexes and uploads a catalog away from the page, which would otherwise freeze on a large one.
import "../validation.ts";
import { importCatalog } from "../../../shared/catalog/import.ts";
import { checkFileSize, readItems, withEmbeddings } from "../../../shared/catalog/read-items.ts";
import { type AdminCall, uploadCatalog } from "../../../shared/catalog/upload.ts";
import type { Fault } from "../../../shared/errors.ts";
import { faultsOfFailure, send } from "../api/http.ts";

export interface ImportJob {
  readonly id: string;
  readonly file: File;
  readonly embeddings?: File;
  readonly token: string;
}

export interface Progress {
  readonly stage: "Reading" | "Indexing" | "Uploading";
  /** Absent while it cannot be told. */
  readonly share?: number;
}

/** No faults means that the catalog is serving. */
export type ImportNews = Progress | { readonly faults: readonly Fault[] };

const CHUNK_BYTES = 2 ** 20;

const tell = (news: ImportNews): void => postMessage(news);

async function* chunksOf(file: File, onRead?: (share: number) => void): AsyncIterable<Uint8Array> {
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    onRead?.(start / file.size);
    yield new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer());
  }
  onRead?.(1);
}

async function run({ id, file, embeddings, token }: ImportJob): Promise<void> {
  tell({ stage: "Reading" });
  await checkFileSize(file.name, () => chunksOf(file));
  const bytes = chunksOf(file, (share) => tell(share < 1 ? { stage: "Reading", share } : { stage: "Indexing" }));
  const items = readItems(file.name, bytes);
  const snapshot = await importCatalog(embeddings ? withEmbeddings(items, chunksOf(embeddings)) : items);
  const call: AdminCall = async (...request) => (await send(...request, { Authorization: `Bearer ${token}` })).json();
  await uploadCatalog(snapshot, call, id, (done, total) => tell({ stage: "Uploading", share: done / total }));
}

addEventListener("message", ({ data }: MessageEvent<ImportJob>) =>
  run(data).then(
    () => tell({ faults: [] }),
    (error) => tell({ faults: faultsOfFailure(error) }),
  ),
);
