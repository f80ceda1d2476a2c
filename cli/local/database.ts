// A DynamoDB on this machine: dynalite in this process, or an endpoint that the user names.

import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CreateTableCommand, DynamoDBClient, waitUntilTableExists } from "@aws-sdk/client-dynamodb";
import dynalite from "dynalite";
import { Level } from "level";
import { InputError } from "../../shared/errors.ts";
import { drainerOf } from "./drain.ts";
import { listen } from "./listen.ts";

export interface Database {
  readonly endpoint: string;
  readonly client: DynamoDBClient;
  close(): Promise<void>;
}

export const tableFolder = (data: string): string => join(data, "table");

/** Where a table's server leaves its endpoint, for its owner alone to read. */
export const endpointFile = (folder: string): string => join(folder, "endpoint");

const LOOPBACK = new Set(["127.0.0.1", "localhost", "[::1]"]);

/** A local server takes any credentials, so real ones are looked up only for an endpoint elsewhere. */
export function connect(endpoint: string, accessKeyId = "local"): Database {
  const local = {
    region: process.env.AWS_REGION ?? "us-east-1",
    credentials: { accessKeyId, secretAccessKey: "local" },
  };
  const client = new DynamoDBClient({
    endpoint,
    maxAttempts: 8,
    ...(LOOPBACK.has(new URL(endpoint).hostname) ? local : {}),
  });
  return { endpoint, client, close: async () => client.destroy() };
}

/** dynalite would meet a locked folder only at its first request, and then crash. */
async function isLocked(folder: string): Promise<boolean> {
  const level = new Level(folder);
  try {
    await level.open();
  } catch (error) {
    const { cause } = error as { cause: NodeJS.ErrnoException };
    if (cause.code === "LEVEL_LOCKED") return true;
    throw cause;
  }
  await level.close();
  return false;
}

/**
 * Starts dynalite on a folder, or in memory. It checks no credentials and lets any web page call it, so its endpoint
 * ends in a secret, and it hangs up on a request without that.
 */
export async function startEmbedded(folder?: string, port = 0): Promise<Database> {
  if (folder && (await isLocked(folder))) {
    throw new InputError({
      field: "--data",
      message: "Another slotwise dev is using this folder; stop it, or choose another.",
    });
  }
  const server = dynalite({ path: folder, createTableMs: 0 });
  const secretPath = `/${randomUUID()}`;
  server.keepAliveTimeout = 0;
  server.prependListener("request", (request) => {
    if (!request.url?.startsWith(secretPath)) request.destroy();
  });
  // dynalite throws from its own listener when a caller hangs up half-way, which would end this process.
  server.on("request", (request) => request.removeAllListeners("error"));
  // It also throws if its files close between two steps of one request.
  const drain = drainerOf(server);
  const listening = await listen(server, port);
  const database = connect(listening.url + secretPath);
  if (folder) await writeFile(endpointFile(folder), database.endpoint, { mode: 0o600 });
  return { ...database, close: () => database.close().then(drain).then(listening.close) };
}

/** The table in a folder, through the process that holds it if there is one. */
export async function joinEmbedded(folder: string): Promise<Database> {
  return (await isLocked(folder)) ? connect(await readFile(endpointFile(folder), "utf8")) : startEmbedded(folder);
}

/** Creates the table as the stack does, unless it exists. */
export async function ensureTable({ client }: Database, TableName: string): Promise<void> {
  const create = new CreateTableCommand({
    TableName,
    BillingMode: "PAY_PER_REQUEST",
    AttributeDefinitions: ["pk", "sk"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
    KeySchema: [
      { AttributeName: "pk", KeyType: "HASH" },
      { AttributeName: "sk", KeyType: "RANGE" },
    ],
  });
  await client.send(create).catch((error: Error) => {
    if (error.name !== "ResourceInUseException") throw error;
  });
  await waitUntilTableExists({ client, minDelay: 0.02, maxDelay: 2, maxWaitTime: 120 }, { TableName });
}
