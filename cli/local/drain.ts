import type { Server, ServerResponse } from "node:http";
import { setTimeout } from "node:timers/promises";

const POLL_MILLISECONDS = 5;

/** A caller who hangs up does not stop the work, so no event of the connection says when that has ended. */
const isAtWork = ({ req, writableEnded }: ServerResponse): boolean => req.readableEnded && !writableEnded;

/**
 * Makes a function that hangs up on every caller, old and new, and returns once each request that had arrived whole
 * has been dealt with. The server must end every response that it begins.
 */
export function drainerOf(server: Server): () => Promise<void> {
  const unanswered = new Set<ServerResponse>();
  server.prependListener("request", (_, response) => {
    unanswered.add(response.once("finish", () => unanswered.delete(response)));
  });
  return async () => {
    server.on("connection", (socket) => socket.destroy());
    server.closeAllConnections();
    do await setTimeout(POLL_MILLISECONDS);
    while ([...unanswered].some(isAtWork));
  };
}
