import { accept, type Decision, refuse } from "../decision";
import { type Actor, isInBrowser, type Role } from "./actor";

export interface Access {
  /** Who may call it besides the owner; `public` needs no credential at all. */
  roles: readonly Role[] | "public";
  /** Closed to the owner's command-line key. */
  notByKey?: boolean;
  /** It concerns only the caller, so a credential is enough. */
  needsNoGrant?: boolean;
  /** No role has it, yet the owner can put it in a grant. */
  grantable?: boolean;
}

export function roleAllows(role: Role, { roles }: Access): boolean {
  return roles === "public" || role === "owner" || roles.includes(role);
}

export function checkAccess(actor: Actor, name: string, access: Access): Decision {
  if (access.roles !== "public" && !roleAllows(actor.role, access)) {
    return refuse(
      "forbidden",
      `The ${actor.role} role does not include ${name}.`,
      `It is open to: ${["owner", ...access.roles].join(", ")}.`,
    );
  }
  if (access.notByKey && actor.kind === "person" && !isInBrowser(actor)) {
    return refuse("human_required", `The owner's key cannot be used for ${name}.`, "Do this in the browser.");
  }
  return accept();
}
