import clsx from "clsx";
import { X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { CaptureGuess } from "@/lib/domain/capture/phrases";
import { refuseField } from "@/lib/domain/decision";
import {
  clearSearchIfCardHidden,
  taskDefaultsFromFilter,
  useTaskBoardFilter,
} from "../board/filter-defaults";
import { NO_RESPONSE_REFUSAL } from "../data/send";
import { useToday, useSettings } from "../data/session";
import { useFormMutation } from "../data/use-api-mutation";
import { TONE_TINT_CLASSES } from "../ui/badge";
import { IconButton } from "../ui/button";
import { readDraft, useDraftName } from "../ui/drafts";
import { TextField } from "../ui/fields";
import { Form, SubmitButton, type FormValues, isKey } from "../ui/form";

// The parser for quick-add text is loaded lazily, so that the input is available at once on every screen.
const loadCaptureParser = () => import("@/lib/domain/capture/parse-capture").catch(() => undefined);
type CaptureParser = Awaited<ReturnType<typeof loadCaptureParser>>;

export function QuickAddTaskForm({
  caseId,
  initialText = "",
  onDone,
}: {
  caseId?: string;
  initialText?: string;
  onDone?: () => void;
}) {
  const act = useFormMutation();
  const filter = useTaskBoardFilter();
  const settings = useSettings();
  const today = useToday();
  const box = useRef<HTMLInputElement>(null);
  const subject = caseId ? `task ${caseId}` : "capture";
  const name = useDraftName(subject);
  const [kept] = useState(() => readDraft(name).title as string | undefined);
  const [line, setLine] = useState(initialText || (kept ?? ""));
  const [takenBack, setTakenBack] = useState<string[]>([]);
  const [parser, setParser] = useState<CaptureParser>();
  useEffect(() => void loadCaptureParser().then(setParser), []);
  const read = (text: string, by: CaptureParser) =>
    by?.parseCaptureLine(text, { ...settings, today }, takenBack);
  const { title = "", guesses = [] } = read(line, parser) ?? {};

  const takeBack = ({ text }: CaptureGuess) => {
    setTakenBack([...takenBack, text]);
    box.current?.focus();
  };
  const add = async (typed: FormValues) => {
    const capture = read(typed.text("title"), await loadCaptureParser());
    if (!capture) return NO_RESPONSE_REFUSAL;
    const problem = capture.guesses.find((guess) => guess.problem)?.problem;
    if (problem) return refuseField("title", `${problem} Correct it, or take that guess back.`);
    const where = caseId ? { caseId } : taskDefaultsFromFilter(filter);
    const done = caseId ? undefined : "Added to the board, under Tasks";
    const added = await act("createTask", { title: capture.title, ...where, ...capture.fields }, done);
    if (added.ok && !caseId) clearSearchIfCardHidden(filter, capture.title);
    return added;
  };

  return (
    <Form
      resetOnSuccess
      // A line that the palette began must not replace an earlier one.
      draft={initialText && kept ? undefined : subject}
      data-keeps-escape={guesses.length > 0 ? "" : undefined}
      className="flex flex-wrap items-start gap-2"
      submit={add}
      onDone={() => {
        setLine(box.current?.value ?? "");
        setTakenBack([]);
        onDone?.();
      }}
    >
      <TextField
        ref={box}
        hideLabel
        label={caseId ? "New task" : "To-do"}
        name="title"
        placeholder={caseId ? "Add a task" : "Call Sam fri #work !1 @phone 15m"}
        className="flex-1"
        defaultValue={initialText}
        onValue={setLine}
        onKeyDown={(event) => {
          const last = guesses.at(-1);
          if (last && isKey(event, "Escape")) takeBack(last);
        }}
      />
      <SubmitButton look={caseId ? "plain" : "primary"}>Add</SubmitButton>
      <div role="status" aria-label="How it is read" className="w-full space-y-1.5 empty:hidden">
        {guesses.length > 0 && (
          <>
            <p dir="auto" className="font-medium wrap-anywhere">
              {title}
            </p>
            <ul className="flex flex-wrap gap-1.5">
              {guesses.map((guess) => (
                <GuessChip key={guess.text} guess={guess} onTakeBack={() => takeBack(guess)} />
              ))}
            </ul>
            <p className="text-xs text-muted max-md:hidden">
              Esc puts the last of these back into the title.
            </p>
          </>
        )}
      </div>
    </Form>
  );
}

function GuessChip({
  guess: { text, says, doubt, problem },
  onTakeBack,
}: {
  guess: CaptureGuess;
  onTakeBack: () => void;
}) {
  return (
    <li
      className={clsx(
        "flex items-center gap-1 rounded-md ps-2 text-xs",
        TONE_TINT_CLASSES[problem ? "bad" : doubt ? "warn" : "accent"],
      )}
    >
      <span className="py-0.5">{problem ?? (doubt ? `${says}. ${doubt}` : says)}</span>
      <IconButton label={`Keep “${text}” in the title`} icon={X} onClick={onTakeBack} />
    </li>
  );
}
