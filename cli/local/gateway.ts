// Stands in for API Gateway: it hands each request to a Lambda handler as an HTTP API event.
import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import type { HttpHandler } from "../../functions/http/app.ts";
import { MAX_BODY_BYTES } from "../../functions/http/exchange.ts";

export function toEvent(
  method: string,
  target: string,
  headers: Record<string, string>,
  body: Buffer,
): APIGatewayProxyEventV2 {
  const [path, ...query] = target.split("?");
  const now = new Date();
  return {
    version: "2.0",
    routeKey: "$default",
    rawPath: path,
    rawQueryString: query.join("?"),
    headers,
    body: body.length > 0 ? body.toString("base64") : undefined,
    isBase64Encoded: body.length > 0,
    requestContext: {
      accountId: "local",
      apiId: "local",
      domainName: headers.host ?? "localhost",
      domainPrefix: "local",
      http: { method, path, protocol: "HTTP/1.1", sourceIp: "127.0.0.1", userAgent: headers["user-agent"] ?? "" },
      requestId: randomUUID(),
      routeKey: "$default",
      stage: "$default",
      time: now.toISOString(),
      timeEpoch: now.getTime(),
    },
  };
}

async function* limited(request: IncomingMessage, response: ServerResponse): AsyncIterable<Buffer> {
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) yield chunk;
    else if (!response.headersSent) refuseSize(response);
  }
}

function refuseSize(response: ServerResponse): void {
  const problem = {
    type: "about:blank",
    title: "Payload Too Large",
    status: 413,
    detail: "body: It is past what Lambda takes in one call; send less at once.",
  };
  response.writeHead(413, { "Content-Type": "application/problem+json" }).end(JSON.stringify(problem));
}

export function createGateway(handlerFor: (path: string) => HttpHandler): Server {
  async function relay(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(limited(request, response));
    if (response.headersSent) return;
    const headers = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name, String(value)]));
    const event = toEvent(request.method ?? "GET", request.url ?? "/", headers, body);
    const result = await handlerFor(event.rawPath)(event);
    response.writeHead(result.statusCode ?? 200, result.headers as Record<string, string>);
    response.end(Buffer.from(result.body ?? "", result.isBase64Encoded ? "base64" : "utf8"));
  }
  return createServer({ keepAliveTimeout: 60_000 }, (request, response) =>
    relay(request, response).catch(() => response.destroy().end()),
  );
}
