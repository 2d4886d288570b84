"use client";

import { TriangleAlert } from "lucide-react";
import { Button } from "../ui/button";
import { EmptyState } from "../ui/page";

export function ErrorScreen() {
  return (
    <main>
      <EmptyState icon={TriangleAlert} title="This page could not be shown">
        <p>Nothing that you saved is affected. The server’s output says what went wrong.</p>
        <Button onClick={() => location.reload()}>Try again</Button>
      </EmptyState>
    </main>
  );
}
