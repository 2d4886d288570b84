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
import { useApiMutation } from "../data/use-api-mutation";
import { useSession, useToday } from "../data/session";
import { NO_RESPONSE_REFUSAL } from "../data/send";
import { TONE_TINT_CLASSES } from "../ui/badge";
import { IconButton } from "../ui/button";
import { readDraft, useDraftName } from "../ui/drafts";
import { TextField } from "../ui/fields";
import { Form, isImeComposing, SubmitButton, type FormValues } from "../ui/form";

// The parser for quick-add text is loaded lazily, so that the input is available at once on every screen.
const loadCaptureParser = () => import("@/lib/domain/capture/parse-capture").catch(() => undefined);
type CaptureParser = Awaited<ReturnType<typeof loadCaptureParser>>;

export function QuickAddTaskForm({
  caseId,
  begun = "",
  onDone,
}: {
  caseId?: string;
  begun?: string;
  onDone?: () => void;
}) {
  const act = useApiMutation();
  const filter = useTaskBoardFilter();
  const { settings } = useSession();
  const today = useToday();
  const box = useRef<HTMLInputElement>(null);
  const subject = caseId ? `task ${caseId}` : "capture";
  const name = useDraftName(subject);
  const [kept] = useState(() => readDraft(name).title as string | undefined);
  const [line, setLine] = useState(begun || (kept ?? ""));
  const [takenBack, setTakenBack] = useState<string[]>([]);
  const [reader, setReader] = useState<CaptureParser>();
  useEffect(() => void loadCaptureParser().then(setReader), []);
  const read = (text: string, by: CaptureParser) =>
    by?.parseCaptureLine(text, { ...settings, today }, takenBack);
  const { title = "", guesses = [] } = read(line, reader) ?? {};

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
    const added = await act(
      "createTask",
      { title: capture.title, ...where, ...capture.fields },
      { quiet: true, done },
    );
    if (added.ok && !caseId) clearSearchIfCardHidden(filter, capture.title);
    return added;
  };

  return (
    <Form
      resetOnSuccess
      // A line that the palette began must not replace an earlier one.
      draft={begun && kept ? undefined : subject}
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
        defaultValue={begun}
        onChange={({ target }) => setLine(target.value)}
        onKeyDown={(event) => {
          const last = guesses.at(-1);
          if (last && event.key === "Escape" && !isImeComposing(event)) takeBack(last);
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
