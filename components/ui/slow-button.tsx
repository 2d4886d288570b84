import { type ComponentProps, useState } from "react";
import { Button } from "./button";

interface Props extends Omit<ComponentProps<typeof Button>, "onClick"> {
  run: () => Promise<unknown>;
  /** What it says meanwhile. */
  doing: string;
}

/** For what takes long enough to be noticed, and should not be started twice. */
export function SlowButton({ run, doing, children, ...props }: Props) {
  const [running, setRunning] = useState(false);
  const start = () => {
    if (running) return;
    setRunning(true);
    void run().finally(() => setRunning(false));
  };
  return (
    <Button aria-busy={running} onClick={start} {...props}>
      {running ? doing : children}
    </Button>
  );
}
