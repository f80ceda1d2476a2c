import * as z from "zod";
import { admitRootKey, bearerOf, findAccessKey, unauthorized } from "../auth/access.ts";
import { signInRoute } from "../auth/sign-in.ts";
import { catalogRoutes } from "../catalog/admin-routes.ts";
import { recommendRoutes } from "../catalog/routes.ts";
import { createHandler, type Gate, type HttpHandler } from "../http/app.ts";
import { describeApi } from "../http/openapi.ts";
import { HttpError } from "../http/problem.ts";
import { type Route, route } from "../http/route.ts";
import { publicRoutes } from "../public/routes.ts";
import type { AdminServices } from "../services.ts";
import { auditRoutes } from "./audit.ts";
import { COLLECTIONS } from "./collections.ts";
import { consoleRoutes } from "./console.ts";
import { definitionRoutes } from "./definitions.ts";
import { erasureRoute } from "./erasures.ts";
import { exportRoute } from "./export.ts";
import { journeysRoute } from "./journeys.ts";
import { keyRoutes } from "./keys.ts";
import { learningRoutes } from "./learning.ts";
import { previewRoute } from "./previews.ts";
import { tasteRoutes, votingRoute } from "./taste/routes.ts";
import { whatIfRoute } from "./what-if.ts";

async function identify(services: AdminServices, authorization: string | undefined): Promise<string> {
  const token = bearerOf(authorization);
  if (token === undefined) throw unauthorized("admin");
  await admitRootKey(services.store, await services.rootKey());
  const person = await services.verifySignIn?.(token);
  if (person !== undefined) return person;
  const key = await findAccessKey(services.store, token);
  if (!key) throw unauthorized("admin");
  if (key.role === "admin") return key.name;
  throw new HttpError(403, { field: "Authorization", message: "This is a server key; send an admin key." });
}

function adminRoutes(services: AdminServices): Route[] {
  return [
    route({
      method: "GET",
      path: "/v1/admin/me",
      summary: "Says whose credentials these are.",
      response: z.object({ name: z.string() }),
      handle: async ({ actor }) => ({ name: actor }),
    }),
    ...COLLECTIONS.flatMap((collection) => [
      ...definitionRoutes(services, collection),
      ...learningRoutes(services, collection),
      exportRoute(services, collection),
    ]),
    previewRoute(services),
    journeysRoute(services),
    whatIfRoute(services),
    ...auditRoutes(services),
    ...tasteRoutes(services),
    ...catalogRoutes(services),
    erasureRoute(services),
    ...keyRoutes(services),
  ];
}

/** The routes that hold no secrets. */
function openRoutes(services: AdminServices): Route[] {
  return [
    route({
      method: "GET",
      path: "/v1/openapi.json",
      summary: "Describes the API.",
      handle: async () =>
        describeApi([
          ...publicRoutes(services),
          ...recommendRoutes(services),
          votingRoute(services),
          ...adminRoutes(services),
        ]),
    }),
    signInRoute(services),
    votingRoute(services),
    ...consoleRoutes(new URL("console/", services.files), services.signInSettings),
  ];
}

/** The handler checks credentials itself, since no gateway stands before it when it runs locally. */
export function createAdminHandler(services: AdminServices): HttpHandler {
  const gate: Gate = ({ req: request }) =>
    request.path.startsWith("/v1/admin/") ? identify(services, request.header("Authorization")) : undefined;
  return createHandler([...adminRoutes(services), ...openRoutes(services)], gate, services.telemetry);
}
