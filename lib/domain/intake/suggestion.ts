export const SUGGESTION_STATES = ["open", "accepted", "dismissed"] as const;
