import { Argument, type Command, Option } from "commander";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { EVIDENCE_TYPES } from "@/lib/domain/review/evidence";
import { lazyCommandAction, wholeNumberParser } from "./helpers";

/** The runner keeps renewing its lease, so the lease need only be long enough to survive a restart of the server. */
const RUNNER_LEASE_SECONDS = 300;

const SUBMIT_HELP = `
Answer the clauses of the definition of done in order. Cite new evidence by its position, from 0, and earlier evidence by its id.

  {
    "outcome": "complete",
    "summary": "What was done",
    "verification": "How it was checked",
    "evidence": [{"type": "command", "location": "npm test", "description": "All pass", "verificationMethod": "Ran it", "exitCode": 0}],
    "clauses": [{"met": true, "evidence": [0]}]
  }

The outcome can also be incomplete or failed. "affected" and "risks" are optional lists.`;

const WORK_HELP = `
The command gets the task's packet on stdin, as Markdown, and DOCKET_URL, DOCKET_TOKEN and DOCKET_CLAIM in its environment.
It finishes with \`docket submit\` or \`docket release\`. If it ends without either, the task is released as failed.

  docket work -- ./my-agent --verbose`;

export function defineAgentCommands(program: Command): void {
  const agent = () => import("../agent");
  const lease = (description: string) =>
    new Option("--lease <seconds>", description).argParser(wholeNumberParser(1));
  program.commandsGroup("For agents, with DOCKET_TOKEN or DOCKET_TOKEN_FILE set:");

  addIdempotencyOption(program.command("next"))
    .description("claim the next task and print its packet; status 3 if there is none")
    .argument("[ref]", "claim this task instead")
    .option("--wait <seconds>", "wait this long for work", wholeNumberParser(0))
    .addOption(lease("how long the lease lasts without a heartbeat"))
    .action(lazyCommandAction(async () => (await agent()).runNextCommand));
  addClaimOption(program.command("packet"))
    .description("print what a worker needs to take a task over")
    .argument("[ref]", "the task; your claim's if left out")
    .option("--budget <bytes>", "the size to keep it within", wholeNumberParser(1))
    .action(lazyCommandAction(async () => (await agent()).runPacketCommand));
  addClaimOption(program.command("heartbeat"))
    .description("renew your lease")
    .argument("[progress...]", "a line on how far you have come")
    .option("--plan <text>", "post your plan first")
    .action(lazyCommandAction(async () => (await agent()).runHeartbeatCommand));
  addIdempotencyOption(addClaimOption(program.command("evidence")))
    .description("record one piece of evidence now, so that it outlives your run")
    .addArgument(new Argument("<type>").choices(EVIDENCE_TYPES))
    .argument("<location>", "where it is")
    .requiredOption("--description <text>", "required: what it shows")
    .requiredOption("--method <text>", "required: how you checked it")
    .option("--exit-code <n>", "of a command", wholeNumberParser(-255))
    .option("--digest <sha256>", "of a file")
    .action(lazyCommandAction(async () => (await agent()).runEvidenceCommand));
  addIdempotencyOption(addClaimOption(program.command("submit")))
    .description("report your run, and end your claim")
    .argument("[file]", "the submission, as JSON; stdin if left out")
    .addHelpText("after", SUBMIT_HELP)
    .action(lazyCommandAction(async () => (await agent()).runSubmitCommand));
  addIdempotencyOption(addClaimOption(program.command("release")))
    .description("give the task back, with a handoff")
    .argument("[reason...]", "what the next worker should know")
    .option("--failed", "you tried, and it did not work")
    .option("--waiting-on <text>", "park the task on this instead of making it ready")
    .option("--until <text>", "what would end the wait")
    .action(lazyCommandAction(async () => (await agent()).runReleaseCommand));
  const effect = program
    .command("effect")
    .description("get a person's approval before acting outside Docket");
  addIdempotencyOption(addClaimOption(effect.command("request")))
    .description("ask for one allowed effect on one target")
    .argument("<effect>", "such as deploy")
    .argument("<target>")
    .requiredOption("--summary <text>", "required: exactly what you will do")
    .action(lazyCommandAction(async () => (await agent()).runEffectRequestCommand));
  effect
    .command("await")
    .description("wait for the decision; status 0 only if it is approved")
    .argument("<id>")
    .option(
      "--wait <seconds>",
      "how long",
      wholeNumberParser(0, INPUT_LIMITS.waitSeconds),
      INPUT_LIMITS.waitSeconds,
    )
    .action(lazyCommandAction(async () => (await agent()).runEffectAwaitCommand));
  addIdempotencyOption(effect.command("use"))
    .description("use up the approval, just before you act")
    .argument("<id>")
    .action(lazyCommandAction(async () => (await agent()).runEffectUseCommand));
  program
    .command("work")
    .description("feed tasks to a command, and look after its lease")
    .usage("[options] -- <command...>")
    .argument("<command...>")
    .option("--once", "stop after one task; status 3 if there is none")
    .option("--wait <seconds>", "stop when there has been no work for this long", wholeNumberParser(0))
    .addOption(lease("how soon a task is freed if the runner dies").default(RUNNER_LEASE_SECONDS))
    .addHelpText("after", WORK_HELP)
    .action(lazyCommandAction(async () => (await import("../work/work")).runWorkCommand));
  program
    .command("mcp")
    .description("serve MCP on stdio, with the tools of the token's role")
    .action(lazyCommandAction(async () => (await import("../mcp")).runMcpCommand));
}

function addClaimOption(command: Command): Command {
  return command.addOption(new Option("--claim <id>", "needed only if you hold several").env("DOCKET_CLAIM"));
}

function addIdempotencyOption(command: Command): Command {
  return command.option("--idempotency-key <text>", "any text of your own, which makes it safe to repeat");
}
