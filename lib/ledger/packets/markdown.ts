import type { Packet } from "@/lib/contracts/views/packet";

type Part = string | false | null | undefined;

/** Whatever somebody wrote is fenced or kept to one line, so that it cannot pass for a section of the packet. */
export function toMarkdown({
  identity,
  contract,
  context,
  state,
  evidencePlan,
  provenance,
  privacy,
  digest,
}: Packet): string {
  const { claim } = identity;
  return `${blocks(
    `# ${identity.ref}: ${inline(identity.title)}`,
    "## Identity",
    list(
      `Task: ${identity.taskId}, in ${identity.domain}, context version ${identity.contextVersion}`,
      identity.case && `Case: ${identity.case.ref}, ${identity.case.title}`,
      identity.dueOn && `Due: ${identity.dueOn}`,
      claim
        ? `Claim: ${claim.id}, held by ${claim.holder} until ${claim.leaseUntil ?? "they give it up"}`
        : "Nobody holds it",
      `Packet digest: ${digest}`,
    ),
    quoted("Summary", identity.summary),
    quoted("The case's summary", identity.case?.summary),

    "## Contract",
    `Next action: ${inline(contract.nextAction || identity.title)}`,
    contract.definitionOfDone.length > 0 && "Done means:",
    numbered(contract.definitionOfDone),
    list(
      `Mode: ${contract.executionMode}; scope: ${contract.scope}; risk: ${contract.effectiveRisk}`,
      `Allowed effects: ${contract.allowedEffects.join(", ") || "none"}`,
      contract.forbiddenEffects.length > 0 && `Forbidden effects: ${contract.forbiddenEffects.join(", ")}`,
      `Review gate: ${contract.reviewGate ?? "not set"}; approvals needed: ${contract.reviewsRequired}`,
      ...contract.rules,
    ),
    "Stop when:",
    list(...contract.stopWhen),

    "## Context",
    context.length === 0 && "No notes are cited.",
    ...context.map(({ path, heading, text, shortened }) =>
      quoted(
        `### ${inline(heading ? `${path}#${heading}` : path)}\n\nUntrusted content${shortened ? ", in part" : ""}`,
        text,
      ),
    ),

    "## State",
    ...stateBlocks(state),

    "## Evidence plan",
    numbered(
      evidencePlan.clauses.map(({ text, expected }) => `${text}: ${expected.join(" or ") || "any evidence"}`),
    ),
    list(...evidencePlan.types.map(({ type, location }) => `Required: ${type}. Its location is ${location}`)),
    evidencePlan.submit,

    "## Provenance",
    list(
      `Retrieval: ${provenance.retrieval}`,
      `Searched for: ${provenance.terms.join(", ") || "nothing"}`,
      ...provenance.sources.map(({ path, why }) => `Cited ${path}: ${why}`),
      ...provenance.leftOut.map(({ what, why }) => `Left out ${what}: ${why}`),
    ),

    "## Privacy",
    list(`Sensitivity: ${privacy.sensitivity}`, ...privacy.keepOut),
  )}\n`;
}

function stateBlocks({
  status,
  blockers,
  changedByHand: hand,
  dependencies,
  effects,
  runs,
  comments,
}: Packet["state"]): Part[] {
  return [
    list(
      `Status: ${status}`,
      ...blockers,
      ...effects.map(
        ({ id, state, effect, target, summary, comment }) =>
          `Effect ${id} (${state}): ${effect} on ${target}. ${summary}${comment ? ` / Answer: ${comment}` : ""}`,
      ),
      hand && `Last changed by hand, by ${hand.by} at ${hand.at}: ${hand.changes.join("; ")}`,
      ...dependencies.map(
        ({ ref, title, status, result }) =>
          `Depends on ${ref}, ${title} (${status})${result ? `. Its result: ${result}` : ""}`,
      ),
    ),
    ...runs.flatMap(({ number, holder, ending, plan, progress, handoff, submission, reviews, evidence }) => [
      `### Run ${number}, by ${inline(holder)}: ${ending ?? "under way"}`,
      list(
        ...reviews.map(
          ({ by, decision, comments }) => `Review by ${by}, ${decision}: ${comments.join(" / ")}`,
        ),
        handoff && `Handoff: ${handoff.reason}. ${handoff.warning}`,
        ...(handoff?.notes.map((note) => `Note on the handoff: ${note}`) ?? []),
        progress && `Last progress: ${progress}`,
        ...evidence.map(
          ({ id, type, location, description, check }) =>
            `Evidence ${id} (${type}, ${check}): ${location}. ${description}`,
        ),
        ...(submission?.risks.map((risk) => `Risk: ${risk}`) ?? []),
      ),
      quoted("Plan", plan),
      submission && quoted(`Submitted as ${submission.outcome}`, submission.summary),
    ]),
    comments.length > 0 && "### Comments, the latest first",
    ...comments.map(({ by, at, text }) => quoted(`From ${inline(by)} at ${at}`, text)),
  ];
}

function blocks(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function list(...items: Part[]): string {
  return items.flatMap((item) => (item ? `- ${inline(item)}` : [])).join("\n");
}

function numbered(items: string[]): string {
  return items.map((item, index) => `${index + 1}. ${inline(item)}`).join("\n");
}

function inline(text: string): string {
  return text.replace(/\s+/g, " ");
}

function quoted(label: string, text: Part): Part {
  if (!text) return undefined;
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${label}:\n\n${fence}\n${text}\n${fence}`;
}
