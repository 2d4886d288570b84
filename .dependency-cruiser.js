/** What each part may import besides itself. docs/architecture.md has the same table in words. */
const MAY_IMPORT = {
  "lib/domain": [],
  "lib/auth": [],
  "lib/contracts": ["lib/domain"],
  "lib/client": ["lib/domain", "lib/contracts"],
  db: ["lib/domain"],
  "lib/search": ["lib/domain"],
  "lib/integrations": ["lib/domain", "lib/contracts"],
  "lib/text": [],
  "lib/intake": ["lib/domain", "lib/contracts", "lib/text"],
  "lib/importers": ["lib/domain", "lib/contracts", "lib/text", "lib/integrations", "vault-adapter"],
  "vault-adapter": ["lib/domain", "lib/search", "lib/text"],
  "lib/ledger": [
    "lib/domain",
    "lib/contracts",
    "lib/auth",
    "lib/search",
    "lib/integrations",
    "lib/intake",
    "lib/importers",
    "lib/text",
    "db",
    "vault-adapter/vault",
  ],
  "lib/http": ["lib/domain", "lib/contracts", "lib/auth", "lib/runtime/handle"],
  "lib/runtime": [
    "lib/domain",
    "lib/contracts",
    "lib/client",
    "lib/ledger",
    "lib/search",
    "lib/integrations",
    "lib/intake",
    "lib/text",
    "lib/http/guard",
    "lib/http/routes",
    "db",
    "vault-adapter",
  ],
  "lib/mcp": ["lib/text", "lib/domain", "lib/contracts", "lib/client"],
  "lib/cli": [
    "lib/domain",
    "lib/contracts",
    "lib/client",
    "lib/intake",
    "lib/integrations",
    "lib/mcp",
    "lib/runtime",
  ],
  components: ["lib/domain", "lib/contracts", "lib/client"],
  app: ["lib/domain", "lib/contracts", "lib/http", "components"],
};

const OURS = "^(app|components|db|lib|vault-adapter)/";

/** @type {import("dependency-cruiser").IConfiguration} */
const config = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([part, allowed]) => ({
      name: `imports-of-${part}`,
      severity: /** @type {const} */ ("error"),
      from: { path: `^${part}/` },
      to: { path: OURS, pathNot: `^(${[part, ...allowed].join("|")})[/.]` },
    })),
    {
      name: "domain-uses-no-package",
      severity: "error",
      from: { path: "^lib/domain/" },
      to: { pathNot: "^lib/domain/" },
    },
    {
      name: "contracts-use-only-zod",
      severity: "error",
      from: { path: "^lib/contracts/" },
      to: { pathNot: [OURS, "node_modules/zod/"] },
    },
    {
      name: "browser-code-uses-no-node",
      severity: "error",
      from: { path: "^(components|lib/client)/" },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
    { name: "imports-resolve", severity: "error", from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "require", "node", "default", "types"],
      mainFields: ["module", "main", "types"],
    },
  },
};

export default config;
