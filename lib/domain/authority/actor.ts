import type { Risk } from "./effects";
import type { Chain, Grant } from "./grant";
import type { Sensitivity } from "./sensitivity";
import { SEES_ALL, type Sight } from "./sight";

export const ROLES = ["owner", "observer", "reviewer", "worker", "operator"] as const;
export type Role = (typeof ROLES)[number];

/** There is one owner, made with the ledger. */
export const GIVEN_ROLES = ["worker", "reviewer", "operator", "observer"] as const satisfies Role[];

export const PARTICIPANT_KINDS = ["person", "agent", "system"] as const;
export type ParticipantKind = (typeof PARTICIPANT_KINDS)[number];

export const CHANNELS = ["browser", "api", "mcp", "cli", "system"] as const;
export type Channel = (typeof CHANNELS)[number];

export const CREDENTIAL_KINDS = ["session", "token", "owner_key", "code"] as const;
export type CredentialKind = (typeof CREDENTIAL_KINDS)[number];

/** Who is acting, as established from a credential. It never comes from a request's body. */
export interface Actor {
  id: string;
  name: string;
  kind: ParticipantKind;
  role: Role;
  /** Its live grants. */
  chains: Chain[];
  /** The one that this request relies on, with the two limits as they hold along its chain. */
  grant: Grant | null;
  maxRisk: Risk;
  maxSensitivity: Sensitivity;
  sight: Sight;
  credential: {
    id: string;
    kind: CredentialKind;
    /** As a bearer reports it. */ channel?: Channel | undefined;
  } | null;
  paused: boolean;
}

/** Under a grant that names its actions, the grant says how far they go, and the role does not. */
export function actsAs({
  role,
  grant,
}: Pick<Actor, "role"> & Partial<Pick<Actor, "grant">>): Role | "grantee" {
  return grant?.role === null ? "grantee" : role;
}

/** Docket itself, when it expires a lease or sets up a ledger. */
export const SYSTEM: Actor = {
  id: "docket",
  name: "Docket",
  kind: "system",
  role: "owner",
  chains: [],
  grant: null,
  sight: SEES_ALL,
  credential: null,
  paused: false,
  maxRisk: "restricted",
  maxSensitivity: "highly_restricted",
};

/** Any program can read the owner's key, so only a sign-in shows that a person is present. */
export function isInBrowser(actor: Actor): boolean {
  return actor.kind === "person" && actor.credential?.kind === "session";
}

export function isOwnerInBrowser(actor: Actor): boolean {
  return actor.role === "owner" && isInBrowser(actor);
}
