import { useState } from "react";
import { OCCURRENCE_SCOPES, type OccurrenceScope } from "@/lib/domain/work/task";
import { Dialog } from "../ui/dialog";
import { ButtonRow, Form, type FormValues, SubmitButton } from "../ui/form";

/** The buttons of a form that changes a repeat. Enter takes the smaller change. */
export function ScopeButtons({ autoFocus }: { autoFocus?: boolean }) {
  return (
    <ButtonRow>
      <SubmitButton autoFocus={autoFocus} name="scope" value="this">
        Only this one
      </SubmitButton>
      <SubmitButton look="plain" name="scope" value="later">
        This and later
      </SubmitButton>
    </ButtonRow>
  );
}

export function readScope(typed: FormValues): OccurrenceScope {
  return typed.oneOf("scope", OCCURRENCE_SCOPES) ?? "this";
}

/** Asks how far a change to a repeat reaches. The answer is undefined if the dialog is closed. */
export function useScopeQuestion() {
  const [question, setQuestion] = useState<{ about: string; answer: (scope?: OccurrenceScope) => void }>();
  const close = (scope?: OccurrenceScope) => {
    setQuestion(undefined);
    question?.answer(scope);
  };
  return {
    askScope: (about: string) =>
      new Promise<OccurrenceScope | undefined>((answer) => setQuestion({ about, answer })),
    scopeDialog: question && (
      <Dialog title="This task repeats" about={question.about} onClose={() => close()}>
        <Form
          submit={(typed) => {
            close(readScope(typed));
            return undefined;
          }}
        >
          <ScopeButtons autoFocus />
        </Form>
      </Dialog>
    ),
  };
}
