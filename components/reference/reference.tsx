"use client";

import type { OpenApiDocument, OpenApiOperation, JsonSchema } from "@/lib/contracts/openapi";
import { API_ROOT } from "@/lib/contracts/protocol";
import { useApiQuery, READ_ONCE } from "../data/queries";
import { downloadFile } from "../files/download";
import { TextButton } from "../ui/button";
import { DisclosureSummary } from "../ui/disclosure";
import { PageLayout, LoadingOrError, RowList, PageSection } from "../ui/page";
import { JsonSchemaView, JsonSchemaLink } from "./schema-view";

export function ApiReferenceScreen() {
  const { data, error } = useApiQuery("getOpenApi", {}, READ_ONCE);
  return data ? <ApiReference api={data as OpenApiDocument} /> : <LoadingOrError error={error} />;
}

function ApiReference({ api }: { api: OpenApiDocument }) {
  const routes = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, described]) => ({
      ...described,
      path,
      method: method.toUpperCase(),
    })),
  );
  const subjects = [...new Set(routes.map(({ tags }) => tags[0]))];
  const lead = (
    <>
      Routes are under <code>{API_ROOT}</code>, and take <code>Authorization: Bearer TOKEN</code>. A refusal
      is a <JsonSchemaLink name="Problem" />. This page is made from{" "}
      <TextButton onClick={() => downloadFile(new File([JSON.stringify(api, null, 2)], "openapi.json"))}>
        the OpenAPI document
      </TextButton>
      .
    </>
  );
  return (
    <PageLayout title="API reference" lead={lead}>
      {subjects.map((subject) => (
        <PageSection key={subject} title={`/${subject ?? ""}`}>
          <RowList>
            {routes
              .filter(({ tags }) => tags[0] === subject)
              .map((route) => (
                <RouteDetails key={route.operationId} {...route} />
              ))}
          </RowList>
        </PageSection>
      ))}
      <PageSection title="Shapes">
        <RowList>
          {Object.entries(api.components.schemas).map(([name, schema]) => (
            <li key={name} id={name} className="scroll-mt-4 space-y-2 px-4 py-3 target:bg-sunken">
              <h3 className="font-medium">{name}</h3>
              <JsonSchemaView schema={schema} />
            </li>
          ))}
        </RowList>
      </PageSection>
    </PageLayout>
  );
}

function RouteDetails({
  method,
  path,
  summary,
  description,
  parameters,
  requestBody,
  responses,
}: OpenApiOperation & { method: string; path: string }) {
  const query = parameters.filter((parameter) => parameter.in === "query");
  const asked: JsonSchema | undefined =
    query.length > 0
      ? {
          properties: Object.fromEntries(query.map(({ name, schema }) => [name, schema])),
          required: query.flatMap(({ name, required }) => (required ? name : [])),
        }
      : requestBody?.content["application/json"].schema;
  const answers = Object.entries(responses).filter(([status]) => status !== "default");
  return (
    <li>
      <details>
        <DisclosureSummary className="px-4 py-2.5">
          <span className="min-w-0 wrap-anywhere">
            <code className="font-medium">
              {method} {path}
            </code>
            <span className="block text-muted">{summary}</span>
          </span>
        </DisclosureSummary>
        <div className="space-y-3 px-4 pb-4">
          <p>{description}</p>
          {asked && (
            <div>
              <h3 className="mb-1 font-medium">{query.length > 0 ? "Query" : "Body"}</h3>
              <JsonSchemaView schema={asked} />
            </div>
          )}
          {answers.map(([status, { description: meaning, content = {} }]) => (
            <div key={status}>
              <h3 className="mb-1 font-medium">
                Answer {status}{" "}
                <span className="font-normal text-muted">{Object.keys(content).join(" or ") || meaning}</span>
              </h3>
              {content["application/json"] && <JsonSchemaView schema={content["application/json"].schema} />}
            </div>
          ))}
        </div>
      </details>
    </li>
  );
}
