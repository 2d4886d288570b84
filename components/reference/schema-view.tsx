import { Fragment, type ReactNode } from "react";
import type { JsonSchema } from "@/lib/contracts/openapi";

export function JsonSchemaView({ schema }: { schema: JsonSchema }) {
  if (!schema.properties) return <SchemaTypeLabel schema={schema} />;
  return (
    <ul className="space-y-1 text-xs wrap-anywhere">
      {(Object.entries(schema.properties) as [string, JsonSchema][]).map(([name, field]) => {
        const inner = findNestedObjectSchema(field);
        return (
          <li key={name}>
            <code className="font-medium">
              {name}
              {!schema.required?.includes(name) && "?"}
            </code>{" "}
            <span className="text-muted">
              <SchemaTypeLabel schema={field} />
            </span>
            {field.description && `. ${field.description}`}
            {inner && (
              <div className="mt-1 border-s ps-3">
                <JsonSchemaView schema={inner} />
              </div>
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function JsonSchemaLink({ name }: { name: string }) {
  return (
    <a href={`#${name}`} className="text-accent underline">
      {name}
    </a>
  );
}

function SchemaTypeLabel({ schema }: { schema: JsonSchema }): ReactNode {
  if (schema.$ref) return <JsonSchemaLink name={schema.$ref.replace(/.*\//, "")} />;
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.anyOf)
    return schema.anyOf.map((form, index) => (
      <Fragment key={index}>
        {index > 0 && " or "}
        <SchemaTypeLabel schema={form} />
      </Fragment>
    ));
  if (schema.type !== "array") return schema.format ?? [schema.type ?? "anything"].flat().join(" or ");
  return (
    <>
      list of <SchemaTypeLabel schema={schema.items as JsonSchema} />
    </>
  );
}

function findNestedObjectSchema(schema: JsonSchema): JsonSchema | undefined {
  if (schema.properties) return schema;
  return (schema.anyOf ?? (schema.items ? [schema.items as JsonSchema] : []))
    .map(findNestedObjectSchema)
    .find(Boolean);
}
