import { type ComponentType, useEffect, useEffectEvent, useState } from "react";
import { toast } from "sonner";

/**
 * Creates a dialog component whose code is loaded when it first opens. If loading fails, a toast is shown,
 * whereas React's `lazy` would crash the whole page.
 */
export function createLazyDialog<P extends { onClose: () => void }>(load: () => Promise<ComponentType<P>>) {
  const loaded: { View?: ComponentType<P> } = {};
  const fetchCode = async () => (loaded.View ??= await load());

  function OnDemand(props: P) {
    const [{ View }, setArrived] = useState({ ...loaded });
    const giveUp = useEffectEvent(() => {
      toast.error("That cannot be opened until Docket is back.");
      props.onClose();
    });
    useEffect(() => {
      fetchCode().then(
        (arrived) => setArrived({ View: arrived }),
        () => giveUp(),
      );
    }, []);
    return View ? <View {...props} /> : null;
  }
  return OnDemand;
}
