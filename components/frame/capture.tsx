import clsx from "clsx";
import { X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Guess } from "@/lib/domain/capture/guess";
import { refuseField } from "@/lib/domain/decision";
import { keepInSight, taskFieldsUnder, useTaskFilter } from "../board/in-sight";
import { useAct } from "../data/act";
import { useDesk, useToday } from "../data/desk";
import { NO_ANSWER } from "../data/send";
import { TINT } from "../ui/badge";
import { IconButton } from "../ui/button";
import { TextField } from "../ui/fields";
import { Form, isComposing, Submit, type Typed } from "../ui/form";

// The field is there at once on every screen, and the code that reads it follows.
const loadReader = () => import("@/lib/domain/capture/read-capture").catch(() => undefined);
type Reader = Awaited<ReturnType<typeof loadReader>>;

export function CaptureForm({
  caseId,
  begun = "",
  onDone,
}: {
  caseId?: string;
  begun?: string;
  onDone?: () => void;
}) {
  const act = useAct();
  const filter = useTaskFilter();
  const { settings } = useDesk();
  const today = useToday();
  const box = useRef<HTMLInputElement>(null);
  const [line, setLine] = useState(begun);
  const [takenBack, setTakenBack] = useState<string[]>([]);
  const [reader, setReader] = useState<Reader>();
  useEffect(() => void loadReader().then(setReader), []);
  const read = (text: string, by: Reader) => by?.captureIn(text, { ...settings, today }, takenBack);
  const { title = "", guesses = [] } = read(line, reader) ?? {};

  const takeBack = ({ text }: Guess) => {
    setTakenBack([...takenBack, text]);
    box.current?.focus();
  };
  const add = async (typed: Typed) => {
    const capture = read(typed.text("title"), await loadReader());
    if (!capture) return NO_ANSWER;
    const problem = capture.guesses.find((guess) => guess.problem)?.problem;
    if (problem) return refuseField("title", `${problem} Correct it, or take that guess back.`);
    const where = caseId ? { caseId } : taskFieldsUnder(filter);
    const done = caseId ? undefined : "Added to the board, under Tasks";
    const added = await act(
      "createTask",
      { title: capture.title, ...where, ...capture.fields },
      { quiet: true, done },
    );
    if (added.ok && !caseId) keepInSight(filter, capture.title);
    return added;
  };

  return (
    <Form
      resets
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
          if (last && event.key === "Escape" && !isComposing(event)) takeBack(last);
        }}
      />
      <Submit look={caseId ? "plain" : "primary"}>Add</Submit>
      <div role="status" aria-label="How it is read" className="w-full space-y-1.5 empty:hidden">
        {guesses.length > 0 && (
          <>
            <p dir="auto" className="font-medium wrap-anywhere">
              {title}
            </p>
            <ul className="flex flex-wrap gap-1.5">
              {guesses.map((guess) => (
                <Understood key={guess.text} guess={guess} onTakeBack={() => takeBack(guess)} />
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

function Understood({
  guess: { text, says, doubt, problem },
  onTakeBack,
}: {
  guess: Guess;
  onTakeBack: () => void;
}) {
  return (
    <li
      className={clsx(
        "flex items-center gap-1 rounded-md ps-2 text-xs",
        TINT[problem ? "bad" : doubt ? "warn" : "accent"],
      )}
    >
      <span className="py-0.5">{problem ?? (doubt ? `${says}. ${doubt}` : says)}</span>
      <IconButton label={`Keep “${text}” in the title`} icon={X} onClick={onTakeBack} />
    </li>
  );
}
