/** The credential that came with a request, not yet verified: a bearer token or a session cookie. */
export type RequestCredential =
  | { kind: "bearer"; secret: string; channel?: "cli" | "mcp" | undefined }
  | { kind: "cookie"; secret: string; proof?: string };
