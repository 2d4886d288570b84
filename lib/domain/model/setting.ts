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
