import next from "eslint-config-next/core-web-vitals";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores([".next", "dist", "test-results", "playwright-report", "next-env.d.ts"]),
  next,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parser: typescript.parser, parserOptions: { projectService: true } },
    rules: {
      eqeqeq: "error",
      // A column's JSON type, or a key that ties two lookups together, is named once on purpose.
      "@typescript-eslint/no-unnecessary-type-parameters": "off",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
      "@typescript-eslint/no-confusing-void-expression": [
        "error",
        { ignoreArrowShorthand: true, ignoreVoidOperator: true },
      ],
      "@typescript-eslint/restrict-template-expressions": [
        "error",
        { allowNumber: true, allowAny: false, allowNullish: false },
      ],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  {
    files: ["lib/domain/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "NewExpression[callee.name='Date'][arguments.length=0]",
          message: "Rules are given the time.",
        },
      ],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now", message: "Rules are given the time." },
        { object: "Math", property: "random", message: "Rules are pure." },
      ],
    },
  },
  {
    files: ["lib/ledger/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "MemberExpression[property.name='prepare'][object.callee.property.name=/^(limit|offset)$/][object.arguments.0.callee.name!='rowCount']",
          message: "Use rowCount, or SQLite plans the statement again at every run.",
        },
      ],
    },
  },
  {
    files: ["tests/**", "e2e/**"],
    extends: [typescript.configs.disableTypeChecked],
    rules: {
      "@typescript-eslint/no-explicit-any": "off",
      "@typescript-eslint/no-non-null-assertion": "off",
      "react-hooks/rules-of-hooks": "off",
    },
  },
);
