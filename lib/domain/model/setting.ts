export const MODEL_KINDS = ["claude", "anthropic", "openai", "command"] as const;
export type ModelKind = (typeof MODEL_KINDS)[number];

export const DEFAULT_MODEL_LIMITS = { timeoutSeconds: 120, dailyCalls: 300 };

/** The language model that plans intake and answers questions. A key stays in its file, and is never a setting. */
export type ModelSetting = typeof DEFAULT_MODEL_LIMITS &
  (
    | { kind: "claude"; name?: string | undefined }
    | { kind: "anthropic"; name: string; keyFile: string }
    | { kind: "openai"; url: string; name: string; keyFile?: string | undefined }
    | { kind: "command"; argv: string[] }
  );

export type ModelSettingOf<K extends ModelKind> = Extract<ModelSetting, { kind: K }>;

export function keyFileOf(model: ModelSetting | null | undefined): string | undefined {
  return model && "keyFile" in model ? model.keyFile : undefined;
}

/** Names the place that the model's prompts are sent to, to follow the word "to". */
export function describeDestination(model: { kind: ModelKind; url?: string; argv?: string[] }): string {
  const { kind, url = "", argv: [program] = [] } = model;
  if (kind === "claude") return "Anthropic, through Claude Code and its sign-in";
  if (kind === "anthropic") return "Anthropic, through its API";
  if (kind === "command") return `${program ?? "your program"}, and wherever that sends it`;
  const host = URL.canParse(url) ? new URL(url).host : "";
  if (/^(localhost|127\.0\.0\.1|\[::1\])(:|$)/.test(host)) return `the server on this computer at ${host}`;
  return host || "the server that you name";
}
