import { API_HEADERS, API_ROOT } from "@/lib/contracts/protocol";
import { createApiClient } from "./client";

/** Uses up a sign-in link's code as a browser would, for a program that acts as the person. */
export async function signIn(url: string, code: string) {
  const response = await fetch(`${url}${API_ROOT}/sign-in`, {
    method: "POST",
    body: JSON.stringify({ code }),
  });
  const { proof } = (await response.json()) as { proof: string };
  const cookie = response.headers.get("set-cookie")?.split(";")[0] ?? "";
  return { cookie, client: createApiClient(url, { cookie, [API_HEADERS.proof]: proof }) };
}
