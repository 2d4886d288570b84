export const API_ROOT = "/api/v1";

export const API_HEADERS = {
  proof: "docket-proof",
  idempotencyKey: "idempotency-key",
  /** The id of the single grant that the request should be authorised by. */
  grant: "docket-grant",
  /** A passkey's signed response, as JSON, to the challenge that came back when the same request was refused. */
  assertion: "docket-assertion",
  /** The kind of client, `cli` or `mcp`. It is recorded in the history, and gives no permissions. */
  channel: "docket-channel",
  /** A response header on a write that can be undone. It holds the id to undo the write by. */
  change: "docket-change",
};

/** The name of the live stream's event for a change that is not recorded in the history, such as a heartbeat. */
export const TRANSIENT_CHANGE_EVENT = "pulse";

/** The live stream's event for a change in what a person may see. Their page must then reload all its data. */
export const ACCESS_CHANGED_EVENT = "access";
