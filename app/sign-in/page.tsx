import { SignInScreen } from "@/components/shell/sign-in";

export const metadata = { title: "Sign in" };

export default function Page() {
  return <SignInScreen />;
}
