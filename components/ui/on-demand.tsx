import { type ComponentType, useEffect, useEffectEvent, useState } from "react";
import { toast } from "sonner";

/**
 * A dialog whose code is fetched when it first opens.
 * React's `lazy` would take the whole page down if the server were gone just then.
 */
export function onDemand<P extends { onClose: () => void }>(load: () => Promise<ComponentType<P>>) {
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
