import { describeApi } from "@/lib/contracts/openapi";
import type { Output } from "@/lib/contracts/operations";
import type { Query } from "../context";
import { pageOfAll } from "../paging";

// What Docket says of itself.

export const getHealth: Query<"getHealth"> = ({ host }) => ({ status: "ok", version: host.version });

let described: Output<"getOpenApi"> | undefined;
export const getOpenApi: Query<"getOpenApi"> = ({ host }) => (described ??= describeApi(host.version));

export const listSkills: Query<"listSkills"> = ({ host }, paging) => pageOfAll(host.ownSkills(), paging);
