import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState, type PropsWithChildren } from "react";
import { SETTINGS_UNDONE_EVENT } from "../data/undo";

/**
 * Remounts the forms inside it after a settings change is undone, so that they show the restored values.
 * Forms with unsaved input are left alone.
 */
export function ResetOnSettingsUndo({ children }: PropsWithChildren) {
  const client = useQueryClient();
  const [undos, setUndos] = useState(0);
  const isUnsent = useRef(false);
  useEffect(() => {
    const renew = () => isUnsent.current || setUndos((count) => count + 1);
    // The timeout lets the refetched settings render before the forms are remounted.
    const heard = () =>
      void client
        .refetchQueries({ queryKey: ["getSettings"] }, { cancelRefetch: false })
        .then(() => setTimeout(renew));
    addEventListener(SETTINGS_UNDONE_EVENT, heard);
    return () => removeEventListener(SETTINGS_UNDONE_EVENT, heard);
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
