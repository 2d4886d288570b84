import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { useKeys } from "../data/use-keys";
import { Actions, Submit } from "../ui/form";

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
  const [armed, setArmed] = useState<string>();
  const inForm = (selector: string) => box.current?.closest("form")?.querySelector<HTMLElement>(selector);
  // In a bar that sticks to the bottom, focus would scroll the evidence away for nothing.
  const focus = (selector: string) => {
    const element = inForm(selector);
    element?.focus({ preventScroll: element.getBoundingClientRect().bottom <= innerHeight });
  };
  const toComment = () => focus("[name=comment]");
  const choose = ({ value, needsWords }: Verdict) => {
    setArmed(needsWords ? value : undefined);
    if (needsWords) toComment();
    else focus(`button[value=${value}]`);
  };
  const keys = of.flatMap((verdict) =>
    verdict.shortcut ? [[verdict.shortcut, () => choose(verdict)] as const] : [],
  );
  useKeys(keyed ? { m: toComment, ...Object.fromEntries(keys) } : {});

  return (
    <div ref={box}>
      <Actions>
        {children}
        {of.map(({ value, label, look, shortcut }) => (
          <Submit
            key={value}
            name="decision"
            value={value}
            look={look ?? "primary"}
            shortcut={armed === value ? "Mod Enter" : keyed ? shortcut : undefined}
            data-armed={armed === value ? "" : undefined}
            className="outline-offset-1 outline-accent focus:outline-2 data-armed:outline-2"
          >
            {label}
          </Submit>
        ))}
      </Actions>
    </div>
  );
}
