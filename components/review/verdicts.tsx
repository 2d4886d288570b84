import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { useKeys } from "../data/use-keys";
import { Actions, Submit } from "../ui/form";
import { Key } from "../ui/key";

export interface Verdict extends Pick<ComponentProps<typeof Submit>, "look" | "shortcut"> {
  value: string;
  label: string;
  /** Its key leads to the form's comment first. */
  needsWords?: boolean;
}

interface Props {
  of: Verdict[];
  /** Off where the screen has other decisions on it. */
  keyed?: boolean;
  children?: ReactNode;
}

/** The buttons that decide. A decision cannot be undone, so a key only chooses one, and a second key sends it. */
export function Verdicts({ of, keyed = true, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [armed, setArmed] = useState<Verdict>();
  const inForm = (selector: string) => box.current?.closest("form")?.querySelector<HTMLElement>(selector);
  // In a bar that sticks to the bottom, focus would scroll the evidence away for nothing.
  const focus = (selector: string) => {
    const element = inForm(selector);
    element?.focus({ preventScroll: element.getBoundingClientRect().bottom <= innerHeight });
  };
  const toComment = () => focus("[name=comment]");
  const choose = (verdict: Verdict) => {
    if (!verdict.needsWords) {
      focus(`button[value=${verdict.value}]`);
      return;
    }
    toComment();
    setArmed(verdict);
    // It holds for this one comment, so that a later one cannot send it by surprise.
    inForm("[name=comment]")?.addEventListener("blur", () => setArmed(undefined), { once: true });
  };
  const keys = of.flatMap((verdict) =>
    verdict.shortcut ? [[verdict.shortcut, () => choose(verdict)] as const] : [],
  );
  useKeys(keyed ? { m: toComment, ...Object.fromEntries(keys) } : {});

  return (
    <div ref={box}>
      <Actions>
        {armed ? (
          <p role="status" className="me-auto font-medium">
            <Key name="Mod Enter" /> {armed.label}
          </p>
        ) : (
          children
        )}
        {of.map(({ value, label, look, shortcut }) => (
          <Submit
            key={value}
            name="decision"
            value={value}
            look={look ?? "primary"}
            shortcut={keyed ? shortcut : undefined}
            data-armed={armed?.value === value ? "" : undefined}
            className="outline-offset-1 outline-accent focus:outline-2 data-armed:outline-2"
          >
            {label}
          </Submit>
        ))}
      </Actions>
    </div>
  );
}
