export const API_ROOT = "/api/v1";

export const HEADERS = {
  proof: "docket-proof",
  idempotencyKey: "idempotency-key",
  /** The id of the one grant that the request relies on. */
  grant: "docket-grant",
  /** A passkey's answer, as JSON, to the challenge in the refusal of the same request. */
  assertion: "docket-assertion",
  /** `cli` or `mcp`, for the history. It grants nothing. */
  channel: "docket-channel",
  /** On the answer to a write that can be undone: the id to undo it by. */
  change: "docket-change",
};

/** The live stream's name for a change that wrote no event, such as a heartbeat. */
export const PULSE = "pulse";
