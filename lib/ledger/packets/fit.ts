import { digest } from "@/lib/auth/secrets";
import type { Packet } from "@/lib/contracts/views/packet";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import { keepOut } from "@/lib/domain/packets/instructions";
import { fitPassages, TIER } from "@/lib/domain/packets/excerpts";
import { bytesOf, clip } from "@/lib/domain/text";
import { greatest, same } from "@/lib/domain/values";
import { toMarkdown } from "./markdown";
import type { Retrieved } from "./retrieve";

/** A packet before it is cut to size. */
export type Whole = Omit<Packet, "context" | "provenance" | "privacy" | "digest"> & {
  sensitivity: Sensitivity;
};

/** From generous to bare: the bytes of each text, and the items of each list. */
const ALLOWANCES = [
  [Infinity, Infinity],
  [4000, 20],
  [1500, 8],
  [600, 4],
  [300, 2],
  [150, 1],
  [60, 0],
] as const;

const OVER_BUDGET = "It did not fit the budget";

/** One packet that fits as JSON and as Markdown. The contract and the plan are never cut, even if they alone are over. */
export function fitPacket(whole: Whole, found: Retrieved, budget: number): Packet {
  const sizeOf = (packet: Packet) => Math.max(bytesOf(JSON.stringify(packet)), bytesOf(toMarkdown(packet)));
  const bare = ALLOWANCES.length - 1;
  const least = sizeOf(assemble(whole, found, { budget, level: bare, room: 0 }));
  // What happened on the task gets half of what is free, and more if the notes do not need theirs.
  const wanted = found.passages.reduce(
    (sum, { text, path }) => sum + bytesOf(text) + 2 * path.length + 150,
    0,
  );
  const forNotes = Math.min(wanted, Math.max(0, budget - least) / 2);
  const fitting = ALLOWANCES.findIndex(
    (_, level) => sizeOf(assemble(whole, found, { budget, level, room: 0 })) + forNotes <= budget,
  );
  const level = fitting === -1 ? bare : fitting;

  // Citations and escaping take room that is known only afterwards.
  for (let room = budget; ;) {
    const packet = assemble(whole, found, { budget, level, room });
    const over = sizeOf(packet) - budget;
    if (over <= 0 || room === 0) return packet;
    const used = packet.context.reduce((sum, { text }) => sum + bytesOf(text), 0);
    room = Math.max(0, Math.min(room, used) - Math.max(32, Math.min(over, Math.ceil(used / 3))));
  }
}

function assemble(
  { sensitivity: own, ...whole }: Whole,
  found: Retrieved,
  { budget, level, room }: Record<"budget" | "level" | "room", number>,
): Packet {
  const [bytes, items] = ALLOWANCES[level] ?? [0, 0];
  const { identity } = whole;
  const cut = {
    identity: {
      ...identity,
      summary: clip(identity.summary, bytes * 2),
      case: identity.case && { ...identity.case, summary: clip(identity.case.summary, bytes) },
    },
    state: shorten(whole.state, bytes, items),
  };

  const texts = fitPassages(found.passages, room);
  const context = found.passages.flatMap(({ path, heading, text: full, tier }, index) => {
    const text = texts[index];
    const shortened =
      text !== full ||
      (tier === TIER.nearby && !full.includes(found.picked.get(path)?.note.body.trim() ?? ""));
    return text === undefined ? [] : [{ path, heading, text, shortened, untrusted: true as const }];
  });
  const lost = found.passages.flatMap((passage, index) =>
    texts[index] === passage.text ? [] : [{ ...passage, some: texts[index] !== undefined }],
  );
  const leftOut = [
    ...found.leftOut,
    ...(same(cut, { identity, state: whole.state })
      ? []
      : [{ what: "Parts of the summaries and the state", why: `${OVER_BUDGET}; the task has them` }]),
    ...lost.map(({ path, heading, some }) => ({
      what: `${some ? "Part of " : ""}${path}${heading ? `#${heading}` : ""}`,
      why: OVER_BUDGET,
    })),
  ];
  const listed = Math.min(12, items + 3);
  const cited = [...found.picked.values()].filter(
    ({ note }) => note.body.trim() === "" || context.some(({ path }) => path === note.path),
  );
  const sensitivity = greatest(SENSITIVITIES, own, ...cited.map(({ note }) => note.sensitivity));

  const packet = {
    identity: cut.identity,
    contract: whole.contract,
    context,
    state: cut.state,
    evidencePlan: whole.evidencePlan,
    provenance: {
      retrieval: lost.some(({ tier }) => tier !== TIER.nearby) ? ("partial" as const) : found.retrieval,
      terms: found.terms,
      sources: cited.map(({ note, why }) => ({ path: note.path, why, modifiedAt: note.modifiedAt })),
      leftOut:
        leftOut.length > listed
          ? [
              ...leftOut.slice(0, listed),
              { what: `${leftOut.length - listed} more`, why: "Too many to list" },
            ]
          : leftOut,
      budget,
    },
    privacy: { sensitivity, keepOut: keepOut(sensitivity) },
  };
  const unstable = ["leaseUntil", "modifiedAt"];
  return {
    ...packet,
    digest: digest(
      JSON.stringify(packet, (key, value: unknown) => (unstable.includes(key) ? undefined : value)),
    ),
  };
}

/** Lists are in order of importance, so their ends can go. */
function shorten<T>(value: T, bytes: number, items: number): T {
  if (typeof value === "string") return clip(value, bytes) as T;
  if (Array.isArray(value))
    return value.slice(0, items).map((item: unknown) => shorten(item, bytes, items)) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, shorten(inner, bytes, items)]),
  ) as T;
}
