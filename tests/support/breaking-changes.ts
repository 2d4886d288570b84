// What would stop a program that was written against an earlier description.

type Json = Record<string, any>;
type Side = "request" | "answer";
type Documents = [before: Json, after: Json];

export function findBreakingApiChanges(before: Json, after: Json): string[] {
  return Object.entries<Json>(before.paths).flatMap(([path, methods]) =>
    Object.entries<Json>(methods).flatMap(([method, was]) => {
      const is = after.paths[path]?.[method];
      const breaks = is ? inOperation(was, is, [before, after]) : ["is gone"];
      return breaks.map((what) => `${method.toUpperCase()} ${path} ${what}`);
    }),
  );
}

function inOperation(was: Json, is: Json, documents: Documents): string[] {
  const answers = Object.entries<Json>(was.responses).flatMap(([status, { content = {} }]) => {
    if (!is.responses[status]) return `no longer answers ${status}`;
    return Object.entries<Json>(content).flatMap(([type, { schema }]) => {
      const now = is.responses[status].content?.[type]?.schema;
      return now
        ? findBreakingSchemaChanges(schema, now, "answer", `answer`, documents)
        : `no longer answers with ${type}`;
    });
  });
  const [mayNow, mayBefore] = [callers(is), callers(was)];
  const shutOut = mayNow.includes("anybody")
    ? []
    : mayBefore.filter((who) =>
        who === "anybody" ? true : !mayNow.includes(who) && !mayNow.includes("every role"),
      );
  return [
    // Grants name operations by this.
    ...(is.operationId === was.operationId ? [] : [`is no longer called ${was.operationId}`]),
    ...shutOut.map((who) => `is no longer open to ${who}`),
    ...findBreakingSchemaChanges(requestOf(was), requestOf(is), "request", "request", documents),
    ...Object.keys(is.responses).flatMap((status) =>
      was.responses[status] ? [] : `can now answer ${status}`,
    ),
    ...answers,
  ];
}

const callers = ({ description }: Json): string[] => description.replace(/^Open to |\.$/g, "").split(", ");

/** Parameters and the body as one object. */
function requestOf({ parameters, requestBody }: Json): Json {
  const { properties = {}, required = [] } = requestBody?.content["application/json"].schema ?? {};
  const nameOf = (parameter: Json) => `${parameter.in}:${parameter.name}`;
  return {
    type: "object",
    properties: {
      ...Object.fromEntries(parameters.map((one: Json) => [nameOf(one), one.schema])),
      ...properties,
    },
    required: [...parameters.filter((one: Json) => one.required).map(nameOf), ...required],
  };
}

/** Every form that a value had must still be there. An answer may gain fields and names, but no new type. */
export function findBreakingSchemaChanges(
  was: Json,
  is: Json,
  side: Side,
  at: string,
  documents: Documents = [{}, {}],
): string[] {
  const [before, after] = [formsOf(was, documents[0]), formsOf(is, documents[1])];
  const lost = before.flatMap((form) => {
    const tries = after
      .filter(({ type }) => type === form.type || (side === "request" && isWider(type, form.type)))
      .map((other) => inForm(form, other, side, at, documents));
    return (
      tries.toSorted((a, b) => a.length - b.length)[0] ?? `${at} is no longer ${form.type ?? "anything"}`
    );
  });
  const gained = after.filter(
    (form) => !before.some(({ type }) => type === form.type || isWider(type, form.type)),
  );
  return [
    ...lost,
    ...(side === "answer" ? gained.map(({ type }) => `${at} can now be ${type ?? "anything"}`) : []),
  ];
}

const isWider = (type?: string, other?: string) =>
  type === undefined || (type === "number" && other === "integer");

function formsOf(schema: Json, document: Json): Json[] {
  const { $ref, anyOf, oneOf, ...own } = schema;
  const forms: Json[] | undefined = $ref
    ? [document.components.schemas[$ref.split("/").at(-1)]]
    : (anyOf ?? oneOf);
  if (forms) return forms.flatMap((form) => formsOf({ ...form, ...own }, document));
  return Array.isArray(own.type) ? own.type.map((type) => ({ ...own, type })) : [own];
}

function inForm(was: Json, is: Json, side: Side, at: string, documents: Documents): string[] {
  const within = (a: unknown, b: unknown, where: string) =>
    typeof a === "object" && a && typeof b === "object" && b
      ? findBreakingSchemaChanges(a, b, side, where, documents)
      : [];
  const [needed, needs]: [string[], string[]] = [was.required ?? [], is.required ?? []];
  return [
    ...Object.entries(was.properties ?? {}).flatMap(([name, schema]) =>
      is.properties?.[name] ? within(schema, is.properties[name], `${at}.${name}`) : `${at}.${name} is gone`,
    ),
    ...(side === "request"
      ? needs.filter((name) => !needed.includes(name)).map((name) => `${at}.${name} is now required`)
      : needed
          .filter((name) => is.properties?.[name] && !needs.includes(name))
          .map((name) => `${at}.${name} can now be missing`)),
    ...within(was.items, is.items, `${at}[]`),
    ...(was.prefixItems ?? []).flatMap((item: Json, index: number) =>
      within(item, is.prefixItems?.[index], `${at}[${index}]`),
    ),
    ...within(was.additionalProperties, is.additionalProperties, `${at}.*`),
    ...within(was.propertyNames, is.propertyNames, `${at}'s keys`),
    ...lostNames(was, is).map((name) => `${at} has lost ${JSON.stringify(name)}`),
    ...(side === "request"
      ? tightened(was, is)
      : ["format"].filter((key) => was[key] && was[key] !== is[key])
    ).map((key) => `${at} has another ${key}`),
  ];
}

const namesOf = (form: Json): unknown[] | undefined => ("const" in form ? [form.const] : form.enum);

function lostNames(was: Json, is: Json): unknown[] {
  const names = namesOf(is);
  return (names && namesOf(was)?.filter((name) => !names.includes(name))) ?? [];
}

function tightened(was: Json, is: Json): string[] {
  const differs = (key: string) => JSON.stringify(was[key]) !== JSON.stringify(is[key]);
  return [
    ...["maximum", "exclusiveMaximum", "maxLength", "maxItems"].filter(
      (key) => is[key] < (was[key] ?? Infinity),
    ),
    ...["minimum", "exclusiveMinimum", "minLength", "minItems"].filter(
      (key) => is[key] > (was[key] ?? -Infinity),
    ),
    ...["pattern", "format"].filter((key) => key in is && differs(key)),
    ...["default"].filter((key) => key in was && differs(key)),
    ...(namesOf(is) && !namesOf(was) ? ["enum"] : []),
  ];
}
