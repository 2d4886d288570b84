import { type ComponentProps, useState } from "react";
import { Button } from "./button";

interface Props extends Omit<ComponentProps<typeof Button>, "onClick"> {
  run: () => Promise<unknown>;

  busyLabel: string;
}

/** A button for a slow asynchronous action. It shows a busy label and ignores clicks until the action finishes. */
export function AsyncButton({ run, busyLabel, children, ...props }: Props) {
  const [running, setRunning] = useState(false);
  const start = () => {
    if (running) return;
    setRunning(true);
    void run().finally(() => setRunning(false));
  };
  return (
    <Button aria-busy={running} onClick={start} {...props}>
      {running ? busyLabel : children}
    </Button>
  );
}
