"use client";

import { KeyRound } from "lucide-react";
import { useEffect, useState } from "react";
import { accept, type Decision, refusalIn, refuseField } from "@/lib/domain/decision";
import { keepProof } from "../data/proof";
import { api } from "../data/queries";
import { TextField } from "../ui/fields";
import { Form, Problem, Submit } from "../ui/form";
import { Empty } from "../ui/page";
import { Copyable } from "../ui/copyable";

// Noted as this script loads: when Next.js takes over the page it puts back the address that it first saw,
// which would lose a link that was pasted in meanwhile.
let pasted = "";
if (typeof window !== "undefined") {
  pasted = location.hash;
  addEventListener("hashchange", ({ newURL }) => (pasted = new URL(newURL).hash));
}

async function signInWith(code: string): Promise<Decision> {
  try {
    keepProof((await api("signIn", { code })).proof);
    location.replace("/");
    return accept();
  } catch (error) {
    return refuseField("link", refusalIn(error)?.detail ?? "Docket did not answer.");
  }
}

export function SignIn() {
  const [state, setState] = useState<{ busy?: boolean; problem?: string }>({});

  useEffect(() => {
    const signIn = async () => {
      const code = pasted.slice(1);
      pasted = "";
      if (!code) return;
      history.replaceState(null, "", location.pathname);
      setState({ busy: true });
      const signedIn = await signInWith(code);
      if (!signedIn.ok) setState({ problem: signedIn.refusal.detail });
    };
    // Pasting a link into this same page changes only its fragment.
    const onLink = () => void signIn();
    onLink();
    addEventListener("hashchange", onLink);
    return () => removeEventListener("hashchange", onLink);
  }, []);

  return (
    <main className="grid min-h-dvh place-items-center">
      <h1 className="sr-only">Docket</h1>
      <Empty icon={KeyRound} title={state.busy ? "Signing in…" : "Sign in with a link"}>
        {state.problem && <Problem>{state.problem}</Problem>}
        {!state.busy && (
          <>
            <p>
              Docket has no passwords. The owner gets a link by running this in Docket’s folder, and can make
              one for anybody else in Settings.
            </p>
            <Copyable label="Command" text="npx docket login" />
            {/* An installed app has no address bar. */}
            <Form
              className="flex items-start gap-2 text-start"
              submit={(typed) => signInWith(typed.text("link").replace(/.*#/, ""))}
            >
              <TextField
                hideLabel
                label="Link"
                name="link"
                placeholder="Open the link, or paste it here"
                className="flex-1"
              />
              <Submit look="plain">Sign in</Submit>
            </Form>
          </>
        )}
      </Empty>
    </main>
  );
}
