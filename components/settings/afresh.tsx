import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { SETTINGS_UNDONE } from "../data/undo";

/** Draws its forms anew when settings have been put back, unless they hold typing that has not been sent. */
export function Afresh({ children }: { children: ReactNode }) {
  const client = useQueryClient();
  const [undos, setUndos] = useState(0);
  const isUnsent = useRef(false);
  useEffect(() => {
    const renew = () => isUnsent.current || setUndos((count) => count + 1);
    // The timer lets the settings that were read reach the page first.
    const heard = () =>
      void client
        .refetchQueries({ queryKey: ["getSettings"] }, { cancelRefetch: false })
        .then(() => setTimeout(renew));
    addEventListener(SETTINGS_UNDONE, heard);
    return () => removeEventListener(SETTINGS_UNDONE, heard);
  }, [client]);
  return (
    <div
      key={undos}
      onInput={() => (isUnsent.current = true)}
      onSubmitCapture={() => (isUnsent.current = false)}
    >
      {children}
    </div>
  );
}
