import type { Parsed } from "@/lib/contracts/operations";
import { checkSensitivity } from "@/lib/domain/authority/authorise";
import { must } from "@/lib/domain/decision";
import { BLANK_CARD, chooseDomain } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { firstVersion } from "../cards/change";
import type { Command, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { caseRows } from "../tables";
import { linksFromSummary } from "../vault/cards-of-note";
import { viewCase } from "./case-view";
import { positionAtTop } from "./position";

export const createCase: Command<"createCase"> = { run: (tx, asked) => viewCase(tx, openCase(tx, asked)) };

export function openCase(tx: Writing, { lane = "todo", ...asked }: Parsed<"createCase">): Case {
  const id = newId("case", tx.now);
  const domain = must(chooseDomain(tx.settings.domains, asked.domain));
  const fields = {
    ...BLANK_CARD,
    ...asked,
    ...linksFromSummary(tx, asked),
    domain,
    lane,
    position: positionAtTop(tx, { id }, lane),
  };
  must(checkSensitivity(tx.actor, "normal", fields.sensitivity));

  const card = { id, ...fields, ...firstVersion(tx) };
  const number = caseRows.insert(tx.db, card);
  record(tx, id, "case.created", { after: fields });
  return { ...card, number };
}
