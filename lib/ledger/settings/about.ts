import { buildOpenApiDocument } from "@/lib/contracts/openapi";
import type { OperationOutput } from "@/lib/contracts/operations";
import type { QueryHandler } from "../context";
import { paginateArray } from "../paging";

// Handlers that describe this Docket: its health, its OpenAPI document and its skills.

export const getHealth: QueryHandler<"getHealth"> = ({ host }) => ({ status: "ok", version: host.version });

let cachedOpenApi: OperationOutput<"getOpenApi"> | undefined;
export const getOpenApi: QueryHandler<"getOpenApi"> = ({ host }) =>
  (cachedOpenApi ??= buildOpenApiDocument(host.version));

export const listSkills: QueryHandler<"listSkills"> = ({ host }, paging) =>
  paginateArray(host.ownSkills(), paging);
