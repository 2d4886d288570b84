"use client";

import { TriangleAlert } from "lucide-react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/page";

export default function ErrorScreen() {
  return (
    <main>
      <EmptyState icon={TriangleAlert} title="This page could not be shown">
        <p>Nothing that you saved is affected. The server’s output says what went wrong.</p>
        <Button onClick={() => location.reload()}>Try again</Button>
      </EmptyState>
    </main>
  );
}
