"use client";

import NextLink from "next/link";
import type { ComponentProps } from "react";
import { checkMayLeave } from "../data/go";

/** Pages are a few milliseconds away, and prefetching would render one for each link in sight. */
export function Link(props: ComponentProps<typeof NextLink>) {
  return (
    <NextLink
      prefetch={false}
      onNavigate={(event) => {
        if (!checkMayLeave()) event.preventDefault();
      }}
      {...props}
    />
  );
}
