import type { Role } from "./actor";

export interface Access {
  /** Who may call it besides the owner; `public` needs no credential at all. */
  roles: readonly Role[] | "public";
  /** Closed to the owner's command-line key. */
  notByKey?: boolean;
  /** It concerns only the caller, so a credential is enough. */
  needsNoGrant?: boolean;
  /** No role has it, yet the owner can put it in a grant. */
  grantable?: boolean;
  /** A grant that names a step of the lifecycle opens it for that step. */
  takesSteps?: boolean;
}

export function roleAllows(role: Role, { roles }: Access): boolean {
  return roles === "public" || role === "owner" || roles.includes(role);
}

export function isGrantable({ roles, grantable = false }: Access): boolean {
  return grantable || roles === "public" || roles.length > 0;
}
