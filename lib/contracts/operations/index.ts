import * as activity from "./activity";
import * as agenda from "./agenda";
import * as appointments from "./appointments";
import * as cases from "./cases";
import * as catchUp from "./catch-up";
import * as claims from "./claims";
import * as comments from "./comments";
import * as effects from "./effects";
import * as erasure from "./erasure";
import * as guardrails from "./guardrails";
import * as nudges from "./nudges";
import * as imports from "./imports";
import * as keeping from "./keeping";
import * as grants from "./grants";
import * as history from "./history";
import * as inbox from "./inbox";
import * as intake from "./intake";
import * as leases from "./leases";
import * as noteWrites from "./note-writes";
import * as packets from "./packets";
import * as participants from "./participants";
import * as passkeys from "./passkeys";
import * as reviews from "./reviews";
import * as settings from "./settings";
import * as signIn from "./sign-in";
import * as tasks from "./tasks";
import * as templates from "./templates";
import * as vault from "./vault";
import * as week from "./week";
import type { z } from "zod";
import type { Decision } from "@/lib/domain/decision";

/** Everything that Docket can be asked. An export's name is the operation's name, which grants refer to. */
export const operations = {
  ...cases,
  ...tasks,
  ...comments,
  ...templates,
  ...packets,
  ...claims,
  ...effects,
  ...leases,
  ...reviews,
  ...catchUp,
  ...history,
  ...participants,
  ...grants,
  ...passkeys,
  ...erasure,
  ...signIn,
  ...settings,
  ...vault,
  ...noteWrites,
  ...intake,
  ...inbox,
  ...activity,
  ...agenda,
  ...week,
  ...appointments,
  ...guardrails,
  ...nudges,
  ...imports,
  ...keeping,
};

export type OperationName = keyof typeof operations;

/** What a caller sends. */
export type Input<N extends OperationName> = z.input<(typeof operations)[N]["input"]>;
/** What a handler gets. */
export type Parsed<N extends OperationName> = z.output<(typeof operations)[N]["input"]>;
export type Output<N extends OperationName> = z.output<(typeof operations)[N]["output"]>;

/** `change` is there when the write can be undone. */
export type Result<N extends OperationName> = Decision<Output<N>> & { change?: string };

export function isOperationName(name: unknown): name is OperationName {
  return typeof name === "string" && Object.hasOwn(operations, name);
}
